"""Replace abs, min, max, sign, floor and ceil by their values, case by case."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import call, compare, term
from verify.search.goal import Goal
from verify.search.plans import EVIDENT, OPEN, By

KINKS = ("abs", "min", "max", "sign", "floor", "ceil")
_FEW_STEPS = 12


def split(goal: Goal) -> Iterator[By]:
    for node in goal.nodes:
        if node.op in KINKS and node.variables and (plan := at(goal, node)):
            yield plan
            return


def at(goal: Goal, node: Expr) -> By | None:
    def put(value: Expr | int) -> By:
        return _put(goal, node, term(value))

    match node.op, node.args:
        case "abs", [u]:
            return _either(goal, compare(u, ">="), put(u), put(-u))
        case "min" | "max", [u, v, *rest]:
            first, second = (put(call(node.op, kept, *rest) if rest else kept) for kept in (u, v))
            return _either(goal, compare(u, ">=" if node.op == "max" else "<=", v), first, second)
        case "sign", [u]:
            return _either(goal, compare(u, ">"), put(1), _either(goal, compare(u, "<"), put(-1), put(0)))
    value = goal.algebra.normal(node).constant
    return _halved(goal, node.args[0]) if value is None else put(int(value))


def _put(goal: Goal, node: Expr, value: Expr) -> By:
    """If the goal seems true with this value everywhere, forget the case that led to it."""
    general = not goal.is_algebraic and all(node not in f.subterms for f in goal.given)
    forget = general and goal.plausible(goal.show.replace(node, value))
    then = By("restate", goal.claim.given) if forget else OPEN
    return By("replace", node, value, then=(EVIDENT, then), commit=True)


def _either(goal: Goal, condition: Expr, then: By, otherwise: By) -> By:
    if goal.is_evident(condition):
        return then
    left, right = condition.args
    if goal.is_evident(compare(left, "<=" if condition.op[0] == ">" else ">=", right)):
        return otherwise
    return By("cases", condition, then=(then, otherwise), commit=True)


def _halved(goal: Goal, u: Expr) -> By | None:
    """Split the range of a floor's argument at an integer, if it holds only a few."""
    lo, hi = goal.range(u)
    if not hi - lo < _FEW_STEPS:
        return None
    middle = int((lo // 1 + hi // 1 + 1) // 2)
    options = (compare(u, op, middle) for op in ("<", "<="))
    return next((By("cases", c, commit=True) for c in options if goal.algebra.truth(c) is None), None)
