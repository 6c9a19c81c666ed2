"""A claim: hypotheses and a conclusion, with every variable universally quantified."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .errors import ClaimError
from .expr import Expr, variables_of
from .parser import parse


@dataclass(frozen=True)
class Claim:
    """Wherever every formula in `given` is defined and true, so is `show`."""

    given: tuple[Expr, ...]
    show: Expr

    @classmethod
    def read(
        cls,
        show: str,
        given: str | Iterable[str] = (),
        integers: str | Iterable[str] = (),
        vectors: str | Iterable[str] = (),
    ) -> Claim:
        """Parse and validate a claim. `integers` and `vectors` may be strings such as "n, k"."""
        whole, spaces = names(integers), names(vectors)
        if both := set(whole) & set(spaces):
            raise ClaimError(f"{min(both)} is listed both in 'integers' and in 'vectors'")

        def read(place: str, text: str) -> Expr:
            try:
                return parse(text, integers=whole, vectors=spaces)
            except ClaimError as error:
                raise ClaimError(f"in '{place}': {error}") from None

        hypotheses = tuple(read("given", text) for text in _listed(given))
        return cls(hypotheses, read("show", show)).validated(whole + spaces)

    def validated(self, declared: Iterable[str] = ()) -> Claim:
        """Itself, unless its parts are not formulas or its names are ambiguous: then raises ClaimError."""
        for part in self.formulas:
            if not part.is_formula:
                raise ClaimError(f"'{part!s:.200}' is a term, not a statement: compare it, as in 'x >= 0'")
        sorts: dict[str, str] = {}
        for v in self.variables:
            if sorts.setdefault(v.value, v.op) != v.op:
                raise ClaimError(f"{v} names two variables of different sorts: rename one")
        nodes = [node for part in self.formulas for node in part.walk()]
        bound = {node.args[1].value: node.op for node in nodes if node.op in ("limit", "sum")}
        for v in variables_of(self.given):
            if v.value in bound:
                raise ClaimError(f"a hypothesis is about {v}, which {bound[v.value]}(...) binds: rename one")
        _reject_lookalikes([node.value for node in nodes if node.is_variable], list(declared))
        return self

    @property
    def formulas(self) -> tuple[Expr, ...]:
        return (*self.given, self.show)

    @cached_property
    def variables(self) -> tuple[Expr, ...]:
        return variables_of(self.formulas)

    @cached_property
    def ops(self) -> frozenset[str]:
        return frozenset().union(*(part.ops for part in self.formulas))

    def assuming(self, *more: Expr) -> Claim:
        return Claim(tuple(dict.fromkeys((*self.given, *more))), self.show)

    def showing(self, show: Expr) -> Claim:
        return Claim(self.given, show)

    def substitute(self, values: Mapping[Expr, Expr]) -> Claim:
        return Claim(tuple(part.substitute(values) for part in self.given), self.show.substitute(values))

    def to_json(self) -> dict[str, Any]:
        """The `claim` object of a report. `Claim.read(**claim.to_json())` gives the claim back."""
        return {
            "given": [str(part) for part in self.given],
            "show": str(self.show),
            "integers": [v.value for v in self.variables if v.op == "int"],
            "vectors": [v.value for v in self.variables if v.op == "vec"],
        }

    def __str__(self) -> str:
        return f"{', '.join(map(str, self.given))} ⊢ {self.show}".strip()


def _listed(texts: str | Iterable[str]) -> list[str]:
    return list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]


def names(listed: str | Iterable[str]) -> list[str]:
    """Variable names from a list, or from text that separates them by commas or spaces."""
    entries = _listed(listed)
    for entry in entries:
        if not isinstance(entry, str):
            raise ClaimError(f"a variable's name must be text, not {entry!r:.60}")
    found = [parse(name) for entry in entries for name in re.findall(r"[^\s,]+", entry)]
    for name in found:
        if not name.is_variable:
            raise ClaimError(f"'{name!s:.60}' cannot be the name of a variable")
    return [name.value for name in found]


def _skeleton(name: str) -> str:
    """One spelling for all the names that a reader would take for the same: ϵ, ε and epsilon."""

    def spelled(letter: str) -> str:
        match unicodedata.name(letter, "").replace("LAMDA", "LAMBDA").split():
            case ["GREEK", case, "LETTER", word]:
                return word.lower() if case == "SMALL" else word.title()
        return letter

    return name if name.isascii() else "".join(map(spelled, unicodedata.normalize("NFKC", name)))


def _reject_lookalikes(used: list[str], declared: list[str]) -> None:
    seen: dict[str, str] = {}
    for name in dict.fromkeys(used):
        if (other := seen.setdefault(_skeleton(name), name)) != name:
            raise ClaimError(f"{other} and {name} look alike but are two variables: use one spelling")
    undeclared = {key.lower(): name for key, name in seen.items() if name not in declared}
    for name in declared:
        if name not in used and (near := undeclared.get(_skeleton(name).lower())):
            raise ClaimError(f"{name} is declared but does not occur, while {near} does: use one spelling")
