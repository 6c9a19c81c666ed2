"""Local descent on the slack in floats: many walkers at once, each keeping the best of its mutations."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .axes import Axis
from .floats import Floats
from .target import Target

_CHILDREN = 16
_OUTSIDE = 2000.0  # more than the arcsinh of any float


class Walkers(NamedTuple):
    points: Floats
    #: The index of the target's measure that each one lowers, and how low it is.
    measures: np.ndarray
    heights: Floats

    def best_first(self) -> list[int]:
        """Those that show a failure, and then the lowest for each measure in turn."""
        same, lower = self.measures[:, None] == self.measures, self.heights[:, None] > self.heights
        order = np.lexsort((-self.measures, (same & lower).sum(axis=1), self.heights >= 0))
        return [i for i in order.tolist() if np.isfinite(self.heights[i])]


def descend(target: Target, starts: Floats, rng: np.random.Generator, count: int, rounds: int) -> Walkers:
    """Walk from the most promising `starts`, and stop early once floats show a failure."""
    walkers = _best_starts(target, starts, rng, count)
    count = len(walkers.measures)
    measures, rows = np.repeat(walkers.measures, _CHILDREN), np.arange(count)
    steps, velocity = np.full(count, 0.3), np.zeros_like(walkers.points)
    for _ in range(rounds):
        if walkers.heights.min() < 0:
            break
        sizes = np.repeat(steps, _CHILDREN) * np.exp(1.3 * rng.standard_normal(len(measures)))
        children = _mutate(target, walkers.points, velocity, sizes, rng)
        heights = _heights(target, children)[measures, np.arange(len(measures))]
        best = rows * _CHILDREN + heights.reshape(count, _CHILDREN).argmin(axis=1)
        better = heights[best] < walkers.heights
        points = np.where(better, children[:, best], walkers.points)
        velocity = 0.6 * velocity + (points - walkers.points)
        steps = np.clip(np.where(better, np.sqrt(steps * sizes[best]), steps / 3), 1e-12, 3)
        walkers = Walkers(points, walkers.measures, np.minimum(heights[best], walkers.heights))
    return walkers


def _heights(target: Target, points: Floats) -> Floats:
    """A row for each measure. Points outside the domain are higher than all inside, the further the more."""
    inside = target.space.slack(points)
    heights = np.where(inside >= 0, np.arcsinh(target.scores(points)), _OUTSIDE + np.log(-inside))
    return np.where(np.isfinite(heights), heights, np.inf)


def _best_starts(target: Target, starts: Floats, rng: np.random.Generator, count: int) -> Walkers:
    """The winners of random heats of every size, so that the walkers are both low and spread out."""
    heights, total = _heights(target, starts), starts.shape[1]
    measures = np.arange(count) % len(heights)
    heats = [rng.integers(total, size=(int(size),)) for size in np.geomspace(4, total, count)]
    chosen = [heat[heights[measure, heat].argmin()] for measure, heat in zip(measures, heats, strict=True)]
    return Walkers(starts[:, chosen], measures, heights[measures, chosen])


def _mutate(
    target: Target, parents: Floats, velocity: Floats, sizes: Floats, rng: np.random.Generator
) -> Floats:
    space, count = target.space, len(sizes)
    parents, velocity = (np.repeat(array, _CHILDREN, axis=1) for array in (parents, velocity))
    shape = (len(space.axes), count)
    style, share, momentum, follows = rng.random((4, count))
    moves = sizes * rng.standard_normal(shape) * (rng.random(shape) < np.maximum(2 * share**2, 1 / shape[0]))
    momentum = np.where(momentum < 0.3, 6 * momentum, 0)

    def choose(i: int, axis: Axis, earlier: list[Floats]) -> Floats:
        x, (low, high, marks) = parents[i], axis.range(earlier)
        old_low, old_high, old_marks = axis.range(list(parents[:i]))
        old_end, end = _nearest(x, [old_low, old_high, *old_marks], [low, high, *marks])
        unit = np.where(style < 0.4, x, np.where((style < 0.7) & (x != old_end), x - old_end, 1))
        value = (
            x + unit * np.expm1(moves[i]) + momentum * velocity[i] + np.where(follows < 0.5, end - old_end, 0)
        )
        if axis.is_integer:
            value = np.round(value + (moves[i] != 0) * rng.uniform(-0.8, 0.8, count))
        # What oversteps a bound stops on it or, in case it is strict, just short of it.
        short = 0 if axis.is_integer else (share < 0.5) * abs(x - old_end) * share
        value = np.where(value < low, low + short, np.where(value > high, high - short, value))
        if axis.tests and not axis.is_integer:
            value = np.where(axis.passes(earlier, value), value, end + (end - value) * 1e-9)
        return value

    return space.build(count, choose)


def _nearest(x: Floats, old: list[Floats], new: list[Floats]) -> tuple[Floats, Floats]:
    """The entry of `old` that is nearest to `x`, or else 0, and its counterpart in `new`."""
    before, after, distance = np.zeros_like(x), np.zeros_like(x), np.full_like(x, np.inf)
    for was, now in zip(old, new, strict=True):
        if was.ndim or np.isfinite(was):
            nearer = abs(x - was) < distance
            before, after = np.where(nearer, was, before), np.where(nearer, now, after)
            distance = np.where(nearer, abs(x - was), distance)
    return before, after
