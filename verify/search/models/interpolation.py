"""Leave the dimension and the functions open: values and slopes are unknowns that a class ties together.

What is left is an elementary claim, whose worst case a semidefinite program finds.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import RELATIONS, TRUE, ZERO, all_of, any_of, compare, conjuncts, negate, term
from verify.claims.sorts import REAL, Sort
from verify.claims.vectors import entries, in_coordinates
from verify.kernel import Rejected, Witness
from verify.kernel.evaluation import value
from verify.kernel.interval import enclose
from verify.kernel.models.arrays import entrywise, equal
from verify.kernel.models.grounding import Grounding, Place
from verify.kernel.models.maps import Map
from verify.kernel.models.reading import DIMENSION, WEIGHTS
from verify.kernel.models.samples import Kind, Row, constants_fit, inequalities

from ..counterexamples.search import find_counterexample
from .shapes import Shape
from .sketch import Sketch, Unknown

_MAX_ROWS, _MAX_SIZE, _WALL = 12, 6000, term(10**6)
_RATIONAL = frozenset(
    {*RELATIONS, "and", "num", "var", "vec", "add", "neg", "mul", "div", "pow", "dot", "norm"}
)
#: Operators that need coordinates or many outcomes. Otherwise there is one outcome.
_CONCRETE = frozenset(
    {"dim", "entry", "norm1", "norminf", "vector", "outer", "diag", "identity", "normal", "uniform"}
)


class _Sampled(Map):
    """A function that takes on each property that it is asked about."""

    def __init__(self, sketch: _Abstract, domain: Sort) -> None:
        super().__init__(self._value)
        self._sketch, self._domain, self._kind = sketch, domain, Kind()
        self._is_differentiable = False
        self._values: dict[Any, Expr] = {}
        self._slopes: dict[Any, list[Any]] = {}
        self.data: dict[str, Any] = {}

    def _new(self, sort: Sort = REAL) -> Any:
        return self._sketch.array(sort, Unknown(""))

    def _value(self, point: Any) -> Expr:
        if point not in self._values:
            self._values[point], self._slopes[point] = self._new(), []
        return self._values[point]

    def gradient(self, grounding: Grounding, point: Any) -> Any:
        self.has(grounding, "differentiable")
        return self._slope(point)

    def _slope(self, point: Any) -> Any:
        self._value(point)
        self._slopes[point] = self._slopes[point] or [self._new(self._domain)]
        return self._slopes[point][0]

    def prox(self, grounding: Grounding, x: Any, step: Expr) -> Any:
        slope = self._new(self._domain)
        point = entrywise(lambda a, g: a - step * g, x, slope)
        self._value(point)
        self._slopes[point].append(slope)
        return point

    def has(self, grounding: Grounding, name: str, *args: Any) -> Expr:
        kind = self._kind
        if name == "subgradient":
            slope, point = args
            self._value(point)
            self._slopes[point].append(slope)
        if name in ("convex", "subgradient"):
            self._kind = kind._replace(strongly_convex=kind.strongly_convex or ZERO)
        elif name == "differentiable":
            self._is_differentiable = True
        elif name not in Kind._fields or getattr(kind, name) not in (None, ZERO, args[0]):
            raise Rejected(f"no interpolation theorem covers {name} here")
        else:
            self._kind = kind._replace(**{name: args[0]})
        return TRUE

    def closed(self) -> list[Expr]:
        """Fills in `data`, and returns what the class says of it."""
        kind, found = self._kind, list[Expr]()
        if self._is_differentiable and kind.smooth is None:
            kind = kind._replace(smooth=self._new())
        kind.theorem()
        is_convex = kind.strongly_convex is not None
        lowest = next((point for point, value in self._values.items() if value == kind.above), None)
        if lowest is None and ((kind.above and is_convex) or not self._values):
            found += [compare(self._value(lowest := self._new(self._domain)), ">=", kind.above or ZERO)]
        if lowest is not None:
            self._slopes[lowest].insert(0, entrywise(lambda x: Expr("mul", (ZERO, x)), lowest))
        rows = []
        for point in sorted(self._values, key=lambda point: point != lowest):
            first, *others = self._slope(point), *self._slopes[point][1:]
            if kind.smooth is not None:
                found += [equal(first, other) for other in others]
            rows += [Row(point, self._values[point], g) for g in [first, *others * (kind.smooth is None)]]
        if len(rows) > _MAX_ROWS:
            raise Rejected("there are too many points")
        self.data |= {"points": [r.point for r in rows], "values": [r.value for r in rows]}
        self.data |= {"slopes": [row.slope for row in rows]} if is_convex or kind.smooth else {}
        self.data |= {name: constant for name, constant in kind._asdict().items() if constant is not None}
        found += [*constants_fit(kind), *inequalities(kind._replace(above=None), rows)]
        if kind.above is not None and not is_convex:
            found += [part for row in rows if row.point != lowest for part in inequalities(kind, [row])]
        return found


class _Everything:
    """A box so large that no point comes near its walls."""

    def contains(self, x: Any) -> Expr:
        return TRUE

    def nearest(self, x: Any) -> Any:
        return x


class _Abstract(Sketch):
    """A vector is one entry, which is itself a vector."""

    def __init__(self, claim: Claim, shape: Shape) -> None:
        self.functions: list[_Sampled] = []
        super().__init__(claim, shape._replace(sizes=dict.fromkeys(shape.sizes, 1)))
        self.data.pop(DIMENSION, None)
        self.data |= {WEIGHTS: [term(1)]} if "random" in claim.ops else {}

    def _plain(self, sort: Sort, what: Unknown) -> tuple[Any, Any]:
        if sort.kind == "map" and sort.parts[1] == REAL:
            self.functions.append(_Sampled(self, sort.parts[0]))
            return self.functions[-1], self.functions[-1].data
        if sort.kind == "set":
            return _Everything(), _Everything
        if sort.kind == "map":
            raise Rejected("no interpolation theorem covers this")
        return super()._plain(sort, what)

    def array(self, sort: Sort, what: Unknown, part: str = "") -> Any:
        if sort.kind == "matrix":
            raise Rejected("a matrix needs a dimension")
        return (self.unknown(what, "vec"),) if sort.kind == "vector" else super().array(sort, what)

    def constant(self, shape: Sequence[int], diagonal: Expr) -> Any:
        vectors = [x for x in self.unknowns if x.is_vector] or [self.unknown(Unknown(""), "vec")]
        return (Expr("mul", (ZERO, vectors[0])),) if shape else ZERO

    def settled(self, expr: Expr) -> Expr:
        return expr if expr.is_vector else super().settled(expr)

    def left_open(self, node: Expr, place: Place) -> Any:
        raise Rejected("a quantifier is left")


def elementary(formula: Expr) -> Expr:
    if formula.op == "defined":
        return all_of(conditions(formula.args[0]))
    if formula.op == "implies":
        return any_of([negate(elementary(formula.args[0])), elementary(formula.args[1])])
    return formula.with_args(map(elementary, formula.args)) if formula.op in ("and", "or", "not") else formula


def _without_definitions(claim: Claim) -> tuple[Claim, dict[Expr, Expr]]:
    """With each unknown that stands alone on one side of an equation replaced by the other side."""
    meanings: dict[Expr, Expr] = {}
    kept = []
    for formula in claim.given:
        x, other = formula.substitute(meanings).args if formula.op == "==" else (ZERO, ZERO)
        if x.op in ("var", "vec") and x not in other.variables:
            meanings = {y: meaning.substitute({x: other}) for y, meaning in meanings.items()} | {x: other}
        else:
            kept.append(formula)
    return Claim(tuple(kept), claim.show).substitute(meanings), meanings


def _rounded(expr: Expr) -> Expr:
    """With fractions for constants such as `sqrt(2)`. A worst case has room to spare, so it survives that."""
    if expr.variables or expr.is_formula:
        return expr.with_args(map(_rounded, expr.args)) if expr.args else expr
    if expr.rational is not None or not (ball := enclose(expr, {}).ball).is_finite():
        return expr
    return term(Fraction(float(ball)).limit_denominator(10**5))


def witness(claim: Claim, shape: Shape, effort: int, seed: int) -> Witness | None:
    """From the search for counterexamples to elementary claims. Raises Rejected if it cannot be asked."""
    if claim.ops & _CONCRETE or len(shape.sizes) > 1:
        raise Rejected("the claim needs coordinates or outcomes")
    sketch = _Abstract(claim, shape)
    sketch.written()
    formulas = [*sketch.given, *(formula for function in sketch.functions for formula in function.closed())]
    parts = (sketch.settled(part) for formula in formulas for part in conjuncts(elementary(formula)))
    given = (part for part in parts if part.op not in ("==", "<=", ">=") or part.args[0] != part.args[1])
    plain = Claim(tuple(dict.fromkeys(given)), elementary(sketch.show))
    plain, meanings = _without_definitions(plain)
    plain = Claim(tuple(map(_rounded, plain.given)), _rounded(plain.show))
    if shape.integers and (sum(f.size for f in plain.formulas) > _MAX_SIZE or not plain.ops <= _RATIONAL):
        raise Rejected("the semidefinite program would take too long to set up")
    if not (plain.is_elementary and (found := find_counterexample(plain, effort, seed))):
        return None
    known = {x: found.witness[x.value] for x in plain.variables}
    size = max((len(v) for x, v in known.items() if x.is_vector), default=1)
    vectors = {x: known.get(x, [ZERO] * size) for x in sketch.unknowns if x.is_vector}
    scalars = {x: known.get(x, ZERO) for x in sketch.unknowns if not x.is_vector}

    def exact(data: Any) -> Any:
        if data is _Everything:
            return {"from": [-_WALL] * size, "to": [_WALL] * size}
        if isinstance(data, Expr | tuple):
            data = entrywise(lambda entry: entry.substitute(meanings), data)
        if isinstance(data, dict):
            return {name: exact(part) for name, part in data.items()}
        if isinstance(data, tuple):
            return [value(entry.substitute(scalars)) for entry in entries(data[0], vectors)]
        return (
            list(map(exact, data))
            if isinstance(data, list)
            else value(in_coordinates(data, vectors).substitute(scalars))
        )

    return exact(sketch.data)
