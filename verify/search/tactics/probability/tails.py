"""Bound the probability of an event from its form: split it up, and then use Markov's inequality."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, ZERO, all_of, call, compare, conjuncts, fresh, is_infinite, negate
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import ORDERS, small_and_large
from ..logic.closing import with_what_it_has
from ..logic.instances import enriched
from .chernoff import by_chernoff, on_both_sides
from .events import Bound, at_the_level, bounds_in, by_covering, covered, over_a_range, union
from .information import has_independence
from .maxima import by_a_crossing
from .polynomials import affine, free_of, simplified, split
from .ranges import gap, ranges
from .steps import (
    at_an_outcome,
    by_fact,
    concluded,
    fact,
    for_each,
    holds,
    leaves,
    looking_at,
    means_in,
    pointwise,
    proved,
    stated,
    swapped,
)

Way = Callable[[Script, Bound, int], Theorem | None]


def by_its_form(script: Script, depth: int) -> Theorem | None:
    show = script.goal.show
    targets = list(bounds_in(show)) if show.op in ("<=", ">=") else []
    if len(targets) != 1:
        return None
    [(node, target)] = targets
    if show != target.formula:
        script.have(target.formula, script.search.at(depth))
        if target.event != node.args[0]:
            script.know(_complement(script, node.args[0]))
        return script.finish(lambda goal: with_what_it_has(Script(script.search, goal), depth))
    is_light = not script.goal.ops.isdisjoint(("exp", "log"))
    for way in (*_WAYS, *(_in_equal_shares, _by_markov)[:: 1 if is_light else -1]):
        with suppress(Rejected):
            if theorem := way(script.fork(), target, depth):
                return theorem
    return None


def _complement(script: Script, event: Expr) -> Theorem:
    return fact(script, "opposite events", X=call("indicator", event), Y=call("indicator", negate(event)))


def _through(script: Script, target: Bound, parts: list[Bound], depth: int) -> Theorem:
    """From bounds on events that cover the target."""
    script.know(*[proved(script, part.formula, depth) for part in parts])
    script.know(covered(script, target.event, [part.event for part in parts], depth))
    return script.finish(lambda goal: with_what_it_has(Script(script.search, goal), depth))


def _sides(event: Expr) -> tuple[Expr, Expr, str]:
    """The larger side of an inequality, the smaller, and `>` or `>=`."""
    smaller, larger = small_and_large(event)
    return larger, smaller, ">" + event.op[1:]


def alternatives(event: Expr) -> list[Expr]:
    if event.op == "or":
        return list(event.args)
    if event.op in ORDERS:
        larger, smaller, op = _sides(event)
        if larger.op == "abs" and larger.is_random:
            return [compare(side, op, smaller) for side in (larger.args[0], -larger.args[0])]
        for node in (n for n in event.subterms if n.op in ("max", "min") and n.is_random):
            line = affine(gap(event), node, free_of(node))
            if line and (slope := line[0].rational) and (slope > 0) == (node.op == "max"):
                return [event.replace(node, side) for side in node.args]
    return []


def _in_equal_shares(script: Script, target: Bound, depth: int) -> Theorem | None:
    options = alternatives(target.event)
    share = simplified(target.value / len(options)) if options else ZERO
    return _through(script, target, [Bound(option, share) for option in options], depth) if options else None


def _by_a_family_of_tails(script: Script, target: Bound, depth: int) -> Theorem | None:
    before = script.goal
    return by_covering(script, depth) if at_the_level(script, target.event).goal != before else None


def _by_a_root(script: Script, target: Bound, depth: int) -> Theorem | None:
    """A light tail of a square is that of the size."""
    if target.event.op not in ORDERS or script.goal.ops.isdisjoint(("exp", "log")):
        return None
    larger, smaller, op = _sides(target.event)
    if larger.op != "pow" or larger.args[1].rational != 2 or smaller.is_random:
        return None
    size = larger.args[0] if larger.args[0].op in ("abs", "norm") else call("abs", larger.args[0])
    return _through(script, target, [Bound(compare(size, op, call("sqrt", smaller)), target.value)], depth)


def _by_signs(script: Script, target: Bound, depth: int) -> Theorem | None:
    """A sign that differs from a fixed one."""
    event = target.event
    for a, b in (event.args, event.args[::-1]) if event.op == "!=" else ():
        if a.op == "sign" and a.is_random and not b.is_random:
            x, fixed = a.args[0], b.args[0] if b.op == "sign" else b
            means = (h.args for h in stated(script.goal, "==") if h.args[0] == call("expect", x) != h.args[1])
            middle = next((right for _, right in means), fixed)
            far = compare(call("abs", x - middle), ">=", call("abs", middle))
            return _through(script, target, [Bound(far, target.value)], depth)
    return None


def _by_one_conjunct(script: Script, target: Bound, depth: int) -> Theorem | None:
    parts = conjuncts(target.event)
    if fixed := [part for part in parts if not part.is_random]:
        rest = all_of(part for part in parts if part.is_random)
        condition = all_of(fixed)

        def case(own: Script) -> Theorem:
            is_met = own.goal.given[-1] == condition
            return _through(own, target, [Bound(rest, target.value)] * is_met, depth)

        return script.close("cases", condition, each=lambda goal: case(Script(script.search, goal)))
    for part in parts if len(parts) > 1 else ():
        with suppress(Rejected):
            return _through(script.fork(), target, [Bound(part, target.value)], depth)
    return None


def _as_a_union(script: Script, target: Bound, depth: int) -> Theorem | None:
    """Each index gets an equal share, or the one that a logarithm in the event suggests."""
    if target.event.op != "exists_in":
        return None
    event, k, first, last = target.event.args
    logs = (node.args[0] for node in event.subterms if node.op == "log" and k in node.variables)
    shares = [simplified(scale / u) for u in logs if not u.is_random for scale in (1, 2)]
    shares += [] if is_infinite(last) else [target.value / tidied(last - first + 1)]
    for share in shares:
        each = call("forall_in", Bound(event, share).formula, k, first, last)
        with suppress(Rejected):
            if is_infinite(last) or not script.search.is_false(script.goal.showing(each)):
                return union(script, target._replace(share=share), depth)
    return None


def _over_all_values(script: Script, target: Bound, depth: int) -> Theorem | None:
    """An extreme, or a random index, is at one of the indices of its range. An extreme bounds them all."""
    event = target.event
    if each := over_a_range(event):
        return _through(script, target, [Bound(each, target.value)], depth)
    for index in (leaf for leaf in leaves(event) if leaf.is_integer):
        low, high = ranges(script, index)
        if (
            low is None
            or high is None
            or not any(index in n.args[1:] for n in event.walk() if n.op in ("index", "apply"))
        ):
            continue
        k = fresh("h", script.goal.formulas, "int")
        about = (h for h in at_an_outcome(script).goal.hypotheses if h.is_random and index in leaves(h))
        further = [h for h in about if leaves(h) != [index] and "surely" not in h.ops]
        for parts in ([event], [event, *further])[leaves(event) == [index] : 1 + bool(further)]:
            some = call("exists_in", swapped(all_of(parts), index, k), k, low, high)
            with suppress(Rejected):
                return _through(script.fork(), target, [Bound(some, target.value)], depth)
    return None


def _as_a_product(script: Script, target: Bound, depth: int) -> Theorem | None:
    """Of independent events, or of events that are unlikely given those before them."""
    if target.event.op != "forall_in":
        return None
    body, k, first, last = target.event.args
    inside, index, event = for_each(script, target.event)
    given = (bound for h in looking_at(inside, event).goal.hypotheses for _, bound in bounds_in(h))
    chances = [b.value for b in given if b.event == event and index not in b.value.variables]
    name, more = "independent events", {}
    if not has_independence(script):
        bounds = (
            h.args for h in pointwise(inside, [event]) if h.op in ("<=", "==") and h.args[0].op == "expect_at"
        )
        own = [
            (left, p) for left, p in bounds if left.args[0] == call("indicator", event) and not p.is_random
        ]
        if not own:
            return None
        name, more, chances = "events in turn", {"lag": tidied(own[0][0].args[1] - index)}, [own[0][1]]
    for chance in chances or target.value.args[: target.value.op == "pow"]:
        values = {"X": call("fun", call("indicator", body), k), "a": first, "b": last, "p": chance}
        found = fact(script, name, script.search.at(depth), **values, **more)
        for bound in conjuncts(found.claim.show)[:0:-1]:
            with suppress(Rejected):
                enough = proved(script, compare(bound.args[1], "<=", target.value), depth)
                return concluded(script.fork().know(found, enough), depth)
        return concluded(script.know(found), depth)
    return None


def _by_markov(script: Script, target: Bound, depth: int) -> Theorem | None:
    if target.event.op not in ORDERS:
        return None
    script, search = enriched(script), script.search
    for moment, level in dict.fromkeys(_moments(script, target)):
        inside = call("implies", target.event, compare(moment, ">=", level))
        conditions = (
            compare(moment, ">="),
            call("defined", call("expect", moment)),
            compare(level, ">"),
            inside,
        )
        if all(holds(script, condition, -("sum" not in condition.ops)) for condition in conditions):
            with suppress(Rejected):
                values = {"X": call("indicator", target.event), "Y": moment, "u": level, "d": target.value}
                return by_fact(script, "Markov's inequality", search.at(depth), **values)
    return None


def _by_markov_given_the_history(script: Script, target: Bound, depth: int) -> Theorem | None:
    """For a level that is random, but known when the mean is taken."""
    if target.event.op not in ORDERS or not (smaller := _sides(target.event)[1]).is_random:
        return None
    larger = _sides(target.event)[0]
    for node in (n for h in pointwise(script, [larger]) for n in h.subterms if n.op == "expect_at"):
        if not (level := swapped(node.args[0], larger, ONE)).is_random:
            level = swapped(node.args[0], larger, smaller)
            values = {"X": call("indicator", target.event), "Y": node.args[0], "U": level, "t": node.args[1]}
            name = "Markov's inequality, given the history"
            with suppress(Rejected):
                return by_fact(script, name, script.search.at(0), **values, d=target.value)
    return None


def _moments(script: Script, target: Bound) -> Iterator[tuple[Expr, Expr]]:
    """Random numbers, each with a level that it may exceed on the event."""
    larger, smaller, _ = _sides(target.event)
    if smaller.is_random:
        larger, fixed = split(gap(target.event))
        smaller = simplified(-fixed)
    inner = larger.args[0] if larger.op == "abs" else larger
    for h in (h for h in script.goal.hypotheses if not h.is_binder and not h.is_random):
        for moment in (m.args[0] for m in means_in([h]) if m.op == "expect" and m.is_scalar):
            if not (level := swapped(swapped(moment, larger, smaller), inner, smaller)).is_random:
                yield moment, level
            elif h.op in ("<=", "==") and h.args[0] == call("expect", moment):
                yield moment, h.args[1] / target.value
    if larger.op == "min_over":
        yield call("sum", *larger.args), tidied(larger.args[3] - larger.args[2] + 1) * smaller
    has_laws = not script.goal.ops.isdisjoint(("bernoulli", "uniform", "normal"))
    has_laws |= any(leaf.is_integer for leaf in leaves(larger))
    if has_laws or not script.goal.ops.isdisjoint(("expect", "expect_at", "variance")):
        yield from ((larger, smaller), (inner**2, smaller**2))[:: -1 if larger.op in ("abs", "norm") else 1]


_WAYS: tuple[Way, ...] = (
    *(
        _by_one_conjunct,
        _by_signs,
        _by_a_root,
        _by_a_family_of_tails,
        by_a_crossing,
        _as_a_union,
        _over_all_values,
        _as_a_product,
    ),
    *(_by_markov_given_the_history, on_both_sides, by_chernoff),
)
