"""Short numbers just beyond the extreme that a climb finds for a term."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import isfinite

from verify.claims import Expr
from verify.claims.expr import ZERO, compare, term
from verify.search.recognition import recognise, simplest

from .goal import Inequality

_TINY, _HUGE = 1e-7, 1e7
#: A climb seldom ends on the extreme, so a constant that is not exact leaves one of these margins.
_MARGINS = ((0.03, 0.1), (0.004, 0.015), (0.0002, 0.001))
_SHORT = 400  # numerator times denominator


def rough_extreme(goal: Inequality, expr: Expr, above: bool) -> Fraction | None:
    """The extreme at the points already known, which is on the hopeful side."""
    low, high = goal.probe.between(expr)
    values = low if above else -high
    values = values[abs(values) < float("inf")]
    if not values.size or values.max() > _HUGE or values.max() < -_HUGE:
        return None
    return (
        Fraction(0) if abs(values.max()) < _TINY else Fraction(f"{values.max():.9g}") * (1 if above else -1)
    )


def beyond(goal: Inequality, expr: Expr, above: bool) -> tuple[Expr | None, list[Expr]]:
    """Bounds on a term: its extreme if that has a closed form, and some fractions, loosest first."""
    value = -goal.probe.lowest(-expr) if above else goal.probe.lowest(expr)
    if not isfinite(value) or abs(value) > _HUGE:
        return None, []
    if abs(value) < _TINY:
        return ZERO, []
    size, sign = Fraction(abs(value)), 1 if value > 0 else -1
    outwards = 1 if above == (value > 0) else -1

    def within(near: float, far: float) -> Fraction:
        return sign * simplest(*sorted(size * (1 + outwards * Fraction(share)) for share in (near, far)))

    loose = list(dict.fromkeys(term(within(*margin)) for margin in _MARGINS))
    if abs((short := within(-1e-9, 3e-4)).numerator) * short.denominator <= _SHORT:
        return term(short), loose
    error = size / 10**9
    return recognise(sign * size - error, sign * size + error), loose


def extremes(goal: Inequality, expr: Expr) -> Iterator[Expr]:
    """The tightest ranges with rational ends that a term seems to have, strict at 0 and 1 if they can be."""
    for above in (False, True):
        if rough_extreme(goal, expr, above) is not None:
            exact, loose = beyond(goal, expr, above)
            for value in [exact] if exact is not None and exact.rational is not None else loose[-1:]:
                strict = compare(expr, "<" if above else ">", value)
                is_open = value.rational in (0, 1) and goal.plausible(strict)
                yield strict if is_open else compare(expr, strict.op + "=", value)
