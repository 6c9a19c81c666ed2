"""A paper's chains, with each relation sign marked by its finding."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from verify.records import CheckResult, Finding, LemmaResult, Report, Verdict

from .checks import Account, Detail, Rows
from .document import (
    Badge,
    Block,
    Card,
    Code,
    Facts,
    Items,
    Line,
    Link,
    Paragraph,
    Strong,
    Table,
    Tex,
    counted,
    slug,
)
from .survey import anchor, name

SLIPS: tuple[Finding, ...] = ("false", "suspect")
_TONES: dict[Finding | None, Verdict] = {"follows": "proved", "false": "refuted", "suspect": "refuted"}
_SUGGESTED = 5
_MEANINGS: dict[Finding, str] = {
    "follows": "The kernel proved it from its context, trusting any printed lines that are listed with it.",
    "false": "The kernel confirmed a counterexample, and nothing unread can save the link.",
    "suspect": "It fails in the context that was read, and one small edit makes it follow.",
    "needs context": "It fails in the context that was read, but may rest on something that was not.",
    "open": "It was neither proved nor refuted.",
    "unread": "It could not be read, or can be read in two ways.",
}


def link_checks(lemmas: Iterable[LemmaResult]) -> list[CheckResult]:
    return [
        check for lemma in lemmas for check in lemma.checks if check.finding and check.link and check.source
    ]


def is_of_paper(lemma: LemmaResult) -> bool:
    """Whether it comes from a LaTeX source, or lists the problems in one."""
    if not lemma.checks:
        return ".tex:" in lemma.source.lower()
    return all(c.link or (c.verdict == "error" and c.id.startswith("problem-")) for c in lemma.checks)


def is_about_paper(report: Report) -> bool:
    return any(lemma.checks for lemma in report.lemmas) and all(map(is_of_paper, report.lemmas))


def tally(checks: Sequence[CheckResult]) -> str:
    counts = Counter(check.finding for check in checks)
    trusting = sum(any(text.startswith("printed ") for text in check.trusts) for check in checks)
    words = {
        "follows": "follow" + f" ({trusting:,} trusting a printed line)" * bool(trusting),
        "needs context": "need context",
    }
    order = sorted(get_args(Finding), key=lambda finding: finding != "follows")
    return ", ".join(f"{counts[f]:,} {words.get(f, f)}" for f in order if counts[f]) or "none"


def unlocking(checks: Sequence[CheckResult]) -> list[tuple[str, int, str]]:
    """The `% verify:` lines that the most links ask for, each with their number and the first one's place."""
    asked = [
        (line, check.id.partition("#")[0]) for check in checks if check.link for line in check.link.settle
    ]
    first = dict(reversed(asked))
    return [
        (line, count, first[line])
        for line, count in Counter(line for line, _ in asked).most_common(_SUGGESTED)
    ]


def _badge(check: CheckResult) -> Badge:
    return Badge(_TONES.get(check.finding, "undecided"), check.finding or "")


def _place(lemma: LemmaResult, check: CheckResult) -> str:
    return f"{anchor(lemma)}-{slug(check.id)}"


def _quoting(text: str) -> Line:
    return [Code(part) if number % 2 else part for number, part in enumerate(text.split("`"))]


def first_screen(report: Report) -> Iterator[Block]:
    checks = link_checks(report.lemmas)
    if report.partial:
        yield Paragraph(
            [Strong("Partial run."), " It was interrupted, so some links were not checked."], "warning"
        )
    yield Paragraph([Strong(f"{counted(len(checks), 'link')}: {tally(checks)}.")])
    pairs = [(lemma, check) for lemma in report.lemmas for check in lemma.checks]
    slips: list[Line] = [
        [
            _badge(check),
            " ",
            Link(check.id, _place(lemma, check)),
            f" in {name(lemma)}",
            ": " * bool(check.link.mend),
            *_quoting(check.link.mend),
        ]
        for finding in SLIPS
        for lemma, check in pairs
        if check.finding == finding and check.link
    ]
    yield Items(slips) if slips else Paragraph(["No link looks like a slip."])
    problems = [c for _, c in pairs if c.verdict == "error" and c.source]
    yield from (
        Paragraph([f"{c.source.file}:{c.source.line}: {c.message}"], "warning") for c in problems if c.source
    )
    if lines := unlocking(checks):
        yield Paragraph(["These lines, where they are true, would settle the most links:"])
        yield Items(
            [[Code(line), f" ({counted(count, 'link')}, first at {at})"] for line, count, at in lines]
        )
    counts = [(lemma, link_checks([lemma])) for lemma in report.lemmas]
    rows: list[tuple[str, list[Line]]] = [
        (anchor(l), [[Link(name(l), anchor(l))], [l.source], [tally(found)]]) for l, found in counts if found
    ]
    if len(rows) > 1:
        yield Table(("Result", "At", "Links"), rows)


def legend() -> Iterator[Block]:
    yield Items([[Badge(_TONES.get(f, "undecided"), f), f" {text}"] for f, text in _MEANINGS.items()])
    yield Paragraph(["Each relation sign is one link. Open it to see how it was read, and what it rests on."])


def statement(text: str) -> Line:
    return [Tex(part) if number % 2 else part for number, part in enumerate(text.split("$"))]


def chains(lemma: LemmaResult, detail: Detail) -> Iterator[Block]:
    """Each chain's first side, and then a row for each link, which opens on how it was read and checked."""
    chain = None
    for check in lemma.checks:
        if not (link := check.link):
            continue
        if link.chain != chain:
            yield Paragraph([Tex(link.left)], "chain")
        chain, account = link.chain, Account(check, detail)
        rows: Rows = [("At", [check.id])]
        rows += [("Read as", [Code(link.read_as)])] * bool(link.read_as)
        rows += [("Reading", [note]) for note in link.notes]
        rows += [("Finding", [check.message])] * bool(check.message)
        rows += [("Mend", _quoting(link.mend))] * bool(link.mend)
        rows += [("Counterexample", [link.point])] * bool(link.point)
        rows += [("From", [Code(text)]) for text in link.used]
        rows += [("To settle it", [Code(line)]) for line in link.settle]
        rows += account.statement() if check.verdict == "refuted" else []
        body = [Facts([*rows, *account.grounds()]), *(account.proof(check.outline) if detail.full else ())]
        title: Line = [_badge(check), " ", Tex(f"{link.sign} {link.right}")]
        yield Card(
            "check",
            _badge(check).verdict,
            title,
            body,
            _place(lemma, check),
            folded=check.finding not in SLIPS,
        )
