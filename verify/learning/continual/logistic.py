"""A step of Algorithm 1 for the linear model and the logistic loss.

Divided by 2λ, the objective is |θ - a|²/2 + Σ exp(m_i) l(z_i·θ) with m_i = log(share_i / 2λ). Only m is ever
formed, so λ cannot underflow. The objective is 1-strongly convex: its gradient's length bounds the error.
"""

from typing import Any

import numpy as np
from flint import ctx, fmpq

from verify.claims.lazy import lazy
from verify.learning.arithmetic import BALLS, FLOATS, Arithmetic, float_log, norm_bound, norms
from verify.learning.continual.linear import advance
from verify.learning.continual.steps import Enclosure
from verify.learning.decomposition import Split, split_rows
from verify.learning.digits import enclose_root
from verify.learning.errors import PrecisionError
from verify.learning.exact import floats
from verify.learning.losses import LOGISTIC
from verify.learning.polyhedra import MAX_CONDITION, guess_multipliers
from verify.learning.samples import Samples

_ITERATIONS = 200
_HALVINGS = 200


class LogisticStep:
    """Float64 Newton from a corrected projection, and the same in Arb for the proof."""

    def __init__(self, task: Samples, lam: fmpq) -> None:
        self._task, self._lam = task, lam
        self._rows = floats(task.rows)
        self._levels = np.log(task.float_shares / 2) - float_log(lam)
        self._lengths, self._strong = norms(self._rows), self._levels.max() < 3

    def estimate(self, point: np.ndarray) -> np.ndarray:
        objective = _Objective(self._rows, self._levels, point, FLOATS)
        found, pulls = objective.minimise(self._first_guess(point))
        allowed = MAX_CONDITION * ((found.dot(found) + point.dot(point)) ** 0.5)
        if not pulls.dot(self._lengths) <= allowed:  # the Hessian may still damp the gradient's rounding
            inverse = FLOATS.solve(objective.hessian(*objective.at(found)[1:]), np.eye(len(found)))
            if not (np.abs(inverse) @ (pulls @ np.abs(self._rows))).max() <= allowed:
                raise PrecisionError("the gradient cancels too much for float64")
        return found

    def _first_guess(self, point: np.ndarray) -> np.ndarray:
        """The projection onto margins m_i, with each active margin lowered by the log of its multiplier."""
        shortfalls = self._levels - self._rows.dot(point)
        if self._strong or shortfalls.max() <= 0:
            return point
        weights, residual = guess_multipliers(self._rows, shortfalls)
        if not (residual > 1e-6 and weights.any()):
            return point
        active = weights.nonzero()[0]
        face, multipliers = self._rows[active], weights[active] * (shortfalls.max() / residual**2)
        lowered = np.log(np.maximum(multipliers, 1))
        correction = FLOATS.solve(face.dot(face.T), lowered).dot(face)
        guess = point + multipliers.dot(face)
        excess = (self._levels - self._rows.dot(guess - correction)).max() - lowered.max()
        return guess - correction if excess < 3 else guess

    @lazy
    def _split(self) -> Split:
        return split_rows(self._task.rows)

    def enclose(self, previous: Enclosure) -> Enclosure:
        levels = np.log(BALLS.array(self._task.shares / (2 * self._lam)))
        objective = _Objective(BALLS.array(self._task.rows), levels, previous.centre, BALLS)
        try:
            guess = BALLS.array(self.estimate(floats(previous.centre)))
        except PrecisionError:
            if self._split.basis:
                return advance(previous, self._enclose_mixed(levels, previous.centre))
            guess = _continue_from_small(objective)
        found = objective.minimise(guess)[0]
        error = norm_bound(objective.at(found)[0])
        return advance(previous._replace(radius=previous.radius + error), found)

    def _enclose_mixed(self, levels: np.ndarray, anchor: np.ndarray) -> np.ndarray:
        """On D_s, terms of size 1/λ cancel. The frame confines that to S, where the Hessian is as large.

        The guess weighs D_s only as much as the precision can resolve, which hardly moves the minimiser.
        """
        frame, rows = self._split.rotate(self._task.rows, ctx.prec)
        anchor, surplus = frame @ anchor, max(0.0, self._levels.max() - ctx.prec / 4)
        guess = _continue_from_small(
            _Objective(rows, levels - surplus * self._split.inseparable, anchor, BALLS)
        )
        objective = _Objective(rows, levels, anchor, BALLS)
        found = objective.minimise(guess)[0]
        radius = BALLS.epsilon**0.75 * (1 + norm_bound(found))
        root = enclose_root(
            found, -objective.at(found)[0], lambda box: objective.hessian(*objective.at(box)[1:]), radius
        )
        return root @ frame


