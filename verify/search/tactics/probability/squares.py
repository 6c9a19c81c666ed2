"""The second moment of a sum whose terms are uncorrelated: independent, or the steps of a martingale."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import islice

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, call, zero
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.means import mean

from ...script import Script
from ...terms import square
from .bounded import centre
from .information import has_independence
from .laws import means_by_law
from .polynomials import affine
from .setting import Setting
from .steps import (
    MEANS,
    Time,
    fact,
    for_each,
    holds,
    is_mean,
    looking_at,
    pointwise,
)
from .terms import summed, value_of_mean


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
        return [found, *islice(summed(script, call("sum", spread, k, first, last), time), 1)]
    with suppress(Rejected):
        if not time and not is_independent:
            found = fact(script, "dependent terms", X=call("fun", body, k), a=first, b=last)
            sizes = call("sum", tidied(mean(square(body))), k, first, last)
            return [found, *islice(summed(script, sizes, time), 1)]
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
    if value := value_of_mean(inside, body):
        return value
    return centre(looking_at(inside, body), body, ONE, ()) if body.is_scalar else call("expect", body)
