"""Hill-climbing in coordinates that put every end of a range, finite or not, a few steps away."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from verify.claims import Expr
from verify.claims.expr import conjuncts

from ..solving import coefficients
from ..terms import ORDERS
from .axes import Axis
from .floats import Floats, gap
from .space import Space

#: From points, as columns, to a number for each that is to be made small; nan where it means nothing.
Score = Callable[[Floats], Floats]
_MAX_ORDERED, _MAX_MARKS = 40, 2
#: Beyond this log of a distance, a point lies on its bound, or as near it as floats can tell apart.
_ON_THE_BOUND = 25.0


def bounded_last(given: Iterable[Expr], coordinates: Sequence[Expr]) -> list[Expr]:
    """An order in which each hypothesis is, if it can be, a bound on the last of its coordinates."""
    if len(coordinates) > _MAX_ORDERED:
        return list(coordinates)
    formulas = [f for g in given for f in conjuncts(g) if f.op in ORDERS and len(f.variables) > 1]
    left, order = list(coordinates), []

    def awkwardness(x: Expr) -> tuple[int, int, bool]:
        own = [f for f in formulas if x in f.variables]
        bent = (
            f
            for f in own
            if f.args.count(x) != sum(node == x for node in f.walk()) and not coefficients(gap(f), x, 1)
        )
        curved = sum(1 if sum(node == x for node in f.walk()) == 1 else 3 for f in bent)
        return curved, sum(x not in f.args for f in own), x.op == "int"

    while left:
        order.append(last := min(reversed(left), key=awkwardness))
        left.remove(last)
        formulas = [f for f in formulas if last not in f.variables]
    return order[::-1]


class Chart:
    """A coordinate at z lies at about exp(sinh(z)) from its bound, up to exp(`reach`)."""

    def __init__(self, space: Space, reach: float) -> None:
        self.space, self.edge = space, float(np.arcsinh(reach))

    def points(self, z: Floats) -> Floats:
        logs = np.sinh(z)

        def choose(i: int, axis: Axis, earlier: list[Floats]) -> Floats:
            low, high, marks = axis.range(earlier)
            for mark in (
                marks[:_MAX_MARKS] if axis.tests else ()
            ):  # where a hypothesis starts to hold is an end too
                below, above = (mark + side * abs(mark) * 1e-12 for side in (-1, 1))
                rise = axis.passes(earlier, above).astype(int) - axis.passes(earlier, below)
                rise = rise * ((low < mark) & (mark < high))
                low, high = (
                    np.where(rise > 0, np.fmax(low, above), low),
                    np.where(rise < 0, np.fmin(high, below), high),
                )
            near, on = _placed(z[i], logs[i], low, high)
            return np.round(near) if axis.is_integer else np.where(axis.is_excluded(earlier, on), near, on)

        return self.space.build(z.shape[1], choose)

    def scores(self, z: Floats, score: Score) -> Floats:
        """inf outside the space."""
        points = self.points(z)
        values = score(points)
        return np.where((self.space.slack(points) >= 0) & np.isfinite(values), values, np.inf)

    def scattered(self, rng: np.random.Generator, count: int) -> Floats:
        """Points of the space, from ordinary ones to corners. The first that fit lead to more."""
        shape = len(self.space.axes), count
        z = rng.normal(size=shape) * rng.choice([0.5, 1.0, 1.5, 2.5], count)
        at_an_end = rng.random(shape) < rng.choice([0, 0, 0.3, 0.6, 1], count)
        ends = rng.choice([2.6, 3.2, 4.0, 4.0, 4.0, 4.0, 4.4, 7.0], shape)
        z = np.clip(np.where(at_an_end, np.sign(z) * ends, z), -self.edge, self.edge)
        z[rng.random(shape) < rng.choice([0, 0, 0, 0, 0.6], count)] = 0
        for _ in range(4):
            z = z[:, self.space.slack(self.points(z)) >= 0]
            if not 0 < z.shape[1] < count // 3:
                return z
            z = np.hstack([z, self._moved(z[:, rng.integers(z.shape[1], size=count)], rng)])
        return z[:, self.space.slack(self.points(z)) >= 0]

    def _moved(self, z: Floats, rng: np.random.Generator) -> Floats:
        kind, (share, size) = rng.random(z.shape), rng.random((2, z.shape[1]))
        steps = rng.normal(size=z.shape) * 3 * 1000.0 ** -(size**2)
        moving = kind < np.maximum(share**2, 1.3 / max(1, len(z)))
        return np.clip(z + np.where(kind < 0.03, 8 * np.sign(steps), steps * moving), -self.edge, self.edge)

    def climb(
        self,
        score: Score,
        z: Floats,
        rng: np.random.Generator,
        rounds: int,
        brood: int,
        enough: float = -np.inf,
    ) -> tuple[Floats, Floats]:
        """Where each walker ends, and its score. They stop once a score is below `enough`."""
        best, walkers = self.scores(z, score), np.arange(z.shape[1])
        earlier = z
        for _ in range(rounds):
            if best.min(initial=np.inf) < enough:
                break
            trials = self._moved(np.repeat(z, brood, axis=1), rng)
            for i, stride in enumerate((1, 3)):  # going on the same way follows a ridge
                trials[:, i::brood] = np.clip(z + stride * (z - earlier), -self.edge, self.edge)
            values = self.scores(trials, score)
            chosen = walkers * brood + values.reshape(-1, brood).argmin(axis=1)
            better = values[chosen] < best
            earlier, z = np.where(better, z, earlier), np.where(better, trials[:, chosen], z)
            best = np.minimum(best, values[chosen])
        return z, best


def _placed(z: Floats, log: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """A point that moves from `low` to `high` with `log`; and the same again, or an end if near it."""
    if not (low.ndim or high.ndim or low > -np.inf or high < np.inf):
        return (_anywhere(z),) * 2
    from_low = (low > -np.inf) & ((log < 0) | (high == np.inf))
    end, width = np.where(from_low, low, high), high - low
    log = np.where(np.isfinite(width), -abs(log), log)
    log = np.where(end == 0, log, np.maximum(log, -_ON_THE_BOUND))
    size = np.exp(log)
    distance = np.where(np.isfinite(width), width * size / (1 + size), size * np.where(end == 0, 1, abs(end)))
    value = end + np.where(from_low, distance, -distance)
    if not np.isfinite(end).all():
        value = np.where(np.isfinite(end), value, _anywhere(z))
    return value, np.where((log <= -_ON_THE_BOUND) & np.isfinite(end), end, value)


def _anywhere(z: Floats) -> Floats:
    return np.asarray(np.sign(z) * np.exp(np.sinh(abs(z) - 1)) * np.clip(4 * abs(z) - 0.1, 0, 1) ** 6)
