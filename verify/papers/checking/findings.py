"""Check one link and say what was found. This runs in a worker."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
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

from .attempts import Attempt, Attempts
from .parts import Parts
from .restating import misstated
from .slips import Mend, Slips
from .tasks import Answer, Offer, Task

_EDITS = ("factor", "sign", "exponent", "index")


def check_link(task: Task, seed: int, seconds: float) -> Answer:
    try:
        return _Check(task, Attempts(task.vocabulary, seed, seconds * 0.92)).run()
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
        self.parts = Parts(task, attempts)
        self.mend: Mend | None = None

    def run(self) -> Answer:
        slip, answer = misstated(self.task, self.attempts, 0.5), self._answer()
        if not slip or answer.check.finding not in ("open", "needs context"):
            return answer
        message = "It fails beside the last bound of its proof, which the mended link restates."
        return Answer(
            found(self.task.pending, "suspect", message, mend=_advice(slip[0]), point=_point(slip[1]))
        )

    def _answer(self) -> Answer:
        parts, whole, flawed = self.parts, self.task.tiers.whole, self.task.tiers.flawed
        parts.search()
        if not parts.proof and not parts.failure(parts.wide):
            if slip := self._wrong_identity() or self._wrong_nearby():
                return Answer(slip)
            parts.search_to_the_end()
        if proof := parts.proof:
            return self._follows(proof)
        if failure := parts.failure(parts.wide):
            is_whole = whole is not None and {*whole} - self.attempts.misfits <= {*failure.offers}
            check = self._fails(self._uncut(failure) if is_whole else failure, is_whole)
            if check.finding in ("false", "suspect") and self._may_hand_on():
                message = "It fails on its own, but may only hand on an earlier slip."
                check = found(self.task.pending, "open", message, point=_point(failure))
            return Answer(check)
        is_void = any(tried.is_contradictory for tried in parts.tried if tried.offers not in flawed)
        message = (
            "Its context contradicts itself." if is_void else "No proof and no counterexample was found."
        )
        message += f" It would follow with {' and '.join(parts.wanted)}." * bool(parts.wanted)
        settle = tuple(f"% verify: given {text}" for text in parts.wanted)
        return Answer(found(self.task.pending, "open", message, settle=settle))

    def _uncut(self, failure: Attempt) -> Attempt:
        """With a point that meets endless hypotheses for ever, if that would make the link false."""
        if failure.is_cut and self.task.complete:
            exact = self.attempts.refuted(failure._replace(decision=Decision()), 0, 0.05, may_cut=False)
            return exact if exact.is_refuted else failure
        return failure

    def _may_hand_on(self) -> bool:
        """Whether it may follow from an earlier slip. An equation that an edit mends is a slip of its own.

        If a mend needs no earlier line, that takes points at which it holds beside the slip.
        """
        attempts, mend = self.attempts, self.mend
        if mend and self.term.value == "==":
            return False
        kinds = {offer.kind for offer in mend.proof.offers} | {mend.edit.kind} if mend else {"printed"}
        is_local = attempts.left > attempts.seconds / 20 and kinds.isdisjoint(("printed", "sign", "relation"))
        return any(
            not attempts.seems_to_fail(self.term, offers)
            and (not is_local or attempts.is_met(self.term, offers))
            for offers in filter(self.parts.is_open, self.task.tiers.flawed)
        )

    def _wrong_nearby(self) -> CheckResult | None:
        """Where no point meets its whole context, one that meets all that could be met may show a slip."""
        if self.parts.nearby:
            check = self._fails(self.parts.nearby, is_whole=False)
            return check if check.finding == "suspect" and not self._may_hand_on() else None
        return None

    def _wrong_identity(self) -> CheckResult | None:
        """An equation that one edit mends, where its context is too large to be met by a point as a whole."""
        task, failure = self.task, self.parts.failure(self.task.tiers.growing)
        if not failure or self.term.value != "==" or unknowns_of(self.term) or task.reading.guesses:
            return None
        if self.parts.clashing or any(
            map(self.parts.is_open, task.tiers.growing[:3])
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

    def _follows(self, pruned: Attempt) -> Answer:
        task = self.task
        if pruned.decision.message == UNSATISFIED and self.attempts.is_void(pruned):
            return Answer(found(task.pending, "open", "Its context contradicts itself."))
        if task.complete and any(offer.kind == "presupposed" for offer in pruned.offers):
            offers = dict.fromkeys((*(task.tiers.whole or ()), *pruned.offers))
            stated = [offer for offer in offers if offer.kind != "presupposed"]
            bare = self.attempts.doubted(self.attempts.run(self.term, stated, 0.0))
            if bare.is_refuted and not bare.is_cut:
                message = "It follows where its terms are defined, but the context does not ensure that."
                return Answer(found(task.pending, "needs context", message, point=_point(bare)))
        assert task.pending.link
        notes = (*task.pending.link.notes, *filter(None, [pruned.decision.message]))
        check = found(_recorded(task.pending, pruned, self.parts.trimmer), "follows", "", notes=notes)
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
        doubts += ["what is said of its numbers elsewhere contradicts itself"] * bool(self.parts.clashing)
        counterexample = failure.decision.counterexample
        is_closed = task.complete and is_whole and not gaps and not failure.is_cut
        if (
            not doubts
            and counterexample
            and not counterexample.undefined
            and (is_closed or not self.term.symbols)
        ):
            mend = Slips(task, self.attempts).mend([failure], self._contexts(failure), (*_EDITS, "relation"))
            self.mend = mend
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
            self.mend = mend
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
