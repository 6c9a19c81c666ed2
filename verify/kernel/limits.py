"""Limits, read off asymptotic expansions."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import factorial

from verify.claims import Expr
from verify.claims.expr import CONNECTIVES, INFINITY, RELATIONS, call, compare, fresh, is_infinite
from verify.claims.operators import COMPOSED, ELEMENTARY
from verify.claims.reading.meanings import composed

from . import signs
from .algebra import Algebra
from .calculus import derivative, smoothness, template_at
from .errors import Rejected, Undefined
from .scale import UNIT
from .series import Expansions, Series, TooShort, size
from .special import SPECIAL

_LENGTHS = (2, 4, 8, 14)


class Approach(Expansions):
    """Expands terms as `x` approaches `point` from above (side 1) or below (side -1).

    An integer `x` goes to infinity through the integers.

    An angle that tends to infinity takes every value modulo 2*pi. With a `phase`, the approach is along
    the points at which the angle's unbounded part is that many quarter turns.
    """

    def __init__(
        self, algebra: Algebra, length: int, x: Expr, point: Expr, side: int, phase: int | None = None
    ) -> None:
        super().__init__(algebra, length)
        self._x, self._phase, self._angle = x, phase, Series()
        if is_infinite(point):
            start = Series(((self.x, algebra.number(-side)),))
        else:
            start = self.series(
                [(UNIT, algebra.normal(point)), (self.power(self.x, -1), algebra.number(side))]
            )
        self._known = {x: start}

    def expand(self, expr: Expr) -> Series:
        if expr not in self._known:
            self._known[expr] = self._expand(expr)
        return self._known[expr]

    def _expand(self, expr: Expr) -> Series:
        if self._x not in expr.variables and "piecewise" not in expr.ops:
            self.algebra.require_defined(expr)
            return self.constant(self.algebra.normal(expr))
        match expr.op, expr.args:
            case "piecewise", [value, condition, *rest]:
                otherwise = rest[0] if len(rest) == 1 else call("piecewise", *rest)
                return self.expand(value if self.holds(condition) else otherwise)
            case "diff", [body, bound, point] if all(map(self.holds, smoothness(expr, self._x))):
                return self.expand(derivative(body, bound).substitute({bound: point}))
            case op, _ if op in ("diff", "limit", "sum", "dot", "norm") or op not in ELEMENTARY:
                raise Rejected(f"there is no rule for a limit of {expr.op}")
            case "pow", [base, exponent] if exponent.rational is not None:
                return self.raised(self.expand(base), exponent.rational)
            case "pow", [base, exponent] if exponent.is_integer and self.sign(self.expand(base)) <= 0:
                return self._alternating(self.expand(base), self.expand(exponent))
            case op, _ if op in COMPOSED:
                return self.expand(composed(expr))
            case "binomial", [n, k] if self.holds(compare(0, "<=", k)) and self.holds(compare(k, "<=", n)):
                return self.expand(call("factorial", n) / (call("factorial", k) * call("factorial", n - k)))
            case op, [u] if op in SPECIAL and (SPECIAL[op].start or u.is_integer):
                return self._special(op, u)
            case op, _ if op in SPECIAL:
                raise Rejected(f"there is no rule for this limit of {op}")
        return self._apply(expr.op, *map(self.expand, expr.args))

    def _alternating(self, base: Series, exponent: Series) -> Series:
        """A whole power of a base that is not positive, of which only the size is kept."""
        if base.terms:
            return Series((), size(self.exp(self.multiply(exponent, self.log(self.scaled(base, -1))))))
        if self.sign(exponent) <= 0:
            raise Rejected("there is no rule for this limit of a power of 0")
        return base

    def _special(self, op: str, u: Expr) -> Series:
        """By its asymptote, or by Taylor's theorem at a point where it is analytic."""
        a, function, algebra = self.expand(u), SPECIAL[op], self.algebra
        if self._unbounded(a) and self.sign(a) in function.asymptotes:
            main, error = (self.expand(template_at(text, u)) for text in function.asymptotes[self.sign(a)])
            return self.add(main, Series((), size(error)))
        large, value, small = self.split(a)
        if large.terms or not function.start:
            raise Rejected(f"there is no rule for this limit of {op}")
        node, point = call(op, self._x), {self._x: algebra.expr(value)}
        if not (calculus := node.operator.calculus):  # then its domain is open
            algebra.require_defined(node.substitute(point))
            return self.add(self.constant(algebra.apply(op, value)), Series((), size(small)))
        for condition in calculus.analytic(point[self._x]):
            algebra.require(condition)
        slopes = [node]
        while len(slopes) < self.length:
            slopes.append(derivative(slopes[-1], self._x))
        return self.taylor(small, lambda k: algebra.normal(slopes[k].substitute(point)) / factorial(k))

    def _apply(self, op: str, *args: Series) -> Series:
        match op, args:
            case "add", _:
                return self.add(*args)
            case "mul", _:
                return reduce(self.multiply, args)
            case "div", [a, b]:
                return self.divide(a, b)
            case "pow", [a, b] if self.sign(a) > 0:
                return self.exp(self.multiply(b, self.log(a)))
            case "min" | "max", _:
                side = 1 if op == "max" else -1
                return reduce(lambda a, b: a if self.sign(self.subtract(a, b)) == side else b, args)
            case _, [a]:
                return self._unary(op, a)
        raise Rejected("there is no rule for this limit of a power whose base is not positive")

    def _unary(self, op: str, a: Series) -> Series:
        match op:
            case "neg":
                return self.scaled(a, -1)
            case "sqrt":
                return self.raised(a, Fraction(1, 2))
            case "abs":
                return self.scaled(a, self.sign(a)) if a.terms else a
            case "sign":
                return self.constant(self.sign(a))
            case "floor":
                return self._floor(a)
            case "ceil":
                return self.scaled(self._floor(self.scaled(a, -1)), -1)
            case "sin" | "cos" | "tan":
                cos, sin = self._cos_sin(a)
                return sin if op == "sin" else cos if op == "cos" else self.divide(sin, cos)
            case "sinh" | "cosh":
                down = self.scaled(self.exp(self.scaled(a, -1)), 1 if op == "cosh" else -1)
                return self.scaled(self.add(self.exp(a), down), Fraction(1, 2))
            case "tanh":
                return self.divide(self._unary("sinh", a), self._unary("cosh", a))
            case "asin":
                square = self.subtract(self.one, self.multiply(a, a))
                if self.sign(square) < 0:
                    raise Undefined("it takes asin or acos of a number outside [-1, 1]")
                cos = self._unary("sqrt", square)
                return self.scaled(self.atan(self.divide(a, self.add(self.one, cos))), 2)
            case "acos":
                return self.subtract(self.constant(self.algebra.pi / 2), self._unary("asin", a))
        if op not in ("exp", "log", "atan"):
            raise Rejected(f"there is no rule for a limit of {op}")
        return {"exp": self.exp, "log": self.log, "atan": self.atan}[op](a)

    def _unbounded(self, a: Series) -> bool:
        bound = size(a)
        return bound is not None and self.growth(bound) > 0

    def _floor(self, a: Series) -> Series:
        if self._unbounded(a):
            return self.add(a, Series((), UNIT))
        _, value, small = self.split(a)
        whole = self.algebra.floor(value)
        below = self.sign(self.add(self.constant(value - whole), small)) < 0
        return self.constant(whole - below)

    def _cos_sin(self, a: Series) -> tuple[Series, Series]:
        if self._phase is None and (self._unbounded(a) or a.error == UNIT):
            return Series((), UNIT), Series((), UNIT)
        large, angle, small = self.split(a)
        if large.terms and self._phase is not None:
            if self.sign(large) and self._angle not in (Series(), large):
                raise Rejected("two different angles tend to infinity")
            self._angle, angle = large, angle + self.algebra.pi * Fraction(self._phase, 2)
        return self.cos_sin(angle, small)

    def holds(self, formula: Expr) -> bool:
        """Whether `formula` is true, rather than false, everywhere near the end of the approach."""
        if formula.op in RELATIONS:
            sign = self.sign(self.subtract(*map(self.expand, formula.args)))
            return sign in signs.ALLOWED[formula.op]
        if formula.op not in CONNECTIVES:
            raise Rejected(f"there is no rule for a limit of {formula.op}")
        return bool(signs.connect(formula.op, [self.holds(arg) for arg in formula.args]))

    def limit(self, expr: Expr) -> Expr:
        series = self.expand(expr)
        if self._unbounded(series):
            return INFINITY if self.sign(series) > 0 else -INFINITY
        return self.algebra.expr(self.split(series)[1])


