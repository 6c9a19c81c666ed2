"""The other checks that a proof may apply, and those that its author names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from verify.claims import ClaimError, Expr, Statement
from verify.kernel import Premise, Rejected, Theorem
from verify.kernel.recheck import premise
from verify.records import CheckResult

from .errors import LemmaError, reject_unknown
from .forms import by_name
from .lemma import Check
from .writing import Writer


class Citation(NamedTuple):
    """A hint that names a check, or a lemma, and perhaps the values at which to apply it."""

    name: str
    values: dict[str, str]

    @classmethod
    def of(cls, hint: Check | Mapping[str, Any], check: Check) -> Citation:
        keys = {"use": hint} if isinstance(hint, Check) else hint
        reject_unknown(keys, ("use", "at"), "key of a hint:")
        cited, values = keys.get("use"), by_name(keys.get("at", {}), Writer(), "at")
        if isinstance(cited, Check):
            return cls(f"{'.' if cited.lemma is check.lemma else '*'}/{cited.id}", values)
        if not isinstance(cited, str):
            raise LemmaError("a hint's 'use' is a check, or the id of a lemma in 'uses'")
        return cls(cited, values)

    def fits(self, name: str) -> bool:
        lemma, _, check = name.rpartition("/")
        lemmas = (lemma, lemma.rpartition(".")[2], lemma.rpartition(":")[2])
        return self.name in (*lemmas, *(f"{own}/{check}" for own in (*lemmas, "*")))


class Cited:
    """The premises of one check."""

    def __init__(self, records: Sequence[tuple[str, CheckResult]], assumed: Sequence[str]) -> None:
        self._records = {f"{lemma or '.'}/{record.id}": record for lemma, record in records}
        self._assumed, self._read = assumed, dict[str, Premise | None]()

    @property
    def premises(self) -> list[Premise]:
        return list(filter(None, map(self._premise, self._records)))

    def meant_by(self, citation: Citation) -> list[Premise]:
        return list(filter(None, map(self._premise, filter(citation.fits, self._records))))

    def _premise(self, name: str) -> Premise | None:
        """Read only when it is asked for, since a written proof applies few."""
        if name not in self._read:
            self._read[name] = None
            with suppress(Rejected, ClaimError):
                stored = replace(self._records[name], proof=None, outline=(), figures=(), derivations=())
                self._read[name] = premise(name, stored.to_json(), self._assumed)
        return self._read[name]

    def named(self, citation: Citation, statement: Statement) -> tuple[Premise, dict[str, Expr]] | None:
        """The first premise that it can mean, with the values."""
        found = self.meant_by(citation)
        for candidate in (p for p in found if citation.values.keys() <= {v.value for v in p.claim.variables}):
            return candidate, {name: statement.term(text, "at") for name, text in citation.values.items()}
        if found:
            variables = ", ".join(map(str, found[0].claim.variables))
            raise LemmaError(f"in 'hints': the variables of {found[0].name} are {variables}")
        return None

    def noted(self, result: CheckResult, theorem: Theorem) -> CheckResult:
        """With the checks that the proof applies, and what they assume."""
        applies = tuple(name for name in self._records if name in theorem.cites)
        inherited = (name for cited in applies for name in self._records[cited].assumptions)
        return replace(
            result, applies=applies, assumptions=tuple(dict.fromkeys((*result.assumptions, *inherited)))
        )
