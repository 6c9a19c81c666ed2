"""From balls to results: raise the precision until the requested digits are proved."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb

from verify.learning.arithmetic import BALLS, enclosed_solution, precision, widen
from verify.learning.errors import ConvergenceError, PrecisionError
from verify.learning.exact import floats

FLOAT_DIGITS = 17
_GUARD_BITS = 64
_MAX_GROWTH = 64

Enclose = Callable[[arb], np.ndarray]
"""Given the absolute error to aim for, returns balls that contain the exact answer."""


def answer(
    estimate: Callable[[], np.ndarray] | None,
    enclose: Enclose,
    digits: int | None,
    spare_bits: int = 0,
    worst_bits: int = 0,
) -> tuple[np.ndarray, Any]:
    """The values and their error bound: float64 and None, or mpmath numbers for a number of digits.

    A float64 answer comes from `estimate` unless that finds the input too delicate for it, and is
    otherwise the rounding of a proved one. `spare_bits` is what the computation usually loses, and
    `worst_bits` what it may lose on hard input.
    """
    if digits is None and estimate is not None:
        try:
            with np.errstate(all="ignore"):
                values = estimate()
            if np.isfinite(values).all():
                return values, None
        except PrecisionError:
            pass
    balls = _tight_enclosure(enclose, digits or FLOAT_DIGITS, spare_bits, worst_bits)
    centres, error = _centres(balls)
    if digits is None:
        return floats(centres), None
    numbers = np.array([_to_mpmath(centre) for centre in centres.flat], dtype=object)
    return numbers.reshape(centres.shape), _to_mpmath(error)


def _tight_enclosure(enclose: Enclose, digits: int, spare_bits: int, worst_bits: int) -> np.ndarray:
    """Balls whose error is at most 10^-digits, both absolutely and relative to the largest entry.

    If no entry can be told from 0 at the highest precision, the absolute bound has to do.
    """
    bits, scale = math.ceil(digits * math.log2(10)) + _GUARD_BITS + spare_bits, arb(1)
    limit = max(_MAX_GROWTH * bits, 4 * worst_bits)
    while bits <= limit:
        with precision(bits), np.errstate(all="ignore"):
            unit = arb(10) ** -digits
            try:
                balls = enclose((unit * scale / 4).lower())
                centres, error = _centres(balls)
            except PrecisionError as failure:
                cause = str(failure)
            else:
                largest = min(arb(1), max(map(abs, centres.flat), default=arb(0)))
                if error <= unit * largest or (largest == 0 and error <= unit and 2 * bits > limit):
                    return balls
                scale = largest if largest > 0 else unit * scale
                cause = f"the error bound is still {error.str(3, radius=False)}"
        bits *= 2
    raise ConvergenceError(f"could not prove {digits} digits with {bits // 2} bits: {cause}")


def _centres(balls: np.ndarray) -> tuple[np.ndarray, arb]:
    """Exact values and a bound on their error. A ball that may be zero is given as zero."""
    centres, error = [], arb(0)
    for ball in balls.flat:
        if not ball.is_finite():
            raise PrecisionError("an enclosure is unbounded")
        vanishes = ball.contains(0)
        centres.append(arb(0) if vanishes else ball.mid())
        error = max(error, ball.abs_upper() if vanishes else ball.rad())
    return np.array(centres, dtype=object).reshape(balls.shape), error


def _to_mpmath(exact: arb) -> Any:
    """The same binary number, whatever mpmath's working precision is."""
    from mpmath import libmp, mp

    mantissa, exponent = exact.man_exp()
    return mp.make_mpf(libmp.from_man_exp(int(mantissa), int(exponent)))


def enclose_root(
    centre: np.ndarray, residual: np.ndarray, jacobian: Callable[[np.ndarray], np.ndarray], radius: arb
) -> np.ndarray:
    """Balls around a zero of F near `centre`, by the interval Newton test.

    `residual` encloses F(centre), and `jacobian(box)` every derivative of F on the box. If the Newton
    steps of all those matrices end inside the box, they enclose a zero.
    """
    box = widen(centre, radius)
    image = centre - enclosed_solution(jacobian(box), residual[:, None])[:, 0]
    if not all(new.is_finite() and old.contains(new) for old, new in zip(box, image, strict=True)):
        raise PrecisionError("the interval Newton test failed")
    return BALLS.array(image)
