"""Guess a closed form for a number that is known only to lie in an interval."""

from __future__ import annotations

from fractions import Fraction
from math import ceil, floor

from flint import ctx

from verify.claims import Expr, parse
from verify.claims.expr import call, term
from verify.kernel.interval import enclose

#: A guess is a fraction times one of these, or over one, or a root of a fraction, or p + q*sqrt(r).
_UNITS = ("pi", "exp(1)", "log(2)", "pi**2", "sqrt(pi)", "sqrt(2*pi)", "exp(2)", "exp(1/2)", "log(3)")
_SHIFTED = ("exp(1)", "exp(-1)", "log(2)", "pi", "sqrt(2)", "sqrt(3)", "sqrt(5)")
_SHIFTS = (1, -1, 2, -2, 3, -3)


def numeric(number: Expr) -> Fraction:
    """A closed term's value, exactly if it is rational and otherwise to 150 digits."""
    if number.rational is not None:
        return number.rational
    with ctx.workprec(512):
        mantissa, exponent = enclose(number, {}).ball.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the smallest terms in [low, high]."""
    if low <= 0:
        return Fraction(0) if high >= 0 else -simplest(-high, -low)
    if ceil(low) <= high:
        return Fraction(ceil(low))
    return floor(low) + 1 / simplest(1 / (high - floor(low)), 1 / (low - floor(low)))


def recognise(low: Fraction, high: Fraction) -> Expr | None:
    """The simplest closed form in [low, high], if it is simpler than one that chance would put there."""
    ratio = simplest(low, high)
    if not ratio:
        return term(0)
    guesses = [(_height(ratio), term(ratio))]
    for degree in (2, 3):
        power = simplest(*sorted((abs(low) ** degree, abs(high) ** degree)))
        root = call("sqrt", power) if degree == 2 else term(power) ** Fraction(1, 3)
        guesses.append((2 * degree * _height(power), root if low > 0 else -root))
    for unit in map(parse, _UNITS):
        size = numeric(unit)
        times, over = simplest(low / size, high / size), simplest(low * size, high * size)
        guesses.append((8 * _height(times), _scaled(times, unit)))
        guesses.append((8 * _height(over), term(over.numerator) / _scaled(Fraction(over.denominator), unit)))
    for base in map(parse, _SHIFTED):
        for unit in (base + shift for shift in _SHIFTS):
            size = numeric(unit)
            times = simplest(*sorted((low / size, high / size)))
            guesses.append((64 * _height(times), _scaled(times, unit)))
    height, guess = min(guesses, key=lambda pair: pair[0])
    return guess if 8 * height * (high - low) <= abs(ratio) else None


def _height(ratio: Fraction) -> int:
    """About one fraction this simple lies in any interval of relative width 1/height."""
    return abs(ratio.numerator) * ratio.denominator


def _scaled(ratio: Fraction, unit: Expr) -> Expr:
    size = term(abs(ratio.numerator)) * unit / ratio.denominator
    return size if ratio > 0 else -size
