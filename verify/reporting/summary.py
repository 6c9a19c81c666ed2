"""The first screen: for each paper, what its authors should worry about, the gravest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.records import STATUS, LemmaResult, Verdict

from . import errata
from .checks import Account, Detail
from .counts import CITED, UNCHECKED, standing, tally
from .document import Block, Columns, Grade, Items, Line, Link, Paragraph, Strong, counted, joined
from .formulas import Scope
from .slips import GRADES, Slip
from .survey import Survey, is_open, name

#: The most results that one list names.
_NAMED = 20
JUDGEMENT = "Grades are the judgement of the checks' author. The tool confirms only that each is false."


def first_screen(survey: Survey) -> Iterator[Block]:
    report = survey.report
    if report.partial:
        warning = " It was interrupted, so results are missing and a verdict may cover only some checks."
        yield Paragraph([Strong("Partial run."), warning], "warning")
    checks = [check for lemma in report.lemmas for check in lemma.checks]
    slips = [slip for found in survey.slips.values() for slip in found]
    counts = f"{counted(len(checks), 'check')}: {tally(checks)}." if checks else "No check was run."
    yield Paragraph([Strong(_headline(report.lemmas, slips)), " ", counts])
    if survey.papers:
        yield Columns([(_tone(survey, p), survey.heading(p), _paper(survey, p)) for p in survey.papers])
    if any(slip.grade != "ungraded" for slip in slips):
        yield Paragraph([JUDGEMENT], "aside")


def _headline(lemmas: Sequence[LemmaResult], slips: Sequence[Slip]) -> str:
    return f"{counted(len(lemmas), 'result')}: {tally(lemmas, slips) or 'none'}."


def _tone(survey: Survey, paper: str) -> Verdict:
    """The worst verdict, where harmless slips do not count."""
    if any(slip.grade != "harmless" for slip in survey.slips[paper]):
        return "refuted"
    verdicts = {lemma.verdict for lemma in survey.papers[paper] if lemma.is_checked} - {"refuted"}
    return next((verdict for verdict in STATUS if verdict in verdicts), "undecided")


def _paper(survey: Survey, paper: str) -> list[Block]:
    lemmas, slips = survey.papers[paper], survey.slips[paper]
    blocks: list[Block] = [Paragraph([_headline(lemmas, slips)], "aside")] if len(survey.papers) > 1 else []
    graded = {grade: [slip for slip in slips if slip.grade == grade] for grade in GRADES}
    harmless = graded.pop("harmless")
    for grade, found in graded.items():
        if found:
            lines = [_worry(slip) for slip in found[:_NAMED]]
            if left := found[_NAMED:]:
                lines.append([Link(f"{len(left):,} more", errata.place(left[0]))])
            blocks += [Paragraph([Grade(grade, counted(len(found), f"{grade} error"))]), Items(lines)]
    minor: list[Line] = []
    if harmless:
        minor.append([Link(counted(len(harmless), "harmless slip"), errata.place(harmless[0]))])
    if typos := sum(len(lemma.typos) for lemma in lemmas):
        minor.append([Link(counted(typos, "typo"), errata.typos_place(paper))])
    if not slips:
        blocks.append(Paragraph(["Nothing was refuted."]))
    if minor:
        blocks.append(Paragraph([*joined(minor, " and "), "."]))
    return blocks + list(_lists(survey, lemmas))


def _worry(slip: Slip) -> Line:
    """The results that have the slip, and one sentence on it."""
    check, scope = slip.check, Scope.of([slip.check])
    names = ", ".join(dict.fromkeys(name(lemma) for lemma, _ in slip.findings))
    where = {"false step": " (proof)", "typo": " (typo)", "other": f" ({check.role})"}.get(slip.kind, "")
    title = "" if check.title == name(slip.lemma) else check.title
    sentence: Line = scope.prose(slip.sentence or title)
    if check.witness and not slip.sentence:
        point = Account(check, Detail()).witness(check.witness)
        sentence = [*sentence, ". " * bool(title), "False at ", *point, "."]
    return [Link(names, errata.place(slip)), where, ": " * bool(sentence), *sentence]


def _lists(survey: Survey, lemmas: Sequence[LemmaResult]) -> Iterator[Block]:
    def having(wanted: str) -> list[LemmaResult]:
        return [lemma for lemma in lemmas if standing(lemma) == wanted]

    settled = [lemma for lemma in lemmas if standing(lemma) not in ("undecided", "error")]
    lists = {
        "Undecided": having("undecided"),
        "Stopped by an error": having("error"),
        "With an open check": [lemma for lemma in settled if any(map(is_open, lemma.checks))],
        "Leaning on a refuted result": [
            lemma for lemma in lemmas if lemma.status != "fail" and survey.leans_on(lemma) == "refuted"
        ],
        "Statement not checked": having(UNCHECKED),
    }
    if len(survey.report.lemmas) <= _NAMED // 2:
        lists |= {passed.capitalize(): having(passed) for passed in ("proved", CITED, "tested")}
    for label, found in lists.items():
        if found:
            links = joined([survey.link(lemma.id, lemma)] for lemma in found[:_NAMED])
            more: Line = (
                [" and ", Link(f"{len(found) - _NAMED:,} more", "overview")] if found[_NAMED:] else []
            )
            yield Paragraph([Strong(f"{label}:"), " ", *links, *more])
