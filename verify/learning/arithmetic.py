"""The two arithmetics that solvers run in: float64, and Arb balls at the current precision.

Both hold their numbers in NumPy arrays, so that each solver is written once.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from verify.learning.errors import PrecisionError
from verify.learning.exact import entries, floats

_PRECISION_LOCK = threading.RLock()
_PRUNED_FROM = 10_000
_NEGLIGIBLE = 1e-22
_to_balls = np.frompyfunc(arb, 1, 1)
_midpoints = np.frompyfunc(lambda value: arb(value).mid(), 1, 1)


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb at this precision. All threads share that setting, so they take turns."""
    with _PRECISION_LOCK, ctx.workprec(bits):
        yield


def to_float(number: fmpq) -> float:
    """A rational of any size in float64: 0 if it underflows, and infinite if it overflows."""
    with precision(128):
        return float(arb(number))


def float_log(number: fmpq) -> float:
    """The logarithm of a positive rational of any size."""
    with precision(128):
        return float(arb(number).log())


class Floats:
    """Float64 arrays."""

    bits, epsilon = 53, 2.0**-52
    array = staticmethod(floats)
    matmul = staticmethod(np.matmul)

    @staticmethod
    def mid(values: Any) -> Any:
        return values

    @staticmethod
    def gram(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Σ weight_i row_i row_i', for nonnegative weights. In a large sum, negligible terms are left out."""
        if rows.size < _PRUNED_FROM:
            return (rows.T * weights).dot(rows)
        kept = np.flatnonzero(weights > _NEGLIGIBLE * weights.max())
        scaled = rows[kept]
        scaled *= np.sqrt(weights[kept, None])
        return scaled.T @ scaled

    @staticmethod
    def solve(matrix: np.ndarray, right: np.ndarray) -> np.ndarray:
        """An approximate solution for a matrix of right sides, or for a stack of such systems."""
        if matrix.ndim == 2:
            import scipy.linalg  # on small systems, its bare LAPACK call is three times as fast

            *_, solution, singular = scipy.linalg.lapack.dgesv(matrix, right)
            if not singular:
                return solution
        try:
            return np.linalg.solve(matrix, right)
        except np.linalg.LinAlgError:
            raise PrecisionError("a linear system is singular in float64") from None


class Balls:
    """Object arrays of `arb`. Every operation but `mid` and `solve` encloses the exact result."""

    array = staticmethod(_to_balls)
    mid = staticmethod(_midpoints)

    @property
    def bits(self) -> int:
        return ctx.prec

    @property
    def epsilon(self) -> arb:
        return arb(2) ** (8 - ctx.prec)

    @staticmethod
    def matmul(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        if left.ndim == 3:
            return np.stack([Balls.matmul(matrix, right) for matrix in left])
        return entries(ball_matrix(left) * ball_matrix(right))

    @staticmethod
    def gram(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return Balls.matmul(rows.T * weights, rows)

    @staticmethod
    def solve(matrix: np.ndarray, right: np.ndarray) -> np.ndarray:
        """An approximate solution for a matrix of right sides, or for a stack of such systems."""
        if matrix.ndim == 3:
            return np.stack([Balls.solve(*system) for system in zip(matrix, right, strict=True)])
        return enclosed_solution(matrix, right, algorithm="approx")


Arithmetic = Floats | Balls
FLOATS = Floats()
BALLS = Balls()


def ball_matrix(array: np.ndarray) -> arb_mat:
    """A two-dimensional array as a FLINT matrix of balls."""
    return arb_mat(*array.shape, array.ravel().tolist())


def enclosed_solution(matrix: np.ndarray, right: np.ndarray, algorithm: str = "precond") -> np.ndarray:
    """Balls around the solution of every linear system inside the given balls."""
    try:
        return entries(ball_matrix(matrix).solve(ball_matrix(right), algorithm=algorithm))
    except ZeroDivisionError:
        raise PrecisionError(f"a linear system is singular at {ctx.prec} bits") from None


def inner(left: np.ndarray, right: np.ndarray) -> Any:
    """Inner products along the last axis, in either arithmetic."""
    return np.vecdot(left, right) if left.dtype == right.dtype == float else (left * right).sum(axis=-1)


def norms(vectors: np.ndarray) -> Any:
    """Euclidean lengths along the last axis, in either arithmetic. For balls near 0 use `norm_bound`."""
    return np.sqrt(inner(vectors, vectors))


def norm_bound(vector: np.ndarray) -> arb:
    """An exact upper bound on the length of every vector in the balls; infinite if one is undefined."""
    total = arb(0)
    for ball in vector:
        size = arb(ball).abs_upper()
        total += size * size
    return total.sqrt().upper() if total.is_finite() else arb("inf")


def widen(values: np.ndarray, radius: arb) -> np.ndarray:
    """Each ball, enlarged by the radius."""
    return values + arb(0, arb(radius).abs_upper())
