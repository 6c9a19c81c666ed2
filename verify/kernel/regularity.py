"""When the form of a term, and what is stated of its functions, make it measurable or continuous."""

from __future__ import annotations

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import INFINITY, compare, conjuncts
from verify.claims.operators import ELEMENTARY

from .calculus import keeps_continuity
from .errors import Rejected

#: What may be stated of f to make `f(u)`, or `grad(f, u)`, continuous in u.
_CONTINUOUS = {
    "apply": ("continuous", "differentiable", "convex", "strongly_convex", "smooth", "lipschitz"),
    "grad": ("smooth",),
}
_BOREL = (*_CONTINUOUS["apply"], "increasing", "decreasing")
_PLAIN = ELEMENTARY - {"diff", "limit"} | {"indicator"}


def _has(goal: Claim, f: Expr, properties: tuple[str, ...]) -> bool:
    stated = (part for formula in goal.given for part in conjuncts(formula))
    return any(part.op in properties and part.args[0] == f for part in stated)


def continuity(goal: Claim, expr: Expr, *moving: Expr) -> list[Expr]:
    """Conditions that make `expr` continuous at a point of its domain, in the new variables `moving`."""
    found = []
    for node, x in ((node, x) for node in expr.subterms for x in moving if x in node.variables):
        if node.op == "pow" and x in node.args[1].variables:
            found.append(compare(node.args[0], ">"))
        elif not (
            keeps_continuity(node, x)
            or (node.args and _has(goal, node.args[0], _CONTINUOUS.get(node.op, ())))
        ):
            raise Rejected(f"{node!s:.200} is not known to be continuous")
    return found


def is_measurable(goal: Claim, expr: Expr, x: Expr, ends: tuple[Expr, ...]) -> bool:
    """In the new variable `x`, between the ends. An abstract function need not be."""
    if x not in expr.variables or expr.ops <= _PLAIN:
        return True
    stated = (part for formula in goal.given for part in conjuncts(formula))
    known = (part.args[0] if part.op == "defined" else part for part in stated)
    integrals = {canonical(node) for part in known for node in part.subterms if node.op == "integral"}
    if any(canonical(Expr("integral", (expr, x, *r))) in integrals for r in (ends, (-INFINITY, INFINITY))):
        return True
    is_borel = expr.op in ("apply", "grad") and _has(goal, expr.args[0], _BOREL)
    is_plain = (expr.op in _PLAIN and not expr.is_binder) or expr.op == "index"
    return (is_borel or is_plain) and all(is_measurable(goal, arg, x, ends) for arg in expr.args)
