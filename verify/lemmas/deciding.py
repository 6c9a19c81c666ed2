"""Hand claims to the search, and write what the kernel confirmed into records."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any, NamedTuple

from verify.claims import Claim
from verify.kernel import Counterexample
from verify.kernel.witness import witness_to_json
from verify.records import CheckResult, HintResult
from verify.search.decide import Decision, decide

from .writeup import Writeup, trusting


class Effort(NamedTuple):
    """One check's seed, and the time on the monotonic clock at which its searches stop."""

    seed: int
    deadline: float
    #: What a proof may apply, each with its lemma's id, which is "" for the check's own lemma. None asks for
    #: a brief try without them: if that is undecided, the check is run again once they are known.
    premises: tuple[tuple[str, CheckResult], ...] | None = ()
    #: Whether a refuted claim is worth a search for its repair.
    mends: bool = True

    def decide(self, claim: Claim, **options: Any) -> Decision:
        seconds = max(self.deadline - time.monotonic(), 0)
        return decide(claim, seconds=seconds, seed=self.seed, **{"brief": self.premises is None, **options})

    def share(self, part: float) -> Effort:
        """The same, with this part of the time that is left."""
        now = time.monotonic()
        return self._replace(deadline=now + part * (self.deadline - now))


def decided(result: CheckResult, decision: Decision, writeup: Writeup) -> CheckResult:
    """`result` with the verdict, and its proof or counterexample."""
    hints = tuple(
        HintResult(writeup.notation.text(h.hint), h.verdict, round(h.seconds, 3), h.message)
        for h in decision.hints
    )
    result = replace(result, verdict=decision.verdict, message=decision.message, hints=hints)
    if decision.counterexample:
        return refuted(result, decision.counterexample)
    return writeup.proved(result, decision.theorem) if decision.theorem else result


def refuted(result: CheckResult, counterexample: Counterexample) -> CheckResult:
    return replace(
        trusting(result, more=sorted(counterexample.trusts)),
        verdict="refuted",
        witness=witness_to_json(counterexample.witness),
        sides=counterexample.reason(),
        proof=[theorem.to_json() for theorem in counterexample.theorems] or None,
    )


def failure(title: str, decision: Decision) -> str:
    """Why a claim that an argument needs has no theorem."""
    if not (found := decision.counterexample):
        return f"The obligation '{title}' is open: {decision.message}"
    values = ", ".join(f"{name} = {value}" for name, value in witness_to_json(found.witness).items())
    return f"The obligation '{title}' is false: {found.reason()}{f' at {values}' if values else ''}"
