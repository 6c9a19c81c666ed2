"""Explicit sums: bound each by a telescoping sum, after a head that is added up exactly."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from math import isfinite
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, ZERO, add, call, compare, fresh, mul, term
from verify.kernel.calculus import derivative, is_continuous
from verify.search.numbers import rounded
from verify.search.plans import EVIDENT, By, Open, having
from verify.search.products import Product

from .constants import beyond, rough_extreme
from .goal import Inequality, Place
from .majorants import corrections, envelopes, shapes
from .steps import ROUTINE, Bound, Move, estimating, if_true, specialising

#: How many terms to set apart: first those counts that can be written out, whatever the parameters.
_SHORT_HEADS, _LONG_HEADS = (0, 1, 2, 4), (8, 40, 200, 1000, 2900)


class Tail(NamedTuple):
    """The terms of a sum after the first `head`. Those of `outside` and `inside` are sum-free hypotheses."""

    place: Place
    head: int
    start: Expr
    outside: Inequality
    inside: Inequality
    k: Expr

    @property
    def summand(self) -> Expr:
        body, index, *_ = self.place.node.args
        return body.substitute({index: self.k})


def defined(goal: Inequality) -> Iterator[By]:
    if goal.show.op == "==" and goal.show.args[0] == goal.show.args[1] and goal.show.args[0].op == "sum":
        yield By("termwise", then=ROUTINE, commit=True)


def _sums(goal: Inequality) -> list[Place]:
    found = (place for place in goal.places if place.node.op == "sum")
    return [place for place in found if all(end.is_integer for end in place.node.args[2:])]


def _shifted(end: Expr, by: int) -> Expr:
    return end + by if end.rational is None else term(end.rational + by)


def _tails(goal: Inequality, place: Place) -> Iterator[Tail]:
    body, index, first, last = place.node.args
    k = fresh(index.value, goal.claim.variables, "int")
    given = [formula for formula in goal.given if "sum" not in formula.ops]
    is_table = len(goal.show.variables) == 1 and body.variables == (index,) and not first.variables
    for head in (*_SHORT_HEADS, *(_LONG_HEADS if is_table else ())):
        start = _shifted(first, head)
        reached = compare(last, ">=", _shifted(start, -1))
        if is_table or goal.plausible(reached) or len((last - first).variables) == 1:
            outside = Claim((*given, reached), goal.show.replace(place.node, last))
            signed = [compare(k, ">")] if start.variables and goal.products.is_positive(start) else []
            inside = Claim(
                (*given, compare(start, "<=", k), compare(k, "<=", last), *signed), compare(k, ">=")
            )
            yield Tail(place, head, start, goal.related(outside), goal.related(inside), k)


def pull_out(goal: Inequality) -> Iterator[By]:
    """The factors without the index, so that they can be cancelled."""
    for place in _sums(goal):
        index = place.node.args[1]
        for tail in islice(_tails(goal, place), index not in goal.claim.variables):
            whole = tail.inside.products.product(tail.summand)
            fixed = (p for p in whole.powers if tail.k not in Product(ONE.value, (p,)).expr.variables)
            factor = Product(ONE.value, tuple(fixed))
            rest = tail.inside.products.over(whole, factor).expr.substitute({tail.k: index})
            if factor.expr.variables and goal.seems_defined(factor.expr):
                yield By("pull_out", place.node, factor.expr, rest, then=ROUTINE, commit=True)


def telescope(goal: Inequality) -> Iterator[By]:
    """A sum whose terms are at most H(k) - H(k - 1) is at most H(last) - H(first - 1)."""
    for place in [place for place in _sums(goal) if "sum" not in place.node.args[0].ops][:1]:
        later = []
        for tail in _tails(goal, place):
            options = [(ZERO, shape) for shape in shapes(goal, place, tail.inside, tail.k)]
            for base, shape in chain(options, corrections(goal, place, tail.inside, tail.k)):
                is_smooth, by_steps = _is_smooth(tail, base + shape), _fitted(goal, tail, base, shape, False)
                if is_smooth and (plan := next(_fitted(goal, tail, base, shape, True), None)):
                    yield plan
                elif base != ZERO and tail.head in _LONG_HEADS:  # a longer head is cheaper than a tight step
                    later.append(by_steps)
                else:
                    yield from by_steps
        yield from chain(*later)


def _fitted(goal: Inequality, tail: Tail, base: Expr, shape: Expr, smooth: bool) -> Iterator[By]:
    """With H = base + c*shape. If `smooth`, the terms are compared with the slope of H."""
    k, f, above = tail.k, tail.summand, tail.place.above
    window = tail.inside.sampled_side(derivative(f, k)) * (-1 if above else 1) if smooth else 0
    where, y = tail.inside, k
    if window:
        y = fresh("y", [*goal.claim.formulas, k])
        ends = (
            compare(_shifted(tail.start, -(window > 0)), "<=", y),
            compare(y, "<=", tail.place.node.args[3] + (window < 0)),
        )
        where = goal.related(Claim((*(g for g in goal.given if "sum" not in g.ops), *ends), compare(y, ">=")))
        base, shape, f = (part.substitute({k: y}) for part in (base, shape, f))
        if not where.plausible(compare(derivative(f, y), "<=" if above == (window > 0) else ">=")):
            return

    def growth(part: Expr) -> Expr:
        return derivative(part, y) if window else part - part.substitute({k: k - 1})

    excess, op = f - growth(base), "<=" if above else ">="
    if not where.seems_defined(excess + growth(shape)):
        return
    side = where.sampled_side(growth(shape))
    if shape == ZERO:
        numbers = [ZERO] if where.probe.survives(compare(excess, op)) else []
    elif side and (rough := rough_extreme(where, excess / (growth(shape) * side), above)) is not None:
        hopeful = rough - abs(rough) / 10**5 * (1 if above else -1)
        if not _may_do(goal, tail, _total(base + term(hopeful * side) * shape, y, k, window), False):
            return
        exact, loose = beyond(where, excess / (growth(shape) * side), above)
        numbers = list(filter(None, [exact, *loose] if exact and exact.rational else [*loose, exact]))
        numbers[:0] = (
            [ONE] if 0.9 < abs(rough) <= 1 and (rough > 0) == above else []
        )  # it may be a slow limit
    else:
        return
    for number in numbers:
        fitted = base + number * side * shape if number != ZERO else base
        if _may_do(goal, tail, total := _total(fitted, y, k, window), True):
            step = _by_slope(tail, fitted, y, window) if window else Open(routine=True)
            yield _plan(goal, tail, total, step)
            return


def _is_smooth(tail: Tail, total: Expr) -> bool:
    """Whether its slope is easier to compare with than its increments."""
    functions = (
        n
        for n in total.subterms
        if n.op in ("log", "exp", "sqrt") or (n.op == "pow" and not n.args[1].is_integer)
    )
    return is_continuous(total + tail.summand, tail.k) and any(tail.k in node.variables for node in functions)


def _total(fitted: Expr, y: Expr, k: Expr, window: int) -> Expr:
    return fitted.substitute({y: k + 1 if window < 0 else k})


def _head(tail: Tail) -> Expr:
    body, index, first, _ = tail.place.node.args
    if tail.head in _SHORT_HEADS:
        return add(body.substitute({index: _shifted(first, i)}) for i in range(tail.head))
    value = tail.outside.probe.between(call("sum", body, index, first, _shifted(tail.start, -1)))[
        tail.place.above
    ]
    if not (value.size and isfinite(value[0])):
        raise ArithmeticError
    return term(
        rounded(Fraction(value[0]) + abs(Fraction(value[0])) / 10**9 * (1 if tail.place.above else -1), 11)
    )


def _whole(tail: Tail, total: Expr) -> Expr:
    last = tail.place.node.args[3]
    return call("add", total.substitute({tail.k: last}), -total.substitute({tail.k: tail.start - 1}))


def _may_do(goal: Inequality, tail: Tail, total: Expr, surely: bool) -> bool:
    show = tail.place.put(goal.show, _head(tail) + _whole(tail, total))
    probe = goal.related(tail.outside.claim.showing(show)).probe
    return bool(probe.count) and (probe.survives(show) if surely else not probe.violates(show))


def _plan(goal: Inequality, tail: Tail, total: Expr, step: By | Open) -> By:
    node = tail.place.node
    body, index, first, last = node.args
    plan = By("telescope", tail.k, total, then=(ROUTINE, step, ROUTINE))
    if tail.head:
        middle = _shifted(tail.start, -1)
        head, rest = call("sum", body, index, first, middle), call("sum", body, index, tail.start, last)
        closed = (
            By("write_out", head, tail.head, then=ROUTINE) if tail.head in _SHORT_HEADS else By("evaluate")
        )
        parts = [
            Bound(Place(rest, 0, ((1, True),), True), _whole(tail, total), plan),
            Bound(Place(head, 0, ((0, True),), True), _head(tail), closed),
        ]
        plan = By("split_sum", node, middle, then=(ROUTINE, estimating(parts, By("identity"))))
    plan = estimating(
        [Bound(tail.place, _head(tail) + _whole(tail, total) if tail.head else _whole(tail, total), plan)]
    )
    reached = tail.outside.given[-1]
    if tail.head in _SHORT_HEADS:
        return plan if goal.plausible(reached) else By("cases", reached, then=(plan, ROUTINE))
    (n,) = goal.show.variables
    lowest, shift = goal.range(n)[0], goal.algebra.normal(reached.args[1] - last + n).constant
    if shift is None or not isfinite(lowest):
        raise ArithmeticError
    return By(
        "cases",
        reached,
        then=(plan, By("tabulate", n, int(lowest), max(int(lowest), int(shift) - 1), then=ROUTINE)),
    )


def _by_slope(tail: Tail, fitted: Expr, y: Expr, window: int) -> By:
    """f(k) <= H(k) - H(k - 1) is (y - k + 1)*f(y) <= H(y) - H(k - 1) at y = k. That eases with y."""
    f, anchor, way = tail.summand.substitute({tail.k: y}), tail.k - window, 1 if tail.place.above else -1
    weak, along, back = (">=", ">", "<") if window > 0 else ("<=", "<", ">")
    distance = call("add", y, -anchor)
    gap = call("add", fitted, -fitted.substitute({y: anchor}), -(distance * f))
    region = compare(y, along, anchor), compare(y, back, tail.k)
    lowest = _shifted(tail.start, -(window > 0))
    general = Claim(
        (
            *tail.inside.given,
            compare(y, ">=", lowest),
            compare(y, weak, anchor),
            compare(y, back + "=", tail.k),
        ),
        compare(gap * (way * window), ">="),
    )
    slack, bend = (derivative(fitted, y) - f) * way, derivative(f, y) * (-way * window)
    reach = compare(y, ">", lowest), compare(y, "<", tail.place.node.args[3] + (window < 0))
    parts = By("rewrite", ONE, call("add", slack, call("mul", distance * window, bend)), then=EVIDENT)
    slope = having([compare(slack, ">="), compare(bend, ">=")], parts, ROUTINE)
    grows = By(
        "monotone", y, anchor, window > 0, (*region, *reach), False, False, then=(*[ROUTINE] * 4, slope)
    )
    return specialising(general, {y: tail.k}, first=grows)


def term_by_term(goal: Inequality) -> Iterator[Move]:
    for place in _sums(goal):
        _, index, first, last = place.node.args
        for tail in (tail for tail in islice(_tails(goal, place), 1) if not tail.head):
            for new in envelopes(tail.inside, tail.summand, first, last, tail.k):
                if tail.inside.plausible(compare(tail.summand, "<=" if place.above else ">=", new)):
                    node = place.node.with_args((new.substitute({tail.k: index}), index, first, last))
                    yield Move(
                        goal.own_cost / 2, partial(if_true, goal, [Bound(place, node, By("termwise"))])
                    )


def halve(goal: Inequality) -> Iterator[By]:
    """In a convolution one factor falls and one rises, so at each index one is at most its middle value."""
    for place in (place for place in _sums(goal) if place.above):
        _, index, first, last = place.node.args
        for tail in (tail for tail in islice(_tails(goal, place), 1) if not tail.head):
            k, inside = tail.k, tail.inside
            factors = [
                Product(ONE.value, (pair,)).expr for pair in inside.products.product(tail.summand).powers
            ]
            falling = mul(
                f for f in factors if k in f.variables and inside.sampled_side(derivative(f, k)) < 0
            )
            rising = inside.products.simplified(tail.summand / falling)
            if (
                k not in falling.variables
                or k not in rising.variables
                or inside.sampled_side(derivative(rising, k)) < 1
            ):
                continue
            for middle in dict.fromkeys(map(goal.products.simplified, (last / 2, (first + last) / 2))):
                bodies = falling * rising.substitute({k: middle}), falling.substitute({k: middle}) * rising
                parts = (call("sum", body.substitute({k: index}), index, first, last) for body in bodies)
                each = By("termwise", (k, first, last), then=By("cases", compare(k, "<=", middle)))
                yield from filter(None, [if_true(goal, [Bound(place, call("add", *parts), each)])])


def write_out(goal: Inequality) -> Iterator[By]:
    """A sum of few terms, one length at a time."""
    for node in (node for node in goal.show.subterms if node.op == "sum" and goal.is_inequality):
        count = node.args[3] - node.args[2] + 1
        fewest, most = goal.range(count)
        if most <= max(_SHORT_HEADS):
            if most <= max(fewest, 0):
                yield By("write_out", node, max(0, int(most)), then=ROUTINE, commit=True)
            yield By("cases", compare(count, ">=", int(most)), then=ROUTINE, commit=True)
