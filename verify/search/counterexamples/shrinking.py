"""Make a counterexample as simple as it can quickly be made."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import islice

import numpy as np
from flint import arb

from verify.claims import Expr
from verify.claims.expr import ZERO, term
from verify.kernel import Counterexample
from verify.kernel.interval import ball, exact

from ..numbers import convergents, cost, decade, rounded, simplified
from .axes import Axis
from .exact import Judge, Place, Point
from .floats import Floats

_SMALL = sorted({Fraction(p, q) for p in range(-12, 13) for q in range(1, 13)}, key=lambda x: (cost(x), x))
_GRID_POINTS, _GRID_TRIALS = 1500, 16
_MAX_WORK = 40_000  # evaluations times the claim's size
_IRRATIONAL, _ROUNDS = 6.0, 3
_MOST_SIMPLIFIED = 40  # coordinates, one at a time
_HUGE, _DIGITS = arb(2) ** 4000, 80


def shrink(judge: Judge, point: Point, found: Counterexample, rng: np.random.Generator) -> Counterexample:
    """A counterexample of the same kind as `found`, which is at `point`, and no harder to read."""
    if judge.target.blind or not point:
        return found
    allowance = iter(range(max(60, _MAX_WORK // judge.target.size)))

    @cache
    def fails(candidate: Point) -> bool:
        slack = judge.slack(candidate) if next(allowance, None) is not None else None
        return slack is not None and (slack < 0 or (bool(found.undefined) and not slack.is_finite()))

    starts = [point, *islice(filter(fails, _from_grid(judge, rng, bool(found.undefined))), 1)]
    starts += islice(filter(fails, _rounded_together(judge, point)), 2)
    start = min(starts, key=lambda candidate: _cost(judge, candidate))
    judge.patience = 2
    for candidate in dict.fromkeys([_greedy(judge, start, fails), start]):
        if candidate == point or (simpler := judge.confirm(candidate)):
            return found if candidate == point or not simpler else min(simpler, found, key=length)
    return found


def shortest(judge: Judge, point: Point) -> Point:
    """A failing point with integers nearer to 0, by bisection: the kernel pays for each term of a sum."""
    for i, (axis, x) in enumerate(zip(judge.target.space.axes, judge.coordinates(point), strict=True)):
        good, bad = int(x.unique_fmpz() or 0) if axis.is_integer else 0, 0
        while abs(good - bad) > 1:
            middle = (good + bad) // 2
            candidate = (*point[:i], Place(ZERO, Fraction(middle)), *point[i + 1 :])
            slack = judge.slack(candidate)
            good, bad, point = (
                (middle, bad, candidate) if slack is not None and slack < 0 else (good, middle, point)
            )
    return point


def length(found: Counterexample) -> int:
    """How much there is to read, with irrational numbers counted as long."""
    values = [x for v in found.witness.values() for x in ([v] if isinstance(v, Expr) else v)]
    return sum(len(str(x)) + 20 * (x.rational is None) for x in values)


def _cost(judge: Judge, point: Point) -> float:
    total = 0.0
    for i, x in enumerate(judge.inputs(point)):
        if i < len(point) and point[i].anchor is ZERO:
            total += cost(point[i].offset)
            continue
        tame = x.is_finite() and (x.contains(0) or 1e-99 < abs(x) < 1e99)
        number = Fraction(0) if x.contains(0) or not tame else simplified(exact(x.mid()), 40)
        plain = cost(number) if tame and x.overlaps(ball(number)) else _IRRATIONAL + 40
        total += min(plain, _IRRATIONAL + (cost(point[i].offset) if i < len(point) else 0))
    return total


def _from_grid(judge: Judge, rng: np.random.Generator, undefined: bool) -> Iterator[Point]:
    """Failing points whose coordinates are small fractions, simplest first."""
    target, table = judge.target, np.array(_SMALL, dtype=float)
    reach = np.geomspace(3, len(table), _GRID_POINTS)

    def choose(_: int, axis: Axis, earlier: list[Floats]) -> Floats:
        low, high, _marks = axis.range(earlier)
        value = table[(rng.random(_GRID_POINTS) * reach).astype(int)]
        value = np.clip(np.where(value < low, -value, value), low, high)
        return np.round(value) if axis.is_integer else value

    points = target.space.inside(target.space.build(_GRID_POINTS, choose))
    reading = target.read(points)
    points = points[:, reading.failing | reading.unclear | (reading.undefined & undefined)]
    denominators = np.arange(1, 31).reshape(-1, 1, 1)
    tops = abs(points) * denominators
    costs = np.where(
        abs(tops - np.round(tops)) < 1e-9, np.log10((1 + tops) * (1 + denominators)), _IRRATIONAL
    )
    totals = (costs.min(axis=0) + 0.1 * (points < 0)).sum(axis=0)
    return (judge.point(points[:, i]) for i in np.unique(totals, return_index=True)[1][:_GRID_TRIALS])


def _rounded_together(judge: Judge, point: Point) -> Iterator[Point]:
    axes = judge.target.space.axes
    unit = next((abs(place.offset) for place in point if place.offset), 1)
    if not any(axis.is_integer for axis in axes):  # for claims that are homogeneous
        yield tuple(Place(anchor, simplified(offset / unit, 40)) for anchor, offset in point)
    for digits in (1, 2, 3, 4, 6, 9):
        yield tuple(
            Place(anchor, (rounded if axis.is_integer else simplified)(offset, digits))
            for axis, (anchor, offset) in zip(axes, point, strict=True)
        )


def _greedy(judge: Judge, point: Point, fails: Callable[[Point], bool]) -> Point:
    """Simplify one coordinate at a time, for as long as that helps."""
    lowest = _cost(judge, point)
    for _ in range(_ROUNDS):
        before = point
        for i, axis in enumerate(judge.target.space.axes[:_MOST_SIMPLIFIED]):

            def works(place: Place, i: int = i, point: Point = point, axis: Axis = axis) -> bool:
                whole = place.offset.denominator == 1 or not axis.is_integer
                return whole and fails((*point[:i], place, *point[i + 1 :]))

            for place in _simpler_places(judge, point, i, works):
                candidate = (*point[:i], place, *point[i + 1 :])
                if (total := _cost(judge, candidate)) < lowest:
                    point, lowest = candidate, total
        if point == before:
            break
    return point


def _simpler_places(judge: Judge, point: Point, i: int, works: Callable[[Place], bool]) -> Iterator[Place]:
    """The simplest offset that works from 0, from the coordinate's anchor, and from others nearby."""
    *earlier, x = judge.coordinates(point[: i + 1])
    anchors = [ZERO, point[i].anchor, *judge.anchors[i]]
    if abs(x) < 1e6 and (near := simplified(Fraction(float(x)), 6)) and cost(near) < 4:
        anchors.append(term(near))
    for anchor in dict.fromkeys(anchors):
        distance = x - judge.anchor_value(anchor, earlier)
        is_near = anchor in (ZERO, point[i].anchor) or abs(distance) < abs(x) * 1e-4
        if is_near and distance.is_finite():
            offset = Fraction(0) if distance.contains(0) else _clipped(distance)
            best = _simplest(offset, lambda option, anchor=anchor: works(Place(anchor, option)))  # type: ignore[misc]
            if best is not None:
                yield Place(anchor, best)


