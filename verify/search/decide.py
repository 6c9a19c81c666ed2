"""Decide one claim: look for a counterexample and for a proof, cheapest attempts first."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import FALSE
from verify.kernel import Counterexample, Premise, Rejected, Theorem, Witness, refute
from verify.kernel.clock import OutOfTime
from verify.kernel.errors import OutOfBudget, within_bounds
from verify.kernel.recheck import require_about

from .counterexamples import find_model
from .engine import Search
from .hints import HintStatus, Pieces
from .leftover import what_is_left
from .prover import PLANS_PER_LEVEL
from .turns import Refuted, Turns


class _Stage(NamedTuple):
    """A counterexample search, if `effort` is given, and then a proof search."""

    effort: int | None
    level: int
    plans: int = PLANS_PER_LEVEL


#: The first is short, since the proof search is slow to give up on a claim that fails only where it is tight.
_STAGES = (_Stage(0, 0, 2), _Stage(1, 0), _Stage(None, 1), _Stage(2, 2), _Stage(None, 3), _Stage(None, 4))
_BRIEF, _LAST_EFFORT = 2, 2
#: The share of the time that hints may not take before the last counterexample search has had its turn.
_KEPT_FROM_HINTS = 0.35
CONTRADICTORY = "The hypotheses contradict each other, so the claim says nothing. Check them for a slip."
UNSATISFIED = "No point that meets the hypotheses was found, so it is unknown whether they can hold at all."


@dataclass(frozen=True)
class Decision:
    theorem: Theorem | None = None
    counterexample: Counterexample | None = None
    message: str = ""
    hints: tuple[HintStatus, ...] = ()

    @property
    def verdict(self) -> Literal["proved", "refuted", "undecided"]:
        return "proved" if self.theorem else "refuted" if self.counterexample else "undecided"

    def about(self, claim: Claim) -> Decision:
        require_about(claim, self.theorem, self.counterexample)
        return self


def decide(
    claim: Claim,
    *,
    seconds: float = 30,
    seed: int = 0,
    hints: Sequence[Expr] = (),
    witnesses: Sequence[Witness] = (),
    premises: Sequence[Premise] = (),
    brief: bool = False,
    may_be_vacuous: bool = False,
    text: Callable[[Expr], str] = str,
) -> Decision:
    """`hints` are proved in turn and then used, if they can be. `witnesses` are tried before any search.

    The proof may apply `premises`. A `brief` search takes only its first stages, and does not explain itself.

    Hypotheses that contradict each other leave the claim undecided, unless it `may_be_vacuous`.
    `text` prints the formulas of a message.
    """
    rejected = ""
    for witness in witnesses:
        try:
            return _refuted(refute(claim, witness))
        except Rejected as error:
            rejected = f" The proposed counterexample was rejected: {error}."
    deadline = time.monotonic() + seconds
    early = deadline - seconds * _KEPT_FROM_HINTS * bool(hints and not brief)
    turns = Turns(claim, seed, seconds, has_hints=bool(hints))
    pieces, timed_out = Pieces(Search(early, premises, turns.if_due), claim, hints, may_assume=True), False

    def ending(decision: Decision) -> Decision:
        return replace(decision, hints=pieces.statuses()).about(claim)

    try:
        with within_bounds():
            for stage in _STAGES[:_BRIEF] if brief else _STAGES:
                if stage.effort == _LAST_EFFORT and early < deadline:
                    pieces.search = Search(deadline, premises, turns.if_due)
                if stage.effort is not None:
                    turns.up_to(stage.effort)
                    pieces.refute(min(stage.effort, 1), seed)
                with suppress(*[OutOfTime] * (pieces.search.deadline < deadline)):
                    if theorem := pieces.attempt(stage.level, stage.plans, may_skip=stage != _STAGES[0]):
                        return ending(
                            Decision(theorem)
                            if may_be_vacuous
                            else _unless_vacuous(pieces.search, theorem, seed)
                        )
            if not brief:
                turns.rest()
    except Refuted as refuted:
        return ending(_refuted(refuted.found))
    except OutOfTime:
        timed_out = True
    except OutOfBudget as error:
        return ending(Decision(message=f"The search gave up: {error}. Try to split the claim.{rejected}"))
    if brief:
        return ending(Decision())
    return ending(Decision(message=what_is_left(claim, pieces, timed_out, seed, text) + rejected))


def proof_of(search: Search, claim: Claim, hints: Sequence[Expr] = ()) -> Theorem | None:
    """The proof search alone, through all its stages. Raises OutOfTime."""
    pieces = Pieces(search, claim, hints)
    return next(filter(None, (pieces.attempt(s.level, s.plans, may_skip=s.level > 0) for s in _STAGES)), None)


def _refuted(found: Counterexample) -> Decision:
    return Decision(counterexample=found, message=found.reason())


def _unless_vacuous(search: Search, theorem: Theorem, seed: int) -> Decision:
    claim, search.pause = theorem.claim, None
    with suppress(OutOfTime):
        for level in range(2):
            if not claim.given or find_model(claim, level, seed) is not None:
                return Decision(theorem)
            if search.attempt(claim.showing(FALSE), level):
                return Decision(message=CONTRADICTORY)
    return Decision(theorem, message=UNSATISFIED)


def as_written(search: Search, theorem: Theorem, seed: int) -> Decision:
    """For an author's own proof, which took no long search. So the look at its hypotheses is short too."""
    claim = theorem.claim
    with suppress(OutOfTime):
        if not claim.given or find_model(claim, 0, seed) is not None:
            return Decision(theorem)
        if search.glance(claim.showing(FALSE)):
            return Decision(message=CONTRADICTORY)
    return Decision(theorem, message=UNSATISFIED)
