"""The order in which parts of a link's context are tried, for a proof or for a counterexample."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import inf

from verify.search.explaining import Trimmer

from ..reading.quantifiers import unquantified
from .assembling import assembled, wanted_signs
from .attempts import Attempt, Attempts, Mode
from .differences import differences
from .pruning import with_what_it_uses
from .tasks import Offer, Task

#: The share of a link's time that a brief search may take.
_GLANCE = 0.05
#: The share in which a proof is trimmed.
_TRIMMING = 0.06


def _weight(offers: Sequence[Offer]) -> int:
    """Lines and hypotheses on sequences or functions slow a search. Bounds on numbers hardly do."""
    return sum({"given": 2, "printed": 3}.get(offer.kind, 0) for offer in offers)


class Parts:
    def __init__(self, task: Task, attempts: Attempts) -> None:
        self.task, self.attempts, self.term = task, attempts, task.reading.term
        self.tried: list[Attempt] = []
        self.proof: Attempt | None = None
        self.trimmer: Trimmer | None = None
        self.wide = [offers for offers in (task.tiers.near, task.tiers.whole) if offers is not None]
        self.hunted: set[tuple[tuple[Offer, ...], int]] = set()
        #: The instances with which it no longer seemed to fail.
        self.matched: list[tuple[Offer, ...]] = []
        #: The signs with which it would follow from a few of those.
        self.wanted: list[str] = []
        #: A failure in as much of its context as a point could be found for.
        self.nearby: Attempt | None = None
        self._has_persisted = False
        #: The parts in which a full search ended before its time.
        self._exhausted: set[tuple[Offer, ...]] = set()
        self.clashing: set[Offer] = set()

    def search(self) -> None:
        """Until there is a `proof`, a failure in a `wide` part, or only the time that a slip would need."""
        (growing, _, _, flawed, focus, singles), wide = self.task.tiers, self.wide
        self._glance(growing[:1], 0.8)
        if self.tried and self.tried[0].is_contradictory:  # so leave out what may not be meant here
            self.clashing = {offer for offer in growing[0] if offer.kind == "printed"}
            self.attempts.misfits |= self.clashing
            self._glance([[offer for offer in growing[0] if offer not in self.clashing]], 0.7)
        matches: Iterator[tuple[Offer, ...]] = iter(())
        if not self._likely(growing[:1]):  # so a line with which it no longer fails is likely the reason
            self._refute(wide[:1], 0)
            matches, least = self._matches(growing[0], 0.5), 0.55 / self.attempts.seconds
            for offers in islice(matches, 1 if self.task.is_annotated else None):
                self._try(offers, max((1.5 if self.task.is_annotated else 3) * _GLANCE, least))
            self._glance([*growing[1:2], *singles], 0.65)
        elif self.term.value == "==" and any(part.is_call("sum") for part in self.term.walk()):
            self._persist(growing[:1], 0.4)  # an identity that held at each point tried
        early = growing if self.task.is_annotated else growing[:5]
        self._glance(() if self._has_persisted else early, 0.6, most=1)
        self._refute(wide[:1], 0)
        if is_local := self._is_undecided() and self._changes_a_part(focus) and self._may_follow(focus):
            self._try(focus, 0.2, "focused")
        self._glance(early, 0.45, most=1)
        restating = [offers for offers in flawed if any(offer.term == self.term for offer in offers)]
        self._has_persisted = False
        self._glance(restating or flawed[:6], 0.1, most=1)
        self._refute(wide[:1], 1)
        if self._is_undecided():
            self._fail_nearby()
        if self._is_undecided():
            self._narrow()
        if self._is_undecided() and not is_local and self._may_follow(focus):
            self._try(focus, 0.12 if self.nearby else 0.25, "focused")
        for offers in matches if self._is_undecided() else ():
            self._try(offers, 1.5 * _GLANCE)
        self._glance(growing, 0.42)
        self._glance([*wide[:1], *flawed[:2], *wide, *flawed], 0.42 if self.nearby else 0.35)
        unsettled, leaning = self._unsettled()
        if not self.failure(wide):
            self._persist([*unsettled[:1], *leaning[:1]], 0.5)
        else:
            self._refute([*wide[1:], *flawed[-1:]], 0)
            flawed = self._likely(flawed)
            self._persist([*flawed[:1], *self._unsettled()[1][:1], *flawed[1:][-1:]], 0.4)

    def search_to_the_end(self) -> None:
        (unsettled, leaning), flawed = self._unsettled(), self._likely(self.task.tiers.flawed)
        last = [*unsettled[:1], *leaning[:1], *flawed[:1], *self.wide[:1], *unsettled[1:2]]
        self._persist(self._likely(last), 0.0)

    def _is_undecided(self) -> bool:
        return not self.proof and not self.failure(self.wide)

    def _changes_a_part(self, offers: Sequence[Offer]) -> bool:
        show = self.attempts.run(self.term, offers, 0.0, mode="focused").statement.claim.show
        return differences(show, pairs=True) != [show]

    def _may_follow(self, offers: Sequence[Offer]) -> bool:
        """If floats see it fail in a wide part too, and the kernel did not agree, they may be wrong."""
        fails = [self.attempts.seems_to_fail(self.term, part) for part in (offers, *self.wide[:1])]
        return not fails[0] or fails[1:] == [True]

    def _unsettled(self) -> tuple[list[tuple[Offer, ...]], list[tuple[Offer, ...]]]:
        """The parts from which it may yet follow, and those of them that lean on a line."""
        tiers, failure = self.task.tiers, self.failure(self.wide)
        singles = (tried.offers for tried in self.tried if tried.offers in tiers.singles)
        matched = self.matched[:1]
        parts = [*tiers.growing, *singles]
        parts = sorted(parts, key=_weight) if self.task.is_annotated else parts
        parts = [*parts, *matched] if self.task.is_annotated else [*matched, *parts]
        found = [offers for offers in self._likely(parts) if self._may_save(offers, failure)]
        return found, [offers for offers in found if any(offer.kind == "printed" for offer in offers)]

    def _fail_nearby(self) -> None:
        """If no point meets its context: in what speaks of its own terms, and all else that can be met."""
        attempts, own = self.attempts, self.term.symbols - self.term.indices
        if not self.task.is_annotated or self.task.gaps or not self.wide:
            return
        met = [o for o in self.wide[0] if o.kind not in ("given", "printed") or o.term.symbols & own]
        others = [offer for offer in self.wide[0] if offer not in met]
        if (
            not others
            or not attempts.seems_to_fail(self.term, met)
            or attempts.is_met(self.term, self.wide[0])
        ):
            return
        failure = attempts.refuted(attempts.doubted(attempts.run(self.term, met, 0.0)), 0, 0.08)
        for offer in others if failure.is_refuted else ():
            tried = attempts.doubted(attempts.run(self.term, [*met, offer], 0.0))
            if tried.is_refuted or tried.is_unpromising:
                met, failure = [*met, offer], tried if tried.is_refuted else failure
            elif attempts.left < 0.45 * attempts.seconds or attempts.is_met(self.term, tried.offers):
                return  # it may be the reason
        if failure.is_refuted:
            self.nearby = failure
            self.tried.append(failure)

    def _try(self, offers: Sequence[Offer], share: float = _GLANCE, mode: Mode = "brief") -> Attempt:
        """A point that meets more hypotheses meets these too."""
        known = next((t for t in self.tried if t.is_refuted and {*offers} <= {*t.offers}), None)
        tried = known or self.attempts.run(self.term, offers, share, mode=mode, is_consistent=True)
        if tried.is_proved:
            proof, self.trimmer = self._pruned(tried)
            checked = self.attempts.unless_void(self._at_stake(tried, proof)).decision
            if checked.theorem:
                self.proof = proof._replace(decision=replace(proof.decision, message=checked.message))
            else:
                tried = tried._replace(decision=checked)
        if mode == "full" and tried.seconds < 0.8 * share * self.attempts.seconds:
            self._exhausted.add(tuple(offers))
        self.tried.append(tried)
        return tried

    def _at_stake(self, tried: Attempt, proof: Attempt) -> Attempt:
        """The part that must not contradict itself. A line may be a slip, and clash with anything."""
        if any(offer.kind == "printed" for offer in proof.offers):
            return tried
        offers = [o for o in tried.offers if o in proof.offers or o.kind in ("side", "printed", "bound")]
        statement, _ = self.attempts.statement(self.term, offers, tried.mode != "focused")
        return tried._replace(
            statement=statement, seconds=min(tried.seconds, _GLANCE * self.attempts.seconds)
        )

    def _pruned(self, proof: Attempt) -> tuple[Attempt, Trimmer]:
        trimmer = Trimmer(time.monotonic() + _TRIMMING * max(self.attempts.seconds, 5))
        pruned = with_what_it_uses(self.attempts, proof, trimmer)
        spare = [offer for offer in reversed(pruned.offers) if self._may_be_spare(offer, pruned)]
        if (fewer := self.attempts.without(pruned, spare)) is not pruned:
            trimmer = Trimmer(time.monotonic() + _TRIMMING * max(self.attempts.seconds, 5))
            pruned = with_what_it_uses(self.attempts, fewer, trimmer)
        return pruned, trimmer

    def _unpromising(self) -> set[tuple[Offer, ...]]:
        return {tried.offers for tried in self.tried if tried.is_unpromising}

    def _likely(self, tiers: Iterable[tuple[Offer, ...]]) -> list[tuple[Offer, ...]]:
        """Those that are open, unless the link seems to fail with as many hypotheses."""
        failing = [{*offers} | self.attempts.misfits for offers in self._unpromising()]
        return [o for o in tiers if self.is_open(o) and not any(met.issuperset(o) for met in failing)]

    def _glance(self, tiers: Iterable[Sequence[Offer]], until: float, most: float = inf) -> None:
        """A brief search in each, until this share of the time is left or `most` searches were in vain.

        The first in which it holds at the points that were tried is the likeliest, so it may take longer.
        """
        for offers in tiers:
            is_new = not any(tried.offers == tuple(offers) for tried in self.tried)
            is_new &= offers in self.task.tiers.flawed or self._may_save(offers, self.failure(self.wide))
            if is_new and not self.proof and self.attempts.left > until * self.attempts.seconds:
                share = max(_GLANCE, 0.2 / self.attempts.seconds)
                tried = self._try(offers, share * (1 if self.tried else 2.5))
                if tried.is_open and not tried.is_unpromising and not self._has_persisted:
                    self._has_persisted = len(self.tried) == 1 or self.attempts.is_met(self.term, offers)
                    tried = (
                        self._try(offers, 1.6 * share) if self._has_persisted and self.tried[1:] else tried
                    )
                if (most := most - (tried.is_open and not tried.is_unpromising)) <= 0:
                    return

    def _persist(self, tiers: Iterable[tuple[Offer, ...]], until: float) -> None:
        """A full search in those that are still open. Each takes most of the time, and the last all."""
        done = self._exhausted
        left = [offers for offers in dict.fromkeys(tiers) if self.is_open(offers) and offers not in done]
        for offers in left:
            share = (self.attempts.left / self.attempts.seconds - until) / (1 if offers is left[-1] else 1.6)
            if not self.proof and share > _GLANCE / 2 and self.is_open(offers):
                self._try(offers, share, "full")

    def _matches(self, base: tuple[Offer, ...], until: float) -> Iterator[tuple[Offer, ...]]:
        if (
            self.proof
            or self.tried[-1].is_contradictory
            or (self.task.is_annotated and self.failure(self.wide))
        ):
            return
        for offers in assembled(self.task, self.attempts, base, until):
            self.matched.append(offers)
            yield offers
            if self.proof:
                return
        if not self.matched and not self.task.is_annotated:
            self.wanted = wanted_signs(self.task, self.attempts, base)

    def _narrow(self) -> None:
        """Go on in the lightest part where it did not seem to fail, and then in the least part of that."""
        likely = self._likely(tried.offers for tried in self.tried if tried.offers not in self.matched)
        for offers in sorted(likely, key=_weight)[:1]:
            is_tested = self.attempts.is_met(self.term, offers)
            least = self.attempts.essential(self.term, offers, 0.5) if is_tested else offers
            if (least := self._anchored(offers) if least == offers else least) != offers:
                self._try(least, 2.5 * _GLANCE)
            if not self.proof and (is_tested or offers == self.tried[0].offers):
                self._try(offers, 2.5 * _GLANCE, "full")

    def _anchored(self, offers: Sequence[Offer]) -> tuple[Offer, ...]:
        """Without each bound by a number of which nothing else speaks."""
        counts = Counter(s for term in (self.term, *(offer.term for offer in offers)) for s in term.symbols)
        loose = {s for s, n in counts.items() if n == 1 and not s.indices and not s.arguments}
        bounds = (
            o for o in offers if o.kind == "given" and unquantified(o.term).is_call("<=", ">=", "<", ">")
        )
        idle = {offer for offer in bounds if offer.term.symbols & loose}
        return tuple(offer for offer in offers if offer not in idle)

    def _refute(self, tiers: Iterable[tuple[Offer, ...]], effort: int) -> None:
        for offers in tiers:
            if not self.proof and self.is_open(offers) and (offers, effort) not in self.hunted:
                self.hunted.add((offers, effort))
                tried = self.attempts.refuted(self.attempts.run(self.term, offers, 0.0), effort, 0.08)
                self.tried += [tried] * tried.is_refuted

    def _may_save(self, offers: Sequence[Offer], failure: Attempt | None) -> bool:
        """Lines that were proved say no more than the hypotheses that a counterexample meets."""
        whole = self.task.tiers.whole
        return not failure or whole is None or bool({*offers} & {*whole} - {*failure.offers})

    def is_open(self, offers: Sequence[Offer]) -> bool:
        found = self._settled(offers)
        return not found or found.is_open

    def failure(self, tiers: Sequence[Sequence[Offer]]) -> Attempt | None:
        """In the last of them that has a counterexample."""
        return next((t for offers in tiers[::-1] if (t := self._settled(offers)) and t.is_refuted), None)

    def _settled(self, offers: Sequence[Offer]) -> Attempt | None:
        """The most telling of the attempts that were made with these."""
        fitting = {*offers} - self.attempts.misfits
        tried = [t for t in self.tried if fitting == {*t.offers} or (t.is_refuted and fitting <= {*t.offers})]
        return min(tried, key=lambda attempt: (not attempt.is_refuted, attempt.is_open), default=None)

    def _may_be_spare(self, offer: Offer, proof: Attempt) -> bool:
        """Whether it is worth a search to do without it: a line may be trusted, and a range too narrow."""
        rest = {*proof.offers} - {offer}
        if proof.seconds > _GLANCE * self.attempts.seconds:
            return False
        if offer.kind == "bound":
            ends = [o for o in proof.offers if o.kind == "bound" and o.term.args[0] == offer.term.args[0]]
            return sum(o.term.value == offer.term.value for o in ends) > 1
        return offer.kind == "printed" and not any(
            rest <= {*t.offers} for t in self.tried if offer not in t.offers
        )
