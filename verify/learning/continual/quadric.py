"""The global projection onto one quadric Σ w_j θ_j² = y, through its secular equation.

The projection is θ_j = a_j / (1 - μ w_j), with no denominator negative. The unknown is the smallest
denominator e, which keeps its relative accuracy when the start is close to a degenerate one.
"""

from typing import Any

import numpy as np

from verify.learning.arithmetic import Arithmetic
from verify.learning.errors import PrecisionError

_ITERATIONS = 400


def project_on_quadric(
    weights: np.ndarray, level: Any, anchor: np.ndarray, arithmetic: Arithmetic
) -> tuple[np.ndarray, Any]:
    """The projection of a nonnegative anchor and its multiplier, for an anchor with output below `level`.

    If the anchor vanishes wherever the weight is largest, and the other coordinates cannot reach the level,
    the first such coordinate makes up the rest.
    """
    leader = weights.argmax()
    top = weights[leader]
    gaps, ratios = (top - weights) / top, weights / top
    leading = anchor[weights == top].max()
    if leading == 0:
        point = anchor / np.where(anchor == 0, 1, gaps)
        missing = arithmetic.mid(level - (weights * point).dot(point))
        if missing >= 0:
            point[leader] = (missing / top) ** 0.5
            return point, 1 / top
    sides = np.maximum([weights, -weights], 0)
    raised, lowered = max(-level, 0), max(level, 0)
    low, high = leading * (top / (lowered + (sides[1] * anchor).dot(anchor))) ** 0.5, 1
    e: Any = 1
    for _ in range(_ITERATIONS):
        moving = ratios * e
        denominators = gaps + moving
        squares = anchor / denominators
        squares *= squares
        plus, minus = sides.dot(squares)
        plus, minus = plus + raised, minus + lowered
        rise, drop = sides.dot(squares * moving / denominators)
        # plus^(-1/2) - minus^(-1/2) is nearly linear in e, even next to a pole
        value = plus**-0.5 - minus**-0.5
        fall = arithmetic.mid(value / (rise * plus**-1.5 - drop * minus**-1.5))
        low, high = (low, e) if value > 0 else (e, high)
        trial, misfit = e - e * fall, abs(plus / minus - 1)
        if misfit <= 2 * arithmetic.epsilon or (misfit + abs(fall)) ** 2 <= arithmetic.epsilon / 4:
            e = trial if abs(fall) < 0.5 else e
            return anchor / (gaps + ratios * e), (1 - e) / top
        e = arithmetic.mid(trial if low < trial < high else low**0.5 * high**0.5 if low > 0 else high / 16)
    raise PrecisionError("the secular equation did not converge")
