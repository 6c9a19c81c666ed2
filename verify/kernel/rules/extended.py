"""Rules for terms that may be infinite. No fact can state them, since no variable takes an infinite value.

Most rules of analysis add a hypothesis `node <= value`, `node == value` or `node >= value`, which also says
that the node is defined. A value is `oo`, `-oo` or a finite term, which may be `node + 0`.
"""

from __future__ import annotations

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.domain import conditions
from verify.claims.domain import defined as definedness
from verify.claims.expr import (
    CONNECTIVES,
    FALSE,
    INFINITY,
    RELATIONS,
    TRUE,
    add,
    all_of,
    call,
    compare,
    finite,
    fresh,
    is_infinite,
)

from ..errors import Rejected
from ..evaluation import compare_with_infinity
from .base import Point, Scalar, Term, Variable, is_stated, rewritten, rule
from .quantifiers import opened


def has_value(node: Expr, value: Expr, relation: str = "==") -> Expr:
    return call(relation, node, finite(value))


def require_kind(node: Expr, *ops: str) -> None:
    if node.op not in ops or (node.op == "seq_limit" and node.args[2] != INFINITY):
        raise Rejected(f"{node!s:.200} is not of a kind that the rule is about")
    if node.op in ("sum", "series") and not (node.args[2].is_integer and node.args[3] != -INFINITY):
        raise Rejected(f"{node!s:.200} does not run upwards from an integer")


def new_variable(goal: Claim, node: Expr, *others: Expr) -> Expr:
    """To stand for the one that `node` binds."""
    return fresh(node.args[1].value, [*goal.formulas, node, *others], node.args[1].sort)


def body_at(node: Expr, point: Expr) -> Expr:
    return finite(tidied(node.args[0].substitute({node.args[1]: point})))


def total(values: list[Expr]) -> Expr:
    """A sum in the extended reals."""
    infinite = {value for value in values if is_infinite(value)}
    if len(infinite) > 1:
        raise Rejected("oo - oo has no value")
    return infinite.pop() if infinite else add(map(finite, values))


def bounded(node: Expr, relation: str, value: Expr) -> Expr:
    """What follows from comparing `node` with something of this value. Being below oo says nothing."""
    if relation not in ("<=", "==", ">=") or (relation, value) in (("<=", INFINITY), (">=", -INFINITY)):
        raise Rejected("the comparison says nothing")
    return has_value(node, value, "==" if is_infinite(value) else relation)


@rule("Use the value of {node}, which may be infinite.")
def infinities(goal: Claim, node: Scalar, values: tuple[Point, ...] = ()) -> list[Claim]:
    """Put in its value, if one is given; or else take in turn that it is finite, oo and -oo."""
    if not node.may_be_infinite or len(values) > 1:
        raise Rejected(f"{node!s:.200} cannot be infinite")
    for value in values:
        after = goal if is_infinite(value) else rewritten(goal, node, value)
        return [goal.showing(has_value(node, value)), _settled(after, node, finite(value))]
    cases = (_settled(goal, node, value) for value in (finite(node), INFINITY, -INFINITY))
    is_ = (call("defined", node), has_value(node, INFINITY), has_value(node, -INFINITY))
    return [goal.showing(call("==", node, node)), *map(Claim.assuming, cases, is_)]


def _settled(goal: Claim, node: Expr, value: Expr) -> Claim:
    """With `value` for `node` as a whole side, and each comparison with infinity worked out that can be."""

    def is_undefined(expr: Expr) -> bool:
        return is_infinite(value) and canonical(compare(node, "==", node)) in map(canonical, conditions(expr))

    def settled(formula: Expr) -> Expr:
        if formula.op in CONNECTIVES:
            return formula.with_args(map(settled, formula.args))
        if formula.op == "defined" and is_undefined(finite(formula.args[0])):
            return FALSE
        if formula.op not in RELATIONS:
            return formula
        left, right = sides = [value if canonical(side) == canonical(node) else side for side in formula.args]
        if not any(map(is_infinite, sides)) or any(side.may_be_infinite for side in sides):
            return formula.with_args(sides)
        truth = TRUE if compare_with_infinity(left, formula.op, right) else FALSE
        return all_of([*(call("==", s, s) for s in sides if not is_infinite(s) and definedness(s)), truth])

    *given, show = (FALSE if is_undefined(formula) else settled(formula) for formula in goal.formulas)
    return Claim(tuple(dict.fromkeys(formula for formula in given if formula != TRUE)), show)


@rule("Bound {node} by its term at {point}, and by {bound}.")
def supremum(
    goal: Claim, node: Scalar, point: Term, bound: Point, along: tuple[tuple[Variable, Point], ...] = ()
) -> list[Claim]:
    """A `sup` or an `inf` lies between its term at a point in its range, and a `bound` on all its terms.

    With `along` = (n, value), the point depends on an integer n >= 1, and the terms there tend to the value.
    """
    require_kind(node, "sup", "inf")
    below, above, far = ("<=", ">=", INFINITY) if node.op == "sup" else (">=", "<=", -INFINITY)
    guards, reached = opened(node, point)
    at_the_point, needed = goal, [*definedness(point), *guards]
    for n, value in along:
        if n.op != "int" or len(along) > 1 or any(n.value in e.names for e in (*goal.formulas, node, value)):
            raise Rejected(f"{n} is not a new integer variable")
        at_the_point, tending = goal.assuming(compare(n, ">=", 1)), call("seq_limit", reached, n, INFINITY)
    subgoals = [*map(at_the_point.showing, needed), *(goal.showing(has_value(tending, v)) for _, v in along)]
    guards, each = opened(node, new_variable(goal, node, bound))
    found = [has_value(node, along[0][1] if along else reached, above)]
    if bound != far:
        subgoals += [*map(goal.showing, definedness(finite(bound)))]
        subgoals.append(goal.assuming(*guards).showing(compare(each, below, bound)))
        found.append(has_value(node, bound, below))
    elif not is_stated(goal, call("==", node, node)):
        subgoals += map(goal.assuming(*guards).showing, definedness(finite(each)))
    return [*subgoals, goal.assuming(*found)]
