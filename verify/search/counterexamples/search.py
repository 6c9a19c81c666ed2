"""The order in which points are tried, and how many of them at each effort."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from flint import ctx

from verify.claims import Claim
from verify.kernel import Counterexample, Rejected, refute

from .descent import descend
from .drawing import EXTREME, MODERATE, draw, tamest_first
from .exact import PRECISION, Judge, Point
from .floats import Floats
from .polishing import newton, nudged
from .shrinking import shrink
from .solver import model
from .space import vector_count
from .target import Setting, Target


class Budget(NamedTuple):
    """How many of each thing to try, for a claim of ordinary size."""

    draws: int
    #: Points that floats could not judge.
    unclear: int
    #: Kernel checks that may come to nothing.
    patience: int
    walkers: int = 0
    rounds: int = 0
    polished: int = 0
    nudges: int = 0
    z3: int = 0

    def scaled(self, size: int) -> Budget:
        share = min(1.0, _ORDINARY_SIZE / size)
        few = {name: int(np.ceil(getattr(self, name) * share)) for name in ("unclear", "nudges", "polished")}
        return self._replace(draws=int(self.draws * share**0.5), rounds=int(self.rounds * share**0.5), **few)


_ORDINARY_SIZE = 60
BUDGETS = (
    Budget(draws=600, unclear=8, patience=1),
    Budget(draws=3000, unclear=60, patience=6, walkers=36, rounds=24, polished=3, nudges=300, z3=20_000),
    Budget(
        draws=12000, unclear=300, patience=20, walkers=90, rounds=70, polished=12, nudges=1500, z3=200_000
    ),
)
_MAX_POLISHED_COORDINATES = 8


def find_counterexample(claim: Claim, effort: int, seed: int) -> Counterexample | None:
    """A simple counterexample that the kernel has confirmed, if one is found.

    `effort` is 0 (milliseconds), 1 (about 0.1 s) or 2 (about 1 s). It counts work, so results are repeatable.
    """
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
    """Loading the solver takes 0.2 s, but sampling seldom meets many hypotheses on many vectors."""
    vectors = vector_count(claim.formulas)
    return math.inf if not vectors else 1 if min(vectors, len(claim.given)) > 3 else 2


def settings(claim: Claim, effort: int) -> list[Setting]:
    most = max(1, vector_count(claim.formulas))
    if effort == 0:
        return [Setting(min(most, 2))]
    ordinary = Setting(min(most, 3), thorough=True, terms=(32, 30_000))
    if effort == 1:
        return [ordinary, ordinary._replace(dimension=min(most, 2), thorough=False, eliminate=False)]
    return [
        ordinary._replace(dimension=min(most, 2), backwards=True, terms=(150, 100_000)),
        ordinary._replace(dimension=min(most, 6), thorough=False),
        ordinary._replace(thorough=False, eliminate=False),
    ]


def _search(
    claim: Claim, setting: Setting, budget: Budget, rng: np.random.Generator
) -> Counterexample | None:
    with np.errstate(all="ignore"), ctx.workprec(PRECISION):
        judge = Judge(Target(claim, setting), budget.patience)
        for point in suspects(judge, setting, budget, rng):
            if found := judge.confirm(point):
                return shrink(judge, point, found, rng)
            if judge.patience <= 0:
                break
    return None


def suspects(judge: Judge, setting: Setting, budget: Budget, rng: np.random.Generator) -> Iterator[Point]:
    """Points at which the target's conclusion seems to fail in balls, cheapest first."""
    if setting.eliminate:
        yield from _Hunt(judge, budget.scaled(judge.target.size), rng).suspects()
    elif not judge.target.blind and (point := model(judge.target, budget.z3)) is not None:
        yield point


class _Hunt:
    def __init__(self, judge: Judge, budget: Budget, rng: np.random.Generator) -> None:
        self._judge, self._target, self._budget, self._rng = judge, judge.target, budget, rng
        self._seen: set[Point] = set()
        #: Points where the conclusion holds with nothing, or nearly nothing, to spare.
        self._tight: list[Point] = []
        #: Balls are not finite where they overflow either, so few such points are worth the kernel's time.
        self._undefined = (budget.patience + 1) // 2

    def suspects(self) -> Iterator[Point]:
        target, budget = self._target, self._budget
        points = draw(target.space, self._rng, budget.draws, MODERATE, target.constants)
        yield from self._among(points)
        if not (budget.walkers and target.space.axes):
            return
        extreme = draw(target.space, self._rng, budget.draws // 2, EXTREME, target.constants)
        yield from self._among(extreme)
        yield from self._nudge(budget.nudges // 3)
        yield from self._descend(np.hstack([points, extreme[:, : budget.draws // 8]]))
        yield from self._nudge(budget.nudges)

    def _examine(self, point: Point) -> Iterator[Point]:
        if point in self._seen:
            return
        self._seen.add(point)
        slack = self._judge.slack(point)
        if slack is None:
            return
        if slack < 0:
            yield point
        elif not slack.is_finite() and self._undefined > 0:
            self._undefined -= 1
            yield point

    def _among(self, points: Floats) -> Iterator[Point]:
        points = tamest_first(self._target.space.inside(points))
        failing, undefined, unclear = map(np.flatnonzero, self._target.read(points))
        few, many = 2 + self._budget.patience, self._budget.unclear
        spread = self._rng.permutation(np.concatenate([unclear[many // 2 :], undefined[few:]]))[: many // 2]
        for index in (*failing[:few], *undefined[:few], *failing[few :: 1 + len(failing) // few]):
            yield from self._examine(self._judge.point(points[:, index]))
        for index in (*unclear[: many // 2], *spread):
            self._tight.append(self._judge.point(points[:, index]))
            yield from self._examine(self._tight[-1])
        if self._budget.nudges:  # any point will do to start from if none is tight
            self._tight += [self._judge.point(point) for point in points.T[:3]]

    def _nudge(self, count: int) -> Iterator[Point]:
        for place in self._rng.random(count if self._tight else 0) ** 2:
            start = self._tight[int(place * len(self._tight))]
            yield from self._examine(nudged(self._judge, start, self._rng))

    def _descend(self, starts: Floats) -> Iterator[Point]:
        judge, budget = self._judge, self._budget
        walkers = descend(self._target, starts, self._rng, budget.walkers, budget.rounds)
        ranked = [np.flatnonzero(walkers.measures == m) for m in np.unique(walkers.measures)[::-1]]
        ranked = [group[np.argsort(walkers.heights[group])] for group in ranked]
        best = [group[rank] for rank in range(budget.walkers) for group in ranked if rank < len(group)]
        best = [
            i for i in sorted(best, key=lambda i: walkers.heights[i] >= 0) if np.isfinite(walkers.heights[i])
        ]
        ends = []
        for index in best[: 4 * budget.polished]:
            for digits in (2, 4, 7, 16):
                ends.append(judge.point(walkers.points[:, index], digits))
                yield from self._examine(ends[-1])
        for index in best[: budget.polished] if len(judge.anchors) <= _MAX_POLISHED_COORDINATES else ():
            point = judge.point(walkers.points[:, index], 8)
            for point in newton(judge, point, int(walkers.measures[index]), rounds=8):  # noqa: B020
                yield from self._examine(point)
            ends.append(point)
        self._tight = [*ends[::-1][: budget.polished], *ends, *self._tight]
