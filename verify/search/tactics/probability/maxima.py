"""The mean of a maximum, and the chance that a process ever reaches a level."""

from __future__ import annotations

from contextlib import suppress
from itertools import product

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, ZERO, call, compare, is_infinite
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.means import surely

from ...script import Script
from ...terms import ORDERS
from .bounded import LEMMAS
from .chernoff import quadratic
from .events import Bound, covered
from .exponents import as_one_sum, exponent, times_for
from .information import has_independence
from .polynomials import affine, monomials, simplified, split
from .ranges import gap
from .steps import concluded, fact, for_all, for_each, leaves, looking_at, means_in, proved, stated


def of_a_maximum(script: Script, depth: int) -> Theorem | None:
    """Of subgaussian terms, or of their absolute values."""
    for node in (m.args[0] for m in means_in([script.goal.show]) if m.args[0].op == "max_over"):
        inside, k, body = for_each(script, node)
        with suppress(Rejected):
            if theorem := _at_a_stated_scale(script.fork(), node, looking_at(inside, body), body, depth):
                return theorem
        signed = (body.args[0], -body.args[0]) if body.op == "abs" else (body,)
        found = [quadratic(inside, value, True) for value in signed]
        m, v = found[0][:2]
        if k in v.variables and script.goal.show.op == "<=":  # the conclusion suggests a bound for all
            count = len(signed) * tidied(node.args[3] - node.args[2] + 1)
            most = simplified((script.goal.show.args[1] - m) ** 2 / (2 * call("log", count)))
            found, v = [_widened(inside, theorem, m, v, most) for _, _, theorem in found], most
        if k in (*m.variables, *v.variables):
            return None
        families = [for_all(script, theorem, k, node) for _, _, theorem in found]
        values = {"X": call("fun", body, k), "a": node.args[2], "b": node.args[3], "m": m, "v": v}
        script.know(*families)
        if body.op == "abs":
            values["X"] = call("fun", signed[0], k)
        name = "mean of a largest size" if body.op == "abs" else "mean of a maximum"
        values |= {} if body.op == "abs" else {"w": ONE}
        return concluded(script.know(fact(script, name, script.search.at(0), **values)), depth)
    return None


def _at_a_stated_scale(script: Script, node: Expr, inside: Script, body: Expr, depth: int) -> Theorem | None:
    for moment, most in (h.args for h in stated(inside.goal, "<=", "==") if h.args[0].op == "expect"):
        line = affine(moment.args[0].args[0], body) if moment.args[0].op == "exp" else None
        if line and line[1] == ZERO and {*most.variables, *line[0].variables} <= {*script.goal.variables}:
            values = {"X": call("fun", *node.args[:2]), "a": node.args[2], "b": node.args[3]}
            found = fact(
                script, "mean of a maximum, at one scale", script.search.at(0), **values, c=line[0], B=most
            )
            return concluded(script.know(found), depth)
    return None


def _widened(inside: Script, moments: Theorem, m: Expr, v: Expr, most: Expr) -> tuple[Expr, Expr, Theorem]:
    """What `quadratic` found, with a larger variance."""
    body, c, _ = moments.claim.show.args
    value = body.args[0].args[0].args[0].substitute({c: ONE})
    known = inside.fork().know(moments)
    wider = fact(known, "a larger variance", inside.search.at(0), X=simplified(value), m=m, v=v, w=most)
    return m, most, inside.showing(wider.claim.show).know(moments, wider).finish()


def by_a_crossing(script: Script, target: Bound, depth: int) -> Theorem | None:
    """Ville's inequality for a supermartingale, or Doob's for a submartingale or a martingale's square."""
    if target.event.op != "exists_in" or target.event.args[0].op not in ORDERS:
        return None
    event, k, first, last = target.event.args
    value, fixed = split(gap(event))
    _, index, own = for_each(script, target.event.with_args((value, k, first, last)))
    if k in fixed.variables:
        return None
    level, side = simplified(-fixed), script.search.at(depth)
    for way in (_of_a_square, _of_an_exponential) if not is_infinite(last) else ():
        with suppress(Rejected):
            if found := way(script, target, own, index, level):
                return _by_way_of(script, target, found, depth)
    options = [(name, own, level) for name in ("Ville's inequality", "Doob's inequality")]
    if own.op in ("abs", "norm"):
        options = [("Doob's inequality", (own.args[0] if own.op == "abs" else own) ** 2, level**2)]
    for lag in _lags(script, value):
        for name, process, height in options:
            values = {
                "M": call("fun", process, index),
                "a": first,
                "u": height,
                "d": target.value,
                "lag": lag,
            }
            with suppress(Rejected):
                if is_infinite(last):
                    found = fact(script, f"{name}, for all time", side, **values)
                else:
                    found = fact(script, name, side, **values, b=last)
                return _by_way_of(script, target, found, depth)
    return None


