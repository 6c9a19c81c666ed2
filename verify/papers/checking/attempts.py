"""Put one link to the search, with this or that part of its context, within its time."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from verify.claims import Claim, ClaimError, Expr
from verify.claims.expr import FALSE
from verify.claims.reading.statement import Statement
from verify.claims.tex.terms import COMPARISONS, Term
from verify.kernel import Counterexample, Rejected, Theorem, Witness, refute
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
from .guards import moved, unguarded
from .horizons import within_a_horizon
from .tasks import Offer, Vocabulary

#: The level and the number of plans of each search for a proof. A brief one takes the first two.
_STAGES = ((0, 2), *((level, PLANS_PER_LEVEL) for level in range(5)))
_OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}
_UNPROMISING = "It seems to fail."
#: The seconds that a first look for a counterexample may always take.
_LOOK = 0.3
#: The share of the time for finding a contradiction among hypotheses that floats take to be met.
_IF_MET = 0.015

#: A `focused` search starts from what changes across the link, and writes out no definition in advance.
Mode = Literal["brief", "full", "focused"]


class Attempt(NamedTuple):
    show: Term
    offers: tuple[Offer, ...]
    statement: Statement
    decision: Decision
    seconds: float
    mode: Mode
    #: Its counterexample meets hypotheses without end only up to a horizon.
    is_cut: bool = False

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


class Point(NamedTuple):
    """Where a claim seems to fail. The kernel agrees if there is a `counterexample`."""

    claim: Claim
    witness: Witness
    counterexample: Counterexample | None

    def breaks(self, show: Expr) -> bool:
        """Whether another conclusion is false here."""
        bare = Claim((), show)
        unused = {v.value for v in self.claim.variables} - {v.value for v in bare.variables}
        with suppress(Rejected):
            return bool(
                refute(bare, {key: value for key, value in self.witness.items() if key not in unused})
            )
        return False


def point_of(found: Counterexample) -> Point:
    return Point(found.claim, found.witness, found)


class Attempts:
    def __init__(self, vocabulary: Vocabulary, seed: int, seconds: float) -> None:
        self.vocabulary, self._seed = vocabulary, seed
        self.seconds, self._deadline = seconds, time.monotonic() + seconds
        #: The offers that do not fit the link's sorts.
        self.misfits: set[Offer] = set()
        #: A longer search for a claim goes on from the work of a shorter one, which ended at `_stop`.
        self._searches: dict[Claim, Search] = defaultdict(lambda: Search(self._deadline, pause=self._pause))
        self._stop = self._deadline
        self._points: dict[tuple[Claim, int], Point | None] = {}
        self._unguarded: dict[Claim, tuple[Claim, list[Theorem]]] = {}
        self._stated: dict[tuple[Term, tuple[Offer, ...], bool], Statement] = {}
        self._done: dict[tuple[Term, tuple[Offer, ...], Mode, float], Attempt] = {}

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
            if (key := (show, tuple(kept), lets)) not in self._stated:
                self._stated[key] = Statement(table(show, kept, self.vocabulary, lets=lets))
            return self._stated[key], tuple(kept)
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
        key = (show, tuple(offers), mode, share)
        if key not in self._done:
            statement, kept = self.statement(show, offers, lets=mode != "focused")
            tried = Attempt(show, kept, statement, Decision(), 0.0, mode)
            if (seconds := min(self.left, share * self.seconds)) > 0:
                tried = self._decided(tried, seconds)
            self._done[key] = tried if is_consistent else self.unless_void(tried)
        return self._done[key]

    def _decided(self, tried: Attempt, seconds: float) -> Attempt:
        claim, doubted = tried.statement.claim, self.doubted(tried)
        if doubted.is_refuted or (doubted.is_unpromising and tried.mode == "brief"):
            return doubted
        start, theorem = time.monotonic(), self._proof(claim, seconds, tried.mode)
        tried = tried._replace(decision=Decision(theorem), seconds=time.monotonic() - start)
        return self.doubted(tried, 1) if claim.is_elementary and not theorem else tried

    def doubted(self, tried: Attempt, effort: int = 0) -> Attempt:
        """After a quick look for a counterexample. Only `refuted` proves hypotheses for one."""
        claim = self._finite(tried)
        if not (point := self.point(claim, effort)):
            return tried
        decision = _refuted(point.counterexample) if point.counterexample else Decision(message=_UNPROMISING)
        return tried._replace(decision=decision, is_cut=claim is not tried.statement.claim)

    def _finite(self, tried: Attempt) -> Claim:
        with suppress(ClaimError):
            if offers := within_a_horizon(tried.show, tried.offers):
                statement, kept = self.statement(tried.show, offers, tried.mode != "focused")
                return statement.claim if len(kept) == len(offers) else tried.statement.claim
        return tried.statement.claim

    def seems_to_fail(self, show: Term, offers: Sequence[Offer]) -> bool:
        """A quick look, which proves nothing."""
        return self.point(self._finite(self.run(show, offers, 0.0))) is not None

    def is_met(self, show: Term, offers: Sequence[Offer]) -> bool:
        """Whether floats find a point that meets these. If not, they cannot show that anything fails."""
        return self.point(self._finite(self.run(show, offers, 0.0)).showing(FALSE)) is not None

    def point(self, claim: Claim, effort: int = 0) -> Point | None:
        found = None
        if (claim, effort) not in self._points:
            seconds = min(max(self.seconds / 20, _LOOK), self.left)
            with at_most(seconds), suppress(OutOfBudget), within_bounds():
                if claim.is_elementary and (exact := find_counterexample(claim, effort, self._seed)):
                    found = point_of(exact)
                for witness in () if claim.is_elementary else suspects(claim, self._seed, effort):
                    found = Point(claim, witness, None)
                    with suppress(Rejected):
                        found = point_of(refute(claim, witness))
                        break
            self._points[claim, effort] = found
        return self._points[claim, effort]

    def essential(self, show: Term, offers: Sequence[Offer], until: float) -> tuple[Offer, ...]:
        """Without each line or general hypothesis that it does not seem to need, since those slow it."""
        kept = list(offers)
        for offer in reversed(offers):
            is_slow = offer.kind == "printed" or (
                offer.kind == "given" and not offer.term.is_call(*COMPARISONS)
            )
            if is_slow and self.left > until * self.seconds:
                fewer = [other for other in kept if other != offer]
                kept = kept if self.seems_to_fail(show, fewer) else fewer
        return tuple(kept)

    def unless_void(self, proof: Attempt) -> Attempt:
        """Hypotheses that contradict each other prove nothing."""
        void, seconds = proof.statement.claim.showing(FALSE), proof.seconds + 0.05
        if not proof.is_proved or not void.given or self._has_a_model(void, seconds):
            return proof
        seconds = min(seconds, self.seconds * _IF_MET) if self.point(void) else seconds
        if self._proof(void, seconds, "brief" if proof.mode == "focused" else proof.mode):
            return proof._replace(decision=Decision(message=CONTRADICTORY))
        return proof._replace(decision=replace(proof.decision, message=UNSATISFIED))

    def _has_a_model(self, void: Claim, seconds: float) -> bool:
        """Whether a point is found that meets the hypotheses."""
        if not void.is_elementary:
            return bool((found := self.point(void)) and found.counterexample)
        with at_most(max(seconds, _LOOK)), suppress(OutOfBudget), within_bounds():
            return any(find_model(void, effort, self._seed) is not None for effort in range(2))
        return False

    def _proof(self, claim: Claim, seconds: float, mode: Mode) -> Theorem | None:
        self._stop = time.monotonic() + seconds
        if claim not in self._unguarded:
            self._unguarded[claim] = unguarded(claim)
        simpler, lemmas = self._unguarded[claim]
        theorem = self._search(simpler, self._stop - time.monotonic(), mode)
        with suppress(Rejected):
            return moved(theorem, claim, lemmas) if theorem and lemmas else theorem
        return None

    def _search(self, claim: Claim, seconds: float, mode: Mode) -> Theorem | None:
        pieces = Pieces(self._searches[claim], claim, (), may_assume=True)
        with at_most(seconds), suppress(OutOfBudget), within_bounds():
            if mode == "focused":
                return by_its_changes(claim, self._stop)
            summing = partial(term_by_term, pieces.search, claim)
            is_plain = not claim.is_elementary and "random" not in claim.ops
            if is_plain and (theorem := pieces.search.remember(term_by_term, summing)):
                return theorem
            stages = _STAGES if mode == "full" else _STAGES[:2]
            return next(filter(None, (pieces.attempt(*stage, may_skip=False) for stage in stages)), None)
        return None

    def refuted(self, tried: Attempt, effort: int, share: float, *, may_cut: bool = True) -> Attempt:
        """An open attempt, with a counterexample if a search at this effort finds one."""
        claim = self._finite(tried) if may_cut else tried.statement.claim
        seconds, is_cut = min(self.left, share * self.seconds), claim is not tried.statement.claim
        if not tried.is_open or self.left < EFFORTS[effort].seconds / 2 * (not claim.is_elementary):
            return tried
        with at_most(min(1.3 * seconds, self.left)), suppress(OutOfBudget), within_bounds():
            found = (
                find_counterexample(claim, effort, self._seed)
                if claim.is_elementary
                else counterexample(claim, effort, self._seed, deadline=time.monotonic() + seconds)
            )
            return tried._replace(decision=_refuted(found), is_cut=is_cut) if found else tried
        return tried

    def showing(self, base: Attempt, show: Term) -> Expr:
        """Another conclusion in the same names."""
        text = table(show, base.offers, self.vocabulary, lets=base.mode != "focused")["show"]
        return base.statement.hints([text])[0]

    def objection(self, failure: Attempt, show: Expr, effort: int = 0) -> Point | None:
        """A point at which another conclusion seems to fail, in the context of this attempt."""
        return self.point(self._finite(failure).showing(show), effort)

    def is_void(self, proof: Attempt) -> bool:
        """Whether the offers that a proof kept give the opposite too."""
        if (
            not any(offer.kind == "printed" for offer in proof.offers)
            and "forall" in proof.statement.claim.ops
        ):
            return False
        is_leaning = any(offer.kind == "printed" for offer in proof.offers)
        seconds = min(2 * proof.seconds + 0.1, self.seconds / (4 if is_leaning else 20))
        seconds = min(seconds, max(self.left, 0) + self.seconds / 20)
        seconds = min(seconds, self.seconds * _IF_MET) if self.is_met(proof.show, proof.offers) else seconds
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
