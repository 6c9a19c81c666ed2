"""The optimality conditions of the regularization path, scaled so that nothing underflows.

A minimiser on the sphere has -∇R(w) = μw with μ > 0. On mixed data μ falls like the loss on D_c, while the
gradient of D_s does not, so the equations are written in a frame that splits S from its complement, and
those of the complement are divided by the largest slope on D_c.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from verify.learning.arithmetic import BALLS, FLOATS, Arithmetic, norms
from verify.learning.decomposition import Split
from verify.learning.exact import floats
from verify.learning.losses import Loss
from verify.learning.samples import Samples

_LOWEST_LOG = -300.0  # float64 slopes stop here, as subnormal numbers are slow
_FLOOR = 1e-100  # well above what that adds to a gradient
_NEGLIGIBLE = 1e-22
_PRUNED_FROM = 20_000


class Pull(NamedTuple):
    """A group of samples at each of k points: slopes and gradient, both divided by exp(shift)."""

    margins: np.ndarray
    slopes: np.ndarray
    force: np.ndarray
    shift: np.ndarray


@dataclass(frozen=True)
class Group:
    """Samples whose slopes are of one scale. Methods take k points at once, one a row."""

    rows: np.ndarray
    log_shares: np.ndarray
    loss: Loss
    arithmetic: Arithmetic

    @cached_property
    def columns(self) -> np.ndarray:
        return np.ascontiguousarray(self.rows.T)

    @cached_property
    def lengths(self) -> np.ndarray:
        return norms(self.arithmetic.mid(self.rows))

    def pull(self, points: np.ndarray, shift: np.ndarray | None = None) -> Pull:
        """The negative gradient. By default the largest slope at each point is scaled to 1."""
        margins = self.arithmetic.matmul(points, self.columns)
        logs = self.loss.log_slope(margins) + self.log_shares
        if shift is None:
            shift = self.arithmetic.mid(logs).max(axis=1, keepdims=True)
        logs -= shift
        slopes = np.exp(np.maximum(logs, _LOWEST_LOG) if self.arithmetic is FLOATS else logs)
        return Pull(margins, slopes, self.arithmetic.matmul(slopes, self.rows), shift)

    def hessian(self, pull: Pull) -> tuple[np.ndarray, np.ndarray]:
        """The Hessians on the scale of `pull`, and how fast a log slope can change per unit of distance."""
        decay = self.loss.decay(pull.margins)
        stiffness = (self.arithmetic.mid(decay) * self.lengths).max(axis=1)
        curvatures = pull.slopes * decay
        if self.arithmetic is FLOATS and self.rows.size > _PRUNED_FROM and len(curvatures) == 1:
            kept = np.flatnonzero(curvatures[0] > _NEGLIGIBLE * curvatures.max())
            scaled = self.rows[kept]
            scaled *= np.sqrt(curvatures[0, kept, None])
            return (scaled.T @ scaled)[None], stiffness
        return self.arithmetic.matmul(self.columns * curvatures[:, None, :], self.rows), stiffness


class State(NamedTuple):
    """The equations at k points. `scale` multiplies D_c's part of each equation; μ is on D_c's scale."""

    points: np.ndarray
    residual: np.ndarray
    mu: np.ndarray
    scale: Any
    outer: Pull
    inner: Pull | None


@dataclass(frozen=True)
class Equations:
    """`outer` holds D_c, and `inner` holds D_s on the first `rank` coordinates.

    Data that is not mixed is all `outer`. `frame` maps points back to the user's coordinates.
    """

    outer: Group
    inner: Group | None = None
    rank: int = 0
    frame: np.ndarray | None = None

    @property
    def arithmetic(self) -> Arithmetic:
        return self.outer.arithmetic

    def at(self, points: np.ndarray, like: State | None = None, mu: np.ndarray | None = None) -> State:
        """The residual -∇R - μw, on the scales of `like`. By default μ makes the two terms equally long."""
        outer = self.outer.pull(points, like and like.outer.shift)
        if mu is None:
            mu = (norms(outer.force[:, self.rank :]) / norms(points[:, self.rank :]))[:, None]
        residual = outer.force - mu * points
        if self.inner is None:
            return State(points, residual, mu, 1, outer, None)
        inner = self.inner.pull(points[:, : self.rank], like.inner.shift if like and like.inner else None)
        scale = np.ones_like(points)
        scale[:, : self.rank] = np.exp(self.arithmetic.array(outer.shift) - inner.shift)
        residual *= scale
        residual[:, : self.rank] += inner.force
        return State(points, residual, mu, scale, outer, inner)

    def jacobian(self, state: State, radii: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The derivative in (w, μ) of the negated residual and of |w|²/2B, and the stiffness."""
        count, size = state.points.shape
        hessian, stiffness = self.outer.hessian(state.outer)
        matrix = np.zeros((count, size + 1, size + 1), dtype=hessian.dtype)
        matrix[:, :size, :size] = hessian
        matrix.reshape(count, -1)[:, : -1 : size + 2] += state.mu
        matrix[:, :size, size] = state.points
        matrix[:, size, :size] = state.points / radii[:, None]
        if self.inner is not None and state.inner is not None:
            hessian, inner_stiffness = self.inner.hessian(state.inner)
            matrix[:, :size] *= state.scale[:, :, None]
            matrix[:, : self.rank, : self.rank] += hessian
            stiffness = np.maximum(stiffness, inner_stiffness)
        return matrix, stiffness

    def cancellation(self, state: State) -> np.ndarray:
        """By what factor the gradient is shorter than its terms; rounding errors grow by as much."""
        lengths = self.outer.lengths if self.inner is None else norms(self.outer.rows[:, self.rank :])
        terms = state.outer.slopes @ lengths + _FLOOR * lengths.max()
        return terms / norms(state.outer.force[:, self.rank :])

    def restore(self, points: np.ndarray) -> np.ndarray:
        """The points in the user's coordinates."""
        return points if self.frame is None else self.arithmetic.matmul(points, self.frame)


def build_equations(samples: Samples, loss: Loss, split: Split | None, arithmetic: Arithmetic) -> Equations:
    """The equations of the samples. With no split they are treated as separable."""
    log_shares = np.log(samples.float_shares if arithmetic is FLOATS else BALLS.array(samples.shares))
    if split is None or not split.basis:
        used = (samples.rows != 0).any(axis=1)
        return Equations(Group(arithmetic.array(samples.rows[used]), log_shares[used], loss, arithmetic))
    rank, inner = len(split.basis), split.inseparable
    frame, rows = split.rotate(samples.rows)
    if arithmetic is FLOATS:
        rows, frame = floats(rows), floats(frame)
    if inner.all():
        return Equations(Group(rows[:, :rank], log_shares, loss, arithmetic), frame=frame[:rank])
    return Equations(
        Group(rows[~inner], log_shares[~inner], loss, arithmetic),
        Group(rows[inner, :rank], log_shares[inner], loss, arithmetic),
        rank,
        frame,
    )
