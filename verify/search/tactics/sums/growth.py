"""Guess how the length of a sequence of vectors grows, and its inner product with a fixed one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ZERO, add, call, compare, variables_of
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import ORDERS, square
from ..functions.calculus import split
from ..logic.instances import quantified
from ..logic.steps import clauses, indices, moved, recursive
from .recursions import one_step


def by_growth(script: Script, depth: int) -> Theorem | None:
    """For `w[t + 1] == q*w[t] + v[t]`."""
    search, before = script.search, script.goal
    if search.nesting > 1:
        return None
    for quantifier, later, right in one_step(before, equations=True):
        k, places = quantifier.args[1], recursive(quantifier)
        if later.op != "index" or not later.is_vector or quantifier.args[3].op == "oo":
            continue
        now = moved(later, k, -1)
        parts = list(split(right, lambda part, k=k: k in part.variables))  # type: ignore[misc]
        q, rest = add(c for c, v in parts if v == now), add(c * v for c, v in parts if v != now)
        if q == ZERO or rest == ZERO or any(n == now for n in rest.walk() if n.op == "index"):
            continue
        if q.rational == 1 and places.isdisjoint(place for place, _ in indices(before.show)):
            for steps in _steady(before, quantifier, now) if search.plans > 2 else ():
                _add_the_first(script, steps)
        elif _needs_its_lengths(before, later.args[0]) and search.routine(before.showing(compare(q, "<", 1))):
            young = compare(square(later), "<=", q * square(now) + square(rest) / (1 - q))
            ends = [tidied(end + 1) for end in quantifier.args[2:]]
            is_later = any(node.op == "sum" and [*node.args[2:]] == ends for node in before.show.subterms)
            step = (moved(young, k, -1), k, *ends) if is_later else (young, *quantifier.args[1:])
            with suppress(Rejected):
                script.have(quantifier.with_args(step), search.at(depth))
    return script.finish(search.at(depth)) if script.goal != before else None


def _needs_its_lengths(claim: Claim, w: Expr) -> bool:
    """Whether the conclusion sums its lengths, and no hypothesis speaks of them."""

    def has_lengths(expr: Expr) -> bool:
        return any(n.op == "norm" and n.args[0].op == "index" and n.args[0].args[0] == w for n in expr.walk())

    sums = (node for node in claim.show.subterms if node.op == "sum")
    return any(map(has_lengths, sums)) and not any(map(has_lengths, quantified(claim)))


def _steady(claim: Claim, quantifier: Expr, now: Expr) -> Iterator[list[tuple[Expr, Expr]]]:
    """For each quantity, bounds on one step by a constant of the hypotheses, each with that on all steps."""
    k, first, last = quantifier.args[1:]
    bounds = [c for h in claim.hypotheses for around, c in clauses(h) if around and c.op in ORDERS]
    constants = [s for c in bounds for s in c.args if s.variables and {*s.variables} <= {*claim.variables}]
    constants = [c for c in dict.fromkeys(constants) if c.is_scalar and "index" not in c.ops]
    fixed = [v for v in variables_of(bounds) if v.is_vector and v in claim.variables]
    for size, relation in ((square(now), "<="), *((call("dot", u, now), ">=") for u in fixed)):
        start, end = (size.substitute({k: t}) for t in (first, last + 1))
        yield [
            (
                call("forall_in", compare(moved(size, k, 1), relation, size + c**p), k, first, last),
                tidied(compare(end, relation, start + (last + 1 - first) * c**p)),
            )
            for p, c in product((2, 1) if relation == "<=" else (1,), constants)
        ]


def _add_the_first(script: Script, options: list[tuple[Expr, Expr]]) -> None:
    search = script.search
    for step, whole in options:
        if not search.is_false(script.goal.showing(step)):
            with suppress(Rejected):
                script.know(script.showing(whole).have(step, search.at(1)).finish(search.at(1)))
                return
