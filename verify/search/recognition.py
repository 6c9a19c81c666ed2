"""Guess a closed form for a number that is known only to lie in an interval."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor

from flint import arb, ctx, fmpz_mat

from verify.claims import Expr, parse
from verify.claims.expr import PI, ZERO, call, term
from verify.kernel.interval import ball, enclose

#: A guess is a fraction times or over one of these, or the square root of such a number.
_UNITS = ("pi", "exp(1)", "log(2)", "log(3)", "pi**2", "exp(2)")
#: Or it is a fraction times one of these plus a shift, as (sqrt(5) + 1)/2 is.
_SHIFTED = ("exp(1)", "exp(-1)", "log(2)", "pi", "sqrt(2)", "sqrt(3)", "sqrt(5)")
_SHIFTS = (1, -1, 2, -2, 3, -3)
#: From so many digits, lattice reduction finds quadratic relations with coefficients up to the second.
DIGITS, _MAX_COEFFICIENT = 24, 3000


def numeric(number: Expr) -> Fraction:
    """A closed term's value, exactly if it is rational and otherwise to 150 digits."""
    if number.rational is not None:
        return number.rational
    with ctx.workprec(512):
        mantissa, exponent = enclose(number, {}).ball.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the smallest terms in the positive interval [low, high]."""
    if ceil(low) <= high:
        return Fraction(ceil(low))
    return floor(low) + 1 / simplest(1 / (high - floor(low)), 1 / (low - floor(low)))


def recognise(low: Fraction, high: Fraction) -> Expr | None:
    """The simplest closed form in [low, high], if it is simpler than one that chance would put there."""
    if low <= 0 <= high:
        return ZERO
    if high < 0:
        opposite = recognise(-high, -low)
        return opposite and -opposite
    if (high - low) * 10**DIGITS <= low:
        with ctx.workprec(256):
            return _by_lattice(ball(low))
    height, guess = min(_guesses(low, high), key=lambda pair: pair[0])
    return guess if 8 * height * (high - low) <= low else None


def _guesses(low: Fraction, high: Fraction) -> Iterator[tuple[int, Expr]]:
    """Closed forms in a positive interval. A height is multiplied by about the size of its family."""
    yield from _multiples(low, high)
    for height, square in _multiples(low**2, high**2):
        yield 4 * height, call("sqrt", square)
    cube = simplest(low**3, high**3)
    yield 6 * _height(cube), term(cube) ** Fraction(1, 3)
    for base in map(parse, _SHIFTED):
        for unit in (base + shift if numeric(base) + shift > 0 else -shift - base for shift in _SHIFTS):
            ratio = simplest(low / numeric(unit), high / numeric(unit))
            yield 64 * _height(ratio), term(ratio.numerator) * unit / ratio.denominator


def _multiples(low: Fraction, high: Fraction) -> Iterator[tuple[int, Expr]]:
    ratio = simplest(low, high)
    yield _height(ratio), term(ratio)
    for unit in map(parse, _UNITS):
        size = numeric(unit)
        times, over = simplest(low / size, high / size), simplest(low * size, high * size)
        yield 8 * _height(times), term(times.numerator) * unit / times.denominator
        yield 8 * _height(over), over.numerator / (over.denominator * unit)


def _height(ratio: Fraction) -> int:
    """About one fraction this simple lies in any interval of relative width 1/height."""
    return ratio.numerator * ratio.denominator


def _by_lattice(x: arb) -> Expr | None:
    """A rational or a quadratic surd; or its exp, its log, its square root or its multiple of pi."""
    readings = (
        (x, lambda inner: inner),
        (x / arb.pi(), lambda inner: inner * PI),
        (x.log(), lambda inner: call("exp", inner)),
        (x.exp(), lambda inner: call("log", inner)),
        (x * x, lambda inner: call("sqrt", inner)),
    )
    return next((outer(inner) for y, outer in readings if (inner := _algebraic(y)) is not None), None)


def _algebraic(x: arb) -> Expr | None:
    if not 1e-4 < abs(x) < 1e4:
        return None
    for degree in (1, 2):
        powers = [int(((x**k) * 10**DIGITS).mid().floor().unique_fmpz()) for k in range(degree + 1)]
        lattice = [[*(int(j == k) for j in range(degree + 1)), power] for k, power in enumerate(powers)]
        *relation, error = map(int, fmpz_mat(lattice).lll().tolist()[0])
        if relation[-1] and max(map(abs, relation)) <= _MAX_COEFFICIENT and abs(error) < 10**6:
            return nearest_root(list(map(Fraction, relation)), Fraction(powers[1], 10**DIGITS))
    return None


def nearest_root(coefficients: list[Fraction], near: Fraction) -> Expr:
    """The root nearest to `near` of a polynomial of degree 1 or 2, given from its constant term up."""
    if len(coefficients) == 2:
        return term(-coefficients[0] / coefficients[1])
    c, b, a = coefficients
    centre = -b / (2 * a)
    root = call("sqrt", centre**2 - c / a)
    return term(centre) + (root if near > centre else -root)
