"""What a report holds, and in which order. Every format but JUnit prints this."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.records import CheckResult, LemmaResult, Report, Verdict

from . import errata, graph, links, overview, summary
from .checks import Account, Detail, Rows
from .counts import CITED, assumptions, standing
from .document import Badge, Block, Card, Code, Facts, Heading, Items, Line, Paragraph, Picture, joined, slug
from .formulas import Scope
from .slips import kind, refuted
from .survey import WEAKNESS, Survey, anchor, badge, is_open, name

TITLE = "Verification report"
_EVERYTHING = Detail()
_MEANINGS: dict[Verdict, str] = {
    "proved": "The kernel accepted a proof for every value in the domain.",
    "tested": "It held on seeded instances, and the same test rejected a false control. That is not a proof.",
    "refuted": "The kernel confirmed a counterexample, hypotheses included, in exact or ball arithmetic.",
    "undecided": "Neither a proof nor a confirmed counterexample was found.",
    "error": "The check could not be run.",
}


def blocks(survey: Survey, detail: Detail) -> Iterator[Block]:
    """The report below its title, one block at a time, so that a writer never holds the whole tree."""
    if links.link_checks(survey.report.lemmas):
        yield from links.first_screen(survey.report)
    if not links.is_about_paper(survey.report):
        yield from summary.first_screen(survey)
        yield from errata.section(survey, detail)
        yield from overview.section(survey)
    if detail.graph:
        yield from graph.section(survey)
    if survey.lemmas:
        yield Heading(2, "Results", "results")
    for paper, lemmas in survey.papers.items():
        yield from survey.subheading(paper)
        for lemma in lemmas:
            yield lemma_card(lemma, survey, detail)
    yield from _about(survey.report, detail)


def lemma_card(lemma: LemmaResult, survey: Survey | None = None, detail: Detail = _EVERYTHING) -> Card:
    survey = survey or Survey(Report((lemma,)))
    scope = Scope.of(lemma.checks)
    paragraphs = re.split(r"\n\s*\n", lemma.statement.strip())
    is_read = links.is_of_paper(lemma) and ".tex:" in lemma.source
    body: list[Block] = [Paragraph((links.statement if is_read else scope.prose)(t)) for t in paragraphs if t]
    body.append(Facts(_context(lemma, survey, scope)))
    if not lemma.is_checked and not is_read:
        body.append(Paragraph(["This result has no check of its statement."], "warning"))
    if is_read:
        body += links.chains(lemma, detail)
    elif _is_lone_claim(lemma):
        body += _described(lemma, lemma.checks[0], detail)
    else:
        body += [check_card(lemma, check, detail) for check in lemma.checks]
    for number, figure in enumerate((figure for check in lemma.checks for figure in check.figures), 1):
        body.append(Picture(f"{slug(lemma.id)}-{number}", figure.title, figure, scope.prose(figure.caption)))
    tags = {
        standing(lemma).replace(" ", "-"): True,
        "open": any(map(is_open, lemma.checks)),
        "errata": bool(lemma.typos) or any(errata.is_listed(lemma, check) for check in refuted(lemma)),
        "leans": survey.leans_on(lemma) == "refuted",
    }
    title: Line = [name(lemma), *([] if is_read else [" ", badge(lemma), *survey.grade(lemma)])]
    paper = survey.short[survey.paper(lemma)] if len(survey.papers) > 1 else ""
    return Card("lemma", lemma.verdict, title, body, anchor(lemma), [t for t in tags if tags[t]], paper=paper)


def _is_lone_claim(lemma: LemmaResult) -> bool:
    """Whether the lemma is one check, whose heading would only repeat its own."""
    match lemma.checks:
        case [check] if check.role == "statement" and not check.special_case:
            return check.title in ("", lemma.id, lemma.title)
    return False


def _context(lemma: LemmaResult, survey: Survey, scope: Scope) -> Rows:
    rows: Rows = [("Id", [Code(lemma.id)])] if name(lemma) != lemma.id else []
    if lemma.source:
        rows.append(("Source", scope.prose(lemma.source)))
    if (assumed := assumptions(lemma)) and not _is_lone_claim(lemma):
        rows.append((f"{lemma.verdict.title()}, assuming", joined(map(scope.prose, assumed), "; ")))
    for label, ids in (("Uses", lemma.uses), ("Used by", survey.users.get(lemma.id))):
        if ids:
            named = (
                [survey.link(id, lemma), "" if id in survey.lemmas else " (not shown here)"] for id in ids
            )
            rows.append((label, joined(named)))
    for verdict, weak in survey.weak_supports(lemma):
        rows.append(("Leans on", [Badge(verdict, WEAKNESS[verdict]), " ", *weak]))
    for id, reason in lemma.unaffected_by.items():
        judged = ", in the judgement of the checks' author. "
        rows.append(
            ("Unaffected by", ["The error in ", survey.link(id, lemma), judged, *scope.prose(reason)])
        )
    return rows + [("Typo", scope.prose(typo)) for typo in lemma.typos]


def check_card(lemma: LemmaResult, check: CheckResult, detail: Detail = _EVERYTHING) -> Card:
    title = Scope.of([check]).prose(check.title or check.id)
    heading: Line = [badge(check), f" {check.role.title()}", *([": ", *title] if title else [])]
    is_routine = check.role in ("step", "evidence") and check.status == "pass" and not check.erratum
    is_brief = is_routine and not detail.full and not check.derivations
    body = Account(check, detail).brief() if is_brief else _described(lemma, check, detail)
    return Card("check", check.verdict, heading, body, folded=is_routine)


def _described(lemma: LemmaResult, check: CheckResult, detail: Detail) -> list[Block]:
    account, notes = Account(check, detail), list[Block]()
    prose = account.scope.prose
    if check.erratum and check.verdict == "refuted":
        judged = f", judged {check.severity}" if check.severity else ""
        notes.append(Paragraph([f"Erratum ({kind(check)}{judged}). ", *prose(check.erratum_note)]))
    elif check.erratum:
        warning = "Declared an erratum, but not refuted. "
        notes.append(Paragraph([warning, *prose(check.erratum_note)], "warning"))
    if check.same_as:
        notes.append(
            Paragraph(["The same slip as in ", Code(check.same_as.removeprefix("::")), "."], "aside")
        )
    if check.repairs:
        repaired = next((other.title for other in lemma.checks if other.id == check.repairs), "")
        notes.append(Paragraph(["Repairs: ", *prose(repaired or check.repairs)], "aside"))
    return notes + account.whole()


def _legend() -> Iterator[Block]:
    yield Items([[Badge(verdict, verdict), f" {meaning}"] for verdict, meaning in _MEANINGS.items()])
    yield Paragraph(
        [
            f"A result counts as {CITED} if its proof assumes something by name, which is listed with it and "
            "was not checked. An error is grave if the conclusion fails in substance, repairable if it needs "
            "another constant or hypothesis, and harmless if it is an edge case or a typo."
        ]
    )
    yield Paragraph(
        [
            "A result's verdict is the worst among the checks of its statement; a false step is a flaw in "
            "the printed proof and does not change it. The tool confirms each check as it is shown here. "
            "Whether a check says what the paper says is for the reader to judge. ",
            Code("verify recheck report.json"),
            " replays the proofs and counterexamples without running the author's code.",
        ]
    )


def _about(report: Report, detail: Detail) -> Iterator[Block]:
    yield Heading(2, "About this report", "about")
    yield from links.legend() if links.is_about_paper(report) else _legend()
    rows: Rows = [("Seed", [str(report.seed)])]
    if report.command and not detail.reproducible:
        rows.insert(0, ("Command", [Code(report.command)]))
    if report.versions and not detail.reproducible:
        rows.append(
            ("Versions", [", ".join(f"{tool} {version}" for tool, version in report.versions.items())])
        )
    yield Facts(rows)
