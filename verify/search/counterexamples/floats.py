"""Terms and formulas on arrays of floats. A term is nan where it is undefined.

A formula's value is its slack: nonnegative where it holds, and -TINY where it fails only by being strict.
Callers silence numpy's warnings.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray

from verify.claims import Expr
from verify.claims.expr import ZERO, call
from verify.claims.operators import COMPOSED
from verify.claims.program import Operations
from verify.kernel.special import SPECIAL

from ..terms import small_and_large
from .balls import special

Floats = NDArray[np.float64]
Tracked = tuple[Any, Any]
TINY = 1e-300
_ROUNDING = 4e-16
_MOST_BALLS = 4096


def number(value: Fraction) -> np.float64:
    try:
        return np.float64(value.numerator / value.denominator)
    except OverflowError:
        return np.float64(math.inf if value > 0 else -math.inf)


def _divide(top: Any, bottom: Any) -> Any:
    return top / np.where(bottom == 0, np.nan, bottom)


def _power(base: Any, exponent: Fraction) -> Any:
    if exponent.numerator < 0:
        return _divide(1.0, _power(base, -exponent))
    if exponent.denominator == 1 and 2 <= exponent.numerator <= 8:  # much faster than pow
        return math.prod([base] * (exponent.numerator - 1), start=base)
    return base ** float(number(exponent)) if exponent else 0 * base + 1


def _general_power(base: Any, exponent: Any) -> Any:
    undefined = ((base == 0) & (exponent < 0)) | np.isnan(base) | np.isnan(exponent)
    return np.where(undefined, np.nan, base**exponent)


def _piecewise(*args: Any) -> Any:
    if len(args) == 1:
        return args[0]
    value, slack, *rest = args
    return np.where(slack >= 0, value, np.where(slack < 0, _piecewise(*rest), np.nan))


#: From SciPy's functions, for arrays such as the terms of a sum, on which a ball for each would take seconds.
_IN_BULK: dict[str, Callable[[Any, Any], Any]] = {
    "erf": lambda scipy, x: scipy.erf(x),
    "gamma": lambda scipy, x: np.where(x > 0, scipy.gamma(x), np.nan),
    "factorial": lambda scipy, n: np.where((n >= 0) & (np.floor(n) == n), scipy.gamma(n + 1), np.nan),
    "lambertw": lambda scipy, x: np.where(x > -1 / math.e, scipy.lambertw(x).real, np.nan),
}


def _special(name: str) -> Callable[..., Any]:
    @lru_cache(maxsize=_MOST_BALLS)
    def at(*args: float) -> float:
        value = special(name, *map(arb, args))
        return float(value) if value.is_finite() else math.nan

    each = np.vectorize(at, otypes=[float])
    if name not in _IN_BULK:
        return each

    def evaluate(x: Any) -> Any:
        if np.size(x) <= _MOST_BALLS:
            return each(x)
        import scipy.special

        return _IN_BULK[name](scipy.special, x)

    return evaluate


def _binomial(n: Any, k: Any) -> Any:
    """Sums of these are long, and a ball for each term would take seconds."""
    from scipy.special import binom

    is_defined = (n >= 0) & (np.floor(n) == n) & (np.floor(k) == k)
    n, k = np.broadcast_arrays(n, k)
    found, inside = np.where(is_defined, 0.0, np.nan), is_defined & (k >= 0) & (k <= n)
    found[inside] = np.round(binom(n[inside], k[inside]))  # its `where` argument corrupts memory
    return found


OPERATIONS: Operations = {
    **{name: _special(name) for name in SPECIAL},
    "binomial": _binomial,
    **{name: getattr(np, name) for name in ("exp", "abs", "sign", "floor", "ceil", "sin", "cos", "tan")},
    **{name: getattr(np, name) for name in ("asin", "acos", "atan", "sinh", "cosh", "tanh")},
    "num": number,
    "pi": lambda: np.float64(math.pi),
    "piecewise": _piecewise,
    "add": operator.add,
    "neg": operator.neg,
    "mul": operator.mul,
    "div": _divide,
    "power": _power,
    "pow": _general_power,
    "min": np.minimum,
    "max": np.maximum,
    "log": lambda x: np.log(np.where(x == 0, np.nan, x)),
    "<=": lambda a, b: b - a,
    "<": lambda a, b: b - a - TINY,
    "==": lambda a, b: -abs(a - b),
    ">=": lambda a, b: a - b,
    ">": lambda a, b: a - b - TINY,
    "!=": lambda a, b: abs(a - b) - TINY,
    "and": np.minimum,
    "or": np.maximum,
    "not": lambda slack: -slack - TINY,
}


def _tracking(name: str) -> Callable[..., Any]:
    function = OPERATIONS[name]

    def apply(*args: Any) -> Tracked:
        values = [arg[0] if isinstance(arg, tuple) else arg for arg in args]
        value = function(*values)
        error = _ROUNDING * abs(value)
        for i, arg in enumerate(args):
            if isinstance(arg, tuple):
                moved = function(*values[:i], arg[0] + arg[1], *values[i + 1 :])
                error = np.fmax(error, error + abs(moved - value))  # moving may leave the domain
        return value, error

    return apply


def _tracked_sum(a: Tracked, b: Tracked) -> Tracked:
    return a[0] + b[0], a[1] + b[1]


def _tracked_product(a: Tracked, b: Tracked) -> Tracked:
    return a[0] * b[0], abs(a[0]) * b[1] + a[1] * (abs(b[0]) + b[1])


#: The same operations on pairs of a value and a rough bound on its rounding error.
TRACKING: Operations = {
    **{name: _tracking(name) for name in OPERATIONS},
    "add": _tracked_sum,
    "mul": _tracked_product,
    "neg": lambda a: (-a[0], a[1]),
}
_SUPPORTED = frozenset({*OPERATIONS, "var", "int", "sqrt", *COMPOSED})


def tracked(points: Floats) -> list[Tracked]:
    """Inputs for a program of TRACKING operations."""
    return list(zip(points, _ROUNDING * abs(points), strict=True))


def is_supported(expr: Expr, *besides: str) -> bool:
    """Whether a scalar term or formula can be compiled, apart from the operators named."""
    return expr.ops <= _SUPPORTED.union(besides)


def gap(relation: Expr) -> Expr:
    """The side that should be larger minus the other."""
    small, large = small_and_large(relation)
    return large if small == ZERO else -small if large == ZERO else call("add", large, -small)
