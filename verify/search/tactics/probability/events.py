"""Bound the probability of an event by covering it with events whose probabilities are bounded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import TRUE, ZERO, add, all_of, call, compare, conjuncts, fresh, is_infinite, negate
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.means import surely

from ...script import Script
from ...terms import ORDERS
from ..logic.closing import with_what_it_has
from ..logic.instances import enriched
from .polynomials import affine, free_of, simplified
from .ranges import gap
from .setting import quickly
from .steps import at_an_outcome, fact, stated, zero_or_one

_MAX_EVENTS, _MAX_COVERS = 4, 40


class Bound(NamedTuple):
    """The probability of `event` is at most `value`. For a union, `share` bounds that of each part."""

    event: Expr
    value: Expr
    share: Expr | None = None

    @property
    def formula(self) -> Expr:
        return compare(call("prob", self.event), "<=", self.value)


def bounds_in(relation: Expr) -> Iterator[tuple[Expr, Bound]]:
    """Each probability that it is linear in, with what it says of that event or of its opposite."""
    if relation.op not in (*ORDERS, "==") or not all(
        s.is_scalar and not is_infinite(s) for s in relation.args
    ):
        return
    for node in (n for n in relation.subterms if n.op == "prob"):
        for nonnegative in (gap(relation), -gap(relation))[: 1 + (relation.op == "==")]:
            line = affine(nonnegative, node, free_of(node))
            if line and (slope := line[0].rational):
                if slope < 0:
                    is_plain = relation.op == "<=" and relation.args[0] == node
                    yield (
                        node,
                        Bound(node.args[0], relation.args[1] if is_plain else simplified(line[1] / -slope)),
                    )
                else:
                    yield node, Bound(negate(node.args[0]), simplified(1 + line[1] / slope))


def at_the_level(script: Script, event: Expr) -> Script:
    """Go on with what the hypotheses about the tail at every level say of this event, or of its opposite."""
    for family in (h for h in stated(script.goal, "forall") if h.args[1].op == "var" and event.op in ORDERS):
        u, levels = family.args[1], []
        for other in (n.args[0] for n in family.walk() if n.op == "prob" and n.args[0].op in ORDERS):
            if (line := affine(gap(other), gap(event))) and (level := affine(u, line[1], free_of(u))):
                levels.append(level[1])
        for values in ((level,) for level in dict.fromkeys(levels)):
            found = script.attempt("instantiate", ((family, values),), side=script.search.at(0))
            if found and (last := script.goal.given[-1]).op == "implies":
                script.attempt("instantiate", ((last, ()),), side=script.search.at(0))
    return script


def over_a_range(event: Expr) -> Expr | None:
    """A comparison that is linear in a random extreme, as one at some index or at each."""
    for node in (n for n in event.subterms if n.op in ("max_over", "min_over") and n.is_random):
        line = affine(gap(event), node, free_of(node)) if event.op in ORDERS else None
        if line and (slope := line[0].rational):
            kind = "exists_in" if (slope > 0) == (node.op == "max_over") else "forall_in"
            k = fresh(node.args[1].value, event.variables, "int")
            return call(
                kind, event.replace(node, node.args[0].substitute({node.args[1]: k})), k, *node.args[2:]
            )
    return None


def covered(
    script: Script,
    event: Expr,
    others: Sequence[Expr],
    depth: int,
    spelled: Sequence[Expr] = (),
    unions: Sequence[Expr] = (),
) -> Theorem:
    """That `event` is no likelier than the `others` together.

    An opposite in `spelled` is used instead, except for those of the others that are `unions`.
    """
    opposites = {canonical(negate(e)): e for e in spelled if e.is_formula}

    def chance(e: Expr, op: str) -> Expr:
        is_opposite = canonical(e) in opposites and e not in spelled
        return 1 - call(op, opposites[canonical(e)]) if is_opposite else call(op, e)

    def together(op: str) -> Expr:
        parts = (call(op, e) if e in unions else chance(e, op) for e in others)
        return Expr("add", (ZERO, *parts)) if others else ZERO

    pair = [call("<=", chance(event, op), together(op)) for op in ("prob", "indicator")]
    inner = at_an_outcome(script, pair[1])
    if not {*map(canonical, others)}.isdisjoint(map(canonical, (event, *conjuncts(event)))):
        inner.have(call("defined", event))
    else:
        premise = all_of(part for e in others for part in conjuncts(negate(e)))
        inner.have(call("defined", event), script.search.at(depth))
        inner.have(
            call("implies", premise, negate(event)) if others else negate(event), script.search.at(depth)
        )
    inner.know(*[zero_or_one(inner, n) for n in pair[1].subterms if n.op == "indicator"])
    own = script.showing(pair[0]).know(inner.finish(lambda goal: quickly(Script(script.search, goal), -1)))

    def side(goal: Claim) -> Theorem | None:
        is_pair = goal.show == pair[1]
        return (
            Script(script.search, goal).step("at_some_outcome").finish()
            if is_pair
            else script.search.routine(goal)
        )

    return own.step("average", (tuple(pair),), side=side).finish()


def by_covering(script: Script, depth: int) -> Theorem | None:
    """With up to a few events of the hypotheses, or unions of their families."""
    show = script.goal.show
    if show.op == "==" and all(side.op == "prob" for side in show.args):
        a, b = (side.args[0] for side in show.args)
        known = script.know(covered(script, a, [b], depth), covered(script, b, [a], depth))
        return with_what_it_has(known, depth)
    targets = [(node, bound) for node, bound in bounds_in(show) if show.op != "=="]
    if not targets:
        return None
    script = enriched(script)
    given = [pair for h in script.goal.hypotheses for pair in bounds_in(h) if pair[1].value.rational != 1]
    spelled = list(dict.fromkeys(node.args[0] for node, _ in (*targets, *given)))
    for _, target in targets[:2]:
        beside = [Bound(negate(b.event), ZERO) for _, b in targets if b != target]
        options = list(
            {b.event: b for b in (*beside, *(b for _, b in given), *_unions(script, target))}.values()
        )
        options.sort(key=lambda bound: canonical(bound.event) != canonical(target.event))
        subsets = (some for size in range(_MAX_EVENTS + 1) for some in combinations(options, size))
        for chosen in islice(subsets, _MAX_COVERS):
            with suppress(Rejected):
                if _may_cover(script, target, chosen) and (enough := _enough(script, target, chosen)):
                    events = [bound.event for bound in chosen]
                    unions = [bound.event for bound in chosen if bound.share]
                    trial = script.fork().know(covered(script, target.event, events, depth, spelled, unions))
                    trial.know(enough, *[union(script, bound, depth) for bound in chosen if bound.share])
                    return trial.finish(lambda goal: with_what_it_has(Script(script.search, goal), depth))
    return None


def _may_cover(script: Script, target: Bound, chosen: Sequence[Bound]) -> bool:
    search, events = script.search, [bound.event for bound in chosen]
    if not chosen:
        return search.glance(script.goal.showing(surely(negate(target.event)))) is not None
    if canonical(target.event) in map(canonical, events):
        return True
    outside = at_an_outcome(script).goal.assuming(*map(negate, events))
    return not search.is_false(outside.showing(negate(target.event)))


def _enough(script: Script, target: Bound, chosen: Sequence[Bound]) -> Theorem | None:
    fits = compare(add(bound.value for bound in chosen), "<=", target.value)
    wanted = TRUE if "prob" in target.value.ops else fits
    return script.search.prove(script.goal.showing(wanted), 0 if fits.ops & {"sum", "exp", "log"} else -1)


def _unions(script: Script, target: Bound) -> Iterator[Bound]:
    families = (h for h in script.goal.hypotheses if h.op == "forall_in" and "prob" in h.ops)
    for family in families:
        is_a_law = all(n.op == "==" for n in family.walk() if any(arg.op == "prob" for arg in n.args))
        for bound in _over(family, target.value):
            if not is_a_law or canonical(bound.event) == canonical(target.event):
                yield bound


def _over(formula: Expr, most: Expr) -> Iterator[Bound]:
    """What a formula says of events, with each family as one union. An infinite one may take up `most`."""
    for part in conjuncts(formula):
        if part.op != "forall_in":
            yield from (bound for _, bound in bounds_in(part))
            continue
        body, k, first, last = part.args
        for event, value, _ in (bound for bound in _over(body, most) if "prob" not in bound.value.ops):
            whole = most if is_infinite(last) else total(value, k, first, last)
            yield Bound(call("exists_in", event, k, first, last), whole, value)


def total(share: Expr, k: Expr, first: Expr, last: Expr) -> Expr:
    return call("sum", share, k, first, last) if k in share.variables else tidied(last - first + 1) * share


def union(script: Script, bound: Bound, depth: int) -> Theorem:
    """The bound on an `exists`, from its share for each index."""
    event, k, first, last = bound.event.args
    share, side = bound.share or ZERO, script.search.at(depth)
    values = {"X": call("fun", call("indicator", event), k), "a": first}
    shares = call("fun", share, k)
    own = script.showing(bound.formula)
    if not is_infinite(last):
        return own.know(fact(script, "union bound", side, **values, b=last, d=shares, c=bound.value)).finish()
    with suppress(Rejected):
        return own.know(
            fact(script, "countable union bound", side, **values, d=shares, c=bound.value)
        ).finish()
    n = fresh("n", [*script.goal.formulas, bound.formula], "int")
    partial = call("forall_in", compare(call("sum", share, k, first, n), "<=", bound.value), n, first, last)
    known = own.fork().have(partial, side)
    return known.know(
        fact(known, "union bound by partial sums", side, **values, d=shares, c=bound.value)
    ).finish()
