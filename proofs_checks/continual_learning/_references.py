"""The iterates of Theorem 3.2 by other means than the library's solver."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import mpmath
import numpy as np
from scipy.optimize import minimize

from verify.learning import SQUARED


def closed_forms(eps: Fraction) -> Iterator[list[Any]]:
    """The iterates in cyclic order from t = 1, by Propositions B.1 and B.3 and then Branch I, in mpmath."""
    b, c = (mpmath.mpf(n.numerator) / n.denominator for n in (1 - eps, 1 + eps))
    yield [0, 1 / mpmath.sqrt(b), 0, 0]
    y, z = 1 / (2 * mpmath.sqrt(b)), mpmath.sqrt(1 / (4 * b) + 1 / c)
    while True:
        yield [0, y, 0, z]
        y, z = _branch_one(y, z, b)
        yield [0, y, 0, z]
        z, y = _branch_one(z, y, c)


def _branch_one(grows: Any, shrinks: Any, weight: Any) -> tuple[Any, Any]:
    """m is the multiplier times the weight, and puts the point on the boundary."""

    def slack(m: Any) -> Any:
        return weight * ((grows * (1 + m)) ** 2 - (shrinks * (1 - m)) ** 2) - (1 - m * m) ** 2

    m = mpmath.findroot(slack, (0, 1), solver="anderson")
    return grows / (1 - m), shrinks / (1 + m)


def searched_distance(X: Any, point: np.ndarray, starts: np.ndarray) -> float:
    """The least squared distance to a task's set that SciPy's SLSQP finds from these starts."""
    feasible = {"type": "ineq", "fun": lambda theta: SQUARED(np.array(X, dtype=float), theta) - 1}
    runs = (
        minimize(lambda theta: np.sum((theta - point) ** 2), start, constraints=feasible, tol=1e-10)
        for start in starts
    )
    return float(min(run.fun for run in runs if run.success))
