"""The headline counts, which every report and the terminal share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable

from verify.records import CheckResult, LemmaResult

from .slips import GRADES, Slip

CITED, UNCHECKED = "proved from cited theorems", "not checked"
_STANDINGS = ("proved", CITED, "tested", "refuted", "undecided", "error", UNCHECKED)


def assumptions(record: LemmaResult | CheckResult) -> list[str]:
    """What the verdict assumes by name. A lemma's is that of its statement."""
    checks = (
        [record] if isinstance(record, CheckResult) else [c for c in record.checks if c.role == "statement"]
    )
    return list(dict.fromkeys(text for check in checks for text in check.assumptions))


def standing(record: LemmaResult | CheckResult) -> str:
    """The verdict, with a proof that assumes something and a statement with no check told apart."""
    if isinstance(record, LemmaResult) and not record.is_checked:
        return UNCHECKED
    return CITED if record.verdict == "proved" and assumptions(record) else record.verdict


def tally(
    records: Iterable[LemmaResult | CheckResult],
    slips: Iterable[Slip] = (),
    style: Callable[[str], str] = str,
) -> str:
    """As in "3 proved, 2 refuted (1 grave, 1 harmless)", where a result has its statement's worst grade."""
    counts = Counter(map(standing, records))
    worst: dict[str, str] = {}
    for slip in slips:
        for lemma, check in slip.findings:
            if check.role == "statement":
                worst.setdefault(lemma.id, slip.grade)
    grades = Counter(worst.values())
    graded = ", ".join(f"{grades[grade]:,} {grade}" for grade in GRADES if grades[grade])
    words = {name: style(name) for name in _STANDINGS if counts[name]}
    if counts["error"] > 1:
        words["error"] += "s"
    if grades.keys() - {"ungraded"}:
        words["refuted"] += f" ({graded})"
    return ", ".join(f"{counts[name]:,} {text}" for name, text in words.items())
