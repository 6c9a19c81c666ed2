"""Random points of a space: over many scales, crowded at the ends of ranges and where coordinates agree."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .axes import Axis
from .floats import Floats
from .space import Space

#: Scales: each point takes one, and its coordinates lie within twice that many decades of 1.
MODERATE = (0.2, 0.4, 0.4, 0.7, 1.0, 1.5, 3.0, 6.0)
EXTREME = (2.0, 4.0, 8.0, 16.0, 35.0, 70.0, 150.0)
_SIMPLE = (0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 0.5, 3.0)
_RETRIES = 3


class _Dice:
    """The randomness for `count` points, drawn at once: a row for each attempt at a coordinate."""

    def __init__(
        self, rng: np.random.Generator, rows: int, count: int, scales: Sequence[float], simple: Floats
    ) -> None:
        self._kind, side, place, pick, plain, magnitude, self._cell = rng.random((7, rows, count))
        scale, simplicity, likeness = rng.random((3, count))
        log_size = np.log(10) * _one_of(np.array(scales), scale) * (4 * magnitude - 2)
        is_simple = plain < _one_of(np.array([1, 0.3, 0.3, 0, 0, 0]), simplicity)
        self._alike = pick < _one_of(np.array([1, 0.4, 0.4, 0, 0, 0, 0, 0, 0, 0]), likeness)
        self._sign = np.where(side < 0.5, 1.0, -1.0)
        self._size = np.where(is_simple, _one_of(simple, magnitude), np.exp(log_size))
        crowded = place * np.where(pick < 0.6, np.exp(-abs(log_size)), 1) / 2
        #: Between 0 and 1/2: how far along a finite range, from one of its ends.
        self._share = np.where(is_simple, np.floor(3 * place) / 4, crowded)

    def cell(self, row: int, ends: Floats) -> tuple[Floats, Floats]:
        """Two neighbours in each column of the sorted `ends`."""
        index, columns = (self._cell[row] * (len(ends) - 1)).astype(int), np.arange(ends.shape[1])
        return ends[index, columns], ends[index + 1, columns]

    def between(self, row: int, low: Floats, high: Floats, earlier: list[Floats]) -> Floats:
        size, sign, share, kind = self._size[row], self._sign[row], self._share[row], self._kind[row]
        free = sign * size
        if earlier:
            free = np.where(self._alike[row], earlier[-1] * (1 + (kind > 0.5) * sign * share**2), free)
        if not (low.ndim or high.ndim or low > -np.inf or high < np.inf):
            return free
        end, inwards = np.where(low > -np.inf, low, high), np.where(low > -np.inf, size, -size)
        one_sided = end + inwards * np.where((kind > 0.7) & (end != 0), abs(end), 1)
        step = share * (high - low)
        bounded = np.where(np.isfinite(step), np.where(sign > 0, low + step, high - step), one_sided)
        keep = (low <= free) & (free <= high) & (self._alike[row] | (kind < 0.3) | np.isinf(end))
        return np.where(keep, free, bounded)


def _one_of(options: Floats, uniform: Floats) -> Floats:
    return options[(uniform * len(options)).astype(int)]


def draw(
    space: Space,
    rng: np.random.Generator,
    count: int,
    scales: Sequence[float] = MODERATE,
    constants: Sequence[float] = (),
) -> Floats:
    """`count` points, most of which satisfy the hypotheses. `constants` are sizes worth trying."""
    rows = len(space.axes) + _RETRIES * sum(bool(axis.tests) for axis in space.axes)
    dice, unused = _Dice(rng, rows, count, scales, np.array([*_SIMPLE, *constants])), iter(range(rows))

    def choose(_: int, axis: Axis, earlier: list[Floats]) -> Floats:
        low, high, marks = axis.range(earlier)
        ends = _sorted_ends(low, high, marks, count) if marks else None

        def attempt() -> Floats:
            row = next(unused)
            value = dice.between(row, *((low, high) if ends is None else dice.cell(row, ends)), earlier)
            return np.round(value) if axis.is_integer else value

        value = attempt()
        for _ in range(_RETRIES if axis.tests else 0):
            passes = axis.passes(earlier, value)
            if passes.sum() > 0.8 * count:
                break
            value = np.where(passes, value, attempt())
        return value

    return space.build(count, choose)


def _sorted_ends(low: Floats, high: Floats, marks: list[Floats], count: int) -> Floats:
    """The ends of the cells into which the marks cut a range. A mark outside it is replaced by its middle."""
    ends = np.empty((len(marks) + 2, count))
    for row, end in enumerate((low, *marks, high)):
        ends[row] = end
    ends[1:-1] = np.where((low < ends[1:-1]) & (ends[1:-1] < high), ends[1:-1], _middle(low, high))
    return np.sort(ends, axis=0)


def origin(space: Space) -> Floats:
    """The point nearest to 0 that the bounds allow, which meets homogeneous hypotheses however many."""

    def choose(_: int, axis: Axis, earlier: list[Floats]) -> Floats:
        low, high, _marks = axis.range(earlier)
        strict = any(bound.strict for bound in axis.bounds) and not axis.is_integer
        return _middle(low, high) if strict else np.clip(0, low, high)

    return space.build(1, choose)


def _middle(low: Floats, high: Floats) -> Floats:
    return np.where(np.isfinite(low + high), (low + high) / 2, np.clip(0, low + 1, high - 1))


def consecutive(space: Space, count: int) -> Floats:
    """For a space with one integer coordinate: so many neighbouring values, from an end or around 0."""

    def choose(_: int, axis: Axis, earlier: list[Floats]) -> Floats:
        low, high, _marks = axis.range(earlier)
        return np.maximum(low, np.minimum(-(count // 2), high - count + 1)) + np.arange(count)

    return space.build(count, choose)


def wildness(points: Floats) -> Floats:
    """How far each point is from having small, round, positive coordinates."""
    decades = abs(np.log10(np.where(points == 0, 1, abs(points))))
    roughness = sum(parts * points != np.round(parts * points) for parts in (1, 4, 60))
    return np.sum(decades + roughness / 2 + 0.1 * (points != 0) + 0.05 * (points < 0), axis=0)


def tamest_first(points: Floats) -> Floats:
    """The distinct points, by rising wildness."""
    ties_broken = wildness(points) + 1e-6 * (np.arange(len(points)) + 1.0) ** 0.5 @ np.tanh(points)
    return points[:, np.unique(ties_broken, return_index=True)[1]]
