"""The order in which shapes are tried, and how much work each effort may take."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from verify.claims import Claim
from verify.claims.expr import FALSE, term
from verify.kernel import Counterexample, Rejected, Theorem, Witness, refute
from verify.kernel.errors import within_bounds
from verify.kernel.models.choices import with_choices
from verify.kernel.models.recurrences import cut_short, recurrences
from verify.kernel.witness import NO_VALUE

from ..counterexamples.search import find_counterexample
from ..engine import Search
from ..prover import OutOfTime
from . import interpolation
from .outcomes import Outcomes
from .problem import Problem
from .shapes import Outline, Shape
from .sketch import Sketch
from .walking import Walk


class Effort(NamedTuple):
    #: A length, a dimension and a variant for each shape.
    plan: tuple[tuple[int, int, int], ...]
    #: In operations on arrays, which take about a microsecond each.
    work: int
    draws: int
    rounds: int
    #: How many witnesses the kernel may reject.
    patience: int


_FIRST = ((1, 1, 0), (2, 1, 0), (2, 2, 0), (2, 1, 1))
_SMALL = (
    *_FIRST,
    (3, 1, 2),
    (0, 1, 0),
    (2, 1, 4),
    (3, 2, 1),
    (1, 2, 2),
    (5, 1, 2),
    (2, 2, 4),
    (4, 3, 0),
    (2, 1, 3),
)
_LONG = ((8, 1, 0), (32, 1, 0), (16, 1, 2), (7, 1, 1), (6, 5, 3), (100, 1, 0), (12, 2, 1), (50, 1, 2))
EFFORTS = (
    Effort(_FIRST, work=15_000, draws=192, rounds=0, patience=3),
    Effort((*_SMALL, *_LONG[:3]), work=200_000, draws=384, rounds=6, patience=12),
    Effort((*_LONG, *_SMALL, (300, 1, 0)), work=1_000_000, draws=768, rounds=24, patience=30),
)
#: The work in writing out one part, in setting up one node of a problem, and in one round of a walk.
_PART, _NODE, _ROUND = 25, 8, 300
_SECONDS_FOR_OBLIGATIONS = 1.5


def counterexample(claim: Claim, effort: int, seed: int, *, prove: bool = True) -> Counterexample | None:
    """Without `prove`, only one that evaluation alone confirms."""
    prover = _Prover() if prove else lambda obligation: None
    with np.errstate(all="ignore"):
        for witness in islice(_Hunt(with_choices(claim), effort, seed), EFFORTS[effort].patience):
            with suppress(Rejected):
                return refute(claim, witness, prover)
    return None


def model(claim: Claim, effort: int, seed: int) -> Witness | None:
    found = counterexample(claim.showing(FALSE), effort, seed)
    return found.witness if found else None


class _Prover:
    """One time limit for the obligations of all witnesses."""

    def __init__(self) -> None:
        self._left, self._known = _SECONDS_FOR_OBLIGATIONS, dict[Claim, Theorem | None]()

    def __call__(self, claim: Claim) -> Theorem | None:
        if claim not in self._known:
            start = time.monotonic()
            search, self._known[claim] = Search(start + self._left / 2), None
            with suppress(OutOfTime):
                if self._left > 0.05 and not _is_plainly_false(claim):
                    self._known[claim] = search.attempt(claim, 0) or search.attempt(claim, 1)
            self._left -= time.monotonic() - start
        return self._known[claim]


def _is_plainly_false(claim: Claim) -> bool:
    """Floats looked at only a few values of the bound variables."""
    opened = with_choices(claim)
    if "implies" in opened.ops:
        opened = Claim(opened.given, interpolation.elementary(opened.show))
    return opened.is_elementary and bool(find_counterexample(opened, 0, 0))


class _Hunt:
    """Yields witnesses that floats take to be counterexamples."""

    def __init__(self, claim: Claim, effort: int, seed: int) -> None:
        self._claim, self._outline, self._effort, self._seed = claim, Outline(claim), effort, seed
        self._work, self._rng = EFFORTS[effort].work, np.random.default_rng([seed, effort])

    def __iter__(self) -> Iterator[Witness]:
        effort, outline = self._effort, self._outline
        if effort == 2:
            yield from self._by_interpolation()
        for shape in outline.shapes(EFFORTS[effort].plan, 1000 * self._seed + 100 * effort):
            with suppress(Rejected), within_bounds():
                yield from self._in(shape)
            if self._work <= 0:
                break
        if effort == 1 and outline.has_functions and not outline.lengths:
            yield from self._by_interpolation()
        if effort == 2 and not self._claim.variables:
            yield from ({}, {NO_VALUE: []})

    def _in(self, shape: Shape) -> Iterator[Witness]:
        effort, problem = EFFORTS[self._effort], Problem(self._sketch(shape))
        rounds = min(effort.rounds, self._work // 4 // problem.size)
        self._work -= problem.size * (_NODE + 2 * rounds) + _ROUND * (2 * rounds + 3)
        for wish in islice(Walk(problem, self._rng).suspects(effort.draws, rounds), 2):
            yield (witness := problem.witness(wish))
            if problem.is_approximate and self._effort:
                yield {**witness, NO_VALUE: []}

    def _sketch(self, shape: Shape) -> Sketch:
        """A recurrence with no end is cut short, unless the claim reads its far entries."""
        rules = recurrences(self._claim)
        if rules and shape.variant != 3:
            claim, _ = cut_short(
                self._claim, {x: term(shape.length + rule.lead + 1) for x, rule in rules.items()}
            )
            with suppress(Rejected):
                return self._written(claim, shape._replace(endless=shape.endless - {x.value for x in rules}))
        return self._written(self._claim, shape)

    def _written(self, claim: Claim, shape: Shape, survey: Outcomes | None = None) -> Sketch:
        sketch = Sketch(claim, shape, survey)
        sketch.allowance = allowance = max(self._work // 2 // _PART, 400)
        try:
            chance = sketch.written().chance
        finally:
            self._work -= _PART * (allowance - sketch.allowance + 20)
        return (
            self._written(claim, shape, chance)
            if isinstance(chance, Outcomes) and chance.is_surveying
            else sketch
        )

    def _by_interpolation(self) -> Iterator[Witness]:
        for length in (1, 2, 3) if self._outline.lengths else (1,):
            with suppress(Rejected), within_bounds():
                shape, effort = self._outline.shape(length, 1, 0, 0), 2 if length == 1 else 0
                if shape and (found := interpolation.witness(self._claim, shape, effort, self._seed)):
                    yield found
