"""Replace derivatives by formulas that floats can evaluate."""

from __future__ import annotations

from verify.claims import Expr
from verify.kernel.calculus import derivative


def explicit(expr: Expr) -> Expr:
    """`expr` with each derivative worked out, which is right where the function is smooth."""
    if "diff" not in expr.ops:
        return expr
    expr = expr.with_args(map(explicit, expr.args))
    if expr.op != "diff":
        return expr
    body, x, point = expr.args
    return derivative(body, x).substitute({x: point})
