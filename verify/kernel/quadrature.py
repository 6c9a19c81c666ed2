"""Enclose an integral between numbers: Taylor forms where the integrand is analytic, else intervals."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce

from flint import arb, arb_series, ctx

from verify.claims import Expr
from verify.claims.expr import fresh
from verify.claims.program import Program, compile_program

from . import analytic, interval
from .analytic import NotAnalytic, coefficients, series_length
from .errors import Rejected
from .interval import Interval

MAX_PIECES = 400
_PRECISION, _ORDER = 96, 8


def enclosure(node: Expr, pieces: int) -> Interval:
    """For an integral that is defined, has finite ends and no variable. It halves the least certain piece."""
    (body, x, a, b), t = node.args, fresh("t", [node])
    scaled = (b - a) * body.substitute({x: a + (b - a) * t})
    with ctx.workprec(_PRECISION), series_length(_ORDER + 1):
        try:
            naive = compile_program([scaled], [t], interval.OPERATIONS)
        except KeyError as missing:
            raise Rejected(f"{missing} cannot be enclosed in an interval") from None
        smooth = None
        with suppress(KeyError, NotAnalytic):
            smooth = compile_program([scaled], [t], analytic.OPERATIONS)

        def piece(lo: arb, hi: arb) -> tuple[float, arb, arb, Interval]:
            area = interval.mul(naive([Interval(lo, hi)])[0], interval.around(hi - lo))
            with suppress(NotAnalytic):
                area = interval.meet(area, _by_taylor(smooth, lo, hi)) if smooth else area
            return float(area.hi - area.lo) if area.is_finite else float(2**60 * (hi - lo)), lo, hi, area

        found = [piece(arb(0), arb(1))]
        for _ in range(min(pieces, MAX_PIECES) - 1):
            _, lo, hi, _ = found.pop(max(range(len(found)), key=lambda n: found[n][0]))
            middle = ((lo + hi) / 2).mid()
            found += [piece(lo, middle), piece(middle, hi)]
        return reduce(interval.add, (area for *_, area in found))


def _by_taylor(value: Program, lo: arb, hi: arb) -> Interval:
    """The odd terms about the centre add up to 0, and the remainder has a weight of one sign."""
    radius = (hi - lo) / 2
    known, remainder = (
        coefficients(value([arb_series([at, 1])])[0], _ORDER + 1) for at in (lo + radius, lo.union(hi))
    )
    terms = enumerate([*known[:-1], remainder[-1]])
    return interval.around(sum(2 * c * radius ** (n + 1) / (n + 1) for n, c in terms if n % 2 == 0))
