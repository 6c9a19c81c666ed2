"""Random points of a space: over many scales, crowded at the ends of ranges and where coordinates agree."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .floats import Floats
from .space import Axis, Space

#: How many decades from 1 the coordinates of a point typically lie. Each point takes one of these.
MODERATE = (0.2, 0.4, 0.4, 0.7, 1.0, 1.5, 3.0, 6.0)
_SIMPLE = (0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 0.5, 3.0)
_RETRIES = 3


class _Dice:
    """All the randomness for `count` points, drawn at once: a row for each coordinate."""

    def __init__(
        self,
        rng: np.random.Generator,
        rows: int,
        count: int,
        spreads: Sequence[float],
        constants: Sequence[float],
    ) -> None:
        self.kind, self.side, self.place, self.pick, plain, scale = rng.random((6, rows, count))
        spread, simplicity, likeness = rng.random((3, count))
        decades = np.array(spreads)[(spread * len(spreads)).astype(int)] * (4 * scale - 2)
        simple = np.array([*_SIMPLE, *constants])
        is_simple = plain < np.where(simplicity < 0.15, 1.0, np.where(simplicity < 0.5, 0.3, 0.0))
        self.size = np.where(is_simple, simple[(scale * len(simple)).astype(int)], np.exp(2.3 * decades))
        #: Between 0 and 1/2: how far along a finite range, from one of its ends.
        self.share = np.where(
            is_simple,
            np.floor(3 * self.place) / 4,
            self.place * np.exp(-2.3 * abs(decades)) ** (self.pick < 0.6) / 2,
        )
        self.alike = self.pick < np.where(likeness < 0.1, 1.0, np.where(likeness < 0.3, 0.4, 0.0))

    def between(self, i: int, low: Floats, high: Floats, earlier: list[Floats]) -> Floats:
        size, upwards = self.size[i], self.side[i] < 0.5
        free = np.where(upwards, size, -size)
        if earlier:
            near = earlier[-1] * (
                1 + np.where(self.kind[i] < 0.5, 0, np.where(upwards, 1, -1) * self.share[i] ** 2)
            )
            free = np.where(self.alike[i], near, free)
        if not (low.ndim or high.ndim or low > -np.inf or high < np.inf):
            return free
        step = self.share[i] * (high - low)
        from_end = np.where(low > -np.inf, low + size, high - size)
        bounded = np.where(np.isfinite(step), np.where(upwards, low + step, high - step), from_end)
        keep = (low <= free) & (free <= high) & (self.alike[i] | (self.kind[i] < 0.3) | np.isinf(bounded))
        return np.where(keep, free, bounded)


def draw(
    space: Space,
    rng: np.random.Generator,
    count: int,
    spreads: Sequence[float] = MODERATE,
    constants: Sequence[float] = (),
) -> Floats:
    """`count` points, most of which satisfy the hypotheses. `constants` are values worth trying as they are."""
    retried = [i for i, axis in enumerate(space.axes) if axis.tests]
    dice = _Dice(rng, len(space.axes) + _RETRIES * len(retried), count, spreads, constants)

    def choose(i: int, axis: Axis, earlier: list[Floats]) -> Floats:
        low, high, marks = axis.range(earlier)
        ends = (
            np.sort(
                [np.clip(np.where(m == m, m, 0) + np.zeros(count), low, high) for m in (low, *marks, high)],
                axis=0,
            )
            if marks
            else None
        )

        def attempt(row: int) -> Floats:
            start, stop = low, high
            if ends is not None:
                cell, columns = rng.integers(len(ends) - 1, size=count), np.arange(count)
                start, stop = ends[cell, columns], ends[cell + 1, columns]
            value = dice.between(row, start, stop, earlier)
            return np.round(value) if axis.variable.op == "int" else value

        value = attempt(i)
        for retry in range(_RETRIES if axis.tests else 0):
            passes = axis.slack([*earlier, value])[0] >= 0
            if passes.mean() > 0.8:
                break
            value = np.where(passes, value, attempt(len(space.axes) + _RETRIES * retried.index(i) + retry))
        return value

    return space.build(count, choose)


def wildness(points: Floats) -> Floats:
    """How far each point is from having small, round coordinates."""
    decades = abs(np.log10(np.where(points == 0, 1, abs(points))))
    return np.sum(decades + (4 * points != np.round(4 * points)), axis=0)
