"""Steps of both algorithms for the squared model, f(x) = <u² - v², x>.

Signs do not affect f, so each coordinate keeps its sign and only magnitudes are solved for. A coordinate
that leaves 0 could take either sign: it takes the positive one.
"""

import numpy as np
from flint import arb, fmpq

from verify.claims.lazy import lazy
from verify.learning.arithmetic import BALLS, FLOATS, Arithmetic, enclosed_solution, norm_bound, precision
from verify.learning.continual.duality import Certificate
from verify.learning.continual.interior import InteriorPoint
from verify.learning.continual.linear import realizable_basis
from verify.learning.continual.quadric import project_on_quadric
from verify.learning.continual.responses import AtLeastOne, Logistic, Quadratic, Response
from verify.learning.continual.steps import Enclosure
from verify.learning.decomposition import split_rows
from verify.learning.errors import InfeasibleError, PrecisionError
from verify.learning.exact import entries, independent_rows, rational_matrix, rationals
from verify.learning.polyhedra import MAX_CONDITION, NOT_SEPARABLE
from verify.learning.samples import Samples


class SquaredStep:
    """One task's step on magnitudes: Algorithm 1, or with λ = 0 Algorithm 2.

    u² - v² can be any vector, so a task is feasible exactly when it is for the linear model.
    """

    def __init__(self, task: Samples, lam: fmpq) -> None:
        self._task, self._lam = task, lam
        rows, self._targets = task.rows, task.targets
        self._basis: list[int] | slice = slice(None)
        self._idle = not np.count_nonzero(rows != 0)
        if len(rows) > 1 or self._idle:
            if task.regression and lam:
                self._basis, self._targets = independent_rows(rows), _fitted_labels(task)
            elif task.regression:
                basis = realizable_basis(task)
                rows, self._targets = rows[basis], self._targets[basis]
            elif not lam and split_rows(rows).inseparable.any():
                raise InfeasibleError(NOT_SEPARABLE)
        self._exact = np.concatenate([rows, -rows], axis=1)

    def _problem(self, arithmetic: Arithmetic) -> tuple[np.ndarray, Response]:
        matrix, task = arithmetic.array(self._exact), self._task
        if task.regression:
            softness = BALLS.array(self._lam / (2 * task.shares) if self._lam else np.zeros(len(matrix)))
            fitted = bool(softness.max() < BALLS.epsilon)
            return matrix, Quadratic(arithmetic.array(self._targets), arithmetic.array(softness), fitted)
        if self._lam:
            return matrix, Logistic(arithmetic.array(np.log(BALLS.array(task.shares / self._lam))))
        return matrix, AtLeastOne(len(matrix))

    @lazy
    def _float_problem(self) -> tuple[np.ndarray, Response]:
        with precision(FLOATS.bits):
            return self._problem(FLOATS)

    def estimate(self, point: np.ndarray) -> np.ndarray:
        if self._idle:
            return point
        matrix, response = self._float_problem
        point, mu = self._solve(matrix, response, point, FLOATS)
        if len(mu) > 1:  # they cancel most on features of large scale, whose coordinates are small
            errors = np.abs(mu) @ np.abs(matrix) * np.maximum(point, point.max() / MAX_CONDITION**0.5)
            if not errors.max() <= MAX_CONDITION * point.max():
                raise PrecisionError("the multipliers cancel too much for float64")
        return point

    def _solve(
        self, matrix: np.ndarray, response: Response, anchor: np.ndarray, arithmetic: Arithmetic
    ) -> tuple[np.ndarray, np.ndarray]:
        """Approximate magnitudes and multipliers."""
        if not self._lam:
            targets, squares = arithmetic.array(self._targets), anchor * anchor
            misfits = arithmetic.mid(targets - matrix.dot(squares))
            noise = arithmetic.mid(4 * arithmetic.epsilon * np.abs(matrix).dot(squares))
            if np.count_nonzero((misfits if response.one_sided else np.abs(misfits)) <= noise) == len(matrix):
                return anchor, 0 * targets
            if len(matrix) == 1:
                sign = 1 if misfits[0] > 0 else -1
                weights, level = arithmetic.mid(sign * matrix[0]), arithmetic.mid(sign * targets[0])
                point, mu = project_on_quadric(weights, level, anchor, arithmetic)
                return point, np.array([sign * mu])
        elif (anchor == 0).all() and (arithmetic.mid(response.at_origin() @ matrix) <= 1).all():
            return anchor, response.at_origin()
        return InteriorPoint(matrix, response, anchor, arithmetic).solve()

    def enclose(self, previous: Enclosure) -> Enclosure:
        if self._idle:
            return previous
        matrix, response = self._problem(BALLS)
        point, mu = map(BALLS.mid, self._solve(matrix, response, previous.centre, BALLS))
        # Shrinking the multipliers a little makes every denominator 1 - Q'μ certainly positive.
        rounding = 16 * BALLS.epsilon * (1 + norm_bound(np.abs(mu) @ np.abs(matrix)))
        mu = BALLS.mid(mu / (1 + 2 * max(BALLS.mid(mu @ matrix).max() - 1, 0) + rounding))
        if isinstance(response, AtLeastOne):
            mu = np.maximum(mu, arb(0))
        constrained = response.fitted if isinstance(response, Quadratic) else not self._lam
        competitor = self._feasible(matrix, point) if constrained else point
        return Certificate(self._exact, matrix, response, competitor, mu).enclose(previous)

    def _feasible(self, matrix: np.ndarray, point: np.ndarray) -> np.ndarray:
        """Balls around a point that satisfies the constraints exactly, close to the given one."""
        squares = point * point
        outputs = matrix @ squares
        if not self._task.regression:
            if not (outputs > 0).all():
                raise PrecisionError("the projection is not feasible")
            return point / min(arb(1), *(output.lower() for output in outputs)).sqrt()
        rows = matrix[self._basis, : len(point) // 2]
        misfits = (BALLS.array(self._targets) - outputs)[self._basis, None]
        change = enclosed_solution(BALLS.matmul(rows, rows.T), misfits)[:, 0] @ rows
        lift = 2 * norm_bound(change)  # added to u² and v² alike, it keeps both positive
        return np.sqrt(squares + lift + np.append(change, 0 * change))


def _fitted_labels(task: Samples) -> np.ndarray:
    """The least-squares outputs. As labels they change the loss by a constant, and can be met exactly."""
    basis = independent_rows(task.rows.T)
    if len(basis) == len(task.rows):
        return task.targets
    columns = rationals(task.rows[:, basis])
    matrix, weighted = rational_matrix(columns), rational_matrix(columns.T * task.shares)
    return entries(matrix * (weighted * matrix).solve(weighted * rational_matrix(task.targets)))[:, 0]
