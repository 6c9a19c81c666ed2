"""A function known only by its class, and by its values and slopes at a few points.

Such a function exists exactly if `inequalities` hold: Taylor, Hendrickx and Glineur, "Exact worst-case
performance of first-order methods for composite convex optimization" (2017); for the minimum of a smooth
nonconvex one, Drori and Shamir, "The complexity of finding stationary points with stochastic gradient
descent" (2020), Theorem 7; and for one that is only Lipschitz, McShane's extension.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import TYPE_CHECKING, Any, NamedTuple

from verify.claims import Expr
from verify.claims.expr import TRUE, ZERO, all_of, any_of, compare

from ..errors import Rejected
from .arrays import dot, entrywise, equal
from .maps import Map

if TYPE_CHECKING:
    from .grounding import Grounding


class Row(NamedTuple):
    point: Any
    value: Expr
    #: The gradient, or a subgradient. It means nothing unless the class is convex or smooth.
    slope: Any


class Kind(NamedTuple):
    """A class of real functions on the whole space, by the constant of each property that it has."""

    strongly_convex: Expr | None = None
    smooth: Expr | None = None
    lipschitz: Expr | None = None
    above: Expr | None = None

    def theorem(self) -> str:
        mu, L, G, low = self
        if mu is None and L is not None and G is not None:
            raise Rejected("no interpolation theorem covers smooth Lipschitz functions that are not convex")
        if mu is None and L is None:
            return "" if G is None else "McShane's extension theorem"
        authors = "Taylor, Hendrickx and Glineur" if mu is not None or low is None else "Drori and Shamir"
        return f"the interpolation theorem of {authors}"


def _square(u: Any) -> Expr:
    return dot(u, u)


def _less(u: Any, v: Any, times: Expr | None = None) -> Any:
    return entrywise(lambda a, b: a - (b if times is None else times * b), u, v)


def constants_fit(kind: Kind) -> Iterator[Expr]:
    mu, L, G, _ = kind
    yield from (compare(c, op) for c, op in ((mu, ">="), (L, ">"), (G, ">=")) if c is not None)
    if mu is not None:
        yield from [] if L is None else [compare(mu, "<=", L)]
        yield from [] if G is None else [compare(mu, "==")]


def inequalities(kind: Kind, rows: Sequence[Row]) -> Iterator[Expr]:
    """For a convex class with a lower bound, the first row must be a minimiser."""
    mu, L, G, low = kind
    if mu is None and L is None:
        for a, b in combinations(rows, 2):
            distance, rise = _square(_less(a.point, b.point)), a.value - b.value
            apart = any_of([compare(distance, ">"), compare(rise, "==")])
            yield apart if G is None else compare(rise**2, "<=", G**2 * distance)
    else:
        yield from (formula for a, b in permutations(rows, 2) for formula in _between(a, b, mu, L))
        yield from (compare(_square(a.slope), "<=", G**2) for a in rows if G is not None)
    if low is not None and mu is not None:
        yield from (compare(_square(rows[0].slope), "=="), compare(rows[0].value, ">=", low))
    elif low is not None:
        yield from (
            compare(a.value - (0 if L is None else _square(a.slope) / (2 * L)), ">=", low) for a in rows
        )


def _between(a: Row, b: Row, mu: Expr | None, L: Expr | None) -> Iterator[Expr]:
    least = -(L or ZERO) if mu is None else mu
    step, turn = _less(a.point, b.point), _less(a.slope, b.slope)
    gap = a.value - b.value - dot(b.slope, step)
    if least != ZERO:
        gap, turn = gap - least / 2 * _square(step), _less(turn, step, least)
    if L is not None:
        yield compare(2 * (L - least) * gap, ">=", _square(turn))
    if L is None or (mu is not None and mu != ZERO):  # which does not follow if mu == L
        yield compare(gap, ">=")


class Samples(Map):
    """What the rows and the class do not settle is never taken to be false: it raises Rejected."""

    def __init__(self, grounding: Grounding, kind: Kind, rows: Sequence[Row]) -> None:
        super().__init__(lambda point: self._row(point).value)
        self._grounding, self._kind, self._rows = grounding, kind, rows
        grounding.trusts.update(filter(None, [kind.theorem()]))
        for formula in (*constants_fit(kind), *inequalities(kind, rows)):
            grounding.require(formula)

    def _first(self, *tests: Any) -> Row:
        for row in self._rows:
            if all(self._grounding.settled(test(row)) == TRUE for test in tests):
                return row
        raise Rejected("the function's table has no row for a point that the claim asks about")

    def _row(self, point: Any) -> Row:
        return self._first(lambda row: equal(row.point, point))

    def _constant(self, name: str) -> Expr:
        if (constant := self._kind._asdict().get(name)) is None:
            raise Rejected(f"the function's table does not say that it is {name}")
        return constant

    def gradient(self, grounding: Grounding, point: Any) -> Any:
        self._constant("smooth")
        return self._row(point).slope

    def prox(self, grounding: Grounding, x: Any, step: Expr) -> Any:
        self._constant("strongly_convex")
        return self._first(lambda row: equal(row.point, _less(x, row.slope, step))).point

    def has(self, grounding: Grounding, name: str, *args: Any) -> Expr:
        match name, args:
            case "subgradient", [slope, point]:
                self._constant("strongly_convex")
                self._first(lambda row: equal(row.point, point), lambda row: equal(row.slope, slope))
            case "smooth" | "lipschitz", [most]:
                grounding.require(compare(self._constant(name), "<=", most))
            case "above", [least]:
                grounding.require(compare(least, "<=", self._constant(name)))
            case "strongly_convex", [least]:
                grounding.require(all_of([compare(least, ">="), compare(least, "<=", self._constant(name))]))
            case "continuous", [] if any(constant is not None for constant in self._kind[:3]):
                pass
            case _:
                self._constant({"convex": "strongly_convex", "differentiable": "smooth"}.get(name, name))
        return TRUE
