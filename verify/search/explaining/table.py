"""Weights with which polynomials cancel: proposed by nonnegative least squares, and then made exact."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from flint import fmpq, fmpq_mat

from verify.matrices import echelon


class Table:
    """Polynomials as columns of monomials with their coefficients. Each says if it is strictly positive."""

    def __init__(self, columns: Sequence[tuple[bool, Iterable[tuple[Hashable, fmpq]]]]) -> None:
        rows: dict[Hashable, int] = {None: 0}
        self._exact = [
            {0: fmpq(int(is_strict))} | {rows.setdefault(m, len(rows)): c for m, c in entries}
            for is_strict, entries in columns
        ]
        self._height, self.size = len(rows), len(rows) * len(columns)

    def cancelling(self) -> dict[int, fmpq] | None:
        """Weights for some columns, none negative, with which they add up to 0 and a strict one counts."""
        from scipy.optimize import nnls

        exact, height = self._exact, self._height
        matrix, target = np.zeros((height, len(exact))), np.eye(1, height)[0]
        for j, entries in enumerate(exact):
            matrix[list(entries), j] = list(map(float, entries.values()))
        matrix /= np.abs(matrix).max(axis=1, keepdims=True)
        # Of columns that serve equally well the first is taken, and not the one that rounding favours.
        lengths = np.linalg.norm(matrix, axis=0) * (1 + 1e-3 * np.log(np.arange(2, len(exact) + 2)))
        try:
            weights, residual = nnls(matrix / lengths, target)
        except RuntimeError:  # too many iterations
            return None
        if residual > 1e-8:
            return None
        support = sorted(np.flatnonzero(weights > 1e-11).tolist(), key=lambda j: -weights[j])
        system = fmpq_mat(height, len(support) + 1)
        system[0, len(support)] = 1
        for place, j in enumerate(support):
            for row, c in exact[j].items():
                system[row, place] = c
        reduced, pivots = echelon(system)
        if len(support) in pivots:
            return None
        values = {support[p]: reduced[row, len(support)] for row, p in enumerate(pivots)}
        return values if min(values.values()) >= 0 else None
