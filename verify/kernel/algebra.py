"""The normal form of terms under a claim's hypotheses, and what is evident from it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from math import ceil, floor, lcm, prod

from verify.claims import Expr
from verify.claims.domain import OPAQUE, conditions, own_conditions
from verify.claims.expr import ONE, RELATIONS, call, conjuncts, variable

from . import interval, signs
from .errors import Rejected, Unproved
from .field import Atom
from .functions import Functions
from .ratio import Ratio
from .signs import ALLOWED, ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, Signs

_ARITHMETIC = frozenset({"num", "var", "int", "add", "neg", "mul", "div", "pow", *RELATIONS})
_HALF = Fraction(1, 2)


class Algebra(Functions):
    """`normal(t)` has the value of `t` at each point where the hypotheses hold and `t` is defined."""

    def __init__(
        self, given: Sequence[Expr], capacity: int, expand: bool, units: Mapping[Hashable, Fraction]
    ) -> None:
        super().__init__(capacity, expand, units)
        self._normal: dict[Expr, Ratio] = {}
        nodes = (node for formula in given for node in formula.subterms)
        self._defined = dict.fromkeys(node for node in nodes if "limit" not in node.ops)  # it may be infinite
        stated = [part for formula in given for part in conjuncts(formula)]
        implied = [condition for formula in given for condition in conditions(formula)]
        #: Everything that the hypotheses say outright, their own domain conditions included.
        self.facts = dict.fromkeys([*stated, *implied])
        ordered = sorted(self.facts, key=lambda f: (not f.ops <= _ARITHMETIC, f.size))
        for fact in chain(ordered, filter(self._is_product, ordered)):
            with suppress(Rejected):
                self._assume(fact)
        self._normal.clear()  # what was learned last may simplify what was read first

    @staticmethod
    def of(given: Iterable[Expr], exprs: Iterable[Expr] = (), *, expand: bool = True) -> Algebra:
        """An algebra for these hypotheses whose atoms suit `exprs`. It does not depend on earlier calls."""
        return _suited(tuple(given), tuple(exprs), expand).fork()

    def fork(self) -> Algebra:
        """A copy that can grow on its own."""
        twin = copy(self)
        vars(twin).update({k: v.copy() for k, v in vars(self).items() if isinstance(v, dict | list)})
        return twin

    def read(self, exprs: Iterable[Expr]) -> None:
        """Make the atoms of every term that has a normal form."""
        for expr in exprs:
            for node in (n for n in expr.subterms if n.op in RELATIONS) if expr.is_formula else [expr]:
                with suppress(Rejected):
                    self.difference(node) if node.is_formula else self.normal(node)

    def _is_product(self, fact: Expr) -> bool:
        """A second look at a product may settle one factor's sign, now that the others' are known."""
        return fact in self._normal and len(self._normal[fact].factors) > 1

    def _assume(self, formula: Expr) -> None:
        if formula.op in RELATIONS:
            difference = self.difference(formula)
            for ratio, allowed in self.tightened(difference, ALLOWED[formula.op]):
                self.learn(ratio, allowed)
        elif formula.op == "or" and not self.truth(formula.args[0]):
            options = [option for option in formula.args if self.truth(option) is not False]
            for part in conjuncts(options[0]) if len(options) == 1 else ():
                self._assume(part)

    def tightened(self, ratio: Ratio, allowed: Signs) -> list[tuple[Ratio, Signs]]:
        """Conditions that together say that `ratio` has an allowed sign: n > 1/2 becomes n - 1 >= 0."""
        whole = ratio.bottom.is_one() and all(self.atoms[i].expr.is_integer for i in ratio.generators)
        if ratio.constant is not None or not whole or not signs.side(allowed):
            return [(ratio, allowed)]
        bound = -sum((c for part, c in ratio.summands if part.constant), Fraction(0)) / abs(ratio.leading)
        body = ratio / abs(ratio.leading) + bound
        scale = lcm(*(int(c.q) for c in body.top.coeffs()))
        body, bound = body * scale, bound * scale
        lowest, highest = (ceil(bound), floor(bound)) if 0 in allowed else (floor(bound) + 1, ceil(bound) - 1)
        limits = [(-1, body - lowest, NONNEGATIVE), (1, body - highest, NONPOSITIVE)]
        return [(gap, possible) for excluded, gap, possible in limits if excluded not in allowed]

    # Normal forms

    def difference(self, relation: Expr) -> Ratio:
        """Left minus right; for vectors, the squared distance between them."""
        if relation not in self._normal:
            left, right = relation.args
            if left.is_vector:
                gap = self._dot(left - right, left - right)
            else:
                gap = self.normal(left) - self.normal(right)
            self._normal[relation] = self.reduce(gap)
        return self._normal[relation]

    def normal(self, expr: Expr) -> Ratio:
        if expr not in self._normal:
            self._normal[expr] = self._convert(expr)
        return self._normal[expr]

    def _convert(self, expr: Expr) -> Ratio:
        if expr.rational is not None:
            return self.number(expr.rational)
        match expr.op:
            case "var" | "int":
                return self.atom(expr, Atom(expr.op, (), expr))
            case "pi":
                return self.pi
            case "dot":
                return self._dot(*expr.args)
            case "norm":
                return self.power(self._dot(expr.args[0], expr.args[0]), _HALF)
            case "sum":
                return self.atom(self._sum_key(expr), Atom("sum", (), expr))
            case "piecewise" | "diff" | "limit" | "oo" | "vec":
                raise Rejected(f"{expr} has no normal form")
        return self.apply(expr.op, *map(self.normal, expr.args))

    def apply(self, op: str, *args: Ratio) -> Ratio:
        """An operator or function of the claim language, on normal forms."""
        match op, args:
            case "add", _:
                return self.reduce(sum(args[1:], args[0]))
            case "mul", _:
                return self.reduce(prod(args[1:], start=args[0]))
            case "div", [a, b]:
                return self.reduce(a / b)
            case "pow", [a, b]:
                return self.general_power(a, b)
            case "min" | "max", _:
                return self.extreme(op, args)
            case _, [x]:
                return self.reduce(self._unary(op, x))
        raise Rejected(f"{op} has no normal form")

    def _unary(self, op: str, x: Ratio) -> Ratio:
        match op:
            case "neg":
                return -x
            case "sqrt":
                return self.power(x, _HALF)
            case "ceil":
                return -self.floor(-x)
            case "sin" | "cos" | "tan":
                cos, sin = self.cos_sin(x)
                return sin if op == "sin" else cos if op == "cos" else sin / cos
            case "sinh" | "cosh" | "tanh":
                up, down = self.exp(x), self.exp(-x)
                sinh, cosh = (up - down) / 2, (up + down) / 2
                return sinh if op == "sinh" else cosh if op == "cosh" else sinh / cosh
            case "asin" | "atan":
                return self.inverse_trigonometric(op, x)
            case "acos":
                return self.pi / 2 - self.inverse_trigonometric("asin", x)
        functions = {
            "exp": self.exp,
            "log": self.log,
            "abs": self.abs,
            "sign": self.signum,
            "floor": self.floor,
        }
        if op not in functions:
            raise Rejected(f"{op} has no normal form")
        return functions[op](x)

    def _sum_key(self, expr: Expr) -> Hashable:
        body, index, first, last = expr.args
        nameless = variable(f"#{body.depth}", "int")
        return "sum", body.substitute({index: nameless}), self.normal(first), self.normal(last)

    def combination(self, vector: Expr) -> list[tuple[Expr, Ratio]]:
        """Vector variables and coefficients whose weighted sum is `vector`."""
        if vector.op == "vec":
            return [(vector, self.one)]
        if vector.op == "add":
            return [part for arg in vector.args for part in self.combination(arg)]
        if vector.op == "piecewise":
            raise Rejected(f"{vector} has no normal form")
        inner = next(arg for arg in vector.args if arg.is_vector)
        scale = self.normal(vector.with_args(ONE if a is inner else a for a in vector.args))
        return [(v, coefficient * scale) for v, coefficient in self.combination(inner)]

    def inner_product(self, u: Expr, v: Expr) -> Ratio:
        """The atom for two vector variables."""
        u, v = sorted((u, v), key=str)
        return self.atom((u, v), Atom("dot", (), call("dot", u, v), NONNEGATIVE if u == v else ANY))

    def _dot(self, left: Expr, right: Expr) -> Ratio:
        mine, theirs = self.combination(left), self.combination(right)
        products = (a * b * self.inner_product(u, v) for u, a in mine for v, b in theirs)
        return self.reduce(sum(products, self.number(0)))

    # What is evident

    def sign_of(self, expr: Expr) -> Signs:
        """Signs that `expr` can have where it is defined, from its normal form and from its shape."""
        found = self.sign(self.normal(expr))
        return found if len(found) <= 1 else found & self._sign_by_shape(expr)

    def _sign_by_shape(self, expr: Expr) -> Signs:
        op, args = expr.op, expr.args
        if op == "pow" and args[1].rational is not None and args[1].is_integer:
            return signs.raised(self.sign_of(args[0]), int(args[1].rational))
        if op in ("abs", "sqrt", "norm") or (op == "dot" and args[0] == args[1]):
            return NONNEGATIVE & (self.sign_of(args[0]) if op == "sqrt" else ANY)
        if op not in ("add", "neg", "mul", "div", "min", "max"):
            return ANY
        parts = [self.sign_of(arg) for arg in args]
        if op in ("min", "max"):
            return signs.extreme(op, parts)
        if op == "div":
            return signs.times(parts[0], parts[1] - NULL)
        if op == "add":
            return signs.total(parts)
        return signs.times(*parts, NEGATIVE if op == "neg" else POSITIVE)

    def _sign_by_interval(self, expr: Expr) -> Signs:
        box = {v: self.range(self.normal(v)) for v in expr.variables if v.op != "vec"}
        try:
            return interval.enclose(expr, box).signs
        except Rejected:
            return ANY

    def truth(self, formula: Expr) -> bool | None:
        """The value of `formula` wherever it is defined, if that is evident."""
        if formula.op not in RELATIONS:
            return signs.connect(formula.op, map(self.truth, formula.args))
        found, (left, right) = self.sign(self.difference(formula)), formula.args
        for method in () if left.is_vector else (self._sign_by_shape, self._sign_by_interval):
            if signs.verdict(found, formula.op) is None:
                found &= method(Expr("add", (left, -right)))
        return signs.verdict(found, formula.op)

    def require(self, formula: Expr) -> None:
        """Raise Unproved unless `formula` is evidently defined and true."""
        self.require_defined(formula)
        if formula not in self.facts and not self.truth(formula):
            raise Unproved(formula)

    def require_defined(self, expr: Expr) -> None:
        """Raise Unproved, with the first condition that is missing, unless `expr` is evidently defined."""
        for node in expr.subterms:
            if node in self._defined:
                continue
            for condition in own_conditions(node):
                if node.op in OPAQUE:
                    holds = self._sum_is_defined(node)
                else:
                    holds = condition in self.facts or bool(self.truth(condition))
                if not holds:
                    raise Unproved(condition)
            self._defined[node] = None

    def _sum_is_defined(self, node: Expr) -> bool:
        sums = [known for known in self._defined if known.op == "sum"]
        return node.op == "sum" and self._sum_key(node) in map(self._sum_key, sums)


@lru_cache(maxsize=256)
def _assuming(
    given: tuple[Expr, ...], capacity: int, expand: bool, units: tuple[tuple[Hashable, Fraction], ...]
) -> Algebra:
    algebra = Algebra(given, capacity, expand, dict(units))
    algebra.read(given)
    return algebra


@lru_cache(maxsize=256)
def _suited(given: tuple[Expr, ...], exprs: tuple[Expr, ...], expand: bool) -> Algebra:
    nodes = {node for expr in (*given, *exprs) for node in expr.subterms}
    nodes.update([inner for node in nodes if node.op in OPAQUE for inner in node.walk()])
    vectors = sum(node.op == "vec" for node in nodes)
    atoms = sum(node.is_variable or 2 * (node.op not in _ARITHMETIC or node.op == "pow") for node in nodes)
    capacity = 32 * (1 + (16 + atoms + vectors * (vectors + 1) // 2) // 32)
    units: dict[Hashable, Fraction] = {}
    for _ in range(3):
        algebra = _assuming(given, capacity, expand, tuple(units.items())).fork()
        algebra.read(exprs)
        if not algebra.better_units:
            break
        units.update(algebra.better_units)
    return algebra
