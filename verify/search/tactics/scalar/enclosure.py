"""Interval bisection, with exact zeros cleared by Taylor's theorem and singular ends cut off."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import floor, log2

import numpy as np
from flint import arb

from verify.claims import Expr
from verify.claims.expr import compare
from verify.kernel import interval
from verify.kernel.interval import INF, Interval
from verify.search.goal import Goal
from verify.search.plans import By, Open

from . import factors
from .points import exact_zeros, is_analytic, singularities

_MOST_VARIABLES = 10
_FAR = 2**30
#: How much of the domain to cut off with a singular end, and where to cut a tail, at each level.
_CUTS = ((0, 1 / 4, 2), (0, 1 / 64, 16), (1, 1 / 4096, 192))


def _variables(goal: Goal) -> tuple[Expr, ...]:
    return goal.show.variables if goal.is_inequality and "vec" not in goal.show.ops else ()


def first(goal: Goal) -> Iterator[By]:
    """In one variable, bisection is cheaper than z3 and more likely to succeed."""
    if len(goal.claim.variables) == 1 and not goal.is_algebraic:
        yield from islice(whole(goal), 1)


def whole(goal: Goal) -> Iterator[By]:
    variables = _variables(goal)
    if len(variables) == 1:
        yield from _on_a_line(goal, variables[0])
    elif 1 < len(variables) <= _MOST_VARIABLES and _seems_bounded(goal):
        yield By("enclose", ()).at(2 if _seems_tight(goal) else 0)


def _seems_bounded(goal: Goal) -> bool:
    return not goal.sample.count or all(np.ptp(goal.sample.column(x)) < 1e6 for x in goal.show.variables)


def _seems_tight(goal: Goal) -> bool:
    values = goal.sample.values(goal.gap)
    values = values[np.isfinite(values)]
    return bool(values.size and values.min() < 1e-9 * np.median(np.abs(values)))


def _on_a_line(goal: Goal, x: Expr) -> Iterator[By]:
    if _settles_near_singularities(goal, goal.gap, x):
        yield By("enclose", exact_zeros(goal, goal.gap, x))
    if goal.core.constant is None and (goal.ratio / goal.core).constant is None:
        core = goal.written(goal.core)
        if _settles_near_singularities(goal, core, x):
            yield factors.to_core(goal, By("enclose", exact_zeros(goal, core, x)))


def _settles_near_singularities(goal: Goal, gap: Expr, x: Expr) -> bool:
    """Where Taylor forms fail, at infinity and at poles, plain intervals must do. Otherwise do not try."""
    column, domain = goal.sample.column(x), goal.algebra.range(goal.algebra.normal(x))
    tails = (Interval(arb(_FAR), INF), column > _FAR), (Interval(-INF, arb(-_FAR)), column < -_FAR)
    boxes = [tail for tail, sampled in tails if sampled.any()]
    for lo, hi in (interval.enclose(point, {}) for point in singularities(goal, gap, x)):
        boxes.append(interval.meet(interval.between(lo - 1 / _FAR, hi + 1 / _FAR), domain))
    return all(interval.enclose(gap, {x: box}).lo >= 0 for box in boxes if box.lo <= box.hi)


def without_ends(goal: Goal) -> Iterator[By]:
    """In one variable: treat an infinite or singular end apart from the rest."""
    if len(_variables(goal)) != 1 or not goal.sample.count:
        return
    (x,) = goal.show.variables
    lo, hi = float(goal.sample.column(x).min()), float(goal.sample.column(x).max())
    ends = {bound.above: bound.value for bound in goal.bounds(x) if not bound.value.variables}
    low_is_bad, high_is_bad = (
        not is_analytic(goal.gap, x, ends[above]) if above in ends else abs(sampled) > 1e4
        for above, sampled in ((True, lo), (False, hi))
    )
    if low_is_bad and high_is_bad:
        middle = 0 if lo < -1 and hi > 1 else lo + min(1, (hi - lo) / 2) if lo > -1e6 else hi - 1
        yield By("cases", compare(x, ">=", _simple(middle, hi - lo)), commit=True)
    elif low_is_bad or high_is_bad:
        bad, good, inwards = (lo, hi, 1) if low_is_bad else (hi, lo, -1)
        for level, share, reach in _CUTS:
            width = share * min(1, hi - lo)
            point = (
                bad + inwards * width if low_is_bad in ends else -inwards * reach * max(1, round(abs(good)))
            )
            rest = compare(x, ">=" if low_is_bad else "<=", _simple(point, width))
            yield By("cases", rest, then=(Open(0, (whole,)), Open(1))).at(level)


def _simple(value: float, width: float) -> Fraction:
    """A dyadic number close to `value` on the scale of `width`."""
    step = Fraction(2) ** (floor(log2(min(width, 1) or 1)) - 2)
    return round(Fraction(value) / step) * step
