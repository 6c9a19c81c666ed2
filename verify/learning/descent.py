"""Gradient descent and gradient flow on the mean loss of a linear predictor."""

from typing import Any

import numpy as np
from flint import arb

from verify.learning.arithmetic import FLOATS
from verify.learning.decomposition import split_rows
from verify.learning.errors import ConvergenceError, DataError
from verify.learning.exact import floats
from verify.learning.inputs import read_counts, read_nonnegative, read_point, read_positive
from verify.learning.losses import Loss, read_loss
from verify.learning.path import Path
from verify.learning.path.equations import Equations, Group, build_equations
from verify.learning.samples import Samples, read_samples

MAX_STEPS = 10**9
_TOLERANCE = 1e-12
_MAX_EVALUATIONS = 100_000
_OVERSHOOT = 150.0  # keeps wild trial points finite; on the flow, the speed in s is about the size of w


def gradient_descent(
    X: Any, y: Any, loss: Any, step: Any, times: Any, *, start: Any = None, weights: Any = None
) -> Path:
    """`points[i]` is the iterate after `times[i]` steps of w - step ∇R(w). Every step is really taken."""
    samples, derivative = read_samples(X, y, weights), read_loss(loss).derivative.on_floats
    rows = floats(samples.rows)
    moves = rows * (float(arb(read_positive(step, "step"))) * samples.float_shares)[:, None]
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


def gradient_flow(X: Any, y: Any, loss: Any, times: Any, *, start: Any = None, weights: Any = None) -> Path:
    """`points[i]` solves w' = -∇R(w) at time `times[i]`. It is integrated in log(1 + t), up to t = 1e308."""
    samples, loss = read_samples(X, y, weights), read_loss(loss, decreasing=True)
    origin = floats(read_point(start, "start", samples.X.shape[1]))
    stops, position = np.unique(floats(read_nonnegative(times, "times")), return_inverse=True)
    points = np.tile(origin, (len(stops), 1))
    if stops.any() and (samples.rows != 0).any():
        with np.errstate(all="ignore"):
            points[stops > 0] = _Flow(samples, loss, origin).solve(stops[stops > 0])
    return Path(points[position])


class _Flow:
    """The flow in s = log(1 + t / unit), in the frame that splits S from its complement.

    Without the frame, the rounding error of D_s's gradient, times t, would swamp the complement. On S the
    flow tracks an equilibrium ever faster; once the lag is below rounding, its clock is held still.
    """

    def __init__(self, samples: Samples, loss: Loss, start: np.ndarray) -> None:
        split = split_rows(samples.rows)
        self.equations: Equations = build_equations(samples, loss, split, FLOATS)
        frame = self.equations.frame
        self.start = start if frame is None else frame @ start
        self.fixed = start - self.equations.restore(self.start)
        self.groups = [group for group in (self.equations.outer, self.equations.inner) if group]
        self.length = max(group.lengths.max() for group in self.groups)
        steepest = max(
            loss.log_slope(group.rows @ self.start[: len(group.columns)]).max() for group in self.groups
        )
        self.log_unit = -2 * np.log(self.length) - max(steepest, 0)
        self.rank = len(split.basis)
        self.evaluations = 0

    def solve(self, times: np.ndarray) -> np.ndarray:
        from scipy.integrate import solve_ivp

        stops, position = np.unique(np.logaddexp(0, np.log(times) - self.log_unit), return_inverse=True)
        scale = min(1, stops[0]) / self.length
        solution = solve_ivp(
            self._velocity,
            (0, stops[-1]),
            self.start,
            method="LSODA",
            t_eval=stops,
            jac=self._jacobian,
            rtol=_TOLERANCE,
            atol=_TOLERANCE * scale,
        )
        if not (solution.success and np.isfinite(solution.y).all()):
            raise ConvergenceError(f"the flow could not be integrated: {solution.message}")
        return self.equations.restore(solution.y.T)[position] + self.fixed

    def _slopes(self, group: Group, s: float, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The margins, and the slopes times dt/ds."""
        margins = group.rows @ point[: len(group.columns)]
        logs = group.loss.log_slope.on_floats(margins) + group.log_shares + (s + self.log_unit)
        ceiling = _OVERSHOOT + np.log1p(np.abs(margins).max()) - 2 * np.log(self.length)
        return margins, np.exp(np.minimum(logs, ceiling))

    def _times(self, s: float) -> tuple[float, np.ndarray]:
        """The clock of S, and by what factor each coordinate is slowed."""
        held = min(s, self._settled)
        slowing = np.ones(len(self.start))
        slowing[: self.rank] = np.exp(held - s)
        return held, slowing

    @property
    def _settled(self) -> float:
        return -self.log_unit - 2 * np.log(self.length) + 69

    def _terms(self, s: float, point: np.ndarray) -> list[tuple[Group, np.ndarray, np.ndarray, np.ndarray]]:
        held, slowing = self._times(s)
        outer, inner = self.equations.outer, self.equations.inner
        if inner is None:
            return [(outer, *self._slopes(outer, held if self.rank else s, point), np.ones(len(point)))]
        return [
            (outer, *self._slopes(outer, s, point), slowing),
            (inner, *self._slopes(inner, held, point), np.ones(self.rank)),
        ]

    def _velocity(self, s: float, point: np.ndarray) -> np.ndarray:
        self.evaluations += 1
        if self.evaluations > _MAX_EVALUATIONS:
            raise ConvergenceError("the flow could not be integrated in float64: the margin is too small")
        velocity = np.zeros(len(point))
        for group, _, slopes, slowing in self._terms(s, point):
            velocity[: len(slowing)] += slowing * (slopes @ group.rows)
        return velocity

    def _jacobian(self, s: float, point: np.ndarray) -> np.ndarray:
        matrix = np.zeros((len(point), len(point)))
        for group, margins, slopes, slowing in self._terms(s, point):
            hessian = (group.columns * (slopes * group.loss.decay.on_floats(margins))) @ group.rows
            matrix[: len(slowing), : len(slowing)] -= slowing[:, None] * hessian
        return matrix
