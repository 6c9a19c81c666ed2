"""Multipliers as functions of the parameters, for goals with few hypotheses, by exact algebra alone.

What is left of the goal after subtracting the hypotheses must be a semidefinite form. At the edge of the
multipliers that achieve this, an entry or a pivot of that form vanishes: each such equation is tried in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from verify.claims.expr import variable
from verify.kernel.ratio import Ratio, by_powers, terms

from .linear import Square, eliminated
from .linear_goals import LinearGoal
from .premises import Gap

MAX_GAPS = 8
_MAX_NODES, _MAX_TERMS = 120, 300


class Vertices:
    """`may_hold` tells whether a function of the parameters seems to be nonnegative on their domain."""

    def __init__(self, goal: LinearGoal, gaps: Sequence[Gap], may_hold: Callable[[Ratio], bool]) -> None:
        self._goal, self._gaps, self._may_hold = goal, gaps, may_hold
        self._start = tuple(goal.algebra.normal(variable(f"#{i}")) for i in range(len(gaps)))
        self._unknowns = {unknown.generators[0] for unknown in self._start}
        self._seen: set[tuple[Ratio, ...]] = set()

    def __iter__(self) -> Iterator[Sequence[Ratio]]:
        return self._below(self._start)

    def _below(self, multipliers: tuple[Ratio, ...]) -> Iterator[Sequence[Ratio]]:
        if multipliers in self._seen or len(self._seen) >= _MAX_NODES:
            return
        self._seen.add(multipliers)
        equations = self._options(multipliers)
        if equations is None:
            return
        if all(map(self._is_known, multipliers)):
            yield multipliers
        for equation in equations:
            for index, value in self._solutions(equation):
                unknown = self._goal.algebra.gen(index)
                yield from self._below(
                    tuple(m + self._goal.slope(m, index) * (value - unknown) for m in multipliers)
                )

    def _is_known(self, value: Ratio) -> bool:
        return self._unknowns.isdisjoint(value.generators)

    def _options(self, multipliers: Sequence[Ratio]) -> list[Ratio] | None:
        """Quantities of which one is to be made 0 next, or None if these multipliers cannot work."""
        goal, pairs = self._goal, list(zip(multipliers, self._gaps, strict=True))
        rest = goal.target - sum((m * gap.value for m, gap in pairs), goal.algebra.number(0))
        forced = [goal.slope(rest, index) for index in goal.values]
        signed = [goal.constant(rest), *(m for m, gap in pairs if not gap.is_equation)]
        original = matrix = goal.matrix(rest)
        while (k := self._pivot(matrix, known=True)) is not None:
            signed.append(matrix[k][k])
            matrix = eliminated(matrix, k)
        forced += [entry for k, row in enumerate(matrix) if row[k].constant == 0 for entry in row]
        forced = [value for value in forced if value.constant != 0]
        if any(map(self._is_known, forced)) or not all(map(self._may_hold, filter(self._is_known, signed))):
            return None
        if forced:
            return [min(forced, key=lambda value: len(value.top))]
        entries = [entry for k, row in enumerate(original) for entry in row[: k + 1]]
        return list(dict.fromkeys([*entries, *signed, *multipliers, *self._pivots(matrix)]))

    def _pivot(self, matrix: Square, known: bool) -> int | None:
        usable = (
            k for k, row in enumerate(matrix) if row[k].constant != 0 and self._is_known(row[k]) == known
        )
        return min(usable, key=lambda k: len(matrix[k][k].top), default=None)

    def _pivots(self, matrix: Square) -> Iterator[Ratio]:
        """The later pivots, and the slopes that vanish where those are largest."""
        while (k := self._pivot(matrix, known=False)) is not None and len(matrix[k][k].top) <= _MAX_TERMS:
            pivot = matrix[k][k]
            yield pivot
            yield from (Ratio(pivot.top.derivative(index)) for index in sorted(self._unknowns))
            matrix = eliminated(matrix, k)

    def _solutions(self, equation: Ratio) -> Iterator[tuple[int, Ratio]]:
        """An unknown and its value, for each factor that is linear in the unknowns."""
        for factor, power in () if self._is_known(equation) else equation.factors:
            degree = max(
                sum(n for i, n in monomial if i in self._unknowns) for monomial, _ in terms(factor.top)
            )
            if power > 0 and degree == 1:
                options = ((i, by_powers(factor.top, i)) for i in factor.generators if i in self._unknowns)
                index, parts = min(options, key=lambda option: len(option[1][1].top))
                yield index, -parts.get(0, factor * 0) / parts[1]
