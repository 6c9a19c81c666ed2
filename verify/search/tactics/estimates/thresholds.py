"""Prove a claim at the end of a variable's range, and that it only gets easier from there."""

from __future__ import annotations

from collections.abc import Container, Iterator
from contextlib import suppress
from functools import partial

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import ONE, compare, negate
from verify.kernel import Rejected
from verify.kernel.calculus import derivative, is_continuous
from verify.search.plans import BY_Z3, OPEN, By, Open
from verify.search.products import Product, total
from verify.search.terms import ORDERS

from .ends import End, ends
from .goal import Inequality, weight
from .steps import ROUTINE, Move


def from_an_end(goal: Inequality, among: Container[Expr] | None = None) -> Iterator[Move]:
    for x in (x for x in goal.show.variables if goal.is_inequality and (among is None or x in among)):
        own = [end for end in goal.remember(ends) if end.node == x and end.is_stated]
        if own and is_continuous(goal.gap, x) and len({p.above for p in goal.occurrences(x) or ()}) != 1:
            for factor, rest in _forms(goal, x):
                with suppress(Rejected):
                    yield from _anchored(goal, own, factor, rest)


def _forms(goal: Inequality, x: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The gap, divided by the positive factors in `x` of one of its terms, with or without logs."""
    products, divisors = goal.products, {Product(ONE.value): None}
    for part in goal.terms:
        moving = [pair for pair in part.powers if x in pair[0].variables and products.is_positive(pair[0])]
        for kept in (moving, [pair for pair in moving if pair[0].op != "log"]):
            divisors[Product(ONE.value, tuple(kept))] = None
    for divisor in divisors:
        yield divisor.expr, total(products.collected(products.over(part, divisor) for part in goal.terms))


def _anchored(goal: Inequality, own: list[End], factor: Expr, rest: Expr) -> Iterator[Move]:
    x = own[0].node
    slope = derivative(rest, x)
    side = goal.sampled_side(slope)
    for end in (end for end in own if side == (-1 if end.upper else 1)):
        start = compare(rest.substitute({x: end.value}), ">=")
        steep = goal.strict and not goal.plausible(goal.ordered(start.args[0]))
        if not goal.plausible(start) or (steep and len(end.hypothesis.op) > 1):
            continue
        region = [
            compare(x, "<" if e.upper else ">", e.value) for e in own if e == end or e.upper != end.upper
        ]
        costs = goal.cost(compare(slope, ">=")), goal.cost(start)
        # Two terms can be peeled instead. With more, a threshold has no other way.
        harder = costs[0] >= goal.own_cost and not (_is_threshold(end) and len(goal.terms) > 2)
        parts = ROUTINE, OPEN, ROUTINE, ROUTINE, Open(int(harder))
        plan = By("monotone", x, end.value, not end.upper, tuple(region), False, steep, then=parts)
        yield Move(max(costs) + min(costs) / 4, partial(By, "rewrite", factor, rest, then=plan))


def beyond_a_threshold(goal: Inequality) -> Iterator[Move]:
    """The usual case of the above: a sample size that is bounded by logs, and occurs in one."""
    logged = {x for node in goal.show.subterms if node.op == "log" for x in node.variables}
    return from_an_end(goal, {e.node for e in goal.remember(ends) if e.node in logged and _is_threshold(e)})


def _is_threshold(end: End) -> bool:
    return "log" in end.value.ops and not end.upper


def by_contraposition(goal: Inequality) -> Iterator[By]:
    """From x <= F(x) to a bound on x: beyond the bound, the hypothesis fails."""
    if not goal.is_inequality:
        return
    for hypothesis in (f for f in goal.given if f.op in ORDERS):
        nodes = list(hypothesis.walk())
        implicit = [x for x in hypothesis.variables if nodes.count(x) > 1 and x in goal.show.variables]
        if any(sum(node == x for node in goal.show.walk()) == 1 for x in implicit) and weight(hypothesis) > 4:
            kept = (*(f for f in goal.given if f != hypothesis), *conditions(hypothesis), negate(goal.show))
            clash = By("restate", (hypothesis, negate(hypothesis)), then=By("absurd", then=BY_Z3))
            fails = By("cut", negate(hypothesis), then=(By("restate", tuple(dict.fromkeys(kept))), clash))
            yield By("cases", goal.show, then=(OPEN, fails))
