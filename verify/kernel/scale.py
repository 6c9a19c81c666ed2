"""The monomials of asymptotic expansions as X tends to infinity, and their order of growth."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cmp_to_key

from verify.claims.expr import compare

from .algebra import Algebra
from .errors import Rejected, Unproved
from .ratio import Ratio
from .signs import NULL


class Monomial(frozenset[tuple["Monomial | int", Ratio]]):
    """exp of a sum of coefficient * base.

    A base is a monomial that tends to infinity, or an integer k, which stands for the k-fold log of X.
    So X**p is {(1, p)}, log(X) is {(2, 1)} and exp(X) is {(X, 1)}.
    """


UNIT = Monomial()
Base = Monomial | int


class Scale:
    """Arithmetic and comparison of monomials whose coefficients may hold parameters."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.x = self.of_base(0)
        self._growth = {UNIT: 0}
        self._products: dict[tuple[Monomial, Monomial], Monomial] = {}
        self._orders: dict[tuple[Monomial, Monomial], int] = {}

    def is_zero(self, coefficient: Ratio) -> bool:
        return self.algebra.sign(coefficient) <= NULL

    def strict_sign(self, coefficient: Ratio) -> int:
        possible = self.algebra.sign(coefficient)
        if len(possible) != 1 or 0 in possible:
            raise Unproved(compare(self.algebra.expr(coefficient), ">"))
        return min(possible)

    def of_base(self, base: Base) -> Monomial:
        return Monomial({(base + 1, self.algebra.one)}) if isinstance(base, int) else base

    def as_base(self, monomial: Monomial) -> Base:
        match list(monomial):
            case [(int(k), coefficient)] if k > 1 and coefficient.constant == 1:
                return k - 1
        return monomial

    def collect(self, parts: Iterable[tuple[Base, Ratio]]) -> Monomial:
        total: dict[Base, Ratio] = {}
        for base, coefficient in parts:
            total[base] = total[base] + coefficient if base in total else coefficient
        return Monomial(part for part in total.items() if not self.is_zero(part[1]))

    def times(self, a: Monomial, b: Monomial) -> Monomial:
        if (a, b) not in self._products:
            self._products[a, b] = self.collect([*a, *b])
        return self._products[a, b]

    def power(self, a: Monomial, exponent: Fraction | int) -> Monomial:
        return self.collect((base, coefficient * exponent) for base, coefficient in a)

    def growth(self, monomial: Monomial) -> int:
        """1 if it tends to infinity, -1 if it tends to 0, and 0 if it is 1."""
        if monomial not in self._growth:
            coefficients = dict(monomial)
            dominant = max(coefficients, key=cmp_to_key(self._compare_bases))
            self._growth[monomial] = self.strict_sign(coefficients[dominant])
        return self._growth[monomial]

    def compare(self, a: Monomial, b: Monomial) -> int:
        if (a, b) not in self._orders:
            self._orders[a, b] = self.growth(self.times(a, self.power(b, -1)))
        return self._orders[a, b]

    def _compare_bases(self, a: Base, b: Base) -> int:
        if isinstance(a, int) and isinstance(b, int):
            return b - a
        if order := self.compare(self.of_base(a), self.of_base(b)):
            return order
        raise Rejected("two parts of the expression grow at the same rate")
