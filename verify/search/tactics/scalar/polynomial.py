"""Hand the goal to z3 as it is."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims.expr import FALSE
from verify.kernel.smt import MAX_MINOR, ORDERINGS
from verify.search.goal import Goal
from verify.search.plans import BY_Z3, By


def _has_integers(goal: Goal) -> bool:
    return not goal.claim.ops.isdisjoint({"int", "floor", "ceil"})


def direct(goal: Goal) -> Iterator[By]:
    exact = (
        goal.is_algebraic
        and not _has_integers(goal)
        and goal.claim.ops.isdisjoint({"vec", "diff", "limit", "piecewise"})
    )
    yield By("polynomial", decisive=exact)
    if _has_integers(goal) and goal.is_algebraic:
        yield By("polynomial", (), True, 2, True)
    if goal.show != FALSE and not goal.sample.count:
        yield By("absurd", then=BY_Z3)


def again(goal: Goal) -> Iterator[By]:
    """With more that is true of inner products, and with other orders of the variables."""
    vectors = sum(v.op == "vec" for v in goal.claim.variables)
    if vectors:
        nodes = dict.fromkeys(n for f in goal.claim.formulas for n in f.subterms if n.op in ("dot", "norm"))
        squares = tuple(("square norm", (u,)) for n in nodes for u in n.args if u.op != "vec")
        products = tuple(("Cauchy-Schwarz squared", n.args) for n in nodes if n.op == "dot")
        yield By("polynomial", squares, True, 1)
        yield By("polynomial", squares + products, True, 1)
        for minors in range(3, min(vectors, MAX_MINOR) + 1):
            yield By("polynomial", (), True, minors).at(minors - 3)
    if goal.is_algebraic:
        for ordering in range(1, ORDERINGS):
            yield By("polynomial", (), True, 2, False, ordering).at(1 + ordering // 3)
