"""Steps for any other model, by local search from several seeded starts. Nothing here is proved global."""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpq

from verify.learning.arithmetic import float_log, norms, to_float
from verify.learning.continual.steps import Enclosure, scale_bits
from verify.learning.errors import ConvergenceError
from verify.learning.exact import floats
from verify.learning.losses import LOGISTIC
from verify.learning.models import Model
from verify.learning.samples import Samples

_FEASIBILITY = 1e-9
_ATTEMPTS_PER_START = 4
_PROBES = 4
_LINE_SEARCH_FAILED = 8


class LocalStep:
    """Minimise |θ - a|² + cost(r) subject to outputs(θ) >= goal + give·r, or = for regression.

    Algorithm 2 has no r. In Algorithm 1 the loss becomes the cost of r, and for classification θ is divided
    by log(1/λ)^(1/degree), so that the problem keeps its scale as λ falls. It is also measured in a unit at
    which the outputs are of about size 1.
    """

    def __init__(self, model: Model, task: Samples, lam: fmpq, starts: int) -> None:
        self._model, self._regression, self._starts = model, task.regression, starts
        self._X, self._shares = floats(task.X), task.float_shares
        self._signs = np.ones(len(self._X)) if task.regression else floats(task.y)
        self._goal, self._soft = floats(task.targets), len(self._X) if lam else 0
        self._log_inverse = -float_log(lam) if lam else 0.0
        self._margin = 1.0 if task.regression else max(1.0, self._log_inverse)
        typical = np.random.default_rng(0).standard_normal((_PROBES, model.size(self._X.shape[1])))
        size = max(np.abs(model.outputs(self._X, theta)).max() for theta in typical)
        self._unit = 2.0 ** -scale_bits(size, model.degree)
        self._scale = self._unit * self._margin ** (1 / model.degree)
        give = (
            np.sqrt(to_float(lam) / self._shares) * self._unit
            if task.regression
            else np.full(len(self._X), 1 / self._margin)
        )
        self._give = np.diag(give)[:, : self._soft]

    def estimate(self, point: np.ndarray) -> np.ndarray:
        anchor, size = point / self._scale, len(point)
        if not self._soft and self._violation(anchor) <= _FEASIBILITY**1.5:
            return point
        rng, found = np.random.default_rng(0), []
        for attempt in range(_ATTEMPTS_PER_START * self._starts):
            noise = rng.standard_normal(size) * max(1.0, norms(anchor) / size**0.5) * min(attempt / 4, 1)
            if (result := self._search(anchor, np.append(anchor + noise, np.zeros(self._soft)))) is not None:
                found.append(result)
            if len(found) == self._starts:
                break
        if not found:
            raise ConvergenceError("no local search converged: the model may be unable to fit the task")
        return min(found, key=lambda result: result.fun).x[:size] * self._scale

    def enclose(self, previous: Enclosure) -> Enclosure:
        raise ConvergenceError(f"no error bound can be proved for the {self._model.name}: pass digits=None")

    def _search(self, anchor: np.ndarray, start: np.ndarray) -> Any:
        from scipy.optimize import minimize

        constraint = {
            "type": "eq" if self._regression else "ineq",
            "fun": self._surplus,
            "jac": self._surplus_jacobian,
        }

        def search(start: np.ndarray, size: float, tolerance: float) -> Any:
            options = {"ftol": tolerance, "maxiter": 500}
            objective = self._objective(anchor, size)
            result = minimize(
                objective, start, jac=True, method="SLSQP", constraints=constraint, options=options
            )
            result.fun *= size
            return result

        result = search(start, 1, 1e-14)
        if result.status == _LINE_SEARCH_FAILED and result.fun > 1:  # SLSQP's tolerance is absolute
            result = search(result.x, result.fun, 1e-11)
        return result if result.success and self._violation(result.x) <= _FEASIBILITY else None

    def _objective(self, anchor: np.ndarray, size: float) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
        def objective(unknowns: np.ndarray) -> tuple[float, np.ndarray]:
            move = unknowns[: len(anchor)] - anchor
            cost, slopes = self._cost(unknowns[len(anchor) :])
            return (move @ move + cost) / size, np.append(2 * move, slopes) / size

        return objective

    def _cost(self, r: np.ndarray) -> tuple[float, np.ndarray]:
        if self._regression or not self._soft:
            return r @ r, 2 * r
        margins, level = self._margin + r, self._log_inverse + np.log(self._shares / self._scale**2)
        return np.exp(level + LOGISTIC.log_value(margins)).sum(), -np.exp(level + LOGISTIC.log_slope(margins))

    def _surplus(self, unknowns: np.ndarray) -> np.ndarray:
        theta, r = np.split(unknowns, [len(unknowns) - self._soft])
        return self._signs * self._model.outputs(self._X, theta * self._unit) - self._goal - self._give @ r

    def _surplus_jacobian(self, unknowns: np.ndarray) -> np.ndarray:
        theta = unknowns[: len(unknowns) - self._soft] * self._unit
        jacobian = self._model.jacobian(self._X, theta) * self._unit
        return np.hstack([self._signs[:, None] * jacobian, -self._give])

    def _violation(self, unknowns: np.ndarray) -> float:
        surplus = self._surplus(unknowns)
        return (np.abs(surplus) if self._regression else -surplus).max()
