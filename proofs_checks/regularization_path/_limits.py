"""The directions of descent and of the path, and the limit that the tests hold both against."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

import numpy as np

from verify import converges
from verify.learning import (
    Loss,
    complement_margin,
    decompose,
    gradient_descent,
    gradient_flow,
    limit_direction,
    regularization_path,
)
from verify.learning.families import Dataset, direction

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
    split = decompose(data.X, data.y)
    rows, weights = data.rows[split.separable], np.array(data.weights)[split.separable]
    basis = data.rows[split.basis]
    rows = rows - rows @ np.linalg.pinv(basis) @ basis
    return limit_direction(rows, np.ones(len(rows)), TAIL_POWERS[loss], weights=weights).direction


def tends_to(points: np.ndarray, u: np.ndarray, label: str) -> Any:
    """The limit test for directions. The logarithm is for ties among the support vectors."""
    norms = np.linalg.norm(points, axis=1)
    return converges(direction(points), u, np.log(3 + norms) / norms, rate="log(norm) / norm", label=label)


def both_converge(data: Dataset, loss: Loss) -> Iterator[Any]:
    """Descent from 0 and the path, at the same norms, tend to one direction."""
    problem, u = (data.X, data.y, loss), limit(data, loss)
    start = gradient_descent(*problem, STEP_SIZES[loss], [STEPS], weights=data.weights).points[0]
    last = 5 * (TAIL_POWERS[loss] + 2) if loss in TAIL_POWERS else 300
    times = 10 ** np.geomspace(3, last, 7)
    late = gradient_flow(*problem, times, start=start, weights=data.weights).points
    path = regularization_path(*problem, np.linalg.norm(late, axis=1), weights=data.weights).points
    yield tends_to(late, u, f"descent, {loss.name}, {data}")
    yield tends_to(path, u, f"path, {loss.name}, {data}")
