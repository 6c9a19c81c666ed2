"""What is measured on an iterate: risk, forgetting, and distance to feasible sets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, fmpq

from verify.learning.arithmetic import BALLS, norm_bound, norms
from verify.learning.continual import DEFAULT_STARTS
from verify.learning.continual.chain import Chain
from verify.learning.digits import answer
from verify.learning.exact import floats, rationals
from verify.learning.inputs import read_digits, read_point
from verify.learning.losses import read_loss
from verify.learning.models import LINEAR, SQUARED, read_model, relu
from verify.learning.samples import Samples, read_samples, read_tasks


@dataclass(frozen=True)
class Distance:
    """A distance, a nearest point, and a proved bound on the error of both (None in float64).

    Unless `optimality` is "global", the value is only an upper bound.
    """

    value: Any
    nearest: np.ndarray
    error: Any
    optimality: str


def risk(X: Any, y: Any, loss: Any, point: Any, *, weights: Any = None, digits: int | None = None) -> Any:
    """The mean loss of the linear predictor `point`."""
    loss = read_loss(loss)
    return _mean(read_samples(X, y, weights), point, digits, lambda rows, margins: loss(margins)[:, None])[0]


def risk_gradient(
    X: Any, y: Any, loss: Any, point: Any, *, weights: Any = None, digits: int | None = None
) -> Any:
    """The gradient of `risk` at `point`."""
    slope = read_loss(loss).derivative
    return _mean(
        read_samples(X, y, weights), point, digits, lambda rows, margins: slope(margins)[:, None] * rows
    )


def _mean(samples: Samples, point: Any, digits: int | None, terms: Any) -> np.ndarray:
    point = read_point(point, "point", samples.X.shape[1])

    def mean(shares: np.ndarray, rows: np.ndarray, point: np.ndarray) -> np.ndarray:
        return shares @ terms(rows, rows @ point)

    return answer(
        lambda: mean(samples.float_shares, floats(samples.rows), floats(point)),
        lambda _: mean(*map(BALLS.array, (samples.shares, samples.rows, point))),
        read_digits(digits),
    )[0]


def forgetting(
    model: Any, tasks: Any, point: Any, *, regression: bool = False, digits: int | None = None
) -> Any:
    """For each task, the largest hinge loss (1 - y f(x))₊ of its samples, or the largest (f(x) - y)²."""
    model, tasks = read_model(model), read_tasks(tasks, regression)
    point = read_point(point, "point", model.size(tasks[0].X.shape[1]))

    def worst(task: Samples, convert: Any) -> Any:
        outputs, labels = model.outputs(convert(task.X), convert(point)), convert(task.y)
        losses = (outputs - labels) * (outputs - labels) if regression else relu(1 - labels * outputs)
        return losses.max() if convert is floats else np.frompyfunc(arb.max, 2, 1).reduce(losses)

    return answer(
        lambda: np.array([worst(task, floats) for task in tasks]),
        lambda _: np.array([worst(task, BALLS.array) for task in tasks]),
        read_digits(digits),
    )[0]


def distance(
    model: Any, tasks: Any, point: Any, *, regression: bool = False, digits: int | None = None
) -> Distance:
    """The distance from `point` to the set that is feasible for all the tasks; pass one task for its own."""
    model, tasks = read_model(model), read_tasks(tasks, regression)
    point = read_point(point, "point", model.size(tasks[0].X.shape[1]))
    same = floats if all(task.X.dtype == task.y.dtype == float for task in tasks) else rationals
    X, y = np.vstack([same(task.X) for task in tasks]), np.concatenate([same(task.y) for task in tasks])
    name = "the union of the tasks"
    chain = Chain(
        model, {name: read_samples(X, y, regression=regression)}, [name], fmpq(0), point, DEFAULT_STARTS
    )

    def estimate() -> np.ndarray:
        start, nearest = chain.estimate()
        return np.append(nearest, norms(nearest - start))

    def enclose(goal: arb) -> np.ndarray:
        start, nearest = chain.enclose(goal)
        length = norms(nearest - start)
        return np.append(nearest, length if length.is_finite() else arb(0, norm_bound(nearest - start)))

    values, error = answer(estimate, enclose, read_digits(digits))
    return Distance(values[-1], values[:-1], error, "global" if model in (LINEAR, SQUARED) else "multistart")
