"""Asymptotic expansions with an explicit remainder, as X tends to infinity."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cmp_to_key
from math import factorial, prod
from typing import NamedTuple

from .algebra import Algebra
from .errors import OutOfBudget, Undefined
from .ratio import Ratio
from .scale import UNIT, Monomial, Scale

Term = tuple[Monomial, Ratio]
#: For all the products of one expansion, in `_weight` times `_weight`.
_MAX_WORK = 20_000


class Series(NamedTuple):
    """For all large X the function is defined, and is the sum of `terms` plus O(`error`).

    The terms come in order of decreasing growth, and each outgrows the error. No error means equality.
    """

    terms: tuple[Term, ...] = ()
    error: Monomial | None = None


class TooShort(OutOfBudget):
    """Every term cancelled. An expansion with more terms may succeed."""


class Expansions(Scale):
    """Arithmetic and elementary functions on series, keeping at most `length` terms."""

    def __init__(self, algebra: Algebra, length: int) -> None:
        super().__init__(algebra)
        self.length, self._work = length, 0
        self._by_growth = cmp_to_key(self.compare)
        self.one = self.constant(algebra.one)

    def constant(self, value: Ratio | Fraction | int) -> Series:
        return self.series([(UNIT, self.algebra.one.like(value))])

    def series(self, terms: Iterable[Term], *errors: Monomial | None) -> Series:
        error = max((e for e in errors if e is not None), key=self._by_growth, default=None)
        total: dict[Monomial, Ratio] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        ordered = sorted(total, key=self._by_growth, reverse=True)
        merged: list[Term] = []
        for monomial in (m for m in ordered if error is None or self.compare(m, error) > 0):
            coefficient = total[monomial]
            if merged and self.compare(merged[-1][0], monomial) == 0:
                coefficient += merged.pop()[1]
            merged.append((monomial, self.algebra.reduce(coefficient)))
        kept = [term for term in merged if not self.is_zero(term[1])]
        return Series(tuple(kept[: self.length]), kept[self.length][0] if len(kept) > self.length else error)

    def add(self, *summands: Series) -> Series:
        return self.series((term for s in summands for term in s.terms), *(s.error for s in summands))

    def scaled(self, a: Series, factor: Ratio | Fraction | int) -> Series:
        return self.series(((monomial, c * factor) for monomial, c in a.terms), a.error)

    def subtract(self, a: Series, b: Series) -> Series:
        return self.add(a, self.scaled(b, -1))

    def multiply(self, a: Series, b: Series) -> Series:
        self._work += _weight(a) * _weight(b)
        if self._work > _MAX_WORK:
            raise OutOfBudget("the expansion's coefficients are too large")
        pairs = ((a.error, size(b)), (b.error, size(a)))
        errors = [self.times(e, m) for e, m in pairs if e is not None and m is not None]
        return self.series(((self.times(m, n), c * d) for m, c in a.terms for n, d in b.terms), *errors)

    def divide(self, a: Series, b: Series) -> Series:
        return self.multiply(a, self.raised(b, Fraction(-1)))

    def sign(self, a: Series) -> int:
        """The sign for all large X."""
        if not a.terms and a.error is not None:
            raise TooShort("the expansion's terms cancel")
        return self.strict_sign(a.terms[0][1]) if a.terms else 0

    def split(self, a: Series) -> tuple[Series, Ratio, Series]:
        """The part that tends to infinity, the constant, and the part that tends to 0."""
        if a.error is not None and self.growth(a.error) >= 0:
            raise TooShort("the expansion's remainder does not tend to 0")
        large, constant, small = ([t for t in a.terms if self.growth(t[0]) == g] for g in (1, 0, -1))
        value = constant[0][1] if constant else self.algebra.number(0)
        return Series(tuple(large)), value, Series(tuple(small), a.error)

    def taylor(self, small: Series, coefficient: Callable[[int], Fraction | Ratio]) -> Series:
        """A function analytic at 0, with these Taylor coefficients, of a series that tends to 0."""
        bound = size(small)
        total = Series((), None if bound is None else self.power(bound, self.length))
        power = self.one
        for k in range(self.length):
            if coefficient(k):
                total = self.add(total, self.scaled(power, coefficient(k)))
            power = self.multiply(power, small)
        return total

    def _relative(self, a: Series) -> Series:
        """The s that tends to 0 with a == leading term * (1 + s)."""
        monomial, coefficient = a.terms[0]
        inverse = Series(((self.power(monomial, -1), self.algebra.one / coefficient),))
        return self.multiply(Series(a.terms[1:], a.error), inverse)

    def raised(self, a: Series, exponent: Fraction) -> Series:
        if exponent.denominator == 1 and 0 <= exponent <= 16:
            return self.multiply(a, self.raised(a, exponent - 1)) if exponent else self.one
        sign = self.sign(a)
        if sign == 0 and exponent > 0:
            return a
        if sign == 0 or (sign < 0 and exponent.denominator != 1):
            raise Undefined("it divides by zero" if sign == 0 else "it takes a root of a negative number")
        monomial, coefficient = a.terms[0]
        leading = Series(((self.power(monomial, exponent), self.algebra.power(coefficient, exponent)),))

        def binomial(k: int) -> Fraction:
            return prod(((exponent - i) / (i + 1) for i in range(k)), start=Fraction(1))

        return self.multiply(leading, self.taylor(self._relative(a), binomial))

    def log(self, a: Series) -> Series:
        if self.sign(a) <= 0:
            raise Undefined("it takes the log of a number that is not positive")
        monomial, coefficient = a.terms[0]
        leading = [(UNIT, self.algebra.log(coefficient)), *((self.of_base(b), c) for b, c in monomial)]
        rest = self.taylor(self._relative(a), lambda k: Fraction((-1) ** (k + 1), k) if k else Fraction(0))
        return self.add(self.series(leading), rest)

    def exp(self, a: Series) -> Series:
        if a.error is not None and self.growth(a.error) >= 0:
            return self._rough_exp(a, a.error)
        large, constant, small = self.split(a)
        leading = Series(((self._exp_of_large(large.terms), self.algebra.exp(constant)),))
        return self.multiply(leading, self.taylor(small, lambda k: Fraction(1, factorial(k))))

    def _exp_of_large(self, terms: Iterable[Term]) -> Monomial:
        return self.collect((self.as_base(monomial), c) for monomial, c in terms)

    def _rough_exp(self, a: Series, error: Monomial) -> Series:
        """Only a bound, for an exponent whose remainder does not vanish."""
        if self.growth(error) == 0:
            return Series((), self._exp_of_large(a.terms))
        if self.sign(a) > 0:
            raise TooShort("the exponent's remainder does not tend to 0")
        return Series((), self._exp_of_large([(a.terms[0][0], a.terms[0][1] / 2)]))

    def cos_sin(self, angle: Ratio, small: Series) -> tuple[Series, Series]:
        """Of a constant plus a series that tends to 0."""

        def part(parity: int) -> Series:
            return self.taylor(small, lambda k: Fraction((-1) ** (k // 2) * (k % 2 == parity), factorial(k)))

        (cos, sin), even, odd = self.algebra.cos_sin(angle), part(0), part(1)
        return (
            self.subtract(self.scaled(even, cos), self.scaled(odd, sin)),
            self.add(self.scaled(even, sin), self.scaled(odd, cos)),
        )

    def atan(self, a: Series) -> Series:
        if a.terms and self.growth(a.terms[0][0]) > 0:
            limit, small = self.algebra.pi * Fraction(self.sign(a), 2), self.divide(self.constant(-1), a)
        else:
            _, value, rest = self.split(a)
            limit = self.algebra.apply("atan", value)
            small = self.divide(rest, self.add(self.one, self.scaled(a, value)))
        series = self.taylor(small, lambda k: Fraction((-1) ** (k // 2), k) if k % 2 else Fraction(0))
        return self.add(self.constant(limit), series)


def _weight(a: Series) -> int:
    """The number of terms in its coefficients, and more if their numbers are long."""
    return sum(len(c.top) + len(c.bottom) + c.height // 256 for _, c in a.terms)


def size(a: Series) -> Monomial | None:
    """A monomial m such that the function is O(m), or None if it is 0."""
    return a.terms[0][0] if a.terms else a.error
