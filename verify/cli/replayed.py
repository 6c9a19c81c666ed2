"""What `verify recheck` found, as lines for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from verify.records import Report
from verify.running.replaying import Replayed

from .terminal import block, counted, inline

_MESSAGE = 1200  # characters


def replay_lines(report: Report, replayed: Sequence[Replayed]) -> Iterator[str]:
    for lemma, check, finding, message in replayed:
        if finding != "confirmed":
            label = lemma.id if check.id == lemma.id else f"{lemma.id}, {check.title or check.id}"
            yield f"{click.style(finding, fg='red', bold=True)}: {inline(label)} (stored as {check.verdict})"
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
