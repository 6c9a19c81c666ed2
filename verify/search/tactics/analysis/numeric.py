"""Integrals, series, limits and suprema in floats, at many points at once. A vector has one entry."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np

from verify.claims import Expr
from verify.claims.expr import RELATIONS, is_infinite
from verify.claims.reading.meanings import meaning
from verify.kernel import Rejected

from ...counterexamples.floats import OPERATIONS, TINY, number

_AS_NUMBERS: dict[str, Any] = {
    "dot": np.multiply,
    "norm": np.abs,
    "sqrt": np.sqrt,
    "indicator": lambda slack: 1.0 * (slack >= 0),
}
_TOTALS: dict[str, Any] = {"sum": np.sum, "prod": np.prod, "forall_in": np.min, "exists_in": np.max}
_MAX_CELLS, _HUGE, _ROUNDING = 3_000_000, 1e7, 1e-9
_SOME = np.array([0, 0.5, -0.5, 1, -1, 2, -2, 0.1, -0.1, 7, -7, 40, -40])


class Numbers:
    """Each binder adds a first axis. A formula's value is its slack, and a map's is a `fun`.

    A second estimate that is `fine` shows how large the error of the first is.
    """

    def __init__(self, values: Mapping[Expr, Any], shape: tuple[int, ...], fine: bool) -> None:
        self._values, self._shape, self._fine = values, shape, fine

    def _at(self, x: Expr, points: Any) -> Numbers:
        """With `x` at these points, whose first axis is new."""
        points = points.reshape(-1, *[1] * len(self._shape)) if points.ndim == 1 else points
        if len(points) * np.prod(self._shape) > _MAX_CELLS:
            raise Rejected("the binders nest too deeply for floats")
        return Numbers({**self._values, x: points}, (len(points), *self._shape), self._fine)

    def full(self, expr: Expr) -> Any:
        return np.broadcast_to(self.of(expr), self._shape)

    def of(self, expr: Expr) -> Any:
        op, args = expr.op, expr.args
        if expr.rational is not None:
            return number(expr.rational)
        if expr.is_variable or op in ("oo", "zero"):
            return self._values[expr] if expr.is_variable else np.float64(np.inf if op == "oo" else 0)
        if op in ("index", "apply", "grad") and len(args) == 2:
            return self._applied(expr)
        if expr.is_binder:
            return self._binder(expr)
        if op in ("continuous", "differentiable"):
            return 1.0
        if op in RELATIONS:
            return _slack(op, *map(self.of, args))
        if op in ("implies", "defined"):
            first = self.of(args[0])
            return (
                np.where(first >= 0, self.of(args[-1]), 1)
                if op == "implies"
                else 2.0 * np.isfinite(first) - 1
            )
        if function := _AS_NUMBERS.get(op) or OPERATIONS.get(op):
            values = [
                np.where(np.isinf(v), np.nan, v) if a.may_be_infinite else v
                for a in args
                for v in [self.of(a)]
            ]
            return reduce(function, values) if len(args) > 2 and op != "piecewise" else function(*values)
        if (spelt := meaning(expr)) is None:
            raise Rejected(f"floats cannot evaluate {op}")
        return self.of(spelt)

    def _applied(self, node: Expr) -> Any:
        head, point = node.args[0], self.of(node.args[1])
        if (f := self._values.get(head, head)).op != "fun":
            raise Rejected("it is not a map of one argument")

        def at(step: float) -> Any:
            return Numbers({**self._values, f.args[1]: point + step}, self._shape, self._fine).of(f.args[0])

        step = 1e-5 if self._fine else 1e-4
        return (at(step) - at(-step)) / (2 * step) if node.op == "grad" else at(0)

    def _binder(self, node: Expr) -> Any:
        op, (body, x, *rest) = node.op, node.args
        if op in ("forall", "exists"):
            inside, side = (
                self._at(x, _SOME if x.op != "int" else np.arange(-9.0, 30)),
                1 if op == "forall" else -1,
            )
            return side * np.where(inside.full(rest[0]) >= 0, side * inside.full(body), 1).min(axis=0)
        if op in ("sup", "inf"):
            return self._extreme(node)
        ends = [self.full(end) for end in rest]
        if op == "integral":
            return self._integral(body, x, *ends)
        length = 320 if self._fine else 80
        if op == "seq_limit" or (op == "limit" and rest[0].op == "oo"):
            return _limit(*self._at(x, np.array([length // 16 + 1.0, length // 4, length + 1])).full(body))
        if op not in ("series", "sum", "prod", "forall_in", "exists_in") or is_infinite(rest[0]):
            raise Rejected(f"floats cannot evaluate {op}")
        count = np.nanmax(ends[1] - ends[0], initial=0) + 1
        steps = np.arange(length // (1 + 7 * node.is_formula) if is_infinite(rest[1]) else min(count, 1000))
        k = np.ceil(ends[0]) + steps.reshape(-1, *[1] * len(self._shape))
        terms = np.where(
            k <= ends[1], self._at(x, k).full(body), {"prod": 1, "forall_in": 1, "exists_in": -1}.get(op, 0)
        )
        if op == "series":
            return _limit(*np.cumsum(terms, axis=0)[[length // 16, length // 4, -1]])
        total = _TOTALS[op](terms, axis=0)
        return total if is_infinite(rest[1]) else np.where(ends[1] - ends[0] < 1000, total, np.nan)

    def _integral(self, body: Expr, x: Expr, a: Any, b: Any) -> Any:
        """By the double-exponential rules."""
        step = 1 / 48 if self._fine else 1 / 14
        t = np.arange(-3 + step / 3, 3, step).reshape(-1, *[1] * len(self._shape))
        u, slope = np.pi / 2 * np.sinh(t), np.pi / 2 * np.cosh(t) * step
        if np.isinf(a).all() and np.isinf(b).all():
            points, weights = np.sinh(u) + 0 * self.full(Expr("pi")), np.sign(b) * np.cosh(u) * slope
        elif np.isinf(a).all() or np.isinf(b).all():
            end, far, sign = (a, b, 1) if np.isinf(b).all() else (b, a, -1)
            points, weights = end + np.sign(far) * np.exp(u), sign * np.sign(far) * np.exp(u) * slope
        else:
            points, weights = a + (b - a) / (1 + np.exp(-2 * u)), (b - a) / 2 / np.cosh(u) ** 2 * slope
        terms = self._at(x, points).full(body) * weights
        terms = np.where((weights == 0) | (~np.isfinite(terms) & (abs(t) > 1.6)), 0, terms)
        inner = (np.where(abs(t) < reach, terms, 0).sum(axis=0) for reach in (2, 2.5, 3))
        return _limit(*inner)

    def _extreme(self, node: Expr) -> Any:
        """On a grid, and then on finer ones around the best point."""
        (body, x, guard), side = node.args, 1 if node.op == "sup" else -1
        sizes = np.geomspace(1e-4, 1e10, 120 if self._fine else 50)
        points = np.concatenate([-sizes[::-1], [0], sizes]).reshape(-1, *[1] * len(self._shape)) + np.zeros(
            self._shape
        )
        for _ in range(7 if self._fine else 5):
            points = np.round(points) if x.op == "int" else points
            inside = self._at(x, points)
            values = np.where(inside.full(guard) >= 0, side * inside.full(body), -np.inf)
            best = np.nan_to_num(values, nan=-np.inf, neginf=-np.inf).argmax(axis=0)[None]
            low, mid, high = (
                np.take_along_axis(points, np.clip(best + n, 0, len(points) - 1), 0)[0] for n in (-1, 0, 1)
            )
            top = np.take_along_axis(values, best, 0)[0]
            points = np.concatenate([np.linspace(low, mid, 6)[:-1], np.linspace(mid, high, 6)])
        return side * np.where(top > _HUGE, np.inf, np.where(top == -np.inf, np.nan, top))


def _limit(early: Any, later: Any, last: Any) -> Any:
    """Infinite if the steps between three estimates do not shrink."""
    grows = ((last - later) * np.sign(later - early) > 0.85 * abs(later - early)) & (
        abs(last - later) > 0.02 * abs(last)
    )
    return np.where(grows & (abs(last) > abs(later)), np.copysign(np.inf, last), last)


def _slack(op: str, left: Any, right: Any) -> Any:
    """Relative to the sides, and 0 where they differ only by rounding."""
    gap = np.where(
        np.isinf(left) | np.isinf(right),
        np.sign(right - left),
        (right - left) / (abs(left) + abs(right) + 1e-3),
    )
    gap = np.where((left == right) | (abs(gap) < _ROUNDING), 0, gap)
    slack = {"<": gap, ">": -gap, "=": -abs(gap), "!": abs(gap)}[op[0]]
    return slack - TINY * (op in ("<", ">", "!="))
