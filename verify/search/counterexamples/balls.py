"""Terms and formulas in Arb balls, for the points at which floats cancel or overflow.

As with floats, a formula's value is its slack, and what is undefined is nan.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb, fmpz

from verify.claims.program import Operations
from verify.kernel.interval import ball
from verify.kernel.special import SPECIAL

NAN, _ZERO, _ONE = arb("nan"), arb(0), arb(1)
#: The slack of a formula that fails only by being strict.
TIE = -(arb(2) ** -(10**6))
_NARROW = 1e-60


def special(name: str, *args: arb) -> arb:
    """A special function where it is certainly defined, and otherwise nan."""
    function = SPECIAL[name]
    is_whole = args[0] >= 0 and all(x.is_integer() for x in args)
    return function.ball(*args) if (args[0] > function.start() if function.start else is_whole) else NAN


def _operations(is_zero: Callable[[arb], bool]) -> Operations:
    def snapped(x: arb) -> arb:
        return _ZERO if is_zero(x) else x

    def strictly(x: arb) -> arb:
        return TIE if is_zero(x) else x

    def floor(x: arb) -> arb:
        nearest = (x.mid() + 0.5).floor()
        return nearest if is_zero(x - nearest) else x.floor()

    def power(x: arb, exponent: Fraction) -> arb:
        if exponent.denominator > 1:
            return general_power(x, ball(exponent))
        n = exponent.numerator
        return x * x if n == 2 else snapped(x) ** fmpz(n) if x.is_finite() else NAN

    def general_power(x: arb, y: arb) -> arb:
        if not (x.is_finite() and y.is_finite()):
            return NAN
        if is_zero(x):
            return _ONE if is_zero(y) else _ZERO if y > 0 else NAN
        return x**y

    def inverse_trigonometric(function: Callable[[arb], arb]) -> Callable[[arb], arb]:
        return lambda x: function(x.sgn() if is_zero(abs(x) - 1) else x)

    return {
        **{name: partial(special, name) for name in SPECIAL},
        **{name: getattr(arb, name) for name in ("log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")},
        **{name: _strict_in_nan(function) for name, function in _ORDERINGS.items()},
        "num": ball,
        "pi": arb.pi,
        "exp": arb.exp,
        "abs": abs,
        "piecewise": _piecewise,
        "add": operator.add,
        "neg": operator.neg,
        "mul": operator.mul,
        "div": operator.truediv,
        "power": power,
        "pow": general_power,
        "floor": floor,
        "ceil": lambda x: -floor(-x),
        "asin": inverse_trigonometric(arb.asin),
        "acos": inverse_trigonometric(arb.acos),
        "sign": lambda x: snapped(x).sgn() if x.is_finite() else NAN,
        "<=": lambda a, b: snapped(b - a),
        "<": lambda a, b: strictly(b - a),
        ">=": lambda a, b: snapped(a - b),
        ">": lambda a, b: strictly(a - b),
        "==": lambda a, b: -abs(snapped(a - b)),
        "!=": lambda a, b: strictly(abs(a - b)),
        "not": lambda slack: strictly(-slack),
    }


_ORDERINGS = {"min": arb.min, "max": arb.max, "and": arb.min, "or": arb.max}


def _strict_in_nan(function: Callable[[arb, arb], arb]) -> Callable[[arb, arb], arb]:
    def pick(a: arb, b: arb) -> arb:
        if not (a.is_finite() and b.is_finite()):
            return NAN
        first_is_lower = a <= b
        if first_is_lower or b <= a:  # exactly one of the two, with none of the other's radius
            return a if first_is_lower == (function is arb.min) else b
        return function(a, b)

    return pick


def _piecewise(value: arb, *rest: Any) -> arb:
    if not rest or rest[0] >= 0:
        return value
    return _piecewise(*rest[1:]) if rest[0] < 0 else NAN


#: A slack that is certainly negative, or certainly not, settles a formula that is defined.
RIGOROUS = _operations(arb.is_zero)
#: A narrow ball around 0 is taken for 0. That is nearly always right, and the kernel has the last word.
LIKELY = _operations(lambda x: x.contains(_ZERO) and x.rad() < _NARROW)
