"""Multipliers for goals with many hypotheses, whose parameters are only units of measurement."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from flint import fmpq, fmpq_mat

from verify.kernel.ratio import Monomial, Ratio, fraction, terms
from verify.matrices import echelon

from .faces import decompose
from .linear_goals import LinearGoal


def scaled_multipliers(goal: LinearGoal, units: Sequence[Ratio]) -> list[Ratio] | None:
    """Solve with every parameter 1, and give each multiplier its unit."""
    solved = decompose(goal.system(goal.gaps, dict.fromkeys(goal.parameters, fmpq(1))))
    if not solved:
        return None
    numbers = [fraction(matrix[0, 0]) if matrix.nrows() else 0 for _, matrix in solved]
    negatives = iter(numbers[len(goal.gaps) :])
    return [
        unit * (number - (next(negatives) if gap.is_equation else 0))
        for gap, unit, number in zip(goal.gaps, units, numbers, strict=False)
    ]


def multiplier_units(goal: LinearGoal) -> list[Ratio] | None:
    """For each gap, the product of powers of parameters that has the dimension of the target over the gap.

    The unknowns are the dimensions of the forms, vectors and values; a column for each parameter follows.
    """
    atoms, forms = goal.algebra.atoms, [goal.target, *(gap.value for gap in goal.gaps)]
    names = [*range(len(forms)), *goal.symbols, *(atoms[index].expr for index in goal.parameters)]
    column = {name: i for i, name in enumerate(names)}

    def dimension(monomial: Monomial) -> list[int]:
        row = [0] * len(names)
        for index, power in monomial:
            for name in atoms[index].expr.args if index in goal.dots else [atoms[index].expr]:
                row[column[name]] += power
        return row

    rows = []
    for k, form in enumerate(forms):
        below = dimension(terms(form.bottom)[0][0])
        for is_top, part in ((1, form.top), (0, form.bottom)):
            for monomial, _ in terms(part):
                rows.append([a - b for a, b in zip(dimension(monomial), below, strict=True)])
                rows[-1][k] = -is_top
    reduced, pivots = echelon(fmpq_mat(rows))
    first = len(names) - len(goal.parameters)
    if pivots[-1] >= first:  # the parameters' dimensions are tied, so some ratio of them matters
        return None
    powers = [[reduced[k, j] - reduced[0, j] for j in range(first, len(names))] for k in range(1, len(forms))]
    if any(power.q != 1 for row in powers for power in row):
        return None
    bases = list(map(goal.algebra.gen, goal.parameters))
    return [
        prod((b ** int(n.p) for b, n in zip(bases, row, strict=True)), start=goal.algebra.one)
        for row in powers
    ]
