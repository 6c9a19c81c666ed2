"""Remove piecewise, diff and limit, innermost first."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, all_of, compare, negate
from verify.kernel import Rejected
from verify.kernel.calculus import smoothness
from verify.search.goal import Goal
from verify.search.plans import OPEN, By
from verify.search.terms import ORDERS

UNFOLDED = ("piecewise", "diff", "limit")


def unfold(goal: Goal) -> Iterator[By]:
    for formula in (goal.show, *goal.given):
        node = next((n for n in formula.subterms if n.op in UNFOLDED), None)
        if node is None:
            continue
        needed = formula == goal.show  # a hypothesis that does not unfold can be ignored
        if node.op == "piecewise":
            yield _branches(goal, node)
        elif node.op == "limit":
            yield By("take_limit", node, commit=True)
        else:
            yield from _derivative(goal, node, needed)
        if needed:
            return


def _branches(goal: Goal, node: Expr) -> By:
    """A branch that evidently cannot occur is closed before anything else in it is unfolded."""
    cases = node.args[1], negate(node.args[1])
    if node.args[1].op not in ORDERS:
        return By("branches", node, commit=True)
    absurd = By("absurd", then=By("combine", ZERO, tuple((ONE, (case,)) for case in cases)))
    return By(
        "branches", node, then=[absurd if goal.is_evident(c) else OPEN for c in cases[::-1]], commit=True
    )


def _derivative(goal: Goal, node: Expr, needed: bool) -> Iterator[By]:
    try:
        conditions = smoothness(node)
    except Rejected:
        conditions = None
    if conditions is not None and goal.plausible(all_of(conditions)):
        yield By("differentiate", node)
    kinks = [c for c in conditions or () if c.op in ("!=", ">") and not goal.is_evident(c)]
    for condition in kinks[:1]:
        left, right = condition.args
        if not goal.is_evident(compare(left, "==", right)):
            yield By("cases", compare(left, "!=", right))
    yield By("by_definition", node, then=OPEN, commit=needed)
