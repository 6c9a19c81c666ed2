"""Rewrite expressions into forms that floats can evaluate, and find the places where they are delicate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import ONE, PI, RELATIONS, ZERO, add, all_of, call, is_infinite
from verify.kernel import Rejected
from verify.kernel.calculus import derivative, smoothness
from verify.kernel.limits import limit_value

_NO_VALUE = call("div", ONE, ZERO)


def explicit(expr: Expr) -> Expr:
    """`expr` with derivatives worked out by the table. They have no value where the table may be wrong."""
    if "diff" not in expr.ops:
        return expr
    if expr.op == "diff":
        body, x, point = expr.args
        if body.op == "piecewise":
            return _of_branches(body, x).substitute({x: point})
        try:
            value = derivative(body, x).substitute({x: point})
            return explicit(call("piecewise", value, all_of(smoothness(expr, x)), _NO_VALUE))
        except Rejected:
            return expr
    return expr.with_args(map(explicit, expr.args))


def _of_branches(function: Expr, x: Expr) -> Expr:
    """The derivative of a piecewise function, with no value at the joints."""
    parts = [arg if arg.is_formula else call("diff", arg, x, x) for arg in function.args]
    apart = [call("!=", joint, 0) for joint in _joints(function) if x in joint.variables]
    return explicit(call("piecewise", function.with_args(parts), all_of(apart), _NO_VALUE))


def _joints(function: Expr) -> list[Expr]:
    relations = (node for test in function.args[1::2] for node in test.subterms if node.op in RELATIONS)
    return [relation.args[0] - relation.args[1] for relation in relations]


def with_limits_taken(formula: Expr, given: Sequence[Expr]) -> Expr:
    """The formula with each limit replaced by its value, where that is one finite term throughout."""
    for node in formula.subterms:
        if node.op == "limit":
            with suppress(Rejected):
                value = limit_value(node, given)
                formula = formula if is_infinite(value) else formula.replace(node, value)
    return formula


def without_zeros(expr: Expr) -> Expr:
    """The same function, without summands and products that are plainly 0."""
    expr = expr.with_args(map(without_zeros, expr.args))
    if expr.op == "add" and "limit" not in expr.ops:
        return add(expr.args)
    vanishes = ZERO in (expr.args if expr.op in ("mul", "neg") else expr.args[:1] if expr.op == "div" else ())
    return ZERO if expr.rational == 0 or (vanishes and not conditions(expr)) else expr


def singular_terms(expr: Expr) -> Iterator[Expr]:
    """Terms at whose zeros `expr` may be undefined, or jump."""
    for node in expr.walk():
        match node.op, node.args:
            case ("div", [_, u]) | ("log" | "sqrt" | "sign", [u]):
                yield from _factors(u)
            case "pow", [u, exponent] if not exponent.is_integer or (exponent.rational or -1) < 0:
                yield from _factors(u)
            case "asin" | "acos", [u]:
                yield from (u - 1, u + 1)
            case "tan", [u]:
                yield from (call("cos", u), u + PI / 2)
            case "piecewise", _:
                yield from _joints(node)


def critical_terms(expr: Expr) -> Iterator[Expr]:
    """Terms at whose zeros `expr` may have a kink, a peak or a change of truth."""
    for node in reversed(list(expr.walk())):
        match node.op, node.args:
            case op, [left, right] if op in RELATIONS:
                yield from (left - right, left - right + (1 if op[0] == ">" else -1))
            case "abs", [u]:
                yield u
            case "pow", [u, exponent] if exponent.is_integer:
                yield u
            case "min" | "max", args:
                yield from (a - b for a, b in combinations(args, 2))
            case "floor" | "ceil", [u]:
                yield from (u - k for k in (1, 2))
            case "sin" | "cos", [u]:
                yield from (u - PI * k / 2 for k in (1, 2, 3, 4))


def _factors(term: Expr) -> list[Expr]:
    return [f for arg in term.args for f in _factors(arg)] if term.op == "mul" else [term]
