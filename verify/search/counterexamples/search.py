"""The order in which points are tried, and how many of them at each effort."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from flint import ctx

from verify.claims import Claim
from verify.kernel import Counterexample, Rejected, refute

from .exact import PRECISION, Judge, Point
from .hunt import Budget, Hunt
from .shrinking import shortest, shrink
from .solver import model
from .space import vector_count
from .target import Setting, Target

BUDGETS = (
    Budget(draws=600, unclear=8, patience=1),
    Budget(draws=3000, unclear=60, patience=6, walkers=36, rounds=24, polished=3, nudges=300, z3=20_000),
    Budget(
        draws=12000, unclear=300, patience=20, walkers=90, rounds=70, polished=12, nudges=1500, z3=200_000
    ),
)
_LONG_SUM = 30


def find_counterexample(claim: Claim, effort: int, seed: int) -> Counterexample | None:
    """A simple counterexample that the kernel has confirmed, if one is found.

    `effort` is 0 (milliseconds), 1 (about 0.1 s) or 2 (about 1 s). It counts work, so results are repeatable.
    """
    if not claim.is_elementary:
        from ..models import counterexample
        from ..tactics.analysis import refuting

        found = refuting.counterexample(claim, effort, seed)
        return found if found or refuting.is_enough(claim) else counterexample(claim, effort, seed)
    if not claim.variables:
        with suppress(Rejected):
            return refute(claim, {})
        return None
    if effort >= _first_effort_with_sdp(claim):
        from ..certificates.worst_cases import find_worst_case

        if found := find_worst_case(claim):
            return found
    rng = np.random.default_rng([seed, effort])
    for setting in settings(claim, effort):
        if found := _search(claim, setting, BUDGETS[effort], rng):
            lower = (setting._replace(dimension=d) for d in range(1, setting.dimension))
            attempts = (_search(claim, simpler, BUDGETS[min(effort, 1)], rng) for simpler in lower)
            return next(filter(None, attempts), found)
    return None


def _first_effort_with_sdp(claim: Claim) -> float:
    """Loading the solver takes 0.2 s, but sampling seldom meets many hypotheses on vectors."""
    vectors = vector_count(claim.formulas)
    return math.inf if not vectors else 0 if vectors > 2 and len(claim.given) > 6 else 2


def settings(claim: Claim, effort: int) -> list[Setting]:
    most = max(1, vector_count(claim.formulas))
    if effort == 0:
        return [Setting(dimension) for dimension in range(min(most, 2), min(most, 3) + 1)]
    ordinary = Setting(min(most, 3), thorough=True, terms=(32, 30_000))
    climb = Setting(min(most, 3), terms=(300, 3000), climb=True)
    if effort == 1:
        return [climb, ordinary, ordinary._replace(dimension=min(most, 2), thorough=False, eliminate=False)]
    return [
        climb._replace(terms=(2000, 30_000)),
        ordinary._replace(dimension=min(most, 2), backwards=True, lures=3, terms=(150, 100_000)),
        ordinary._replace(dimension=min(most, 6), thorough=False),
        ordinary._replace(thorough=False, eliminate=False),
    ]


def _search(
    claim: Claim, setting: Setting, budget: Budget, rng: np.random.Generator
) -> Counterexample | None:
    with np.errstate(all="ignore"), ctx.workprec(PRECISION):
        judge = Judge(Target(claim, setting), budget.patience)
        for point in suspects(judge, setting, budget, rng):
            point = shortest(judge, point) if "sum" in claim.ops else point
            if found := judge.confirm(point):
                is_costly = "sum" in claim.ops and any(abs(place.offset) > _LONG_SUM for place in point)
                return found if is_costly else shrink(judge, point, found, rng)
            if judge.patience <= 0:
                break
    return None


def suspects(judge: Judge, setting: Setting, budget: Budget, rng: np.random.Generator) -> Iterator[Point]:
    if setting.climb:
        yield from Hunt(judge, budget, rng).climbed(budget.rounds // 2 + 6) if not judge.target.blind else ()
    elif setting.eliminate:
        yield from Hunt(judge, budget, rng)
    elif not judge.target.blind and (point := model(judge.target, budget.z3)) is not None:
        yield point
