"""Closed intervals with exact, possibly infinite, ends, rounded outwards by Arb.

The result of an operation contains its value at every point of the arguments at which it is defined.
Whether it is defined is not decided here.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import arb, fmpq, fmpz

from verify.claims import Expr
from verify.claims.expr import CONNECTIVES, MAX_EXACT_BITS, RELATIONS
from verify.claims.program import Operations, compile_program

from . import signs
from .errors import OutOfBudget, Rejected
from .special import SPECIAL, Special

INF, _ZERO, _ONE = arb("inf"), arb(0), arb(1)
_HUGE = arb(2**40)  # Arb gives no bound at all for exp far beyond this


class Interval(NamedTuple):
    lo: arb
    hi: arb

    @property
    def signs(self) -> frozenset[int]:
        possible = ((-1, self.lo < 0), (0, self.lo <= 0 <= self.hi), (1, self.hi > 0))
        return frozenset(sign for sign, occurs in possible if occurs)

    @property
    def is_finite(self) -> bool:
        return bool(self.lo.is_finite() and self.hi.is_finite())

    @property
    def ball(self) -> arb:
        return self.lo.union(self.hi)


WHOLE = Interval(-INF, INF)


def between(low: arb, high: arb) -> Interval:
    """From the lower end of one ball to the upper end of another. A nan ball bounds nothing."""
    lo, hi = low.lower(), high.upper()
    return Interval(lo if lo.is_finite() else -INF, hi if hi.is_finite() else INF)


def around(ball: arb) -> Interval:
    return between(ball, ball)


def ball(number: Fraction) -> arb:
    return arb(fmpq(number.numerator, number.denominator))


def exact(end: arb) -> Fraction:
    """A finite end as a fraction."""
    mantissa, exponent = end.man_exp()
    if abs(exponent) > MAX_EXACT_BITS:
        raise OutOfBudget("a bound is too large or too small to write as a fraction")
    return int(mantissa) * Fraction(2) ** int(exponent)


def meet(a: Interval, b: Interval) -> Interval:
    return Interval(max(a.lo, b.lo), min(a.hi, b.hi))


def add(a: Interval, b: Interval) -> Interval:
    return between(a.lo + b.lo, a.hi + b.hi)


def neg(a: Interval) -> Interval:
    return Interval(a.hi.neg(exact=True), a.lo.neg(exact=True))


def _times(x: arb, y: arb) -> arb:
    return _ZERO if x.is_zero() or y.is_zero() else x * y


def mul(a: Interval, b: Interval) -> Interval:
    if b.lo >= 0:
        return between(_times(a.lo, b.lo if a.lo >= 0 else b.hi), _times(a.hi, b.hi if a.hi >= 0 else b.lo))
    if b.hi <= 0:
        return neg(mul(a, neg(b)))
    left, right = mul(a, Interval(b.lo, _ZERO)), mul(a, Interval(_ZERO, b.hi))
    return Interval(min(left.lo, right.lo), max(left.hi, right.hi))


def _inverse(a: Interval) -> Interval:
    if a.lo >= 0:
        return meet(between(1 / a.hi, 1 / a.lo), Interval(_ZERO, INF))
    return neg(_inverse(neg(a))) if a.hi <= 0 else WHOLE


def _absolute(a: Interval) -> Interval:
    return a if a.lo >= 0 else neg(a) if a.hi <= 0 else Interval(_ZERO, max(neg(a).hi, a.hi))


def _increasing(function: Callable[[arb], arb], domain: Interval, image: Interval) -> Callable[..., Interval]:
    def apply(a: Interval) -> Interval:
        lo, hi = meet(a, domain)
        return meet(between(function(lo), function(hi)), image) if lo <= hi else WHOLE

    return apply


_NONNEGATIVE, _UNIT = Interval(_ZERO, INF), Interval(-_ONE, _ONE)
_log = _increasing(arb.log, _NONNEGATIVE, WHOLE)


def _exp(a: Interval) -> Interval:
    return meet(between(min(a.lo, _HUGE).exp(), max(a.hi, -_HUGE).exp()), _NONNEGATIVE)


def power(a: Interval, exponent: Fraction) -> Interval:
    if exponent <= 0:
        return _inverse(power(a, -exponent)) if exponent else Interval(_ONE, _ONE)
    top, bottom = fmpz(exponent.numerator), exponent.denominator
    if bottom == 1 and top % 2:
        return between(a.lo**top, a.hi**top)

    def raised(x: arb) -> arb:
        return x if x.is_zero() else x.root(bottom) ** top if bottom < 100 else x ** ball(exponent)

    return _increasing(raised, _NONNEGATIVE, _NONNEGATIVE)(_absolute(a) if bottom == 1 else a)


def _general_power(a: Interval, b: Interval) -> Interval:
    size = _exp(mul(b, _log(_absolute(a))))
    if a.lo <= 0 <= a.hi:  # 0**b is 0 or 1
        size = Interval(_ZERO, max(size.hi, _ONE) if b.lo <= 0 else size.hi)
    return size if a.lo >= 0 else Interval(neg(size).lo, size.hi)


def _wave(function: Callable[[arb], arb], peak: Fraction) -> Callable[[Interval], Interval]:
    """sin or cos, which has a maximum at `peak` turns."""

    def apply(a: Interval) -> Interval:
        if not a.is_finite:
            return _UNIT
        turns = a.ball / (2 * arb.pi()) - ball(peak)
        lo, hi = meet(around(function(a.lo).union(function(a.hi))), _UNIT)
        return Interval(
            -_ONE if (turns + 0.5).contains_integer() else lo, _ONE if turns.contains_integer() else hi
        )

    return apply


_cos = _wave(arb.cos, Fraction(0))


def _atan(a: Interval) -> Interval:
    return between(a.lo.atan(), a.hi.atan())


def _special(function: Special, *args: Interval) -> Interval:
    image = Interval(*map(arb, function.image))
    if function.valley is None:
        at_a_point = all(a.lo == a.hi for a in args)
        return meet(around(function.ball(*(a.lo for a in args))), image) if at_a_point else image
    lo, hi = meet(args[0], Interval(function.start().lower() if function.start else _ZERO, INF))
    if not lo <= hi:
        return WHOLE
    left, right = (around(function.ball(end)) for end in (lo, hi))
    if lo >= function.valley[1]:
        return meet(Interval(left.lo, right.hi), image)
    return meet(Interval(right.lo if hi <= function.valley[0] else -INF, max(left.hi, right.hi)), image)


OPERATIONS: Operations = {
    **{name: partial(_special, function) for name, function in SPECIAL.items()},
    "num": lambda number: around(ball(number)),
    "pi": lambda: around(arb.pi()),
    "add": add,
    "neg": neg,
    "mul": mul,
    "power": power,
    "pow": _general_power,
    "abs": _absolute,
    "exp": _exp,
    "log": _log,
    "atan": _atan,
    "cos": _cos,
    "div": lambda a, b: mul(a, _inverse(b)),
    "min": lambda a, b: Interval(min(a.lo, b.lo), min(a.hi, b.hi)),
    "max": lambda a, b: Interval(max(a.lo, b.lo), max(a.hi, b.hi)),
    "sign": lambda a: Interval(arb(min(a.signs)), arb(max(a.signs))),
    "floor": _increasing(operator.methodcaller("floor"), WHOLE, WHOLE),
    "ceil": _increasing(operator.methodcaller("ceil"), WHOLE, WHOLE),
    "sin": _wave(arb.sin, Fraction(1, 4)),
    "tan": lambda a: WHOLE if 0 in _cos(a).signs else between(a.lo.tan(), a.hi.tan()),
    "asin": _increasing(arb.asin, _UNIT, WHOLE),
    "acos": lambda a: neg(_increasing(lambda x: -x.acos(), _UNIT, WHOLE)(a)),
    "sinh": _increasing(arb.sinh, WHOLE, WHOLE),
    "cosh": lambda a: _increasing(arb.cosh, WHOLE, Interval(_ONE, INF))(_absolute(a)),
    "tanh": _increasing(arb.tanh, WHOLE, _UNIT),
}


def _relation(op: str, left: Interval, right: Interval) -> bool | None:
    return signs.verdict(add(left, neg(right)).signs, op)


def _connective(op: str, *parts: bool | None) -> bool | None:
    return signs.connect(op, parts)


#: With formulas too: True or False if that is their value wherever they are defined, and otherwise None.
LOGIC: Operations = {
    **OPERATIONS,
    **{op: partial(_relation, op) for op in RELATIONS},
    **{op: partial(_connective, op) for op in CONNECTIVES},
}


def enclose(expr: Expr, box: Mapping[Expr, Interval]) -> Interval:
    """An interval that holds `expr` wherever it is defined, when each key of `box` lies in its interval."""
    try:
        program = compile_program([expr], list(box), OPERATIONS)
    except KeyError as missing:
        raise Rejected(f"{missing} cannot be enclosed in an interval") from None
    result: Interval = program(list(box.values()))[0]
    return result
