"""Find a few of many quadratic inequalities that imply another, by semidefinite programming."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import takewhile

import numpy as np

from ...certificates.semidefinite import upper_entries
from ...counterexamples.floats import Floats
from .forms import Form, Forms, NotQuadratic

#: How far short of a target, whose largest coefficient is 1, is put down to rounding.
_SHORTFALL = 3e-7
_MAX_SYMBOLS, _MAX_PRUNED = 24, 30


class Selection:
    """The `target` is to be nonnegative where the `gaps` are, and the vectors in `zeros` are 0."""

    def __init__(self, forms: Forms, target: Form, gaps: Sequence[Form], zeros: Sequence[Form]) -> None:
        everything = [target, *gaps]
        places = dict.fromkeys(place for form in everything for place in form)
        squared = sorted({n for place in places if len(place) == 2 for n in place})
        numbers = [n for n in squared if forms.symbols[n].term.is_scalar]
        vectors = [n for n in squared if n not in numbers]
        vectors += dict.fromkeys(n for form in zeros for [n] in form if n not in vectors)
        values = [place for place in places if len(place) == 1 and place[0] not in numbers]
        if len(vectors) + len(numbers) > _MAX_SYMBOLS:
            raise NotQuadratic
        #: Whether whatever follows from the gaps follows by adding multiples of them.
        self.is_exact = not numbers
        count = forms.parameters.count
        gram = np.zeros((count, len(everything), len(vectors), len(vectors)))
        moments = np.zeros((count, len(everything), len(numbers) + 1, len(numbers) + 1))
        linear = np.zeros((count, len(everything), len(values)))
        position = {n: i for group in (vectors, [-1, *numbers]) for i, n in enumerate(group)}
        for k, form in enumerate(everything):
            for place, coefficient in form.items():
                if place in values:
                    linear[:, k, values.index(place)] = coefficient
                else:
                    i, j = (position[n] for n in (*place, -1, -1)[:2])
                    block = gram if place and place[0] in vectors else moments
                    block[:, k, i, j] += coefficient / 2
                    block[:, k, j, i] += coefficient / 2
        equations = np.zeros((count, len(zeros), len(vectors)))
        for k, form in enumerate(zeros):
            for [n], coefficient in form.items():
                equations[:, k, position[n]] = coefficient
        settings = zip(linear, gram, moments, equations, strict=True)
        self._programs = [_Program(*parts) for parts in settings if all(np.isfinite(p).all() for p in parts)]
        self._generic = forms.parameters.generic
        if not self._programs:
            raise NotQuadratic

    def suffice(self, gaps: Collection[int]) -> bool:
        return all(program.suffice(gaps) for program in self._programs[: self._generic])

    def least(self, prices: dict[int, float]) -> list[dict[int, float]]:
        """At each generic setting that has some, the multipliers of the lowest total price."""
        found = (program.least(prices) for program in self._programs[: self._generic])
        return list(takewhile(bool, found))

    def needed(self, costs: dict[int, float]) -> list[int] | None:
        """Cheap ones among the gaps that have a cost, which seem to suffice, and none of which is idle."""
        kept: dict[int, float] = {}
        programs = []
        for n, program in enumerate(self._programs):
            found = kept if kept and program.suffice(kept) else program.cheapest(costs, kept)
            if found is None and n < self._generic:
                return None
            programs += [program] * (found is not None)
            kept = (found or {}) | kept
        for k in sorted(kept, key=lambda k: kept[k] / costs[k]) if len(kept) <= _MAX_PRUNED else ():
            if all(program.suffice([other for other in kept if other != k]) for program in programs):
                del kept[k]
        return sorted(kept)


class _Program:
    """At one setting. Each row of `_table` is a form: its values' coefficients, then its two matrices."""

    def __init__(self, linear: Floats, gram: Floats, moments: Floats, equations: Floats) -> None:
        from scipy.linalg import null_space

        if len(equations):
            basis = null_space(equations)
            gram = basis.T @ gram @ basis
        blocks = [block for block in (gram, moments) if block.shape[1]]
        self._values, self._sizes = linear.shape[1], [block.shape[1] for block in blocks]
        entries = [(block, i, j) for block in blocks for i, j in upper_entries(block.shape[1])]
        table = np.column_stack([linear, *(b[:, i, j] * (1 if i == j else 2**0.5) for b, i, j in entries)])
        self._scales = np.maximum(abs(table).max(axis=1), 1e-9)
        self._table = table / self._scales[:, None]
        self._identity = np.array([0] * self._values + [i == j for _, i, j in entries], dtype=float)

    def suffice(self, gaps: Collection[int]) -> bool:
        return self._solve(dict.fromkeys(gaps, 1e-10))[0] < _SHORTFALL

    def cheapest(self, costs: dict[int, float], kept: Collection[int]) -> dict[int, float] | None:
        """Multipliers, with the smallest left out. Gaps that are `kept` already cost next to nothing."""
        shortfall, found = self._solve({k: c * 1e-5 / (100 if k in kept else 1) for k, c in costs.items()})
        for least in (1e-3, 1e-5, 1e-7, 0) if shortfall < 1e-3 else ():
            if self.suffice(large := {k: size for k, size in found.items() if size > least or k in kept}):
                return large
        return None

    def least(self, prices: dict[int, float]) -> dict[int, float]:
        units = {k: self._scales[0] / self._scales[k + 1] for k in prices}
        largest = max(abs(price) * units[k] for k, price in prices.items())
        shortfall, found = self._solve({k: 1e-3 * p * units[k] / largest + 1e-12 for k, p in prices.items()})
        return {k: size * units[k] for k, size in found.items()} if shortfall < 1e-5 else {}

    def _solve(self, costs: dict[int, float]) -> tuple[float, dict[int, float]]:
        """How far the multipliers fall short of the target, when that costs 1; and those multipliers."""
        import clarabel

        from ...certificates.conic import minimise

        used, width = list(costs), len(costs) + 1
        columns = np.vstack([self._table[[k + 1 for k in used]], -self._identity]).T
        blocks = (clarabel.PSDTriangleConeT(n) for n in self._sizes)
        result = minimise(
            np.array([*costs.values(), 1.0]),
            np.vstack([-np.eye(width), columns]),
            np.concatenate([np.zeros(width), self._table[0]]),
            [clarabel.NonnegativeConeT(width), clarabel.ZeroConeT(self._values), *blocks],
            steps=60,
        )
        *found, shortfall = result.x
        is_solved = "Solved" in str(result.status)
        return shortfall if is_solved else np.inf, dict(zip(used, found, strict=True))
