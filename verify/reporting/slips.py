"""The errors that a report found, each once and with its author's grade, the gravest first."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from verify.records import CheckResult, LemmaResult

GRADES = ("grave", "repairable", "ungraded", "harmless")
_KINDS = ("false statement", "false step", "typo", "other")
_BY_ROLE = {"statement": "false statement", "step": "false step"}
#: A sentence ends at a stop that is outside a formula, ends no abbreviation, and has no small letter next.
_SENTENCE = re.compile(r"(?s)(?:`[^`]*`|\b(?:[ei]\.[ge]|cf|vs|al|Eq|Thm)\.|.)*?(?:[.!?](?=\s+[^\sa-z\d(])|$)")


class Refutation(NamedTuple):
    lemma: LemmaResult
    check: CheckResult


class Slip(NamedTuple):
    """A refuted check, and those that repeat its mistake."""

    lemma: LemmaResult
    check: CheckResult
    repeats: list[Refutation]

    @property
    def findings(self) -> list[Refutation]:
        return [Refutation(self.lemma, self.check), *self.repeats]

    @property
    def grade(self) -> str:
        grades = (check.severity for _, check in self.findings if check.severity)
        return min(grades, key=GRADES.index, default="ungraded")

    @property
    def kind(self) -> str:
        return min((kind(check) for _, check in self.findings), key=_KINDS.index)

    @property
    def sentence(self) -> str:
        """The first sentence of the author's note."""
        found = _SENTENCE.match(self.check.erratum_note.strip())
        return found[0] if found else ""


def kind(check: CheckResult) -> str:
    """The kind of error that a refuted check shows."""
    return check.erratum_kind or _BY_ROLE.get(check.role, "other")


def refuted(lemma: LemmaResult) -> list[CheckResult]:
    return [check for check in lemma.checks if check.verdict == "refuted"]


def slips(lemmas: Iterable[LemmaResult]) -> list[Slip]:
    """Every refuted check, in exactly one slip. One that repeats nothing among these lemmas stands alone."""
    found = [Refutation(lemma, check) for lemma in lemmas for check in refuted(lemma)]
    errata: dict[str, list[int]] = {}
    for number, (lemma, check) in enumerate(found):
        for name in (lemma.id, f"{lemma.id}::{check.id}") if check.erratum else ():
            errata.setdefault(name, []).append(number)
    first = list(range(len(found)))

    def origin(number: int) -> int:
        while first[number] != number:
            first[number] = number = first[first[number]]
        return number

    for number, (lemma, check) in enumerate(found):
        names = lemma.spellings(check.same_as)
        others = (n for name in names if check.same_as for n in errata.get(name, ()) if n != number)
        first[number] = origin(next(others, number))
    groups = {number: Slip(*finding, []) for number, finding in enumerate(found) if origin(number) == number}
    for number, finding in enumerate(found):
        if number not in groups:
            groups[origin(number)].repeats.append(finding)
    return sorted(groups.values(), key=lambda slip: (GRADES.index(slip.grade), _KINDS.index(slip.kind)))
