"""Draw from a recursion what holds at every step: its solution, its signs, and that it is monotone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import ONE, add, call, compare, mul
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.base import is_stated

from ...script import Script
from ...terms import ORDERS, small_and_large
from ...writing import written
from ..logic.indices import distance
from ..logic.instances import add_instances
from ..logic.patterns import terms_at_hand
from ..logic.steps import Place, clauses, indices, moved, offsets, recursive, stepped
from .inside import Inside, from_fact
from .monomials import Monomials, summands

_MAX_UNROLLED = 3


def one_step(claim: Claim, *, equations: bool = False) -> Iterator[tuple[Expr, Expr, Expr]]:
    """(quantifier, smaller side, larger side) for each comparison of steps t and t + 1, last first.

    With `equations`, only those, between vectors and matrices too.
    """
    for hypothesis in claim.hypotheses[::-1]:
        for around, clause in clauses(hypothesis):
            if len(around) != 1 or clause.op not in (*ORDERS, "=="):
                continue
            if not (clause.op == "==" if equations else clause.args[0].is_scalar):
                continue
            k, first, last = around[0].args[1:]
            steps = offsets(clause, k, recursive(hypothesis))
            if len(steps) == 2 and max(steps) - (low := min(steps)) == 1 and first.is_integer:
                ends = (end if end.op == "oo" else tidied(end + low) for end in (first, last))
                sides = [moved(side, k, -low) for side in small_and_large(clause)]
                quantifier = call("forall_in", moved(clause, k, -low), k, *ends)
                yield quantifier, sides[0], sides[1]
                yield from [(quantifier, sides[1], sides[0])] * (clause.op == "==" and not equations)


def _last(quantifier: Expr, show: Expr) -> Expr | None:
    """The last step that it reaches, or for an endless one the step that the conclusion is about."""
    if (last := quantifier.args[3]).op != "oo":
        return tidied(last + 1)
    own = {place for place, _ in indices(quantifier)}
    return next(
        (i for place, i in indices(show) if place in own and {*i.variables} & {*show.variables}), None
    )


def by_unrolling(script: Script, depth: int) -> Theorem | None:
    """From `A(t + 1) <= q*A(t) + b` with `q >= 0`, where A is one side as it is written."""
    goal, search = script.goal, script.search
    stated = [goal.show, *(h for h in goal.hypotheses if h.op in (*ORDERS, "=="))]
    reached = {place for formula in stated for place, i in indices(formula) if i.variables}
    reached |= {place for side in goal.show.args if side.op == "index" for place, _ in indices(side)}
    for quantifier, small, large in islice(one_step(goal), _MAX_UNROLLED):
        if reached.isdisjoint(recursive(quantifier)):
            continue
        with suppress(Rejected):
            if (last := _last(quantifier, goal.show)) and (
                theorems := list(_unrolled(script, quantifier, small, large, last))
            ):
                trial = script.fork().know(*theorems)
                if "sum" in trial.goal.ops and "sum" not in goal.show.ops:
                    add_instances(trial, terms_at_hand(trial.goal, [goal.show]))
                return trial.finish(search.at(depth - 1))
    return None


def by_unrolling_at_first(script: Script, depth: int) -> Theorem | None:
    """A bound by `exp(-c*T)` or by a geometric sum comes from a power, and makes a hard induction step."""
    if any(map(_is_geometric, script.goal.show.subterms)):
        return by_unrolling(script, depth)
    rates = (node for node in script.goal.show.subterms if node.op == "exp" and "sum" not in node.ops)
    return by_unrolling(script, depth) if any(v.op == "int" for n in rates for v in n.variables) else None


def _is_geometric(node: Expr) -> bool:
    if node.op != "sum":
        return False
    body, k = node.args[:2]
    return body.op == "pow" and k not in body.args[0].variables and body.args[1] == k


def _unrolled(script: Script, quantifier: Expr, small: Expr, large: Expr, last: Expr) -> Iterator[Theorem]:
    k, first = quantifier.args[1:3]
    places = recursive(quantifier)
    shown = {i for place, i in indices(script.goal.show) if place in places}
    is_backward = offsets(small, k, places) == {0} and small.op != "add" and last not in shown
    ahead = int(not is_backward)
    whole = [side for side in (small, -large) if offsets(side, k, places) == {ahead}]
    parts = summands(small - large)
    following = whole[0] if whole else add(part for part in parts if 1 in offsets(part, k, places))
    inside = Inside(script, [call("sum", small - large, k, first, tidied(last - 1))])
    k, [gap], following = inside.k, inside.bodies, following.substitute({k: inside.k})
    current = moved(following, k, 1 if is_backward else -1)
    algebra = inside.algebra(following, current)
    monomials = Monomials(algebra, lambda expr: bool(offsets(expr, k, places)))
    own, bound = monomials.of(current), monomials.of(following - gap)
    if not (shared := [key for key in own if key in bound and key[0].constant is None]):
        return
    rate = bound[shared[0]] / own[shared[0]]
    rest = algebra.normal(following - gap) - rate * algebra.normal(current)
    q, b = algebra.expr(rate), written(algebra, rest)
    if q == ONE and rest.constant == 0 and not script.goal.show.ops.isdisjoint(("sum", "prod")):
        return
    values = {"x": call("fun", following if is_backward else current, k), "a": first, "b": last}
    if is_backward:
        name, more = "backward recursion", {"q": q, "y": call("fun", b, k)}
        if k in q.variables:
            return
    elif k in q.variables:
        name, more = "recursion with varying rates", {"q": call("fun", q, k), "y": call("fun", b, k)}
    elif k in b.variables:
        name, more = "recursion with varying terms", {"q": q, "y": call("fun", b, k)}
    elif rest.constant == 0 or q == ONE:
        name, more = ("arithmetic recursion", {"c": b}) if q == ONE else ("geometric recursion", {"q": q})
    elif any(map(_is_geometric, script.goal.show.subterms)):
        name, more = "recursion with a constant term", {"q": q, "c": b}
    else:
        name, more = "affine recursion", {"q": q, "c": b}
    yield from_fact(script, name, script.search.at(0), **values, **more)
    is_hidden = not script.goal.ops.isdisjoint(("exp", "log")) or algebra.truth(compare(q, ">", 1))
    if ahead and k not in q.variables and q != ONE and is_hidden:
        for n in {
            i
            for place, i in indices(script.goal.show)
            if place in places and {*i.variables} & {*script.goal.variables}
        }:
            yield from_fact(script, "power below an exponential", q=q, a=tidied(n - first))


def by_solving(script: Script, depth: int) -> Theorem | None:
    """Write out `x[t]` from `x[t + 1] == q*x[t] + y[t]`, where `y` does not depend on `x`."""
    goal, theorems = script.goal, list[Theorem]()
    shown = {place for place, _ in indices(goal.show)}
    for quantifier, left, right in one_step(goal, equations=True):
        with suppress(Rejected):
            if shown & recursive(quantifier) and (last := _last(quantifier, goal.show)):
                theorems += _solved(script, quantifier, left - right, last)
    new = [theorem for theorem in theorems if not is_stated(goal, theorem.claim.show)]
    return script.know(*new).finish(script.search.at(depth)) if new else None


def _solved(script: Script, quantifier: Expr, gap: Expr, last: Expr) -> Iterator[Theorem]:
    (k, first), places = quantifier.args[1:3], recursive(quantifier)
    inside = Inside(script, [call("sum", gap, k, first, tidied(last - 1))])
    k, [gap] = inside.k, inside.bodies
    later = [n for n in gap.subterms if n.op == "index" and offsets(n, k, places) == {1}]
    if len(later) != 1 or later[0].sort.widened != gap.sort.widened:
        return
    [following], current = later, moved(later[0], k, -1)
    algebra = inside.algebra()
    parts = Monomials(algebra, lambda expr: bool(offsets(expr, k, places)))
    own = parts.of(gap)
    if len(parts.of(following)) != 1 or len(parts.of(current)) != 1:
        return
    [ahead], [here] = parts.of(following), parts.of(current)
    others = [key for key in own if key not in (ahead, here)]
    if (
        ahead not in own
        or here not in own
        or any(parts.moving(s) or (v and parts.moves(v)) for s, v in others)
    ):
        return
    q = algebra.expr(-own[here] / own[ahead])
    terms = (mul([algebra.expr(-own[s, v] * s / own[ahead]), v or ONE]) for s, v in others)
    values = {"x": call("fun", current, k), "a": first, "b": last}
    if k not in q.variables and others:
        name, more = ("summed increments", {}) if q == ONE else ("linear recursion", {"q": q})
        yield from_fact(script, name, y=call("fun", add(terms), k), **values, **more)


def with_monotone_chains(script: Script, depth: int) -> Theorem | None:
    """If the conclusion has a monotone sequence at steps that may be far apart."""
    goal, theorems = script.goal, []
    if script.search.plans <= 2 and any(place in stepped(goal) for place, _ in _bound_indices(goal.show)):
        return None
    pairs = combinations(dict.fromkeys(indices(goal.show)), 2)
    far = {place for (place, i), (same, j) in pairs if place == same and distance(i, j) is None}
    for quantifier, small, large in one_step(goal) if far else ():
        k, first = quantifier.args[1:3]
        for name, later, earlier in (("falling", small, large), ("rising", large, small)):
            last = _last(quantifier, goal.show)
            if last and far & recursive(quantifier) and canonical(moved(earlier, k, 1)) == canonical(later):
                theorems.append(
                    from_fact(script, f"{name} sequence", x=call("fun", earlier, k), a=first, b=last)
                )
    new = [theorem for theorem in theorems if not is_stated(goal, theorem.claim.show)]
    return script.know(*new).finish(script.search.at(depth)) if new else None


def _bound_indices(show: Expr) -> Iterator[tuple[Place, Expr]]:
    return ((place, i) for place, i in indices(show) if not {*i.variables} <= {*show.variables})
