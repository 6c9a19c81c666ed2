"""Show that a term is positive on a box, by bisection with intervals, mean values and Taylor forms."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import takewhile
from typing import NamedTuple

from flint import arb, arb_series

from verify.claims import Expr
from verify.claims.program import Program, compile_program

from . import analytic, interval, signs
from .analytic import NotAnalytic, coefficients
from .calculus import derivative
from .errors import OutOfBudget, Rejected
from .interval import Interval

PRECISION = 160
TAYLOR_LENGTH = 12
_SPLITS_PER_VARIABLE = 130

Box = Sequence[Interval]


class Zero(NamedTuple):
    """A point where the term vanishes to `order`, and the signs that (x - point)**order can have."""

    point: arb
    order: int
    signs: signs.Signs


class Bisection:
    """Covers a box by parts on which a hypothesis fails, or `gap` is positive (or 0, unless `strict`)."""

    def __init__(
        self, gap: Expr, strict: bool, variables: Sequence[Expr], given: Sequence[Expr], zeros: Sequence[Zero]
    ) -> None:
        self._wanted = signs.POSITIVE if strict else signs.NONNEGATIVE
        self._zeros = zeros
        try:
            self._given = compile_program(given, variables, interval.LOGIC)
            self._naive = compile_program([gap], variables, interval.OPERATIONS)
        except KeyError as missing:
            raise Rejected(f"{missing} cannot be enclosed in an interval") from None
        self._value: Program | None = None
        with suppress(KeyError, NotAnalytic):
            slopes = [derivative(gap, x) for x in variables] if len(variables) > 1 else []
            self._slopes = compile_program([gap, *slopes], variables, analytic.OPERATIONS)
            self._value = compile_program([gap], variables, analytic.OPERATIONS)

    def cover(self, whole: Box, budget: int) -> None:
        """Return if the box is covered. Raise Rejected otherwise."""
        stack = [(list(whole), 0, True)]
        for _ in range(budget):
            box, depth, constrained = stack.pop()
            truths = self._given(box) if constrained else []
            constrained = not all(truths)
            if False not in truths and (axis := self._examine(box, depth, constrained)) is not None:
                if depth > _SPLITS_PER_VARIABLE * len(box) ** 0.5:
                    raise Rejected("bisection does not separate the two sides")
                parts = ([*box[:axis], half, *box[axis + 1 :]] for half in _halves(box[axis]))
                stack += [(part, depth + 1, constrained) for part in parts]
            if not stack:
                return
        raise OutOfBudget("bisection needs more boxes")

    def _examine(self, box: list[Interval], depth: int, constrained: bool) -> int | None:
        """None if the box is settled, otherwise the axis to split. May shrink an unconstrained box."""
        weights = None
        if self._value and all(side.is_finite for side in box):
            with suppress(NotAnalytic):
                if len(box) == 1 and self._by_taylor(self._value, box[0]):
                    return None
                if len(box) > 1:
                    settled, slopes = self._by_slopes(self._value, lowest := list(box))
                    if settled:
                        return None
                    if not constrained:
                        box[:], weights = lowest, [abs(slope).upper() for slope in slopes]
        if weights is None or depth % 4 == 0:  # plain intervals seldom beat the mean value form
            possible = self._naive(box)[0].signs
            if possible <= self._wanted:
                return None
            if not (constrained or possible & self._wanted):
                raise Rejected("the inequality fails on part of the box")
        widths = [side.hi - side.lo for side in box]
        return max(range(len(box)), key=lambda i: float(widths[i] * (weights[i] if weights else 1)))

    def _by_slopes(self, value: Program, box: list[Interval]) -> tuple[bool, list[arb]]:
        """Move to the face where the term is least along each monotone axis; then the mean value form."""
        while True:
            balls = [side.ball for side in box]
            slopes = [coefficients(slope, 1)[0] for slope in self._slopes(balls)][1:]
            ends = [
                lo if slope >= 0 else hi if slope <= 0 else None
                for (lo, hi), slope in zip(box, slopes, strict=True)
            ]
            faces = [side if end is None else Interval(end, end) for side, end in zip(box, ends, strict=True)]
            if faces == box:
                break
            box[:] = faces
        centre = [x.mid() for x in balls]
        bound = value(centre)[0] + sum(s * (x - c) for s, x, c in zip(slopes, balls, centre, strict=True))
        return interval.around(bound).signs <= self._wanted, slopes

    def _by_taylor(self, value: Program, side: Interval) -> bool:
        x = side.ball
        for zero in self._zeros:
            if abs(x - zero.point).lower() <= 8 * x.rad():
                with suppress(NotAnalytic):
                    offset = interval.around(x - zero.point).signs
                    factor = zero.signs & signs.raised(offset, zero.order)
                    if signs.times(factor, _taylor_form(value, x, zero.point, zero.order)) <= self._wanted:
                        return True
        return _taylor_form(value, x, x.mid(), 0) <= self._wanted


def apparent_order(gap: Expr, x: Expr, point: arb) -> int:
    """How many of the first Taylor coefficients at the point may be 0; at least 1."""
    try:
        series = compile_program([gap], [x], analytic.OPERATIONS)([arb_series([point, 1])])[0]
        known = coefficients(series, TAYLOR_LENGTH)[1:-2]
    except (KeyError, NotAnalytic):
        raise Rejected("the two sides are not analytic at the zero") from None
    return 1 + len(list(takewhile(lambda c: c.contains(0), known)))


def _taylor_form(value: Program, x: arb, centre: arb, skipped: int) -> signs.Signs:
    """Signs of f(x) / (x - centre)**skipped, for an f whose first `skipped` coefficients are 0."""
    remainder, known = (
        coefficients(value([arb_series([at, 1])])[0], TAYLOR_LENGTH) for at in (x.union(centre), centre)
    )
    step = x - centre
    bound = reduce(lambda high, c: high * step + c, reversed(known[skipped:-1]), remainder[-1])
    return interval.around(bound).signs


def _halves(side: Interval) -> list[Interval]:
    lo, hi = side
    if side.is_finite:
        middle = ((lo + hi) / 2).mid()
    elif lo.is_finite() or hi.is_finite():
        middle = (lo + 1 + lo * lo if lo.is_finite() else hi - 1 - hi * hi).mid()
    else:
        middle = arb(0)
    if not (lo < middle < hi and abs(middle) < 2**100):
        raise Rejected("bisection does not separate the two sides")
    return [Interval(lo, middle), Interval(middle, hi)]
