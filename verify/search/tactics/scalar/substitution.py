"""Changes of variable that leave the conclusion with fewer variables."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, call, compare, fresh
from verify.claims.operators import scalar
from verify.search.goal import Goal
from verify.search.plans import BY_Z3, EVIDENT, OPEN, By, Open, having
from verify.search.solving import zeros

from . import connectives, facts, polynomial

_FUNCTIONS = {"pow", *(entry.name for entry in scalar.ENTRIES)} - {"abs", "sign", "floor", "ceil"}
_DIRECTLY = Open(0, (connectives.definedness, connectives.evident, polynomial.direct))
_BY_FACTS = (*_DIRECTLY.tactics, facts.basic)


def fewer_variables(goal: Goal) -> Iterator[By]:
    """Name a function's argument, outside which some of its variables do not occur."""
    if not goal.is_inequality or goal.is_algebraic:
        return
    name = fresh("z", goal.claim.formulas)
    for meaning in reversed(_arguments(goal)):
        if len(goal.show.replace(meaning, name).variables) < len(goal.show.variables):
            put = By("replace", meaning, name, then=(EVIDENT, OPEN))
            yield By("define", name, meaning, then=having(_signed(goal, name, meaning), put, _DIRECTLY))


def _signed(goal: Goal, name: Expr, meaning: Expr) -> list[Expr]:
    """What is evident about the new variable's place relative to 0 and 1."""
    found = []
    for pivot in (ZERO, ONE):
        ops = [op for op in (">", "<", ">=", "<=") if goal.is_evident(compare(meaning, op, pivot))]
        found += [compare(name, op, pivot) for op in ops[:1]]
    return found


def _arguments(goal: Goal) -> list[Expr]:
    found = (node.args[0] for node in goal.show.subterms if node.op in _FUNCTIONS)
    return [u for u in dict.fromkeys(found) if len(u.variables) > 1]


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


def logarithmic(goal: Goal) -> Iterator[By]:
    """Measure a lone variable by its log, which brings features at 1e20 within reach of bisection."""
    if not goal.is_inequality or len(goal.show.variables) != 1:
        return
    (x,) = goal.show.variables
    name, meaning = fresh("z", goal.claim.formulas), call("log", x)
    bounds = [b for b in goal.bounds(x) if not b.value.variables and goal.is_evident(compare(b.value, ">"))]
    if meaning in goal.show.subterms and all(bound.above for bound in bounds):
        known = [b._replace(value=call("log", b.value)).formula(name) for b in bounds]
        put = By(
            "replace",
            x,
            call("exp", name),
            then=(Open(0, _BY_FACTS), By("restate", tuple(known), then=Open(1))),
        )
        yield By("define", name, meaning, then=having(known, put, Open(0, _BY_FACTS)))
