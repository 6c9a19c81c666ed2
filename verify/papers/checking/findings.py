"""Check one link and say what was found. This runs in a worker."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from verify.claims import ClaimError
from verify.claims.tex.reading import Reading, reading_of, unknowns_of
from verify.claims.tex.scanner import Doubt
from verify.kernel.witness import witness_to_json
from verify.lemmas.deciding import recorded
from verify.records import CheckResult, Finding

from .attempts import Attempt, Attempts
from .slips import Mend, Slips
from .tasks import Answer, Offer, Task

_EDITS = ("factor", "sign", "exponent", "index")
_PRUNED = ("printed", "presupposed", "bound", "given")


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

    def _try(self, offers: Sequence[Offer], share: float, brief: bool = True) -> Attempt:
        self.tried.append(self.attempts.run(self.term, offers, share, brief=brief))
        return self.tried[-1]

    def run(self) -> Answer:
        task = self.task
        if proof := self._proof():
            return self._follows(proof)
        whole = self._try(task.whole, 0.15) if task.whole is not None else None
        if whole and whole.is_proved:
            return self._follows(whole)
        for offers in task.flawed:
            if (tried := self.attempts.run(self.term, offers, 0.1)).is_proved:
                return self._follows(tried)
        near = {*task.tiers[task.near]} - self.attempts.misfits if task.near < len(task.tiers) else None
        partial = [t for t in self.tried if t.is_refuted and near is not None and near <= {*t.offers}]
        failure = whole if whole and whole.is_refuted else partial[-1] if partial else None
        if failure:
            return Answer(self._fails(failure, is_whole=failure is whole))
        left = list({id(t): t for t in self.tried if t.is_open}.values())
        for tried in left[:1] + left[1:][-1:]:
            if (
                tried := self._try(tried.offers, 0.3 if tried is left[0] and left[1:] else 1, brief=False)
            ).is_proved:
                return self._follows(tried)
            if tried.is_refuted and whole and tried.offers == whole.offers:
                return Answer(self._fails(tried, is_whole=True))
        if not left and not any(t.is_refuted for t in self.tried):
            return Answer(
                found(task.pending, "open", "Its context contradicts itself, and so proves nothing.")
            )
        return Answer(found(task.pending, "open", "No proof and no counterexample was found."))

    def _proof(self) -> Attempt | None:
        """From the smallest part of the context that gives one."""
        for offers in self.task.tiers:
            if any(t.is_refuted and {*offers} <= {*t.offers} for t in self.tried):
                continue
            if (tried := self._try(offers, 0.12)).is_proved:
                return tried
        return None

    def _follows(self, proof: Attempt) -> Answer:
        pruned = self.attempts.pruned(proof, _PRUNED)
        needed = [offer for offer in pruned.offers if offer.kind != "presupposed"]
        if self.task.complete and len(needed) < len(pruned.offers):
            if (
                bare := self.attempts.run(
                    self.term, [o for o in self.task.whole or needed if o.kind != "presupposed"], 0.1
                )
            ).is_refuted:
                message = "It follows where it is defined, but the context lets it be undefined."
                return Answer(found(self.task.pending, "needs context", message, point=_point(bare)))
        check = recorded(self.task.pending, pruned.statement, replace(pruned.decision, message=""))
        return Answer(found(check, "follows", ""), tuple(offer.number for offer in pruned.offers))

    def _fails(self, failure: Attempt, is_whole: bool) -> CheckResult:
        task, slips = self.task, Slips(self.task, self.attempts)
        pending, point = task.pending, _point(failure)
        gaps = [
            *task.gaps,
            *(
                ["a hypothesis does not fit its sorts"]
                if any(o.kind in ("given", "side") for o in self.attempts.misfits)
                else []
            ),
        ]
        doubts = [
            *(["it holds a term that was not read"] if unknowns_of(self.term) else []),
            *task.reading.guesses,
        ]
        for doubt in task.reading.doubts[:4]:
            other = self._other_reading(doubt, failure)
            if other and other.is_proved:
                message = (
                    f"It can be read in two ways. It fails if {doubt.taken}, and follows if {doubt.other}."
                )
                advice = "" if doubt.settle else " Brackets would settle it."
                return found(pending, "unread", message + advice, settle=(doubt.settle,) * bool(doubt.settle))
            if other and not other.is_refuted:
                doubts.append(doubt.settle or f"it may hold if {doubt.other}")
        is_rounded = self.term.value == "==" and any(
            "." in p.value for p in self.term.walk() if p.kind == "number"
        )
        is_certain = not doubts and not is_rounded and len(task.reading.doubts) < 5
        contexts = [
            t
            for t in dict.fromkeys((task.tiers[0], failure.offers))
            if t == failure.offers or {*t} < {*failure.offers}
        ]
        if is_certain and (
            not self.term.symbols or (task.complete and is_whole and not gaps and "undefined" not in point)
        ):
            mend = slips.mend([failure], contexts, (*_EDITS, "relation"))
            check = recorded(pending, failure.statement, failure.decision)
            return found(check, "false", "", mend=_advice(mend), point=point)
        settle = [line for line in doubts if line.startswith("% verify")]
        reasons = [reason for reason in (*doubts, *gaps) if reason not in settle]
        positive = failure
        if not task.complete and (signs := slips.signs()):
            positive, needed = slips.sufficient(failure, signs)
            if needed:
                return self._needs(point, needed, settle)
            point = _point(positive) if positive.is_refuted else point
        is_trusted = (task.is_annotated or task.complete) and not gaps
        may_accuse = is_certain and positive.is_refuted and (is_trusted or self.term.value == "==")
        kinds = (*_EDITS, "relation") if is_trusted else _EDITS
        mend = (
            slips.mend([failure, positive], contexts if is_trusted else contexts[:1], kinds)
            if may_accuse
            else None
        )
        if self.term.value != "==" and not task.complete and positive.is_refuted:
            for excuse in slips.sizes():
                if self.attempts.left < self.attempts.seconds / (20 if mend else 2):
                    mend = mend if is_trusted else None
                    break
                if needed := slips.sufficient(positive, [excuse])[1]:
                    return self._needs(point, needed, settle)
        if mend:
            part = "the context that was read" if is_whole else "all that is assumed of its own terms"
            return found(pending, "suspect", f"It fails in {part}.", mend=_advice(mend), point=point)
        because = f": {reasons[0]}" if reasons else ""
        message = f"It fails in the context that was read, and may rest on something that was not{because}."
        return found(pending, "needs context", message, point=point, settle=tuple(settle))

    def _needs(self, point: str, hypotheses: Sequence[str], settle: Sequence[str]) -> CheckResult:
        lines = (*(f"% verify: given {text}" for text in hypotheses), *settle)
        message = f"It fails in the context that was read. It would follow with {' and '.join(hypotheses)}."
        return found(self.task.pending, "needs context", message, point=point, settle=lines)

    def _other_reading(self, doubt: Doubt, failure: Attempt) -> Attempt | None:
        """None if that reading makes no sense."""
        reading = reading_of(self.task.tokens, self.task.notation, [doubt.at])
        if not isinstance(reading, Reading) or reading.term == self.term:
            return None
        try:
            return self.attempts.run(reading.term, failure.offers, 0.12)
        except ClaimError:
            return None


def _point(failure: Attempt) -> str:
    counterexample = failure.decision.counterexample
    assert counterexample
    values = witness_to_json(counterexample.witness)
    where = ", ".join(f"{name} = {_value(value)}" for name, value in values.items())
    return f"{f'At {where}: ' if where else ''}{counterexample.reason()}"


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_value(entry)}" for key, entry in value.items()) + "}"
    return f"({', '.join(map(_value, value))})" if isinstance(value, list) else str(value)


def _advice(mend: Mend | None) -> str:
    return f"write `{mend.after}` for `{mend.before}`" if mend else ""