class _Objective:
    """The scaled objective of one step, in either arithmetic."""

    def __init__(
        self, rows: np.ndarray, levels: np.ndarray, anchor: np.ndarray, arithmetic: Arithmetic
    ) -> None:
        self.rows, self.levels, self.anchor, self.arithmetic = rows, levels, anchor, arithmetic
        self._log_slope = LOGISTIC.log_slope.on_floats if arithmetic is FLOATS else LOGISTIC.log_slope

    def at(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The negative gradient, each sample's weight in it, and the log slopes."""
        logs = self._log_slope(self.rows.dot(point))
        pulls = np.exp(logs + self.levels)
        return self.anchor - point + pulls.dot(self.rows), pulls, logs

    def hessian(self, pulls: np.ndarray, logs: np.ndarray) -> np.ndarray:
        matrix = self.arithmetic.gram(self.rows, pulls * -np.expm1(logs))
        matrix.flat[:: len(matrix) + 1] += 1
        return matrix

    def minimise(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The minimiser and the weights there, by Newton's method with a line search."""
        arithmetic = self.arithmetic
        force, pulls, logs = self.at(point)
        for _ in range(_ITERATIONS):
            step = arithmetic.solve(self.hessian(pulls, logs), force[:, None])[:, 0]
            change = np.abs(arithmetic.mid(self.rows.dot(step))).max()
            if change < 0.1:  # the quadratic model holds, and the next step is `change` times as long
                point = arithmetic.mid(point + step)
                size = point.dot(point) + self.anchor.dot(self.anchor)
                if change * change * step.dot(step) <= arithmetic.epsilon**2 * size:
                    return point, pulls
                force, pulls, logs = self.at(point)
            else:
                point, (force, pulls, logs) = self._search(point, step, force.dot(step))
        raise PrecisionError("Newton's method did not converge on a step of Algorithm 1")

    def _search(self, point: np.ndarray, step: np.ndarray, descent: Any) -> tuple[np.ndarray, Any]:
        """Halve the step until the objective, which is convex, rises at most gently at its end."""
        for _ in range(_HALVINGS):
            trial = self.arithmetic.mid(point + step)
            state = self.at(trial)
            if state[0].dot(step) >= -descent / 2:
                return trial, state
            step, descent = step / 2, descent / 2
        raise PrecisionError("the line search failed on a step of Algorithm 1")


def _continue_from_small(objective: _Objective) -> np.ndarray:
    """For hard cases: shrink the anchor and the levels until all is benign, then grow them back."""
    size = max(float(objective.levels.max()), float(np.abs(objective.rows @ objective.anchor).max()), 1.0)
    scale, older, point = 1 / size, 0 * objective.anchor, 0 * objective.anchor
    guess, last = point, 0.0
    while last < 1:
        shrunk = _Objective(objective.rows, objective.levels * scale, objective.anchor * scale, BALLS)
        older, point = point, shrunk.minimise(guess)[0]
        following = min(1.0, 2 * scale)
        guess = BALLS.mid(point + (point - older) * ((following - scale) / (scale - last)))
        last, scale = scale, following
    return point
