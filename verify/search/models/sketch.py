"""A claim written out in one shape, with an unknown for each number that the shape leaves open."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from verify.claims import Claim, Expr
from verify.claims.expr import FALSE, TRUE, ZERO, add, all_of, any_of, call, mul, term, variable
from verify.claims.sorts import INTEGER, Sort
from verify.kernel import Rejected, Undefined
from verify.kernel.models.arrays import filled
from verify.kernel.models.grounding import Grounding, Place
from verify.kernel.models.maps import Box, HalfSpace
from verify.kernel.models.reading import DIMENSION, key, size_keys

from . import quantifiers
from .functions import function
from .outcomes import Outcomes
from .sequences import sequence
from .shapes import UNUSUAL, Shape
from .sources import Sources

T = TypeVar("T")


class _Lazily(dict[Expr, Any]):
    def __init__(self, make: Callable[[Expr], Any]) -> None:
        super().__init__()
        self._make = make

    def __missing__(self, name: Expr) -> Any:
        return self.setdefault(name, self._make(name))


class Unknown(NamedTuple):
    """Unknowns of one `family` are often drawn alike, or in a pattern along the last index."""

    family: str
    indices: tuple[int, ...] = ()
    outcome: int = 0


class Sketch(Grounding):
    """`data` is a witness in the unknowns. It is a counterexample where `given` hold and `show` does not."""

    def __init__(self, claim: Claim, shape: Shape, survey: Outcomes | None = None) -> None:
        super().__init__()
        self.claim, self.layout, self.rng = (
            claim,
            shape,
            Random(shape.seed * 1009 + 31 * shape.length + shape.variant),
        )
        self.sizes = dict(shape.sizes)
        self.unknowns: dict[Expr, Unknown] = {}
        self.given: list[Expr] = []
        self.show = FALSE
        #: Whether a hypothesis is being written out, and so may be replaced by one that implies it.
        self.is_assuming = True
        #: Whether floats only estimate some part, such as an integral.
        self.is_approximate = False
        self._needs, self._shared = self.given, dict[Any, Any]()
        self.data: dict[str, Any] = {name: term(self.sizes[s]) for s, name in size_keys(claim).items()}
        if len(self.sizes) == 1 and any(v.sort.spaces for v in claim.variables):
            self.data.pop(DIMENSION, None)
        self.chance: Outcomes | Sources = (
            Sources(self, survey) if survey and shape.has_sources else Outcomes(self, survey)
        )
        self.values = _Lazily(self._named)
        for v in (v for v in claim.variables if not v.is_random):
            self.values[v] = self._named(v)

    def _named(self, v: Expr) -> Any:
        value: Any
        if v in self.layout.integers:
            value = self.data[key(v)] = term(self.layout.integers[v])
        elif v.is_random and isinstance(self.chance, Outcomes):
            pairs = [self.value(v.sort, Unknown(key(v), (), o), True) for o in self.chance.outcomes]
            value, self.data[key(v)] = [p[0] for p in pairs], {"outcomes": [p[1] for p in pairs]}
        else:
            value, self.data[key(v)] = self.value(v.sort, Unknown(key(v)), v.is_random)
        return value

    def written(self) -> Sketch:
        """Raises Rejected if the hypotheses cannot hold in this shape, or the conclusion cannot fail."""
        for hypothesis in self.claim.given:
            self.given.append(self.of(hypothesis))
            if self.given[-1] == FALSE and not self.chance.is_surveying:
                raise Rejected("a hypothesis is false in this shape")
        self.is_assuming, self._needs = False, []
        try:
            self.show = self.joined("and", [self.of(self.claim.show), *self._needs])
        except Undefined:
            self.show = FALSE
        for v in self.claim.variables:
            self.of(v)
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
            return sequence(self, sort, what, is_random)
        if not is_random:
            return self._plain(sort, what)
        if isinstance(self.chance, Sources):
            return self.chance.new(sort, what)
        what, fixed = self.chance.entry(what, sort)
        return self.shared(what, lambda: self._plain(sort, what)) if fixed is None else (fixed, fixed)

    def shared(self, name: Hashable, make: Callable[[], T]) -> T:
        """What `make` gave the first time that it was asked for under this name."""
        if name not in self._shared:
            self._shared[name] = make()
        made: T = self._shared[name]
        return made

    def _plain(self, sort: Sort, what: Unknown) -> tuple[Any, Any]:
        if sort.kind == "map":
            return function(self, sort, what)
        if (
            sort.kind == "set"
            and self.shape(sort)[0] > 1
            and (self.layout.variant == UNUSUAL or self.chooses(0.4))
        ):
            normal = tuple(term(self.rng.choice([1, -1, 2])) for _ in range(self.shape(sort)[0]))
            level = self.unknown(what)
            return HalfSpace(normal, level), {"normal": normal, "level": level}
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
            lambda *at: (
                ZERO
                if self.layout.is_diagonal and len({*at}) > 1
                else self.unknown(what._replace(family=f"{what.family}:{part}{at}"), kind)
            ),
        )

    @property
    def window(self) -> range:
        """The values of an index that is itself unknown."""
        return range(self.layout.length + 2)

    def require(self, formula: Expr) -> None:
        if not self._context and {*formula.variables} <= self.unknowns.keys():
            self._needs.append(formula)

    def settled(self, expr: Expr) -> Expr:
        return ZERO if expr.op == "mul" and ZERO in expr.args else super().settled(expr)

    def keeping(self, result: Any, parts: Sequence[Any]) -> Any:
        return result

    def joined(self, op: str, parts: Sequence[Expr]) -> Expr:
        join, decisive = (all_of, FALSE) if op == "and" else (any_of, TRUE)
        return decisive if decisive in parts else join(parts)

    def holds(self, formula: Expr, place: Place) -> Expr:
        """Floats have no value where a part is undefined, which serves as well."""
        try:
            return self.of(formula, place)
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
    if expr.op == "div" and args[0] == ZERO:
        return ZERO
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
