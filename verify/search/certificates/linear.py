"""Exact linear algebra: completing squares, and recognising rational subspaces."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import fmpq

from verify.kernel.ratio import Ratio

from ..numbers import convergents
from .semidefinite import Matrix

_MAX_ERROR, _SURPRISE = 2e-3, 0.02


def rational_span(vectors: Matrix) -> list[list[fmpq]] | None:
    """Short rational rows that span nearly the same space as the independent rows given, if there are any."""
    rows = vectors.copy()
    for k in range(len(rows)):
        row, column = divmod(int(abs(rows[k:]).argmax()), rows.shape[1])
        rows[[k, k + row]] = rows[[k + row, k]]
        pivot = rows[k] / rows[k, column]
        rows -= np.outer(rows[:, column], pivot)
        rows[k] = pivot
    recognised = [[_recognise(x) for x in row] for row in rows.tolist()]
    return None if any(x is None for row in recognised for x in row) else recognised


def _recognise(x: float) -> fmpq | None:
    """A fraction that is much nearer to `x` than one of its length has any right to be."""
    for near in convergents(Fraction(x)):
        if near.denominator > 5000:
            break
        if abs(x - near) < min(_MAX_ERROR, _SURPRISE / near.denominator**2):
            return fmpq(near.numerator, near.denominator)
    return None


Square = list[list[Ratio]]


def eliminated(matrix: Square, k: int) -> Square:
    """What is left of a symmetric matrix once the square with pivot `k` is taken out."""
    row = [entry / matrix[k][k] for entry in matrix[k]]
    return [
        line if line[k].constant == 0 else [entry - line[k] * r for entry, r in zip(line, row, strict=True)]
        for line in matrix
    ]


def squares(matrix: Square) -> Iterator[tuple[Ratio, list[Ratio]]]:
    """Weights and rows whose weighted squares add up to the quadratic form, if it is semidefinite."""
    while pivots := [k for k, row in enumerate(matrix) if row[k].constant != 0]:
        k = min(pivots, key=lambda k: len(matrix[k][k].top))
        yield matrix[k][k], [entry / matrix[k][k] for entry in matrix[k]]
        matrix = eliminated(matrix, k)
