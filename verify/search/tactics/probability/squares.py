"""The second moment of a sum whose terms are uncorrelated: independent, or the steps of a martingale."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, call, zero
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.means import mean, surely

from ...script import Script
from .exponents import centre
from .finiteness import square
from .information import constants_at, has_independence
from .laws import means_by_law
from .polynomials import Expansion, affine
from .setting import Setting
from .steps import MEANS, Time, fact, for_all, for_each, holds, is_mean, leaves, looking_at, pointwise, proved


def with_squares_of_sums(setting: Setting) -> Setting:
    script, found = setting.script, list[Theorem]()
    busy: list[Expr] = script.search.remember(with_squares_of_sums, list)
    for monomial in () if busy else setting.table(setting.integrands):
        node = monomial.args[0] if monomial.op in ("dot", "pow") else monomial
        if node.op == "sum" and monomial in (node**2, call("dot", node, node)):
            busy.append(node)
            try:
                key = _square, script.goal.given, node, setting.time
                found += script.search.remember(key, partial(_square, script, node, setting.time))
            finally:
                busy.pop()
    return Setting(script.fork().know(*found), setting.time) if found else setting


def _square(script: Script, node: Expr, time: Time) -> list[Theorem]:
    inside, k, body = for_each(script, node)
    first, last = node.args[2:]
    is_independent = has_independence(script) and holds(
        script, call("independent_over", body, k, first, last)
    )
    name = "independent terms" if is_independent else "uncorrelated terms"
    name, more = ("uncorrelated terms, given the history", {"t": time[0]}) if time else (name, {})
    with suppress(Rejected):
        middle = _middle(inside, body, time, is_independent)
        values = {"X": call("fun", body, k), "a": first, "b": last, "m": call("fun", middle, k)}
        found = fact(script, name, script.search.at(0), **values, **more)
        spread = tidied(mean(square(Expr("add", (body, -middle))), time))
        return [found, *islice(_summed(script, call("sum", spread, k, first, last), time), 1)]
    return []


def _middle(inside: Script, body: Expr, time: Time, is_independent: bool) -> Expr:
    """What the mean of a term may be."""
    for left, right in (h.args for h in pointwise(inside, [body]) if h.op == "==" and h.args[0] != h.args[1]):
        is_wanted = left.op != "prob" and (is_mean(left, time) or not (time or right.is_random))
        if is_wanted and left.op in MEANS and (line := affine(body, left.args[0])):
            return right if body == left.args[0] else line[0] * right + line[1]
    if not is_independent:
        return zero(body.sort)
    for theorem in means_by_law(inside, body):
        if (show := theorem.claim.show).op == "==" and show.args[0] == call("expect", body):
            return show.args[1]
    return centre(looking_at(inside, body), body, ONE, ()) if body.is_scalar else call("expect", body)


def _summed(script: Script, node: Expr, time: Time) -> Iterator[Theorem]:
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
    for theorem in () if time else means_by_law(inside, own.args[0], own.args[0]):
        if (show := theorem.claim.show).op == "==" and show.args[0] == own:
            yield show
    for h in (h for h in pointwise(inside, [own.args[0]]) if h.op in ("<=", "==") and h.args[0] != h.args[1]):
        left, right = h.args
        if left.op not in ("expect", "expect_at", "variance") or not left.is_scalar:
            continue
        term = left.args[0] ** 2 if left.op == "variance" else left.args[0]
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
