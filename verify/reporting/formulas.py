"""Formulas as a report stores them: text in the claim language, read only when a writer typesets it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

from verify.claims import ClaimError, Expr
from verify.claims.expr import RELATIONS
from verify.claims.printing.informal import parse_informal
from verify.records import CheckResult

#: Past these, typeset mathematics is no easier to read than its source, and TeX runs out of room.
MAX_LENGTH, MAX_DEPTH = 3000, 30

_QUOTED = re.compile(r"`([^`]+)`")
_NAMING = re.compile(r"(\w+(?:\([^=]*\))?) = (?=.*(?:[<>]|[=!]=))(.+)")
_OPERATORS = frozenset({"+", "-", "=", *RELATIONS})
_COMPOUND = re.compile(r"[\w)][*/][\w(*]|\w\(|^-[^\W\d]")


class Formula(NamedTuple):
    source: str
    vectors: tuple[str, ...] = ()
    #: The other variables in view, from which this formula's must look different.
    beside: tuple[str, ...] = ()
    #: Set at full size, as a claim is, rather than to fit in a sentence.
    display: bool = False
    #: The author's own functions, which hide those of the language.
    own: tuple[str, ...] = ()

    def tree(self) -> Expr | None:
        """None if it is to be shown as code: it is not in the claim language, or it is too large."""
        if len(self.source) > MAX_LENGTH:
            return None
        with suppress(ClaimError):
            expr = parse_informal(self.source, self.vectors, self.own)
            return expr if expr.depth <= MAX_DEPTH else None
        return None


class Scope(NamedTuple):
    """The variables of a check or a lemma, so that each looks the same wherever it occurs there."""

    vectors: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    own: tuple[str, ...] = ()

    @classmethod
    def of(cls, checks: Iterable[CheckResult]) -> Scope:
        vectors: set[str] = set()
        names: set[str] = set()
        own: set[str] = set()
        for check in checks:
            if claim := check.claim:
                vectors.update(claim.vectors)
                own.update(claim.functions, (re.split(r"[(\[]", head)[0].strip() for head in claim.let))
            names.update(check.variables, check.witness or ())
        return cls(tuple(sorted(vectors)), tuple(sorted(names)), tuple(sorted(own)))

    def formula(self, source: str, display: bool = False) -> Formula:
        return Formula(source, self.vectors, self.names, display, self.own)

    def prose(self, text: str) -> list[str | Formula]:
        """A sentence whose mathematics stands between backticks."""
        parts = _QUOTED.split(text)
        return [self.formula(part) if index % 2 else part for index, part in enumerate(parts) if part]

    def printed(self, text: str) -> list[str | Formula]:
        """A sentence by the tool itself, whose formulas stand unmarked, as the text printer spaces them."""
        if "`" in text or len(text) > MAX_LENGTH or text.count("(") > 200:
            return self.prose(text)
        if (named := _NAMING.fullmatch(text)) and _is_formula(named[2], self.own):
            return [self.formula(named[1]), " means ", self.formula(named[2])]
        parts: list[str | Formula] = [""]
        in_hypotheses = False
        for phrase in _phrases(text):
            core = phrase.rstrip(".,;:")
            if core.startswith("(") and _closes_at_end(core):
                found = ["(", *self.printed(core[1:-1]), ")"]
            elif " " in core or _COMPOUND.search(core) or (core in self.names and core != "a"):
                found = [self.formula(core)]
            else:
                found = [core]
            parts += [" ", *found, phrase[len(core) :]]
            if in_hypotheses and phrase.endswith(","):
                parts.append(" we have")
            in_hypotheses = phrase == "whenever" or (in_hypotheses and not phrase.endswith((",", ".")))
        runs = groupby(parts[2:], type)
        return [p for kind, run in runs for p in (["".join(map(str, run))] if kind is str else run)]


@lru_cache(maxsize=4096)  # a lemma's definitions stand in each of its checks
def _is_formula(text: str, own: tuple[str, ...]) -> bool:
    return bool((tree := Formula(text, own=own).tree()) and tree.is_formula)


def _phrases(text: str) -> Iterator[str]:
    """The words, with those inside brackets or around an operator kept together."""
    phrase: list[str] = []
    depth = 0
    for word in text.split():
        if phrase and depth <= 0 and _OPERATORS.isdisjoint((word, phrase[-1])):
            yield " ".join(phrase)
            phrase, depth = [], 0
        phrase.append(word)
        depth += word.count("(") - word.count(")")
    yield " ".join(phrase)


def _closes_at_end(text: str) -> bool:
    """Whether the bracket that opens `text` is closed by its last character."""
    *inside, last = accumulate((sign == "(") - (sign == ")") for sign in text)
    return all(inside) and last == 0
