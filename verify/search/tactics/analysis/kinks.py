"""The branches of a term with kinks, and the points at which it changes from one to another."""

from __future__ import annotations

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, call, compare, negate
from verify.kernel import Rejected

from ...solving import solutions, zeros
from ...terms import ORDERS, is_elementary
from .work import Work


def kink(body: Expr, x: Expr) -> tuple[Expr, Expr, Expr] | None:
    """A comparison in `x`, with the body where it holds and where it does not."""
    for node in (node for node in body.subterms if x in node.variables):
        match node.op, node.args:
            case "abs", [u]:
                condition, then, otherwise = compare(u, ">="), u, -u
            case "sign", [u]:
                condition, then, otherwise = compare(u, ">"), ONE, -ONE
            case "min" | "max", [u, *rest]:
                then, otherwise = u, rest[0] if len(rest) == 1 else call(node.op, *rest)
                condition = compare(u, "<=" if node.op == "min" else ">=", otherwise)
            case "indicator", [condition]:
                then, otherwise = ONE, ZERO
            case "piecewise", [then, condition, *rest]:
                otherwise = rest[0] if len(rest) == 1 else call("piecewise", *rest)
            case _:
                continue
        return condition, body.replace(node, then), body.replace(node, otherwise)
    return None


def without_kinks(inner: Work, body: Expr, x: Expr) -> tuple[Expr, Expr | None]:
    """The body on the branches that it seems to keep to, and the first condition that changes."""
    while found := kink(body, x):
        condition, then, otherwise = found
        weak = negate(condition)
        weak = call(weak.op + "=", *weak.args) if weak.op in ("<", ">") else weak
        if not is_elementary(condition) or not (inner.seems(condition) or inner.seems(weak)):
            return body, condition
        body = then if inner.seems(condition) else otherwise
    return body, None


def crossings(inner: Work, condition: Expr, x: Expr) -> list[Expr]:
    """Values of `x` at which the sides of a comparison in `condition` may meet."""
    found: list[Expr] = []
    for relation in (n for n in condition.subterms if n.op in (*ORDERS, "==", "!=") and x in n.variables):
        if relation.args[0].is_scalar:
            gap = relation.args[0] - relation.args[1]
            try:
                algebra = inner.algebra(gap)
                found += zeros(algebra, algebra.normal(gap), x) or solutions(gap, x)
            except Rejected:
                continue
    return list(dict.fromkeys(found))
