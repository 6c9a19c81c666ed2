"""What a run found, on about one screen: each lemma's verdict, then the errata and what needs attention."""

from __future__ import annotations

from collections.abc import Iterator

import click

from verify.records import STATUS, CheckResult, LemmaResult, Report
from verify.reporting.counts import tally
from verify.reporting.slips import GRADES, Slip
from verify.reporting.survey import Survey, name

from .details import badge, point
from .terminal import block, counted, inline

_LISTED = 100  # entries in one section; the report has them all
_MESSAGE = 1200  # characters


def summary_lines(report: Report) -> Iterator[str]:
    if len(report.lemmas) <= _LISTED:
        width = min(60, max((len(inline(lemma.id)) for lemma in report.lemmas), default=0))
        yield from (_row(lemma, width) for lemma in report.lemmas)
        yield ""
    survey = Survey(report)
    for paper in survey.papers:
        yield from _errata(survey, paper)
    checks = [(lemma, check) for lemma in report.lemmas for check in lemma.checks]
    sections: dict[str, list[tuple[LemmaResult, CheckResult]]] = {
        "Refuted": [(l, c) for l, c in checks if not c.erratum and c.status == "fail"],
        "Declared errata that passed": [(l, c) for l, c in checks if c.erratum and c.status == "pass"],
        "Undecided": [(l, c) for l, c in checks if c.status == "undecided" and c.message != "not run"],
        "Errors": [(l, c) for l, c in checks if c.status == "error"],
    }
    for heading, found in sections.items():
        if found:
            yield click.style(f"{heading} ({len(found):,})", bold=True)
            yield from (line for lemma, check in found[:_LISTED] for line in finding_lines(lemma, check))
            yield f"  ... and {len(found) - _LISTED:,} more in the report\n" if len(found) > _LISTED else ""
    yield from count_lines(report, survey)


def count_lines(report: Report, survey: Survey | None = None) -> Iterator[str]:
    survey = survey or Survey(report)
    checks = [(lemma, check) for lemma in report.lemmas for check in lemma.checks]
    slips = [slip for found in survey.slips.values() for slip in found]
    yield f"{counted(len(report.lemmas), 'lemma')}: {tally(report.lemmas, slips, _coloured) or 'none'}"
    if len(checks) > len(report.lemmas):
        yield f"{counted(len(checks), 'check')}: {tally((check for _, check in checks), (), _coloured)}"
    if report.partial:
        left = counted(sum(check.message == "not run" for _, check in checks), "check")
        yield click.style(f"Interrupted: the report is partial, with {left} not run.", bold=True)


def _errata(survey: Survey, paper: str) -> Iterator[str]:
    """The paper's title and counts, and its declared errata: one sentence each, unless they are harmless."""
    declared = [slip for slip in survey.slips[paper] if slip.check.erratum]
    lemmas = survey.papers[paper]
    is_titled = len(survey.papers) > 1 or any(lemma.paper for lemma in lemmas)
    if is_titled:
        yield click.style(inline(survey.heading(paper)), bold=True, underline=True)
    if len(survey.papers) > 1:
        yield tally(lemmas, survey.slips[paper], _coloured)
    for grade in GRADES:
        if found := [slip for slip in declared if slip.grade == grade]:
            judged = grade if grade == "ungraded" else f"judged {grade}"
            yield click.style(f"Declared errata, confirmed, {judged} ({len(found):,})", bold=True)
            if grade != "harmless":
                yield from map(_slip, found[:_LISTED])
                yield from [f"  ... and {len(found) - _LISTED:,} more in the report"] * (len(found) > _LISTED)
    if is_titled or declared:
        yield ""


def _slip(slip: Slip) -> str:
    names = ", ".join(dict.fromkeys(name(lemma) for lemma, _ in slip.findings))
    return f"  {inline(f'{names}, {slip.kind}: {slip.sentence[:_MESSAGE]}')}"


def _coloured(word: str) -> str:
    return badge(word) if word in STATUS else word


def _row(lemma: LemmaResult, width: int) -> str:
    flaws = sum(check.role == "step" and check.verdict == "refuted" for check in lemma.checks)
    assumed = lemma.status == "pass" and any(c.assumptions for c in lemma.checks if c.role == "statement")
    remarks = [
        inline(lemma.title) if lemma.title != lemma.id else "",
        "(with assumptions)" if assumed else "",
        "" if lemma.is_checked else "(statement not checked)",
        f"({counted(flaws, 'false step')})" if flaws else "",
    ]
    verdict = badge(lemma.verdict, 9) if lemma.is_checked else "unchecked"
    return f"{verdict}  {inline(lemma.id):{width}}  {' '.join(filter(None, remarks))}".rstrip()


def finding_lines(lemma: LemmaResult, check: CheckResult) -> Iterator[str]:
    title = f", {check.erratum_kind or check.role}: {check.title}" if check.title else ""
    yield f"  {inline(lemma.id + title)}"
    if check.erratum and check.status == "pass":
        details = [check.erratum_note]
    elif check.witness is not None:
        details = [f"at {point(check.witness)}" if check.witness else "", check.sides]
    else:
        details = [check.message]
    for text in filter(None, details):
        yield block(text if len(text) <= _MESSAGE else f"{text[:_MESSAGE]} ...", " " * 6)
