"""Trim a check's proofs, and put them into its record with their reasons."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from verify.claims import Statement
from verify.claims.expr import conjuncts
from verify.kernel import Theorem
from verify.kernel.recheck import require_about
from verify.kernel.rules.base import FINITE
from verify.records import CheckResult, ProofLine
from verify.search.explaining import Notation, Outline, Trimmer, used_by

#: A proof that was found at the last moment may still take this long to trim.
_GRACE = 0.4


class Writeup:
    def __init__(
        self,
        statement: Statement,
        deadline: float,
        *,
        beside_z3: bool = False,
        trimmer: Trimmer | None = None,
    ) -> None:
        """`beside_z3` says that the check trusts z3 already. A `trimmer` has begun the work."""
        self._statement = statement
        self.notation = Notation(statement.definitions)
        trimmer = trimmer or Trimmer(max(deadline, time.monotonic() + _GRACE))
        if beside_z3:
            trimmer.give_way()
        self.trimmed = trimmer.trimmed

    def lines(self, parts: Sequence[tuple[str, Theorem]], preface: str = "") -> tuple[ProofLine, ...]:
        """Each theorem with its proof, in a block of its own if it has a title."""
        outline = Outline(self.notation, preface)
        for title, theorem in parts:
            outline.add(self.trimmed(theorem), title)
        return tuple(outline.lines)

    def proved(self, result: CheckResult, theorem: Theorem) -> CheckResult:
        """With the trimmed proof, its outline unless the record has one, and the hypotheses that it left."""
        short = self.trimmed(theorem)
        require_about(theorem.claim, short)
        idle = {*theorem.claim.hypotheses} - {*used_by(short)}
        written = (part for formula in self._statement.given for part in conjuncts(formula))
        unused = tuple(dict.fromkeys(self.notation.text(part) for part in written if part in idle))
        outline = result.outline or self.lines([("", theorem)])
        return replace(trusting(result, short), proof=short.to_json(), outline=outline, unused=unused)


def trusting(result: CheckResult, *theorems: Theorem, more: Sequence[str] = ()) -> CheckResult:
    found = sorted({name for theorem in theorems for name in theorem.trusts})
    assumed = (*result.assumptions, *(name for name in found if name.startswith(FINITE)))
    trusts = (*result.trusts, *found, *more)
    return replace(result, trusts=tuple(dict.fromkeys(trusts)), assumptions=tuple(dict.fromkeys(assumed)))
