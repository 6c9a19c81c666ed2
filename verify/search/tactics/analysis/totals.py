"""Finite sums that analysis knows: by the binomial theorem, or as part of a series."""

from __future__ import annotations

from contextlib import suppress

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.expr import INFINITY, ONE, ZERO, add, call, compare, conjuncts, finite, fresh, mul
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...solving import coefficients
from ..logic.instances import of_hypotheses
from ..sums import summing, termwise
from ..sums.inside import fact_about
from . import proposals
from .solving import KINDS, by_cases, with_signs
from .work import Split, Work

_MOMENTS = ("binomial theorem", "binomial mean", "binomial second moment", "binomial inverse moment")


def by_the_binomial_theorem(script: Script, depth: int) -> Theorem | None:
    goal, search = script.goal, script.search
    if conjuncts(goal.show) != [goal.show]:
        return script.close("split", each=search.at(depth))
    with suppress(Rejected):
        if theorem := _on_a_shorter_range(script.fork(), depth):
            return theorem
    work = with_signs(script, depth)
    try:
        for node in (node for node in goal.show.subterms if node.op == "sum" and node.is_scalar):
            with suppress(Rejected):
                return _evaluated(script.fork(), work, node).finish(search.at(depth))
    except Split as split:
        return by_cases(script, split.condition, depth)
    for method in (of_hypotheses, termwise.by_terms, summing.by_normal_forms):
        with suppress(Rejected):
            if theorem := method(script.fork(), depth):
                return theorem
    return None


def _evaluated(script: Script, work: Work, node: Expr) -> Script:
    """For binomial(n, k)*x**k*y**(n - k), times a quadratic or a multiple of 1/(k + 1), from 0 to n."""
    inner, k, body = work.within(node)
    n = node.args[3]
    count = next(
        (part for part in body.subterms if canonical(part) == canonical(call("binomial", n, k))), None
    )
    if count is None or node.args[2] != ZERO or not work.decide(compare(n, ">=")):
        raise Rejected("it is not a binomial sum")
    rest, bases = body.replace(count, ONE), {1: [ONE], -1: [ONE]}
    for power in (p for p in body.subterms if p.op in ("pow", "exp") and k in p.args[-1].variables):
        line = coefficients(power.args[-1], k, 1)
        if not line or len(line) != 2:
            raise Rejected("an exponent is not linear")
        slope = inner.algebra(line[1]).normal(line[1]).constant
        side = -1 if power.op == "pow" and slope == -1 else 1
        bases[side].append(
            call("exp", line[1])
            if power.op == "exp"
            else power.args[0] ** (ONE if slope == side else line[1])
        )
        rest = rest.replace(power, power.substitute({k: ZERO if side > 0 else n}))
    weights = proposals.moments(inner, rest, k)
    if not weights:
        raise Rejected("the rest of the term is not that simple")
    values, parts = {"n": n, "x": mul(bases[1]), "y": mul(bases[-1])}, []
    for name, weight in (
        (name, weight) for name, weight in zip(_MOMENTS, weights, strict=True) if weight != ZERO
    ):
        if name == _MOMENTS[3] and not work.decide(compare(values["x"], "!=")):
            raise Rejected("there is no formula at 0")
        fact = work.cite(name, **values)
        script.know(work.known[fact])
        parts.append((weight, *fact.args))
    combination = add(weight * whole for weight, whole, _ in parts)
    over = (fresh("k", [*script.goal.formulas, node], "int"), ZERO, n)
    script.step(
        "replace",
        node,
        combination,
        False,
        side=lambda goal: Script(work.search, goal).close("termwise", over, each=work.prove),
    )
    for _, whole, found in parts:
        script.step("replace", whole, found, side=work.prove)
    return script


def _on_a_shorter_range(script: Script, depth: int) -> Theorem | None:
    """Of two sums from one start, the longer is at least its part over the other's range."""
    sums = [node for node in script.goal.show.subterms if node.op == "sum" and node.is_scalar]
    work = Work(script.search, script.goal, depth, KINDS)
    for short, long in (
        (a, b) for a in sums for b in sums if a.args[2] == b.args[2] and a.args[3] != b.args[3]
    ):
        if work.holds(compare(short.args[3], "<=", long.args[3])):
            equation = fact_about(script, "split sum", long, work.prove, c=short.args[3])
            rest = equation.claim.show.args[1].args[1]
            script.put(equation).have(
                compare(rest, ">="), lambda goal: Script(work.search, goal).close("termwise", each=work.prove)
            )
            wanted = script.goal.show.replace(rest, ZERO)
            script.have(wanted, lambda goal: termwise.by_terms(Script(work.search, goal), depth + 1))
            return script.close("polynomial")
    return None


def by_its_series(script: Script, depth: int) -> Theorem | None:
    """A bound that does not depend on the number of terms, none of which is negative."""
    goal, search = script.goal, script.search
    for node in (node for node in goal.show.subterms[::-1] if node.op == "sum" and node.is_scalar):
        body, k, first, last = node.args
        counts, whole = {*last.variables}, call("series", body, k, first, INFINITY)
        if not counts or not counts.isdisjoint((*whole.variables, *goal.show.replace(node, ZERO).variables)):
            continue
        work = Work(search, goal, depth, KINDS)
        with suppress(Split):
            inner, _, term = work.within(whole)
            if (
                first.is_integer
                and last.is_integer
                and inner.seems(compare(term, ">="))
                and work.finite(whole)
            ):
                script.know(*work.about(whole))
                script.use(
                    "sum below its series", {"x": call("fun", body, k), "a": first, "b": last}, work.prove
                )
                wanted = goal.show.replace(node, finite(whole))
                return script.have(wanted, search.at(depth)).close("polynomial")
    return None
