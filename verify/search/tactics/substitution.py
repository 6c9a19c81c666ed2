"""Changes of variable that leave the conclusion with fewer variables."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, compare, fresh

from ..goal import Goal
from ..plans import BY_Z3, EVIDENT, OPEN, By, Open, having
from ..solving import zeros
from . import connectives, polynomial

_FUNCTIONS = (
    "exp",
    "log",
    "sqrt",
    "sin",
    "cos",
    "tan",
    "atan",
    "asin",
    "acos",
    "tanh",
    "sinh",
    "cosh",
    "pow",
)
_DIRECTLY = Open(0, (connectives.definedness, connectives.evident, polynomial.direct))


def fewer_variables(goal: Goal) -> Iterator[By]:
    if not goal.is_inequality or goal.is_algebraic:
        return
    name = fresh("z", goal.claim.formulas)
    yield from _by_occurrence(goal, name)
    for node in [node for node in goal.show.subterms if node.op in ("norm", "dot")][:1]:
        yield _naming(goal, name, node)


def _signed(goal: Goal, name: Expr, meaning: Expr) -> list[Expr]:
    """What is evident about the new variable's place relative to 0 and 1."""
    found = []
    for pivot in (ZERO, ONE):
        ops = [op for op in (">", "<", ">=", "<=") if goal.is_evident(compare(meaning, op, pivot))]
        found += [compare(name, op, pivot) for op in ops[:1]]
    return found


def _naming(goal: Goal, name: Expr, meaning: Expr) -> By:
    put = By("replace", meaning, name, then=(EVIDENT, OPEN))
    return By("define", name, meaning, then=having(_signed(goal, name, meaning), put, _DIRECTLY))


def _arguments(goal: Goal) -> list[Expr]:
    found = (node.args[0] for node in goal.show.subterms if node.op in _FUNCTIONS)
    return [u for u in dict.fromkeys(found) if len(u.variables) > 1]


def _by_occurrence(goal: Goal, name: Expr) -> Iterator[By]:
    """Name an argument outside which some of its variables do not occur."""
    for meaning in reversed(_arguments(goal)):
        if len(goal.show.replace(meaning, name).variables) < len(goal.show.variables):
            yield _naming(goal, name, meaning)


def by_solving(goal: Goal) -> Iterator[By]:
    """Name an argument and solve for one of its variables, if another one then cancels."""
    if not goal.is_inequality or goal.is_algebraic or "vec" in goal.show.ops:
        return
    name = fresh("z", goal.claim.formulas)
    for meaning in _arguments(goal)[:4]:
        known = _signed(goal, name, meaning)
        named = goal.related(goal.claim.assuming(*known))
        difference = named.algebra.normal(meaning - name)
        for x in [v for v in meaning.variables if v.op == "var" and named.linear(difference, v)][:1]:
            for value in zeros(named.algebra, difference, x):
                after = goal.related(named.claim.substitute({x: value}))
                if len(after.variables_in(after.core)) < len(goal.variables_in(goal.core)):
                    put = By("replace", x, value, then=(_DIRECTLY, OPEN))
                    yield By("define", name, meaning, then=having(known, put, BY_Z3))
