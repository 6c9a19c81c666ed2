"""Put a stored report's proofs and counterexamples through the kernel again, in workers that load only it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from typing import Any, Literal, NamedTuple

from verify.records import CheckResult, LemmaResult, Report

from .workers.jobs import Call, Job, Outcome, loading
from .workers.pool import Pool, cores

Finding = Literal["confirmed", "rejected", "unsettled", "error"]
EXIT_CODES: dict[Finding, int] = {"confirmed": 0, "rejected": 1, "error": 2, "unsettled": 3}

_KERNEL = (loading(__name__, "verify.kernel.recheck", "z3"),)
_WORTH_A_WORKER = 16  # checks, which take about as long as a worker's start


class Replayed(NamedTuple):
    lemma: LemmaResult
    check: CheckResult
    finding: Finding
    message: str


def replay_report(
    report: Report, workers: int | None, timeout: float, memory: float, progress: Callable[[int, int], None]
) -> list[Replayed]:
    """What the kernel makes of each proved or refuted check, in the report's order."""
    stored = [(l, c) for l in report.lemmas for c in l.checks if c.verdict in ("proved", "refuted")]
    jobs = [
        Job(Call(f"{__name__}:replay_check", (check.to_json(),), timeout), _KERNEL) for _, check in stored
    ]
    findings: dict[int, tuple[Finding, str]] = {}
    size = workers or min(cores(), 1 + len(jobs) // _WORTH_A_WORKER)
    with Pool(size, memory) as pool, closing(pool.map(jobs)) as outcomes:
        for index, outcome in outcomes:
            findings[index] = _finding(outcome)
            progress(len(findings), len(jobs))
    return [Replayed(*pair, *findings[index]) for index, pair in enumerate(stored)]


def _finding(outcome: Outcome) -> tuple[Finding, str]:
    return outcome.value or ("unsettled" if outcome.timed_out else "error", outcome.failure)


def replay_check(check: dict[str, Any]) -> tuple[Finding, str]:
    """Runs in a worker."""
    from verify.kernel import OutOfBudget, Rejected
    from verify.kernel.recheck import recheck

    try:
        recheck(check)
    except Rejected as error:
        return "unsettled" if isinstance(error, OutOfBudget) else "rejected", str(error)
    return "confirmed", ""
