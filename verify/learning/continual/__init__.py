"""Continual learning: weakly regularised fits (Algorithm 1) and sequential projections (Algorithm 2)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from verify.learning.continual.chain import Chain
from verify.learning.digits import answer
from verify.learning.errors import DataError
from verify.learning.inputs import read_counts, read_digits, read_point, read_positive
from verify.learning.models import LINEAR, SQUARED, read_model
from verify.learning.samples import read_tasks

DEFAULT_STARTS = 8


@dataclass(frozen=True)
class Trajectory:
    """`points[t]` is iterate t, and `error` a proved bound on the error of every entry (None in float64).

    `optimality` is "global", or for other models than the linear and squared ones "local" or "multistart".
    `ties` lists each t at which the squared model had several minimisers; it is None for local searches.
    """

    points: np.ndarray
    error: Any
    ties: list[int] | None
    optimality: str


def sequential_projections(
    model: Any,
    tasks: Any,
    order: Any,
    *,
    start: Any = None,
    regression: bool = False,
    digits: int | None = None,
    starts: int = DEFAULT_STARTS,
) -> Trajectory:
    """Project on each task's feasible set in turn: all y f(x) >= 1, or for regression all f(x) = y."""
    return _trajectory(model, tasks, order, fmpq(0), start, regression, digits, starts)


def regularized_continual(
    model: Any,
    tasks: Any,
    order: Any,
    lam: Any,
    *,
    start: Any = None,
    regression: bool = False,
    digits: int | None = None,
    starts: int = DEFAULT_STARTS,
) -> Trajectory:
    """Minimise each task's mean logistic (or squared) loss plus `lam` |θ - previous θ|² in turn."""
    return _trajectory(model, tasks, order, read_positive(lam, "lam"), start, regression, digits, starts)


def _trajectory(
    model: Any, tasks: Any, order: Any, lam: fmpq, start: Any, regression: bool, digits: Any, starts: int
) -> Trajectory:
    model, tasks, order = read_model(model), read_tasks(tasks, regression), read_counts(order, "order")
    if max(order, default=0) >= len(tasks):
        place = order.index(max(order))
        raise DataError(f"order[{place}] is {order[place]}, but the tasks are numbered 0 to {len(tasks) - 1}")
    if not isinstance(starts, int) or starts < 1:
        raise DataError(f"starts is {starts!r}, but must be a whole number from 1 up")
    start = read_point(start, "start", model.size(tasks[0].X.shape[1]))
    names = [f"tasks[{index}]" for index in range(len(tasks))]
    chain = Chain(model, dict(zip(names, tasks, strict=True)), [names[i] for i in order], lam, start, starts)
    points, error = answer(
        chain.estimate, chain.enclose, read_digits(digits), chain.spare_bits, chain.worst_bits
    )
    if model is LINEAR:
        return Trajectory(points, error, [], "global")
    if model is SQUARED:
        return Trajectory(points, error, _ties(points, start), "global")
    return Trajectory(points, error, None, "local" if starts == 1 else "multistart")


def _ties(points: np.ndarray, start: np.ndarray) -> list[int]:
    """The squared model has several minimisers exactly when a coordinate leaves 0, to either side."""
    if start.all():
        return []
    departures = (points[:, start == 0] != 0).argmax(axis=0)
    return sorted(set(departures.tolist()) - {0})
