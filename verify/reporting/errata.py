"""The errata: each refuted check beside its correction, with the three kinds kept apart."""

from __future__ import annotations

from collections.abc import Iterator

from verify.records import CheckResult, LemmaResult

from .checks import Account, Detail
from .document import Block, Card, Columns, Facts, Heading, Items, Line, Paragraph
from .formulas import Scope
from .survey import Survey, anchor, badge

_HEADINGS = {
    "false statement": "False statements",
    "false step": "False steps in proofs",
    "typo": "Typos",
    "other": "Other refuted checks",
}
_BY_ROLE = {"statement": "false statement", "step": "false step"}


def kind(check: CheckResult) -> str:
    """The kind of error that a refuted check shows."""
    return check.erratum_kind or _BY_ROLE.get(check.role, "other")


def refuted(lemma: LemmaResult) -> list[CheckResult]:
    return [check for check in lemma.checks if check.verdict == "refuted"]


def listed(lemma: LemmaResult) -> list[CheckResult]:
    """The refuted checks among the errata. A lone false claim is not: its own card says all there is."""
    return [check for check in refuted(lemma) if check.erratum or len(lemma.checks) > 1]


def section(survey: Survey, detail: Detail) -> Iterator[Block]:
    groups: dict[str, list[Block]] = {name: [] for name in _HEADINGS}
    typos: list[Line] = []
    for lemma in sorted(survey.report.lemmas, key=_false_statements, reverse=True):
        for check in listed(lemma):
            groups[kind(check)].append(_card(survey, lemma, check, detail))
    for lemma in survey.report.lemmas:
        if lemma.typos:
            scope = Scope.of(lemma.checks)
            typos += [[survey.link(lemma.id), ": ", *scope.prose(typo)] for typo in lemma.typos]
    if typos:
        groups["typo"] += [Paragraph(["These are read as meant."], "aside"), Items(typos)]
    if any(groups.values()):
        yield Heading(2, "Errata", "errata")
    for name, blocks in groups.items():
        if blocks:
            yield from (Heading(3, _HEADINGS[name], name.replace(" ", "-")), *blocks)


def _false_statements(lemma: LemmaResult) -> int:
    return sum(kind(check) == "false statement" for check in listed(lemma))


def _card(survey: Survey, lemma: LemmaResult, check: CheckResult, detail: Detail) -> Card:
    account = Account(check, detail)
    prose = account.scope.prose
    notes = [Paragraph(prose(check.erratum_note))] if check.erratum_note else []
    if not check.erratum:
        notes.append(Paragraph(["The author of the checks has not declared this an erratum."], "aside"))
    wrong = [Facts([*account.statement(), *account.outcome(), *account.grounds()]), *account.listing()]
    repairs = _repairs(lemma, check)
    right = [block for repair in repairs for block in _correction(repair, detail)]
    beside = [(repairs[0].verdict, "Correction", right)] if repairs else []
    columns = Columns([("refuted", "Refuted", wrong), *beside])
    title: Line = [survey.link(lemma.id), ": ", *prose(check.title or check.id)]
    return Card("erratum", "refuted", title, [*notes, columns], about=anchor(lemma))


def _repairs(lemma: LemmaResult, check: CheckResult) -> list[CheckResult]:
    """A correction that does not say what it repairs is taken to repair the lemma's only refuted check."""
    targets = (check.id, "") if len(refuted(lemma)) == 1 else (check.id,)
    return [other for other in lemma.checks if other.role == "correction" and other.repairs in targets]


def _correction(check: CheckResult, detail: Detail) -> list[Block]:
    account = Account(check, detail)
    title = account.scope.prose(check.title or check.id)
    return [
        Paragraph([badge(check), " ", *title]),
        Facts([*account.statement(), *account.outcome(), *account.grounds()]),
        *(account.proof(check.outline) if detail.full else []),
    ]
