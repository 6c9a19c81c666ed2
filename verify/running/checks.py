"""Checks as jobs, and the records of those that gave no answer."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from verify.records import CheckResult

from .workers.jobs import WARM_UP, Call, Job, Outcome


def check_job(function: str, args: tuple[Any, ...], timeout: float) -> Job:
    """The function's last argument is its own, earlier limit, so that it can stop and say what was left."""
    own_limit = max(timeout / 2, timeout - min(1, 0.15 + timeout / 20))
    return Job(Call(function, (*args, own_limit), timeout), WARM_UP)


def result_of(outcome: Outcome, pending: CheckResult, claim: dict[str, Any] | None = None) -> CheckResult:
    """The worker's record, or else `pending` with the cause and, if it is known and readable, the `claim`."""
    seconds = round(outcome.seconds, 6)
    if not outcome.failure:
        return replace(outcome.value, seconds=outcome.value.seconds or seconds, source=pending.source)
    result = replace(pending, verdict="error", message=outcome.failure, seconds=seconds)
    if outcome.timed_out:
        advice = "Allow a longer timeout, or split the check into smaller ones."
        result = replace(result, verdict="undecided", message=f"{outcome.failure} {advice}")
    return _stating(result, claim) if claim else result


def _stating(result: CheckResult, parts: dict[str, Any]) -> CheckResult:
    from verify.claims import ClaimError, Statement
    from verify.claims.reading.statement import KEYS
    from verify.lemmas.stating import stating

    try:
        return stating(result, Statement({key: value for key, value in parts.items() if key in KEYS}))
    except ClaimError:
        return result
