"""The order in which shapes are tried, and how much work each effort may take."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from verify.claims import Claim
from verify.claims.expr import FALSE
from verify.kernel import Counterexample, Rejected, Theorem, Witness, refute
from verify.kernel.errors import within_bounds
from verify.kernel.models.choices import with_choices
from verify.kernel.witness import NO_VALUE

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
    #: In operations on arrays.
    work: int
    draws: int
    rounds: int
    #: How many witnesses the kernel may reject.
    patience: int


_SMALL = (
    (1, 1, 0),
    (2, 1, 0),
    (2, 2, 0),
    (2, 1, 1),
    (3, 1, 2),
    (0, 1, 0),
    (3, 2, 1),
    (1, 2, 2),
    (5, 1, 2),
    (4, 1, 0),
)
_LONG = (
    (8, 1, 2),
    (16, 1, 0),
    (3, 3, 0),
    (40, 1, 0),
    (7, 1, 1),
    (6, 2, 3),
    (24, 1, 2),
    (12, 1, 1),
    (100, 1, 0),
)
EFFORTS = (
    Effort(_SMALL[:4], work=8_000, draws=192, rounds=0, patience=2),
    Effort((*_SMALL, *_LONG[:2]), work=150_000, draws=384, rounds=9, patience=6),
    Effort((*_LONG, *_SMALL), work=900_000, draws=768, rounds=36, patience=12),
)
#: What it costs to set a problem up, in batches; and a shape that comes to nothing.
_SETUP, _NOTHING = 8, 1500
_SECONDS_FOR_OBLIGATIONS = 1.5


def counterexample(claim: Claim, effort: int, seed: int) -> Counterexample | None:
    patience, prover = EFFORTS[effort].patience, _Prover()
    with np.errstate(all="ignore"):
        for witness in _witnesses(with_choices(claim), effort, seed):
            with suppress(Rejected):
                return refute(claim, witness, prover)
            if not (patience := patience - 1):
                break
    return None


def model(claim: Claim, effort: int, seed: int) -> Witness | None:
    found = counterexample(claim.showing(FALSE), effort, seed)
    return found.witness if found else None


class _Prover:
    """One time limit for the obligations of all witnesses."""

    def __init__(self) -> None:
        self._left = _SECONDS_FOR_OBLIGATIONS

    def __call__(self, claim: Claim) -> Theorem | None:
        start = time.monotonic()
        search = Search(start + self._left)
        try:
            return search.attempt(claim, 0) or search.attempt(claim, 1)
        except OutOfTime:
            return None
        finally:
            self._left -= time.monotonic() - start


def _witnesses(claim: Claim, effort: int, seed: int) -> Iterator[Witness]:
    outline, (plan, work, draws, rounds, _) = Outline(claim), EFFORTS[effort]
    rng = np.random.default_rng([seed, effort])
    if effort == 2:
        yield from _by_interpolation(claim, outline, seed)
    for shape in outline.shapes(plan, seed + 100 * (effort == 2)):
        work -= _NOTHING
        with suppress(Rejected), within_bounds():
            problem = _problem(claim, shape)
            turns = min(rounds, max(0, work // 3 // problem.size - _SETUP))
            work -= problem.size * (_SETUP + turns) + 150 * turns
            for wish in islice(Walk(problem, rng).suspects(draws, turns), 2):
                yield (witness := problem.witness(wish))
                if problem.is_approximate and effort:
                    yield {**witness, NO_VALUE: []}
        if work <= 0:
            break
    if effort == 1 and outline.has_functions and not outline.lengths:
        yield from _by_interpolation(claim, outline, seed)


def _problem(claim: Claim, shape: Shape) -> Problem:
    sketch = Sketch(claim, shape).written()
    if isinstance(sketch.chance, Outcomes) and sketch.chance.is_surveying:
        sketch = Sketch(claim, shape, sketch.chance).written()
    return Problem(sketch)


def _by_interpolation(claim: Claim, outline: Outline, seed: int) -> Iterator[Witness]:
    for length in (1, 2, 3) if outline.lengths else (1,):
        with suppress(Rejected), within_bounds():
            shape = outline.shape(length, 1, 0, 0)
            if shape and (found := interpolation.witness(claim, shape, 2 if length == 1 else 0, seed)):
                yield found
