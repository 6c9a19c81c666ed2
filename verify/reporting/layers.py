"""Place the nodes of an acyclic graph in columns, so that every edge runs from left to right."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

NODE_HEIGHT, _LANE_HEIGHT, _GAP = 40, 2, 10
_SWEEPS = 4


class Slot(NamedTuple):
    """A node in its own column, or further right the lane in which its edges pass other nodes."""

    node: str
    column: int


class Layers(NamedTuple):
    column: dict[str, int]
    #: The height of each slot's centre.
    level: dict[Slot, float]
    #: Pairs of slots in neighbouring columns.
    segments: list[tuple[Slot, Slot]]


def arrange(uses: Mapping[str, Sequence[str]]) -> Layers:
    """Raises graphlib.CycleError if there is a cycle."""
    column = _columns(uses)
    segments: dict[tuple[Slot, Slot], None] = {}
    for node, sources in uses.items():
        for source in sources:
            path = [*(Slot(source, c) for c in range(column[source], column[node])), Slot(node, column[node])]
            segments.update(dict.fromkeys(pairwise(path)))
    neighbours: dict[Slot, list[Slot]] = defaultdict(list)
    for left, right in segments:
        neighbours[left].append(right)
        neighbours[right].append(left)
    stacks = [[slot for slot in neighbours if slot.column == c] for c in range(max(column.values()) + 1)]
    height = {slot: NODE_HEIGHT if column[slot.node] == slot.column else _LANE_HEIGHT for slot in neighbours}
    level: dict[Slot, float] = {}
    for stack in (stacks + stacks[::-1]) * _SWEEPS:
        wanted = {slot: fmean([level[n] for n in neighbours[slot] if n in level] or [0]) for slot in stack}
        level.update(_stacked(wanted, height))
    top = min(level[slot] - height[slot] / 2 for slot in level)
    return Layers(column, {slot: y - top for slot, y in level.items()}, list(segments))


def _columns(uses: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """As far left as possible; then each node that is used moves up to its first user, to shorten edges."""
    column: dict[str, int] = {}
    for node in TopologicalSorter(uses).static_order():
        column[node] = max((column[source] + 1 for source in uses[node]), default=0)
    latest: dict[str, int] = {}
    for node in reversed(column):
        column[node] = latest.get(node, column[node])
        for source in uses[node]:
            latest[source] = min(latest.get(source, column[node]), column[node] - 1)
    return column


def _stacked(wanted: dict[Slot, float], height: dict[Slot, int]) -> dict[Slot, float]:
    """Levels near the wanted ones with no overlap: the mean of packing downwards and packing upwards."""
    order = sorted(wanted, key=wanted.__getitem__)
    level = dict.fromkeys(order, 0.0)
    for sign, slots in ((1, order), (-1, order[::-1])):
        edge = float("-inf")
        for slot in slots:
            centre = max(sign * wanted[slot], edge + height[slot] / 2)
            edge = centre + height[slot] / 2 + _GAP
            level[slot] += sign * centre / 2
    return level
