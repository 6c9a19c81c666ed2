"""One pass over a target: sample, descend, polish, and hand on the points that seem to fail."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from .climbing import Chart
from .descent import Walkers, descend
from .drawing import EXTREME, MODERATE, consecutive, draw, origin, tamest_first
from .exact import Judge, Point
from .floats import Floats
from .polishing import further_out, movable, newton, nudged, recognised

_ORDINARY_SIZE = 60
_MAX_POLISHED_COORDINATES, _NEWTON_ROUNDS = 8, 8
_INTEGERS_PER_DRAW = 30
_CLIMBERS, _BROOD, _MAX_CLIMBS, _REACH = 48, 10, 4, 150.0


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


class Hunt:
    def __init__(self, judge: Judge, budget: Budget, rng: np.random.Generator) -> None:
        self._judge, self._target, self._rng = judge, judge.target, rng
        self._budget = budget.scaled(judge.target.size)
        self._seen: set[Point] = set()
        #: Points where the conclusion holds with nothing, or nearly nothing, to spare.
        self._tight: list[Point] = []
        #: Balls are not finite where they overflow either, so few such points are worth the kernel's time.
        self._undefined = (budget.patience + 1) // 2

    def __iter__(self) -> Iterator[Point]:
        """Points at which the conclusion seems to fail in balls, cheapest first."""
        return filter(self._is_suspect, self._candidates())

    def climbed(self, rounds: int) -> Iterator[Point]:
        """The same, from climbs on each part's slack relative to its terms."""
        return filter(self._is_suspect, self._summits(rounds))

    def _summits(self, rounds: int) -> Iterator[Point]:
        target, chart = self._target, Chart(self._target.space, _REACH)
        walkers = _CLIMBERS // (3 if "sum" in target.claim.ops else 1)
        starts = chart.scattered(self._rng, 10 * walkers)
        last = {part: i for i, (part, _) in enumerate(target.measures)}
        for row in list(last.values())[:_MAX_CLIMBS] if starts.size else ():

            def score(points: Floats, row: int = row) -> Floats:
                return np.asarray(target.scores(points)[row])

            best = np.argsort(chart.scores(starts, score))[: walkers // 2]
            z = np.hstack([starts[:, best], starts[:, : walkers // 2]])
            z, ends = chart.climb(score, z, self._rng, rounds, _BROOD, -1e-6)
            for column in tamest_first(chart.points(z)[:, ends < 0]).T[:3]:
                yield from (self._judge.point(column, digits) for digits in (3, 7, 14))

    def _is_suspect(self, point: Point) -> bool:
        slack = None if point in self._seen else self._judge.slack(point)
        self._seen.add(point)
        if slack is None or slack.is_finite():
            return slack is not None and bool(slack < 0)
        self._undefined -= 1
        return self._undefined >= 0

    def _candidates(self) -> Iterator[Point]:
        space, constants, budget = self._target.space, self._target.constants, self._budget
        points = draw(space, self._rng, budget.draws, (*MODERATE, *MODERATE, 40.0), constants)
        inside = space.inside(points)
        yield from self._among(
            inside if inside.shape[1] > 20 else np.hstack([space.inside(origin(space)), inside])
        )
        if not (budget.walkers and space.axes):
            return
        extreme = draw(space, self._rng, budget.draws // 2, EXTREME, constants)
        yield from self._among(space.inside(extreme))
        if [axis.is_integer for axis in space.axes] == [True]:
            integers = space.inside(consecutive(space, _INTEGERS_PER_DRAW * budget.draws))
            slack, error = self._target.slack(integers)
            yield from self._among(integers[:, ~(slack > 4 * error)][:, : budget.draws])
        yield from self._nudged(budget.nudges // 3)
        starts = np.hstack([points, extreme[:, : budget.draws // 8]])
        yield from self._around(descend(self._target, starts, self._rng, budget.walkers, budget.rounds))
        yield from self._nudged(budget.nudges)

    def _among(self, points: Floats) -> Iterator[Point]:
        """Of the points that floats do not clear: the tamest, and some from all over."""
        points, few, many = tamest_first(points), 2 + self._budget.patience, self._budget.unclear // 2
        failing, undefined, unclear = map(np.flatnonzero, self._target.read(points))
        for index in (*failing[: few // 2], *undefined[:few], *failing[few // 2 :: 1 + len(failing) // few]):
            yield self._judge.point(points[:, index])
        spread = self._rng.permutation(np.concatenate([unclear[many:], undefined[few:]]))[:many]
        for index in (*unclear[:many], *spread):
            self._tight.append(self._judge.point(points[:, index]))
            yield self._tight[-1]
        if self._budget.nudges:  # any point will do to start from if none is tight
            self._tight += map(self._judge.point, points.T[:3])

    def _nudged(self, count: int) -> Iterator[Point]:
        for place in self._rng.random(count if self._tight else 0) ** 2:
            yield nudged(self._judge, self._tight[int(place * len(self._tight))], self._rng)

    def _around(self, walkers: Walkers) -> Iterator[Point]:
        """Where the best walkers stopped, rounded more or less, and then the exact minima nearby."""
        judge, count, best = self._judge, self._budget.polished, walkers.best_first()
        ends = [judge.point(walkers.points[:, i], n) for i in best[: 4 * count] for n in (2, 4, 7, 16)]
        self._tight[:0] = ends
        yield from ends
        for i in best[:count] if len(judge.anchors) <= _MAX_POLISHED_COORDINATES else ():
            start, rough, measure = (
                judge.point(walkers.points[:, i], 8),
                judge.point(walkers.points[:, i], 1),
                int(walkers.measures[i]),
            )
            moving = movable(judge, start)
            yield from self._polished(newton(judge, start, moving, measure, _NEWTON_ROUNDS))
            if (far := further_out(start)) != start:
                yield from self._polished(newton(judge, far, moving, measure, _NEWTON_ROUNDS))
            if len(moving) > 1:  # minima may form a curve, which has a point with simple coordinates
                k = moving[self._rng.integers(len(moving))]
                start = (*rough[:k], start[k], *rough[k + 1 :])
                yield from self._polished(newton(judge, start, [k], measure, 2 * _NEWTON_ROUNDS))

    def _polished(self, iterates: Iterable[Point]) -> Iterator[Point]:
        point = None
        for point in iterates:
            yield point
        if point is not None:
            self._tight.insert(0, point)
            yield recognised(self._judge, point)
