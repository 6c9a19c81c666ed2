"""Bring the hypotheses to a short standard form, so that equal subgoals look equal."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import FALSE, compare
from verify.kernel import Rejected, signs
from verify.search.goal import Goal
from verify.search.plans import BY_Z3, By, Open, having
from verify.search.terms import ORDERS, linked_variables


def contradiction(goal: Goal) -> Iterator[By]:
    if goal.show != FALSE and not goal.sample.count and not goal.is_algebraic:
        yield By("absurd", then=Open(1))


def tidy(goal: Goal) -> Iterator[By]:
    stated = list(dict.fromkeys([*goal.given, *(c for f in goal.given for c in conditions(f))]))
    whole = goal.related(Claim(tuple(stated), goal.show))
    ranges = [formula for x in goal.claim.variables if x.op != "vec" for formula in _range(whole, x)]
    bounded = goal.related(Claim(tuple(ranges), goal.show))
    others = {_meaning(whole, f): f for f in reversed(stated) if not _is_redundant(bounded, f)}
    kept = [*ranges, *reversed(others.values())]
    if len(relevant := _connected(kept, goal.show)) < len(kept) and goal.sample.count:
        kept = relevant
    if set(kept) != set(goal.claim.given):
        yield By("restate", tuple(kept), commit=True)
    else:
        yield from _without_idle_variable(goal)


def _is_redundant(bounded: Goal, formula: Expr) -> bool:
    """Whether the bounds make it true wherever it is defined. Its domain conditions are listed on their own.

    An inequality also shapes normal forms, so it stays unless they can do without it.
    """
    algebra = bounded.algebra
    with suppress(Rejected):
        if formula.op in ORDERS:
            return bool(signs.verdict(algebra.sign(algebra.difference(formula)), formula.op))
        return bool(algebra.truth(formula)) and "sum" not in formula.ops
    return False


def _meaning(goal: Goal, formula: Expr) -> object:
    ratio = goal.differences.get(formula)
    if ratio is None or ratio.constant is not None:
        return formula
    return ratio / ratio.leading, signs.times(signs.ALLOWED[formula.op], signs.of_number(ratio.leading))


def _range(goal: Goal, x: Expr) -> list[Expr]:
    """The tightest rational bounds on `x`, strict where they can be."""
    numbers = {(b.above, b.value.rational) for b in goal.bounds(x) if b.value.rational is not None}
    lower, upper = ([value for above, value in numbers if above == side] for side in (True, False))
    found = []
    for op, value in (">", max(lower, default=None)), ("<", min(upper, default=None)):
        if value is not None:
            options = [compare(x, op, value), compare(x, op + "=", value)]
            if x.op == "int":
                options[0] = compare(x, op + "=", value // 1 + 1 if op == ">" else -(-value // 1) - 1)
            found += [option for option in options if goal.is_evident(option)][:1]
    return found


def _connected(formulas: list[Expr], show: Expr) -> list[Expr]:
    """Those that share variables with the conclusion, directly or through each other."""
    reached = linked_variables(show, formulas)
    return [f for f in formulas if not (reached and f.variables and reached.isdisjoint(f.variables))]


def _without_idle_variable(goal: Goal) -> Iterator[By]:
    """A real variable that only has bounds, and is not in the conclusion, says no more than that they fit."""
    for x in goal.claim.variables:
        if x.op != "var" or x in goal.show.variables:
            continue
        bounds, about = goal.bounds(x), [f for f in goal.given if x in f.variables]
        if {bound.hypothesis for bound in bounds} == set(about):
            pairs = product((b for b in bounds if b.above), (b for b in bounds if not b.above))
            fits = [compare(lo.value, "<" if lo.strict or hi.strict else "<=", hi.value) for lo, hi in pairs]
            fits = [formula for formula in fits if formula.variables]
            kept = (*(f for f in goal.given if f not in about), *fits)
            plan = having(fits, By("restate", kept), BY_Z3)
            plan.commit = bool(goal.sample.count)
            yield plan
