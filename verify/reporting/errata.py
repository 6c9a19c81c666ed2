"""The errata of each paper, the gravest first: each slip once, beside its corrections."""

from __future__ import annotations

from collections.abc import Iterator

from verify.records import CheckResult, LemmaResult

from .checks import Account, Detail
from .document import (
    Block,
    Card,
    Columns,
    Facts,
    Grade,
    Heading,
    Items,
    Line,
    Paragraph,
    Strong,
    joined,
    slug,
)
from .formulas import Scope
from .slips import Slip, kind, refuted
from .survey import Survey, anchor, badge

#: Side by side, the formulas come first, so that a reader sees at once what the correction changes.
_FIRST = ("Given", "Claim", "States")


def is_listed(lemma: LemmaResult, check: CheckResult) -> bool:
    """Whether a refuted check is among the errata. A lone false claim is not: its own card says it all."""
    return check.erratum or len(lemma.checks) > 1


def place(slip: Slip) -> str:
    """The anchor of the card that shows it."""
    lemma, check, _ = slip
    return f"erratum-{slug(f'{lemma.id}-{check.id}')}" if is_listed(lemma, check) else anchor(lemma)


def typos_place(paper: str) -> str:
    return f"typos-{slug(paper)}"


def section(survey: Survey, detail: Detail) -> Iterator[Block]:
    papers = {paper: list(_paper(survey, paper, detail)) for paper in survey.papers}
    if any(papers.values()):
        yield Heading(2, "Errata", "errata")
    for paper, blocks in papers.items():
        if blocks:
            yield from (*survey.subheading(paper), *blocks)


def _paper(survey: Survey, paper: str, detail: Detail) -> Iterator[Block]:
    yield from (_card(survey, slip, detail) for slip in survey.slips[paper] if is_listed(*slip[:2]))
    typos: list[Line] = [
        [survey.link(lemma.id, lemma), ": ", *Scope.of(lemma.checks).prose(typo)]
        for lemma in survey.papers[paper]
        for typo in lemma.typos
    ]
    if typos:
        about = [anchor(lemma) for lemma in survey.papers[paper] if lemma.typos]
        title = ["Typos, which are read as meant"]
        yield Card("erratum", "undecided", title, [Items(typos)], typos_place(paper), about=about)


def _card(survey: Survey, slip: Slip, detail: Detail) -> Card:
    lemma, check, repeats = slip
    account = Account(check, detail)
    prose = account.scope.prose
    note = prose(check.erratum_note) if check.erratum else ["It has not been declared an erratum."]
    label = f"Refuted {check.role}" if kind(check) == "other" else kind(check).capitalize()
    notes = [Paragraph([Strong(f"{label}."), " ", *note])]
    if repeats:
        others = (
            [survey.link(other.id, lemma), *(prose(f" ({same.title})") if same.title != check.title else [])]
            for other, same in repeats
        )
        notes.append(Paragraph(["The same slip is in ", *joined(others), "."]))
    repairs = _repairs(lemma, check)
    right = [block for repair in repairs for block in _correction(repair, detail)]
    beside = [(repairs[0].verdict, "Correction", right)] if repairs else []
    columns = Columns([("refuted", "Refuted", [_facts(account), *account.listing()]), *beside])
    grade: Line = [] if slip.grade == "ungraded" else [" ", Grade(slip.grade, slip.grade)]
    title: Line = [survey.link(lemma.id, lemma), ": ", *prose(check.title or check.id), *grade]
    about = [anchor(found.lemma) for found in slip.findings]
    return Card("erratum", "refuted", title, [*notes, columns], place(slip), about=about)


def _facts(account: Account) -> Facts:
    statement = sorted(account.statement(), key=lambda row: row[0] not in _FIRST)
    return Facts([*statement, *account.outcome(), *account.grounds()])


def _repairs(lemma: LemmaResult, check: CheckResult) -> list[CheckResult]:
    """A correction that does not say what it repairs is taken to repair the lemma's only refuted check."""
    targets = (check.id, "") if len(refuted(lemma)) == 1 else (check.id,)
    return [other for other in lemma.checks if other.role == "correction" and other.repairs in targets]


def _correction(check: CheckResult, detail: Detail) -> list[Block]:
    account = Account(check, detail)
    return [Paragraph([badge(check), " ", *account.scope.prose(check.title or check.id)]), _facts(account)]
