"""Prove the several claims behind a form or a derivation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from verify.claims import Claim, Expr
from verify.claims.expr import TRUE
from verify.kernel import Rejected
from verify.kernel.forms import reduce
from verify.records import CheckResult, DerivationText, FormResult, Obligation
from verify.search import Decision

from .deciding import Effort, obligation, trusting
from .errors import LemmaError


def settle_form(
    result: CheckResult, name: str, data: dict[str, Any], effort: Effort, hints: Sequence[Expr]
) -> CheckResult:
    """A form has its verdict only if every goal is proved. A false goal only sinks this argument."""
    try:
        reduction = reduce(name, data)
    except Rejected as error:
        raise LemmaError(f"in 'form': {error}") from None
    decisions = [_decide(goal.claim, effort, hints) for goal in reduction.goals]
    parts = tuple(obligation(*goal, d) for goal, d in zip(reduction.goals, decisions, strict=True))
    result = replace(
        trusting(result, *(d.theorem for d in decisions if d.theorem)),
        form=FormResult(name, data, tuple(reduction.text), parts),
        variables=tuple(dict.fromkeys(v.value for goal in reduction.goals for v in goal.claim.variables)),
    )
    if failure := _first_failure(parts):
        return replace(result, verdict="undecided", message=failure)
    message = ""
    for given in reduction.premises:
        decision = effort.decide(Claim(given, TRUE))
        if not decision.theorem:
            return replace(result, verdict="undecided", message=decision.message)
        message = message or decision.message
    sides = reduction.text[-1] if reduction.verdict == "refuted" else ""
    trusts = (*result.trusts, *reduction.trusts)
    return replace(result, verdict=reduction.verdict, message=message or sides, sides=sides, trusts=trusts)


def _decide(claim: Claim, effort: Effort, hints: Sequence[Expr]) -> Decision:
    """A hint is meant for some of the goals, so each is tried with those that fit and hold, in order."""
    usable: list[Expr] = []
    for hint in (hint for hint in hints if {*hint.variables} <= {*claim.variables}):
        if effort.decide(claim.assuming(*usable).showing(hint), may_be_vacuous=True).theorem:
            usable.append(hint)
    return effort.decide(claim, hints=usable, may_be_vacuous=True)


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
        stored = Claim.read(**claim.to_json())
        decision = effort.decide(stored, may_be_vacuous=True)
        parts.append(obligation(title, stored, decision))
        result = trusting(result, decision.theorem) if decision.theorem else result
    text = DerivationText(
        getattr(derivation, "title", "Derivation"), tuple(map(str, derivation.lines)), tuple(parts)
    )
    result = replace(result, derivations=(*result.derivations, text))
    if (failure := _first_failure(parts)) and result.status == "pass":
        return replace(result, verdict="undecided", message=f"The derivation is not confirmed. {failure}")
    return result


def _first_failure(parts: Sequence[Obligation]) -> str:
    for part in parts:
        if part.verdict != "proved":
            state = "is false" if part.verdict == "refuted" else "is open"
            return f"The obligation '{part.title}' {state}: {part.message}"
    return ""
