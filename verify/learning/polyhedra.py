"""Projection onto a polyhedron {θ : Zθ >= 1}, in float64 and in exact rationals.

Both go through the least-distance problem: the nonnegative combination of the rows (z_i, 1 - z_i·a)
nearest to (0, 1) gives the active rows. If it reaches (0, 1), it proves the polyhedron empty.
"""

from dataclasses import dataclass

import numpy as np
from flint import arb, fmpq, fmpq_mat

from verify.learning.arithmetic import norms, precision, to_float
from verify.learning.errors import InfeasibleError, PrecisionError
from verify.learning.exact import entries, floats, independent_rows, rational_matrix, rationals

MAX_CONDITION = 1e4
_ROUNDING = 2e-15
NOT_SEPARABLE = "the samples are not linearly separable, so no parameters give them all a positive margin"


def guess_multipliers(units: np.ndarray, shortfalls: np.ndarray) -> tuple[np.ndarray, float]:
    """Float64 weights of the least-distance problem, and its residual: about 0 if the set is empty."""
    from scipy.optimize import nnls

    system = np.concatenate([units.T, shortfalls[None] / shortfalls.max()])
    target = np.zeros(len(system))
    target[-1] = 1
    try:
        return nnls(system, target)
    except (RuntimeError, ValueError):
        raise PrecisionError("the least-distance problem did not converge in float64") from None


class Polyhedron:
    """Float64 projection. The affine map onto the last face is kept, as the next point often lands there."""

    def __init__(self, rows: np.ndarray) -> None:
        rows = floats(rows)
        self.levels = 1 / norms(rows)
        self.units = rows * self.levels[:, None]
        self._face: _Face | None = None

    def __call__(self, point: np.ndarray) -> np.ndarray:
        shortfalls = self.levels - self.units.dot(point)
        tolerance = _ROUNDING * point.dot(point) ** 0.5
        if shortfalls[shortfalls.argmax()] <= tolerance:
            return point
        if self._face is None or (step := self._face.step(shortfalls, tolerance)) is None:
            self._face = _Face(self.units, guess_multipliers(self.units, shortfalls)[0].nonzero()[0])
            if (step := self._face.step(shortfalls, tolerance)) is None:
                raise PrecisionError("the active rows are unclear in float64")
        return point + step


class _Face:
    """The rows that hold with equality, and the maps from their shortfalls to the step and multipliers."""

    def __init__(self, units: np.ndarray, active: np.ndarray) -> None:
        from scipy.linalg import lapack

        if not 0 < len(active) <= units.shape[1]:
            raise PrecisionError("the polyhedron is empty or nearly so")
        packed, reflectors, _, _ = lapack.dgeqrf(units[active].T)
        inverse, singular = lapack.dtrtri(np.triu(packed[: len(active)]))
        if singular or not np.abs(inverse).max() < MAX_CONDITION:
            raise PrecisionError("the active rows are nearly dependent")
        self._units, self._active = units, active
        self._to_step = lapack.dorgqr(packed, reflectors)[0].dot(inverse.T)
        self._to_multipliers = inverse.dot(inverse.T)

    def step(self, shortfalls: np.ndarray, tolerance: float) -> np.ndarray | None:
        """The move onto this face, if that is the projection."""
        wanted = shortfalls[self._active]
        multipliers = self._to_multipliers.dot(wanted)
        if not multipliers[multipliers.argmin()] >= -tolerance:
            return None
        step = self._to_step.dot(wanted)
        left = shortfalls - self._units.dot(step)
        worst = left[left.argmax()]
        return step if worst <= tolerance or worst <= tolerance + 8 * _ROUNDING * norms(step) else None


@dataclass(frozen=True)
class LeastDistance:
    """The exact shortest step into the polyhedron, or None if it is empty.

    `support` lists the rows with positive multipliers; for an empty polyhedron, rows of which a positive
    combination vanishes.
    """

    step: np.ndarray | None
    support: list[int]


def least_distance(rows: np.ndarray, shortfalls: np.ndarray, guess: list[int] | None = None) -> LeastDistance:
    """The shortest step with `rows @ step >= shortfalls`, by Lawson and Hanson's method in rationals.

    It starts from a float64 guess of the support, so that one exact solve is usually enough.
    """
    if not (shortfalls > 0).any():
        return LeastDistance(rationals(np.zeros(rows.shape[1])), [])
    columns = np.column_stack([rationals(rows), rationals(shortfalls)])
    matrix = rational_matrix(columns)
    guess = _guess_support(rows, columns[:, -1]) if guess is None else guess
    weights = {guess[index]: fmpq(0) for index in independent_rows(columns[guess])}
    while True:
        weights = _positive_fit(columns, weights)
        support = list(weights)
        mix = fmpq_mat(len(support), 1, list(weights.values()))
        residual = rational_matrix(columns[support].T) * mix
        residual[rows.shape[1], 0] -= 1
        slopes = (matrix * residual).entries()
        if not (violated := [index for index, slope in enumerate(slopes) if slope < 0]):
            *direction, last = residual.entries()
            return LeastDistance(np.array(direction, dtype=object) / -last if last else None, sorted(support))
        with precision(53):
            weights[min(violated, key=lambda index: arb(slopes[index]).mid())] = fmpq(0)


def _guess_support(rows: np.ndarray, shortfalls: np.ndarray) -> list[int]:
    try:
        with np.errstate(all="ignore"):
            lengths = norms(floats(rows))
            scaled = np.array([to_float(value) for value in shortfalls / shortfalls.max()]) / lengths
            return guess_multipliers(floats(rows) / lengths[:, None], scaled)[0].nonzero()[0].tolist()
    except PrecisionError:
        return []


def _positive_fit(columns: np.ndarray, weights: dict[int, fmpq]) -> dict[int, fmpq]:
    """Move the weights towards their least-squares values, dropping each that reaches 0 on the way."""
    while weights:
        chosen = columns[list(weights)]
        matrix = rational_matrix(chosen)
        best = entries((matrix * matrix.transpose()).solve(rational_matrix(chosen[:, -1])))[:, 0]
        pairs = dict(zip(weights, zip(weights.values(), best, strict=True), strict=True))
        blocked = {
            index: old / (old - new) if old else old for index, (old, new) in pairs.items() if new <= 0
        }
        if not blocked:
            return dict(zip(weights, best, strict=True))
        length = min(blocked.values())
        weights = {
            i: old + length * (new - old) for i, (old, new) in pairs.items() if blocked.get(i) != length
        }
    return weights


def project_exactly(rows: np.ndarray, point: np.ndarray) -> np.ndarray:
    """The exact projection of a rational point."""
    margins = entries(rational_matrix(rows) * rational_matrix(point))[:, 0]
    step = least_distance(rows, 1 - margins).step
    if step is None:
        raise InfeasibleError(NOT_SEPARABLE)
    return rationals(point) + step
