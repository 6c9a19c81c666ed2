"""The exact split of a data set into its separable part D_c and its inseparable part D_s.

Rows with a vanishing positive combination are inseparable, and so is every row in their span S. Such rows
are peeled off until the rest has a separator orthogonal to S. Float64 proposes each combination and the
separator; rational arithmetic decides, and takes over the search where float64 cannot see the margin.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, fmpq_mat

from verify.learning.arithmetic import BALLS, norms, precision
from verify.learning.errors import PrecisionError
from verify.learning.exact import entries, floats, independent_rows, rational_matrix, rationals
from verify.learning.polyhedra import guess_multipliers, least_distance
from verify.learning.samples import read_samples
from verify.matrices import null_space


@dataclass(frozen=True)
class Decomposition:
    """Sorted row indices of D_c and D_s, and of rows of D_s that are a basis of S."""

    separable: list[int]
    inseparable: list[int]
    basis: list[int]


@dataclass(frozen=True)
class Split:
    """The same for distinct samples: a mask of D_s, rows that span S, and a basis of its complement."""

    inseparable: np.ndarray
    basis: list[int]
    complement: fmpq_mat

    def rotate(self, rows: np.ndarray, bits: int) -> tuple[np.ndarray, np.ndarray]:
        """Balls around an orthonormal frame whose first vectors span S, and around the rows in that frame.

        They are good to `bits` bits, and the rows of D_s get exact zeros outside S.
        """
        wanted = bits
        while True:
            bits = 2 * bits + 4 * rows.shape[1]
            with precision(bits):
                frame = BALLS.array(np.vstack([rationals(rows[self.basis]), entries(self.complement).T]))
                for index, vector in enumerate(frame):
                    vector /= norms(vector)
                    frame[index + 1 :] -= np.outer(frame[index + 1 :] @ vector, vector)
                if all(ball.is_finite() and ball.rad() < arb(2) ** (-56 - wanted) for ball in frame.flat):
                    rotated = BALLS.matmul(BALLS.array(rows), frame.T)
                    rotated[self.inseparable, len(self.basis) :] = arb(0)
                    return frame, rotated


def decompose(X: Any, y: Any) -> Decomposition:
    """Split the rows into D_c, which some direction separates at no cost to any row, and D_s."""
    samples = read_samples(X, y)
    split = split_rows(samples.rows)
    inseparable = split.inseparable[samples.origin]
    return Decomposition(
        separable=np.flatnonzero(~inseparable).tolist(),
        inseparable=np.flatnonzero(inseparable).tolist(),
        basis=sorted(int(np.argmax(samples.origin == index)) for index in split.basis),
    )


def split_rows(rows: np.ndarray) -> Split:
    """The split of the signed rows y_i x_i."""
    basis: list[int] = []
    rest = np.flatnonzero((rows != 0).any(axis=1))
    complement = rational_matrix(np.eye(rows.shape[1]))
    while rest.size and (cycle := _vanishing_combination(rows[rest], complement)):
        spanning = basis + rest[cycle].tolist()
        basis = [spanning[index] for index in independent_rows(rows[spanning])]
        complement = null_space(rational_matrix(rows[basis]))
        rest = rest[_outside_span(rows[rest], complement)]
    inseparable = np.ones(len(rows), dtype=bool)
    inseparable[rest] = False
    return Split(inseparable, basis, complement)


def _float_columns(matrix: fmpq_mat) -> tuple[np.ndarray, np.ndarray]:
    """The columns scaled to have largest entry 1, in float64, and the exact scales."""
    columns = entries(matrix)
    scales = np.abs(columns).max(axis=0)
    return floats(columns / scales), scales


def _certain_signs(rows: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """The signs of `rows @ directions`, or 0 where rounding (of the inputs too) could have changed them."""
    rows = floats(rows)
    with np.errstate(all="ignore"):
        products = rows @ directions
        noise = np.abs(rows) @ (np.abs(directions) + 1e-290) * (rows.shape[1] + 4) * 2.0**-51 + 1e-290
        return np.where(np.abs(products) > noise, np.sign(products), 0)


def _outside_span(rows: np.ndarray, complement: fmpq_mat) -> np.ndarray:
    """Which rows have a nonzero part in the complement."""
    if complement.ncols() == 0:
        return np.zeros(len(rows), dtype=bool)
    outside = np.count_nonzero(_certain_signs(rows, _float_columns(complement)[0]), axis=1) > 0
    parts = rational_matrix(rows[~outside]) * complement
    if parts != fmpq_mat(parts.nrows(), parts.ncols()):
        outside[~outside] = (entries(parts) != 0).any(axis=1)
    return outside


def _vanishing_combination(rows: np.ndarray, complement: fmpq_mat) -> list[int]:
    """Rows of which a positive combination lies in S; none if the complement separates them all."""
    try:
        with np.errstate(all="ignore"):
            guess, separator = _guess(rows, complement)
    except PrecisionError:
        guess, separator = [], None
    if separator is not None and (_certain_signs(rows, _float_columns(separator)[0]) > 0).all():
        return []
    if guess:
        kernel = entries(null_space((rational_matrix(rows[guess]) * complement).transpose()))
        if kernel.shape[1] == 1 and ((kernel >= 0).all() or (kernel <= 0).all()):
            return [index for index, weight in zip(guess, kernel[:, 0], strict=True) if weight]
    found = least_distance(entries(rational_matrix(rows) * complement), np.ones(len(rows)), guess)
    return found.support if found.step is None else []


def _guess(rows: np.ndarray, complement: fmpq_mat) -> tuple[list[int], fmpq_mat | None]:
    """The rows that float64 finds hardest to separate, and an exact candidate for a separator."""
    columns, scales = _float_columns(complement)
    axes, triangle = np.linalg.qr(columns)
    parts = floats(rows) @ axes
    units = parts / norms(parts)[:, None]
    weights, residual = guess_multipliers(units, np.ones(len(rows)))
    support = np.flatnonzero(weights > 1e-13 * weights.max()).tolist()
    if residual < 1e-12:
        return support, None
    direction = np.linalg.lstsq(units[support], np.ones(len(support)))[0]
    coordinates = np.linalg.lstsq(triangle, direction)[0]
    if not coordinates.any():
        return support, None
    return support, complement * rational_matrix(rationals(coordinates) / scales)
