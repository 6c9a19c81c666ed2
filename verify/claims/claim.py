"""A claim: hypotheses and a conclusion, with every variable universally quantified."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .expr import Expr, conjuncts, fresh, variables_of
from .operators import ELEMENTARY
from .sorts import INTEGER, MAIN, Sort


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
        limits = (n for part in self.formulas for n in part.walk()) if {"sum", "limit"} <= self.ops else ()
        if any(
            n.op == "limit" and n.args[0].op == "sum" and n.args[1] in n.args[0].variables for n in limits
        ):
            return False  # it is a series
        return self.ops <= ELEMENTARY and all(space == MAIN for space in spaces) and not sums_vectors

    @property
    def formulas(self) -> tuple[Expr, ...]:
        return (*self.given, self.show)

    @cached_property
    def hypotheses(self) -> tuple[Expr, ...]:
        """The distinct conjuncts of `given`."""
        return tuple(dict.fromkeys(part for formula in self.given for part in conjuncts(formula)))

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

    @property
    def declarations(self) -> dict[str, Any]:
        """The keys that give its free and bound names their sorts."""
        nodes = dict.fromkeys(node for part in self.formulas for node in part.walk() if not node.args)
        dimension = next((n.spelling for n in nodes if n.op == "dim" and n.value == MAIN), "")
        bound = {node.args[1] for part in self.formulas for node in part.walk() if node.is_binder}
        named = [
            v for v in nodes if v.is_variable and (v in self.variables or v.op != "int" or v not in bound)
        ]
        kinds = {"integers": "integer", "vectors": "vector", "matrices": "matrix", "sets": "set"}
        found: dict[str, Any] = {
            key: [v.value for v in named if v.sort.value.kind == kinds[key]] for key in kinds
        }
        found["functions"] = [v.value for v in named if _is_function(v.sort)]
        found["random"] = [v.value for v in named if v.is_random]
        shaped = [v for v in named if {*v.sort.value.spaces} - {MAIN}]
        if any(MAIN in v.sort.value.spaces for v in shaped):
            dimension = dimension or fresh("d", self.formulas).value
        sizes = {v.value: ", ".join(v.sort.value.moved({MAIN: dimension}).spaces) for v in shaped}
        found |= {"dimension": dimension, "shapes": sizes}
        return {key: value for key, value in found.items() if value or key in ("integers", "vectors")}

    def to_json(self) -> dict[str, Any]:
        """The claim as text, which `Claim.read(**claim.to_json())` reads back."""
        return {"given": [str(part) for part in self.given], "show": str(self.show), **self.declarations}

    def __str__(self) -> str:
        return f"{', '.join(map(str, self.given))} ⊢ {self.show}".strip()


def _is_function(sort: Sort) -> bool:
    return sort.kind == "map" and (sort.parts[0] != INTEGER or _is_function(sort.parts[1]))
