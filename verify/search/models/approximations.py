"""Rough values of limits, series, integrals and suprema, as terms that floats can evaluate."""

from __future__ import annotations

import math
from fractions import Fraction

from verify.claims import Expr
from verify.claims.expr import INFINITY, add, call, compare, is_infinite, term

#: What stands for infinity.
HUGE = term(10) ** 30
_NO_VALUE = call("div", 1, 0)
_TERMS, _NODES = 24, 14
_GRID = sorted({s * Fraction(k, 4) for s in (1, -1) for k in (*range(9), 10, 12, 16, 24, 40, 400, 10**6)})


def _at(body: Expr, x: Expr, value: Expr | Fraction | int) -> Expr:
    return body.substitute({x: term(value)})


def _unless_it_diverges(value: Expr, growth: Expr, least: Fraction) -> Expr:
    return call("piecewise", HUGE * call("sign", growth), compare(call("abs", growth), ">", least), value)


def limit(body: Expr, n: Expr) -> Expr:
    near, far, following = (_at(body, n, k) for k in (2**26, 2**52 - 2, 2**52 - 1))
    tamed = call("max", -HUGE, call("min", far, HUGE))
    value = _unless_it_diverges(
        call("floor", 2**16 * tamed + Fraction(1, 2)) / 2**16, far - near, Fraction(1, 4)
    )
    swing = call("abs", tamed - call("max", -HUGE, call("min", following, HUGE)))
    return call("piecewise", value, compare(swing, "<=", (1 + call("abs", tamed)) / 1000), _NO_VALUE)


def series(body: Expr, k: Expr, first: Expr) -> Expr:
    """The first terms, and for the rest an integral of the mean of two neighbours."""
    start = call("ceil", first) + _TERMS
    tail = (
        (_at(body, k, start + a + (b - a) // 2) + _at(body, k, start + a + (b - a) // 2 - 1))
        * Fraction(b - a, 2)
        for a, b in ((0, 2), (2, 8), *((2**j, 2 ** (j + 1)) for j in range(3, 12)))
    )
    head = (_at(body, k, start - _TERMS + j) for j in range(_TERMS))
    growth = 2**30 * (_at(body, k, 2**30) + _at(body, k, 2**30 + 1))
    return _unless_it_diverges(add([*head, *tail]), growth, Fraction(1, 100))


def integral(body: Expr, x: Expr, first: Expr, last: Expr) -> Expr:
    """By the double exponential rule."""
    parts = []
    for k in range(-_NODES, _NODES + 1):
        step = 2.9 / _NODES
        u, speed = math.pi / 2 * math.sinh(k * step), step * math.pi / 2 * math.cosh(k * step)
        if is_infinite(first) and is_infinite(last):
            sign = 1 if last == INFINITY else -1
            place, weight = (
                term(Fraction(math.sinh(u / 3) * 2)),
                term(Fraction(sign * speed * math.cosh(u / 3) * 2 / 3)),
            )
        elif is_infinite(first) or is_infinite(last):
            end, far = (first, last) if is_infinite(last) else (last, first)
            place = end + Fraction(math.exp(u) * (1 if far == INFINITY else -1))
            weight = term(
                Fraction(speed * math.exp(u) * (1 if last == INFINITY or first == -INFINITY else -1))
            )
        else:
            place = first + (last - first) * Fraction(1 / (1 + math.exp(-2 * u)))
            weight = (last - first) * Fraction(speed / (2 * math.cosh(u) ** 2))
        parts.append(weight * _at(body, x, place))
    return add(parts)


def extreme(op: str, body: Expr, x: Expr, guard: Expr) -> Expr:
    """Over a grid, and the ends that the guard names."""
    sides = (side for node in guard.subterms if node.op in ("<=", ">=") for side in node.args)
    points = [*map(term, _GRID), *(side for side in sides if x not in side.variables)]
    outside = -HUGE if op == "sup" else HUGE
    values = (
        _at(call("piecewise", body, guard, outside), x, p) for p in points if p.is_integer or x.op != "int"
    )
    return call("max" if op == "sup" else "min", *values)
