"""Jensen's inequality for the log, by its tangent at the mean."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import add, call, compare

from ..goal import Goal, coefficient
from ..plans import By, having, reducing


def jensen(goal: Goal) -> Iterator[By]:
    """Replace each log that counts against the goal by its tangent at the one log that counts for it."""
    if goal.is_inequality and goal.transcendence(goal.ratio) > 2:
        plans = (_at_the_mean(view) for view in (goal.unexpanded, goal))
        yield from list(filter(None, plans))[:1]


def _at_the_mean(goal: Goal) -> By | None:
    algebra, afresh = goal.algebra, goal.claim.given
    weights = {
        algebra.atoms[index].expr.args[0]: algebra.expr(weight)
        for index in goal.ratio.generators
        if algebra.atoms[index].op == "log" and (weight := coefficient(goal.ratio, index))
    }
    sides = {point: goal.sampled_side(weight) for point, weight in weights.items()}
    means = [point for point, side in sides.items() if side > 0]
    if len(means) != 1 or not all(sides.values()):
        return None
    (mean,) = means
    gaps = {p: call("log", mean) + p / mean - 1 - call("log", p) for p in weights if p != mean}
    slacks = [Expr("mul", (-weights[point], gap)) for point, gap in gaps.items()]
    rest = algebra.expr(algebra.normal(goal.gap - add(slacks)))
    plan = reducing(rest, goal.strict, slacks, By("restate", afresh))
    for point, gap in gaps.items():
        tangent = By("polynomial", (("log tangent", (point, mean)),), False)
        plan = having([compare(gap, ">=")], plan, By("restate", afresh, then=tangent))
    return having([compare(weights[point], "<=") for point in gaps], plan)
