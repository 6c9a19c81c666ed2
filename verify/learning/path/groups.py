"""The gradient and Hessian of a group of samples, scaled so that nothing underflows."""

import math
from typing import NamedTuple

import numpy as np
from flint import arb, ctx

from verify.claims.lazy import lazy
from verify.learning.arithmetic import BALLS, FLOATS, Arithmetic, norms
from verify.learning.exact import floats
from verify.learning.losses import Loss

_LOWEST_LOG = -300.0  # float64 slopes stop here, as subnormal numbers are slow
SLOPE_FLOOR = 1e-100  # well above what that adds to a gradient


class Pull(NamedTuple):
    """A group at each of k points: the slopes -l' and the negative gradient, both divided by exp(shift)."""

    margins: np.ndarray
    slopes: np.ndarray
    force: np.ndarray
    shift: np.ndarray


class Group:
    """Samples whose slopes are of one scale. Methods take k points at once, one a row."""

    def __init__(self, rows: np.ndarray, shares: np.ndarray, loss: Loss, arithmetic: Arithmetic) -> None:
        self.rows, self.shares, self.loss, self.arithmetic = rows, shares, loss, arithmetic
        self.columns = np.ascontiguousarray(rows.T)
        self.weighted_rows = rows * shares[:, None]

    @lazy
    def lengths(self) -> np.ndarray:
        return norms(self.arithmetic.mid(self.rows))

    def pull(self, points: np.ndarray, shift: np.ndarray | None = None) -> Pull:
        """By default the largest slope at each point is scaled to about 1."""
        margins = self.arithmetic.matmul(points, self.columns)
        slopes, shift = (self._float_slopes if self.arithmetic is FLOATS else self._ball_slopes)(
            margins, shift
        )
        return Pull(margins, slopes, self.arithmetic.matmul(slopes, self.weighted_rows), shift)

    def _float_slopes(self, margins: np.ndarray, shift: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        logs = self.loss.log_slope.on_floats(margins)
        shift = logs.max(axis=1, keepdims=True) if shift is None else shift
        return np.exp(np.maximum(logs - shift, _LOWEST_LOG)), shift

    def _ball_slopes(self, margins: np.ndarray, shift: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """Slopes fall with the margin. Where they are below the precision, one ball serves for them all."""
        least = BALLS.mid(np.take_along_axis(margins, floats(margins).argmin(axis=1)[:, None], axis=1))
        shift = BALLS.mid(self.loss.log_slope(least)) if shift is None else shift
        cutoffs = least + math.ceil(ctx.prec * math.log(2))
        ceilings = np.exp(self.loss.log_slope(cutoffs) - shift)
        near = ~(margins > np.where(ceilings < BALLS.epsilon, cutoffs, arb("inf")))
        slopes = np.repeat(ceilings * arb(0, 1), margins.shape[1], axis=1)
        slopes[near] = np.exp(self.loss.log_slope(margins[near]) - np.broadcast_to(shift, near.shape)[near])
        return slopes, shift

    def terms(self, pull: Pull) -> np.ndarray:
        """In float64, the size of what is summed in each coordinate of the force."""
        return (pull.slopes + SLOPE_FLOOR / self.shares) @ np.abs(self.weighted_rows)

    def hessian(self, pull: Pull) -> tuple[np.ndarray, np.ndarray]:
        """The Hessians on the scale of `pull`, and how fast a log slope can change per unit of distance."""
        decay = self.loss.decay(pull.margins)
        stiffness = (self.arithmetic.mid(decay) * self.lengths).max(axis=1)
        curvatures = pull.slopes * decay
        if len(curvatures) == 1:
            return self.arithmetic.gram(self.rows, curvatures[0] * self.shares)[None], stiffness
        return self.arithmetic.matmul(self.columns * curvatures[:, None, :], self.weighted_rows), stiffness
