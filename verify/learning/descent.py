"""Gradient descent on the mean loss of a linear predictor."""

from typing import Any

import numpy as np

from verify.learning.arithmetic import to_float
from verify.learning.errors import ConvergenceError, DataError
from verify.learning.exact import floats
from verify.learning.inputs import read_counts, read_point, read_positive
from verify.learning.losses import read_loss
from verify.learning.path import Path
from verify.learning.samples import read_samples

MAX_STEPS = 10**9


def gradient_descent(
    X: Any, y: Any, loss: Any, step: Any, times: Any, *, start: Any = None, weights: Any = None
) -> Path:
    """`points[i]` is the iterate after `times[i]` steps of w - step ∇R(w). Every step is really taken."""
    samples, derivative = read_samples(X, y, weights), read_loss(loss).derivative.on_floats
    rows = floats(samples.rows)
    moves = rows * (to_float(read_positive(step, "step")) * samples.float_shares)[:, None]
    point = floats(read_point(start, "start", rows.shape[1])).copy()
    counts = read_counts(times, "times")
    if max(counts, default=0) > MAX_STEPS:
        raise DataError(
            f"times asks for more than {MAX_STEPS:.0e} steps, each really taken: use gradient_flow"
        )
    stops, position = np.unique(np.array(counts, dtype=int), return_inverse=True)
    points = np.empty((len(stops), len(point)))
    with np.errstate(all="ignore"):
        for index, count in enumerate(np.diff(stops, prepend=0)):
            for _ in range(count):
                point -= derivative(rows.dot(point)).dot(moves)
            if not np.isfinite(point).all():
                raise ConvergenceError(f"the iterates overflowed by step {stops[index]}: use a smaller step")
            points[index] = point
    return Path(points[position])
