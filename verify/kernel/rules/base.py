"""What a rule is.

A rule takes a goal and arguments, and returns subgoals that together imply the goal, or raises Rejected.
Goals mean what claims mean: wherever the hypotheses are defined and true, the conclusion is defined and true.
"""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.domain import conditions, explicit_conditions
from verify.claims.expr import conjuncts, finite, is_infinite
from verify.claims.sorts import FORMULA

from ..algebra import Algebra
from ..errors import Rejected
from ..premises import Premise

Formula = Annotated[Expr, lambda e: e.sort == FORMULA]
#: A number, a vector or a matrix.
Term = Annotated[Expr, lambda e: e.sort.is_linear]
#: Those, or a set, a sequence or a function.
Value = Annotated[Expr, lambda e: e.sort.is_linear or e.sort.kind in ("set", "map")]
Scalar = Annotated[Expr, lambda e: e.is_scalar]
Point = Annotated[Expr, lambda e: e.is_scalar or is_infinite(e)]
Variable = Annotated[Expr, lambda e: e.op in ("var", "int")]
#: How an entry of `trusts` starts that names a mean which is assumed finite.
FINITE = "this mean is finite: "


@dataclass(frozen=True)
class Rule:
    """`says` is the step in words, with the arguments' names in braces; empty for mere bookkeeping."""

    function: Callable[..., list[Claim]]
    says: str
    #: What a step rests on outside the kernel, or a function that says so from the step's arguments.
    trusts: tuple[str | Callable[..., Iterable[str]], ...] = ()

    def cited(self, args: tuple[Any, ...]) -> Iterator[str]:
        """The theorems that a step applies: each premise, and each name of a fact in `known`."""
        for name, arg in zip(self.parameters, args, strict=False):
            if name == "known":
                yield from (fact for fact, _ in arg)
            elif isinstance(arg, Premise):
                yield arg.name

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The types of the arguments that a proof stores."""
        hints = get_type_hints(self.function, include_extras=True)
        return {name: kind for name, kind in hints.items() if name not in ("goal", "budget", "return")}


def rule(
    says: str, *trusts: str | Callable[..., Iterable[str]]
) -> Callable[[Callable[..., list[Claim]]], Rule]:
    return lambda function: Rule(function, says, trusts)


def conform(value: Any, kind: Any, read: Callable[[str, Any], Any] | None = None) -> Any:
    """`value` if it has this type, with lists as tuples and, given `read`, text as what it stands for."""
    origin, details = get_origin(kind), get_args(kind)
    if origin is Annotated:
        value = read(value, details[0]) if read and isinstance(value, str) else value
        if isinstance(value, details[0]) and details[1](value):
            return value
    elif origin is tuple and isinstance(value, list | tuple):
        kinds = details[:1] * len(value) if details[-1] is ... else details
        if len(kinds) == len(value):
            return tuple(conform(entry, k, read) for entry, k in zip(value, kinds, strict=True))
    elif type(value) is kind:
        return value
    raise Rejected(f"{reprlib.repr(value)} is the wrong kind of argument for the rule")


def defined(goal: Claim, *exprs: Expr, expand: bool = True) -> Algebra:
    """The algebra of the goal's hypotheses, in which `exprs` have been checked to be defined."""
    algebra = Algebra.of(goal.given, exprs, expand=expand)
    for expr in exprs:
        algebra.require_defined(expr)
    return algebra


@lru_cache(maxsize=256)
def _stated(given: tuple[Expr, ...], loosely: bool) -> frozenset[Expr]:
    found = frozenset[Expr]().union(*map(_stated_by, given))
    return frozenset(map(canonical, found)) if loosely else found


@lru_cache(maxsize=20_000)
def _stated_by(formula: Expr) -> frozenset[Expr]:
    parts = conjuncts(formula)
    known = [formula, *(finite(part.args[0]) for part in parts if part.op == "defined")]
    inner = (c for expr in known for node in expr.subterms for c in explicit_conditions(node) or ())
    return frozenset((formula, *parts, *inner, *(c for expr in known for c in conditions(expr))))


def is_stated(goal: Claim, formula: Expr) -> bool:
    """Whether it is a hypothesis, a conjunct of one, a condition for one to be defined, or made of those."""
    if formula in _stated(goal.given, False) or canonical(formula) in _stated(goal.given, True):
        return True
    return (parts := conjuncts(formula)) != [formula] and all(is_stated(goal, part) for part in parts)


def as_gap(show: Expr) -> tuple[Expr, bool]:
    """(f, strict) such that the inequality says f > 0, or f >= 0."""
    extended = any(is_infinite(side) or side.may_be_infinite for side in show.args)
    if show.op not in ("<", "<=", ">", ">=") or extended:
        raise Rejected("the conclusion is not an inequality between real terms")
    larger, smaller = show.args if show.op[0] == ">" else reversed(show.args)
    return larger - smaller, len(show.op) == 1


def rewritten(goal: Claim, old: Expr, new: Expr) -> Claim:
    """The goal with `new` for `old`, in hypotheses and conclusion."""
    new = finite(new)
    if old.is_variable and not old.is_random:  # two random terms may be equal at this outcome alone
        return goal.substitute({old: new})
    return Claim(tuple(formula.replace(old, new) for formula in goal.given), goal.show.replace(old, new))
