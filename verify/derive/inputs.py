"""Read the arguments of a derivation: text, exact numbers, sympy expressions or trees."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from typing import Any

from verify.claims import ClaimError, Expr, parse
from verify.claims.expr import FALSE, conjuncts, term
from verify.claims.reading.notation import names
from verify.claims.symbolic import assumptions, from_sympy

from .cases import follows
from .derivation import Formulas


def entries(value: Any) -> list[Any]:
    """A lone entry stands for the list of it."""
    return list(value) if is_list(value) else [value]


def is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


class Reader:
    """Errors name the argument. It remembers what sympy symbols were declared with, for `hypotheses`."""

    def __init__(self, vectors: str | Iterable[str] = ()) -> None:
        self.vectors = names(vectors)
        self._declared: list[Expr] = []

    def read(self, value: Any, place: str) -> Expr:
        if isinstance(value, Expr):
            return value
        if isinstance(value, int | Fraction) and not isinstance(value, bool):
            return term(value)
        try:
            if not hasattr(value, "free_symbols"):
                return parse(str(value) if isinstance(value, float) else value, vectors=self.vectors)
            self._declared += assumptions(value)
            return from_sympy(value)
        except ClaimError as error:
            raise ClaimError(f"in '{place}': {error}") from None

    def term(self, value: Any, place: str, *, vector: bool = False) -> Expr:
        expr = self.read(value, place)
        if expr.is_formula or expr.is_vector != vector:
            raise ClaimError(f"in '{place}': {expr} is not a {'vector' if vector else 'number'}")
        return expr

    def terms(self, values: Any, place: str) -> tuple[Expr, ...]:
        return tuple(self.term(value, place) for value in entries(values))

    def formulas(self, values: Any, place: str) -> Formulas:
        found = [self.read(value, place) for value in entries(values)]
        for expr in found:
            if not expr.is_formula:
                raise ClaimError(f"in '{place}': {expr} is a term: compare it, as in '{expr} >= 0'")
        return tuple(part for expr in found for part in conjuncts(expr))

    def variables(self, values: Any, place: str) -> tuple[Expr, ...]:
        found = tuple(
            self.read(v, place) for v in (names(values) if isinstance(values, str) else entries(values))
        )
        if not found or len(set(found)) < len(found) or any(v.op not in ("var", "vec") for v in found):
            raise ClaimError(f"'{place}' must name one or more distinct real variables")
        return found

    def hypotheses(self, given: Any, variables: Iterable[Expr] = ()) -> Formulas:
        """`given`, after what all that was read so far declares. None may restrict `variables`."""
        stated = self.formulas(given, "given")
        found = tuple(dict.fromkeys((*self._declared, *stated)))
        for v, formula in product(variables, found):
            if v in formula.variables:
                raise ClaimError(f"the hypothesis {formula} is about {v}, but may concern parameters only")
        if follows(found, FALSE):
            raise ClaimError("the hypotheses in 'given' contradict each other")
        return found
