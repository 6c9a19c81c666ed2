"""Guess the closed form of a number that is known to many digits."""

from __future__ import annotations

from fractions import Fraction

from flint import arb, fmpz_mat

from verify.claims import Expr
from verify.claims.expr import PI, call, term

_DIGITS = 24
_MAX_COEFFICIENT = 3000  # three of these carry far less information than the digits do


def closed_form(x: arb) -> Expr | None:
    """A rational or a quadratic surd; or its exp, its log, its square root or its multiple of pi."""
    sign = 1 if x > 0 else -1
    readings = (
        (x, lambda inner: inner),
        (x / arb.pi(), lambda inner: inner * PI),
        (abs(x).log(), lambda inner: sign * call("exp", inner)),
        (x.exp(), lambda inner: call("log", inner)),
        (x * x, lambda inner: sign * call("sqrt", inner)),
    )
    return next((outer(inner) for y, outer in readings if (inner := _algebraic(y)) is not None), None)


def _algebraic(x: arb) -> Expr | None:
    if not 1e-4 < abs(x) < 1e4:
        return None
    for degree in (1, 2):
        powers = [int(((x**k) * 10**_DIGITS).mid().floor().unique_fmpz()) for k in range(degree + 1)]
        lattice = [[*(int(j == k) for j in range(degree + 1)), power] for k, power in enumerate(powers)]
        *relation, error = map(int, fmpz_mat(lattice).lll().tolist()[0])
        if relation[-1] and max(map(abs, relation)) <= _MAX_COEFFICIENT and abs(error) < 10**6:
            return nearest_root(list(map(Fraction, relation)), Fraction(powers[1], 10**_DIGITS))
    return None


def nearest_root(coefficients: list[Fraction], near: Fraction) -> Expr:
    """The root nearest to `near` of a polynomial of degree 1 or 2, given from its constant term up."""
    if len(coefficients) == 2:
        return term(-coefficients[0] / coefficients[1])
    c, b, a = coefficients
    centre = -b / (2 * a)
    root = call("sqrt", centre**2 - c / a)
    return term(centre) + (root if near > centre else -root)
