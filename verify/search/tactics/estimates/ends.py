"""Move a variable to the end of its range at which the claim is hardest, and forget those that are gone."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, call, compare
from verify.search.plans import EVIDENT, OPEN, By, Plan, having
from verify.search.products import total
from verify.search.terms import ORDERS

from .constants import extremes
from .goal import Inequality
from .steps import ROUTINE, Bound, Move, after, estimating, if_true, may_hold, solved

#: What the hypotheses can bound, besides a whole side.
_ATOMS = ("var", "int", "norm", "dot", "sum")


class End(NamedTuple):
    """`hypothesis` says that `node` is at most `value` if `upper`, and otherwise at least."""

    node: Expr
    upper: bool
    value: Expr
    proof: Plan
    hypothesis: Expr

    @property
    def is_stated(self) -> bool:
        return self.proof is EVIDENT

    @property
    def formula(self) -> Expr:
        return compare(self.node, "<=" if self.upper else ">=", self.value)


def ends(goal: Inequality) -> list[End]:
    found = []
    for hypothesis in goal.given:
        both = [call(op, *hypothesis.args) for op in ("<=", ">=")] if hypothesis.op == "==" else [hypothesis]
        for formula in (f for f in both if f.op in ORDERS and f.args[0].is_scalar):
            nodes = list(formula.walk())
            for place in goal.places_in(formula):
                node = place.node
                is_part = node.op in _ATOMS or (node.variables and node in goal.show.subterms)
                if is_part and nodes.count(node) == 1 and (bound := solved(goal, formula, place)):
                    found.append(End(node, place.above, *bound, hypothesis))
    return found


def _moves(goal: Inequality, whole: bool) -> Iterator[Move]:
    """With `whole`, those that leave no occurrence behind."""
    for end in goal.remember(ends):
        places = [place for place in goal.places if place.node == end.node and place.above == end.upper]
        if places and whole == (places == goal.occurrences(end.node)):
            for chosen in [places] if whole or len(places) == 1 else [places, *([p] for p in places[:4])]:
                bounds = [Bound(place, end.value, end.proof) for place in chosen]
                if may_hold(goal, after(goal.show, bounds)):
                    change = goal.cost(after(goal.show, bounds)) - goal.own_cost
                    if change < 0 or end.is_stated or (whole and _is_plain(goal, end)):
                        yield Move(
                            goal.own_cost + change - 8 * (whole and end.is_stated),
                            partial(if_true, goal, bounds),
                        )


def _is_plain(goal: Inequality, end: End) -> bool:
    """Whether solving the hypothesis brought no sum or function that it did not have."""
    bases = (base for base, _ in goal.products.product(end.value).powers if base.variables)
    had = {base for side in end.hypothesis.args for base, _ in goal.products.product(side).powers}
    return had.issuperset(bases) or not any(side.is_variable for side in end.hypothesis.args)


def everywhere(goal: Inequality) -> Iterator[Move]:
    return _moves(goal, True)


def somewhere(goal: Inequality) -> Iterator[Move]:
    return _moves(goal, False)


def after_dividing(goal: Inequality) -> Iterator[By]:
    """Dividing by a power of a variable may leave it moving all the terms the same way."""
    products = goal.products
    for x in goal.show.variables if goal.is_inequality and len(goal.terms) > 2 else ():
        own = [end for end in goal.remember(ends) if end.node == x and end.is_stated]
        exponents = {dict(part.powers).get(x, 0) for part in goal.terms} - {0}
        for n in sorted(n for n in exponents if isinstance(n, Fraction)) if products.is_positive(x) else ():
            factor = products.raised(products.product(x), n)
            rest = total(products.collected(products.over(part, factor) for part in goal.terms))
            divided = goal.related(goal.claim.showing(goal.ordered(rest)))
            places = divided.occurrences(x) or []
            for end in (end for end in own if {place.above for place in places} == {end.upper}):
                if plan := if_true(divided, [Bound(place, end.value, end.proof) for place in places]):
                    yield By("rewrite", factor.expr, rest, then=plan)


def tightest(goal: Inequality) -> Iterator[By]:
    """Where no one bound on a variable is enough, ask which of two is the tighter."""
    for x in goal.show.variables:
        directions = {place.above for place in goal.occurrences(x) or ()}
        own = [end for end in goal.remember(ends) if end.node == x and {end.upper} == directions]
        for a, b in combinations(own, 2):
            if not goal.sampled_side(a.value - b.value):
                places = goal.occurrences(x) or []
                cases = [estimating([Bound(place, e.value, e.proof) for place in places]) for e in (a, b)]
                then = cases if len(own) == 2 else OPEN
                yield By("cases", compare(a.value, "<=" if a.upper else ">=", b.value), then=then)
                break


def forget(goal: Inequality) -> Iterator[By]:
    """Drop the variables that the conclusion lacks, if it needs nothing that they imply."""
    own = {*goal.show.variables}
    kept = tuple(f for f in goal.given if own.issuperset(f.variables))
    if own and len(kept) < len(goal.given) and _suffice(goal, kept):
        yield By("restate", kept, then=ROUTINE)


def eliminate(goal: Inequality) -> Iterator[By]:
    """A variable that the conclusion lacks says only that its bounds leave it room."""
    for x in (x for x in goal.claim.variables if x not in goal.show.variables):
        about = [f for f in goal.given if x in f.variables]
        found = [end for end in goal.remember(ends) if end.node == x]
        if {end.hypothesis for end in found} >= {f for f in about if f.op != "!="}:
            pairs = [(a, b) for a, b in product(found, repeat=2) if b.upper > a.upper]
            fits = {_fit(a, b): (a, b) for a, b in pairs if a.value.variables or b.value.variables}
            fits = {formula: pair for formula, pair in fits.items() if not _is_idle(goal, about, formula)}
            if len(fits) < len(about):
                plan = By("restate", (*(f for f in goal.given if f not in about), *fits), then=ROUTINE)
                for formula, (a, b) in fits.items():
                    parts = call("add", call("add", b.value, -x), call("add", x, -a.value))
                    proof = By("rewrite", ONE, parts, then=EVIDENT)
                    for end in (end for end in (a, b) if not end.is_stated):
                        proof = By("cut", end.formula, then=(end.proof, proof))
                    plan = By("cut", formula, then=(proof, plan))
                yield plan
                return


def _fit(lower: End, upper: End) -> Expr:
    strict = any(len(end.hypothesis.op) == 1 and end.is_stated for end in (lower, upper))
    return compare(lower.value, "<" if strict else "<=", upper.value)


def _is_idle(goal: Inequality, dropped: list[Expr], formula: Expr) -> bool:
    others = tuple(f for f in goal.given if f not in dropped)
    return goal.related(Claim(others, formula)).is_evident(formula)


def _suffice(goal: Inequality, given: tuple[Expr, ...]) -> bool:
    probe = goal.related(Claim(given, goal.show)).probe
    return bool(probe.count) and probe.survives(goal.show)


def forget_but_ranges(goal: Inequality) -> Iterator[By]:
    """The same, keeping the numbers between which the other variables hold the conclusion's."""
    own = {*goal.show.variables}
    if own >= {*goal.claim.variables} or not 0 < len(own) <= 3 or goal.own_cost < 8 or "vec" in goal.show.ops:
        return
    kept = tuple(f for f in goal.given if own.issuperset(f.variables))
    alone = goal.related(Claim(kept, goal.show))
    ranges = [f for x in goal.show.variables for f in extremes(goal, x) if not alone.plausible(f)]
    if ranges and _suffice(goal, (*kept, *ranges)):
        yield having(ranges, By("restate", (*kept, *ranges), then=ROUTINE), ROUTINE)
