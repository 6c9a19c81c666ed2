"""Families of functions with unknown coefficients, whose class constants are known exactly."""

from __future__ import annotations

from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, Any

from verify.claims import Expr
from verify.claims.expr import ONE, TRUE, ZERO, add, all_of, call, compare, variable
from verify.claims.sorts import REAL, Sort
from verify.kernel.models import arrays
from verify.kernel.models.arrays import entries, entrywise, equal, filled
from verify.kernel.models.grounding import Grounding
from verify.kernel.models.maps import Map
from verify.kernel.models.reading import STEP

from .ridges import CLIPPED, Ridge, profiles
from .shapes import UNUSUAL

if TYPE_CHECKING:
    from .sketch import Sketch, Unknown


def function(sketch: Sketch, sort: Sort, what: Unknown) -> tuple[Map, dict[str, Any]]:
    """A new function of this sort, and its part of the witness."""
    is_plain = sort.parts[1] == REAL and sort.parts[0].kind != "matrix"
    is_unusual = sketch.layout.variant == UNUSUAL or sketch.chooses(0.3)
    made: Separable | Ridge | Polynomial
    if not is_plain:
        made = Polynomial(sketch, sort, what, is_unusual or sketch.layout.variant == 3)
    elif is_unusual and (fitting := profiles(sketch, what.family)):
        profile = sketch.rng.choice(fitting) if sketch.layout.seed else fitting[0]
        made = Ridge(sketch, sort, what, profile, _parameters(sketch, sort.parts[0], "x"))
    else:
        made = Separable(sketch, sort, what)
    return made, made.data


def _parameters(sketch: Sketch, sort: Sort, stem: str) -> Any:
    shape = sketch.shape(sort)
    suffix = (
        (lambda *at: "") if max(shape, default=1) == 1 else lambda *at: "_" + "".join(str(i + 1) for i in at)
    )
    return filled(shape, lambda *at: variable(stem + suffix(*at)))


def _clip(u: Expr, width: Expr) -> Expr:
    return call("max", -width, call("min", u, width))


class Piece:
    """`q*u**2/2 + a*bend(u) + b*u` at `u = x - m`. The bend is nothing, `abs`, or Huber's of width `w`."""

    def __init__(self, sketch: Sketch, what: Unknown, bend: int) -> None:
        def new(name: str) -> Expr:
            return sketch.unknown(what._replace(family=f"{what.family}:{name}"))

        self.is_kinked, self.is_rounded = bend == 1, bend == 2
        self.q = (
            new("q") if not bend or "strongly_convex" in sketch.claim.ops or sketch.chooses(0.3) else ZERO
        )
        self.a, self.w = new("a") if bend else ZERO, new("w") if self.is_rounded else ONE
        self.m, self.b = new("m"), new("b")
        sketch.given += [compare(self.w, ">")] * self.is_rounded

    def value(self, x: Expr) -> Expr:
        u = x - self.m
        if self.is_rounded:
            ramps = call("max", u - self.w, 0) ** 2 + call("max", -u - self.w, 0) ** 2
            return (self.q + self.a) * u**2 / 2 - self.a * ramps / 2 + self.b * u
        return add([self.q * u**2 / 2, self.a * call("abs", u) if self.is_kinked else ZERO, self.b * u])

    def slope(self, x: Expr, at_kink: Any = None) -> Expr:
        u = x - self.m
        if self.is_kinked:
            at_kink = self.a * call("abs", u) / u if at_kink is None else at_kink * self.a
            return (
                self.q * u
                + self.b
                + call("piecewise", at_kink, compare(x, "==", self.m), self.a * call("sign", u))
            )
        return add([self.q * u, self.a * _clip(u, self.w) if self.is_rounded else ZERO, self.b])

    def prox(self, x: Expr, step: Expr) -> Expr:
        z, scale = x - self.m - step * self.b, 1 + step * self.q
        if self.is_rounded:
            z -= step * self.a * _clip(z / (scale + step * self.a), self.w)
        return self.m + (z - _clip(z, step * self.a) if self.is_kinked else z) / scale

    def curved(self, least: Expr) -> list[Expr]:
        bent = compare(self.a, ">=") if self.is_kinked else compare(self.q + self.a, ">=", least)
        return [compare(self.q, ">=", least), bent]


