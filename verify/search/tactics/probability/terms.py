"""Bound a sum of means term by term, from what the hypotheses or a law say of each."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.expr import call
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.means import mean, surely

from ...script import Script
from ...terms import ORDERS
from ..logic.patterns import open_binders
from .information import constants_at
from .laws import means_by_law
from .polynomials import Expansion, affine, is_deterministic, pushed, simplified
from .steps import (
    MEANS,
    Time,
    concluded,
    for_all,
    for_each,
    integrand,
    is_about_means,
    is_mean,
    leaves,
    looking_at,
    means_in,
    parts_of,
    pointwise,
    proved,
    stated,
)

_MAX_ROUNDS = 4


def by_their_terms(script: Script, depth: int) -> Theorem | None:
    """For a conclusion that has no mean left once each sum of means is replaced by its bound."""
    show = rest = script.goal.show
    sums = [node for node in open_binders(script, [show]) if is_about_means(node) and not node.is_random]
    if not sums or show.op not in (*ORDERS, "==") or not show.args[0].is_scalar:
        return None
    if any(is_mean(node) for node in show.subterms):
        return None
    found = []
    for node in sums:
        if (theorem := next(summed(script, node, ()), None)) is None:
            return None
        found.append(theorem)
        rest = _replaced(rest, node, theorem.claim.show.args[1])
    if is_about_means(rest):
        return None
    found.append(proved(script, rest, depth))
    return concluded(script.know(*found), depth)


def _replaced(expr: Expr, node: Expr, value: Expr) -> Expr:
    twins = [n for n in expr.subterms if n.op == "sum" and canonical(n) == canonical(node)]
    for twin in twins:
        expr = expr.replace(twin, value)
    return expr


def value_of_mean(inside: Script, term: Expr) -> Expr | None:
    """Its mean, if the hypotheses and the laws give that of each monomial."""
    return _evaluated(inside, Expansion([term]).written(term, lambda m: pushed(m, (), is_deterministic)))


def _evaluated(inside: Script, value: Expr) -> Expr | None:
    there = looking_at(inside, value)
    for _ in range(_MAX_ROUNDS):
        for node in means_in([value]):
            value = value.replace(node, _one_step(there, node))
    return None if is_about_means(value) else simplified(value) if value.is_scalar else value


def summed(script: Script, node: Expr, time: Time) -> Iterator[Theorem]:
    """Bounds on a sum of means, from what the hypotheses or a law say of one term."""
    inside, k, own = for_each(script, node)
    for relation in _bounds(inside, own, time):
        with suppress(Rejected):
            each = for_all(script, proved(inside, relation, 0), k, node)
            whole = relation.with_args(call("sum", side, k, *node.args[2:]) for side in relation.args)
            proof = script.showing(surely(whole)).know(each)
            proof = proof.step("introduce") if whole.is_random else proof
            yield proof.close("termwise", each=script.search.routine)


def _bounds(inside: Script, own: Expr, time: Time) -> Iterator[Expr]:
    if own.op not in MEANS:
        yield from (call("==", own, value) for value in filter(None, [_evaluated(inside, own)]))
        return
    if own.op == "prob":
        yield from (
            h for h in stated(looking_at(inside, own).goal, "==", "<=") if h.args[0] == own != h.args[1]
        )
        return
    for theorem in () if time else means_by_law(inside, own.args[0], own.args[0]):
        if (show := theorem.claim.show).op == "==" and show.args[0] == own:
            yield show
    if not time and (value := value_of_mean(inside, own.args[0])):
        yield call("==", own, value)
    if own.is_vector:
        return
    for h in (h for h in pointwise(inside, [own.args[0]]) if h.op in ("<=", "==") and h.args[0] != h.args[1]):
        left, right = h.args
        if left.op not in ("expect", "expect_at", "variance") or not left.is_scalar:
            continue
        term = left.args[0] ** 2 if left.op == "variance" else left.args[0]
        if own.args[0].op in ("abs", "norm") and not right.is_random and affine(own.args[0] ** 2, term):
            yield call("<=", own, call("sqrt", right))
        expansion = Expansion([own.args[0], term], constants_at(inside, time))
        mine, theirs = expansion.of(own.args[0]), expansion.of(term)
        for top in sorted(
            (m for m in mine if not expansion.is_constant(m)),
            key=lambda m: (m.op not in ("dot", "pow"), len(leaves(m))),
        )[:1]:
            if top in theirs:
                bound = expansion.algebra.expr(mine[top] / theirs[top]) * right
                bound = call("expect", bound) if bound.is_random and not time else bound
                yield from (call(op, own, bound) for op in dict.fromkeys((h.op, "<=")))


def _one_step(there: Script, node: Expr) -> Expr:
    """What it equals, perhaps in terms of lower moments."""
    term = simplified(integrand(node)) if node.op == "expect" and node.is_scalar else integrand(node)
    if not term.is_random:
        return term
    found = (theorem.claim.show for theorem in means_by_law(there, term))
    equations = (
        e for e in parts_of((*stated(there.goal, "=="), *found)) if e.op == "==" and e.args[0] != e.args[1]
    )
    return next((e.args[1] for e in equations if e.args[0] in (node, mean(term))), node)
