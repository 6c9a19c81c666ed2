"""Prove the claims that vouch for a derivation."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from verify.claims import Statement
from verify.records import CheckResult, ClaimText, DerivationText, Obligation

from .deciding import Effort, failure
from .errors import LemmaError
from .writeup import Writeup, trusting


def attach_derivation(result: CheckResult, derivation: Any, effort: Effort) -> CheckResult:
    """`derivation` has `lines` of text and `claims`. A check passes only if these are all proved."""
    if not hasattr(derivation, "lines") or not getattr(derivation, "claims", None):
        raise LemmaError(
            f"'derivation' needs lines and claims, as from verify.derive, not {derivation!r:.60}"
        )
    listed = derivation.claims
    titled = (
        listed.items() if isinstance(listed, dict) else ((f"Claim {n}", c) for n, c in enumerate(listed, 1))
    )
    parts = []
    for title, claim in titled:
        statement = Statement(claim.to_json())
        text, decision = (
            ClaimText.from_json(statement.table),
            effort.decide(statement.claim, may_be_vacuous=True, brief=False),
        )
        if decision.theorem:
            writeup = Writeup(statement, effort.deadline, beside_z3="z3" in result.trusts)
            theorem, lines = writeup.trimmed(decision.theorem), writeup.lines([("", decision.theorem)])
            parts.append(Obligation(title, text, "proved", "", theorem.to_json(), lines))
            result = trusting(result, theorem)
        else:
            parts.append(Obligation(title, text, decision.verdict, failure(title, decision)))
    said = tuple(map(str, derivation.lines))
    found = DerivationText(getattr(derivation, "title", "Derivation"), said, tuple(parts))
    result = replace(result, derivations=(*result.derivations, found))
    for part in (part for part in parts if part.verdict != "proved" and result.status == "pass"):
        return replace(
            result, verdict="undecided", message=f"The derivation is not confirmed. {part.message}"
        )
    return result
