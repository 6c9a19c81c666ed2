"""Solve a hypothesis that is an equation for one variable, and put the solution everywhere."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import RELATIONS, compare
from verify.kernel import signs
from verify.kernel.ratio import Ratio
from verify.search.goal import Goal
from verify.search.plans import OPEN, By, Open
from verify.search.solving import zeros

from . import connectives, facts, polynomial

_DIRECTLY = Open(0, (connectives.definedness, connectives.evident, polynomial.direct, facts.basic))


def solve(goal: Goal) -> Iterator[By]:
    options = []
    for hypothesis in goal.given:
        if hypothesis.op in RELATIONS and hypothesis.args[0].is_vector:
            if hypothesis.op == "==":
                options += [
                    (0, 0, x, v) for x, v in (hypothesis.args, hypothesis.args[::-1]) if _defines(x, v)
                ]
        elif hypothesis.op == "==" and hypothesis.args[0].op == "var" and _defines(*hypothesis.args):
            options.append((0, 0, hypothesis.args[0], hypothesis.args[1]))
        elif (ratio := goal.differences.get(hypothesis)) and goal.algebra.sign(ratio) == signs.NULL:
            options += _solutions(goal, ratio)
    for loss, _, x, value in sorted(options, key=lambda option: option[:2])[:4]:
        yield By("replace", x, value, then=(_DIRECTLY, OPEN), commit=not loss)


def _defines(x: Expr, value: Expr) -> bool:
    return x.is_variable and x not in value.variables


def _solutions(goal: Goal, ratio: Ratio) -> Iterator[tuple[int, int, Expr, Expr]]:
    for x in sorted(goal.variables_in(ratio), key=str):
        for value in zeros(goal.algebra, ratio, x) if x.op != "vec" else ():
            if goal.plausible(compare(x, "==", value)):
                loses_integrality = x.op == "int" and not value.is_integer
                yield (
                    loses_integrality + 2 * (not value.ops.isdisjoint({"sqrt", "log"})),
                    value.size,
                    x,
                    value,
                )
