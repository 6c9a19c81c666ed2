"""Quotients of polynomials with rational coefficients, in lowest terms."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq

from verify.claims.lazy import lazy

from .errors import OutOfBudget, Rejected

Polynomial = Any  # flint.fmpq_mpoly
#: A monomial as (index of a generator, its power) pairs.
Monomial = tuple[tuple[int, int], ...]

_MAX_PRODUCT = 4_000_000  # pairs of terms in one multiplication
_MAX_TERMS, _MAX_DEGREE = 50_000, 20_000
_MAX_FACTORED_TERMS, _MAX_FACTORED_DEGREE = 1500, 80


def fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


class _Analysis:
    """What is costly to read off a polynomial. Equal polynomials share one."""

    def __init__(self, polynomial: Polynomial) -> None:
        self.polynomial = polynomial
        self._key = id(polynomial.context()), str(polynomial)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Analysis) and self._key == other._key

    @lazy
    def generators(self) -> list[int]:
        return [index for index, degree in enumerate(self.polynomial.degrees()) if degree > 0]

    @lazy
    def terms(self) -> list[tuple[Monomial, Fraction]]:
        return [
            (tuple((i, int(powers[i])) for i in self.generators if powers[i]), fraction(coefficient))
            for powers, coefficient in self.polynomial.terms()
        ]

    @lazy
    def factors(self) -> list[tuple[Ratio, int]]:
        return [(Ratio(f / f.leading_coefficient()), int(power)) for f, power in _factor(self.polynomial)]


@lru_cache(maxsize=10_000)
def _shared(analysis: _Analysis) -> _Analysis:
    return analysis


def terms(polynomial: Polynomial) -> list[tuple[Monomial, Fraction]]:
    return _shared(_Analysis(polynomial)).terms


def generators(polynomial: Polynomial) -> list[int]:
    return [] if polynomial.is_constant() else _shared(_Analysis(polynomial)).generators


def by_powers(polynomial: Polynomial, index: int) -> dict[int, Ratio]:
    """The nonzero coefficients of a polynomial in one of its generators."""
    generator, found = polynomial.context().gen(index), {}
    for power in range(int(polynomial.degrees()[index]) + 1):
        polynomial, coefficient = divmod(polynomial, generator)
        if not coefficient.is_zero():
            found[power] = Ratio(coefficient)
    return found


def _degree(a: Polynomial, b: Polynomial) -> int:
    return int(a.total_degree() + b.total_degree())


def _product(a: Polynomial, b: Polynomial) -> Polynomial:
    if b.is_one():
        return a
    if len(a) * len(b) > _MAX_PRODUCT or len(a) > _MAX_TERMS or _degree(a, b) > _MAX_DEGREE:
        raise OutOfBudget("the expanded polynomial is too large")
    return a * b


class Ratio:
    """`top / bottom`, where `bottom` has leading coefficient 1 and no factor in common with `top`."""

    def __init__(self, top: Polynomial, bottom: Polynomial = None) -> None:
        if bottom is None:
            bottom = top.context().constant(1)
        elif bottom.is_zero():
            raise Rejected("the expression divides by zero")
        elif not bottom.is_one():
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    @lazy
    def key(self) -> str:
        return f"{self.top}|{self.bottom}"

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and self.top == other.top and self.bottom == other.bottom

    @lazy
    def constant(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return Fraction(0) if self.top.is_zero() else self.leading

    @property
    def leading(self) -> Fraction:
        return fraction(self.top.leading_coefficient())

    @property
    def height(self) -> int:
        """The length in bits of the longest coefficient."""
        return max(int(c.height_bits()) for c in (*self.top.coeffs(), *self.bottom.coeffs()))

    @lazy
    def generators(self) -> list[int]:
        return sorted({*generators(self.top), *generators(self.bottom)})

    @lazy
    def generator(self) -> int | None:
        """Its index, if this is a generator."""
        simple = len(self.top) == 1 and self.top.total_degree() == 1 and self.bottom.is_one()
        return self.generators[0] if simple and self.leading == 1 else None

    def like(self, other: Ratio | Fraction | int) -> Ratio:
        if isinstance(other, Ratio):
            return other
        return Ratio(self.top.context().constant(fmpq(other.numerator, other.denominator)))

    def __add__(self, other: Ratio | Fraction | int) -> Ratio:
        b = self.like(other)
        if self.bottom == b.bottom:
            return Ratio(self.top + b.top, self.bottom)
        common = self.bottom.gcd(b.bottom)
        mine, theirs = self.bottom / common, b.bottom / common
        return Ratio(_product(self.top, theirs) + _product(b.top, mine), _product(self.bottom, theirs))

    def __neg__(self) -> Ratio:
        return self * -1

    def __sub__(self, other: Ratio | Fraction | int) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio | Fraction | int) -> Ratio:
        b = self.like(other)
        return Ratio(_product(self.top, b.top), _product(self.bottom, b.bottom))

    def __truediv__(self, other: Ratio | Fraction | int) -> Ratio:
        b = self.like(other)
        return Ratio(_product(self.top, b.bottom), _product(self.bottom, b.top))

    def __pow__(self, n: int) -> Ratio:
        if n == 2:
            return self * self
        if abs(n) * _degree(self.top, self.bottom) > _MAX_DEGREE:
            raise OutOfBudget("the expanded polynomial is too large")
        return Ratio(self.top**n, self.bottom**n) if n >= 0 else Ratio(self.bottom**-n, self.top**-n)

    @lazy
    def factors(self) -> list[tuple[Ratio, int]]:
        """Polynomials with leading coefficient 1, and powers, whose product times `leading` this is."""
        return [
            (factor, side * power)
            for side, polynomial in ((1, self.top), (-1, self.bottom))
            if not polynomial.is_constant()
            for factor, power in _shared(_Analysis(polynomial)).factors
        ]

    @lazy
    def summands(self) -> list[tuple[Ratio, Fraction]]:
        """Quotients with a monomial on top, and coefficients, whose weighted sum this is."""
        ring = self.top.context()
        whole, rest = divmod(self.top, self.bottom)
        return [
            (Ratio(ring.term(1, powers), bottom), fraction(coefficient))
            for part, bottom in ((whole, None), (rest, self.bottom))
            for powers, coefficient in part.terms()
        ]


def _factor(polynomial: Polynomial) -> list[tuple[Polynomial, int]]:
    if polynomial.total_degree() == 1:
        return [(polynomial, 1)]
    if len(polynomial) <= _MAX_FACTORED_TERMS and polynomial.total_degree() <= _MAX_FACTORED_DEGREE:
        return sorted(polynomial.factor()[1], key=lambda pair: (len(pair[0]), str(pair[0])))
    content = polynomial.term_content()
    rest = polynomial / content
    return [*content.factor()[1], *([] if rest.is_constant() else [(rest, 1)])]
