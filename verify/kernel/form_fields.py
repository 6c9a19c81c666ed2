"""Read a form's plain data, rejecting anything of the wrong shape or sort."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from verify.claims import Expr, parse
from verify.claims.domain import conditions
from verify.claims.expr import variables_of
from verify.claims.reading.notation import names

from .errors import Rejected


class Fields:
    """One object of a form's data. Its texts are read with the sorts that the whole form declares."""

    def __init__(self, data: Any, outer: Fields | None = None) -> None:
        if not isinstance(data, dict):
            raise Rejected("the form's data is not an object")
        self.data = data
        self.sorts: dict[str, list[str]] = (
            outer.sorts if outer else {key: names(self.entries(key)) for key in ("integers", "vectors")}
        )

    def entries(self, key: str) -> list[Any]:
        if not isinstance(found := self.data.get(key), list):
            raise Rejected(f"the form needs a list for '{key}'")
        return found

    def parts(self, key: str) -> list[Fields]:
        return [Fields(entry, self) for entry in self.entries(key)]

    def read(self, text: Any, *, formula: bool) -> Expr:
        expr = parse(text, **self.sorts)
        if expr.is_formula != formula:
            raise Rejected(f"'{expr}' is not a {'formula' if formula else 'term'}")
        if not formula and expr.ops & {"limit", "oo"}:
            raise Rejected(f"'{expr}' may be infinite, so it cannot be a value")
        return expr

    def formula(self, key: str) -> Expr:
        return self.read(self.data.get(key), formula=True)

    def formulas(self, key: str) -> tuple[Expr, ...]:
        return tuple(self.read(text, formula=True) for text in self.entries(key))

    def terms(self, key: str) -> list[Expr]:
        return [self.read(text, formula=False) for text in self.entries(key)]

    def variables(self, key: str) -> list[Expr]:
        found = self.terms(key)
        if len(set(found)) < len(found) or not all(v.is_variable for v in found):
            raise Rejected(f"{listed(found)} must consist of distinct variables")
        return found

    def values(self, key: str, variables: Sequence[Expr]) -> dict[Expr, Expr]:
        return assignment(variables, self.terms(key))


def assignment(variables: Sequence[Expr], terms: Sequence[Expr]) -> dict[Expr, Expr]:
    """A term of its own sort for each variable."""
    if len(variables) != len(terms):
        raise Rejected(f"{listed(terms)} cannot be a value of {listed(variables)}: their lengths differ")
    for v, value in zip(variables, terms, strict=True):
        if v.is_vector != value.is_vector or (v.op == "int" and not value.is_integer):
            sort = {"vec": "a vector", "int": "evidently an integer", "var": "a number"}[v.op]
            raise Rejected(f"{value} cannot be a value of {v}: it is not {sort}")
    return dict(zip(variables, terms, strict=True))


def require_free_of(variables: Iterable[Expr], exprs: Iterable[Expr], place: str) -> None:
    occurring = variables_of(exprs)
    for v in variables:
        if v in occurring:
            raise Rejected(f"{v} cannot occur in {place}")


def defined(terms: Iterable[Expr]) -> list[Expr]:
    """Formulas which say that the terms have values."""
    return list(dict.fromkeys(condition for value in terms for condition in conditions(value)))


def listed(exprs: Iterable[object]) -> str:
    texts = list(map(str, exprs))
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"
