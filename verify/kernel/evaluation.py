"""Decide formulas without variables, exactly or with balls at rising precision."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from math import floor, isqrt

from flint import ctx

from verify.claims import Expr
from verify.claims.domain import own_conditions
from verify.claims.expr import (
    CONNECTIVES,
    INFINITY,
    ONE,
    RELATIONS,
    TWO,
    ZERO,
    add,
    bits,
    call,
    compare,
    finite,
    fresh,
    is_infinite,
    term,
)
from verify.claims.operators import ELEMENTARY

from . import interval, signs
from .algebra import Algebra
from .calculus import derivative, smoothness
from .errors import OutOfBudget, Rejected, Undefined, within_bounds
from .field import PRECISIONS, closed_signs
from .limits import limit_value

MAX_SUM_TERMS = 100_000
#: The parts of sums' terms that one evaluation may visit. A derivative counts as `_DERIVATIVE_WORK` more.
_MAX_WORK, _DERIVATIVE_WORK = 2_000_000, 1000


@within_bounds()
def holds(formula: Expr) -> bool:
    """Whether a closed scalar formula is true. Raises Undefined, or Rejected if it cannot tell."""
    return Evaluation().holds(formula)


@within_bounds()
def value(expr: Expr) -> Expr:
    """A closed term as a defined one with no binder, branch or jump; a number if it is plainly rational."""
    return Evaluation().value(expr)


@within_bounds()
def extended_value(expr: Expr) -> Expr:
    """Like `value`, but a limit may be infinite."""
    return Evaluation().extended_value(expr)


class Evaluation:
    """One budget for all the sums and derivatives of an expression, since nesting multiplies their cost."""

    def __init__(self) -> None:
        self._work = 0
        self._values: dict[Expr, Expr] = {}

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MAX_WORK:
            raise OutOfBudget("the sums and derivatives take too long to write out")

    def knows(self, expr: Expr) -> bool:
        """Whether it is a value, and so is defined."""
        return expr.rational is not None or expr in self._values

    def holds(self, formula: Expr) -> bool:
        answer = self._truth(formula)
        if answer is None:
            raise OutOfBudget(f"{PRECISIONS[-1]} bits do not decide whether {formula!s:.200}")
        return answer

    def _truth(self, formula: Expr) -> bool | None:
        if formula.op in CONNECTIVES:
            return signs.connect(formula.op, [self._truth(arg) for arg in formula.args])
        if formula.op not in RELATIONS:
            raise Rejected(f"{formula!s:.200} cannot be evaluated")
        left, right = map(self.extended_value, formula.args)
        if is_infinite(left) or is_infinite(right):
            return compare_with_infinity(left, formula.op, right)
        return _compare(left, formula.op, right)

    def extended_value(self, expr: Expr) -> Expr:
        if expr.op != "limit":
            return expr if is_infinite(expr) else self.value(expr)
        body, x, point = expr.args
        point = point if is_infinite(point) else self.value(point)
        return limit_value(expr.with_args((self._with_constants(body), x, point)), ())

    def _with_constants(self, body: Expr) -> Expr:
        """The same function: parts that are evaluated at every point, and hold no variable, become values."""
        if not body.variables:
            return self.value(body)
        return body if body.operator.roles != "s" else body.with_args(map(self._with_constants, body.args))

    def value(self, expr: Expr) -> Expr:
        if expr.rational is not None:
            return term(expr.rational)
        if expr not in self._values:
            result = self._evaluated(expr)
            self._values[expr] = self._values[result] = result  # each condition on it asks again
        return self._values[expr]

    def _evaluated(self, expr: Expr) -> Expr:
        match expr.op, expr.args:
            case "piecewise", [*pairs, otherwise]:
                taken = (b for b, case in zip(pairs[::2], pairs[1::2], strict=True) if self.holds(case))
                return self.value(next(taken, otherwise))
            case "sum", [body, index, first, last] if expr.is_scalar:
                return self._sum(body, index, -_floor(-self.value(first)), _floor(self.value(last)))
            case "diff", _:
                return self._derivative(expr)
            case "limit", _:
                if is_infinite(result := self.extended_value(expr)):
                    raise Undefined(f"{expr} is infinite")
                return result
            case _ if expr.is_variable or expr.op in ("dot", "norm") or not _is_plain(expr):
                raise Rejected(f"{expr} is not a closed scalar term")
        node = expr.with_args(map(self.value, expr.args))
        if not all(map(self.holds, own_conditions(node))):
            raise Undefined(f"{node!s:.200} is undefined: {node.operator.undefined}")
        return _settled(node)

    def _sum(self, body: Expr, index: Expr, first: int, last: int) -> Expr:
        if last - first >= MAX_SUM_TERMS:
            raise OutOfBudget(f"the sum has more than {MAX_SUM_TERMS:,} terms")
        self._spend(max(last - first + 1, 0) * body.size)
        summands = []
        for k in range(first, last + 1):
            summands.append(self.value(body.substitute({index: term(k)})))
            self._spend(bits(summands[-1].rational or Fraction(0)) // 256)
        while len(summands) > 1:  # in pairs, which keeps exact sums fast and the tree shallow
            summands = [_settled(add(summands[i : i + 2])) for i in range(0, len(summands), 2)]
        return summands[0] if summands else ZERO

    def _derivative(self, node: Expr) -> Expr:
        self._spend(_DERIVATIVE_WORK + node.size)
        body, x, point = node.args
        at = {x: self.value(point)}
        self.value(body.substitute(at))  # no derivative where the function itself is undefined
        with suppress(Rejected):
            if all(self.holds(condition.substitute(at)) for condition in smoothness(body, x)):
                return self.value(derivative(body, x).substitute(at))
        try:
            return self.value(difference_quotient(node.with_args((body, x, at[x]))))
        except Undefined:
            raise Undefined(f"{body} has no derivative at {x} = {at[x]}") from None


def _is_plain(expr: Expr) -> bool:
    return expr.is_scalar and expr.op in ELEMENTARY


def compare_with_infinity(left: Expr, relation: str, right: Expr) -> bool:
    """A relation in the extended reals, where at least one side is infinite."""
    ranks = [(side == INFINITY) - (side == -INFINITY) for side in (left, right)]
    return max(-1, min(1, ranks[0] - ranks[1])) in signs.ALLOWED[relation]


def _compare(left: Expr, relation: str, right: Expr) -> bool | None:
    """For defined terms that hold no binder."""
    difference = ZERO if left == right else Expr("add", (left, -right))
    if difference.rational is not None:
        return signs.verdict(signs.of_number(difference.rational), relation)
    answer = signs.verdict(closed_signs(difference, PRECISIONS[:2]), relation)
    with suppress(Rejected):
        if answer is None:
            answer = Algebra.of((), [difference]).truth(compare(left, relation, right))
        if answer is None and _is_null_angle(difference):
            answer = signs.verdict(signs.NULL, relation)
    return signs.verdict(closed_signs(difference, PRECISIONS[2:]), relation) if answer is None else answer


def _is_null_angle(angle: Expr) -> bool:
    """The sine has one zero between -1 and 1, and the normal form knows sines of inverse functions."""
    sine = call("sin", angle)
    small = closed_signs(1 - call("abs", angle), PRECISIONS[:2]) == signs.POSITIVE
    return (
        small
        and not angle.ops.isdisjoint({"asin", "acos", "atan"})
        and Algebra.of((), [sine]).normal(sine).constant == 0
    )


def _settled(node: Expr) -> Expr:
    if node.rational is not None:
        return term(node.rational)
    match node.op, node.args:
        case "floor", [x]:
            return term(_floor(x))
        case "ceil", [x]:
            return term(-_floor(-x))
        case "sign", [x]:
            return term(holds(compare(x, ">")) - holds(compare(x, "<")))
        case "abs", [x] if x.rational is not None:
            return term(abs(x.rational))
        case "min" | "max", args if all(arg.rational is not None for arg in args):
            return (min if node.op == "min" else max)(args, key=lambda arg: arg.rational or 0)
        case "sqrt", [x] if x.rational is not None:
            root = Fraction(isqrt(x.rational.numerator), isqrt(x.rational.denominator))
            return term(root) if root**2 == x.rational else node
        case "pow", [x, power] if x.op == "sqrt" and power == TWO:
            return x.args[0]
        case "mul", factors if ZERO in factors:
            return ZERO
        case ("exp", [x]) if x == ZERO:
            return ONE
        case ("log", [x]) if x == ONE:
            return ZERO
    return node


def _floor(x: Expr) -> int:
    if x.rational is not None:
        return floor(x.rational)
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            lo, hi = interval.enclose(x, {})
            if hi - lo < 0.5 and abs(hi) < 2**precision:
                guess = int(hi.floor().unique_fmpz())
                return guess if holds(compare(x, ">=", guess)) else guess - 1
    raise OutOfBudget(f"{x!s:.200} is too large to round")


def difference_quotient(node: Expr) -> Expr:
    """The `diff` node by its definition."""
    body, x, point = node.args
    h = fresh("h", [node])
    quotient = (body.substitute({x: point + h}) - body.substitute({x: point})) / h
    return finite(call("limit", quotient, h, 0))
