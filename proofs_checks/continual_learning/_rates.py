"""The values of lambda along which the paper's limits are tested, and the rates that the errors must keep."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from verify import converges
from verify.learning.families import direction
from verify.learning.task_families import Instance

_EXPONENTS = (4, 16, 64, 256, 1024, 4096, 16384)
LAMBDAS = [f"1e-{exponent}" for exponent in _EXPONENTS]
LOGS = np.log(10) * np.array(_EXPONENTS)
"""log(1/lambda) for each of `LAMBDAS`."""

SMALL_LAMBDAS = [10.0**-exponent for exponent in range(2, 8)]
"""Enough for regression, where the error is of the order of lambda itself."""


def log_limit(values: Sequence[Any], limit: Any, label: str = "error") -> object:
    """The limit test for values at the first few of `LAMBDAS`."""
    return converges(values, limit, 1 / LOGS[: len(values)], rate="1 / log(1/λ)", label=label)


def log_log_limit(values: Any, limit: Any, label: str) -> object:
    """The same at all of `LAMBDAS`, with the slower rate of an order that may repeat a task.

    The paper states no rate. The error is like (a log log(1/λ) - b) / log(1/λ), in which b still shows at
    the smallest λ, so the rate that is tested has one more factor of log log(1/λ).
    """
    return converges(values, limit, np.log(LOGS) ** 2 / LOGS, rate="(log log(1/λ))² / log(1/λ)", label=label)


def both_directions(instance: Instance, order: Any) -> tuple[list[np.ndarray], np.ndarray]:
    """From the origin, the directions of Algorithm 1 at each of `LAMBDAS`, and those of Algorithm 2."""
    values = [direction(instance.regularized(order, lam)[1:]) for lam in LAMBDAS]
    return values, direction(instance.projected(order)[1:])
