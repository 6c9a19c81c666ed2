"""Formulas as a report stores them: text in the claim language, read only when a writer typesets it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from verify.claims import ClaimError, Expr, parse
from verify.claims.informal import parse_informal
from verify.records import CheckResult

#: Past these, typeset mathematics is no easier to read than its source, and TeX runs out of room.
MAX_LENGTH, MAX_DEPTH = 3000, 30

_QUOTED = re.compile(r"`([^`]+)`")


class Formula(NamedTuple):
    source: str
    vectors: tuple[str, ...] = ()
    #: The other variables in view, from which this formula's must look different.
    beside: tuple[str, ...] = ()
    #: Set at full size, as a claim is, rather than to fit in a sentence.
    display: bool = False

    def tree(self) -> Expr | None:
        """None if it is to be shown as code: it is not in the claim language, or it is too large."""
        if len(self.source) > MAX_LENGTH:
            return None
        with suppress(ClaimError):
            try:
                expr = parse(self.source, vectors=self.vectors)
            except ClaimError:
                expr = parse_informal(self.source)
            return expr if expr.depth <= MAX_DEPTH else None
        return None


class Scope(NamedTuple):
    """The variables of a check or a lemma, so that each looks the same wherever it occurs there."""

    vectors: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    @classmethod
    def of(cls, checks: Iterable[CheckResult]) -> Scope:
        vectors: set[str] = set()
        names: set[str] = set()
        for check in checks:
            claims = [check.claim, *(part.claim for part in (check.form.obligations if check.form else ()))]
            vectors.update(name for claim in claims if claim for name in claim.vectors)
            names.update(check.variables, check.witness or ())
        return cls(tuple(sorted(vectors)), tuple(sorted(names)))

    def formula(self, source: str, display: bool = False) -> Formula:
        return Formula(source, self.vectors, self.names, display)

    def prose(self, text: str) -> list[str | Formula]:
        """A sentence whose mathematics stands between backticks."""
        parts = _QUOTED.split(text)
        return [self.formula(part) if index % 2 else part for index, part in enumerate(parts) if part]
