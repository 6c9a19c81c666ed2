"""Put one link to the search, with this or that part of its context, within its time."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from verify.claims import Claim, ClaimError
from verify.claims.reading.statement import Statement
from verify.claims.tex.terms import Term
from verify.kernel import Counterexample, Rejected, refute
from verify.search.decide import CONTRADICTORY, Decision, decide

from .claims import table
from .tasks import Offer, Vocabulary


class Attempt(NamedTuple):
    show: Term
    offers: tuple[Offer, ...]
    statement: Statement
    decision: Decision
    seconds: float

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
    def is_contradictory(self) -> bool:
        return self.decision.message == CONTRADICTORY


class Attempts:
    def __init__(self, vocabulary: Vocabulary, seed: int, seconds: float) -> None:
        self.vocabulary, self._seed = vocabulary, seed
        self.seconds, self._deadline = seconds, time.monotonic() + seconds
        #: The offers that do not fit the link's sorts.
        self.misfits: set[Offer] = set()
        self._done: dict[tuple[Term, tuple[Offer, ...], bool], Attempt] = {}

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def statement(self, show: Term, offers: Sequence[Offer]) -> tuple[Statement, tuple[Offer, ...]]:
        """With the offers that can stand beside it. Raises ClaimError if `show` cannot be stated."""
        kept = [offer for offer in offers if offer not in self.misfits]
        with suppress(ClaimError):
            return Statement(table(show, kept, self.vocabulary)), tuple(kept)
        found, fitting = Statement(table(show, (), self.vocabulary)), list[Offer]()
        for offer in kept:
            try:
                found = Statement(table(show, [*fitting, offer], self.vocabulary))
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
        brief: bool = True,
        is_consistent: bool = False,
    ) -> Attempt:
        """`share` is the part of the link's time that it may take."""
        key = (show, tuple(offers), brief)
        if key not in self._done:
            statement, kept = self.statement(show, offers)
            start, seconds = time.monotonic(), min(self.left, share * self.seconds)
            decision = Decision()
            if seconds > 0:
                decision = decide(
                    statement.claim,
                    seconds=seconds,
                    seed=self._seed,
                    brief=brief,
                    may_be_vacuous=is_consistent,
                )
            self._done[key] = Attempt(show, kept, statement, decision, time.monotonic() - start)
        return self._done[key]

    def showing(self, base: Attempt, show: Term) -> Claim:
        """Another conclusion in the same names."""
        text = table(show, base.offers, self.vocabulary)["show"]
        return Claim((), base.statement.hints([text])[0])

    def pruned(self, proof: Attempt, kinds: Sequence[str]) -> Attempt:
        """The proof without the offers of these kinds that it can do without, as far as time allows."""
        share, stop = (2 * proof.seconds + 0.05) / self.seconds, self.left - self.seconds / 8

        def without(dropped: Sequence[Offer]) -> bool:
            nonlocal proof
            if self.left < max(stop, proof.seconds):
                return False
            kept = [offer for offer in proof.offers if offer not in dropped]
            tried = self.run(proof.show, kept, share, brief=False, is_consistent=True)
            proof = tried if tried.is_proved else proof
            return tried.is_proved

        for kind in kinds:
            spare = [offer for offer in reversed(proof.offers) if offer.kind == kind]
            if spare and not without(spare) and len(spare) > 1:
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
