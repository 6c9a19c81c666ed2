"""Find a few linear and second-order conditions that cannot hold together, in floating point."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...certificates.conic import minimise

#: A coefficient for each unknown, and for CONSTANT.
Row = dict[int, float]
CONSTANT, _SLACK = -1, -2
_LEAST_CONFLICT, _LEAST_SHARE, _LEAST_COST, _RANGE = 1e-7, 1e-3, 1e-3, 1e4


class Cone(NamedTuple):
    """One row a says that a >= 0, and three say that b**2 <= a*c with a, c >= 0."""

    rows: Sequence[Row]
    cost: float


def in_conflict(cones: Sequence[Cone]) -> list[int]:
    """The places of those with a cost. Each is loosened by its cost times one slack, which is minimised."""
    import clarabel
    from scipy import sparse

    rows: list[Row] = []
    starts, kinds = {}, []
    for n, (own, cost) in enumerate(cones):
        if scale := max((abs(c) for row in own for c in row.values()), default=0):
            starts[n] = len(rows)
            first, *others = _as_a_norm(own)
            rows += [{i: c / scale for i, c in row.items()} for row in (first, *others)]
            rows[starts[n]][_SLACK] = cost or _LEAST_COST
            kinds.append(clarabel.SecondOrderConeT(3) if others else clarabel.NonnegativeConeT(1))
    columns = {i: n for n, i in enumerate(dict.fromkeys([_SLACK, *(i for r in rows for i in r if i >= 0)]))}
    bounds = [{i: s / _RANGE, CONSTANT: 1.0} for i in columns if i >= 0 for s in (1, -1)]
    rows += [*bounds, {_SLACK: 1, CONSTANT: 1}]
    values, *places = zip(
        *((-c, r, columns[i]) for r, row in enumerate(rows) for i, c in row.items() if i in columns),
        strict=True,
    )
    result = minimise(
        [1.0] + [0.0] * (len(columns) - 1),
        sparse.csc_matrix((values, places), (len(rows), len(columns)), float),
        [row.get(CONSTANT, 0.0) for row in rows],
        [*kinds, clarabel.NonnegativeConeT(len(bounds) + 1)],
        steps=40,
    )
    if not result.x[0] > _LEAST_CONFLICT:
        return []
    duals = result.z
    shares = {n: duals[start] for n, start in starts.items() if cones[n].cost}
    least = max(_LEAST_SHARE * max(shares.values(), default=0), _LEAST_CONFLICT)
    return [n for n, share in shares.items() if share > least]


def _as_a_norm(rows: Sequence[Row]) -> list[Row]:
    """Rows of which the first is at least the length of the others."""
    if len(rows) == 1:
        return list(rows)
    a, b, c = rows
    outer = [{i: a.get(i, 0) + s * c.get(i, 0) for i in {*a, *c}} for s in (1, -1)]
    return [*outer, {i: 2 * x for i, x in b.items()}]
