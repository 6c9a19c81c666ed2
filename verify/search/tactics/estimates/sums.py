"""Explicit sums: bound each by a telescoping sum, after a head that is added up exactly."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice
from math import isfinite
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, ZERO, add, call, compare, fresh, term
from verify.kernel.calculus import derivative, is_continuous
from verify.search.numbers import rounded
from verify.search.plans import EVIDENT, By, Open, having

from .constants import beyond, rough_extreme
from .goal import Inequality, Place
from .majorants import corrections, envelopes, shapes
from .steps import ROUTINE, Bound, Move, estimating, if_true, specialising

#: How many terms to set apart: first those counts that can be written out, whatever the parameters.
_SHORT_HEADS, _LONG_HEADS = (0, 1, 2), (8, 40, 200, 1000, 2900)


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
    return [
        p for p in found if all(end.is_integer for end in p.node.args[2:]) and "sum" not in p.node.args[0].ops
    ]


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
        if is_table or goal.plausible(reached):
            outside = Claim((*given, reached), goal.show.replace(place.node, last))
            inside = Claim((*given, compare(start, "<=", k), compare(k, "<=", last)), compare(k, ">="))
            yield Tail(place, head, start, goal.related(outside), goal.related(inside), k)


def telescope(goal: Inequality) -> Iterator[By]:
    """A sum whose terms are at most H(k) - H(k - 1) is at most H(last) - H(first - 1)."""
    for place in _sums(goal)[:1]:
        for tail in _tails(goal, place):
            own = list(shapes(goal, place, tail.inside, tail.k))
            options = [(ZERO, shape) for shape in own]
            options += corrections(goal, place, tail.inside, tail.k)
            for base, shape in options:
                yield from _fitted(goal, tail, base, shape)


def _fitted(goal: Inequality, tail: Tail, base: Expr, shape: Expr) -> Iterator[By]:
    """With H = base + c*shape. Terms are compared with the slope of H where they can be."""
    k, f, above = tail.k, tail.summand, tail.place.above
    smooth = all(is_continuous(part, k) for part in (f, base, shape)) and _has_functions(base + shape)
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
    else:
        return
    for number in numbers:
        fitted = base + number * side * shape if number != ZERO else base
        if _may_do(goal, tail, total := _total(fitted, y, k, window), True):
            step = _by_slope(tail, fitted, y, window) if window else Open(routine=True)
            yield _plan(goal, tail, total, step)
            return


def _has_functions(expr: Expr) -> bool:
    return any(
        n.op in ("log", "exp", "sqrt") or (n.op == "pow" and not n.args[1].is_integer)
        for n in expr.subterms
        if n.variables
    )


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
    if goal.plausible(reached) and tail.head in _SHORT_HEADS:
        return plan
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
    """In a convolution, one factor is small in each half of the range."""
    for place in _sums(goal)[:1]:
        body, _, first, last = place.node.args
        if not first.variables and last.variables and {*last.variables} <= {*body.variables}:
            yield By("split_sum", place.node, call("floor", last / 2), then=ROUTINE)
