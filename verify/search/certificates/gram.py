"""Certificates for vector goals in every dimension: multiples of hypotheses, plus squared norms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import islice

import numpy as np
from flint import fmpq

from verify.claims import Expr
from verify.claims.expr import ONE, add, call, compare, variables_of
from verify.kernel.clock import seconds_left
from verify.kernel.ratio import Ratio

from ..counterexamples.drawing import wildness
from ..counterexamples.sampling import Sample
from ..numbers import simplified
from .linear import squares
from .linear_goals import LinearGoal, Setting
from .premises import Gap, Summand
from .scaling import multiplier_units, scaled_multipliers
from .vertices import MAX_GAPS, Vertices

_MAX_VECTORS, _MAX_ALL_GAPS = 20, 400
_FEW_GAPS, _MAX_PRUNED_GAPS = 4, 60
_CANDIDATES, _SETTINGS, _VERTICES = 16, 3, 4


def gram_certificates(goal: LinearGoal) -> Iterator[list[Summand]]:
    """Sums that equal the target, and whose weights seem nonnegative. The cheapest searches come first."""
    if not is_small_enough(goal):
        return
    sample = parameter_sample(goal)

    @cache
    def may_hold(value: Ratio) -> bool:
        if value.constant is not None:
            return value.constant >= 0
        return not sample.violates(compare(goal.algebra.expr(Ratio(value.top * value.bottom)), ">="))

    def at_vertices(gaps: Sequence[Gap]) -> Iterator[list[Summand]]:
        return (_summands(goal, gaps, found) for found in islice(Vertices(goal, gaps, may_hold), _VERTICES))

    if len(goal.gaps) <= _FEW_GAPS:
        yield from at_vertices(goal.gaps)
    if units := multiplier_units(goal):
        if multipliers := scaled_multipliers(goal, units):
            yield _summands(goal, goal.gaps, multipliers)
    elif _FEW_GAPS < len(goal.gaps) <= _MAX_PRUNED_GAPS:
        generic = [s for s in settings(goal, sample) if len(set(s.values()) - {0, 1}) == len(s)]
        for order in (goal.gaps, goal.gaps[::-1]):
            if (needed := _needed(goal, order, generic[:_SETTINGS])) is None:
                return
            if len(needed) <= MAX_GAPS:
                yield from at_vertices(needed)


def is_small_enough(goal: LinearGoal) -> bool:
    return bool(goal.symbols) and len(goal.vectors) <= _MAX_VECTORS and len(goal.gaps) <= _MAX_ALL_GAPS


def parameter_sample(goal: LinearGoal) -> Sample:
    return Sample(goal.domain, variables_of(goal.algebra.atoms[index].expr for index in goal.parameters))


def settings(goal: LinearGoal, sample: Sample) -> list[Setting]:
    """Rational values of the parameters at or near sampled points, simplest first."""
    rows = [sample.values(goal.algebra.atoms[index].expr) for index in goal.parameters]
    points = np.array(rows).reshape(len(rows), sample.count)
    points = np.unique(points[:, np.isfinite(points).all(axis=0)], axis=1) if rows else np.zeros((0, 1))
    chosen = (
        np.unique(np.geomspace(1, points.shape[1], _CANDIDATES).astype(int)) - 1 if points.shape[1] else []
    )
    return [
        {
            i: fmpq(*simplified(Fraction(x), 8).as_integer_ratio())
            for i, x in zip(goal.parameters, point, strict=True)
        }
        for point in points.T[np.argsort(wildness(points), kind="stable")][chosen].tolist()
    ]


def _needed(goal: LinearGoal, gaps: Sequence[Gap], where: Sequence[Setting]) -> list[Gap] | None:
    """Gaps that suffice at these settings, none of which can be left out."""

    def suffice(some: Sequence[Gap]) -> bool:
        seconds_left()
        return all(goal.system(some, setting).solve() for setting in where)

    if not where or not suffice(gaps):
        return None
    kept = list(gaps)
    for gap in reversed(gaps):
        if suffice(fewer := [other for other in kept if other is not gap]):
            kept = fewer
    return kept


def _summands(goal: LinearGoal, gaps: Sequence[Gap], multipliers: Sequence[Ratio]) -> list[Summand]:
    pairs = list(zip(multipliers, gaps, strict=True))
    rest = goal.target - sum((m * gap.value for m, gap in pairs), goal.algebra.number(0))
    summands = [Summand(m, gap.expr, gap.is_equation) for m, gap in pairs]
    summands += [_squared_norm(goal, weight, row) for weight, row in squares(goal.matrix(rest))]
    return [s for s in (*summands, Summand(goal.constant(rest), ONE)) if s.weight.constant != 0]


def _squared_norm(goal: LinearGoal, weight: Ratio, row: Sequence[Ratio]) -> Summand:
    """Denominators move out of the norm, where they may cancel."""
    common = Ratio(reduce(lambda a, b: a * b / a.gcd(b), (entry.bottom for entry in row)))
    parts = [
        _times(goal, entry * common, v)
        for entry, v in zip(row, goal.vectors, strict=True)
        if entry.constant != 0
    ]
    return Summand(weight / common**2, call("norm", add(parts)) ** 2)


def _times(goal: LinearGoal, weight: Ratio, vector: Expr) -> Expr:
    return (
        -(goal.algebra.expr(-weight) * vector) if weight.leading < 0 else goal.algebra.expr(weight) * vector
    )
