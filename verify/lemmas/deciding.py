"""Hand claims to the search, and write what the kernel confirmed into records."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from verify.claims import Claim, Expr
from verify.kernel import Counterexample, Theorem, Witness
from verify.kernel.witness import witness_to_json
from verify.records import CheckResult, ClaimText, Obligation, ProofLine
from verify.search.decide import Decision, decide
from verify.search.outline import outline


class Effort(NamedTuple):
    """One check's seed, and the time on the monotonic clock at which its searches stop."""

    seed: int
    deadline: float
    #: What a proof may apply, each with its lemma's id, which is "" for the check's own lemma. None asks for
    #: a brief try without them: if that is undecided, the check is run again once they are known.
    premises: tuple[tuple[str, CheckResult], ...] | None = ()

    def decide(self, claim: Claim, **options: Any) -> Decision:
        return decide(claim, seconds=max(self.deadline - time.monotonic(), 0), seed=self.seed, **options)


def decided(
    result: CheckResult,
    claim: Claim,
    effort: Effort,
    hints: Sequence[Expr] = (),
    witnesses: Sequence[Witness] = (),
) -> CheckResult:
    """`result` with the claim, its verdict, and its proof or counterexample."""
    decision = effort.decide(claim, hints=hints, witnesses=witnesses)
    result = replace(stating(result, claim), verdict=decision.verdict, message=decision.message)
    if decision.counterexample:
        result = refuted(result, decision.counterexample)
    elif theorem := decision.theorem:
        result = replace(trusting(result, theorem), proof=theorem.to_json(), outline=_outline(theorem))
    if "e" in result.variables and "exp(1)" not in result.message:
        note = "Here e is a variable; write exp(1) for Euler's number."
        result = replace(result, message=f"{result.message}\n{note}".strip())
    return result


def stating(result: CheckResult, claim: Claim) -> CheckResult:
    return replace(result, claim=_text(claim), variables=tuple(v.value for v in claim.variables))


def refuted(result: CheckResult, counterexample: Counterexample) -> CheckResult:
    witness = witness_to_json(counterexample.witness)
    return replace(result, verdict="refuted", witness=witness, sides=counterexample.reason())


def trusting(result: CheckResult, *theorems: Theorem) -> CheckResult:
    more = sorted({name for theorem in theorems for name in theorem.trusts})
    return replace(result, trusts=tuple(dict.fromkeys((*result.trusts, *more))))


def obligation(title: str, claim: Claim, decision: Decision) -> Obligation:
    if theorem := decision.theorem:
        return Obligation(title, _text(claim), "proved", "", theorem.to_json(), _outline(theorem))
    if not (found := decision.counterexample):
        return Obligation(title, _text(claim), "undecided", decision.message)
    values = ", ".join(f"{name} = {value}" for name, value in found.witness.items())
    return Obligation(title, _text(claim), "refuted", f"{found.reason()}{f' at {values}' if values else ''}")


def _text(claim: Claim) -> ClaimText:
    parts = claim.to_json()
    return ClaimText(parts["show"], *(tuple(parts[key]) for key in ("given", "integers", "vectors")))


def _outline(theorem: Theorem) -> tuple[ProofLine, ...]:
    return tuple(ProofLine(line.depth, line.given, line.show, line.reason) for line in outline(theorem))
