"""Bound a part by a number, or by a multiple of another part, and prove that bound on its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, compare, term
from verify.search.plans import OPEN, By
from verify.search.products import Product

from .constants import beyond, rough_extreme
from .goal import Inequality, Place, weight
from .steps import Bound, Move, after, if_true, may_hold

_MOST_TERMS, _MOST_LOGS = 9, 4
_FUNCTIONS = ("log", "exp", "pow", "sqrt", "add", "tanh", "sinh", "cosh", "atan", "sin", "floor", "ceil")


def by_numbers(goal: Inequality) -> Iterator[Move]:
    for place in goal.places:
        if place.path and place.node.op != "neg":
            yield from _bounded(goal, place, ONE)


def into_neighbours(goal: Inequality) -> Iterator[Move]:
    """A term of a sum against another, as in T + 1 <= 2*T, or a loss against its share of a budget."""
    for parent in (place for place in goal.places if place.node.op == "add"):
        depth = len(parent.path)
        terms = [p for p in goal.places if len(p.path) == depth + 1 and p.path[:depth] == parent.path]
        terms = [p for p in terms if p.side == parent.side]
        for mine, other in permutations(terms[:_MOST_TERMS], 2):
            unit = goal.products.product(other.node)._replace(coefficient=ONE.value)
            if any(base.variables for base, _ in unit.powers):
                yield from _bounded(goal, mine, unit.expr)


def against_logs(goal: Inequality) -> Iterator[Move]:
    """One log against another, as log(n*log(n)) <= 2*log(n)."""
    logs = [node for node in goal.show.subterms if node.op == "log" and node.variables]
    for node, unit in permutations(logs[:_MOST_LOGS], 2):
        places = goal.occurrences(node) or []
        if len({place.above for place in places}) == 1 and node not in unit.subterms:
            yield from _bounded(goal, places[0], unit, places[1:])


def against_factors(goal: Inequality) -> Iterator[Move]:
    """A function against a factor elsewhere in the same variables, as log(T) <= sqrt(T)."""
    factors = {Product(ONE.value, ((b, n),)): None for t in goal.terms for b, n in t.powers if b.variables}
    units = [u for f in factors for u in (f.expr, goal.products.over(Product(ONE.value), f).expr)]
    for place in (place for place in goal.places if place.path and place.node.op in _FUNCTIONS):
        own = {*place.node.variables}
        for unit in dict.fromkeys([*units, *(x for x in place.node.variables if x.is_scalar)]):
            if place.node not in unit.subterms and own >= {*unit.variables}:
                yield from (move._replace(rank=move.rank + 2) for move in _bounded(goal, place, unit))


def _bounded(goal: Inequality, place: Place, unit: Expr, twins: Sequence[Place] = ()) -> Iterator[Move]:
    """The move that puts a multiple of `unit` at the place and its twins, if the known points allow one."""
    if unit != ONE and goal.sampled_side(unit) <= 0:
        return
    ratio, op = place.node / unit, "<=" if place.above else ">="
    rough = rough_extreme(goal, ratio, place.above)
    if rough is None or (unit != ONE and not rough):
        return
    hopeful = term(rough.limit_denominator(10**6)) * unit
    if not _leaves_room(goal, place, hopeful):
        return
    lemma, rest = (
        goal.cost(compare(place.node, op, hopeful)),
        goal.cost(after(goal.show, (Bound(p, hopeful, OPEN) for p in (place, *twins)))),
    )
    if not rough and goal.products.sign(place.node) <= {0, -1 if place.above else 1}:
        lemma = 0
    if max(lemma, rest) < goal.own_cost - 0.3:
        yield Move(rest + lemma / 2, partial(_worked_out, goal, place, unit, twins))


def _leaves_room(goal: Inequality, place: Place, value: Expr) -> bool:
    """The value is only near the extreme, so the claim may fail by a little."""
    eased = value * (1 + term(1 if place.above == (goal.sampled_side(value) < 0) else -1) / 10**4)
    return may_hold(goal, place.put(goal.show, eased))


def _worked_out(goal: Inequality, place: Place, unit: Expr, twins: Sequence[Place]) -> By | None:
    ratio = goal.products.simplified(place.node / unit)
    exact, loose = beyond(goal, ratio, place.above)
    is_plain = exact is not None and (
        exact.rational in (0, 1, -1) or (exact.rational and _is_algebraic(ratio))
    )
    for number in filter(None, [exact, *loose] if is_plain else [*loose[:2], exact, *loose[2:]]):
        bounds = [Bound(p, ZERO if number == ZERO else number * unit, OPEN) for p in (place, *twins)]
        if (plan := if_true(goal, bounds)) and _survives(goal, after(goal.show, bounds)):
            return plan
    return None


def _survives(goal: Inequality, show: Expr) -> bool:
    return goal.probe.survives(show) or (goal.strict and goal.probe.survives(Expr(show.op + "=", show.args)))


def _is_algebraic(expr: Expr) -> bool:
    return all(
        n.op not in ("exp", "log") and (n.op != "pow" or not n.args[1].variables)
        for n in expr.subterms
        if weight(n)
    )