def _clipped(x: arb) -> Fraction:
    """A ball that excludes 0 as a decimal, or as the nearest one that can be written down."""
    size = min(max(abs(x).mid(), (1 / _HUGE).mid()), _HUGE)
    return rounded(exact(size), _DIGITS) * (1 if x > 0 else -1)


def _simplest(x: Fraction, works: Callable[[Fraction], bool]) -> Fraction | None:
    """The simplest number that works among small ones and roundings of `x`, moved towards 1 if it can be."""
    if x and abs(decade(x)) > 1:
        x = _tamed(x, works)
    options = {*_SMALL[:7], *islice(convergents(x), 12)}
    for digits in (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50) if x else ():
        unit = Fraction(10) ** (decade(x) - digits + 1)
        options |= {x // unit * unit, -(-x // unit) * unit}
    cheaper = (option for option in options if cost(option) <= cost(x))
    return next(filter(works, sorted(cheaper, key=lambda option: (cost(option), option))), None)


def _tamed(x: Fraction, works: Callable[[Fraction], bool]) -> Fraction:
    """The power of ten nearest to 1 that works, by bisection, or else `x`."""
    sign, outwards = 1 if x > 0 else -1, 1 if abs(x) > 1 else -1
    bad, good = 0, abs(decade(x)) + 1
    while good - bad > 1:
        middle = (bad + good) // 2
        if works(sign * Fraction(10) ** (outwards * middle)):
            good, x = middle, sign * Fraction(10) ** (outwards * middle)
        else:
            bad = middle
    return x
