"""Task orders: lists of task indices from 0."""

import numpy as np

from verify.learning.errors import DataError


def cyclic_order(tasks: int, steps: int) -> list[int]:
    """0, 1, ..., tasks - 1, 0, 1, ... for this many steps."""
    _check(tasks, steps)
    return [step % tasks for step in range(steps)]


def random_order(tasks: int, steps: int, *, seed: int | np.random.Generator = 0) -> list[int]:
    """Independent uniform draws. The same seed gives the same order."""
    _check(tasks, steps)
    return np.random.default_rng(seed).integers(tasks, size=steps).tolist()


def _check(tasks: int, steps: int) -> None:
    for name, value, least in (("tasks", tasks, 1), ("steps", steps, 0)):
        if not isinstance(value, int | np.integer) or value < least:
            raise DataError(f"{name} is {value!r}, but must be a whole number from {least} up")
