"""The order in which shapes are tried, and how much work each effort may take."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest
from math import inf
from typing import NamedTuple

import numpy as np

from verify.claims import Claim
from verify.claims.expr import FALSE, term
from verify.kernel import Counterexample, Rejected, Witness, refute
from verify.kernel.errors import within_bounds
from verify.kernel.models.choices import with_choices
from verify.kernel.models.recurrences import cut_short, recurrences
from verify.kernel.witness import NO_VALUE

from . import interpolation
from .obligations import Obligations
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
    #: For the proofs that witnesses need.
    seconds: float


_FIRST = ((1, 1, 0), (2, 1, 0), (2, 2, 0), (2, 1, 1))
_SMALL = (*_FIRST, (3, 1, 2), (0, 1, 0), (2, 1, 4), (3, 2, 1), (1, 2, 2), (5, 1, 2), (2, 2, 4), (4, 3, 0))
_LONG = ((2, 1, 3), (8, 1, 0), (32, 1, 0), (9, 1, 2), (7, 1, 1), (6, 5, 3), (12, 2, 1), (100, 1, 0))
_LONGEST = ((16, 1, 2), (50, 1, 2), (300, 1, 0))
_MIXED = tuple(filter(None, chain(*zip_longest(_LONG, _SMALL))))
EFFORTS = (
    Effort(_FIRST, work=15_000, draws=192, rounds=0, patience=3, seconds=0.8),
    Effort((*_SMALL, *_LONG[:4]), work=220_000, draws=384, rounds=6, patience=12, seconds=2),
    Effort((*_MIXED, *_LONGEST), work=1_200_000, draws=768, rounds=20, patience=30, seconds=4),
    Effort((*_SMALL, *_LONGEST), work=4_000_000, draws=1024, rounds=30, patience=60, seconds=6),
)
#: The work in writing out one part, in setting up one node of a problem, and in one round of a walk.
_PART, _NODE, _ROUND = 25, 8, 300
_MOST_FOR_A_SKETCH = 200_000
#: A shorter counterexample is sought for one whose length lies between these.
_SHORT, _TOO_LONG = 5, 64


def counterexample(
    claim: Claim, effort: int, seed: int, *, prove: bool = True, deadline: float = inf
) -> Counterexample | None:
    """Without `prove`, only one that evaluation alone confirms."""
    prover = Obligations(EFFORTS[effort].seconds) if prove else None

    def confirmed(witnesses: Iterator[Witness]) -> Counterexample | None:
        for witness in islice(witnesses, EFFORTS[effort].patience):
            with suppress(Rejected):
                return refute(claim, witness, prover)
        return None

    with np.errstate(all="ignore"):
        hunt = _Hunt(with_choices(claim), effort, seed, deadline)
        found, low, high = confirmed(iter(hunt)), _SHORT - 1, hunt.length
        while found and high - low > 1 and high <= _TOO_LONG:
            middle = (low + high) // 2
            shorter = confirmed(hunt.again(middle))
            found, low, high = (shorter, low, middle) if shorter else (found, middle, high)
    return found


def suspects(claim: Claim, seed: int, effort: int = 0) -> Iterator[Witness]:
    """The first few at which floats see it fail. They try few values of a bound variable, so they may err."""
    hunt = islice(_Hunt(with_choices(claim), effort, seed, inf), EFFORTS[0].patience)
    while True:
        with np.errstate(all="ignore"):
            witness = next(hunt, None)
        if witness is None:
            return
        yield witness


def model(claim: Claim, effort: int, seed: int) -> Witness | None:
    found = counterexample(claim.showing(FALSE), effort, seed)
    return found.witness if found else None


def written(claim: Claim, shape: Shape) -> Sketch:
    """With little work. Raises Rejected."""
    return _Hunt(claim, 0, 0, inf).sketch(shape)


class _Hunt:
    """Yields witnesses that floats take to be counterexamples."""

    def __init__(self, claim: Claim, effort: int, seed: int, deadline: float) -> None:
        self._claim, self._outline, self._effort, self._seed = claim, Outline(claim), effort, seed
        self._work, self._rng = EFFORTS[effort].work, np.random.default_rng([seed, effort])
        self._deadline = deadline
        self._shape: Shape | None = None

    def __iter__(self) -> Iterator[Witness]:
        effort, outline = self._effort, self._outline
        if effort == 2:
            yield from self._by_interpolation()
        for shape in outline.shapes(EFFORTS[effort].plan, 1000 * self._seed + 100 * effort, effort < 3):
            if self._work <= 0 or time.monotonic() > self._deadline:
                break
            self._shape = shape
            with suppress(Rejected), within_bounds():
                yield from self._in(shape)
        self._shape = None
        if effort == 1 and outline.has_functions and not (outline.lengths or outline.is_random):
            yield from self._by_interpolation()
        if effort == 2 and not self._claim.variables:
            yield from ({}, {NO_VALUE: []})

    @property
    def length(self) -> int:
        """Of the latest witness."""
        return self._shape.length if self._shape and self._outline.lengths else 0

    def again(self, length: int) -> Iterator[Witness]:
        """In the latest shape, at another length."""
        assert self._shape
        self._work, size = EFFORTS[self._effort].work, max(self._shape.sizes.values(), default=1)
        shape = self._outline.shape(length, size, self._shape.variant, self._shape.seed)
        if shape and shape.length == length:
            with suppress(Rejected), within_bounds():
                yield from self._in(shape)

    def _in(self, shape: Shape) -> Iterator[Witness]:
        effort, problem = EFFORTS[self._effort], Problem(self.sketch(shape))
        rounds = min(effort.rounds, max(self._work, 0) // 4 // problem.size)
        self._work -= problem.size * (_NODE + 2 * rounds) + _ROUND * (2 * rounds + 3)
        for wish in islice(Walk(problem, self._rng).suspects(effort.draws, rounds), 2):
            yield (witness := problem.witness(wish))
            if problem.is_approximate and self._effort:
                yield {**witness, NO_VALUE: []}

    def sketch(self, shape: Shape) -> Sketch:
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
        sketch.allowance = allowance = max(min(self._work // 2, _MOST_FOR_A_SKETCH) // _PART, 400)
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
                shape, effort = self._outline.shape(length, 1, 0, 0), self._effort if length == 1 else 0
                if shape and (found := interpolation.witness(self._claim, shape, effort, self._seed)):
                    yield found
