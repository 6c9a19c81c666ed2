"""Gradient flow on the mean loss of a linear predictor, integrated in log time."""

import threading
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from verify.learning.arithmetic import FLOATS
from verify.learning.decomposition import split_rows
from verify.learning.errors import ConvergenceError
from verify.learning.exact import floats
from verify.learning.inputs import read_nonnegative, read_point
from verify.learning.losses import Loss, read_loss
from verify.learning.path import Path
from verify.learning.path.equations import build_equations
from verify.learning.path.groups import Group
from verify.learning.samples import Samples, read_samples

_FAILURE = (
    "the flow could not be integrated in float64 to these times: the margin may be too small, "
    "or the flow may be held at a corner of the loss"
)
_INTEGRATOR = threading.Lock()  # the warning filters, and LSODA's state in older SciPy, are global
_TOLERANCE = 1e-12
_MAX_EVALUATIONS = 100_000
_OVERSHOOT = 100.0  # keeps wild trial points finite; on the flow, the speed in s is about the size of w
_SETTLED = 69.0  # the log of a time, in units of 1/|x|², at which any lag on S is below rounding
_EARLY = 27.0  # likewise, if S then relaxes at the rate below: the lag is about |w| / rate²
_FAST_RELAXATION = 1e8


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
        self._equations = equations = build_equations(samples, loss, split, FLOATS)
        self._rank, self._loss = len(split.basis), loss
        self._start = start if equations.frame is None else equations.frame @ start
        self._fixed = start - equations.restore(self._start)
        self._groups = [group for group in (equations.outer, equations.inner) if group]
        self._length = max(group.lengths.max() for group in self._groups)
        self._lead = max(0.0, loss.log_slope(floats(samples.rows) @ start).max())
        self._log_unit = -2 * np.log(self._length) - self._lead
        self._hold = self._lead + _SETTLED
        self._evaluations = 0

    def solve(self, times: np.ndarray) -> np.ndarray:
        """The points at positive times. Early ones get their own run, with a smaller tolerance."""
        stops, position = np.unique(np.logaddexp(0, np.log(times) - self._log_unit), return_inverse=True)
        early = self._lead + _EARLY
        if self._rank and stops[-1] > early and self._relaxation(early) > _FAST_RELAXATION:
            self._hold = early  # a still stiffer S only makes the integrator fail
        points = np.vstack(
            [self._integrate(part) for part in (stops[stops < 1], stops[stops >= 1]) if part.size]
        )
        return self._equations.restore(points)[position] + self._fixed

    def _relaxation(self, s: float) -> float:
        """The slowest rate, per unit of s, at which the flow returns to its equilibrium on S."""
        jacobian = self._jacobian(s, self._integrate(np.array([s]))[0])
        return float(np.linalg.eigvalsh(-jacobian[: self._rank, : self._rank])[0])

    def _integrate(self, stops: np.ndarray) -> np.ndarray:
        from scipy.integrate import solve_ivp

        options = {
            "jac": self._jacobian,
            "rtol": _TOLERANCE,
            "atol": _TOLERANCE * min(1, stops[0]) / self._length,
        }
        with _INTEGRATOR, warnings.catch_warnings(action="ignore", category=UserWarning):  # raised below
            solution = solve_ivp(self._velocity, (0, stops[-1]), self._start, "LSODA", stops, **options)
        if not (solution.success and np.isfinite(solution.y).all()):
            raise ConvergenceError(_FAILURE)
        return solution.y.T

    def _terms(
        self, s: float, point: np.ndarray
    ) -> Iterator[tuple[Group, np.ndarray, np.ndarray, np.ndarray]]:
        """Each group with its margins, its slopes times dt/ds, and how much each coordinate is slowed."""
        held = min(s, self._hold)
        for group in self._groups:
            size = len(group.columns)
            clock, slowing = (held if size == self._rank else s), np.ones(size)
            slowing[: self._rank] = np.exp(held - clock)
            margins = group.rows @ point[:size]
            ceiling = _OVERSHOOT + np.log1p(np.abs(margins).max()) - 2 * np.log(self._length)
            logs = self._loss.log_slope.on_floats(margins) + (clock + self._log_unit)
            yield group, margins, np.exp(np.minimum(logs, ceiling)) * group.shares, slowing

    def _velocity(self, s: float, point: np.ndarray) -> np.ndarray:
        self._evaluations += 1
        if self._evaluations > _MAX_EVALUATIONS:
            raise ConvergenceError(_FAILURE)
        velocity = np.zeros(len(point))
        for group, _, slopes, slowing in self._terms(s, point):
            velocity[: len(slowing)] += slowing * (slopes @ group.rows)
        return velocity

    def _jacobian(self, s: float, point: np.ndarray) -> np.ndarray:
        matrix = np.zeros((len(point), len(point)))
        for group, margins, slopes, slowing in self._terms(s, point):
            hessian = FLOATS.gram(group.rows, slopes * self._loss.decay.on_floats(margins))
            matrix[: len(slowing), : len(slowing)] -= slowing[:, None] * hessian
        return matrix
