"""Steps of the linear model that have rational solutions: projections, and ridge regression.

Each is nonexpansive, so the error of the previous iterate carries over unchanged.
"""

import numpy as np
from flint import arb, ctx, fmpq

from verify.claims.lazy import lazy
from verify.learning.arithmetic import BALLS, enclosed_solution, norm_bound, to_float
from verify.learning.continual.steps import Enclosure
from verify.learning.errors import InfeasibleError, PrecisionError
from verify.learning.exact import floats, independent_rows, rational_matrix, rationals
from verify.learning.polyhedra import MAX_CONDITION, Polyhedron, project_exactly
from verify.learning.samples import Samples


def advance(previous: Enclosure, image: np.ndarray) -> Enclosure:
    """The enclosure after a nonexpansive step, given balls around the image of the previous centre."""
    centre = BALLS.mid(image)
    return Enclosure(
        centre, (previous.radius + norm_bound(image - centre)).upper(), np.zeros_like(previous.zeros)
    )


class MarginProjection:
    """Algorithm 2 for classification."""

    def __init__(self, task: Samples) -> None:
        self._rows = task.rows
        self.estimate = Polyhedron(task.rows)

    @lazy
    def _exact_rows(self) -> np.ndarray:
        return rationals(self._rows)

    def enclose(self, previous: Enclosure) -> Enclosure:
        point = np.array([entry.fmpq() for entry in previous.centre], dtype=object)
        return advance(previous, BALLS.array(project_exactly(self._exact_rows, point)))


def realizable_basis(task: Samples) -> list[int]:
    """Independent rows whose equations imply all the others. Raises if the equations contradict."""
    basis = independent_rows(task.rows)
    if len(basis) < len(task.rows):
        system = np.column_stack([rationals(task.rows), rationals(task.targets)])
        if rational_matrix(system).rank() > len(basis):
            raise InfeasibleError(
                "the samples are not realizable: no parameters fit them all exactly "
                "(floats are taken exactly, so give labels of dependent rows as integers or fractions)"
            )
    return basis


class LeastSquares:
    """Algorithm 1 for regression, and with λ = 0 Algorithm 2: the step is a fixed matrix times the misfit."""

    def __init__(self, task: Samples, lam: fmpq) -> None:
        self._task, self._lam = task, lam
        self._rows, self._targets = floats(task.rows), floats(task.targets)
        self._gains: dict[int, np.ndarray] = {}

    @lazy
    def _basis(self) -> list[int]:
        return independent_rows(self._task.rows) if self._lam else realizable_basis(self._task)

    @lazy
    def _float_gain(self) -> np.ndarray:
        roots = np.sqrt(self._task.float_shares)
        left, values, right = np.linalg.svd(self._rows * roots[:, None], full_matrices=False)
        clear = values * MAX_CONDITION > values[0]
        if clear.sum() < (len(values) if self._lam else len(roots)) and clear.sum() != len(self._basis):
            raise PrecisionError("the rows are nearly dependent")
        factors = values[clear] / (values[clear] ** 2 + to_float(self._lam))
        return (right[clear].T * factors) @ (left[:, clear].T * roots)

    def estimate(self, point: np.ndarray) -> np.ndarray:
        return point + self._float_gain.dot(self._targets - self._rows.dot(point))

    def enclose(self, previous: Enclosure) -> Enclosure:
        if not self._basis:
            return previous
        rows = BALLS.array(self._task.rows)
        if ctx.prec not in self._gains:
            self._gains[ctx.prec] = self._gain(rows)
        misfit = BALLS.array(self._task.targets) - rows @ previous.centre
        return advance(previous, previous.centre + self._gains[ctx.prec] @ misfit)

    def _gain(self, rows: np.ndarray) -> np.ndarray:
        """The step lies in the span of the rows, where the normal equations stay regular as λ falls to 0."""
        span = rows[self._basis]
        overlaps = BALLS.matmul(span, rows.T)
        weighted = overlaps * BALLS.array(self._task.shares)
        normal = BALLS.matmul(weighted, overlaps.T) + overlaps[:, self._basis] * arb(self._lam)
        return BALLS.matmul(span.T, enclosed_solution(normal, weighted))
