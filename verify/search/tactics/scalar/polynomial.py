"""Hand the goal to z3 as it is."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims.expr import FALSE
from verify.kernel.smt import MAX_MINOR, ORDERINGS
from verify.search.goal import Goal
from verify.search.plans import BY_Z3, By

_FEW = 5  # variables, for the determinants of three vectors to be worth a first try
_FEW_ATOMS = 9


def _has_integers(goal: Goal) -> bool:
    return not goal.claim.ops.isdisjoint({"int", "floor", "ceil"})


def _vectors(goal: Goal) -> int:
    return sum(v.op == "vec" for v in goal.claim.variables)


def direct(goal: Goal) -> Iterator[By]:
    exact = (
        goal.is_algebraic
        and not _has_integers(goal)
        and goal.claim.ops.isdisjoint({"vec", "diff", "limit", "piecewise"})
    )
    yield By("polynomial", decisive=exact)
    if _vectors(goal) >= 3 and goal.is_algebraic and len(goal.claim.variables) <= _FEW:
        yield By("polynomial", (), True, 3)
    if _has_integers(goal) and goal.is_algebraic:
        yield By("polynomial", (), True, 2, True)
    if goal.show != FALSE and not goal.sample.count:
        yield By("absurd", then=BY_Z3)


def patient(goal: Goal) -> Iterator[By]:
    """A longer call, in the order of variables that most often ends where the first does not."""
    if goal.is_algebraic and len(goal.atoms(goal.differences.values())) <= _FEW_ATOMS:
        plan = By("polynomial", (), True, 2, False, 4)
        plan.patience = 5
        yield plan


def again(goal: Goal) -> Iterator[By]:
    """With more that is true of inner products, and with other orders of the variables."""
    if vectors := _vectors(goal):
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
