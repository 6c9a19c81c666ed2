"""Random variables as formulas in independent sources, each of a named law.

A source is a `coin`, which is 1 with some probability between 0 and 1 and otherwise 0; a standard `normal`
variable; or `uniform` between 0 and 1. The history up to a time consists of the sources seen by then.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import comb, factorial, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from verify.claims import Expr
from verify.claims.domain import holds
from verify.claims.expr import (
    FALSE,
    INFINITY,
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    add,
    all_of,
    call,
    compare,
    finite,
    mul,
    negate,
    term,
    variables_of,
)

from ..calculus import derivative, is_continuous
from ..errors import OutOfBudget, Rejected, Undefined
from .arrays import entries, entrywise, whole
from .chance import Chance

if TYPE_CHECKING:
    from .grounding import Grounding, Place

_MAX_CASES, _MAX_DEGREE = 4096, 12
#: Values with their positive probabilities.
Masses = Sequence[tuple[Expr, Expr]]


class Source(NamedTuple):
    law: str
    #: For a law with finitely many values.
    masses: Masses = ()
    seen: int | None = None


def _is_polynomial(expr: Expr, z: Expr) -> bool:
    if expr == z or z not in expr.variables:
        return True
    if expr.op == "div" or (expr.op == "pow" and expr.args[1].rational in range(_MAX_DEGREE + 1)):
        return z not in expr.args[1].variables and _is_polynomial(expr.args[0], z)
    return expr.op in ("add", "neg", "mul") and all(_is_polynomial(arg, z) for arg in expr.args)


class Laws(Chance):
    def __init__(self, grounding: Grounding, sources: dict[Expr, Source]) -> None:
        super().__init__(grounding, [ONE], {})
        self.sources = sources

    def _in(self, value: Any) -> list[Expr]:
        return [z for z in variables_of(entries(value)) if z in self.sources]

    def of(self, node: Expr, place: Place) -> Any:
        if self._in(tuple(place.bound.get(v) for v in node.variables)):
            raise Rejected(f"a random term cannot stand for a fixed one in {node!s:.200}")
        with self.grounding.forgetting(self.sources):
            return self._of(node, place)

    def _of(self, node: Expr, place: Place) -> Any:
        grounding, (first, *rest) = self.grounding, node.args
        if node.op == "surely":
            try:
                return self.surely(grounding.of(first, place))
            except Undefined:
                return FALSE
        if node.is_binder:
            family = [grounding.of(first, p) for p in grounding.over(node, place, only_finite=True) or ()]
            return grounding.keeping(self._apart(family, node.op == "iid"), family)
        value, args = grounding.of(first, place), [grounding.of(arg, place) for arg in rest]
        hidden = self._in(value)
        if node.op in ("expect_at", "known"):
            hidden = [z for z in hidden if (seen := self.sources[z].seen) is None or seen > whole(args[0])]
        match node.op:
            case "expect" | "expect_at":
                if node.op == "expect_at":
                    self._require_a_mean(value)
                return entrywise(lambda x: self.mean(x, hidden), value)
            case "variance":
                return self.mean(value**2, hidden) - self.mean(value, hidden) ** 2
            case "prob":
                return self.mean(call("piecewise", 1, value, 0), hidden)
        return grounding.keeping(self._property(node.op, value, args, hidden), [value, *args])

    def _require_a_mean(self, value: Any) -> None:
        for entry in entries(value):
            is_simple = all(self.sources[z].masses for z in self._in(entry))
            self.grounding.keeping(None, [entry if is_simple else self.mean(entry, self._in(entry))])

    def _property(self, op: str, value: Any, args: list[Any], hidden: list[Expr]) -> Expr | None:
        laws = {self.sources[z].law for z in hidden}
        if op == "independent":
            return self._apart([value, args[0]], False)
        if op == "known" and not hidden:
            return TRUE
        if op == "bernoulli":
            return None
        if op == "subgaussian" and laws <= {"coin"}:
            values, weights = zip(*self._cases(value, hidden), strict=True)
            return self.finite_space(weights).subgaussian(list(map(self.grounding.settled, values)), args[0])
        if op != "known" and (line := self._affine(value, hidden)):
            start, slopes = line
            variance = add(slope**2 for slope in slopes)
            if op == "normal" and laws == {"normal"}:
                mean, scale = args
                return all_of(
                    [compare(start, "==", mean), compare(scale, ">"), compare(variance, "==", scale**2)]
                )
            if op == "subgaussian" and laws == {"normal"}:
                return compare(variance, "<=", args[0] ** 2)
            if op == "uniform" and laws == {"uniform"} and len(hidden) == 1:
                self.grounding.require(compare(slopes[0], ">"))
                return all_of([compare(start, "==", args[0]), compare(start + slopes[0], "==", args[1])])
        raise Rejected(f"{op} cannot be decided for these laws")

    def finite_space(self, weights: Sequence[Expr]) -> Chance:
        return Chance(self.grounding, weights, {})

    def _apart(self, family: Sequence[Any], is_alike: bool) -> Expr:
        """Terms with no source in common are independent, and alike if only their sources' names differ."""
        own = [self._in(value) for value in family]
        if sum(map(len, own)) > len(self._in(tuple(family))):
            raise Rejected("independent variables need sources of their own")
        for value, zs in zip(family, own, strict=True) if is_alike else ():
            renaming = dict(zip(zs, own[0], strict=False))
            laws = ([self.sources[z][:2] for z in names] for names in (zs, own[0]))
            if (
                next(laws) != next(laws)
                or entrywise(lambda x, to=renaming: x.substitute(to), value) != family[0]
            ):
                raise Rejected("variables with one law need one formula")
        return TRUE

    def surely(self, formula: Expr) -> Expr:
        zs = self._in(formula)
        if all(self.sources[z].masses for z in zs) and 2 ** len(zs) <= _MAX_CASES:
            return self.grounding.joined("and", [self._truth(case) for case, _ in self._cases(formula, zs)])
        ranges = (
            call("and", compare(z, ">="), compare(z, "<=", 1)) for z in zs if self.sources[z].law != "normal"
        )
        with self.grounding.assuming(*ranges):
            self.grounding.require(formula)
        return TRUE

    def _truth(self, formula: Expr) -> Expr:
        try:
            return holds(self.grounding.settled(formula))
        except Undefined:
            return FALSE

    def _cases(self, expr: Expr, zs: Sequence[Expr]) -> Iterator[tuple[Expr, Expr]]:
        if prod(len(self.sources[z].masses) for z in zs) > _MAX_CASES:
            raise OutOfBudget("there are too many outcomes")
        for case in product(*(self.sources[z].masses for z in zs)):
            yield expr.substitute({z: x for z, (x, _) in zip(zs, case, strict=True)}), mul(p for _, p in case)

    def mean(self, expr: Expr, hidden: Sequence[Expr]) -> Expr:
        """Over these sources, with the others held fixed."""
        if not (zs := [z for z in expr.variables if z in hidden]):
            return expr
        if merged := self._merged(expr, zs):
            return self.mean(*merged)
        if coins := [z for z in zs if self.sources[z].masses]:
            return add(p * self.grounding.settled(self.mean(x, zs)) for x, p in self._cases(expr, coins))
        self.grounding.keeping(None, [expr])
        if (
            expr.op == "piecewise"
            and expr.args[::2] == (ONE, ZERO)
            and (chance := self._event(expr.args[1], zs))
        ):
            return chance
        if expr.op == "exp" and self._all_normal(zs) and (line := self._affine(expr.args[0], zs)):
            return call("exp", line[0] + add(slope**2 for slope in line[1]) / 2)
        z, is_normal = zs[0], self._all_normal(zs[:1])
        if all(self._taylor(expr, other) for other in zs):
            moments = ((k, c) for k, c in enumerate(self._taylor(expr, z)) if not (is_normal and k % 2))
            scale = (lambda k: 2 ** (k // 2) * factorial(k // 2)) if is_normal else lambda k: factorial(k + 1)
            return self.mean(add(c / scale(k) for k, c in moments), zs)
        if len(zs) > 1:
            if len(zs) > 2 or not self._is_bounded(expr, zs):
                raise Rejected("the mean over several continuous sources is not known")
            with self.grounding.assuming(compare(z, ">="), compare(z, "<=", 1)):
                expr = self.mean(expr, zs[1:])
        if is_normal:
            return self.integral(expr * call("exp", -(z**2) / 2), z, -INFINITY, INFINITY) / call(
                "sqrt", 2 * PI
            )
        return self.integral(expr, z, ZERO, ONE)

    def integral(self, body: Expr, z: Expr, first: Expr, last: Expr) -> Expr:
        """A claim says nothing of a space on which one of its means is infinite."""
        value = finite(call("integral", body, z, first, last))
        self.grounding.keeping(None, [value])
        return value

    def _is_bounded(self, expr: Expr, zs: Sequence[Expr]) -> bool:
        """As an indicator, or as continuous on a cube. So its integrals may be taken one after the other."""
        is_an_event = expr.op == "piecewise" and expr.args[::2] == (ONE, ZERO)
        return all(self.sources[z].law == "uniform" and (is_an_event or is_continuous(expr, z)) for z in zs)

    def _all_normal(self, zs: Sequence[Expr]) -> bool:
        return all(self.sources[z].law == "normal" for z in zs)

    def _taylor(self, expr: Expr, z: Expr, degree: int = _MAX_DEGREE) -> list[Expr]:
        """The derivatives at 0 of a polynomial of at most that degree, or none."""
        found: list[Expr] = []
        while z in expr.variables and len(found) < degree and _is_polynomial(expr, z):
            found.append(expr.substitute({z: ZERO}))
            expr = derivative(expr, z)
        return [] if z in expr.variables else [*found, expr]

    def _affine(self, expr: Expr, zs: Sequence[Expr]) -> tuple[Expr, list[Expr]] | None:
        """Its value where these sources are 0, and its slope in each."""
        slopes = [[*self._taylor(expr, z, 1), ZERO][1:2] for z in zs]
        if not all(slopes) or any(z in slope.variables for [slope] in slopes for z in zs):
            return None
        return expr.substitute(dict.fromkeys(zs, ZERO)), [slope for [slope] in slopes]

    def _merged(self, expr: Expr, zs: Sequence[Expr]) -> tuple[Expr, list[Expr]] | None:
        """With a sum of like terms, in sources that occur nowhere else, as a term in one new source."""
        for node in (node for node in dict.fromkeys(expr.walk()) if node.op == "add" and len(node.args) > 2):
            own = [[z for z in part.variables if z in zs] for part in node.args]
            inside, new = [z for names in own for z in names], self.grounding.fresh("total")
            rest = expr.replace(node, new)
            if len(inside) < 3 or len({*inside}) < len(inside) or not {*inside}.isdisjoint(rest.variables):
                continue
            if self._all_normal(inside) and (line := self._affine(node, inside)):
                self.grounding.keeping(None, [node])
                self.sources[new] = Source("normal")
                total = line[0] + call("sqrt", add(slope**2 for slope in line[1])) * new
                return rest.substitute({new: total}), [*zs, new]
            if all(len(names) == 1 and self.sources[names[0]].law == "coin" for names in own):
                pairs = zip(node.args, inside, strict=True)
                kinds = Counter((part.substitute({z: new}), self.sources[z].masses) for part, z in pairs)
                if len(kinds) == 1:
                    [((part, ((_, q), (_, p))), n)] = kinds.items()
                    masses = [(term(k), comb(n, k) * p**k * q ** (n - k)) for k in range(n + 1)]
                    self.sources[new] = Source("binomial", masses)
                    total = new * part.substitute({new: ONE}) + (n - new) * part.substitute({new: ZERO})
                    with self.grounding.assuming():
                        self.grounding.keeping(None, [part.substitute({new: x}) for x in (ZERO, ONE)])
                    return rest.substitute({new: total}), [*zs, new]
        return None

    def _event(self, event: Expr, zs: Sequence[Expr]) -> Expr | None:
        """The probability of a comparison of an affine term, or of its absolute value, with a number."""
        zs = [z for z in event.variables if z in zs]
        if event.op in ("and", "or") and sum(len(self._in(part)) for part in event.args) == len(zs):
            parts = event.args if event.op == "and" else map(negate, event.args)
            every = mul(self.mean(call("piecewise", 1, part, 0), zs) for part in parts)
            return every if event.op == "and" else 1 - every
        if event.op not in ("<", "<=", ">", ">="):
            return None
        (varying, bound), is_below = event.args, event.op[0] == "<"
        if not {*zs}.isdisjoint(bound.variables):
            varying, bound = varying - bound, ZERO
        if varying.op == "pow" and varying.args[1] == TWO:  # what follows has no mass at 0
            varying, bound = call("abs", varying.args[0]), call("sqrt", call("max", bound, 0))
        if varying.op in ("max", "min"):
            joined = "and" if is_below == (varying.op == "max") else "or"
            return self._event(call(joined, *(call(event.op, x, bound) for x in varying.args)), zs)
        line = self._affine(varying.args[0] if varying.op == "abs" else varying, zs)
        if not line or not (self._all_normal(zs) or [self.sources[z].law for z in zs] == ["uniform"]):
            return None
        start, scale = line[0], call("sqrt", add(slope**2 for slope in line[1]))
        self.grounding.require(compare(scale, ">"))

        def up_to(x: Expr) -> Expr:
            if self._all_normal(zs):
                return call("normal_cdf", (x - start) / scale)
            return call("max", 0, call("min", (x - start - call("min", line[1][0], 0)) / scale, 1))

        below = call("max", up_to(bound) - up_to(-bound), 0) if varying.op == "abs" else up_to(bound)
        return below if is_below else 1 - below
