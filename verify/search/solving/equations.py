"""Solve one equation for one variable in closed form. Solutions are proposals: some may be spurious."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import zip_longest

from verify.claims import Expr
from verify.claims.expr import ONE, PI, ZERO, add, call, mul, term

from .roots import both_signs, odd_root, roots

_MAX_DEGREE, _MAX_NUMERIC_SIZE = 8, 60
_INVERSES = {"exp": "log", "log": "exp", "tan": "atan", "atan": "tan", "asin": "sin", "acos": "cos"}


def coefficients(expr: Expr, x: Expr, degree: int = 2) -> list[Expr] | None:
    """The coefficients of 1, x, x**2, ..., if `expr` is written as a polynomial of at most that degree."""
    if expr == x:
        return [ZERO, ONE]
    if not _holds(expr, x):
        return [expr]
    if expr.op == "div" and not _holds(expr.args[1], x):
        top = coefficients(expr.args[0], x, degree)
        return top and [c if c == ZERO else c / expr.args[1] for c in top]
    if expr.op == "pow" and (n := expr.args[1].rational or 0) in range(2, max(degree, 2) + 1):
        base = expr.args[0]
        undoes_a_root = base.op == "sqrt" and n == 2 and base != x
        plain = base.args[0] if undoes_a_root else call("mul", *[base] * int(n))
        return coefficients(plain, x, degree)
    if expr.op not in ("add", "neg", "mul"):
        return None
    parts = []
    for arg in expr.args:
        if (part := coefficients(arg, x, degree)) is None:
            return None
        parts.append(part)
    if expr.op == "neg":
        return [-c for c in parts[0]]
    if expr.op == "add":
        return [add(column) for column in zip_longest(*parts, fillvalue=ZERO)]
    return _product(parts) if sum(len(part) - 1 for part in parts) <= degree else None


def _holds(expr: Expr, part: Expr) -> bool:
    return part in (expr.variables if part.is_variable else expr.walk())


def _product(polynomials: list[list[Expr]]) -> list[Expr]:
    result = polynomials[0]
    for factor in polynomials[1:]:
        columns: list[list[Expr]] = [[] for _ in range(len(result) + len(factor) - 1)]
        for i, a in enumerate(result):
            for j, b in enumerate(factor):
                if ZERO not in (a, b):
                    columns[i + j].append(mul([a, b]))
        result = [c if c.rational is None else term(c.rational) for c in map(add, columns)]
    return result


def solutions(expr: Expr, x: Expr, value: Expr = ZERO) -> list[Expr]:
    """Terms without `x` at which `expr` may equal `value`."""
    if expr == x:
        return [value]
    moving = [arg for arg in expr.args if x in arg.variables]
    if len(moving) == 1:
        return _each(moving[0], x, _preimages(expr, moving[0], value))
    if not moving or expr.op == "piecewise":
        return []
    for inner in _carriers(expr, x):
        polynomial = coefficients(expr, inner, _highest_degree(expr))
        if polynomial and len(polynomial) > 1:
            return _each(inner, x, roots([polynomial[0] - value, *polynomial[1:]]))
    if expr.op in ("min", "max") or (expr.op == "mul" and value == ZERO):
        return [root for arg in moving for root in solutions(arg, x, value)]
    return _with_a_denominator_cleared(expr, x, value)


def _highest_degree(expr: Expr) -> int:
    """Higher degrees can be solved only with numbers for coefficients."""
    return _MAX_DEGREE if len(expr.variables) == 1 and expr.size <= _MAX_NUMERIC_SIZE else 2


def _carriers(expr: Expr, x: Expr) -> list[Expr]:
    """The proper subterms, largest first, through which alone `expr` depends on `x`."""
    counts = Counter(node for node in expr.walk() if x in node.variables)
    inside: dict[Expr, int] = {}
    for node in counts:
        inside[node] = 1 if node == x else sum(inside.get(arg, 0) for arg in node.args)
    return [node for node in reversed(counts) if node != expr and inside[node] * counts[node] == counts[x]]


def _each(expr: Expr, x: Expr, values: Iterable[Expr]) -> list[Expr]:
    return [root for value in values for root in solutions(expr, x, value)]


def _with_a_denominator_cleared(expr: Expr, x: Expr, value: Expr) -> list[Expr]:
    top, bottom = _as_quotient(expr)
    polynomial = coefficients(top if value == ZERO else top - value * bottom, x, _highest_degree(expr))
    return roots(polynomial) if polynomial else []


def _as_quotient(expr: Expr) -> tuple[Expr, Expr]:
    if "div" not in expr.ops or expr.op not in ("add", "neg", "mul", "div") or not expr.variables:
        return expr, ONE
    tops, bottoms = zip(*map(_as_quotient, expr.args), strict=True)
    match expr.op:
        case "neg":
            return -tops[0], bottoms[0]
        case "mul":
            return mul(tops), mul(bottoms)
        case "div":
            return tops[0] * bottoms[1], bottoms[0] * tops[1]
    return add(mul([top, *bottoms[:i], *bottoms[i + 1 :]]) for i, top in enumerate(tops)), mul(bottoms)


def _preimages(node: Expr, arg: Expr, y: Expr) -> list[Expr]:
    """Values of `arg`, one of the node's arguments, at which the node may equal `y`."""
    others, first = [other for other in node.args if other is not arg], node.args[0] is arg
    match node.op:
        case "add":
            return [y - add(others)]
        case "neg":
            return [-y]
        case "mul":
            return [y if y == ZERO else y / mul(others)]
        case "div":
            return [y if y == ZERO else y * others[0]] if first else [others[0] / y]
        case "pow":
            return _bases(y, others[0]) if first else [call("log", y) / call("log", others[0])]
        case "sqrt":
            return [y**2]
        case "abs":
            return both_signs(y)
        case "min" | "max" | "floor" | "ceil" | "sign":
            return [y]
        case "sin":
            return [call("asin", y), PI - call("asin", y)]
        case "cos":
            return both_signs(call("acos", y))
        case "sinh":
            return [call("log", y + call("sqrt", y**2 + 1))]
        case "cosh":
            return both_signs(call("log", y + call("sqrt", y**2 - 1)))
        case "tanh":
            return [call("log", (1 + y) / (1 - y)) / 2]
    return [call(_INVERSES[node.op], y)] if node.op in _INVERSES else []


def _bases(y: Expr, exponent: Expr) -> list[Expr]:
    number = exponent.rational
    if y == ZERO:
        return [ZERO]
    if not number:
        return [y ** (1 / exponent)]
    if number.numerator % 2 and number.denominator == 1:
        return [odd_root(y, number)]
    root = call("sqrt", y) if number == 2 else y ** term(Fraction(1) / number)
    return both_signs(root) if number.denominator == 1 else [root]
