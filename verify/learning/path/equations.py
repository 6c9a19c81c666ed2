"""The optimality conditions of the regularization path.

A minimiser on the sphere has -∇R(w) = μw with μ > 0. On mixed data μ falls like the loss on D_c, while the
gradient of D_s does not, so the equations are written in a frame that splits S from its complement, and
those of the complement are divided by the largest slope on D_c.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from verify.learning.arithmetic import BALLS, FLOATS, Arithmetic, inner, norms
from verify.learning.decomposition import Split
from verify.learning.exact import floats
from verify.learning.losses import Loss
from verify.learning.path.groups import SLOPE_FLOOR, Group, Pull
from verify.learning.polyhedra import MAX_CONDITION
from verify.learning.samples import Samples

_STIFF_FROM = 200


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

    Data that is not mixed is all `outer`. `frame` maps points back to the user's coordinates. In float64, a
    solution is refused if rounding errors grow by more than `condition`.
    """

    outer: Group
    inner: Group | None = None
    rank: int = 0
    frame: np.ndarray | None = None
    condition: float = MAX_CONDITION
    stiff: bool = False

    @property
    def arithmetic(self) -> Arithmetic:
        return self.outer.arithmetic

    def at(self, points: np.ndarray, like: State | None = None, mu: np.ndarray | None = None) -> State:
        """The residual -∇R - μw, on the scales of `like`. By default μ makes the two terms equally long.

        Stiff directions swell the gradient at a rough point. So if the two terms of stiff equations are far
        from parallel, only its part along w counts.
        """
        outer = self.outer.pull(points, like and like.outer.shift)
        if mu is None:
            force, part = outer.force[:, self.rank :], points[:, self.rank :]
            length, size = norms(part), norms(force)
            if self.stiff:
                along = inner(force, part) / length
                np.copyto(size, along, where=(along > 0) & (along + along < size))
            mu = (size / length)[:, None]
        residual = outer.force - mu * points
        if self.inner is None:
            return State(points, residual, mu, 1, outer, None)
        pull = self.inner.pull(points[:, : self.rank], like.inner.shift if like and like.inner else None)
        scale = np.ones_like(points)
        scale[:, : self.rank] = np.exp(self.arithmetic.array(outer.shift) - pull.shift)
        residual *= scale
        residual[:, : self.rank] += pull.force
        return State(points, residual, mu, scale, outer, pull)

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

    def on_one_scale(self, state: State) -> np.ndarray:
        """The residual as a positive multiple of -∇R - μw, with the complement back on the scale of S."""
        return state.residual if self.inner is None else state.residual * (state.scale[:, :1] / state.scale)

    def cancellation(self, state: State) -> np.ndarray:
        """By what factor the gradient is shorter than its terms; rounding errors grow by as much."""
        lengths = self.outer.lengths if self.inner is None else norms(self.outer.rows[:, self.rank :])
        terms = state.outer.slopes @ (lengths * self.outer.shares) + SLOPE_FLOOR * lengths.max()
        return terms / norms(state.outer.force[:, self.rank :])

    def watched(self, point: np.ndarray) -> "Equations":
        """The same equations, marked as stiff if they are so at this point of the path."""
        if self.stiff or self.arithmetic is not FLOATS or not point.any():
            return self
        return replace(self, stiff=True) if self.cancellation(self.at(point[None]))[0] > _STIFF_FROM else self

    def sensitivity(self, state: State, radii: np.ndarray) -> np.ndarray:
        """By what factor rounding errors in the gradient grow in each point, relative to its radius.

        Features of large scale cancel much, but the Hessian is as large there and damps the error. The sign
        of μ must be clear too, for which fewer digits will do.
        """
        noise = self.outer.terms(state.outer)
        force, points, terms = (part[:, self.rank :] for part in (state.outer.force, state.points, noise))
        unclear = inner(terms, np.abs(points)) / np.abs(inner(force, points))
        if self.inner is not None and state.inner is not None:
            noise *= state.scale
            noise[:, : self.rank] += self.inner.terms(state.inner)
        matrices = self.jacobian(state, radii)[0]
        inverses = FLOATS.solve(matrices, np.eye(matrices.shape[1]))[:, :-1, :-1]
        return np.maximum(norms(inverses * noise[:, None]).max(axis=1) / radii, np.sqrt(unclear))

    def within_span(self) -> "Equations":
        """Plain float64 equations with no more unknowns than samples: the path stays in the rows' span."""
        group = self.outer
        if len(group.rows) >= len(group.columns):
            return self
        basis, triangle = np.linalg.qr(group.columns)
        return Equations(Group(triangle.T, group.shares, group.loss, FLOATS), frame=basis.T)

    def restore(self, points: np.ndarray) -> np.ndarray:
        """The points in the user's coordinates."""
        return points if self.frame is None else self.arithmetic.matmul(points, self.frame)


def build_equations(samples: Samples, loss: Loss, split: Split | None, arithmetic: Arithmetic) -> Equations:
    """The equations of the samples. With no split they are treated as separable."""
    shares = samples.float_shares if arithmetic is FLOATS else BALLS.array(samples.shares)
    if split is None or not split.basis:
        used = (samples.rows != 0).any(axis=1)
        return Equations(Group(arithmetic.array(samples.rows[used]), shares[used], loss, arithmetic))
    rank, on_span = len(split.basis), split.inseparable
    frame, rows = split.rotate(samples.rows, arithmetic.bits)
    if arithmetic is FLOATS:
        rows, frame = floats(rows), floats(frame)
    if on_span.all():
        return Equations(Group(rows[:, :rank], shares, loss, arithmetic), frame=frame[:rank])
    return Equations(
        Group(rows[~on_span], shares[~on_span], loss, arithmetic),
        Group(rows[on_span, :rank], shares[on_span], loss, arithmetic),
        rank,
        frame,
    )
