"""The directions of descent and of the path, and the limit that the tests hold both against."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

import numpy as np

from verify import converges
from verify.learning import (
    Loss,
    complement_margin,
    gradient_descent,
    gradient_flow,
    limit_direction,
    regularization_path,
)
from verify.learning.families import Dataset, direction, direction_gap
from verify.learning.parts import parts

from ._data import RECIPROCAL, STEP_SIZES, TAIL_POWERS

STRICTLY_CONVEX = [loss for loss in STEP_SIZES if loss is not RECIPROCAL]
STEPS = 1000
CONTINUED = f"gradient flow stands in for descent after the first {STEPS} steps"
AGAINST_THE_TAIL = (
    "The losses have exponential or polynomial tails. Descent and the path are each held against the limit "
    "that the tail predicts. Their error may fall as slowly as 1/log(t), so times go up to 1e300."
)


def with_losses(
    family: Iterable[Dataset], losses: Iterable[Loss] = STEP_SIZES
) -> Iterator[tuple[Dataset, Loss]]:
    """Each data set with the next of the losses, in turn."""
    return zip(family, cycle(losses))


def limit(data: Dataset, loss: Loss) -> np.ndarray:
    """The limit direction, found from the loss's tail and the separable samples, projected off S."""
    if loss not in TAIL_POWERS:
        return complement_margin(data.X, data.y).direction
    split = parts(data)
    rows, weights = split.off_span(split.separable.rows), split.separable.weights
    return limit_direction(rows, np.ones(len(rows)), TAIL_POWERS[loss], weights=weights).direction


def tends_to(points: np.ndarray, u: np.ndarray, label: str) -> Any:
    """The limit test for directions. The logarithm is for ties among the support vectors."""
    norms = np.linalg.norm(points, axis=1)
    return converges(direction(points), u, np.log(3 + norms) / norms, rate="log(norm) / norm", label=label)


def gap_beyond(path: np.ndarray, u: np.ndarray) -> np.ndarray:
    """For each point, the largest distance from `u` of its direction and of all the later ones."""
    return np.maximum.accumulate(direction_gap(path, u)[::-1])[::-1]


def late_descent(data: Dataset, loss: Loss, times: np.ndarray) -> np.ndarray:
    """Descent from 0, continued by the flow for these times: see `CONTINUED`."""
    start = gradient_descent(data.X, data.y, loss, STEP_SIZES[loss], [STEPS], weights=data.weights).points[0]
    return gradient_flow(data.X, data.y, loss, times, start=start, weights=data.weights).points


def both_converge(data: Dataset, loss: Loss) -> Iterator[Any]:
    """Descent from 0 and the path, at the same norms, tend to one direction."""
    last = 5 * (TAIL_POWERS[loss] + 2) if loss in TAIL_POWERS else 300
    late, u = late_descent(data, loss, 10 ** np.geomspace(3, last, 7)), limit(data, loss)
    path = regularization_path(
        data.X, data.y, loss, np.linalg.norm(late, axis=1), weights=data.weights
    ).points
    yield tends_to(late, u, f"descent, {loss.name}, {data}")
    yield tends_to(path, u, f"path, {loss.name}, {data}")
