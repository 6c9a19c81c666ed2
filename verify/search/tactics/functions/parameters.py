"""Tell parameters, such as step sizes, from the points and values that they multiply, and sample them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.expr import CONNECTIVES, INTEGER, REAL, RELATIONS, variable
from verify.claims.operators import ELEMENTARY

from ...counterexamples.floats import Floats
from .settings import settings

#: The operators whose second argument is a point of a function or a set.
AT_A_POINT = ("apply", "grad", "prox", "project")
_BINDERS = ("sum", "diff", "limit", "piecewise")
GENERIC = 2


def is_atom(term: Expr) -> bool:
    """Whether arithmetic does not look inside it."""
    if term.op in ("dot", "norm"):
        return not term.args[0].is_vector
    return term.is_variable or term.op not in ELEMENTARY or term.op in _BINDERS


@lru_cache(maxsize=20_000)
def atoms(expr: Expr) -> tuple[Expr, ...]:
    """Its largest atoms."""
    if is_atom(expr):
        return (expr,)
    return tuple(dict.fromkeys(atom for arg in expr.args for atom in atoms(arg)))


@lru_cache(maxsize=20_000)
def is_about_points(atom: Expr) -> bool:
    """Such as a sum of a function's values. Where it can, it counts as a value and not as a parameter."""
    return any(n.is_vector or (n.op in AT_A_POINT and not n.args[1].is_integer) for n in atom.walk())


class Parameters:
    """The numbers that do not occur linearly in `formulas`, at settings where the `given` hold.

    The first `generic` settings are in general position. At each of the others some bound is nearly tight.
    """

    def __init__(
        self, formulas: Sequence[Expr], given: Sequence[Expr], constants: Iterable[Expr], generic: int
    ) -> None:
        nodes = dict.fromkeys(node for formula in formulas for node in formula.subterms)
        self.coordinates: set[Expr] = set()
        for node in nodes:
            if node.op in AT_A_POINT and node.args[1].is_scalar and not node.args[1].is_integer:
                self.coordinates.update(self._coordinates_in(node.args[1]))
            elif node.op == "subgradient" and node.args[0].is_scalar:
                self.coordinates.update(*(self._coordinates_in(arg) for arg in node.args[::2]))
        found = [atom for part in (*constants, *self._coefficients(nodes)) for atom in atoms(part)]
        names = dict.fromkeys(canonical(atom) for atom in found if not self._varies(atom))
        numbers = [h for h in given if not any(map(self._varies, atoms(h)))]
        plain = [h for h in numbers if not any(map(is_about_points, atoms(h)))]
        for _ in range(3):  # a number that bounds a parameter is one too
            for formula in (h for h in plain if any(canonical(atom) in names for atom in atoms(h))):
                names |= dict.fromkeys(map(canonical, atoms(formula)))
        self._names = {a: variable(f"p{n}", INTEGER if a.is_integer else REAL) for n, a in enumerate(names)}
        domain = tuple(self._named(h) for h in numbers if self.cover(h))
        self._settings = settings(domain, tuple(self._names.values()), generic)
        self.count, self.generic = self._settings.count, self._settings.generic
        self._values: dict[Expr, Floats | None] = {}

    def _coordinates_in(self, point: Expr) -> Iterator[Expr]:
        """The numbers in a real point that play the part of vectors."""
        if is_atom(point):
            yield point
        elif point.op in ("add", "neg"):
            yield from (atom for arg in point.args for atom in self._coordinates_in(arg))
        elif point.op in ("mul", "div"):
            factors = point.args if point.op == "mul" else point.args[:1]
            moving = [arg for arg in factors if any(map(self._varies, atoms(arg)))]
            yield from self._coordinates_in((moving or factors)[-1])

    def _varies(self, atom: Expr) -> bool:
        if atom.op in AT_A_POINT:
            return not atom.is_scalar or not all(arg.is_integer for arg in atom.args[1:])
        return not atom.is_scalar or atom in self.coordinates

    def _coefficients(self, nodes: Collection[Expr]) -> Iterator[Expr]:
        for node in nodes:
            if node.op == "mul" and sum(bool(arg.variables) for arg in node.args) > 1:
                fixed = list(self._fixed(node.args))
                totals = [arg for arg in fixed if any(map(is_about_points, atoms(arg)))]
                is_multiple = len(fixed) == len(node.args) and len(totals) == 1
                yield from (arg for arg in fixed if not (is_multiple and arg in totals))
            elif node.op == "div":
                top = node.args[: bool(node.args[1].variables)]
                plain = (arg for arg in top if not any(map(is_about_points, atoms(arg))))
                yield from self._fixed((*plain, node.args[1]))
            elif node.op not in ("add", "neg", "mul", *RELATIONS, *CONNECTIVES) and not is_atom(node):
                yield from self._fixed(node.args)

    def _fixed(self, terms: Iterable[Expr]) -> Iterator[Expr]:
        return (term for term in terms if not any(map(self._varies, atoms(term))))

    def cover(self, expr: Expr) -> bool:
        """Whether it is about parameters alone."""
        return all(canonical(atom) in self._names for atom in atoms(expr))

    def _named(self, expr: Expr) -> Expr:
        return self._names[canonical(expr)] if is_atom(expr) else expr.with_args(map(self._named, expr.args))

    def values(self, term: Expr) -> Floats | None:
        """At each setting, if the term is in parameters alone."""
        if term not in self._values:
            self._values[term] = self._evaluated(term) if term.is_scalar and self.cover(term) else None
        return self._values[term]

    def _evaluated(self, term: Expr) -> Floats:
        if term.rational is not None:
            return np.full(self.count, float(term.rational))
        if term.op not in ("add", "mul", "neg", "div"):
            return self._settings.values(self._named(term))
        parts = np.array([self.values(arg) for arg in term.args])
        if term.op in ("add", "mul"):
            return parts.sum(axis=0) if term.op == "add" else parts.prod(axis=0)
        return -parts[0] if term.op == "neg" else parts[0] / parts[1]