def _by_way_of(script: Script, target: Bound, found: Theorem, depth: int) -> Theorem:
    trial = script.fork().know(found)
    trial.know(covered(trial, target.event, [found.claim.show.args[0].args[0]], depth))
    return concluded(trial, depth)


def _steps(value: Expr, index: Expr, first: Expr) -> Expr | None:
    """The sum from `first` to `index` that it is."""
    whole = as_one_sum(value)
    return (
        whole if whole and whole.args[2:] == (first, index) and index not in whole.args[0].variables else None
    )


def _of_a_square(script: Script, target: Bound, value: Expr, index: Expr, level: Expr) -> Theorem | None:
    first, last = target.event.args[2:]
    whole = _steps(value.args[0] if value.op == "abs" else value, index, first)
    if not whole or (value.op != "abs" and not script.goal.ops.isdisjoint(("exp", "log"))):
        return None
    values = {"X": call("fun", *whole.args[:2]), "a": first, "b": last, "u": level**2, "d": target.value}
    if has_independence(script):
        return fact(script, "Kolmogorov's inequality", script.search.at(0), **values)
    inside, k, body = for_each(script, whole.with_args((*whole.args[:3], last)))
    for (time,) in times_for(inside, body, k):
        name = "Kolmogorov's inequality, for a martingale"
        return fact(script, name, script.search.at(0), **values, lag=tidied(time - k))
    return None


def _of_an_exponential(
    script: Script, target: Bound, value: Expr, index: Expr, level: Expr
) -> Theorem | None:
    """For a martingale, whose terms are compensated already, or share the deviation equally."""
    first, last = target.event.args[2:]
    whole, chance = _steps(value, index, first), target.value
    if not whole or script.goal.ops.isdisjoint(("exp", "log")):
        return None
    inside, k, body = for_each(script, whole.with_args((*whole.args[:3], last)))
    rate = -chance.args[0] if chance.op == "exp" else call("log", 1 / chance)
    is_compensated = len(monomials(body)) > 1 or any("exp" in h.ops for h in stated(script.goal, "forall_in"))
    for time in times_for(inside, body, k):
        for factor, lemma in product((1, 2)[:: 1 if is_compensated else -1], LEMMAS[:3]):
            power = simplified(factor * rate / level) * body - (factor - 1) * rate / tidied(last - first + 1)
            with suppress(Rejected):
                each = exponent(inside, power, lemma, time)
                bound = compare(call("expect_at", call("exp", power), *time), "<=", 1)
                small = proved(inside, compare(each.value, "<="), 0)
                step = inside.showing(surely(bound)).know(each.theorem, small).finish(script.search.at(0))
                known = script.fork().know(family := for_all(script, step, k, target.event))
                values = {"V": call("fun", power, k), "a": first, "b": last, "lag": tidied(time[0] - k)}
                found = fact(
                    known, "exponent of a martingale, at all times", script.search.at(0), **values, d=chance
                )
                return script.showing(found.claim.show).know(family, found).finish()
    return None


def _lags(script: Script, value: Expr) -> list[Expr]:
    """By how much the time at which a term is known is later than its index."""
    names, found = {leaf.args[0] for leaf in leaves(value) if leaf.args}, []
    for node in (n for h in script.goal.given for n in h.walk() if n.op == "expect_at"):
        own = (leaf for leaf in leaves(node.args[0]) if leaf.op == "index" and leaf.args[0] in names)
        found += [tidied(node.args[1] - leaf.args[-1] + 1) for leaf in own]
    return [lag for lag in dict.fromkeys(found) if not lag.variables]
