"""Special points of a function of one variable: its exact zeros, and where it is not analytic."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

import numpy as np

from verify.claims import Expr
from verify.claims.expr import PI, call, compare, term
from verify.kernel import Rejected, interval
from verify.kernel.calculus import smoothness
from verify.kernel.evaluation import holds
from verify.search.goal import Goal
from verify.search.solving import zeros

_SIMPLE_POINTS = (*map(term, (0, 1, -1, 2)), term(1) / 2, PI, PI / 2, call("exp", 1))


def _hold_at(formulas: list[Expr], x: Expr, point: Expr) -> bool:
    with suppress(Rejected):
        return all(holds(formula.substitute({x: point})) for formula in formulas)
    return False


def is_analytic(gap: Expr, x: Expr, point: Expr) -> bool:
    return _hold_at(smoothness(gap, x), x, point)


def singularities(goal: Goal, gap: Expr, x: Expr) -> list[Expr]:
    """Those ends of the domain, and points left out of it, at which `gap` is not analytic."""
    holes = (goal.differences[f] for f in goal.given if f.op == "!=" and f in goal.differences)
    points = [
        *(b.value for b in goal.bounds(x)),
        *(z for hole in holes for z in zeros(goal.algebra, hole, x)),
    ]
    return [point for point in points if not point.variables and not is_analytic(gap, x, point)]


def exact_zeros(goal: Goal, gap: Expr, x: Expr) -> tuple[Expr, ...]:
    """Closed forms at which `gap` is analytic and exactly 0."""
    points = [*(bound.value for bound in goal.bounds(x)), *_SIMPLE_POINTS, *_near_minimum(goal, gap, x)]
    with suppress(Rejected):
        points += zeros(goal.algebra, goal.algebra.normal(gap), x)
    found = {goal.algebra.normal(p): p for p in points if not p.variables and _vanishes(gap, x, p)}
    return tuple(found.values())


def _vanishes(gap: Expr, x: Expr, point: Expr) -> bool:
    nearly = 0 in interval.enclose(gap, {x: interval.enclose(point, {})}).signs
    return nearly and _hold_at([*smoothness(gap, x), compare(gap, "==")], x, point)


def _near_minimum(goal: Goal, gap: Expr, x: Expr) -> list[Expr]:
    lowest = goal.sample.column(x)[np.argsort(np.abs(goal.sample.values(gap)))[:40:8]]
    guesses = {Fraction(float(v)).limit_denominator(d) for v in lowest if abs(v) < 1e6 for d in (4, 12)}
    return [term(guess) for guess in sorted(guesses)]
