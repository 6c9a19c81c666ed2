"""Derivatives by table, and the conditions under which the table is right."""

from __future__ import annotations

from functools import cache
from itertools import combinations

from verify.claims import Expr, parse
from verify.claims.domain import own_conditions
from verify.claims.expr import ONE, ZERO, add, any_of, call, compare, mul, variable

from .errors import OutOfBudget, Rejected

_MAX_SIZE, _MAX_COMPARED = 50_000, 20
_U = variable("u")
#: These are analytic wherever they are defined, given that a power's exponent is a fixed integer.
_ALGEBRAIC = ("var", "int", "vec", "add", "neg", "mul", "div", "pow", "dot")


def derivative(expr: Expr, x: Expr) -> Expr:
    """The derivative in `x`. It is defined, and right, wherever `smoothness(expr, x)` holds."""

    @cache
    def d(node: Expr) -> Expr:
        if x not in node.variables:
            return ZERO
        match node.op, node.args:
            case "var" | "int", _:
                return ONE
            case "add", args:
                return add(map(d, args))
            case "neg", [u]:
                return -d(u)
            case "mul", args:
                return add(_times(d(u), *args[:i], *args[i + 1 :]) for i, u in enumerate(args))
            case "div", [u, v]:
                return _over(d(u), v) - _over(_times(d(v), u), v**2)
            case "pow", [u, v] if x in v.variables:
                return _times(node, _times(d(v), call("log", u)) + _over(_times(d(u), v), u))
            case "pow", [u, v]:
                lower = v - 1 if v.rational is None else v.rational - 1
                return ZERO if v.rational == 0 else _times(v, u**lower, d(u))
            case "min" | "max", [u, *rest]:
                v = rest[0] if len(rest) == 1 else call(node.op, *rest)
                return d((u + v + call("abs", u - v) * (1 if node.op == "max" else -1)) / 2)
            case "dot", [u, v]:
                return add(call("dot", a, b) for a, b in ((d(u), v), (d(v), u)) if a != ZERO)
            case "norm", [u]:
                return _over(d(call("dot", u, u)), 2 * node)
            case "diff", [body, bound, point]:
                return d(derivative(body, bound).substitute({bound: point}))
            case _, [u] if calculus := node.operator.calculus:
                return _times(template_at(calculus.derivative, u), d(u))
        raise Rejected(f"there is no rule for the derivative of {node.op}")

    if d(expr).size > _MAX_SIZE:
        raise OutOfBudget("the derivative is too large")
    return d(expr)


def template_at(text: str, u: Expr) -> Expr:
    """A term that a table writes in the letter u."""
    return _template(text).substitute({_U: u})


@cache
def _template(text: str) -> Expr:
    return parse(text)


def _times(*factors: Expr) -> Expr:
    return ZERO if ZERO in factors else mul(factors)


def _over(top: Expr, bottom: Expr) -> Expr:
    return ZERO if top == ZERO else top / bottom


def smoothness(expr: Expr, *moving: Expr) -> list[Expr]:
    """Conditions at a point that make `expr` defined and analytic in the `moving` variables around it.

    Under them, the table gives as many derivatives as there are entries in `moving`.
    """
    found = []
    for node in expr.subterms:
        if node.op == "diff":
            body, bound, point = node.args
            found += [condition.substitute({bound: point}) for condition in smoothness(body, bound, *moving)]
        elif any(x in node.variables for x in moving):
            found += _open_conditions(node, moving)
        elif node.may_be_infinite:
            found.append(compare(node, "==", node))  # it must be finite too
        else:
            found += own_conditions(node)
    return list(dict.fromkeys(found))


def _open_conditions(node: Expr, moving: tuple[Expr, ...]) -> list[Expr]:
    match node.op, node.args:
        case _, [u] if calculus := node.operator.calculus:
            return calculus.analytic(u)
        case "norm", _:
            return [compare(node, ">")]
        case "min" | "max", args if len(args) > _MAX_COMPARED:
            raise OutOfBudget(f"{node.op} has too many arguments to differentiate")
        case "min" | "max", args:
            return [compare(a, "!=", b) for a, b in combinations(args, 2)]
        case "pow", [u, v] if not v.is_integer or any(x in v.variables for x in moving):
            return [compare(u, ">")]
        case "pow", [u, v] if v.rational is None:
            return [any_of([compare(u, "!="), compare(v, ">=", len(moving))])]
    if node.op not in _ALGEBRAIC:
        raise Rejected(f"there is no rule for the derivative of {node.op}")
    return own_conditions(node)


def is_continuous(expr: Expr, x: Expr) -> bool:
    """Whether its form alone makes `expr` continuous in `x` on the set where it is defined."""
    return all(keeps_continuity(node, x) for node in expr.subterms if x in node.variables)


def keeps_continuity(node: Expr, x: Expr) -> bool:
    if calculus := node.operator.calculus:
        return calculus.continuous
    return node.op in (*_ALGEBRAIC, "norm", "min", "max") and not (
        node.op == "pow" and x in node.args[1].variables
    )
