"""Sequences, functions and sets as values. A map of several arguments takes one at a time."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from verify.claims import Expr
from verify.claims.expr import TRUE, TWO, ZERO, add, all_of, call, compare, variable

from ..calculus import derivative, smoothness
from ..errors import Rejected
from .arrays import OPERATIONS, Vector, entries, entrywise

if TYPE_CHECKING:
    from .grounding import Grounding


class Map:
    """A map that gives its value at any term, so that its properties follow from their meanings.

    `guess` proposes a proximal point from x and the step. `domain` is any point, for a function of reals.
    """

    def __init__(
        self, at: Callable[[Any], Any], guess: Callable[[Any, Expr], Any] | None = None, domain: Any = None
    ) -> None:
        self.at, self._guess, self._domain = at, guess, domain

    def has(self, grounding: Grounding, name: str, *args: Any) -> Expr | None:
        """The formula that a property such as `smooth` comes to, if its meaning is not to be used.

        "above" is the property of being nowhere below a number.
        """
        if name == "convex" and self._domain is not None:
            with suppress(Rejected):
                return self._curves_upward(grounding, self._domain)
        return None

    def _curves_upward(self, grounding: Grounding, domain: Any) -> Expr | None:
        """Where the second derivatives are continuous, convexity is that their matrix is `psd` everywhere."""
        y = entrywise(lambda _: grounding.fresh("y"), domain)
        slopes, conditions = partial_derivatives(self.at(y), ys := list(entries(y)))
        rows = [partial_derivatives(slope, ys) for slope in slopes.values()]
        if any(grounding.settled(c) != TRUE for c in (*conditions, *(c for _, own in rows for c in own))):
            return None
        formula: Expr = OPERATIONS["psd"](tuple(tuple(row.values()) for row, _ in rows))
        for x in ys:
            formula = call("forall", formula, x, TRUE)
        return formula

    def gradient(self, grounding: Grounding, point: Any) -> Any:
        y = entrywise(lambda _: grounding.fresh("y"), point)
        body, there = self.at(y), dict(zip(entries(y), entries(point), strict=True))
        try:
            slopes, conditions = partial_derivatives(body, list(there))
        except Rejected:
            if len(there) > 1:
                raise
            slopes, conditions = {}, []
        conditions = [condition for condition in conditions if grounding.settled(condition) != TRUE]
        regular = all_of(condition.substitute(there) for condition in conditions)
        if len(there) == 1 and (conditions or not slopes):
            return entrywise(lambda x: call("diff", body, x, there[x]), y)
        grounding.require(regular)  # partial derivatives alone do not make a gradient
        return entrywise(lambda x: slopes[x].substitute(there), y)

    def prox(self, grounding: Grounding, x: Any, step: Expr) -> Any:
        if self._guess is None:
            raise Rejected("the witness gives no formula for prox")
        point = self._guess(x, step)
        slope, y = (
            entrywise(lambda a, p: (a - p) / step, x, point),
            entrywise(lambda _: grounding.fresh("y"), x),
        )
        rise = add(entries(entrywise(lambda g, z, p: g * (z - p), slope, y, point)))
        grounding.require(compare(self.at(y), ">=", self.at(point) + rise))
        return point


def partial_derivatives(body: Expr, xs: list[Expr]) -> tuple[dict[Expr, Expr], list[Expr]]:
    """With conditions under which they are right and continuous. `max(u, 0)**2` has one wherever u has."""
    ramps = [n for n in body.subterms if n.op == "pow" and n.args[1] == TWO and n.args[0].op == "max"]
    for ramp in (n for n in ramps if n.args[0].args[1:] == (ZERO,)):
        w = variable(f"#{body.size}")
        outer, conditions = partial_derivatives(body.replace(ramp, w), [*xs, w])
        inner, more = partial_derivatives(ramp.args[0].args[0], xs)
        slopes = {x: (outer[x] + outer[w] * 2 * ramp.args[0] * inner[x]).substitute({w: ramp}) for x in xs}
        return slopes, [*more, *(condition.substitute({w: ramp}) for condition in conditions)]
    return {x: derivative(body, x) for x in xs}, smoothness(body, *xs)


class HalfSpace:
    """The vectors whose inner product with `normal`, which is not 0, is at most `level`."""

    def __init__(self, normal: Vector, level: Expr) -> None:
        self.normal, self.level = normal, level

    def contains(self, x: Vector) -> Expr:
        return compare(self._height(x), "<=", self.level)

    def _height(self, x: Vector) -> Expr:
        return add(a * y for a, y in zip(self.normal, x, strict=True))

    def nearest(self, x: Vector) -> Any:
        excess = call("max", self._height(x) - self.level, 0) / self._height(self.normal)
        return entrywise(lambda a, y: y - excess * a, self.normal, x)


class Box:
    """The vectors between two corners, in each coordinate."""

    def __init__(self, low: Vector, high: Vector) -> None:
        self.low, self.high = low, high

    def contains(self, x: Vector) -> Expr:
        ends = zip(self.low, x, self.high, strict=True)
        return all_of(part for a, y, b in ends for part in (compare(a, "<=", y), compare(y, "<=", b)))

    def nearest(self, x: Vector) -> Any:
        return entrywise(lambda a, y, b: call("min", call("max", y, a), b), self.low, x, self.high)
