"""What the kernel knows of each special function, for all its back ends at once.

Intervals, Taylor forms, limits and the normal form read this table, and so do the search's floats and balls.
A function whose entry in the language has a `meaning` needs no row here.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import ceil, factorial, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import arb

from verify.claims.expr import call

from .signs import NEGATIVE, NONNEGATIVE, POSITIVE

if TYPE_CHECKING:
    from .functions import Functions
    from .ratio import Ratio

_NAN, _INF, _HALF = arb("nan"), float("inf"), Fraction(1, 2)
_MAX_SHIFT, _MAX_EXACT = 16, 5000


class Special(NamedTuple):
    #: On balls, and on power series if it is analytic. What it gives outside the domain is not used.
    ball: Callable[..., Any]
    #: It is defined and analytic above this number. None for a function of integers.
    start: Callable[[], arb] | None
    #: It decreases up to the first number, and increases from the second. None if that is not so.
    valley: tuple[float, float] | None
    #: Bounds on all its values.
    image: tuple[float, float]
    #: As u tends to infinity (1) or to minus infinity (-1), it is the first term plus O(the second).
    asymptotes: Mapping[int, tuple[str, str]]
    #: Its normal form, given that it is defined.
    normal: Callable[..., Ratio]


def _erf(field: Functions, x: Ratio) -> Ratio:
    if x.constant == 0:
        return x
    value = field.odd("erf", field.rationalised(x))
    for gap in (gap for gap in (field.one - value, value + 1) if field.sign(gap) != POSITIVE):
        field.learn(gap, POSITIVE)
    return value


def _lambertw(field: Functions, x: Ratio) -> Ratio:
    return x if x.constant == 0 else field.applied("lambertw", x, field.sign(x))


def _gamma(field: Functions, x: Ratio) -> Ratio:
    """By gamma(x + 1) == x*gamma(x), the constant in the argument is moved towards (0, 1]."""
    from .field import Atom

    excess = ceil(sum((c for part, c in x.summands if part.constant), Fraction(0))) - 1
    factor = field.one
    if abs(excess) <= (_MAX_SHIFT if x.constant is None else _MAX_EXACT):
        for _ in range(-excess if x.constant is None else 0):
            factor, x = factor / x, x + 1
        for _ in range(excess):
            if field.sign(x - 1) == POSITIVE:
                factor, x = factor * (x - 1), x - 1
    if x.constant in (1, _HALF):
        return factor if x.constant == 1 else factor * field.power(field.pi, _HALF)
    if not field.is_integer(x):
        return factor * field.applied("gamma", x, POSITIVE)
    atom = field.atom(("gamma", x), Atom("gamma", (x,), call("factorial", field.expr(x - 1)), POSITIVE))
    if not field.sign(atom - 1) <= NONNEGATIVE:
        field.learn(atom - 1, NONNEGATIVE)
    return factor * atom


def _binomial(field: Functions, n: Ratio, k: Ratio) -> Ratio:
    from .field import Atom

    for count in (int(c) for c in (k.constant, (n - k).constant) if c is not None and 0 <= c <= _MAX_SHIFT):
        return prod((n - i for i in range(count)), start=field.one) / factorial(count)
    sides = field.sign(k), field.sign(n - k)
    if NEGATIVE in sides:
        return field.number(0)
    if all(side <= NONNEGATIVE for side in sides):
        return _gamma(field, n + 1) / (_gamma(field, k + 1) * _gamma(field, n - k + 1))
    atom = Atom("binomial", (n, k), call("binomial", field.expr(n), field.expr(k)), NONNEGATIVE)
    return field.atom(("binomial", n, k), atom)


def _choose(n: arb, k: arb) -> arb:
    if not (n.is_integer() and k.is_integer() and n >= 0):
        return _NAN
    if k < 0 or k > n:
        return arb(0)
    if n <= _MAX_EXACT:
        return arb.bin_uiui(int(n.unique_fmpz()), int(k.unique_fmpz()))
    return (n + 1).gamma() / ((k + 1).gamma() * (n - k + 1).gamma())


_INCREASING = (-_INF, -_INF)
_TAIL = "exp(-u**2)/(sqrt(pi)*u)*(1 - 1/(2*u**2) + 3/(4*u**4))"
_STIRLING = "sqrt(2*pi/u)*exp(u*log(u) - u + 1/(12*u) - 1/(360*u**3))"

SPECIAL = {
    "erf": Special(
        lambda x: x.erf(),
        arb.neg_inf,
        _INCREASING,
        (-1, 1),
        {side: (f"{side} - {_TAIL}", "exp(-u**2)/u**7") for side in (1, -1)},
        _erf,
    ),
    "lambertw": Special(
        lambda x: x.lambertw(),
        lambda: -arb(-1).exp(),
        _INCREASING,
        (-1, _INF),
        {1: ("log(u) - log(log(u)) + log(log(u))/log(u)", "(log(log(u))/log(u))**2")},
        _lambertw,
    ),
    "gamma": Special(
        lambda x: x.gamma(),
        arb,
        (1.46163, 1.46164),
        (0.8856, _INF),
        {1: (_STIRLING, f"{_STIRLING}/u**5")},
        _gamma,
    ),
    "factorial": Special(
        lambda n: (n + 1).gamma(),
        None,
        (0.46163, 0.46164),
        (1, _INF),
        {1: (f"u*{_STIRLING}", f"{_STIRLING}/u**4")},
        lambda field, n: _gamma(field, n + 1),
    ),
    "binomial": Special(_choose, None, None, (0, _INF), {}, _binomial),
}
