"""Exact points of a target's space: evaluated in balls, then put to the kernel."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from flint import arb, ctx

from verify.claims import Expr
from verify.claims.expr import ZERO, all_of, call
from verify.claims.program import Program, compile_program
from verify.kernel import Counterexample, Rejected, Witness, refute
from verify.kernel.algebra import Algebra
from verify.kernel.clock import seconds_left
from verify.kernel.evaluation import value
from verify.kernel.interval import ball

from ..numbers import simplified, written
from .balls import LIKELY
from .floats import Floats
from .sums import MAX_TERMS, BallSums, compile_with_sums
from .target import Target

#: Bits at which a Judge works: enough for a violation of 1e-30 times a fourth power of 1e-50.
PRECISION = 1024
FLOAT_DIGITS = 14
_KERNEL_PRECISION = 53  # as when the witness is checked again later
_MAX_TIDIED_SIZE = 300


class Place(NamedTuple):
    """A coordinate as an offset from a term in earlier coordinates, so that it can lie exactly on a bound."""

    anchor: Expr
    offset: Fraction


Point = tuple[Place, ...]


class Judge:
    """Call it at PRECISION. It asks the kernel about at most `patience` points that come to nothing."""

    def __init__(self, target: Target, patience: int) -> None:
        self.target, self.patience, self._space = target, patience, target.space
        self._anchors: dict[Expr, Program] = {}
        self._rejected: set[Point] = set()
        self._sums = BallSums(2 * MAX_TERMS)

    @cached_property
    def anchors(self) -> list[list[Expr]]:
        """For each free coordinate, the terms that it is worth placing it on or near."""
        found = []
        for axis in self._space.axes:
            terms = [*(bound.root for bound in axis.bounds), *axis.marks]
            terms = [call("floor", t) if axis.is_integer and not t.is_integer else t for t in terms]
            found.append([t for t in dict.fromkeys(terms) if t.rational != 0])
        return found

    def anchor_value(self, anchor: Expr, earlier: Sequence[arb]) -> arb:
        if anchor not in self._anchors:
            self._anchors[anchor] = compile_program([anchor], self._space.free, LIKELY)
        return self._anchors[anchor]([*earlier, *[None] * (len(self._space.free) - len(earlier))])[0]

    def coordinates(self, point: Point) -> list[arb]:
        balls: list[arb] = []
        for anchor, offset in point:
            balls.append(ball(offset) if anchor is ZERO else self.anchor_value(anchor, balls) + ball(offset))
        return balls

    def point(self, floats: Floats, digits: int = FLOAT_DIGITS) -> Point:
        """A simple exact point that agrees with a float point to so many digits."""
        places: list[Place] = []
        balls: list[arb] = []
        for axis, anchors, x in zip(self._space.axes, self.anchors, floats.tolist(), strict=False):
            for anchor in anchors:
                there = self.anchor_value(anchor, balls)
                if abs(float(there) - x) < abs(x) / 10**digits and not axis.is_integer:
                    places.append(Place(anchor, Fraction(0)))
                    break
            else:
                offset = (
                    simplified(Fraction(x), digits)
                    if abs(x) * 10**digits > 1 or digits >= FLOAT_DIGITS
                    else Fraction(0)
                )
                places.append(Place(ZERO, Fraction(round(offset)) if axis.is_integer else offset))
                there = ball(places[-1].offset)
            balls.append(there)
        return tuple(places)

    # In balls

    @cached_property
    def _definitions(self) -> Program:
        return compile_program(list(self._space.definitions.values()), self._space.free, LIKELY)

    @cached_property
    def _hypotheses(self) -> Program:
        space = self._space
        whole = [call("==", x, call("floor", x)) for x in space.definitions if x.op == "int"]
        return compile_program([all_of([*space.unsolved, *space.solved, *whole])], space.inputs, LIKELY)

    @cached_property
    def _show(self) -> Program:
        return compile_with_sums([self.target.show], self._space.inputs, LIKELY, self._sums)

    def inputs(self, point: Point) -> list[arb]:
        balls = self.coordinates(point)
        return [*balls, *self._definitions(balls)]

    def measure(self, index: int) -> Program:
        """A program for the slack and the scale of one of the target's measures."""
        return compile_with_sums(self.target.measures[index], self._space.inputs, LIKELY, self._sums)

    def slack(self, point: Point) -> arb | None:
        """The conclusion's slack, or None outside the domain."""
        seconds_left()
        inputs = self.inputs(point)
        inside = all(x.is_finite() for x in inputs) and self._hypotheses(inputs)[0] >= 0
        return self._show(inputs)[0] if inside else None

    # By the kernel

    def witness(self, point: Point) -> Witness:
        """Raises Rejected if a value is undefined."""
        values: dict[Expr, Expr] = {}
        for x, (anchor, offset) in zip(self._space.free, point, strict=True):
            values[x] = _tidy(anchor.substitute(values) + offset)
        values |= {x: _tidy(meaning.substitute(values)) for x, meaning in self._space.definitions.items()}
        frame = self.target.frame
        return {
            v.value: [values.get(x, x) for x in frame.entries[v]] if v.op == "vec" else values[v]
            for v in frame.variables
        }

    def confirm(self, point: Point) -> Counterexample | None:
        if self.patience <= 0 or point in self._rejected:
            return None
        try:
            with ctx.workprec(_KERNEL_PRECISION):
                return refute(self.target.claim, self.witness(point))
        except Rejected:
            self.patience -= 1
            self._rejected.add(point)
            return None


def _tidy(closed: Expr) -> Expr:
    """A closed term in a short form: a plain number if it is rational."""
    number = value(closed)
    if number.rational is None and number.size <= _MAX_TIDIED_SIZE:
        with suppress(Rejected):
            algebra = Algebra.of((), [number])
            normal = algebra.expr(algebra.normal(number))
            number = normal if normal.rational is not None else min(normal, number, key=lambda e: len(str(e)))
    return number if number.rational is None else written(number.rational)
