"""The scalar claim language once more, on Python's own parser, Fractions and mpmath.

It shares no code with verify. It is a careful estimate, not a proof: inexact numbers that agree to half the
digits are taken as equal, and that is recorded as a tie.
"""

import ast
import math
import operator
import re
from fractions import Fraction
from functools import lru_cache, reduce

from mpmath import mp, mpf

RELATIONS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_EXACT_AT_ZERO = dict(exp=1, cos=1, cosh=1, sin=0, tan=0, asin=0, atan=0, sinh=0, tanh=0)  # noqa: C408
_NUMBER = re.compile(r"(?<![\w.])(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


class Undefined(Exception):
    """The expression has no value here."""


class Unsure(Exception):
    """The value is out of the oracle's reach."""


@lru_cache(maxsize=5000)
def tree(text):
    """Numbers become strings, so that Python does not round them, and `lambda` becomes a name."""
    quoted = _NUMBER.sub(lambda number: f"'{number[0]}'", text.replace("^", "**"))
    return ast.parse(" ".join(re.sub(r"\blambda\b", "lambda_", quoted).split()), mode="eval").body


def real(x):
    return mpf(x.numerator) / x.denominator if type(x) is Fraction else x


def arithmetic(op, a, b):
    if type(a) is type(b) is Fraction:
        return op(a, b)
    if isinstance(a, list) or isinstance(b, list):
        size = len(a if isinstance(a, list) else b)
        columns = (x if isinstance(x, list) else [x] * size for x in (a, b))
        return [arithmetic(op, *pair) for pair in zip(*columns, strict=True)]
    if op is operator.mul and any(type(x) is Fraction and not x for x in (a, b)):
        return Fraction(0)
    return op(real(a), real(b))


class Oracle:
    def __init__(self, digits, steps=None):
        """Limits and derivatives are taken with steps of about 10**-steps."""
        self.digits, self._steps, self.tied, self._largest = digits, steps or digits, False, 0

    def evaluate(self, text, point=None):
        """A bool, a Fraction, an mpf or a list. Raises Undefined or Unsure."""
        names = {re.sub("^lambda$", "lambda_", name): x for name, x in (point or {}).items()}
        with mp.workdps(self.digits):
            return self._value(tree(text), names)

    def _finer(self, digits, steps):
        return Oracle(digits, steps)

    def _with(self, names, name, value):
        return {**names, name: value}

    def _sign(self, a, b=Fraction(0)):
        """Of a - b."""
        if isinstance(a, list) or isinstance(b, list):
            gap = arithmetic(operator.sub, a, b)
            return max(abs(self._sign(entry)) for entry in gap)
        if a == b and a in (mp.inf, -mp.inf):
            return 0
        gap = arithmetic(operator.sub, a, b)
        if not isinstance(gap, Fraction) and abs(gap) < mp.ldexp(1, self._largest - mp.prec // 2):
            if self._largest > mp.prec // 4:
                raise Unsure
            self.tied = True
            return 0
        return (gap > 0) - (gap < 0)

    def _value(self, node, names, extended=False):
        result = self._compute(node, names)
        if isinstance(result, Fraction | mpf) and result:
            if not isinstance(result, Fraction) and mp.isinf(result):
                require(extended)
            else:
                self._largest = max(self._largest, mp.mag(real(result)))
                if self._largest > 20_000:
                    raise Unsure
        return result

    def _compute(self, node, names):
        match node:
            case ast.Constant(text):
                return Fraction(text)
            case ast.Name(name):
                return +mp.pi if name == "pi" else mp.inf if name == "oo" else names[name]
            case ast.UnaryOp(ast.Not(), operand):
                return not self._value(operand, names)
            case ast.UnaryOp(op, operand):
                x = self._value(operand, names, extended=isinstance(operand, ast.Name))
                return arithmetic(operator.mul, Fraction(-1), x) if isinstance(op, ast.USub) else x
            case ast.BoolOp(op, parts):
                return (all if isinstance(op, ast.And) else any)([self._value(p, names) for p in parts])
            case ast.Compare(first, ops, rest):
                sides = [self._value(side, names, extended=True) for side in (first, *rest)]
                links = zip(ops, sides, sides[1:], strict=False)
                return all(RELATIONS[type(op)](self._sign(a, b), 0) for op, a, b in links)
            case ast.BinOp(left, op, right):
                return self._binary(op, self._value(left, names), self._value(right, names))
            case ast.Call(ast.Name("piecewise" | "sum" | "diff" | "limit" as name), args):
                return getattr(self, f"_{name}")(names, *args)
            case ast.Call(ast.Name(name), args):
                return self._function(name, *(self._value(arg, names) for arg in args))
        raise NotImplementedError(ast.dump(node))

    def _binary(self, op, a, b):
        if isinstance(op, ast.Pow):
            return self._power(a, b)
        if isinstance(op, ast.Div):
            require(self._sign(b))
        table = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
        return arithmetic(table.get(type(op), operator.truediv), a, b)

    def _floor(self, x):
        if isinstance(x, Fraction):
            return Fraction(math.floor(x))
        if self._largest > mp.prec // 4:
            raise Unsure
        nearest = Fraction(int(mp.nint(x)))
        return nearest - (self._sign(x, nearest) < 0)

    def _power(self, x, y):
        if isinstance(y, Fraction) and y.denominator == 1 and 0 <= y <= 8:
            return x**y.numerator if y else Fraction(1)
        sign = self._sign(x)
        if sign == 0:
            require(self._sign(y) >= 0)
            return Fraction(self._sign(y) == 0)
        if sign < 0:
            whole = self._floor(y)
            require(self._sign(y, whole) == 0)
            return self._power(-x, whole) * (-1 if whole % 2 else 1)
        if isinstance(x, Fraction) and isinstance(y, Fraction) and abs(y) < 200 and y.denominator < 9:
            parts = [int(mp.nint(mp.root(n, y.denominator))) for n in (x.numerator, x.denominator)]
            if parts[1] and Fraction(*parts) ** y.denominator == x:
                return Fraction(*parts) ** y.numerator
        return x if isinstance(x, Fraction) and x == 1 else self._function("exp", real(y) * mp.log(real(x)))

    def _function(self, name, x, *more):
        match name:
            case "dot":
                products = arithmetic(operator.mul, x, more[0])
                return reduce(lambda a, b: arithmetic(operator.add, a, b), products)
            case "norm":
                return self._function("sqrt", self._function("dot", x, x))
            case "min" | "max":
                kept = 1 if name == "max" else -1
                return reduce(lambda a, b: a if arithmetic(operator.sub, a, b) * kept > 0 else b, more, x)
            case "sqrt":
                return self._power(x, Fraction(1, 2))
            case "abs":
                return abs(x)
            case "sign":
                return Fraction(self._sign(x))
            case "floor" | "ceil":
                return self._floor(x) if name == "floor" else -self._floor(-x)
        return self._transcendental("log" if name == "ln" else name, x)

    def _transcendental(self, name, x):
        if isinstance(x, Fraction) and x == 0 and name in _EXACT_AT_ZERO:
            return Fraction(_EXACT_AT_ZERO[name])
        if isinstance(x, Fraction) and x == 1 and name in ("log", "acos"):
            return Fraction(0)
        if name in ("exp", "sinh", "cosh", "tanh") and abs(x) > 10**9:
            raise Unsure
        if name in ("sin", "cos", "tan"):
            self.tied |= abs(x) > 1e10  # two samples say nothing about the limit of an oscillation
            if self._largest > mp.prec // 4:
                raise Unsure
        if name == "log":
            require(self._sign(x) > 0)
        if name == "tan":
            if abs(x) > 1e10:  # nor do they show its poles
                raise Unsure
            require(self._sign(mp.cos(real(x))))
        if name in ("asin", "acos"):
            require(self._sign(abs(x), Fraction(1)) <= 0)
            x = max(-1, min(1, real(x)))
        return getattr(mp, name)(real(x))

    def _piecewise(self, names, *branches):
        for value, condition in (branch.elts for branch in branches[:-1]):
            if self._value(condition, names):
                return self._value(value, names)
        return self._value(branches[-1], names)

    def _sum(self, names, body, k, first, last):
        ends = -self._floor(-self._value(first, names)), self._floor(self._value(last, names))
        if ends[1] - ends[0] > 4 * self.digits:
            raise Unsure
        indices = range(int(ends[0]), int(ends[1]) + 1)
        terms = (self._value(body, {**names, k.id: Fraction(i)}) for i in indices)
        return reduce(lambda a, b: arithmetic(operator.add, a, b), terms, Fraction(0))

    def _diff(self, names, body, x):
        def quotient(inner, h):
            here = inner._value(body, names)
            moved = {**names, x.id: arithmetic(operator.add, names[x.id], h)}
            return real(arithmetic(operator.sub, inner._value(body, moved), here)) / real(h)

        slope = self._two_sided(quotient, (1, -1))
        require(mp.isfinite(slope))
        return slope

    def _limit(self, names, body, x, point, side=None):
        a = self._value(point, names, extended=True)
        if a in (mp.inf, -mp.inf):
            return self._two_sided(
                lambda inner, h: inner._value(body, self._with(names, x.id, 1 / h)), [int(mp.sign(a))]
            )

        def near(inner, h):
            centre = inner._value(point, names)
            return inner._value(body, self._with(names, x.id, arithmetic(operator.add, centre, h)))

        return self._two_sided(near, (1, -1) if side is None else [int(f"{side.value}1")])

    def _two_sided(self, function, sides):
        values = [self._one_sided(function, side) for side in sides]
        tolerance = mpf(10) ** (-self._steps // 2) * (1 + abs(values[0]))
        require(values[0] == values[-1] or abs(values[0] - values[-1]) < tolerance)
        return values[0]

    def _one_sided(self, function, side):
        """Where `function` goes as its step h shrinks: two steps must agree, or plainly diverge."""
        if self._steps > 300:
            raise Unsure
        values = []
        for h in (Fraction(side * 7, 10**self._steps), Fraction(side * 3, 10 ** (self._steps * 3 // 2))):
            inner = self._finer(self._steps * 7, self._steps * 3)
            try:
                with mp.workdps(inner.digits):
                    values.append(real(function(inner, h)))
            finally:
                self.tied |= inner.tied or inner._largest > inner.digits * 2
        first, second = values
        if abs(first - second) < mpf(10) ** (-self._steps * 3 // 4):
            return second
        if abs(second) > 1e5 * abs(first) > 1e15 and first * second > 0 and not self.tied:
            return mp.inf * mp.sign(second)
        raise Unsure


def require(condition):
    if not condition:
        raise Undefined


def look(claim, point, digits):
    """("outside", "holds", "fails" or "unsure", whether a tie had a say), for a claim as a table of texts."""
    outcome, tied = "outside", False
    for text in (*claim["given"], None):
        oracle = Oracle(digits)
        try:
            true = oracle.evaluate(text or claim["show"], point)
        except Undefined:
            true = False
        except Unsure:
            return "unsure", True
        tied |= oracle.tied
        if text is None:
            outcome = "holds" if true else "fails"
        elif not true:
            break
    return outcome, tied


def certainly_fails(claim, point):
    """Whether the point is a counterexample at low precision and, with no tie, at two higher ones."""
    return look(claim, point, 30)[0] == "fails" and all(
        look(claim, point, digits) == ("fails", False) for digits in (50, 90)
    )
