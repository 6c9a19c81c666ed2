"""Put one link to the search, with this or that part of its context, within its time."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from verify.claims import Claim, ClaimError
from verify.claims.expr import FALSE
from verify.claims.reading.statement import Statement
from verify.claims.tex.terms import Term
from verify.kernel import Counterexample, Rejected, Theorem, refute
from verify.kernel.clock import OutOfTime, at_most
from verify.kernel.errors import OutOfBudget, within_bounds
from verify.search.counterexamples import find_counterexample, find_model
from verify.search.decide import CONTRADICTORY, UNSATISFIED, Decision
from verify.search.engine import Search
from verify.search.hints import Pieces
from verify.search.models.search import EFFORTS, counterexample, suspects
from verify.search.prover import PLANS_PER_LEVEL

from .claims import table
from .focusing import by_its_changes, term_by_term
from .tasks import Offer, Vocabulary

#: The level and the number of plans of each search for a proof. A brief one takes the first two.
_STAGES = ((0, 2), *((level, PLANS_PER_LEVEL) for level in range(5)))
_OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}
_UNPROMISING = "It seems to fail."
#: The seconds that a first look for a counterexample may always take.
_LOOK = 0.3

#: A `focused` search starts from what changes across the link, and writes out no definition in advance.
Mode = Literal["brief", "full", "focused"]


class Attempt(NamedTuple):
    show: Term
    offers: tuple[Offer, ...]
    statement: Statement
    decision: Decision
    seconds: float
    mode: Mode

    @property
    def is_proved(self) -> bool:
        return self.decision.theorem is not None

    @property
    def is_refuted(self) -> bool:
        return self.decision.counterexample is not None

    @property
    def is_open(self) -> bool:
        return not (self.is_proved or self.is_refuted or self.is_contradictory)

    @property
    def is_unpromising(self) -> bool:
        """It is open, and no proof was sought, because it seems to fail."""
        return self.decision.message == _UNPROMISING

    @property
    def is_contradictory(self) -> bool:
        return self.decision.message == CONTRADICTORY


class Attempts:
    def __init__(self, vocabulary: Vocabulary, seed: int, seconds: float) -> None:
        self.vocabulary, self._seed = vocabulary, seed
        self.seconds, self._deadline = seconds, time.monotonic() + seconds
        #: The offers that do not fit the link's sorts.
        self.misfits: set[Offer] = set()
        #: A longer search for a claim goes on from the work of a shorter one, which ended at `_stop`.
        self._searches: dict[Claim, Search] = defaultdict(lambda: Search(self._deadline, pause=self._pause))
        self._stop = self._deadline
        self._doubts: dict[tuple[Claim, int], Decision | None] = {}
        self._done: dict[tuple[Term, tuple[Offer, ...], Mode, bool], Attempt] = {}

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def _pause(self) -> None:
        if time.monotonic() > self._stop:
            raise OutOfTime

    def statement(
        self, show: Term, offers: Sequence[Offer], lets: bool
    ) -> tuple[Statement, tuple[Offer, ...]]:
        """With the offers that can stand beside it. Raises ClaimError if `show` cannot be stated."""
        kept = [offer for offer in offers if offer not in self.misfits]
        with suppress(ClaimError):
            return Statement(table(show, kept, self.vocabulary, lets=lets)), tuple(kept)
        found, fitting = Statement(table(show, (), self.vocabulary)), list[Offer]()
        for offer in kept:
            try:
                found = Statement(table(show, [*fitting, offer], self.vocabulary, lets=lets))
                fitting.append(offer)
            except ClaimError:
                self.misfits.add(offer)
        return found, tuple(fitting)

    def run(
        self,
        show: Term,
        offers: Sequence[Offer],
        share: float,
        *,
        mode: Mode = "brief",
        is_consistent: bool = False,
    ) -> Attempt:
        """Seek a proof. `share` is the part of the link's time that it may take."""
        key = (show, tuple(offers), mode, bool(share))
        if key not in self._done:
            statement, kept = self.statement(show, offers, lets=mode != "focused")
            start, seconds = time.monotonic(), min(self.left, share * self.seconds)
            decision = self._decision(statement.claim, seconds, mode, is_consistent) if seconds > 0 else None
            self._done[key] = Attempt(
                show, kept, statement, decision or Decision(), time.monotonic() - start, mode
            )
        return self._done[key]

    def seems_to_fail(self, show: Term, offers: Sequence[Offer]) -> bool:
        """A quick look, which proves nothing."""
        return bool(self._doubt(self.statement(show, offers, lets=True)[0].claim, self.seconds / 40))

    def is_refuted_at_once(self, show: Term, offers: Sequence[Offer]) -> bool:
        found = self._done.get((show, tuple(offers), "brief", True))
        return bool(found and found.is_refuted)

    def _decision(self, claim: Claim, seconds: float, mode: Mode, is_consistent: bool) -> Decision:
        doubt = self._doubt(claim, seconds / 2)
        if doubt and (doubt.counterexample or mode != "full"):
            return doubt
        start = time.monotonic()
        if not (theorem := self._proof(claim, seconds, mode)):
            return self._doubt(claim, seconds / 2, 1) or Decision() if claim.is_elementary else Decision()
        seconds, void = time.monotonic() - start + 0.05, claim.showing(FALSE)
        if is_consistent or not claim.given or self._is_met(void, seconds):
            return Decision(theorem)
        if self._proof(void, seconds, "brief" if mode == "focused" else mode):
            return Decision(message=CONTRADICTORY)
        return Decision(theorem, message=UNSATISFIED)

    def _doubt(self, claim: Claim, seconds: float, effort: int = 0) -> Decision | None:
        """A counterexample, or a sign of one. Only `refuted` proves hypotheses for one, which is costly."""
        found: Decision | None = None
        if (claim, effort) not in self._doubts:
            with at_most(min(max(seconds, _LOOK), self.left)), suppress(OutOfBudget), within_bounds():
                if claim.is_elementary:
                    point = find_counterexample(claim, effort, self._seed)
                    found = _refuted(point) if point else None
                for witness in () if claim.is_elementary else suspects(claim, self._seed):
                    found = Decision(message=_UNPROMISING)
                    with suppress(Rejected):
                        found = _refuted(refute(claim, witness))
                        break
        return self._doubts.setdefault((claim, effort), found)

    def _is_met(self, void: Claim, seconds: float) -> bool:
        """Whether a point is found that meets the hypotheses."""
        if not void.is_elementary:
            found = self._doubt(void, seconds)
            return bool(found and found.counterexample)
        with at_most(max(seconds, _LOOK)), suppress(OutOfBudget), within_bounds():
            return any(find_model(void, effort, self._seed) is not None for effort in range(2))
        return False

    def _proof(self, claim: Claim, seconds: float, mode: Mode) -> Theorem | None:
        self._stop = time.monotonic() + seconds
        pieces = Pieces(self._searches[claim], claim, (), may_assume=True)
        with at_most(seconds), suppress(OutOfBudget), within_bounds():
            if mode == "focused":
                return by_its_changes(claim, self._stop)
            is_plain = not claim.is_elementary and "random" not in claim.ops
            if is_plain and (theorem := term_by_term(pieces.search, claim)):
                return theorem
            stages = _STAGES if mode == "full" else _STAGES[:2]
            return next(filter(None, (pieces.attempt(*stage, may_skip=False) for stage in stages)), None)
        return None

    def refuted(self, tried: Attempt, effort: int, share: float) -> Attempt:
        """An open attempt, with a counterexample if a search at this effort finds one."""
        claim, seconds = tried.statement.claim, min(self.left, share * self.seconds)
        if not tried.is_open or self.left < EFFORTS[effort].seconds / 2 * (not claim.is_elementary):
            return tried
        with at_most(min(2 * seconds, self.left)), suppress(OutOfBudget), within_bounds():
            found = (
                find_counterexample(claim, effort, self._seed)
                if claim.is_elementary
                else counterexample(claim, effort, self._seed, deadline=time.monotonic() + seconds)
            )
            return tried._replace(decision=_refuted(found)) if found else tried
        return tried

    def showing(self, base: Attempt, show: Term) -> Claim:
        """Another conclusion in the same names."""
        text = table(show, base.offers, self.vocabulary, lets=base.mode != "focused")["show"]
        return Claim((), base.statement.hints([text])[0])

    def is_void(self, proof: Attempt) -> bool:
        """Whether the offers that a proof kept give the opposite too. It may overrun the link's time."""
        if (
            not any(offer.kind == "printed" for offer in proof.offers)
            and "forall" in proof.statement.claim.ops
        ):
            return False
        seconds = min(2 * proof.seconds + 0.1, self.seconds / 4)
        opposite = replace(proof.show, value=_OPPOSITE[proof.show.value])
        other = Attempts(self.vocabulary, self._seed, seconds)
        return other.run(opposite, proof.offers, 1, mode=proof.mode, is_consistent=True).is_proved

    def without(self, proof: Attempt, offers: Sequence[Offer]) -> Attempt:
        """The proof without those of these offers that a short search can do without."""
        share, stop = (1.5 * proof.seconds + 0.05) / self.seconds, self.left - self.seconds / 10
        for offer in offers:
            if self.left > max(stop, proof.seconds):
                kept = [other for other in proof.offers if other != offer]
                tried = self.run(proof.show, kept, share, mode=proof.mode, is_consistent=True)
                proof = tried if tried.is_proved else proof
        return proof


def _refuted(found: Counterexample) -> Decision:
    return Decision(counterexample=found, message=found.reason())


def fails_at(claim: Claim, counterexample: Counterexample) -> bool:
    """Whether the conclusion alone is false at a point that is known to meet the hypotheses."""
    bare = Claim((), claim.show)
    names = {variable.value for variable in bare.variables}
    unused = {variable.value for variable in counterexample.claim.variables} - names
    with suppress(Rejected):
        return bool(
            refute(bare, {key: value for key, value in counterexample.witness.items() if key not in unused})
        )
    return False
