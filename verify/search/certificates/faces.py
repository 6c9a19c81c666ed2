"""Write a polynomial exactly as a sum of known nonnegative polynomials times sums of squares.

A tight inequality has only singular solutions, which rounding would spoil. So the bases are first cut down
to the face on which all solutions lie; there the solution has room, and can be rounded.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from verify.kernel.ratio import Polynomial
from verify.matrices import echelon, null_space

from .linear import rational_span
from .semidefinite import Matrix, Solution, upper_entries, widest

_LEAST_MARGIN, _INFEASIBLE = 1e-9, -2e-7
_MAX_REDUCTIONS = 6
_DENOMINATORS = (1, 2, 6, 12, 60, 840, 10**4, 10**6, 10**9, 10**12)


class Block(NamedTuple):
    """Stands for `factor` times a sum of squares of combinations of `basis`."""

    factor: Polynomial
    basis: list[Polynomial]

    def orthogonal_to(self, rows: Sequence[Sequence[Any]]) -> Block:
        columns = null_space(fmpq_mat(rows)).transpose().tolist()
        combinations = [[c / next(filter(None, reversed(column))) for c in column] for column in columns]
        return Block(
            self.factor, [sum(c * b for c, b in zip(row, self.basis, strict=True)) for row in combinations]
        )


Normaliser = Callable[[Polynomial], Polynomial]


class System:
    """The equations that say that the blocks add up to `target` times a last, positive unknown."""

    def __init__(self, target: Polynomial, blocks: Sequence[Block], normal: Normaliser = lambda p: p) -> None:
        self.target, self.normal = target, normal
        self.blocks = [*blocks, Block(-target, [target**0])]
        self._read()
        while forced := self._forced_to_vanish():
            self.blocks = [
                Block(factor, [b for i, b in enumerate(basis) if (k, i, i) not in forced])
                for k, (factor, basis) in enumerate(self.blocks)
            ]
            self._read()
        #: The sum of the sizes' powers that a solver's time grows with.
        self.work = sum(len(upper_entries(len(basis))) ** 3 for _, basis in self.blocks)

    def _read(self) -> None:
        self._unknowns = [(k, i, j) for k, (_, b) in enumerate(self.blocks) for i, j in upper_entries(len(b))]
        rows: dict[object, dict[int, fmpq]] = defaultdict(dict)
        for column, (k, i, j) in enumerate(self._unknowns):
            factor, basis = self.blocks[k]
            for monomial, coefficient in self.normal(factor * basis[i] * basis[j]).terms():
                rows[monomial][column] = coefficient * (1 if i == j else 2)
        self._rows = list(rows.values())

    def _forced_to_vanish(self) -> set[tuple[int, int, int]]:
        """Diagonal entries that occur in an equation with nothing to cancel them."""
        forced = set()
        for row in self._rows:
            unknowns = [self._unknowns[column] for column in row]
            if all(i == j for _, i, j in unknowns) and len({c > 0 for c in row.values()}) == 1:
                forced.update(unknowns)
        return forced

    def solve(self) -> Solution | None:
        """A solution in floats, with an entry for each block, if there seems to be one."""
        if not (self._rows and self.blocks[-1].basis):
            return None
        equations = np.zeros((len(self._rows), len(self._unknowns)))
        for line, row in zip(equations, self._rows, strict=True):
            line[list(row)] = list(map(float, row.values()))
        found = widest(equations, [len(basis) for _, basis in self.blocks if basis])
        if found is None or found.margin < _INFEASIBLE or found.blocks[-1].item() < 1e-7:
            return None
        return found._replace(blocks=self._with_empty(found.blocks), duals=self._with_empty(found.duals))

    def _with_empty(self, matrices: list[Matrix]) -> list[Matrix]:
        rest = iter(matrices)
        return [next(rest) if basis else np.zeros((0, 0)) for _, basis in self.blocks]

    def rounded(self, found: Solution) -> list[fmpq_mat] | None:
        """The coarsest rounding that stays definite when the equations are made to hold exactly."""
        width = len(self._unknowns)
        equations = fmpq_mat(len(self._rows), width)
        for line, row in enumerate(self._rows):
            for column, coefficient in row.items():
                equations[line, column] = coefficient
        reduced, pivots = echelon(equations)
        values = [found.blocks[k][i, j] / found.blocks[-1].item() for k, i, j in self._unknowns]
        for denominator in _DENOMINATORS if width - 1 not in pivots else ():
            entries = [fmpq(round(x * denominator), denominator) for x in values]
            errors = reduced * fmpq_mat(width, 1, entries)
            for line, pivot in enumerate(pivots):
                entries[pivot] -= errors[line, 0]
            matrices = [fmpq_mat(len(basis), len(basis)) for _, basis in self.blocks]
            for (k, i, j), entry in zip(self._unknowns, entries, strict=True):
                matrices[k][i, j] = matrices[k][j, i] = entry
            if all(map(_is_definite, matrices)):
                return matrices[:-1]
        return None

    def faces(self, found: Solution) -> Iterator[System]:
        """Smaller systems that may have the same solutions, likeliest first."""
        spectra = [np.linalg.eigh(dual) for dual in found.duals]
        levels = np.sort(
            np.log(np.clip(np.concatenate([[0], *(values for values, _ in spectra)]), 1e-7, None))
        )
        for gap in np.argsort(-np.diff(levels))[:3]:
            threshold = np.exp(levels[gap : gap + 2].mean()) * 1.01
            kernels = [rational_span(vectors.T[values > threshold]) for values, vectors in spectra]
            if any(kernels) and None not in kernels and not kernels[-1]:
                pairs = zip(self.blocks[:-1], kernels, strict=False)
                yield System(
                    self.target, [b.orthogonal_to(rows) if rows else b for b, rows in pairs], self.normal
                )


def _is_definite(matrix: fmpq_mat) -> bool:
    """Going by floats: the kernel has the last word."""
    floats = np.array(list(map(float, matrix.entries()))).reshape(matrix.nrows(), matrix.ncols())
    return bool((np.linalg.eigvalsh(floats) > 1e-13).all())


def decompose(system: System) -> list[tuple[Block, fmpq_mat]] | None:
    """For each block, one with a smaller basis and a definite matrix on it, that add up to the target."""
    candidates: Iterator[System] = iter([system])
    for _ in range(_MAX_REDUCTIONS):
        solved = ((candidate, found) for candidate in candidates if (found := candidate.solve()))
        system, solution = next(solved, (system, None))
        if solution is None:
            return None
        if solution.margin > _LEAST_MARGIN and (matrices := system.rounded(solution)) is not None:
            return list(zip(system.blocks, matrices, strict=False))
        candidates = system.faces(solution)
    return None
