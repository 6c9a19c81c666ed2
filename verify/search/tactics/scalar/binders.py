"""Remove piecewise, diff and limit, innermost first."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import all_of, compare
from verify.kernel import Rejected
from verify.kernel.calculus import smoothness
from verify.search.goal import Goal
from verify.search.plans import OPEN, By


def unfold(goal: Goal) -> Iterator[By]:
    for formula in (goal.show, *goal.given):
        node = next((n for n in formula.subterms if n.op in ("piecewise", "diff", "limit")), None)
        if node is None:
            continue
        needed = formula == goal.show  # a hypothesis that does not unfold can be ignored
        if node.op == "piecewise":
            yield By("branches", node, commit=True)
        elif node.op == "limit":
            yield By("take_limit", node, commit=True)
        else:
            yield from _derivative(goal, node, needed)
        if needed:
            return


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
