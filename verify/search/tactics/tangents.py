"""Bound the terms of a sum by tangents at the point of equality."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import call, compare
from verify.kernel.ratio import Ratio, by_powers

from ..goal import Goal
from ..plans import By, Open, reducing


def jensen(goal: Goal) -> Iterator[By]:
    """Replace each log that counts against the goal by its tangent at a log that counts for it."""
    if not goal.is_inequality or goal.transcendence(goal.ratio) < 3:
        return
    for view in (goal.unexpanded, goal):
        algebra, ratio = view.algebra, view.ratio
        weights = {
            index: by_powers(ratio.top, index)[1] / Ratio(ratio.bottom)
            for index in ratio.generators
            if algebra.atoms[index].op == "log"
            and ratio.top.degrees()[index] == 1
            and not ratio.bottom.degrees()[index]
        }
        sides = {index: goal.sampled_side(algebra.expr(weight)) for index, weight in weights.items()}
        helping = [algebra.atoms[index].expr.args[0] for index, side in sides.items() if side > 0]
        if len(helping) != 1 or not all(sides.values()):
            continue
        (centre,), slacks, known = helping, [], []
        for index in (index for index, side in sides.items() if side < 0):
            point, weight = algebra.atoms[index].expr.args[0], algebra.expr(-weights[index])
            slack = call("log", centre) + point / centre - 1 - call("log", point)
            known.append((compare(slack, ">="), By("polynomial", (("log tangent", (point, centre)),), False)))
            known.append((compare(weight, ">="), Open()))
            slacks.append(Expr("mul", (weight, slack)))
        rest = algebra.expr(
            algebra.reduce(ratio - sum((algebra.normal(s) for s in slacks), algebra.number(0)))
        )
        plan = reducing(rest, goal.strict, slacks, By("restate", goal.claim.given))
        for formula, proof in known:
            plan = By("cut", formula, then=(By("restate", goal.claim.given, then=proof), plan))
        yield plan
        return