class Separable(Map):
    """A constant plus a `Piece` in each coordinate."""

    def __init__(self, sketch: Sketch, sort: Sort, what: Unknown) -> None:
        super().__init__(self._value)
        x, bend = _parameters(sketch, sort.parts[0], "x"), sketch.layout.variant % 3
        bend = sketch.rng.randrange(3) if bend and sketch.chooses(0.3) else bend
        self._pieces = entrywise(lambda y: Piece(sketch, what._replace(family=f"{what.family}{y}"), bend), x)  # type: ignore[arg-type, return-value]
        self._all = self._pieces if isinstance(self._pieces, tuple) else (self._pieces,)
        self._constant = sketch.unknown(what._replace(family=f"{what.family}:c"))
        self._points: dict[Expr, Any] = {}
        self.data = {"of": x, "is": self._value(x)}
        if "prox" in sketch.claim.ops:
            self.data["prox"] = self.prox(sketch, x, variable(STEP))

    def _value(self, point: Any) -> Expr:
        value = add([*entries(entrywise(Piece.value, self._pieces, point)), self._constant])
        self._points[value] = point
        return value

    def gradient(self, grounding: Grounding, point: Any) -> Any:
        """Where a kink is there at all, it has no value."""

        def slope(piece: Piece, x: Expr) -> Expr:
            return piece.slope(x, call("piecewise", 0, compare(piece.a, "=="), 1 / (piece.a - piece.a)))

        return entrywise(slope, self._pieces, point)

    def prox(self, grounding: Grounding, x: Any, step: Expr) -> Any:
        return entrywise(Piece.prox, self._pieces, x, step)

    def has(self, grounding: Grounding, name: str, *args: Any) -> Expr | None:
        pieces = self._all
        flat = [compare(p.q, "==") for p in pieces]
        unbroken = [compare(p.a, "==") for p in pieces if p.is_kinked]
        match name, args:
            case "continuous", []:
                return TRUE
            case "differentiable", []:
                return all_of(unbroken)
            case "convex", []:
                return all_of(part for p in pieces for part in p.curved(ZERO))
            case "strongly_convex", [mu]:
                return all_of([compare(mu, ">="), *(part for p in pieces for part in p.curved(mu))])
            case "smooth", [L]:
                bounds = (compare(call("abs", c), "<=", L) for p in pieces for c in (p.q, p.q + p.a))
                return all_of([compare(L, ">"), *unbroken, *bounds])
            case "lipschitz", [G]:
                steepest = tuple(call("abs", p.a) * p.w + call("abs", p.b) for p in pieces)
                return all_of([*flat, compare(arrays.norm(steepest), "<=", G)])
            case "increasing" | "decreasing", []:
                rise = pieces[0].b if name == "increasing" else -pieces[0].b
                return all_of([*flat, compare(call("abs", pieces[0].a) * pieces[0].w, "<=", rise)])
            case "above", [low]:
                lowest = [part for p in pieces for part in (compare(p.b, "=="), *p.curved(ZERO))]
                if low in self._points:
                    return all_of([*lowest, equal(self._points[low], tuple(p.m for p in pieces))])
                return all_of([*lowest, compare(low, "<=", self._constant)])
            case "subgradient", [slope, point]:
                triples = zip(pieces, entries(slope), entries(point), strict=True)
                return all_of(part for p, g, x in triples for part in (*p.curved(ZERO), _supports(p, g, x)))
        return None


def _supports(piece: Piece, slope: Expr, x: Expr) -> Expr:
    if not piece.is_kinked:
        return compare(slope, "==", piece.slope(x))
    return call("and", compare(piece.slope(x, -1), "<=", slope), compare(slope, "<=", piece.slope(x, 1)))


class Polynomial(Map):
    """For several arguments, or values that are not numbers: affine, and later quadratic or kinked."""

    def __init__(self, sketch: Sketch, sort: Sort, what: Unknown, is_clipped: bool) -> None:
        super().__init__(lambda argument: self._given((), argument))
        self._names, rest = list[Any](), sort
        while rest.kind == "map":
            self._names.append(_parameters(sketch, rest.parts[0], "xyzuvw"[len(self._names) % 6]))
            rest = rest.parts[1]
        xs = list(entries(tuple(self._names)))
        monomials = [*xs, ONE]
        if sketch.layout.variant % 2 and "lipschitz" not in sketch.claim.ops:
            monomials[:0] = [x * y for x, y in combinations_with_replacement(xs, 2)]
        if sketch.layout.variant == 2 or sketch.chooses(0.2):
            monomials[:0] = [call("abs", x) for x in xs]
        self._columns = [sketch.array(rest, what, f"{k}") for k in range(len(monomials))]
        self._is_affine = len(monomials) == len(xs) + 1
        if len(xs) == 2 and sketch.shape(rest) == [2] and self._is_affine and sketch.layout.variant % 3 != 1:
            self._columns[1] = (-self._columns[0][1], self._columns[0][0])  # a rotation, scaled
        self._body = entrywise(
            lambda *cs: add(c * m for c, m in zip(cs, monomials, strict=True)), *self._columns
        )
        if is_clipped:
            scale, start = (sketch.array(REAL, what, p) if sketch.chooses(0.5) else ZERO for p in "sb")
            self._body = entrywise(lambda u: (1 + scale) * CLIPPED.value(u) + start, self._body)
            self._is_affine = False
        data = self._body
        for names in reversed(self._names):
            data = {"of": names, "is": data}
        self.data: dict[str, Any] = data

    def _given(self, earlier: tuple[Any, ...], argument: Any) -> Any:
        arguments = (*earlier, argument)
        if len(arguments) < len(self._names):
            return Map(lambda later: self._given(arguments, later))
        there = dict(zip(entries(tuple(self._names)), entries(arguments), strict=True))
        return entrywise(lambda entry: entry.substitute(there), self._body)

    def has(self, grounding: Grounding, name: str, *args: Any) -> Expr | None:
        if name != "lipschitz" or not self._is_affine or len(self._columns) > 3:
            return None
        columns = tuple(self._columns[:-1])
        gram = arrays.product(columns, arrays.transpose(columns))
        return compare(call("sqrt", arrays.OPERATIONS["eigmax"](gram)), "<=", args[0])
