"""The table of all results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from verify.records import LemmaResult

from .counts import tally
from .document import Block, Heading, Line, Link, Table, counted
from .slips import kind, refuted
from .survey import WEAKNESS, Survey, anchor, badge, name

#: A report of this many results needs no table of them, and no search.
FEW = 5


def section(survey: Survey) -> Iterator[Block]:
    if len(survey.report.lemmas) <= FEW:
        return
    yield Heading(2, "Overview", "overview")
    for paper, lemmas in survey.papers.items():
        yield from survey.subheading(paper)
        rows = ((anchor(lemma), _row(survey, lemma)) for lemma in lemmas)
        yield Table(("Result", "Verdict", "Checks", "Remarks"), rows)


def _row(survey: Survey, lemma: LemmaResult) -> list[Line]:
    kinds = Counter(map(kind, refuted(lemma)))
    counts = {
        "false step": kinds["false step"],
        "typo": kinds["typo"] + len(lemma.typos),
        "correction": sum(check.role == "correction" for check in lemma.checks),
    }
    remarks = [counted(number, noun) for noun, number in counts.items() if number]
    if weakest := survey.leans_on(lemma):
        remarks.append(f"leans on {WEAKNESS[weakest]}")
    verdict: Line = [badge(lemma), *survey.grade(lemma)]
    return [[Link(name(lemma), anchor(lemma))], verdict, [tally(lemma.checks)], [", ".join(remarks)]]
