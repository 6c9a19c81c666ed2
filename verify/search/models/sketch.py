"""A claim written out in one shape, with an unknown for each number that the shape leaves open."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import FALSE, TRUE, ZERO, add, all_of, any_of, call, compare, mul, term, variable
from verify.claims.sorts import INTEGER, Sort
from verify.kernel import Rejected, Undefined
from verify.kernel.models.arrays import entrywise, filled, whole
from verify.kernel.models.grounding import Grounding, Place
from verify.kernel.models.maps import Box, Map
from verify.kernel.models.reading import DIMENSION, key, size_keys

from . import quantifiers
from .functions import function
from .outcomes import Outcomes
from .shapes import Shape

NO_VALUE = call("div", 1, 0)


class Unknown(NamedTuple):
    """Unknowns of one `family` are often drawn alike, or in a pattern along the last index."""

    family: str
    indices: tuple[int, ...] = ()
    outcome: int = 0


class Sketch(Grounding):
    """`data` is a witness in the unknowns. It is a counterexample where `given` hold and `show` does not."""

    def __init__(self, claim: Claim, shape: Shape, survey: Outcomes | None = None) -> None:
        super().__init__()
        self.claim, self.layout, self.rng = claim, shape, Random(shape.seed)
        self.sizes = dict(shape.sizes)
        self.unknowns: dict[Expr, Unknown] = {}
        self.given: list[Expr] = []
        self.show = FALSE
        #: Whether a hypothesis is being written out, and so may be replaced by one that implies it.
        self.is_assuming = True
        self._needs, self._shared = self.given, dict[Any, Any]()
        self.data: dict[str, Any] = {name: term(self.sizes[s]) for s, name in size_keys(claim).items()}
        if any(v.sort.spaces and not v.is_random and v.sort.kind != "set" for v in claim.variables):
            self.data.pop(DIMENSION, None) if len(self.sizes) == 1 else None
        self.chance = self.outcomes = Outcomes(self, survey)
        for v in claim.variables:
            if v.is_random:
                pairs = [self.value(v.sort, Unknown(key(v), (), o), True) for o in self.outcomes.outcomes]
                self.values[v], self.data[key(v)] = [p[0] for p in pairs], {"outcomes": [p[1] for p in pairs]}
            elif v in shape.integers:
                self.values[v] = self.data[key(v)] = term(shape.integers[v])
            else:
                self.values[v], self.data[key(v)] = self.value(v.sort, Unknown(key(v)))

    def written(self) -> Sketch:
        """Raises Rejected if the hypotheses cannot hold in this shape, or the conclusion cannot fail."""
        for hypothesis in self.claim.given:
            self.given.append(self.of(hypothesis))
            if self.given[-1] == FALSE and not self.outcomes.is_surveying:
                raise Rejected("a hypothesis is false in this shape")
        self.is_assuming, self._needs = False, []
        try:
            self.show = self.joined("and", [self.of(self.claim.show), *self._needs])
        except Undefined:
            self.show = FALSE
        return self

    def chooses(self, chance: float) -> bool:
        """Whether to make an unusual choice."""
        return bool(self.layout.seed) and self.rng.random() < chance

    def unknown(self, what: Unknown, sort: Sort | str = "var") -> Expr:
        x = variable(f"u{len(self.unknowns)}_", sort)
        self.unknowns[x] = what
        return x

    def value(self, sort: Sort, what: Unknown, is_random: bool = False) -> tuple[Any, Any]:
        """A new value of the sort, and its part of the witness."""
        if sort.kind == "map" and sort.parts[0] == INTEGER:
            return self._sequence(sort, what, is_random)
        if not is_random:
            return self._plain(sort, what)
        what, fixed = self.outcomes.entry(what, sort)
        if what not in self._shared:
            self._shared[what] = self._plain(sort, what) if fixed is None else (fixed, fixed)
        return self._shared[what]  # type: ignore[no-any-return]

    def _plain(self, sort: Sort, what: Unknown) -> tuple[Any, Any]:
        if sort.kind == "map":
            return function(self, sort, what)
        if sort.kind == "set":
            low, high = (self.array(Sort("vector", sort.spaces), what, end) for end in ("<", ">"))
            self.given.append(Box(low, high).contains(low))
            return Box(low, high), {"from": low, "to": high}
        if sort == INTEGER and what.indices and self.layout.seed % 2:
            number = term(self.rng.choice([1, 1 + what.indices[-1] % 2, self.rng.randint(1, 2)]))
            return number, number
        array = self.array(sort, what)
        return array, array

    def array(self, sort: Sort, what: Unknown, part: str = "") -> Any:
        kind = "int" if sort == INTEGER else "var"
        return filled(
            self.shape(sort),
            lambda *at: self.unknown(what._replace(family=f"{what.family}:{part}{at}"), kind),
        )

    @property
    def window(self) -> range:
        """The values of an index that is itself unknown."""
        return range(self.layout.length + 2)

    def _sequence(self, sort: Sort, what: Unknown, is_random: bool) -> tuple[Map, Any]:
        values: dict[int, Any] = {}
        data: dict[str, Any] = {}

        def entry(k: int) -> Any:
            if k not in values:
                values[k], data[str(k)] = self.value(
                    sort.parts[1], what._replace(indices=(*what.indices, k)), is_random
                )
            return values[k]

        def at(index: Expr) -> Any:
            if index.rational is not None:
                return entry(whole(index))
            if not sort.parts[1].is_linear or not {*index.variables} <= self.unknowns.keys():
                raise Rejected("the index is not known")
            tests = [compare(index, "==", k) for k in self.window]
            self.require(call("and", compare(index, ">="), compare(index, "<", len(tests))))
            return entrywise(
                lambda *xs: call("piecewise", *(p for pair in zip(xs, tests, strict=True) for p in pair), 0),
                *map(entry, self.window),
            )

        return Map(at), data

    def require(self, formula: Expr) -> None:
        if not self._context and {*formula.variables} <= self.unknowns.keys():
            self._needs.append(formula)

    def keeping(self, result: Any, parts: Sequence[Any]) -> Any:
        return result

    def joined(self, op: str, parts: Sequence[Expr]) -> Expr:
        join, decisive = (all_of, FALSE) if op == "and" else (any_of, TRUE)
        return decisive if decisive in parts else join(parts)

    def holds(self, formula: Expr, place: Place) -> Expr:
        """Floats have no value where a part is undefined, which serves as well."""
        try:
            return self.of(formula, place)  # type: ignore[no-any-return]
        except Undefined:
            return FALSE

    def left_open(self, node: Expr, place: Place) -> Any:
        return quantifiers.sampled(self, node, place)


def filled_in(data: Any, number: Mapping[Expr, Expr]) -> Any:
    """A sketch's data with values for the unknowns, and each table in the order of its indices."""
    if isinstance(data, Expr):
        return _tidy(data.substitute(number)) if data.args else number.get(data, data)
    if isinstance(data, Mapping):
        names = sorted(data, key=int) if all(name.lstrip("-").isdecimal() for name in data) else data
        return {name: filled_in(data[name], number) for name in names}
    return [filled_in(part, number) for part in data]


def _tidy(expr: Expr) -> Expr:
    """Without terms that are 0, and with the numbers of each product in front."""
    if not expr.variables:
        return expr if expr.rational is None else term(expr.rational)
    args = list(map(_tidy, expr.args))
    if expr.op == "div" and args[1].rational:
        expr, args = call("mul", 1, 1), [term(1 / args[1].rational), args[0]]
    if expr.op == "mul":
        args = [part for arg in args for part in (arg.args if arg.op == "mul" else [arg])]
        scale = mul(arg for arg in args if arg.rational is not None).rational or 0
        size = mul([term(abs(scale.numerator)), *(a for a in args if a.rational is None)]) / scale.denominator
        return size if scale > 0 else -size if scale else ZERO
    if expr.op == "add":
        args = [part for arg in args for part in (arg.args if arg.op == "add" else [arg])]
        constant = add(arg for arg in args if arg.rational is not None).rational or 0
        return add([*(arg for arg in args if arg.rational is None), term(constant)])
    return -args[0] if expr.op == "neg" else expr.with_args(args)
