"""What a run found, on about one screen: each lemma's verdict, then the errata and what needs attention."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import click

from verify.records import STATUS, CheckResult, LemmaResult, Report
from verify.running.replaying import Replayed

from .details import badge, point
from .terminal import block, counted, inline

_LISTED = 100  # entries in one section; the report has them all
_MESSAGE = 1200  # characters


def summary_lines(report: Report) -> Iterator[str]:
    if len(report.lemmas) <= _LISTED:
        width = min(60, max((len(inline(lemma.id)) for lemma in report.lemmas), default=0))
        yield from (_row(lemma, width) for lemma in report.lemmas)
        yield ""
    checks = [(lemma, check) for lemma in report.lemmas for check in lemma.checks]
    sections: dict[str, list[tuple[LemmaResult, CheckResult]]] = {
        "Declared errata, confirmed": [(l, c) for l, c in checks if c.erratum and c.status == "fail"],
        "Refuted": [(l, c) for l, c in checks if not c.erratum and c.status == "fail"],
        "Declared errata that passed": [(l, c) for l, c in checks if c.erratum and c.status == "pass"],
        "Undecided": [(l, c) for l, c in checks if c.status == "undecided" and c.message != "not run"],
        "Errors": [(l, c) for l, c in checks if c.status == "error"],
    }
    for heading, found in sections.items():
        if found:
            yield click.style(f"{heading} ({len(found):,})", bold=True)
            yield from (line for lemma, check in found[:_LISTED] for line in _finding(lemma, check))
            yield f"  ... and {len(found) - _LISTED:,} more in the report\n" if len(found) > _LISTED else ""
    yield _tally((lemma.verdict for lemma in report.lemmas), "lemma")
    if len(checks) > len(report.lemmas):
        yield _tally((check.verdict for _, check in checks), "check")
    if report.partial:
        left = counted(sum(check.message == "not run" for _, check in checks), "check")
        yield click.style(f"Interrupted: the report is partial, with {left} not run.", bold=True)


def _row(lemma: LemmaResult, width: int) -> str:
    flaws = sum(check.role == "step" and check.verdict == "refuted" for check in lemma.checks)
    assumed = lemma.status == "pass" and any(c.assumptions for c in lemma.checks if c.role == "statement")
    remarks = [
        inline(lemma.title) if lemma.title != lemma.id else "",
        "(with assumptions)" if assumed else "",
        f"({counted(flaws, 'false step')})" if flaws else "",
    ]
    return (
        f"{badge(lemma.verdict, 9)}  {inline(lemma.id):{width}}  {' '.join(filter(None, remarks))}".rstrip()
    )


def _finding(lemma: LemmaResult, check: CheckResult) -> Iterator[str]:
    title = f", {check.erratum_kind or check.role}: {check.title}" if check.title else ""
    yield f"  {inline(lemma.id + title)}"
    if check.erratum and check.status in ("pass", "fail"):
        details = [check.erratum_note]
    elif check.witness is not None:
        details = [f"at {point(check.witness)}" if check.witness else "", check.sides]
    else:
        details = [check.message]
    for text in filter(None, details):
        yield block(text if len(text) <= _MESSAGE else f"{text[:_MESSAGE]} ...", " " * 6)


def _tally(verdicts: Iterable[str], noun: str) -> str:
    counts = Counter(verdicts)
    parts = ", ".join(f"{counts[v]:,} {badge(v)}" for v in reversed(STATUS) if counts[v])
    return f"{counted(counts.total(), noun)}: {parts or 'none'}"


def replay_lines(report: Report, replayed: Sequence[Replayed]) -> Iterator[str]:
    for lemma, check, finding, message in replayed:
        if finding != "confirmed":
            name = lemma.id if check.id == lemma.id else f"{lemma.id}, {check.title or check.id}"
            yield f"{click.style(finding, fg='red', bold=True)}: {inline(name)} (stored as {check.verdict})"
            yield block(message[:_MESSAGE], " " * 6)
    confirmed = Counter(result.check.verdict for result in replayed if result.finding == "confirmed")
    findings = Counter(result.finding for result in replayed)
    others = "".join(f", {findings[kind]:,} {kind}" for kind in ("unsettled", "error") if findings[kind])
    yield (
        f"{counted(confirmed['proved'], 'proof')} and {counted(confirmed['refuted'], 'counterexample')}"
        f" confirmed, {findings['rejected']:,} rejected{others}."
    )
    verdicts = Counter(check.verdict for lemma in report.lemmas for check in lemma.checks)
    yield f"{counted(verdicts['tested'], 'tested result')} cannot be replayed."
    if unsettled := verdicts["undecided"] + verdicts["error"]:
        yield f"{counted(unsettled, 'check')} had no result: undecided, or an error."
    if report.partial:
        yield "The report is partial: its run was interrupted."
