"""Quotients of polynomials with rational coefficients, in lowest terms."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from itertools import compress, count
from operator import attrgetter
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from verify.claims.lazy import lazy

from .errors import OutOfBudget, Rejected

Polynomial = Any  # flint.fmpq_mpoly
#: A monomial as (index of a generator, its power) pairs.
Monomial = tuple[tuple[int, int], ...]
Terms = list[tuple[Monomial, Fraction]]

_MAX_PRODUCT = 4_000_000  # pairs of terms in one multiplication
_MAX_TERMS, _MAX_DEGREE = 50_000, 20_000
_MAX_FACTORED_TERMS, _MAX_FACTORED_DEGREE, _MAX_FACTORED_GENERATORS = 1500, 80, 100


def fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


class _Analysis:
    """What is costly to read off a polynomial. Equal polynomials share one.

    Nothing here prints a polynomial, since python-flint leaks the text.
    """

    def __init__(self, polynomial: Polynomial, generators: list[int] | None = None) -> None:
        self.polynomial = polynomial
        self.generators = generators or list(compress(count(), polynomial.degrees()))
        self._hash = hash(
            (*self.generators, int(polynomial.total_degree()), *map(_numerator, polynomial.coeffs()))
        )

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _Analysis)
            and self.polynomial.context() is other.polynomial.context()
            and self.polynomial == other.polynomial
        )

    @lazy
    def terms(self) -> Terms:
        if len(self.polynomial) == len(self.generators) == 1:
            power = self.generators[0], int(self.polynomial.total_degree())
            return [((power,), fraction(self.polynomial.leading_coefficient()))]
        return [
            (tuple((i, int(powers[i])) for i in self.generators if powers[i]), fraction(coefficient))
            for powers, coefficient in self.polynomial.terms()
        ]

    @lazy
    def factors(self) -> list[tuple[Ratio, int]]:
        found = [(Ratio(f / f.leading_coefficient()), int(power)) for f, power in self._factored()]
        return sorted(found, key=lambda pair: (len(pair[0].top), terms(pair[0].top))) if found[1:] else found

    def _factored(self) -> list[tuple[Polynomial, int]]:
        whole, ring = self.polynomial, self.polynomial.context()
        if whole.total_degree() == 1:
            return [(whole, 1)]
        content = whole.term_content()
        rest, found = whole / content, [(ring.gen(i), n) for i, n in terms(content)[0][0]]
        if rest.is_constant():
            return found
        large = len(whole) > _MAX_FACTORED_TERMS or whole.total_degree() > _MAX_FACTORED_DEGREE
        if large or rest.total_degree() == 1 or len(self.generators) > _MAX_FACTORED_GENERATORS:
            return [*found, (rest, 1)]
        # Factoring is quadratic in the ring's size, even where a generator does not occur.
        small = fmpq_mpoly_ctx.get(("f", len(self.generators)), "deglex")
        parts = rest.project_to_context(small, dict(zip(self.generators, count()))).factor()[1]
        return [
            *found,
            *((f.project_to_context(ring, dict(enumerate(self.generators))), n) for f, n in parts),
        ]


_numerator = attrgetter("p")


@lru_cache(maxsize=10_000)
def _shared(analysis: _Analysis) -> _Analysis:
    return analysis


def terms(polynomial: Polynomial) -> Terms:
    return _shared(_Analysis(polynomial)).terms


def generators(polynomial: Polynomial) -> list[int]:
    return [] if polynomial.is_constant() else _Analysis(polynomial).generators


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
            common = bottom if bottom.is_constant() else top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    @staticmethod
    def of_generator(ring: Any, index: int) -> Ratio:
        ratio = Ratio(ring.gen(index))
        vars(ratio)["_analyses"] = [(_Analysis(ratio.top, [index]), 1)]  # spares a scan of the whole ring
        return ratio

    @lazy
    def _analyses(self) -> list[tuple[_Analysis, int]]:
        """Of the top, with 1, and of the bottom, with -1, unless they are constant."""
        parts = (self.top, 1), (self.bottom, -1)
        return [(_shared(_Analysis(part)), side) for part, side in parts if not part.is_constant()]

    @lazy
    def _hash(self) -> int:
        return hash(tuple(self._analyses) or self.constant)

    def __hash__(self) -> int:
        return self._hash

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
        return sorted({index for part, _ in self._analyses for index in part.generators})

    @lazy
    def terms(self) -> tuple[Terms, Terms]:
        """Of the top and of the bottom."""
        found = {side: part.terms for part, side in self._analyses}
        number: Terms = [] if self.top.is_zero() else [((), self.leading)]
        return found.get(1, number), found.get(-1, [((), Fraction(1))])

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
        return self._scaled(-1)

    def __sub__(self, other: Ratio | Fraction | int) -> Ratio:
        return self + -other

    def _scaled(self, number: Fraction | int) -> Ratio:
        """A multiple by a number that is not 0 is in lowest terms already."""
        if number == 1:
            return self
        multiple = Ratio(self.top * fmpq(number.numerator, number.denominator))
        multiple.bottom = self.bottom
        return multiple

    def __mul__(self, other: Ratio | Fraction | int) -> Ratio:
        if not isinstance(other, Ratio) and other:
            return self._scaled(other)
        b = self.like(other)
        return Ratio(_product(self.top, b.top), _product(self.bottom, b.bottom))

    def __truediv__(self, other: Ratio | Fraction | int) -> Ratio:
        if not isinstance(other, Ratio) and other:
            return self if other == 1 else self._scaled(Fraction(other.denominator, other.numerator))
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
        return [(factor, side * power) for part, side in self._analyses for factor, power in part.factors]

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
