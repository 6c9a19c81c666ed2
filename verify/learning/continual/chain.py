"""Running one step after another, in float64 or with a proved error."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from flint import arb, fmpq

from verify.learning.arithmetic import BALLS, norm_bound, widen
from verify.learning.continual.linear import LeastSquares, MarginProjection
from verify.learning.continual.local import LocalStep
from verify.learning.continual.logistic import LogisticStep
from verify.learning.continual.squared import SquaredStep
from verify.learning.continual.steps import Enclosure, Rescaled, Update, scale_bits
from verify.learning.errors import InfeasibleError, PrecisionError
from verify.learning.exact import floats, rationals
from verify.learning.models import LINEAR, SQUARED, Model
from verify.learning.samples import Samples

Point = TypeVar("Point", np.ndarray, Enclosure)


class Chain:
    """The iterates of Algorithm 1, or with λ = 0 of Algorithm 2. `names` are the tasks' names in errors."""

    def __init__(
        self,
        model: Model,
        tasks: dict[str, Samples],
        order: Sequence[str],
        lam: fmpq,
        start: np.ndarray,
        starts: int,
    ) -> None:
        self._model, self._tasks, self._order, self._lam, self._starts = model, tasks, order, lam, starts
        self._signs = np.where(start < 0, -1, 1) if model is SQUARED else np.ones(len(start), dtype=int)
        self._start = start * self._signs
        self._steps: dict[str, Update] = {}

    @property
    def spare_bits(self) -> int:
        """A first guess at the precision that the steps use up, beyond that of the result."""
        return 2 * len(self._order).bit_length()

    @property
    def worst_bits(self) -> int:
        """A step of the squared model can double the error."""
        return len(self._order) if self._model is SQUARED else 0

    def estimate(self) -> np.ndarray:
        start = floats(self._start)
        if self._model is SQUARED and np.count_nonzero(start) < np.count_nonzero(self._start != 0):
            raise PrecisionError("an entry of the start underflows")
        return np.array(self._run(start, lambda step: step.estimate)) * self._signs + 0.0

    def enclose(self, goal: arb) -> np.ndarray:
        balls = BALLS.array(self._start)
        centre = BALLS.mid(balls)
        iterates = self._run(
            Enclosure(centre, norm_bound(balls - centre), self._start == 0), lambda s: s.enclose
        )
        rows = [np.where(zeros, centre, widen(centre, radius)) for centre, radius, zeros in iterates]
        return np.array(rows) * self._signs.astype(object)

    def _run(self, point: Point, method: Callable[[Update], Callable[[Any], Any]]) -> list[Point]:
        """A projection is skipped if the point has not moved since the same task last produced it."""
        points = [point]
        latest: dict[str, Any] = {}
        updates: dict[str, Callable[[Any], Any]] = {}
        moves = bool(self._lam)
        try:
            for name in self._order:
                if name not in updates:
                    updates[name], latest[name] = method(self._step(name)), None
                if moves or latest[name] is not point:
                    latest[name] = point = updates[name](point)
                points.append(point)
        except InfeasibleError as error:
            raise InfeasibleError(f"{name} is infeasible: {error}") from None
        return points

    def _step(self, name: str) -> Update:
        if name not in self._steps:
            self._steps[name] = self._new_step(self._tasks[name])
        return self._steps[name]

    def _new_step(self, task: Samples) -> Update:
        """The linear and the squared model get features of about size 1, and θ takes up the scale."""
        if self._model not in (LINEAR, SQUARED):
            return LocalStep(self._model, task, self._lam, self._starts)
        degree = int(self._model.degree)
        if not (bits := scale_bits(float(np.abs(task.X).max()), degree)):
            return self._convex_step(task, self._lam)
        X = task.X / (unit := 2.0 ** (bits * degree)) if task.X.dtype == float else None
        if X is None or not np.array_equal(X * unit, task.X):
            X = rationals(task.X) / fmpq(2) ** (bits * degree)
        return Rescaled(self._convex_step(replace(task, X=X), self._lam / fmpq(4) ** bits), 2.0**bits)

    def _convex_step(self, task: Samples, lam: fmpq) -> Update:
        if self._model is SQUARED:
            return SquaredStep(task, lam)
        if task.regression:
            return LeastSquares(task, lam)
        return LogisticStep(task, lam) if lam else MarginProjection(task)
