"""Simple exact numbers near given ones."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import floor, log10

from verify.claims import Expr
from verify.claims.expr import mul, term

_MAX_PLAIN_ZEROS, _LONG = 6, 12


def convergents(x: Fraction) -> Iterator[Fraction]:
    """The best approximations of `x`, shortest first, ending with itself."""
    top, bottom = abs(x.numerator), x.denominator
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    while bottom:
        digit, rest = divmod(top, bottom)
        p, q, earlier_p, earlier_q = digit * p + earlier_p, digit * q + earlier_q, p, q
        top, bottom = bottom, rest
        yield Fraction(p if x.numerator > 0 else -p, q)


def decade(x: Fraction) -> int:
    """The exponent of a nonzero number in scientific notation, give or take one."""
    return floor(log10(abs(x.numerator)) - log10(x.denominator))


def rounded(x: Fraction, digits: int) -> Fraction:
    """`x` to so many significant digits."""
    unit = Fraction(10) ** (decade(x) - digits + 1) if x else Fraction(1)
    return round(x / unit) * unit


def simplified(x: Fraction, digits: int) -> Fraction:
    """A short fraction that agrees with `x` to so many digits if there is one, or else a decimal."""
    if x and abs(decade(x)) < digits:
        for near in convergents(x):
            if abs(near.numerator) * near.denominator > 10 ** (digits - 1 - digits // 4) * 4:
                break
            error = abs(near.numerator * x.denominator - x.numerator * near.denominator)
            if error * 10**digits <= abs(x.numerator) * near.denominator:
                return near
    return rounded(x, digits)


def _split_tens(n: int) -> tuple[int, int]:
    zeros = 0
    for step in (512, 32, 1):
        while n and n % 10**step == 0:
            n, zeros = n // 10**step, zeros + step
    return n, zeros


def cost(x: Fraction) -> float:
    """How hard the number is to read."""
    parts = map(_split_tens, (abs(x.numerator), x.denominator))
    return sum(log10(1 + n) + 0.9 * log10(1 + 9 * zeros) for n, zeros in parts) + 0.1 * (x < 0)


def written(x: Fraction) -> Expr:
    """The number as a short term: long runs of zeros are powers of ten, and 1 - 1/10**30 stays that."""
    if cost(x) > _LONG:
        for near in (*islice(convergents(x), 4), rounded(x, 4)):
            if near and cost(near) + cost(x - near) < cost(x) / 2:
                return _plain(near) + _plain(x - near)
    return _plain(x)


def _plain(x: Fraction) -> Expr:

    def whole(n: int) -> Expr:
        digits, zeros = _split_tens(n)
        return mul([term(digits), term(10) ** zeros]) if zeros > _MAX_PLAIN_ZEROS else term(n)

    size = whole(abs(x.numerator)) / whole(x.denominator)
    return size if x >= 0 else -size
