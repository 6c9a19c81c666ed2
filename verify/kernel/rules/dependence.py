"""Rules about what a random term depends on. Every operator is measurable, and so is every function."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Annotated

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import all_of, call, compare, variables_of
from verify.claims.regions import bounds

from ..errors import Rejected
from .base import Formula, Term, is_stated, rule

#: What it takes for a part to be an allowed source of randomness, or None to look inside it.
Demand = Callable[[Expr], list[Expr] | None]
Owner = Annotated[Expr, lambda e: e.op == "fun" and e.args[1].op == "int" and e.args[0].is_scalar]


def _demands(expr: Expr, demand: Demand) -> Iterator[Expr]:
    """Formulas which together make `expr` a function of allowed sources."""
    if not expr.is_random:
        return
    if (asked := demand(expr)) is not None:
        yield from asked
        return
    if not expr.args or expr.is_probabilistic:
        raise Rejected(f"{expr!s:.200} may depend on something else")
    for arg, role in expr.roles():
        for formula in _demands(arg, demand):
            if role == "s" or not expr.is_binder or expr.args[1] not in formula.variables:
                yield formula
            elif (
                len(expr.args) == 4
                and expr.args[1].op == "int"
                and not any(e.is_random for e in expr.args[2:])
            ):
                yield call("forall_in", formula, *expr.args[1:])
            else:
                raise Rejected(f"{expr!s:.200} has no fixed range")


def _require_no_capture(expr: Expr, *others: Expr) -> None:
    if not {node.args[1] for node in expr.walk() if node.is_binder}.isdisjoint(variables_of(others)):
        raise Rejected("a variable is both bound and free")


@rule("It is a function of what is known by then.")
def determined(goal: Claim, sources: tuple[Term, ...] = ()) -> list[Claim]:
    """`known(X, t)`, from the same of each random name in X, or of those of its parts that are `sources`."""
    if goal.show.op != "known":
        raise Rejected("the conclusion does not say that something is known")
    term, time = goal.show.args
    _require_no_capture(term, time)

    def demand(node: Expr) -> list[Expr] | None:
        is_named = node.op == "random" or (node.op in ("index", "apply") and node.args[0].op == "random")
        if node in sources or is_named:
            return [call("known", node, time)]
        return [compare(node.args[1], "<=", time)] if node.op == "expect_at" else None

    return [goal.showing(f) for f in dict.fromkeys((call("defined", goal.show), *_demands(term, demand)))]


@rule("They are functions of separate parts of what {hypothesis} speaks of.")
def independence(goal: Claim, hypothesis: Formula, owner: tuple[Owner, ...] = ()) -> list[Claim]:
    """Functions of two independent terms, or of disjoint parts of an independent family.

    For a family, `owner` says which part each index belongs to: member j of the conclusion may use the
    indices where it is j, and the two terms of a pair those where it is at most 0, and above 0.
    """
    show, needed = goal.show, list[Expr]()
    if show.op not in ("independent", "independent_over") or not is_stated(goal, hypothesis):
        raise Rejected("the conclusion is not about independence, or the hypothesis is not one")
    _require_no_capture(show, hypothesis, *owner)
    if hypothesis.op == show.op == "independent":
        first, second = hypothesis.args
        is_in_order = canonical(first) in map(canonical, show.args[0].walk())
        for term, source in zip(show.args, (first, second) if is_in_order else (second, first), strict=True):
            needed += _demands(term, _only(source))
    elif hypothesis.op not in ("independent_over", "iid") or len(owner) != 1 or owner[0].is_random:
        raise Rejected("the hypothesis is not about an independent family with a fixed owner of each index")
    elif show.op == "independent":
        for term, side in zip(show.args, ("<=", ">"), strict=True):
            needed += _demands(term, _members(hypothesis, owner[0], side, 0))
    else:
        _require_no_capture(show.args[0], show.args[1])
        each = _demands(show.args[0], _members(hypothesis, owner[0], "==", show.args[1]))
        needed += (call("forall_in", formula, *show.args[1:]) for formula in each)
    return [goal.showing(formula) for formula in dict.fromkeys((call("defined", show), *needed))]


def _only(source: Expr) -> Demand:
    return lambda node: [] if canonical(node) == canonical(source) else None


def _members(family: Expr, owner: Expr, relation: str, part: Expr | int) -> Demand:
    def demand(node: Expr) -> list[Expr] | None:
        if (index := index_in(family, node)) is None:
            return None
        whose = owner.args[0].substitute({owner.args[1]: index})
        return [all_of([*bounds(index, *family.args[2:]), compare(whose, relation, part)])]

    return demand


def index_in(family: Expr, node: Expr) -> Expr | None:
    """The deterministic integer at which the family's member is `node`."""
    member, k = family.args[:2]
    if member.op != node.op:
        return None
    pattern, index = member, node
    while pattern != k:
        pairs = [pair for pair in zip(pattern.args, index.args, strict=False) if k in pair[0].variables]
        if not pairs:
            return None
        pattern, index = pairs[0]
    fits = index.is_scalar and index.is_integer and not index.is_random
    return index if fits and canonical(member.substitute({k: index})) == canonical(node) else None
