"""A mean is the integral of its tail."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, call, compare, fresh, negate
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra

from ...script import Script
from ...terms import ORDERS
from .events import bounds_in
from .polynomials import affine, free_of, is_deterministic, pushed, simplified, split
from .ranges import gap, ranges
from .steps import concluded, fact, means_in, stated


def by_comparing_tails(script: Script, depth: int) -> Theorem | None:
    """Integrate a bound on one tail by another, or a bound from below."""
    show, prove = script.goal.show, script.search.at(depth)
    means = [m for m in means_in([show]) if m.op == "expect" and m.is_scalar]
    families = [h for h in stated(script.goal, "forall") if "prob" in h.ops and h.args[1].op == "var"]
    if families and len(means) == 1 and show.op == "==" and "prob" not in show.ops:
        return script.close("split", each=prove)
    for family in families if show.op in ("<=", ">=") else ():
        body, u = family.args[:2]
        tails = {compare(m.args[0], ">", u): m.args[0] for m in means}
        for _, bound in bounds_in(body.args[1] if body.op == "implies" else body):
            for event, y in tails.items():
                other = call("prob", event)
                most = bound.value.replace(call("prob", negate(event)), 1 - other)
                if bound.event in tails and (line := affine(most, other, free_of(other))):
                    x, (a, h) = tails[bound.event], line
                    top = ranges(script, x)[1]
                    h = h * call("indicator", compare(u, "<", top)) if top and h != ZERO else h
                elif bound.event == negate(event) and len(means) == 1:
                    x, a, h = ZERO, ONE, simplified(most - 1)
                else:
                    continue
                with suppress(Rejected):
                    rest = affine(gap(show), call("expect", y), free_of(call("expect", y)))
                    c = simplified(rest[1] * a / rest[0] + pushed(x, (), is_deterministic)) if rest else ZERO
                    values = {"X": x, "Y": y, "a": a, "h": call("fun", h, u), "c": c}
                    return script.fork().know(fact(script, "integrated tail", prove, **values)).finish(prove)
    return None


def by_its_tails(script: Script, depth: int) -> Theorem | None:
    """Integrate a bound that holds at every level, or at every confidence."""
    families = [h for h in stated(script.goal, "forall") if "prob" in h.ops and h.args[1].op == "var"]
    show = script.goal.show
    means = [m for m in means_in([show]) if m.op == "expect" and m.is_scalar]
    if not families or len(means) != 1 or show.op not in ("<=", ">="):
        return None
    line, u = affine(gap(show), means[0], free_of(means[0])), fresh("u", script.goal.formulas)
    for family in families if line else ():
        for start, choice, chance in _tails(script, family, means[0].args[0], u):
            with suppress(Rejected):
                assert line
                bound = compare(call("prob", compare(means[0].args[0], ">", start + u)), "<=", chance)
                each = script.showing(call("forall", bound, u, compare(u, ">"))).step("introduce", u.value)
                each.step("instantiate", ((family, (choice,)),), side=script.search.at(0))
                if each.goal.given[-1].op == "implies":
                    each.step("instantiate", ((each.goal.given[-1], ()),), side=script.search.at(0))
                trial = script.fork().know(each.finish(script.search.at(0)))
                values = {"X": means[0].args[0], "a": start, "h": call("fun", chance, u)}
                rest = simplified(-line[1] / line[0] - start)
                trial.know(fact(trial, "a mean from its tail", script.search.at(depth), **values, c=rest))
                return concluded(trial, depth)
    return None


def _tails(script: Script, family: Expr, value: Expr, u: Expr) -> Iterator[tuple[Expr, Expr, Expr]]:
    """A start a, a value of the family's variable, and its bound on the chance to pass a + u."""
    body, x = family.args[:2]
    for _, bound in bounds_in(body.args[1] if body.op == "implies" else body):
        if bound.event.op not in ORDERS:
            continue
        inner, fixed = split(gap(bound.event))
        power = value.args[1] if value.op == "pow" and value.args[0] in (inner, *inner.args[:1]) else ONE
        for choice in (u ** (ONE / power), call("exp", -u), call("exp", -(u**2))):
            level = (-fixed.substitute({x: choice})) ** power
            algebra = Algebra.of([*script.goal.given, compare(u, ">")], [level])
            if line := affine(algebra.expr(algebra.normal(level)), u, free_of(u)):
                scaled = choice.substitute({u: u / line[0]})
                chance = bound.value.substitute({x: scaled})
                chance = algebra.expr(algebra.normal(chance))
                has_a_pole = "exp" not in chance.ops and any(
                    u in n.args[1].variables for n in chance.subterms if n.op == "div"
                )
                yield line[1], scaled, call("min", 1, chance) if has_a_pole else chance
