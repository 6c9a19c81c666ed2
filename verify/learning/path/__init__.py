"""The regularization path, and the two things that it converges to."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flint import arb

from verify.learning.arithmetic import BALLS
from verify.learning.decomposition import split_rows
from verify.learning.digits import answer
from verify.learning.errors import PrecisionError
from verify.learning.exact import floats, rationals
from verify.learning.inputs import read_digits, read_nonnegative, read_number
from verify.learning.losses import power_loss, read_loss
from verify.learning.margin import Margin, margin_of_rows
from verify.learning.path.solver import InseparableSolver, PathSolver
from verify.learning.samples import Samples, read_samples


@dataclass(frozen=True)
class Path:
    """One point a row, and a proved bound on the error of every entry (None in float64)."""

    points: np.ndarray
    error: Any = None


@dataclass(frozen=True)
class LeastRisk:
    """A point, the risk there, and a proved bound on the error of both (None in float64)."""

    point: np.ndarray
    risk: Any
    error: Any


def regularization_path(
    X: Any, y: Any, loss: Any, radii: Any, *, weights: Any = None, digits: int | None = None
) -> Path:
    """`points[i]` minimises the mean loss over the ball of radius `radii[i]`.

    The minimiser is unique unless the risk attains its infimum inside the ball; then it is the shortest.
    """
    samples, loss = read_samples(X, y, weights), read_loss(loss, decreasing=True)
    distinct, position = np.unique(read_nonnegative(radii, "radii"), return_inverse=True)
    solver = PathSolver(samples, loss, distinct[distinct > 0])
    zeros = np.zeros((len(distinct), samples.X.shape[1]))

    def estimate() -> np.ndarray:
        return np.vstack([zeros[solver.radii.size :], solver.estimate()]) if solver.radii.size else zeros

    def enclose(goal: arb) -> np.ndarray:
        origin = BALLS.array(zeros[solver.radii.size :])
        return np.vstack([origin, solver.enclose(goal)]) if solver.radii.size else origin

    points, error = answer(estimate, enclose, read_digits(digits), _spare_bits(distinct.max(initial=0)))
    return Path(points[position], error)


def _spare_bits(radius: Any) -> int:
    """The error bound loses one factor of the radius in the margins and one in the multiplier."""
    return 2 * math.ceil(math.log2(1 + float(radius)))


def limit_direction(X: Any, y: Any, power: Any, *, weights: Any = None, digits: int | None = None) -> Margin:
    """The limit of w(B)/B on separable data, and its margin, for every loss with a tail like z^-power.

    For `power_loss(power)` the direction is constant once all margins exceed 1, so one radius gives it.
    """
    samples, loss, digits = read_samples(X, y, weights), power_loss(power), read_digits(digits)
    best = read_number(margin_of_rows(samples.rows, 3).margin, "the margin")
    radius = 2 / (best * samples.shares.min())
    solver = PathSolver(samples, loss, np.array([radius], dtype=object))

    def estimate() -> np.ndarray:
        point = solver.estimate()[0]
        smallest = (floats(samples.rows) @ point).min()
        if not smallest > 1:
            raise PrecisionError("a margin is not yet in the tail of the loss")
        return np.append(point, smallest) / float(radius)

    def enclose(goal: arb) -> np.ndarray:
        point = solver.enclose(goal)[0]
        margins = BALLS.array(samples.rows) @ point
        if not (margins > 1).all():
            raise PrecisionError("a margin is not yet in the tail of the loss")
        return np.append(point, np.frompyfunc(arb.min, 2, 1).reduce(margins)) / arb(radius)

    values, error = answer(estimate, enclose, digits, _spare_bits(radius))
    return Margin(values[:-1], values[-1], error)


def inseparable_minimiser(
    X: Any, y: Any, loss: Any, *, weights: Any = None, digits: int | None = None
) -> LeastRisk:
    """The minimiser over S of the risk of D_s (see `decompose`), and that risk: the infimum of the whole."""
    samples, loss = read_samples(X, y, weights), read_loss(loss, decreasing=True)
    split = split_rows(samples.rows)
    kept = split.inseparable
    if not kept.any():
        zeros, error = answer(
            None, lambda _: BALLS.array(np.zeros(samples.X.shape[1] + 1)), read_digits(digits)
        )
        return LeastRisk(zeros[:-1], zeros[-1], error)
    part = _subset(samples, kept)
    renumbered = replace(split, inseparable=kept[kept], basis=(np.cumsum(kept) - 1)[split.basis].tolist())
    solver = InseparableSolver(part, loss, renumbered)

    def with_risk(point: np.ndarray, convert: Any) -> np.ndarray:
        return np.append(point, convert(samples.shares[kept]) @ loss(convert(part.rows) @ point))

    values, error = answer(
        lambda: with_risk(solver.estimate(), floats),
        lambda goal: with_risk(solver.enclose(goal), BALLS.array),
        read_digits(digits),
    )
    return LeastRisk(values[:-1], values[-1], error)


def _subset(samples: Samples, kept: np.ndarray) -> Samples:
    return Samples(
        samples.X[kept], samples.y[kept], rationals(samples.counts)[kept], np.arange(kept.sum()), False
    )
