"""Put a stored report's proofs and counterexamples through the kernel again, in workers that load only it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from graphlib import CycleError, TopologicalSorter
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
    checks = {f"{lemma.id}/{check.id}": check for lemma in report.lemmas for check in lemma.checks}
    references = [_references(lemma, check) for lemma, check in stored]
    applied = [
        {name: checks[key].to_json() for name, key in found.items() if key in checks} for found in references
    ]
    jobs = [
        Job(Call(f"{__name__}:replay_check", (check.to_json(), premises), timeout), _KERNEL)
        for (_, check), premises in zip(stored, applied, strict=True)
    ]
    findings: dict[int, tuple[Finding, str]] = {}
    size = workers or min(cores(), 1 + len(jobs) // _WORTH_A_WORKER)
    with Pool(size, memory) as pool, closing(pool.map(jobs)) as outcomes:
        for index, outcome in outcomes:
            findings[index] = _finding(outcome)
            progress(len(findings), len(jobs))
    results = [Replayed(*pair, *findings[index]) for index, pair in enumerate(stored)]
    return _following_references(results, references)


def _references(lemma: LemmaResult, check: CheckResult) -> dict[str, str]:
    """The full name of each check that this one applies."""
    return {name: lemma.id + name[1:] if name.startswith("./") else name for name in check.applies}


def _following_references(results: list[Replayed], references: list[dict[str, str]]) -> list[Replayed]:
    """A proof stands only if the proofs that it applies do, and none of them leads back to it."""
    named = [f"{result.lemma.id}/{result.check.id}" for result in results]
    places = {name: index for index, name in enumerate(named)}
    needs = [[places[key] for key in found.values() if key in places] for found in references]
    sorter, settled = TopologicalSorter(dict(enumerate(needs))), set[int]()
    with suppress(CycleError):  # what is on no circle still comes out in order
        sorter.prepare()
    while ready := sorter.get_ready():
        for index in ready:
            for other in (results[n] for n in needs[index] if results[n].finding != "confirmed"):
                cause = f"it applies {other.lemma.id}/{other.check.id}, which is not confirmed"
                if results[index].finding == "confirmed":
                    results[index] = results[index]._replace(finding=other.finding, message=cause)
        settled.update(ready)
        sorter.done(*ready)
    counts = Counter(named)
    for index, result in enumerate(results):
        if index not in settled:
            results[index] = result._replace(
                finding="rejected", message="the checks that it applies form a circle"
            )
        elif counts[named[index]] > 1:
            results[index] = result._replace(finding="rejected", message="another check has the same id")
    return results


def _finding(outcome: Outcome) -> tuple[Finding, str]:
    return outcome.value or ("unsettled" if outcome.timed_out else "error", outcome.failure)


def replay_check(check: dict[str, Any], applied: dict[str, Any]) -> tuple[Finding, str]:
    """Runs in a worker."""
    from verify.kernel import OutOfBudget, Rejected
    from verify.kernel.recheck import recheck

    try:
        if isinstance(check.get("proof"), dict):
            from verify.search.forms.released import with_one_proof

            check = with_one_proof(check)
        recheck(check, applied)
    except Rejected as error:
        return "unsettled" if isinstance(error, OutOfBudget) else "rejected", str(error)
    return "confirmed", ""
