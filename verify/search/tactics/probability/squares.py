"""The second moment of a sum whose terms are uncorrelated: independent, or the steps of a martingale."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.claims import Expr
from verify.claims.expr import call, zero
from verify.kernel import Rejected, Theorem

from ...script import Script
from ..logic.structure import hypotheses
from .information import has_independence
from .polynomials import affine
from .setting import Setting
from .steps import Time, fact, for_each, holds, is_mean, leaves, looking_at, pointwise


def with_squares_of_sums(setting: Setting) -> Setting:
    script, found = setting.script, list[Theorem]()
    for monomial in setting.table(setting.integrands):
        node = monomial.args[0] if monomial.op in ("dot", "pow") else monomial
        if node.op == "sum" and monomial in (node**2, call("dot", node, node)):
            with suppress(Rejected):
                key = _square, script.goal.given, node, setting.time
                found += filter(
                    None, [script.search.remember(key, partial(_square, script, node, setting.time))]
                )
    return Setting(script.fork().know(*found), setting.time) if found else setting


def _square(script: Script, node: Expr, time: Time) -> Theorem | None:
    inside, k, body = for_each(script, node)
    first, last = node.args[2:]
    is_independent = has_independence(script) and holds(
        script, call("independent_over", body, k, first, last)
    )
    values = {"X": call("fun", body, k), "a": first, "b": last}
    for middle in dict.fromkeys(_means(inside, body, time, is_independent)):
        with suppress(Rejected):
            side, values["m"] = script.search.at(0), call("fun", middle, k)
            if time:
                return fact(script, "uncorrelated terms, given the history", side, **values, t=time[0])
            return fact(
                script, "independent terms" if is_independent else "uncorrelated terms", side, **values
            )
    return None


def _means(inside: Script, body: Expr, time: Time, is_independent: bool) -> Iterator[Expr]:
    """What the mean of a term may be."""
    facts = pointwise(inside, [body]) if time else hypotheses(looking_at(inside, body).goal)
    for left, right in (h.args for h in facts if h.op == "==" and h.args[0] != h.args[1]):
        if is_mean(left, time) and left.op != "prob" and (line := affine(body, left.args[0])):
            yield right if body == left.args[0] else line[0] * right + line[1]
            return
    if is_independent:
        yield call("expect", body)
    elif (
        any(
            n.op in ("expect", "expect_at") and {*leaves(n.args[0])} & {*leaves(body)}
            for h in pointwise(inside, [body])
            for n in h.walk()
        )
        or "dot" in inside.goal.ops
    ):
        yield zero(body.sort)
