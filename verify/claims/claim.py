"""A claim: hypotheses and a conclusion, with every variable universally quantified."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .expr import Expr, variables_of
from .operators import ELEMENTARY
from .sorts import MAIN


@dataclass(frozen=True)
class Claim:
    """Wherever every formula in `given` is defined and true, so is `show`.

    "Wherever" is at all values of the variables, in all dimensions, and at each outcome of every probability
    space. What an author says of random names holds only almost surely, so it stands under `surely`.
    """

    given: tuple[Expr, ...]
    show: Expr

    @classmethod
    def read(
        cls,
        show: str,
        given: str | Iterable[str] = (),
        integers: str | Iterable[str] = (),
        vectors: str | Iterable[str] = (),
        **keys: Any,
    ) -> Claim:
        """The claim with these keys of a claim file. `integers` and the like may be text such as "n, k"."""
        from .reading.statement import Statement

        return Statement(
            {"show": show, "given": given, "integers": integers, "vectors": vectors, **keys}
        ).claim

    @property
    def is_elementary(self) -> bool:
        """Whether it speaks only of numbers, and of inner products in one space."""
        spaces = (space for v in self.variables for space in v.sort.spaces)
        nodes = (node for part in self.formulas for node in part.walk()) if {"sum", "vec"} <= self.ops else ()
        sums_vectors = any(node.op == "sum" and node.is_vector for node in nodes)
        return self.ops <= ELEMENTARY and all(space == MAIN for space in spaces) and not sums_vectors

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
        """An elementary claim as text, which `Claim.read(**claim.to_json())` reads back."""
        return {
            "given": [str(part) for part in self.given],
            "show": str(self.show),
            "integers": [v.value for v in self.variables if v.op == "int"],
            "vectors": [v.value for v in self.variables if v.op == "vec"],
        }

    def __str__(self) -> str:
        return f"{', '.join(map(str, self.given))} ⊢ {self.show}".strip()
