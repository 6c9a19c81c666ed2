"""Rules that pass between a claim and its instances."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Annotated

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.domain import defined as definedness
from verify.claims.domain import is_total
from verify.claims.expr import call, finite, variable, variables_of
from verify.claims.regions import wherever
from verify.claims.sorts import INTEGER, Sort

from ..errors import Rejected
from ..premises import Premise
from .base import FINITE, Formula, Term, Value, defined, rule

Cited = Annotated[Premise, lambda premise: True]
#: The name of a variable of the theorem, and the term that takes its place.
Values = tuple[tuple[str, Value], ...]


def instance_of(theorem: Claim, values: Values) -> tuple[list[Expr], Expr]:
    """What must be shown to have the theorem at `values`; and what it then says.

    Each variable needs a value of its sort, in any spaces that fit. A sequence or a function may be given by
    a `fun` that is defined only where the theorem looks at it, since it can be extended by 0.
    """
    given = dict(values)
    if len(given) != len(values) or given.keys() != {v.value for v in theorem.variables}:
        raise Rejected(f"the theorem needs one value for each of {list(theorem.variables)}")
    spaces: dict[str, str] = {}
    for v in theorem.variables:
        if not _fits(v.sort, given[v.value].sort, spaces) and not (
            v.sort == INTEGER and given[v.value].is_integer
        ):
            raise Rejected(f"{given[v.value]!s:.200} is not of the sort of {v}")
    moved = [_moved(formula, spaces) for formula in theorem.formulas]
    if moved != [*theorem.formulas] and len(_leaves(moved)) < len(_leaves(theorem.formulas)):
        raise Rejected("two variables of the theorem differ only in their spaces, and would become one")
    at = {v: finite(given[v.value]) for v in variables_of(moved)}
    partial = {v for v, value in at.items() if v.sort.kind == "map" and not is_total(value)}
    needed = [
        call("surely", part) if v.is_random else part
        for v, value in at.items()
        for part in (definedness(value) if v not in partial else ())
    ]
    if any(v.is_random and not is_total(at[v]) for v in at) and any(formula.is_random for formula in moved):
        raise Rejected("a theorem about one outcome needs values that are defined at every outcome")

    def occurrence(node: Expr) -> list[Expr] | None:
        """A map with all the arguments that it has here must have a value."""
        head, arguments = node, list[Expr]()
        while head.op in ("index", "apply"):
            head, arguments = head.args[0], [*arguments, *head.args[1:]]
        if head not in partial:
            return None if partial & {*node.variables} else []
        hidden = (a for a in arguments if any(map(_hides_undefinedness, a.walk())))
        return [*(part for a in hidden for part in wherever(a, occurrence)), call("defined", node)]

    hiding = [
        h for h in moved[:-1] if any(_hides_undefinedness(n) and partial & {*n.variables} for n in h.walk())
    ]
    needed += [formula.substitute(at) for formula in moved[:-1]]
    needed += [part.substitute(at) for f in (*hiding, moved[-1]) for part in wherever(f, occurrence)]
    return list(dict.fromkeys(map(tidied, needed))), tidied(moved[-1].substitute(at))


def _leaves(formulas: Iterable[Expr]) -> set[Expr]:
    """The variables, free or bound."""
    return {node for formula in formulas for node in formula.walk() if node.is_variable}


def _hides_undefinedness(node: Expr) -> bool:
    """Whether it can be defined, with another value, where a part of it is not."""
    return node.op in ("defined", "surely") or node.operator.roles == "bxb"


def _fits(wanted: Sort, found: Sort, spaces: dict[str, str]) -> bool:
    if wanted.kind == found.kind == "map":
        argument = wanted.parts[0].kind == found.parts[0].kind
        return argument and all(_fits(*pair, spaces) for pair in zip(wanted.parts, found.parts, strict=True))
    if wanted.kind != found.kind:
        return wanted.kind == "real" and found == INTEGER
    return all(spaces.setdefault(a, b) == b for a, b in zip(wanted.spaces, found.spaces, strict=True))


def _moved(expr: Expr, spaces: Mapping[str, str]) -> Expr:
    """The same in other spaces. A claim holds whatever the dimension of each."""
    if all(old == new for old, new in spaces.items()):
        return expr
    if expr.is_variable:
        return variable(expr.value, expr.sort.moved(spaces), random=expr.is_random)
    if expr.op == "dim":
        return Expr("dim", (), spaces.get(expr.value, expr.value))
    if expr.declared:
        return Expr(expr.op, declared=expr.declared.moved(spaces))
    return expr.with_args(_moved(arg, spaces) for arg in expr.args)


def _using(goal: Claim, theorem: Claim, values: Values) -> list[Claim]:
    needed, conclusion = instance_of(theorem, values)
    return [*map(goal.showing, needed), goal.assuming(conclusion)]


@rule("Apply {theorem}.", lambda theorem, values: theorem.trusts)
def apply(goal: Claim, theorem: Cited, values: Values) -> list[Claim]:
    """The subgoals are the conditions of `instance_of`, and the goal with the conclusion assumed."""
    if any(name.startswith(FINITE) for name in theorem.trusts):
        raise Rejected(f"{theorem} assumes that a mean is finite, which must be one of its hypotheses here")
    return _using(goal, theorem.claim, values)


@rule("First show in general that {show}, then use it.")
def specialise(goal: Claim, given: tuple[Formula, ...], show: Formula, values: Values) -> list[Claim]:
    """Like `apply`, with the theorem itself as the first subgoal."""
    return [Claim(given, show), *_using(goal, Claim(given, show), values)]


def _unspelt(expr: Expr) -> Expr:
    """A stored proof does not keep the author's name for a dimension, so no new name may depend on it."""
    if expr.op == "dim":
        return Expr("dim", (), expr.value)
    return Expr(expr.op, tuple(map(_unspelt, expr.args)), expr.value) if "dim" in expr.ops else expr


@rule("")
def generalise(goal: Claim, groups: tuple[tuple[Term, ...], ...]) -> list[Claim]:
    """Put a new variable for each group of terms, which are defined and evidently equal.

    The variable is named after the first of them, in braces. A larger term is replaced before its parts.
    """
    algebra = defined(goal, *(term for group in groups for term in group))
    taken = set[str]().union(*(formula.names for formula in goal.formulas))
    names: dict[Expr, Expr] = {}
    for group in groups:
        if len({(term.sort.widened, algebra.value_key(term)) for term in group}) != 1:
            raise Rejected(f"the terms {group!s:.200} are not evidently equal")
        name = f"{{{_unspelt(group[0])}}}"
        while name in taken:
            name = f"{name[:-1]}'}}"
        taken.add(name)
        new = variable(name, INTEGER if group[0].is_integer else group[0].sort.widened)
        names |= {canonical(term): new for term in group}

    def named(expr: Expr, bound: frozenset[Expr], fixed: bool) -> Expr:
        """A random term is left alone where it is read at other outcomes too: there it is not `fixed`."""
        if (fixed or not expr.is_random) and bound.isdisjoint(expr.variables) and canonical(expr) in names:
            new = names[canonical(expr)]
            if fixed or not any(t.is_random for t, v in names.items() if v == new):
                return new
        inside = bound | {expr.args[1]} if expr.is_binder else bound
        fixed = fixed and not expr.is_probabilistic
        return expr.with_args(named(a, bound if r == "s" else inside, fixed) for a, r in expr.roles())

    *given, show = (named(formula, frozenset(), True) for formula in goal.formulas)
    return [Claim(tuple(dict.fromkeys(given)), show)]
