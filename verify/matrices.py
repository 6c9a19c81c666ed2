"""Echelon forms and null spaces of FLINT's exact matrices."""

from __future__ import annotations

from functools import reduce
from typing import Any

from flint import fmpq_mat, fmpz


def echelon(matrix: Any) -> tuple[Any, list[int]]:
    """The reduced row echelon form, and the column of each row's pivot.

    For an integer matrix, which is quicker, the form is scaled to have integer entries.
    """
    reduced, *_, rank = matrix.rref()
    pivots, column = [], 0
    for row in range(rank):
        while not reduced[row, column]:
            column += 1
        pivots.append(column)
    return reduced, pivots


def null_space(matrix: fmpq_mat) -> fmpq_mat:
    """Columns of coprime integers that are a basis of the kernel. Each ends at its own free variable."""
    basis, nullity = matrix.numer_denom()[0].nullspace()
    scaled = []
    for column in basis.transpose().tolist()[:nullity]:
        divisor = reduce(fmpz.gcd, column, fmpz(0))
        scaled += [entry // divisor for entry in column]
    return fmpq_mat(nullity, matrix.ncols(), scaled).transpose()
