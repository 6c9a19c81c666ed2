"""Where an expression is defined, as explicit formulas."""

from __future__ import annotations

from functools import lru_cache

from .expr import Expr, all_of, any_of, call, compare

#: Whether these are defined cannot be read off their arguments.
OPAQUE = frozenset({"piecewise", "diff", "limit", "sum"})


def conditions(expr: Expr) -> list[Expr]:
    """Formulas that all hold exactly where `expr` is defined. Each is defined once the earlier ones hold."""
    return list(dict.fromkeys(condition for node in expr.subterms for condition in own_conditions(node)))


@lru_cache(maxsize=20_000)
def own_conditions(node: Expr) -> list[Expr]:
    """What `node` needs once its arguments are defined. An opaque node needs `node == node`."""
    if node.rational is not None:
        return []
    match node.op, node.args:
        case "div", [_, denominator] if not denominator.rational:
            return [compare(denominator, "!=")]
        case "log", [x]:
            return [compare(x, ">")]
        case "sqrt", [x]:
            return [compare(x, ">=")]
        case "tan", [x]:
            return [compare(call("cos", x), "!=")]
        case "asin" | "acos", [x]:
            return [compare(x, ">=", -1), compare(x, "<=", 1)]
        case "pow", [base, exponent]:
            return _power_conditions(base, exponent)
    return [call("==", node, node)] if node.op in OPAQUE else []


def _power_conditions(base: Expr, exponent: Expr) -> list[Expr]:
    number = exponent.rational
    if number is not None and number.denominator == 1:
        return [compare(base, "!=")] if number < 0 else []
    if number is not None:
        return [compare(base, ">=" if number > 0 else ">")]
    if exponent.is_integer:
        return [any_of([compare(base, "!="), compare(exponent, ">=")])]
    at_zero = all_of([compare(base, ">="), compare(exponent, ">=")])
    whole = all_of([compare(base, "<"), compare(call("floor", exponent), "==", exponent)])
    return [any_of([compare(base, ">"), at_zero, whole])]
