"""A loss's terms, in the claim language's tree, kept in forms that float64 can evaluate far out.

Sums and products have two parts, of which a rational one comes first, and exponents are rational. Logarithms
are taken symbolically, which keeps exp(-1e12) usable, and log(1 + exp(u)) is evaluated as one function.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import fmpq

from verify.claims.expr import ONE, ZERO, Expr, Term, call, term, variable
from verify.learning.errors import DataError

Z = variable("z")
Functions = dict[str, Callable[..., Any]]


def plus(left: Term, right: Term) -> Expr:
    return _combined("add", term(left), term(right))


def times(left: Term, right: Term) -> Expr:
    return _combined("mul", term(left), term(right))


def _combined(op: str, left: Expr, right: Expr) -> Expr:
    if right.rational is not None:
        left, right = right, left
    if left.rational is None:
        return call(op, left, right)
    if right.rational is not None:
        return term(getattr(operator, op)(left.rational, right.rational))
    if right.op == op and right.args[0].rational is not None:
        return _combined(op, _combined(op, left, right.args[0]), right.args[1])
    if left.rational == (0 if op == "add" else 1):
        return right
    return left if left.rational == 0 else call(op, left, right)


def power(base: Expr, exponent: Expr) -> Expr:
    if exponent.rational is None:
        return call("exp", times(log(base), exponent))
    if base.rational is not None and exponent.rational.denominator == 1:
        return term(base.rational**exponent.rational.numerator)
    return ONE if exponent == ZERO else base**exponent


def log(expr: Expr) -> Expr:
    return log_size(expr) if _sign(expr) > 0 else call("log", expr)


def _softplus(u: Expr) -> Expr:
    return call("log", plus(1, call("exp", u)))


def _parts(expr: Expr) -> tuple[str, tuple[Any, ...]]:
    """The operator and the arguments, with a rational number and each softplus as one node."""
    if expr.rational is not None:
        return "number", (expr.rational,)
    if expr.op in ("neg", "div"):  # a rational that is too long for the tree to evaluate
        raise DataError("a constant of the loss has more than 100,000 digits: write it with exp")
    if expr.op == "log":
        match _parts(expr.args[0]):
            case "add", (one, rest) if one == ONE and rest.op == "exp":
                return "softplus", rest.args
            case "softplus", inner:
                return "log_softplus", inner
    return expr.op, expr.args


def _sign(expr: Expr) -> int:
    """1 or -1 if the form alone shows that the sign is constant, otherwise 0."""
    match _parts(expr):
        case "number", (value,):
            return (value > 0) - (value < 0)
        case "exp" | "softplus", _:
            return 1
        case "mul", (left, right):
            return _sign(left) * _sign(right)
        case "add", (left, right) if (sign := _sign(left)) == _sign(right):
            return sign
        case "pow", (base, _) if _sign(base) > 0:
            return 1
    return 0


def log_size(expr: Expr) -> Expr:
    """log|f|, rewritten so that nothing in it underflows."""
    match _parts(expr):
        case "number", (value,) if abs(value) == 1:
            return ZERO
        case "exp", (u,):
            return u
        case "mul", (left, right):
            return plus(log_size(left), log_size(right))
        case "pow", (base, exponent):
            return times(log_size(base), exponent)
        case "add", (left, right) if _sign(expr):
            return plus(log_size(left), _softplus(plus(log_size(right), times(-1, log_size(left)))))
        case "softplus", _:
            return call("log", expr)
    return call("log", call("abs", expr))


def slope(expr: Expr) -> Expr:
    """The derivative in z. The kernel's would write that of a softplus as a quotient that overflows."""
    match _parts(expr):
        case "number", _:
            return ZERO
        case "add", (left, right):
            return plus(slope(left), slope(right))
        case "mul", (left, right):
            return plus(times(slope(left), right), times(left, slope(right)))
        case "pow", (base, exponent):
            return times(times(power(base, plus(exponent, -1)), slope(base)), exponent)
        case "exp", (u,):
            return times(expr, slope(u))
        case "softplus", (u,):
            return times(call("exp", times(-1, _softplus(times(-1, u)))), slope(u))
        case "log_softplus", (u,):
            return times(call("exp", times(-1, plus(_softplus(times(-1, u)), expr))), slope(u))
        case "log", (u,):
            u = u.args[0] if u.op == "abs" else u
            return times(slope(u), power(u, term(-1)))
    assert expr == Z
    return ONE


def compiled(expr: Expr, functions: Functions) -> Callable[[Any], Any]:
    """A Python function of z, given each operator's meaning in one kind of number."""
    op, args = _parts(expr)
    match op, args:
        case _, ():
            return lambda z: z
        case "number", (value,):
            constant = functions["number"](_exact(value))
            return lambda z: constant
        case "mul", (left, right) if left.rational == -1:
            negated = compiled(right, functions)
            return operator.neg if right == Z else lambda z: -negated(z)
        case "add" | "mul", (left, right):
            first, second, combine = (
                compiled(left, functions),
                compiled(right, functions),
                getattr(operator, op),
            )
            return lambda z: combine(first(z), second(z))
    outer, inner, rest = functions[op], compiled(args[0], functions), [_exact(e.rational) for e in args[1:]]
    return lambda z: outer(inner(z), *rest)


def _exact(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)
