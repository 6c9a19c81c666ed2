"""A lemma before any of its checks has run."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from verify.records import CheckResult, LemmaResult

from .sources import Source


class Entry(NamedTuple):
    """A lemma whose checks are `undecided` if they are yet to run, and `error` if they cannot be."""

    source: Source
    lemma: LemmaResult
    #: Which of its source's lemmas it is; "" if that has only one.
    name: str = ""
    #: The ids of the checks that are instance tests.
    tests: frozenset[str] = frozenset()
    #: A digest of each check that is only data, by its id.
    fingerprints: Mapping[str, str] = {}
    #: The user asked for it. Otherwise it is here only in case a proof needs it.
    wanted: bool = True

    def matches(self, text: str) -> bool:
        """Whether `text` is part of its id or title, in any case. An unreadable file always matches."""
        names = (self.lemma.id.casefold(), self.lemma.title.casefold())
        return any(text.casefold() in name for name in names) or self.source.is_unreadable


def broken(source: Source, problem: str, line: int = 0) -> Entry:
    check = CheckResult(
        "load", "statement", "error", message=problem, source=source.place(line or source.line or 1)
    )
    return Entry(source, LemmaResult(source.id, source.id, checks=(check,)))
