"""Put in a classical bound from the library, such as log(u) <= u - 1, where the claim can afford it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product

from verify import library
from verify.claims import Claim, Expr
from verify.claims.expr import add, call, term
from verify.kernel.premises import from_library
from verify.kernel.rules.theorems import instance_of
from verify.search.plans import By

from .goal import Inequality, Place
from .steps import ROUTINE, Bound, Move, if_true, may_hold

#: Each fact of this theory bounds its left side, in which no variable occurs twice.
THEORY = "estimates"
_MOST_TERMS = 4
Values = dict[Expr, Expr]


@cache
def _facts(op: str, above: bool) -> list[tuple[str, Claim]]:
    own = (fact for fact in library.facts().values() if fact.theory == THEORY and fact.trusts is not None)
    found = ((fact.id, fact.claim) for fact in own)
    return [(name, c) for name, c in found if c.show.args[0].op == op and (c.show.op[0] == "<") == above]


def _matches(pattern: Expr, node: Expr) -> Iterator[Values]:
    if pattern.is_variable:
        yield {pattern: node}
    elif pattern.op == node.op == "add":
        for i, part in enumerate(node.args[:_MOST_TERMS]):
            yield dict(zip(pattern.args, (part, add([*node.args[:i], *node.args[i + 1 :]])), strict=True))
    elif pattern.op == node.op and len(pattern.args) == len(node.args):
        for parts in product(*map(_matches, pattern.args, node.args)):
            yield {x: value for part in parts for x, value in part.items()}


def _completed(goal: Inequality, node: Expr, fact: Claim, values: Values) -> Iterator[Values]:
    """A variable that is left over is an exponent, or a tangent's point: another such function's argument."""
    for point in (x for x in fact.variables if x not in values):
        if point.value == "w":
            yield from (values | {point: term(w)} for w in _exponents(goal, node.args[0]))
            return
        for other in (n for n in goal.nodes if n.op == node.op and n != node and n.args[1:] == node.args[1:]):
            if node not in other.subterms:
                yield values | {point: other.args[0]}
        return
    yield values


def _exponents(goal: Inequality, argument: Expr) -> list[Fraction]:
    """The powers of the argument by which one term differs from another, in one of its factors."""
    found = set()
    for base, n in goal.products.product(argument).powers:
        own = {dict(part.powers).get(base, Fraction(0)) for part in goal.terms}
        if isinstance(n, Fraction) and base.variables:
            found |= {
                abs((a - b) / n) for a, b in combinations((m for m in own if isinstance(m, Fraction)), 2)
            }
    return sorted(found - {1})[:_MOST_TERMS]


def classical(goal: Inequality) -> Iterator[Move]:
    for place in (place for place in goal.places if place.node.args and place.node.op != "mul"):
        node = call("pow", place.node.args[0], term(1) / 2) if place.node.op == "sqrt" else place.node
        if node.op == "pow" and node.args[1].rational is not None and node.args[0].op != "add":
            continue
        for name, fact in _facts(node.op, place.above):
            for values in _matches(fact.show.args[0], node):
                for full in _completed(goal, node, fact, values):
                    yield from _move(goal, place, name, fact, full)


def _move(goal: Inequality, place: Place, name: str, fact: Claim, values: Values) -> Iterator[Move]:
    whole = all(value.is_integer for x, value in values.items() if x.op == "int")
    if whole and all(goal.plausible(formula.substitute(values)) for formula in fact.given):
        value = fact.show.args[1].substitute(values)
        show = place.put(goal.show, value)
        if may_hold(goal, show) and (cost := goal.cost(show)) < goal.own_cost + 4:
            yield Move(cost + 1, partial(_plan, goal, place, name, fact, values))


def _plan(goal: Inequality, place: Place, name: str, fact: Claim, values: Values) -> By | None:
    named = tuple((x.value, value) for x, value in values.items())
    _, conclusion = instance_of(fact, named)
    return if_true(
        goal, [Bound(place, conclusion.args[1], By("apply", from_library(name), named, then=ROUTINE))]
    )
