"""What a class of functions says about their values and gradients at finitely many points.

The inequalities are those of Taylor, Hendrickx and Glineur, "Exact worst-case performance of first-order
methods for composite convex optimization" (2017), and for the minimum of a smooth nonconvex function, of
Drori and Shamir, "The complexity of finding stationary points with stochastic gradient descent" (2020).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from verify.claims import Expr
from verify.claims.expr import ZERO, any_of, call, compare


class Sample(NamedTuple):
    point: Expr
    value: Expr
    #: A gradient or subgradient, if the class has them.
    slope: Expr


class FunctionClass(NamedTuple):
    """Real functions on the whole space. `curvature` is 0 if they are convex, and mu if strongly so."""

    curvature: Expr | None
    smooth: Expr | None
    lipschitz: Expr | None

    @property
    def has_slopes(self) -> bool:
        return bool(self.curvature or self.smooth)

    @property
    def is_exact(self) -> bool:
        """Whether any samples that meet the inequalities belong to some function of the class."""
        return not (self.smooth and self.lipschitz and not self.curvature)

    def __str__(self) -> str:
        convex = "convex" if self.curvature == ZERO else f"{self.curvature}-strongly convex"
        words = [(self.curvature, convex), (self.smooth, f"{self.smooth}-smooth")]
        words.append((self.lipschitz, f"{self.lipschitz}-Lipschitz"))
        return ", ".join(word for constant, word in words if constant) or "any function"

    def range_of_constants(self) -> Iterator[Expr]:
        if self.smooth:
            yield compare(self.smooth, ">")
        if self.lipschitz:
            yield compare(self.lipschitz, ">=")
        if self.curvature and self.curvature != ZERO:
            yield compare(self.curvature, ">=")
            if self.smooth:
                yield compare(self.curvature, "<=", self.smooth)

    def inequalities(
        self, samples: Sequence[Sample], lowest: Sample | None, *, degenerate: bool
    ) -> Iterator[Expr]:
        """`lowest` is a global minimiser among the samples. It is `degenerate` if mu may equal L."""
        if self.has_slopes:
            for a, b in permutations(samples, 2):
                yield from self._between(a, b, degenerate)
            if self.lipschitz:
                yield from (compare(_square(a.slope), "<=", self.lipschitz**2) for a in samples)
        else:
            yield from (self._values_agree(a, b) for a, b in combinations(samples, 2))
        if lowest and not self.curvature:
            for a in (a for a in samples if a != lowest):
                drop = _square(a.slope) / (2 * self.smooth) if self.smooth else ZERO
                yield compare(a.value - lowest.value, ">=", drop)

    def _between(self, a: Sample, b: Sample, degenerate: bool) -> Iterator[Expr]:
        low = self.curvature or -(self.smooth or ZERO)
        step, turn = a.point - b.point, a.slope - b.slope
        gap = a.value - b.value - _dot(b.slope, step)
        if low != ZERO:
            gap, turn = gap - low / 2 * _square(step), turn - low * step
        if self.smooth:
            yield compare(2 * (self.smooth - low) * gap, ">=", _square(turn))
        if degenerate or not self.smooth:
            yield compare(gap, ">=")

    def _values_agree(self, a: Sample, b: Sample) -> Expr:
        distance = _square(a.point - b.point)
        if self.lipschitz:
            return compare((a.value - b.value) ** 2, "<=", self.lipschitz**2 * distance)
        return any_of([compare(distance, ">"), compare(a.value, "==", b.value)])


def _dot(u: Expr, v: Expr) -> Expr:
    return call("dot", u, v) if u.is_vector else u * v


def _square(u: Expr) -> Expr:
    return (call("norm", u) if u.is_vector else u) ** 2
