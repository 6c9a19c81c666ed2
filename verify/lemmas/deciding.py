"""Hand claims to the search, and write what the kernel confirmed into records."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from verify.claims import Claim, Statement
from verify.kernel import Counterexample, Theorem
from verify.kernel.rules.base import FINITE
from verify.kernel.witness import witness_to_json
from verify.records import CheckResult, ClaimText, HintResult, ProofLine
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
        seconds = max(self.deadline - time.monotonic(), 0)
        return decide(claim, seconds=seconds, seed=self.seed, **{"brief": self.premises is None, **options})

    def share(self, part: float) -> Effort:
        """The same, with this part of the time that is left."""
        now = time.monotonic()
        return self._replace(deadline=now + part * (self.deadline - now))


def stating(result: CheckResult, statement: Statement) -> CheckResult:
    variables = tuple(map(str, statement.claim.variables))
    return replace(result, claim=ClaimText.from_json(statement.table), variables=variables)


def decided(result: CheckResult, decision: Decision) -> CheckResult:
    """`result` with the verdict, and its proof or counterexample."""
    hints = tuple(HintResult(str(h.hint), h.verdict, round(h.seconds, 3), h.message) for h in decision.hints)
    result = replace(result, verdict=decision.verdict, message=decision.message, hints=hints)
    if decision.counterexample:
        return refuted(result, decision.counterexample)
    if theorem := decision.theorem:
        return replace(trusting(result, theorem), proof=theorem.to_json(), outline=lines(theorem))
    return result


def refuted(result: CheckResult, counterexample: Counterexample) -> CheckResult:
    return replace(
        trusting(result, more=sorted(counterexample.trusts)),
        verdict="refuted",
        witness=witness_to_json(counterexample.witness),
        sides=counterexample.reason(),
        proof=[theorem.to_json() for theorem in counterexample.theorems] or None,
    )


def trusting(result: CheckResult, *theorems: Theorem, more: Sequence[str] = ()) -> CheckResult:
    found = sorted({name for theorem in theorems for name in theorem.trusts})
    assumed = (*result.assumptions, *(name for name in found if name.startswith(FINITE)))
    trusts = (*result.trusts, *found, *more)
    return replace(result, trusts=tuple(dict.fromkeys(trusts)), assumptions=tuple(dict.fromkeys(assumed)))


def lines(theorem: Theorem, depth: int = 0) -> tuple[ProofLine, ...]:
    return tuple(
        ProofLine(depth + line.depth, line.given, line.show, line.reason) for line in outline(theorem)
    )


def titled_lines(parts: Sequence[tuple[str, Theorem]]) -> tuple[ProofLine, ...]:
    """Several claims, each under its title and with its own proof."""
    found: list[ProofLine] = []
    for title, theorem in parts:
        given, show = tuple(map(str, theorem.claim.given)), str(theorem.claim.show)
        found += [ProofLine(0, given, show, f"{title}."), *lines(theorem, 1)]
    return tuple(found)


def failure(title: str, decision: Decision) -> str:
    """Why a claim that an argument needs has no theorem."""
    if not (found := decision.counterexample):
        return f"The obligation '{title}' is open: {decision.message}"
    values = ", ".join(f"{name} = {value}" for name, value in witness_to_json(found.witness).items())
    return f"The obligation '{title}' is false: {found.reason()}{f' at {values}' if values else ''}"
