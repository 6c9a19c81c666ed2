"""The real roots of polynomials, as terms."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from flint import ctx, fmpq, fmpq_poly

from verify.claims import Expr
from verify.claims.expr import ZERO, call, term
from verify.kernel.interval import exact
from verify.kernel.ratio import fraction

from ..numbers import rounded, written

_DIGITS = 50


def roots(coefficients: list[Expr]) -> list[Expr]:
    """Coefficients run from the constant term up. Beyond degree 2 they must be numbers."""
    while len(coefficients) > 1 and coefficients[-1].rational == 0:
        coefficients = coefficients[:-1]
    match coefficients:
        case [_]:
            return []
        case [c, b]:
            return [-c / b]
        case [c, b, a] if b.rational == 0:
            return both_signs(call("sqrt", -c / a))
        case [c, b, a]:
            return [(root - b) / (2 * a) for root in both_signs(call("sqrt", b**2 - 4 * a * c))]
    numbers = [fmpq(*c.rational.as_integer_ratio()) for c in coefficients if c.rational is not None]
    if len(numbers) < len(coefficients):
        return []
    return [root for factor, _ in fmpq_poly(numbers).factor()[1] for root in _of_irreducible(factor)]


def both_signs(size: Expr) -> list[Expr]:
    return list(dict.fromkeys([size, -size]))


def odd_root(y: Expr, exponent: Fraction) -> Expr:
    return call("sign", y) * call("abs", y) ** term(1 / exponent)


def _of_irreducible(polynomial: Any) -> list[Expr]:
    """In radicals where that is easy, and otherwise to many digits, which is enough to mark the place."""
    numbers = list(map(fraction, polynomial.coeffs()))
    if len(numbers) <= 3:
        return roots(list(map(term, numbers)))
    if len(numbers) == 5 and not any(numbers[1::2]):
        return [
            x for square in roots(list(map(term, numbers[::2]))) for x in both_signs(call("sqrt", square))
        ]
    with ctx.workprec(4 * _DIGITS):
        real = [root.real.mid() for root, _ in polynomial.complex_roots() if root.imag == 0]
    if len(numbers) == 4 and len(real) == 1:
        return [_cardano(*(number / numbers[3] for number in numbers[:3]))]
    return [written(rounded(exact(x), _DIGITS)) for x in real]


def _cardano(d: Fraction, c: Fraction, b: Fraction) -> Expr:
    """The one real root of x**3 + b*x**2 + c*x + d."""
    p, q = c - b**2 / 3, 2 * b**3 / 27 - b * c / 3 + d
    u = (term(abs(q) / 2) + call("sqrt", q**2 / 4 + p**3 / 27)) ** Fraction(1, 3)
    size = u - (term(p / 3) / u if p else ZERO)
    return (size if q < 0 else -size) - b / 3