def _prepared(node: Expr, given: Sequence[Expr]) -> tuple[Expr, Expr, Algebra]:
    """The body and its variable, renamed away from the hypotheses, and an algebra with room to expand."""
    body, bound, point = node.args
    x = fresh(bound.value, [*given, node], bound.sort)
    body = body.substitute({bound: x})
    algebra = Algebra.of(given, [body] if is_infinite(point) else [point, body, body.substitute({x: point})])
    algebra.require_defined(point)
    return body, x, algebra


def _one_sided(body: Expr, x: Expr, algebra: Algebra, point: Expr, side: int, phase: int | None) -> Expr:
    for length in _LENGTHS[:-1]:
        try:
            return Approach(algebra, length, x, point, side, phase).limit(body)
        except TooShort:
            continue
    return Approach(algebra, _LENGTHS[-1], x, point, side, phase).limit(body)


def limit_value(node: Expr, given: Sequence[Expr]) -> Expr:
    """The value of a `limit` or `seq_limit` node, perhaps oo or -oo, wherever the hypotheses hold.

    Raises Undefined if the limit exists nowhere, and Unproved if it depends on a sign that is not evident.
    """
    body, x, algebra = _prepared(node, given)
    point = node.args[2]
    sides = {"+": [1], "-": [-1], None: [1, -1]}[node.value]
    if is_infinite(point):
        sides = [-1 if point == INFINITY else 1]
    values = []
    for side in sides:
        where = f"near {point}" if is_infinite(point) else f"from the {'right' if side > 0 else 'left'}"
        try:
            values.append(_one_sided(body, x, algebra, point, side, None))
        except Undefined as error:
            hint = ', so at most a one-sided limit exists: add "+" or "-"' if len(sides) == 2 else ""
            raise Undefined(f"{node} does not exist: {where} {error}{hint}") from None
        except TooShort:
            if x.op == "int":
                raise
            along = [_one_sided(body, x, algebra, point, side, phase) for phase in range(3)]
            if any(_differ(algebra, along[0], other) for other in along[1:]):
                raise Undefined(f"{node} does not exist: the function oscillates") from None
            raise
    if _differ(algebra, values[0], values[-1]):
        raise Undefined(f"{node} does not exist: it is {values[0]} from the right, {values[1]} from the left")
    if values[0] != values[-1]:
        algebra.require(call("==", *values))
    return values[0]


def _differ(algebra: Algebra, a: Expr, b: Expr) -> bool:
    return a != b and (is_infinite(a) or is_infinite(b) or bool(algebra.truth(call("!=", a, b))))


def vanishing_order(expr: Expr, x: Expr, point: Expr, most: int) -> int:
    """The largest k up to `most` for which `expr`, a term in `x` alone, is provably O((x - point)**k)."""
    body, x, algebra = _prepared(call("limit", expr, x, point), ())
    approach = Approach(algebra, most, x, point, 1)
    bound = size(approach.expand(body))
    if bound is None:
        return most
    return sum(approach.compare(bound, approach.power(approach.x, -k - 1)) <= 0 for k in range(most))
