"""The one semidefinite program behind every certificate, solved by Clarabel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .conic import minimise

Matrix = NDArray[np.float64]
_TOLERANCE, _MAX_ITERATIONS = 1e-11, 80


class Solution(NamedTuple):
    margin: float
    blocks: list[Matrix]
    #: Where the margin is 0, every solution is orthogonal to these.
    duals: list[Matrix]
    free: Matrix


def upper_entries(size: int) -> list[tuple[int, int]]:
    """The order in which a symmetric block's unknowns are listed."""
    return [(i, j) for j in range(size) for i in range(j + 1)]


def widest(equations: Matrix, sizes: Sequence[int], may_be_singular: int = 0) -> Solution | None:
    """Blocks of total trace 1 that solve homogeneous equations, with the largest least eigenvalue.

    The columns are the blocks' upper entries and then free unknowns. The first `may_be_singular` blocks do
    not count towards the margin.
    """
    import clarabel
    from scipy import sparse

    places = [(block, i == j) for block, size in enumerate(sizes) for i, j in upper_entries(size)]
    owner, diagonal = np.array(places).T
    count, width = len(places), equations.shape[1]
    scale = np.where(diagonal, 1, np.sqrt(2))
    norms = abs(equations).max(axis=1, keepdims=True, initial=1e-300)
    linear = np.vstack([np.pad(diagonal, (0, width - count)), _independent(equations / norms)])
    margin = sparse.csc_matrix((diagonal * (owner >= may_be_singular))[:, None], dtype=float)
    rows = sparse.bmat(
        [[sparse.csc_matrix(linear), None], [sparse.diags(-scale, shape=(count, width)), margin]]
    )
    cones = [clarabel.PSDTriangleConeT(n) if n > 1 else clarabel.NonnegativeConeT(1) for n in sizes]
    result = minimise(
        -np.eye(1, width + 1, width)[0],
        rows,
        np.eye(1, rows.shape[0])[0],
        [clarabel.ZeroConeT(len(linear)), *cones],
        _MAX_ITERATIONS,
        _TOLERANCE,
    )
    x, z = np.array(result.x), np.array(result.z)[len(linear) :]
    if "Infeasible" in str(result.status) or not (np.isfinite(x).all() and np.isfinite(z).all()):
        return None
    return Solution(x[-1], _blocks(x, sizes), _blocks(z / scale, sizes), x[count:-1])


def _independent(rows: Matrix) -> Matrix:
    """Enough of the rows to span them all. The solver stalls on equations that follow from others."""
    from scipy.linalg import qr

    triangle, order = qr(rows @ rows.T, mode="r", pivoting=True)
    return rows[np.sort(order[abs(triangle.diagonal()) > 1e-12 * abs(triangle[0, 0])])]


def _blocks(entries: Matrix, sizes: Sequence[int]) -> list[Matrix]:
    blocks, values = [np.empty((size, size)) for size in sizes], iter(entries)
    for block in blocks:
        for i, j in upper_entries(len(block)):
            block[i, j] = block[j, i] = next(values)
    return blocks
