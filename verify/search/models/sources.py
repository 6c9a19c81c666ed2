"""Give each random entry a source of its own, with a named law, unless an equation defines it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import TYPE_CHECKING, Any

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, compare, conjuncts, term
from verify.claims.sorts import INTEGER, REAL, Sort
from verify.kernel import Rejected
from verify.kernel.models.arrays import entrywise
from verify.kernel.models.chance import Chance
from verify.kernel.models.grounding import Place
from verify.kernel.models.laws import Laws, Source
from verify.kernel.models.reading import SOURCES

from . import approximations
from .outcomes import Outcomes, Symbolic

if TYPE_CHECKING:
    from .sketch import Sketch, Unknown

_NAMED = ("normal", "uniform", "bernoulli")
_NODES_IN_A_PART = 8
_LETTERS = {"normal": "Z", "uniform": "U", "coin": "B"}


class Sources(Laws):
    is_surveying = False

    def __init__(self, sketch: Sketch, survey: Outcomes) -> None:
        super().__init__(sketch, {})
        self._sketch, self._survey = sketch, survey
        nodes = (node for part in sketch.claim.given for node in part.walk() if node.op in _NAMED)
        self._laws = {v.value: node.op for node in nodes for v in node.args[0].variables if v.is_random}
        self._coefficients: dict[Any, tuple[Any, Any, Expr]] = {}
        #: The value for the next new entry, which stands alone on one side of an equation.
        self._defined: Any = None
        sketch.data[SOURCES] = self._data = dict[str, Any]()

    def new(self, sort: Sort, what: Unknown) -> tuple[Any, Any]:
        sketch, named = self._sketch, self._laws.get(what.family)
        if self._defined is not None:
            value, self._defined = self._defined, None
            return value, value
        if not sort.is_linear:
            raise Rejected("a random function has no named law")
        is_gaussian = "subgaussian" in sketch.claim.ops and sketch.layout.variant % 2
        law = "coin" if named == "bernoulli" else named or ("normal" if is_gaussian else "coin")
        is_own = sketch.layout.length <= 4 and not self._survey.alike
        if (key := what if is_own else what.family) not in self._coefficients:
            is_bit = named == "bernoulli" or sort == INTEGER
            start, scale = (
                (term(int(not named)), ONE) if is_bit else (sketch.array(sort, what, part) for part in "ab")
            )
            self._coefficients[key] = start, scale, sketch.array(REAL, what._replace(family="probability"))
        start, scale, p = self._coefficients[key]
        seen = self._survey.known.get((what.family, what.indices))
        is_free = not any((what.family, what.indices) in member for member in self._survey.members)
        earlier = [z for z, source in self.sources.items() if source.seen == seen and z.value in self._data]
        earlier = [z for z in earlier if not named or self.sources[z].law == law]
        if is_free and earlier and sketch.layout.variant == 1:
            value = entrywise(lambda a, b: a + b * earlier[0], start, scale)
        else:
            value = entrywise(lambda a, b: a + b * self._source(law, p, seen), start, scale)
        return value, value

    def _source(self, law: str, p: Expr, seen: int | None) -> Expr:
        z = self._sketch.fresh(f"{_LETTERS[law]}{len(self.sources) + 1}")
        self.sources[z] = Source(law, ((ZERO, 1 - p), (ONE, p)) if law == "coin" else (), seen)
        self._data[z.value] = {law: [p] * (law == "coin")} | ({} if seen is None else {"seen": term(seen)})
        self._sketch.given += [compare(p, ">"), compare(p, "<", 1)]
        return z

    def of(self, node: Expr, place: Place) -> Any:
        sketch = self._sketch
        for part in conjuncts(node.args[0]) if node.op == "surely" and sketch.is_assuming else ():
            if part.op == "==" and part.args[0].op in ("random", "index") and part.args[0].is_random:
                self._defined = sketch.of(part.args[1], place)
                sketch.of(part.args[0], place)
                self._defined = None
        return super().of(node, place)

    def surely(self, formula: Expr) -> Expr:
        parts = [part for part in conjuncts(formula) if part.op != "==" or part.args[0] != part.args[1]]
        if any(not self.sources[z].masses for part in parts for z in self._in(part)):
            return self._sketch.joined("and", [self._at_the_ends(part) for part in parts])
        return self._sketch.joined("and", [*map(super().surely, parts)])

    def _at_the_ends(self, formula: Expr) -> Expr:
        laws = {z: self.sources[z].law for z in self._in(formula)}
        ends = (
            {z: term(30 * x if law == "normal" else max(x, 0)) for z, law in laws.items()} for x in (-1, 0, 1)
        )
        return self._sketch.joined("and", [formula.substitute(values) for values in ends])

    def _cases(self, expr: Expr, zs: Sequence[Expr]) -> Iterator[tuple[Expr, Expr]]:
        self._sketch.spend(prod(len(self.sources[z].masses) for z in zs) * expr.size // _NODES_IN_A_PART)
        return super()._cases(expr, zs)

    def mean(self, expr: Expr, hidden: Sequence[Expr]) -> Expr:
        self._sketch.spend(expr.size // _NODES_IN_A_PART)
        return super().mean(expr, hidden)

    def finite_space(self, weights: Sequence[Expr]) -> Chance:
        return Symbolic(self._sketch, weights, {})

    def integral(self, body: Expr, z: Expr, first: Expr, last: Expr) -> Expr:
        self._sketch.is_approximate = True
        return approximations.integral(body, z, first, last)
