"""Interval bisection, with exact zeros cleared by Taylor's theorem and singular ends cut off."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

import numpy as np
from flint import arb

from verify.claims import Expr
from verify.claims.expr import PI, call, compare, term
from verify.kernel import Rejected, interval
from verify.kernel.calculus import smoothness
from verify.kernel.evaluation import holds
from verify.kernel.interval import INF, Interval

from ..goal import Goal
from ..plans import By, Open
from ..solving import zeros
from . import factors

_MOST_VARIABLES = 7
_SIMPLE_POINTS = (*map(term, (0, 1, -1, 2, Fraction(1, 2))), PI, PI / 2, call("exp", 1))


def first(goal: Goal) -> Iterator[By]:
    """In one variable, bisection is cheaper than z3 and more likely to succeed."""
    if len(goal.claim.variables) == 1 and not goal.is_algebraic:
        yield from islice(whole(goal), 1)


def whole(goal: Goal) -> Iterator[By]:
    variables = goal.show.variables
    if not goal.is_inequality or "vec" in goal.show.ops or not 0 < len(variables) <= _MOST_VARIABLES:
        return
    if len(variables) > 1:
        if all(np.ptp(goal.sample.column(x)) < 1e6 for x in variables if goal.sample.count):
            yield By("enclose", ()).at(2 if _seems_tight(goal) else 0)
        return
    if _settles_near_singularities(goal, goal.gap):
        yield By("enclose", _exact_zeros(goal, goal.gap))
    if goal.core.constant is None and (goal.ratio / goal.core).constant is None:
        core = goal.written(goal.core)
        if _settles_near_singularities(goal, core):
            yield factors.to_core(goal, By("enclose", _exact_zeros(goal, core)))


def _settles_near_singularities(goal: Goal, gap: Expr) -> bool:
    """Where Taylor forms fail, at infinity and at poles, plain intervals must do. Otherwise do not try."""
    (x,) = goal.show.variables
    if not goal.sample.count:
        return True
    column, tiny = goal.sample.column(x), arb(2) ** -30
    boxes = [Interval(arb(2**30), INF)] * int(column.max() > 1e9) + [Interval(-INF, -arb(2**30))] * int(
        column.min() < -1e9
    )
    excluded = [
        z
        for f in goal.given
        if f.op == "!=" and f in goal.differences
        for z in zeros(goal.algebra, goal.differences[f], x)
    ]
    for point in (*(bound.value for bound in goal.bounds(x)), *excluded):
        if not point.variables and not _is_analytic(gap, x, point):
            lo, hi = interval.enclose(point, {})
            boxes.append(
                interval.meet(
                    interval.between(lo - tiny, hi + tiny), goal.algebra.range(goal.algebra.normal(x))
                )
            )
    return all(interval.enclose(gap, {x: box}).lo >= 0 for box in boxes if box.lo <= box.hi)


def _is_analytic(gap: Expr, x: Expr, point: Expr) -> bool:
    return all(_is_true(condition.substitute({x: point})) for condition in smoothness(gap, x))


def _seems_tight(goal: Goal) -> bool:
    values = goal.sample.values(goal.gap)
    values = values[np.isfinite(values)]
    return bool(values.size and values.min() < 1e-9 * np.median(np.abs(values)))


def _is_true(formula: Expr) -> bool:
    try:
        return holds(formula)
    except Rejected:
        return False


def _exact_zeros(goal: Goal, gap: Expr) -> tuple[Expr, ...]:
    if not gap.variables:
        return ()
    (x,) = gap.variables
    points = [*(bound.value for bound in goal.bounds(x)), *_SIMPLE_POINTS, *_near_minimum(goal, gap, x)]
    with suppress(Rejected):
        points += zeros(goal.algebra, goal.algebra.normal(gap), x)
    found = {goal.algebra.normal(p): p for p in points if not p.variables and _vanishes(gap, x, p)}
    return tuple(found.values())


def _vanishes(gap: Expr, x: Expr, point: Expr) -> bool:
    """Whether `gap` is analytic at the point, and 0 there."""
    with suppress(Rejected):
        if 0 in interval.enclose(gap, {x: interval.enclose(point, {})}).signs:
            return _is_analytic(gap, x, point) and _is_true(compare(gap.substitute({x: point}), "=="))
    return False


def _near_minimum(goal: Goal, gap: Expr, x: Expr) -> list[Expr]:
    values, column = np.abs(goal.sample.values(gap)), goal.sample.column(x)
    lowest = column[np.argsort(values)[:40:8]]
    guesses = {Fraction(float(v)).limit_denominator(d) for v in lowest if abs(v) < 1e6 for d in (4, 12)}
    return [term(guess) for guess in sorted(guesses)]


def without_ends(goal: Goal) -> Iterator[By]:
    """In one variable: treat an infinite or singular end apart from the rest."""
    if (
        not goal.is_inequality
        or len(goal.show.variables) != 1
        or "vec" in goal.show.ops
        or not goal.sample.count
    ):
        return
    (x,) = goal.show.variables
    column = goal.sample.column(x)
    lo, hi = float(column.min()), float(column.max())
    bounds = {b.above: b.value for b in goal.bounds(x) if not b.value.variables}
    bad = [above for above, end in ((False, hi), (True, lo)) if _is_singular(goal, x, bounds.get(above), end)]
    if len(bad) == 2:
        middle = (
            0 if lo < -1 and hi > 1 else _simple(lo + min(1, (hi - lo) / 2) if lo > -1e6 else hi - 1, hi - lo)
        )
        yield By("cases", compare(x, ">=", middle), commit=True)
    elif bad:
        (above,) = bad
        inwards = 1 if above else -1
        for rank, scale in enumerate((4, 64, 4096)):
            if above in bounds:
                width = min(1, hi - lo) / scale
                point = _simple((lo if above else hi) + inwards * width, width)
            else:
                point = Fraction(-inwards * round(max(1, abs(hi if above else lo)) * scale**0.5 * (rank + 1)))
            rest = Open(0, (whole,))
            yield By("cases", compare(x, ">=" if above else "<=", point), then=(rest, Open(1))).at(rank // 2)


def _is_singular(goal: Goal, x: Expr, end: Expr | None, sampled: float) -> bool:
    if end is None:
        return abs(sampled) > 1e4
    return not _is_analytic(goal.gap, x, end)


def _simple(value: float, width: float) -> Fraction:
    """A dyadic number close to `value` on the scale of `width`."""
    step = Fraction(2) ** int(np.floor(np.log2(max(min(width, 1), 1e-300))) - 2)
    return round(Fraction(value) / step) * step
