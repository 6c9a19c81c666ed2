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
from verify.kernel.errors import OutOfBudget, within_bounds
from verify.search.counterexamples import find_counterexample
from verify.search.decide import CONTRADICTORY, UNSATISFIED, Decision, decide
from verify.search.engine import Search
from verify.search.hints import Pieces
from verify.search.models.search import EFFORTS, counterexample, seems_false
from verify.search.prover import PLANS_PER_LEVEL, OutOfTime

from .claims import table
from .focusing import by_its_changes, term_by_term
from .tasks import Offer, Vocabulary

#: The level and the number of plans of each search for a proof. A brief one takes the first two.
_STAGES = ((0, 2), *((level, PLANS_PER_LEVEL) for level in range(5)))
_OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}
_UNPROMISING = "It seems to fail."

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
        self._done: dict[tuple[Term, tuple[Offer, ...], Mode, bool], Attempt] = {}

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def _pause(self) -> None:
        if time.monotonic() > self._stop:
            raise OutOfTime

    def _statement(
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
            statement, kept = self._statement(show, offers, lets=mode != "focused")
            start, seconds = time.monotonic(), min(self.left, share * self.seconds)
            claim, decision = statement.claim, Decision()
            if seconds > 0 and claim.is_elementary and mode != "focused":
                decision = decide(
                    claim,
                    seconds=seconds,
                    seed=self._seed,
                    brief=mode == "brief",
                    may_be_vacuous=is_consistent,
                )
            elif seconds > 0:
                decision = self._beyond_numbers(claim, seconds, mode, is_consistent)
            self._done[key] = Attempt(show, kept, statement, decision, time.monotonic() - start, mode)
        return self._done[key]

    def seems_to_fail(self, show: Term, offers: Sequence[Offer]) -> bool:
        """A quick look, which proves nothing."""
        claim = self._statement(show, offers, lets=True)[0].claim
        with suppress(OutOfBudget), within_bounds():
            if claim.is_elementary:
                return find_counterexample(claim, 0, self._seed) is not None
            return seems_false(claim, self._seed, time.monotonic() + self.seconds / 40)
        return False

    def is_refuted_at_once(self, show: Term, offers: Sequence[Offer]) -> bool:
        found = self._done.get((show, tuple(offers), "brief", True))
        return bool(found and found.is_refuted)

    def _beyond_numbers(self, claim: Claim, seconds: float, mode: Mode, is_consistent: bool) -> Decision:
        """Counterexamples whose hypotheses need proofs are costly, so only `refuted` seeks those."""

        def proof(goal: Claim, seconds: float, mode: Mode) -> Theorem | None:
            self._stop, pieces = (
                time.monotonic() + seconds,
                Pieces(self._searches[goal], goal, (), may_assume=True),
            )
            with suppress(OutOfTime, OutOfBudget), within_bounds():
                if mode == "focused":
                    return by_its_changes(goal, self._stop)
                if "random" not in goal.ops and (theorem := term_by_term(pieces.search, goal)):
                    return theorem
                stages = _STAGES if mode == "full" else _STAGES[:2]
                tries = (pieces.attempt(*stage, may_skip=False) for stage in stages)
                return next(filter(None, tries), None)
            return None

        if found := self._counterexample(claim, 0, seconds / 2, prove=False):
            return Decision(counterexample=found, message=found.reason())
        with suppress(OutOfBudget), within_bounds():
            if (
                mode != "full"
                and "random" not in claim.ops
                and seems_false(claim, self._seed, time.monotonic() + seconds / 4)
            ):
                return Decision(message=_UNPROMISING)
        start, theorem = time.monotonic(), proof(claim, seconds, mode)
        seconds, void = time.monotonic() - start + 0.05, claim.showing(FALSE)
        if not theorem or is_consistent or self._counterexample(void, 0, seconds, prove=False):
            return Decision(theorem)
        return (
            Decision(message=CONTRADICTORY)
            if proof(void, seconds, "brief" if mode == "focused" else mode)
            else Decision(theorem, message=UNSATISFIED)
        )

    def _counterexample(
        self, claim: Claim, effort: int, seconds: float, prove: bool
    ) -> Counterexample | None:
        with suppress(OutOfBudget), within_bounds():
            if claim.is_elementary:
                return find_counterexample(claim, effort, self._seed)
            return counterexample(claim, effort, self._seed, prove=prove, deadline=time.monotonic() + seconds)
        return None

    def refuted(self, tried: Attempt, effort: int, share: float) -> Attempt:
        """An open attempt, with a counterexample if a search at this effort finds one."""
        claim, seconds = tried.statement.claim, min(self.left, share * self.seconds)
        if not tried.is_open or self.left < EFFORTS[effort].seconds / 2 * (not claim.is_elementary):
            return tried
        found = self._counterexample(claim, effort, seconds, prove=True)
        return (
            tried._replace(decision=Decision(counterexample=found, message=found.reason()))
            if found
            else tried
        )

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

    def pruned(self, proof: Attempt, kinds: Sequence[str]) -> Attempt:
        """The proof without the offers of these kinds that it can do without, as far as time allows."""
        share, stop = (2 * proof.seconds + 0.05) / self.seconds, self.left - self.seconds / 8

        def without(dropped: Sequence[Offer]) -> bool:
            nonlocal proof
            if self.left < max(stop, proof.seconds):
                return False
            kept = [offer for offer in proof.offers if offer not in dropped]
            tried = self.run(proof.show, kept, share, mode=proof.mode, is_consistent=True)
            proof = tried if tried.is_proved else proof
            return tried.is_proved

        for kind in kinds:
            spare = [offer for offer in reversed(proof.offers) if offer.kind == kind]
            if (
                spare
                and not without(spare)
                and len(spare) > 1
                and (kind != "side" or proof.seconds < self.seconds / 100)
            ):
                for offer in spare:
                    without([offer])
        return proof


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
