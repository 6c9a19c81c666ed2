"""The rule that compares sums term by term, which is also their linearity."""

from __future__ import annotations

from collections.abc import Callable

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import ZERO, compare, finite, fresh, zero

from ..errors import Rejected
from .base import Scalar, defined, rule

#: Operators that are linear in each of their arguments, and those that are linear in the first.
MULTILINEAR = ("neg", "mul", "dot", "matmul", "outer", "transpose", "trace", "diag")
LINEAR_IN_THE_FIRST = ("div", "entry")
_WEAK, _STRICT = ("<=", ">=", "==", "matrix<=", "matrix>="), ("<", ">")


def linearly(expr: Expr, ends: tuple[Expr, ...], put: Callable[[Expr], Expr]) -> Expr | None:
    """With `put(s)` for the sums between `ends` of which it is a linear function, if it is one.

    Of a product, the last factor that is such a function is taken. The others are constants.
    """
    if expr == ZERO or expr.op == "zero":
        return expr
    if expr.op == "sum" and [*map(canonical, expr.args[2:])] == [*map(canonical, ends)]:
        return put(expr)
    if expr.op == "add":
        parts = [part for arg in expr.args if (part := linearly(arg, ends, put)) is not None]
        return expr.with_args(parts) if len(parts) == len(expr.args) else None
    for n in reversed(range(len(expr.args) if expr.op in MULTILINEAR else expr.op in LINEAR_IN_THE_FIRST)):
        if (part := linearly(expr.args[n], ends, put)) is not None:
            return expr.with_args((*expr.args[:n], part, *expr.args[n + 1 :]))
    return None


@rule("Compare the sums term by term.")
def termwise(goal: Claim, over: tuple[Scalar, ...] = ()) -> list[Claim]:
    """Each side is a linear function of sums over one range, with coefficients that are defined.

    `over` is a new integer variable and the range's ends. Without it, they are those of a side that is a sum.
    A strict inequality needs a term, which is the first subgoal.
    """
    show = goal.show
    for side in [side for side in show.args if side.op == "sum" and not over][:1]:
        over = (fresh(side.args[1].value, goal.variables, "int"), *side.args[2:])
    if show.op not in (*_WEAK, *_STRICT) or len(over) != 3:
        raise Rejected("the conclusion does not compare sums")
    k, first, last = over
    if k.op != "int" or k.value in {v.value for v in (*goal.variables, *first.variables, *last.variables)}:
        raise Rejected(f"{k} is not a new integer variable")

    def with_(put: Callable[[Expr], Expr]) -> Expr:
        sides = [part for side in show.args if (part := linearly(side, (first, last), put)) is not None]
        if len(sides) != 2:
            raise Rejected("a side is not linear in sums over that range")
        return show.with_args(sides)

    defined(goal, first, last, with_(lambda node: zero(node.sort)))
    inside = goal.assuming(compare(first, "<=", k), compare(k, "<=", last))
    each = inside.showing(with_(lambda node: finite(node.args[0].substitute({node.args[1]: k}))))
    if show.op in _WEAK:
        return [each]
    if not first.is_integer:
        raise Rejected("the range does not start at an integer")
    return [goal.showing(compare(first, "<=", last)), each]
