"""Check one link and say what was found. This runs in a worker."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from verify.claims import ClaimError
from verify.claims.tex.reading import Reading, reading_of, unknowns_of
from verify.claims.tex.scanner import Doubt
from verify.kernel.witness import witness_to_json
from verify.lemmas.deciding import decided
from verify.lemmas.stating import stating
from verify.lemmas.writeup import Writeup
from verify.records import CheckResult, Finding, witnesses
from verify.search.decide import UNSATISFIED, Decision
from verify.search.explaining import Trimmer

from .attempts import Attempt, Attempts, Mode
from .matching import are_rivals
from .pruning import with_what_it_uses
from .restating import misstated
from .slips import Mend, Slips
from .tasks import Answer, Offer, Task

_EDITS = ("factor", "sign", "exponent", "index")
#: The share of a link's time that a brief search may take.
_GLANCE = 0.05
#: The share in which a proof is trimmed.
_TRIMMING = 0.06


def check_link(task: Task, seed: int, seconds: float) -> Answer:
    try:
        return _Check(task, Attempts(task.vocabulary, seed, seconds * 0.85)).run()
    except ClaimError as error:
        return Answer(
            found(task.pending, "unread", f"It could not be stated: {str(error).split(' (at char')[0]}.")
        )


def found(check: CheckResult, finding: Finding, message: str, **link: Any) -> CheckResult:
    assert check.link
    return replace(check, finding=finding, message=message, link=replace(check.link, **link))


class _Check:
    def __init__(self, task: Task, attempts: Attempts) -> None:
        self.task, self.attempts, self.term = task, attempts, task.reading.term
        self.tried: list[Attempt] = []
        self.proof: Attempt | None = None
        self.trimmer: Trimmer | None = None
        self.wide = [offers for offers in (task.tiers.near, task.tiers.whole) if offers is not None]
        self.hunted: set[tuple[tuple[Offer, ...], int]] = set()
        #: The instances with which it no longer seemed to fail.
        self.matched: list[tuple[Offer, ...]] = []
        self.clashing: set[Offer] = set()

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
        self.tried.append(tried)
        return tried

    def _at_stake(self, tried: Attempt, proof: Attempt) -> Attempt:
        """The part that must not contradict itself. A line may be a slip, and clash with anything."""
        if any(offer.kind == "printed" for offer in proof.offers):
            return tried
        offers = [o for o in tried.offers if o in proof.offers or o.kind in ("side", "printed", "bound")]
        statement, _ = self.attempts.statement(self.term, offers, tried.mode != "focused")
        return tried._replace(statement=statement)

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
        return [o for o in tiers if self._is_open(o) and not any(met.issuperset(o) for met in failing)]

    def _glance(self, tiers: Iterable[Sequence[Offer]], until: float) -> None:
        """A brief search in each, while more than this share of the time is left.

        The smallest parts that are not refuted are the likeliest, so they may take longer.
        """
        for offers in tiers:
            is_new = not any(tried.offers == tuple(offers) for tried in self.tried)
            is_new &= offers in self.task.tiers.flawed or self._may_save(offers, self._failure(self.wide))
            if is_new and not self.proof and self.attempts.left > until * self.attempts.seconds:
                failed = len({tried.offers for tried in self.tried if tried.is_open} - self._unpromising())
                self._try(offers, max(_GLANCE, 0.2 / self.attempts.seconds) * (1 if failed else 2.5))

    def _persist(self, tiers: Iterable[tuple[Offer, ...]], until: float) -> None:
        """A full search in those that are still open. Each takes half of the time, and the last all of it."""
        done = {tried.offers for tried in self.tried if tried.mode == "full"}
        left = [offers for offers in dict.fromkeys(tiers) if self._is_open(offers) and offers not in done]
        for offers in left:
            share = (self.attempts.left / self.attempts.seconds - until) / (1 if offers is left[-1] else 2)
            if not self.proof and share > _GLANCE / 2 and self._is_open(offers):
                self._try(offers, share, "full")

    def _by_matches(self, base: tuple[Offer, ...], until: float) -> None:
        """Add instances until the link stops failing, drop those that it does not need, and seek a proof."""
        attempts, taken = self.attempts, list[tuple[Offer, ...]]()

        def joined(groups: Iterable[tuple[Offer, ...]]) -> tuple[Offer, ...]:
            return tuple(dict.fromkeys(chain(base, *groups)))

        for group in self.task.matches if not self.tried[-1].is_contradictory else ():
            if self.proof or attempts.left < until * attempts.seconds:
                return
            taken = [other for other in taken if not are_rivals(other[-1], group[-1])]
            if attempts.seems_to_fail(self.term, joined([*taken, group])):
                taken.append(group)
                continue
            needed = [group]
            if taken and attempts.seems_to_fail(self.term, joined(needed)):
                needed = [*taken, group]
                for other in reversed(taken):
                    fewer = [kept for kept in needed if kept is not other]
                    needed = needed if attempts.seems_to_fail(self.term, joined(fewer)) else fewer
            self.matched.append(joined(needed))
            self._try(self.matched[-1], 3 * _GLANCE)

    def _narrow(self) -> None:
        """Go on in the first part where it did not seem to fail, and then in the least part of that."""
        for offers in self._likely(tried.offers for tried in self.tried)[:1]:
            least = self.attempts.essential(self.term, offers, 0.55)
            if least != offers:
                self._try(least, 2 * _GLANCE)
            if not self.proof and offers == self.tried[0].offers:
                self._try(offers, 3 * _GLANCE, "full")

    def _refute(self, tiers: Iterable[tuple[Offer, ...]], effort: int) -> None:
        for offers in tiers:
            if not self.proof and self._is_open(offers) and (offers, effort) not in self.hunted:
                self.hunted.add((offers, effort))
                tried = self.attempts.refuted(self.attempts.run(self.term, offers, 0.0), effort, 0.08)
                self.tried += [tried] * tried.is_refuted

    def _may_save(self, offers: Sequence[Offer], failure: Attempt | None) -> bool:
        """Lines that were proved say no more than the hypotheses that a counterexample meets."""
        whole = self.task.tiers.whole
        return not failure or whole is None or bool({*offers} & {*whole} - {*failure.offers})

    def _is_open(self, offers: Sequence[Offer]) -> bool:
        found = self._settled(offers)
        return not found or found.is_open

    def _failure(self, tiers: Sequence[Sequence[Offer]]) -> Attempt | None:
        """In the last of them that has a counterexample."""
        return next((t for offers in tiers[::-1] if (t := self._settled(offers)) and t.is_refuted), None)

    def run(self) -> Answer:
        slip, answer = misstated(self.task, self.attempts, 0.5), self._answer()
        if not slip or answer.check.finding not in ("open", "needs context"):
            return answer
        message = "It fails beside the last bound of its proof, which the mended link restates."
        return Answer(
            found(self.task.pending, "suspect", message, mend=_advice(slip[0]), point=_point(slip[1]))
        )

    def _answer(self) -> Answer:
        (growing, _, whole, flawed, focus, singles), wide = self.task.tiers, self.wide
        self._glance(growing[:1], 0.8)
        if self.tried and self.tried[0].is_contradictory:  # so leave out what may not be meant here
            self.clashing = {offer for offer in growing[0] if offer.kind == "printed"}
            self.attempts.misfits |= self.clashing
            self._glance([[offer for offer in growing[0] if offer not in self.clashing]], 0.7)
        if not self._likely(growing[:1]):  # so a line with which it no longer fails is likely the reason
            self._refute(wide[:1], 0)
            self._by_matches(growing[0], 0.55)
            self._glance([*growing[1:2], *singles], 0.7)
        elif self.term.value == "==" and any(part.is_call("sum") for part in self.term.walk()):
            self._persist(growing[:1], 0.4)  # an identity that held at each point tried
        self._glance(growing[:5], 0.7)
        self._refute(wide[:1], 0)
        self._glance([o for o in flawed if any(offer.term == self.term for offer in o)][:1], 0.5)
        self._refute(wide[:1], 1)
        if not self.proof and not self._failure(wide):
            self._narrow()
        if not self.proof and not self._failure(wide):
            self._try(focus, 0.25, "focused")
        growing = [offers for offers in growing if self._may_save(offers, self._failure(wide))]
        self._glance(growing, 0.42)
        self._glance([*wide[:1], *flawed[:2], *wide, *flawed], 0.35)
        unsettled = self._likely(
            [*self.matched[:1], *growing, *(t.offers for t in self.tried if t.offers in singles)]
        )
        leaning = [offers for offers in unsettled if any(offer.kind == "printed" for offer in offers)]
        if not self._failure(wide):
            self._persist([*unsettled[:1], *leaning[:1]], 0.5)
        if self._failure(wide):
            self._refute([*wide[1:], *flawed[-1:]], 0)
            leaning = [offers for offers in leaning if self._may_save(offers, self._failure(wide))]
            self._persist([*flawed[:1], *leaning[:1], *flawed[-1:]], 0.45)
        elif slip := not self.proof and self._wrong_identity():
            return Answer(slip)
        else:
            last = [*unsettled[:1], *leaning[:1], *flawed[:1], *wide[:1], *unsettled[1:2]]
            self._persist(self._likely(last), 0.0)
        if proof := self.proof:
            return self._follows(proof)
        if failure := self._failure(wide):
            is_whole = whole is not None and {*whole} - self.attempts.misfits <= {*failure.offers}
            check = self._fails(self._uncut(failure) if is_whole else failure, is_whole)
            if check.finding in ("false", "suspect") and self._may_hand_on(check):
                message = "It fails on its own, but may only hand on an earlier slip."
                check = found(self.task.pending, "open", message, point=_point(failure))
            return Answer(check)
        is_void = any(tried.is_contradictory for tried in self.tried if tried.offers not in flawed)
        message = (
            "Its context contradicts itself." if is_void else "No proof and no counterexample was found."
        )
        return Answer(found(self.task.pending, "open", message))

    def _uncut(self, failure: Attempt) -> Attempt:
        """With a point that meets endless hypotheses for ever, if that would make the link false."""
        if failure.is_cut and self.task.complete:
            exact = self.attempts.refuted(failure._replace(decision=Decision()), 0, 0.05, may_cut=False)
            return exact if exact.is_refuted else failure
        return failure

    def _may_hand_on(self, check: CheckResult) -> bool:
        """An equation that an edit turns into an identity is a slip of its own."""
        is_mended = self.term.value == "==" and check.link and check.link.mend
        return not is_mended and any(map(self._is_open, self.task.tiers.flawed))

    def _wrong_identity(self) -> CheckResult | None:
        """An equation that one edit mends, where its context is too large to be met by a point as a whole."""
        task, failure = self.task, self._failure(self.task.tiers.growing)
        if not failure or self.term.value != "==" or unknowns_of(self.term) or task.reading.guesses:
            return None
        if self.clashing or any(
            map(self._is_open, task.tiers.growing[:3])
        ):  # it may follow from the definitions
            return None
        if task.reading.doubts and not all(
            not (other := self._other_reading(doubt, failure)) or other.is_refuted
            for doubt in task.reading.doubts
        ):
            return None
        contexts = [offers for offers in task.tiers.growing if {*offers} <= {*failure.offers}]
        if mend := Slips(task, self.attempts).mend([failure], contexts or [failure.offers], _EDITS, 0.25):
            message = "It fails in the part of its context from which the mended link follows."
            return found(task.pending, "suspect", message, mend=_advice(mend), point=_point(failure))
        return None

    def _settled(self, offers: Sequence[Offer]) -> Attempt | None:
        """The most telling of the attempts that were made with these."""
        fitting = {*offers} - self.attempts.misfits
        tried = [t for t in self.tried if fitting == {*t.offers} or (t.is_refuted and fitting <= {*t.offers})]
        return min(tried, key=lambda attempt: (not attempt.is_refuted, attempt.is_open), default=None)

    def _may_be_spare(self, offer: Offer, proof: Attempt) -> bool:
        """Whether it is worth a search to do without it: a line may be trusted, and a range too narrow."""
        rest = {*proof.offers} - {offer}
        if offer.kind == "bound":
            ends = [o for o in proof.offers if o.kind == "bound" and o.term.args[0] == offer.term.args[0]]
            return sum(o.term.value == offer.term.value for o in ends) > 1
        return offer.kind == "printed" and not any(
            rest <= {*t.offers} for t in self.tried if offer not in t.offers
        )

    def _follows(self, pruned: Attempt) -> Answer:
        task = self.task
        if pruned.decision.message == UNSATISFIED and self.attempts.is_void(pruned):
            return Answer(found(task.pending, "open", "Its context contradicts itself."))
        if task.complete and any(offer.kind == "presupposed" for offer in pruned.offers):
            offers = dict.fromkeys((*(task.tiers.whole or ()), *pruned.offers))
            stated = [offer for offer in offers if offer.kind != "presupposed"]
            if (bare := self.attempts.run(self.term, stated, 0.1)).is_refuted:
                message = "It follows where its terms are defined, but the context does not ensure that."
                return Answer(found(task.pending, "needs context", message, point=_point(bare)))
        assert task.pending.link
        notes = (*task.pending.link.notes, *filter(None, [pruned.decision.message]))
        check = found(_recorded(task.pending, pruned, self.trimmer), "follows", "", notes=notes)
        return Answer(check, tuple(offer.number for offer in pruned.offers))

    def _fails(self, failure: Attempt, is_whole: bool) -> CheckResult:
        task, point = self.task, _point(failure)
        doubts = [
            *["it holds a term that was not read"] * bool(unknowns_of(self.term)),
            *task.reading.guesses,
        ]
        for doubt in task.reading.doubts:
            other = self._other_reading(doubt, failure)
            if other and other.is_proved:
                message = f"It has two readings. It fails if {doubt.taken}, and follows if {doubt.other}."
                advice = "" if doubt.settle else " Brackets would settle it."
                return found(
                    task.pending, "unread", message + advice, settle=(doubt.settle,) * bool(doubt.settle)
                )
            if other and not other.is_refuted:
                doubts.append(doubt.settle or f"it may hold if {doubt.other}")
        if self.term.value == "==" and any("." in p.value for p in self.term.walk() if p.kind == "number"):
            doubts.append("its decimals may be rounded")
        is_misfit = any(offer.kind in ("given", "side") for offer in self.attempts.misfits)
        gaps = [*task.gaps, *["a hypothesis does not fit its sorts"] * is_misfit]
        doubts += ["what is said of its numbers elsewhere contradicts itself"] * bool(self.clashing)
        counterexample = failure.decision.counterexample
        is_closed = task.complete and is_whole and not gaps and not failure.is_cut
        if (
            not doubts
            and counterexample
            and not counterexample.undefined
            and (is_closed or not self.term.symbols)
        ):
            mend = Slips(task, self.attempts).mend([failure], self._contexts(failure), (*_EDITS, "relation"))
            return found(_recorded(task.pending, failure), "false", "", mend=_advice(mend), point=point)
        return self._slip_or_gap(failure, is_whole, doubts, gaps)

    def _contexts(self, failure: Attempt) -> list[tuple[Offer, ...]]:
        """The parts of the context to seek a mended link from. The last is what the link fails in."""
        tiers, met = self.task.tiers, {*failure.offers} | self.attempts.misfits
        parts = dict.fromkeys((*tiers.growing[:2], *tiers.singles[:3], *tiers.growing[2:]))
        if tiers.whole is not None:  # what is not in the whole follows from it
            met |= {offer for offers in parts for offer in offers} - {*tiers.whole}
        smaller = [offers for offers in parts if offers != failure.offers and met.issuperset(offers)]
        return [*smaller, failure.offers]

    def _slip_or_gap(
        self, failure: Attempt, is_whole: bool, doubts: list[str], gaps: list[str]
    ) -> CheckResult:
        """A slip is an edit that mends it where no usual hypothesis would.

        Nearly any inequality has such an edit, so it counts only where the context seems to be whole.
        """
        task, slips, positive = self.task, Slips(self.task, self.attempts), failure
        settle = [line for line in doubts if line.startswith("% verify")]
        if signs := slips.signs(failure):
            positive, needed = slips.sufficient(failure, signs)
            if needed:
                return self._needs(_point(failure), needed, settle)
        point = _point(positive if positive.is_refuted else failure)
        is_trusted = (task.is_annotated or task.complete) and not gaps
        is_plain = task.is_self_contained and not gaps and is_whole
        mend, is_equation = None, self.term.value == "=="
        if not doubts and is_trusted and (not positive.is_open or is_equation or task.complete):
            mend = slips.mend([failure, positive], self._contexts(failure), (*_EDITS, "relation"))
        elif not doubts and positive.is_refuted and (is_equation or is_plain):
            certain = [c for c in self._contexts(failure) if all(offer.kind != "printed" for offer in c)]
            mend = slips.mend([failure, positive], certain or task.tiers.growing[:1], _EDITS)
        sizes = slips.sizes(positive if positive.is_refuted else failure, bool(mend and is_trusted))
        for excuse in sizes if not is_equation and not (mend and task.complete) else ():
            if self.attempts.left < self.attempts.seconds / (20 if mend else 2):
                break
            if needed := slips.sufficient(positive if positive.is_refuted else failure, [excuse])[1]:
                return self._needs(point, needed, settle)
        if mend:
            part = "the context that was read" if is_whole else "all that is said of its own terms"
            return found(task.pending, "suspect", f"It fails in {part}.", mend=_advice(mend), point=point)
        because = next((f": {reason}" for reason in (*doubts, *gaps) if reason not in settle), "")
        message = f"It fails in the context that was read, and may rest on something that was not{because}."
        return found(task.pending, "needs context", message, point=point, settle=tuple(settle))

    def _needs(self, point: str, hypotheses: Sequence[str], settle: Sequence[str]) -> CheckResult:
        lines = (*(f"% verify: given {text}" for text in hypotheses), *settle)
        message = f"It fails in the context that was read. It would follow with {' and '.join(hypotheses)}."
        return found(self.task.pending, "needs context", message, point=point, settle=lines)

    def _other_reading(self, doubt: Doubt, failure: Attempt) -> Attempt | None:
        """At each place with this doubt. None if that reading makes no sense."""
        alike = [other.at for other in self.task.reading.doubts if other[1:] == doubt[1:]]
        reading = reading_of(self.task.tokens, self.task.notation, alike)
        if not isinstance(reading, Reading) or reading.term == self.term:
            return None
        try:
            return self.attempts.refuted(self.attempts.run(reading.term, failure.offers, 0.1), 0, 0.1)
        except ClaimError:
            return None


def _recorded(pending: CheckResult, attempt: Attempt, trimmer: Trimmer | None = None) -> CheckResult:
    writeup = Writeup(attempt.statement, 0, trimmer=trimmer)
    return decided(stating(pending, attempt.statement), attempt.decision, writeup)


def _point(failure: Attempt) -> str:
    counterexample = failure.decision.counterexample
    assert counterexample
    where = ", ".join(map(" = ".join, witnesses.assignments(witness_to_json(counterexample.witness))))
    reason = counterexample.reason().rpartition(" is false: ")[2]
    reason += ", with hypotheses that have no end met only in the first rounds" * failure.is_cut
    return f"at {where}: {reason}" if where else reason


def _advice(mend: Mend | None) -> str:
    return f"write `{mend.after}` for `{mend.before}`" if mend else ""
