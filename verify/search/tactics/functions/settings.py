"""A few values of the parameters that meet the hypotheses, of sizes at which floats are accurate."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from verify.claims import Expr
from verify.claims.program import compile_program

from ...counterexamples.axes import Axis
from ...counterexamples.drawing import draw, tamest_first
from ...counterexamples.floats import OPERATIONS, Floats, is_supported
from ...counterexamples.space import Space

_DRAWN, _MAX_TIGHT = 60, 4


@dataclass
class Settings:
    """The first `generic` points are in general position. At each of the others some bound is tight."""

    inputs: list[Expr]
    points: Floats
    generic: int

    @property
    def count(self) -> int:
        return int(self.points.shape[1])

    def values(self, term: Expr) -> Floats:
        if not is_supported(term):
            return np.full(self.count, np.nan)
        return np.zeros(self.count) + compile_program([term], self.inputs, OPERATIONS)(list(self.points))[0]


@lru_cache(maxsize=64)
def settings(domain: tuple[Expr, ...], names: tuple[Expr, ...], generic: int) -> Settings:
    if not names:
        return Settings([], np.zeros((0, 1)), 1)
    space, rng = Space(domain, names), np.random.default_rng(0)
    inner, outer = (space.inside(_drawn(space, rng, to_an_end)) for to_an_end in (0, 0.6))
    if not inner.size:
        inner = outer if outer.size else tamest_first(space.inside(draw(space, rng, 400)))
    bounds = [h.args[0] - h.args[1] for h in domain if h.op in ("<=", ">=")]
    slacks = abs(np.array([Settings(space.inputs, outer, 0).values(bound) for bound in bounds]))
    is_open, tight = np.ones(len(bounds), dtype=bool), []
    for _ in range(_MAX_TIGHT if slacks.size else 0):
        met = (slacks < 1e-9) & is_open[:, None]
        if met.any():
            tight.append(int(met.sum(axis=0).argmax()))
            is_open &= ~met[:, tight[-1]]
    inner = inner[:, :generic]
    return Settings(space.inputs, np.hstack([inner, outer[:, tight]]), inner.shape[1])


def _drawn(space: Space, rng: np.random.Generator, to_an_end: float) -> Floats:
    """Each coordinate goes to an end of its range with this probability, unless that end is 0."""

    def choose(_: int, axis: Axis, earlier: list[Floats]) -> Floats:
        low, high = (np.broadcast_to(end, _DRAWN) for end in axis.range(earlier)[:2])
        place, kind = rng.random((2, _DRAWN))
        size = 1 + 8 * place if axis.is_integer else 0.4 + 2 * place
        near = np.where(np.isfinite(low), low + size, np.minimum(size, high - size))
        value = np.where(np.isfinite(high - low), low + (high - low) * (0.25 + place / 2), near)
        end = np.where(np.isfinite(high) & ((place < 0.7) | np.isinf(low)), high, low)
        is_usable = np.isfinite(end) & ((end != 0) | axis.is_integer)
        value = np.where((kind < to_an_end) & is_usable, end, value)
        return np.asarray(np.round(value) if axis.is_integer else value, dtype=float)

    return space.build(_DRAWN, choose)
