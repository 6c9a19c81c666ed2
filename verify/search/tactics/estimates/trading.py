"""Trade one term against another by Young's inequality, or the whole gap against a hypothesis."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product

from verify.claims import Claim
from verify.claims.domain import conditions
from verify.claims.expr import ONE, call, compare, term
from verify.kernel.premises import from_library
from verify.kernel.rules.base import as_gap
from verify.search.plans import EVIDENT, By
from verify.search.products import Product
from verify.search.terms import ORDERS

from .goal import Inequality, Place
from .steps import ROUTINE, Bound, Move, estimating, if_true, may_hold

YOUNG = "Young's inequality for products"
_MULTIPLES = tuple(map(Fraction, ("1", "4", "3", "2", "4/3")))
_SHARES = tuple(map(Fraction, ("1/2", "2/3", "3/4", "1/3", "1/4")))


def young(goal: Inequality) -> Iterator[Move]:
    """A loss a*sqrt(x) costs a share of the gain x, and a term without x."""
    products = goal.products
    losses = [
        p for p in goal.places if len(p.path) == 2 and p.above and p.ancestors(goal.show)[1].op == "neg"
    ]
    for place, gain in product(losses, (part for part in goal.terms if part.coefficient > 0)):
        loss = products.product(place.node)
        for base, n in (pair for pair in loss.powers if pair[0] in dict(gain.powers) and pair[0].variables):
            w = products.simplified(term(n) / term(dict(gain.powers)[base]))
            if not goal.plausible(call("and", compare(w, ">"), compare(w, "<", 1))):
                continue
            rivals = sum(part.coefficient < 0 and base in dict(part.powers) for part in goal.terms)
            for share in dict.fromkeys((Fraction(1), Fraction(1, rivals), *_SHARES)):
                v = products.simplified((gain.scaled(share).expr / w) ** w)
                u = products.simplified(place.node / v)
                value = w * v ** (1 / w) + (1 - w) * u ** (1 / (1 - w))
                if may_hold(goal, show := place.put(goal.show, value)):
                    proof = By("apply", from_library(YOUNG), (("u", u), ("v", v), ("w", w)), then=ROUTINE)
                    lemma = estimating(
                        [Bound(Place(place.node, 0, (), True), call("mul", u, v), ROUTINE)], proof
                    )
                    yield Move(goal.cost(show) + 1, partial(if_true, goal, [Bound(place, value, lemma)]))
                    break


def subtract_a_hypothesis(goal: Inequality) -> Iterator[By]:
    """x <= F(x) gives x <= 2*F(x) - x, which may be small enough for every x."""
    products = goal.products
    for hypothesis in (f for f in goal.given if f.op in ORDERS and goal.is_inequality):
        slack, nodes = as_gap(hypothesis)[0], list(hypothesis.walk())
        repeated = {x for x in hypothesis.variables if nodes.count(x) > 1}
        own = (part for part in products.terms(slack) if any(base in repeated for base, _ in part.powers))
        ratios = (products.over(mine, theirs) for theirs, mine in product(own, goal.terms))
        units = (
            r
            for r in ratios
            if r.coefficient > 0 and repeated.isdisjoint(r.expr.variables) and _is_plain(goal, r)
        )
        kept = tuple(dict.fromkeys((*(f for f in goal.given if f != hypothesis), *conditions(hypothesis))))
        for unit, multiple in product(list(units)[:2], _MULTIPLES):
            used = call("mul", unit.scaled(multiple).expr, slack)
            rest = goal.ordered(call("add", goal.gap, -used))
            if goal.related(Claim(kept, rest)).probe.survives(rest):
                whole = By("rewrite", ONE, call("add", rest.args[0], used), then=EVIDENT)
                yield By("cut", rest, then=(By("restate", kept, then=ROUTINE), whole))


def _is_plain(goal: Inequality, ratio: Product) -> bool:
    return len(ratio.powers) <= 2 and all(goal.products.is_positive(base) for base, _ in ratio.powers)
