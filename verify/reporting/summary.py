"""The first screen, which says what is false, open and passed, and the table of all results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from verify.records import STATUS, LemmaResult, Verdict

from . import errata
from .document import Block, Columns, Heading, Line, Link, Paragraph, Strong, Table, counted, joined
from .survey import WEAKNESS, Survey, anchor, assumptions, badge, collection, is_open, name

#: The most results that one list on the first screen names.
_NAMED = 20
#: A report of this many results needs no table of them.
FEW = 5


def first_screen(survey: Survey) -> Iterator[Block]:
    report = survey.report
    if report.partial:
        warning = " It was interrupted, so results are missing and a verdict may cover only some checks."
        yield Paragraph([Strong("Partial run."), warning], "warning")
    false = [lemma for lemma in report.lemmas if lemma.status == "fail"]
    unsettled = [lemma for lemma in report.lemmas if lemma.status in ("undecided", "error")]
    passed = [lemma for lemma in report.lemmas if lemma.status == "pass"]
    columns: list[tuple[Verdict, str, Sequence[Block]]] = [
        ("refuted", f"{len(false):,} false", _false(survey, false)),
        ("undecided", f"{len(unsettled):,} open", _open(survey, unsettled)),
        ("proved", f"{len(passed):,} passed", _passed(survey, passed)),
    ]
    verdicts = [check.verdict for lemma in report.lemmas for check in lemma.checks]
    results = f"{counted(len(report.lemmas), 'result')}: {', '.join(count for _, count, _ in columns)}."
    checks = f"{counted(len(verdicts), 'check')}: {_tally(verdicts)}." if verdicts else "No check was run."
    yield from (Paragraph([Strong(results), " ", checks]), Columns(columns))


def _false(survey: Survey, false: list[LemmaResult]) -> list[Block]:
    lemmas = survey.report.lemmas
    kinds = Counter(errata.kind(check) for lemma in lemmas for check in errata.listed(lemma))
    kinds["typo"] += sum(len(lemma.typos) for lemma in lemmas)
    nouns = {"false step": "false step", "typo": "typo", "other": "other refuted check"}
    links = [[Link(counted(kinds[k], noun), k.replace(" ", "-"))] for k, noun in nouns.items() if kinds[k]]
    blocks = _named(survey, "Refuted", false) or [Paragraph(["No statement was refuted."])]
    return [*blocks, Paragraph(["The errata also list ", *joined(links), "."])] if links else blocks


def _open(survey: Survey, unsettled: list[LemmaResult]) -> list[Block]:
    settled = (lemma for lemma in survey.report.lemmas if lemma.status in ("pass", "fail"))
    partly = [lemma for lemma in settled if any(map(is_open, lemma.checks))]
    return [
        *_named(survey, "Undecided", [lemma for lemma in unsettled if lemma.verdict == "undecided"]),
        *_named(survey, "Stopped by an error", [lemma for lemma in unsettled if lemma.verdict == "error"]),
        *_named(survey, "Settled, but with an open check", partly),
    ] or [Paragraph(["Every check that ran was decided."])]


def _passed(survey: Survey, passed: list[LemmaResult]) -> list[Block]:
    proved = [lemma for lemma in passed if lemma.verdict == "proved"]
    groups = {
        "Proved": [lemma for lemma in proved if not assumptions(lemma)],
        "Proved with assumptions": [lemma for lemma in proved if assumptions(lemma)],
        "Tested on instances": [lemma for lemma in passed if lemma.verdict == "tested"],
    }
    blocks: list[Block] = []
    for label, lemmas in groups.items():
        if len(passed) <= _NAMED // 2:
            blocks += _named(survey, label, lemmas)
        elif lemmas:
            blocks.append(Paragraph([Strong(f"{label}:"), f" {len(lemmas):,}"]))
    leaning = [lemma for lemma in passed if survey.leans_on(lemma) == "refuted"]
    return blocks + _named(survey, "Leaning on a refuted result", leaning) or [Paragraph(["None."])]


def _named(survey: Survey, label: str, lemmas: Sequence[LemmaResult]) -> list[Block]:
    groups: dict[str, list[Line]] = {}
    for lemma in lemmas[:_NAMED]:
        group = collection(lemma) if len(survey.collections) > 1 else ""
        groups.setdefault(group, []).append([survey.link(lemma.id, lemma)])
    names = joined(
        ([*joined(links), f" ({group})" if group else ""] for group, links in groups.items()), "; "
    )
    more: Line = [" and ", Link(f"{len(lemmas) - _NAMED:,} more", "overview")] if len(lemmas) > _NAMED else []
    return [Paragraph([Strong(f"{label}:"), " ", *names, *more])] if lemmas else []


def overview(survey: Survey) -> Iterator[Block]:
    if len(survey.report.lemmas) <= FEW:
        return
    yield Heading(2, "Overview", "overview")
    for group, lemmas in survey.collections.items():
        if len(survey.collections) > 1:
            yield Heading(3, title(group))
        rows = ((anchor(lemma), _row(survey, lemma)) for lemma in lemmas)
        yield Table(("Result", "Verdict", "Checks", "Remarks"), rows)


def title(group: str) -> str:
    return group[:1].upper() + group[1:] or "Other results"


def _row(survey: Survey, lemma: LemmaResult) -> list[Line]:
    kinds = Counter(map(errata.kind, errata.refuted(lemma)))
    counts = {
        "false step": kinds["false step"],
        "typo": kinds["typo"] + len(lemma.typos),
        "correction": sum(check.role == "correction" for check in lemma.checks),
    }
    remarks = [counted(number, noun) for noun, number in counts.items() if number]
    if weakest := survey.leans_on(lemma):
        remarks.append(f"leans on {WEAKNESS[weakest]}")
    tally = _tally(check.verdict for check in lemma.checks)
    return [[Link(name(lemma), anchor(lemma))], [badge(lemma)], [tally], [", ".join(remarks)]]


def _tally(verdicts: Iterable[Verdict]) -> str:
    counts = Counter(verdicts)
    present = [verdict for verdict in reversed(STATUS) if counts[verdict]]
    return ", ".join(counted(counts[v], v, "errors" if v == "error" else v) for v in present)
