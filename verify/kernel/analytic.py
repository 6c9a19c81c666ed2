"""Operations on Arb balls and power series that succeed only where the function is analytic."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from verify.claims.program import Operations

from .interval import ball
from .special import SPECIAL

Number = Any  # an arb, or an arb_series


class NotAnalytic(Exception):
    """The ball may hold a pole, a kink or a point outside the domain."""


@contextmanager
def series_length(length: int) -> Iterator[None]:
    """Arb cuts every series at one global length."""
    before, ctx.cap = ctx.cap, length
    try:
        yield
    finally:
        ctx.cap = before


def coefficients(x: Number, length: int) -> list[arb]:
    found = [x] if isinstance(x, arb) else x.coeffs()[:length]
    if not all(c.is_finite() for c in found) or getattr(x, "prec", length) < length:
        raise NotAnalytic
    return found + [arb(0)] * (length - len(found))


def _sign(x: Number) -> int:
    head = x if isinstance(x, arb) else x[0]
    if head > 0:
        return 1
    if head < 0:
        return -1
    raise NotAnalytic


def _positive(x: Number) -> Number:
    if _sign(x) < 0:
        raise NotAnalytic
    return x


def _divide(a: Number, b: Number) -> Number:
    _sign(b)
    return a / b


def _power(x: Number, exponent: Fraction) -> Number:
    if exponent.denominator == 2:
        return _power(_positive(x).sqrt(), exponent * 2)
    if exponent.denominator > 1:
        return (_positive(x).log() * ball(exponent)).exp()
    result, n = arb(1), abs(exponent.numerator)
    for digit in bin(n)[2:]:
        result = result * result * x if digit == "1" else result * result
    return result if exponent >= 0 else _divide(arb(1), result)


def _within_one(name: str) -> Callable[[Number], Number]:
    def apply(x: Number) -> Number:
        _positive(1 - x), _positive(1 + x)
        return getattr(x, name)()

    return apply


def _above(start: Callable[[], arb], function: Callable[[Number], Number]) -> Callable[[Number], Number]:
    def apply(x: Number) -> Number:
        if not (x if isinstance(x, arb) else x[0]) > start():
            raise NotAnalytic
        return function(x)

    return apply


OPERATIONS: Operations = {
    **{name: _above(function.start, function.ball) for name, function in SPECIAL.items() if function.start},
    "num": ball,
    "pi": arb.pi,
    "add": operator.add,
    "neg": operator.neg,
    "mul": operator.mul,
    "div": _divide,
    "power": _power,
    "asin": _within_one("asin"),
    "acos": _within_one("acos"),
    **{name: operator.methodcaller(name) for name in ("exp", "sin", "cos", "atan")},
    "pow": lambda x, y: (_positive(x).log() * y).exp(),
    "log": lambda x: _positive(x).log(),
    "abs": lambda x: x * _sign(x),
    "sign": lambda x: arb(_sign(x)),
    "min": lambda a, b: a if _sign(a - b) < 0 else b,
    "max": lambda a, b: a if _sign(a - b) > 0 else b,
    "tan": lambda x: _divide(x.sin(), x.cos()),
    "sinh": lambda x: (x.exp() - (-x).exp()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "tanh": lambda x: 1 - _divide(arb(2), (2 * x).exp() + 1),
}
