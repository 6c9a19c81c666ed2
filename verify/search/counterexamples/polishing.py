"""Moves between exact points, for violations far below what floats can see."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
from flint import arb

from verify.claims.expr import ZERO, term

from ..numbers import decade, rounded
from ..recognition import DIGITS, recognise
from .exact import Judge, Place, Point

_NUDGES = (2, 5, 9, 14, 20, 33, 45, 70)  # in decimal places
_FAR = tuple(term(10) ** exponent for exponent in (60, 400, 10**4, 10**9))
_DIFFERENCE = Fraction(1, 10**70)
_KEPT_DIGITS = 60


def nudged(judge: Judge, point: Point, rng: np.random.Generator) -> Point:
    """The point with a few coordinates moved by tiny amounts, or put on an anchor or far away."""
    places, count = list(point), len(point)
    places_of_decimals = _NUDGES[rng.integers(len(_NUDGES))]
    moved = rng.permutation(count)[: 1 if rng.random() < 0.5 else 1 + rng.integers(count)]
    for i, (kind, sign, pick) in zip(moved.tolist(), rng.random((len(moved), 3)).tolist(), strict=True):
        (anchor, offset), anchors = places[i], judge.anchors[i]
        direction = 1 if sign < 0.5 else -1
        is_integer = judge.target.space.axes[i].is_integer
        if kind < 0.12:
            far = _FAR[int(pick * len(_FAR) / (2 if is_integer else 1))]
            far = far if is_integer or kind < 0.07 else 1 / far
            places[i] = Place(far if sign < 0.7 else -far, Fraction(0))
            continue
        if kind < 0.3 and anchors:
            anchor, offset = anchors[int(pick * len(anchors))], Fraction(0)
        scale = decade(offset) if offset and pick < 0.5 else 0
        step = 1 if is_integer else Fraction(10) ** (scale - places_of_decimals) * (1 + int(3 * pick))
        places[i] = Place(anchor, offset + direction * step * (kind > 0.18))
    return tuple(places)


def further_out(point: Point) -> Point:
    """Large coordinates much larger and small ones much smaller, so that a product such as n*x is kept."""
    decades = [decade(offset) if offset else 0 for _, offset in point]
    most = max(3, *map(abs, decades))
    factors = (Fraction(10) ** (20 * round(2 * own / most)) for own in decades)
    return tuple(Place(anchor, offset * k) for (anchor, offset), k in zip(point, factors, strict=True))


def movable(judge: Judge, point: Point) -> list[int]:
    """The real coordinates that do not lie on an anchor."""
    return [i for i, axis in enumerate(judge.target.space.axes) if point[i].offset and not axis.is_integer]


def recognised(judge: Judge, point: Point) -> Point:
    """The point with closed forms for the coordinates that seem to have one."""
    numbers = {i: point[i].offset for i in movable(judge, point) if point[i].anchor is ZERO}
    errors = {i: abs(x) / 10 ** (DIGITS + 1) for i, x in numbers.items()}
    forms = {i: recognise(x - errors[i], x + errors[i]) for i, x in numbers.items()}
    return tuple(
        Place(form, Fraction(0)) if (form := forms.get(i)) else place for i, place in enumerate(point)
    )


def newton(judge: Judge, point: Point, moving: Sequence[int], measure: int, rounds: int) -> Iterator[Point]:
    """Newton's iterates in the `moving` coordinates, towards a minimum of one of the target's measures."""
    program = judge.measure(measure)
    units = [Fraction(10) ** decade(point[i].offset) for i in moving]

    def moved(steps: Sequence[Fraction]) -> Point:
        places = list(point)
        for i, unit, step in zip(moving, units, steps, strict=True):
            places[i] = Place(places[i].anchor, places[i].offset + unit * step)
        return tuple(places)

    def height(steps: Sequence[Fraction]) -> arb:
        slack, scale = program(judge.inputs(moved(steps)))
        return (slack / scale).mid()

    for _ in range(rounds if moving else 0):
        here, gradient, hessian = _derivatives(height, len(moving))
        if not (np.isfinite(hessian).all() and np.isfinite(gradient).all() and gradient.any()):
            return
        values, vectors = np.linalg.eigh(hessian)
        curved = abs(values) > 1e-9 * abs(values).max()
        direction = vectors[:, curved] @ (vectors[:, curved].T @ gradient / -abs(values[curved]))
        to_zero = -gradient * (float(here) * (1 + 1e-9) / (gradient @ gradient))  # for kinks
        options = [direction, 3 * direction, direction / 4, to_zero, to_zero / (1 + 1e-9)]
        trials = [[Fraction(x) for x in option] for option in options if np.isfinite(option).all()]
        lower = [(float(h / abs(here)), trial) for trial in trials if (h := height(trial)) < here]
        if not lower:
            return
        point = tuple(Place(a, rounded(offset, _KEPT_DIGITS)) for a, offset in moved(min(lower)[1]))
        yield point


def _derivatives(f: Callable[[Sequence[Fraction]], arb], n: int) -> tuple[arb, np.ndarray, np.ndarray]:
    """The value, gradient and Hessian at 0, by differences that are exact to all of a float's digits."""

    def at(*indices: int) -> arb:
        return f([_DIFFERENCE * indices.count(i) for i in range(n)])

    here, along, h = at(), [at(i) for i in range(n)], arb(1) / _DIFFERENCE.denominator
    hessian = np.empty((n, n))
    for i, j in combinations_with_replacement(range(n), 2):
        hessian[i, j] = hessian[j, i] = float((at(i, j) - along[i] - along[j] + here) / h**2)
    return here, np.array([float((value - here) / h) for value in along]), hessian
