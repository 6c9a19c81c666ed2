"""Terms as quadratic forms in vectors and function values, at a few sampled values of the parameters.

This is all in floats, and only guides the choice of what to cite.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import reduce
from typing import NamedTuple

import numpy as np

from verify.claims import Expr
from verify.claims.canonical import canonical

from ...counterexamples.floats import Floats
from .parameters import Parameters

#: For each product of at most two symbols, by their numbers, its coefficient at each setting.
Form = dict[tuple[int, ...], Floats]


class NotQuadratic(Exception):
    pass


class Symbol(NamedTuple):
    term: Expr
    #: For a norm or an absolute value, the form of its square.
    square: Form | None = None


class Forms:
    def __init__(self, parameters: Parameters) -> None:
        self.parameters, self.symbols = parameters, list[Symbol]()
        self._numbers: dict[Hashable, int] = {}
        self._forms: dict[Expr, Form] = {}

    def of(self, term: Expr) -> Form:
        if term not in self._forms:
            self._forms[term] = self._convert(term)
        return self._forms[term]

    def key(self, term: Expr) -> Hashable:
        """The same for terms that are equal by linear algebra."""
        if not term.sort.is_linear:
            return canonical(term)
        try:
            return term.is_scalar, _fingerprint(self.of(term))
        except NotQuadratic:
            return canonical(term)

    def _convert(self, term: Expr) -> Form:
        op, args = term.op, term.args
        if (values := self.parameters.values(term)) is not None:
            return {(): values} if values.any() else {}
        if op in ("add", "zero"):
            return total(*map(self.of, args))
        if op == "neg":
            return scaled(self.of(args[0]), -1)
        if op == "mul" or (op == "dot" and args[0].is_vector):
            found = reduce(self._product, map(self.of, args))
            if term.is_vector and any(len(place) > 1 for place in found):
                raise NotQuadratic
            return found
        if op == "div" and (below := self.parameters.values(args[1])) is not None:
            return scaled(self.of(args[0]), 1 / below)
        if op == "pow" and args[1].rational == 2:
            return self._product(self.of(args[0]), self.of(args[0]))
        if op in ("norm", "abs"):
            square = self._product(self.of(args[0]), self.of(args[0]))
            return self._symbol(_fingerprint(square), Symbol(term, square))
        is_strict = term.args and term.operator.roles == "s" and op != "index"
        return self._symbol((op, *map(self.key, args)) if is_strict else canonical(term), Symbol(term))

    def _symbol(self, key: Hashable, symbol: Symbol) -> Form:
        if key not in self._numbers:
            self._numbers[key] = len(self.symbols)
            self.symbols.append(symbol)
        return {(self._numbers[key],): np.ones(self.parameters.count)}

    def _product(self, a: Form, b: Form) -> Form:
        if self.is_length(a) and a.keys() == b.keys():
            [place] = a
            return scaled(self.symbols[place[0]].square or {}, a[place] * b[place])
        found: Form = {}
        for left, x in a.items():
            for right, y in b.items():
                if len(place := tuple(sorted(left + right))) > 2:
                    raise NotQuadratic
                found[place] = found[place] + x * y if place in found else x * y
        return found

    def is_length(self, form: Form) -> bool:
        """Whether it is a multiple of one norm or absolute value."""
        return len(form) == 1 and all(len(p) == 1 and self.symbols[p[0]].square is not None for p in form)

    def gaps(self, relation: Expr) -> list[Form]:
        """Forms that are not negative where a relation between numbers holds. The last may be its square."""
        sides = [self.of(side) for side in relation.args][:: -1 if relation.op[0] == ">" else 1]
        pairs = [sides, sides[::-1]] if relation.op == "==" else [sides]
        found = [total(large, scaled(small, -1)) for small, large in pairs]
        for small, large in pairs:
            if any(map(self.is_length, sides)) and all(self._is_size(side) for side in sides):
                found.append(total(self._product(large, large), scaled(self._product(small, small), -1)))
            elif self.is_length(small) and (inner := self.symbols[next(iter(small))[0]].term).op == "abs":
                signed = scaled(self.of(inner.args[0]), next(iter(small.values())))
                found += [total(large, signed), total(large, scaled(signed, -1))]
        return found

    def _is_size(self, form: Form) -> bool:
        return (self.is_length(form) or form.keys() <= {()}) and all(c[0] >= 0 for c in form.values())


def total(*forms: Form) -> Form:
    found: Form = {}
    for form in forms:
        for place, x in form.items():
            if place not in found:
                found[place] = x
            elif (abs(x + found[place]) <= 1e-11 * abs(x)).all():
                del found[place]
            else:
                found[place] = found[place] + x
    return found


def scaled(form: Form, factor: Floats | float) -> Form:
    return {place: x * factor for place, x in form.items()}


def _fingerprint(form: Form) -> Hashable:
    return frozenset((place, f"{x[0]:.9g} {x.sum():.9g}") for place, x in form.items() if x.any())
