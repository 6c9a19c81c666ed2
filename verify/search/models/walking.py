"""Draw wishes in the patterns of the usual counterexamples, improve them at random, and simplify them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .problem import Batch, Problem

Array = NDArray[Any]
_INF = np.inf
_SIMPLE = np.repeat(
    [0, 1, -1, _INF, -_INF, 2, 0.5, -2, -0.5, 3, 0.25, 0.1, 0.9, 10], [4, 5, 3, 3, 3, 2, 2, *[1] * 7]
)
_WALKERS, _CHECKED, _TAME = 128, 8, 1e4
_STRIDES = 3.0 ** np.arange(2, -7, -0.75)


class Walk:
    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        self._problem, self._rng, about = problem, rng, problem.about
        names = list(dict.fromkeys(what.family for what in about))
        self._family = np.array([names.index(what.family) for what in about], dtype=int)
        self._families = len(names)
        index = np.array([what.indices[-1] if what.indices else 0 for what in about], dtype=int)
        first = [index[self._family == k].min() for k in range(len(names))]
        self._time = (index - np.array(first, dtype=int)[self._family])[:, None]
        self._outcome = np.array([what.outcome for what in about], dtype=int)[:, None]
        self._length = int(self._time.max(initial=0)) + 1

    def _numbers(self, rows: int, count: int) -> Array:
        """Simple in the first half of the columns, and then of ever more sizes."""
        rng = self._rng
        simple = rng.choice(_SIMPLE, (rows, count))
        spread = np.exp(rng.standard_normal((rows, count)) * rng.choice([0.5, 1.5, 3], count))
        is_simple = rng.random((rows, count)) < np.linspace(2, 0.2, count)
        return np.where(is_simple, simple, np.where(rng.random((rows, count)) < 0.3, -spread, spread))

    def simple_draws(self, count: int) -> Array:
        return self._rng.choice(_SIMPLE, (len(self._family), count))

    def draws(self, count: int) -> Array:
        rng, family, t = self._rng, self._family, self._time
        loose = self._numbers(len(family), count)
        a, b = (self._numbers(self._families, count)[family] for _ in range(2))
        if self._length == 1 and not self._outcome.any():
            return loose
        pattern = rng.integers(12, size=(self._families, count))[family]
        when = rng.choice([0, self._length - 1, int(rng.integers(self._length))], (self._families, count))[
            family
        ]
        ratio = rng.choice([0.5, 0.9, 2, 1.2], (self._families, count))[family]
        patterns = [
            a,
            a,
            np.where(t % 2, -a, a),
            np.where(t == when, a, b),
            np.where(t <= when, a, b),
            a * ratio**t,
            a * (t + 1.0) ** rng.choice([-2, -1, -0.5, 1], count),
            np.where(self._outcome % 2, a, b),
            np.where(self._outcome == t + 1, a, b) if self._outcome.any() else np.where(t % 2, a, b),
        ]
        return np.choose(np.minimum(pattern, len(patterns)), [*patterns, loose])

    def _moved(self, batch: Batch) -> Array:
        """Each column has one unknown, one family, a few or all of its unknowns nudged or drawn again."""
        rng, (rows, count) = self._rng, batch.values.shape
        one, reach = rng.integers(rows, size=count), rng.integers(4, size=count)
        chosen = np.choose(
            reach,
            [
                np.arange(rows)[:, None] == one,
                self._family[:, None] == self._family[one],
                rng.random((rows, count)) < 2.5 / rows,
                np.isfinite(batch.wishes),
            ],
        )
        noise = rng.standard_normal((rows, count))
        noise = np.where((reach == 1) & (rng.random(count) < 0.5), noise[0], noise) * 10 ** rng.uniform(
            -2.2, 0.3, count
        )
        nudged = np.where(rng.random(count) < 0.6, batch.values * np.exp(noise), batch.values + noise)
        redrawn = self.draws(count)[:, rng.permutation(count)]
        return np.where(
            chosen, np.where((rng.random(count) < 0.3) & (reach < 3), redrawn, nudged), batch.wishes
        )

    def suspects(self, draws: int, rounds: int) -> Iterator[Array]:
        """Wishes for points at which the hypotheses seem to hold and the conclusion to fail, simplified."""
        batch = self._problem.batch(self.draws(draws))
        yield from self._simplest(batch)
        if not (rounds and len(self._family)):
            return
        order = np.argsort(_score(batch))
        batch = _columns(
            batch, np.concatenate([order[: _WALKERS // 2], order[:: max(1, 2 * draws // _WALKERS)]])
        )
        for turn in range(rounds):
            tried = self._problem.batch(self._moved(batch))
            yield from self._simplest(tried)
            is_better = _score(tried) < _score(batch)
            batch = Batch(*(np.where(is_better, new, old) for new, old in zip(tried, batch, strict=True)))
            if turn % 3 == 2:
                order = np.argsort(_score(batch))
                batch = _columns(batch, np.concatenate([order[: -len(order) // 4], order[: len(order) // 4]]))
        best = _columns(batch, _score(batch).argsort()[:1])
        if _score(best) < 1:
            yield from self._simplest(self._descended(best, rounds // 2 + 2))

    def _simplest(self, batch: Batch) -> Iterator[Array]:
        size = np.where(batch.values == 0, 0, abs(np.log(abs(batch.values))) + 0.3).sum(axis=0)
        for fails in (is_false, _is_undefined):
            found = np.flatnonzero(fails(batch))
            if len(found) and len(
                found := self._trusted(batch, found[np.argsort(size[found])[:_CHECKED]], fails)
            ):
                yield self._simplified(batch.wishes[:, found[0]], fails)

    def _trusted(self, batch: Batch, columns: Array, fails: Callable[[Batch], Array]) -> Array:
        """Those that fail alike in longer floats, and so not by rounding."""
        again = self._problem.batch(batch.wishes[:, columns].astype(np.longdouble))
        return columns[fails(again) & ~(abs(again.slack - batch.slack[columns]) > abs(again.slack) / 100)]

    def _descended(self, start: Batch, steps: int) -> Batch:
        """From one point, along its gradient and along the path so far, with what is tight kept so."""
        point, earlier = start, start.values
        for _ in range(steps):
            moving, scale = np.isfinite(point.wishes[:, 0]), abs(point.values) + 1e-9
            probes = self._problem.batch(point.wishes + 1e-6 * scale * np.eye(len(moving))[:, moving])
            slope = np.zeros_like(scale)
            slope[moving, 0] = np.where(probes.fault == 0, np.nan_to_num(probes.slack - point.slack), 0)
            ways = (-slope * scale, -slope / scale, -np.sign(slope) * scale)
            tries = [way / (abs(way / scale).max() + 1e-300) * _STRIDES for way in ways]
            tries += [way + (point.values - earlier) * share for way in tries for share in (0.7, 1.5)]
            tried = self._problem.batch(point.wishes + np.hstack(tries))
            best = _columns(tried, np.where(is_false(tried), tried.slack, _score(tried)).argsort()[:1])
            if is_false(best) or not _score(best) < _score(point):
                return best
            point, earlier = best, point.values
        return point

    def _simplified(self, wish: Array, fails: Callable[[Batch], Array]) -> Array:
        """Make as many unknowns as possible 0, then 1, then whole, and so on."""
        batch, is_simple = self._problem.batch(wish[:, None]), np.zeros(len(wish), dtype=bool)
        for rounding in _ROUNDINGS:
            for _ in range(3):
                values = batch.values[:, 0]
                target = rounding(values)
                is_simple |= values == target
                if not len(rows := np.flatnonzero(~is_simple)):
                    return batch.wishes[:, 0]
                groups = (
                    (np.arange(len(wish))[:, None] == rows),
                    (self._family[:, None] == np.unique(self._family[rows])),
                )
                changes = (
                    np.hstack([np.ones((len(wish), 1), dtype=bool), groups[1], groups[0]])
                    & ~is_simple[:, None]
                )
                tried, works = self._changed(batch, changes, target, fails)
                if not works.any():
                    break
                if not works[0] and works.sum() > 1:
                    changes = np.logical_or.accumulate(changes[:, works], axis=1)[:, ::-1]
                    tried, works = self._changed(batch, changes, target, fails)
                batch = _columns(tried, np.flatnonzero(works)[:1])
            is_simple |= batch.values[:, 0] == rounding(batch.values[:, 0])
        return batch.wishes[:, 0]

    def _changed(
        self, batch: Batch, changes: Array, target: Array, fails: Callable[[Batch], Array]
    ) -> tuple[Batch, Array]:
        tried = self._problem.batch(np.where(changes, target[:, None], batch.wishes))
        return tried, fails(tried) & (~changes | (tried.values == target[:, None])).all(axis=0)


def _digits(count: int) -> Callable[[Array], Array]:
    def rounded(x: Array) -> Array:
        return np.array([float(f"{value:.{count}g}") for value in x])

    return rounded


_ROUNDINGS: tuple[Callable[[Array], Array], ...] = (
    np.zeros_like,
    lambda x: np.where(x < 0, -1.0, 1.0),
    lambda x: np.sign(x) * np.where(abs(x) < 1, 0.5, 2),
    lambda x: np.where(abs(x) < 1, np.round(4 * x) / 4, np.round(x)),
    lambda x: np.sign(x) * np.where(abs(x) < 1, 0.25, 10),
    *map(_digits, (1, 2, 3, 5)),
)


def is_false(batch: Batch, largest: float = _TAME**2) -> Array:
    return (batch.fault == 0) & (batch.slack < 0) & (abs(batch.values) < largest).all(axis=0)


def _is_undefined(batch: Batch) -> Array:
    """Floats also have no value where they overflow, so only small points count."""
    return (batch.fault == 0) & np.isnan(batch.slack) & (abs(batch.values) <= 3).all(axis=0)


def _score(batch: Batch) -> Array:
    """A tie is no sign of a counterexample nearby: it is most often where everything vanishes."""
    is_wild = (abs(batch.values) > _TAME).any(axis=0)
    return np.where(batch.slack > 1e-7, batch.slack, 1) + 2 * np.sign(batch.fault) + batch.fault + is_wild


def _columns(batch: Batch, columns: Array) -> Batch:
    return Batch(*(part[..., columns] for part in batch))
