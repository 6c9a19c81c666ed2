"""Hold one of two independent terms fixed, and take the mean over the other."""

from __future__ import annotations

from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, ZERO, call, compare, fresh, negate
from verify.kernel import Rejected, Theorem

from ...script import Script
from ..analysis.work import Split
from .laws import spell_out
from .linear import stripped
from .polynomials import is_deterministic, pushed
from .steps import (
    ValueOf,
    fact,
    holds,
    integrand,
    is_about_means,
    is_mean,
    leaves,
    stated,
    swapped,
    value,
)

_MAX_PIECES = 2


def by_freezing(script: Script, depth: int) -> Theorem | None:
    """For a comparison with one side in both terms, and the other in the fixed one alone."""
    show = script.goal.show
    for n, side in enumerate(show.args if show.op in ("<=", ">=", "==") else ()):
        if not is_mean(side) or not side.is_scalar or len(names := leaves(integrand(side))) != 2:
            continue
        term, other = integrand(side), stripped(show.args[1 - n], ())
        for outer, inner in (names, names[::-1]):
            if not is_about_means(other) and inner not in leaves(other) and _are_apart(script, outer, inner):
                with suppress(Rejected):
                    signs = (1, -1) if show.op == "==" else (1 if (show.op == ">=") == (n == 0) else -1,)
                    found = [_compared(script, term, other, sign, (outer, inner), depth) for sign in signs]
                    return script.fork().know(*found).finish(script.search.at(0))
    return None


def _are_apart(script: Script, outer: Expr, inner: Expr) -> bool:
    is_alike = outer.sort.widened.kind == inner.sort.widened.kind != "matrix" and not outer.is_integer
    return is_alike and holds(script, call("independent", outer, inner))


def _compared(
    script: Script, term: Expr, other: Expr, sign: int, pair: tuple[Expr, Expr], depth: int
) -> Theorem:
    outer, inner = pair
    x = fresh("x", script.goal.formulas, outer.sort.widened)
    h, g = (swapped(side if sign > 0 else -side, outer, x) for side in (term, other))
    plain = pushed(swapped(term, outer, x), (), is_deterministic)
    each = script.showing(call("forall", compare(call("expect", h), ">=", g), x, compare(ONE, ">")))
    each.step("introduce", x.value)
    each.have(
        compare(plain, ">=" if sign > 0 else "<=", swapped(other, outer, x)), script.search.at(depth - 1)
    )
    known = script.fork().know(family := each.finish(script.search.at(0)))
    found = fact(known, "one variable at a time", X=outer, Y=inner, **_maps(x, inner, h, g, ONE))
    return script.showing(found.claim.show).know(family, found).finish()


def _maps(x: Expr, inner: Expr, h: Expr, g: Expr, inside: Expr) -> dict[str, Expr]:
    y = fresh("y", [h, g, x], inner.sort.widened)
    bodies = {"h": call("fun", swapped(h, inner, y), y), "g": g, "r": inside}
    return {name: call("fun", body, x) for name, body in bodies.items()}


def in_two_steps(script: Script, term: Expr, value_of: ValueOf) -> Theorem | None:
    """The mean of a function of two numbers with densities."""
    names, laws = leaves(term), {law.args[0]: law for law in stated(script.goal, "normal", "uniform")}
    if len(names) != 2 or not laws.keys() >= {*names} or not _are_apart(script, *names):
        return None
    outer, inner = sorted(names, key=lambda name: laws[name].op == "normal")
    x, (low, high) = fresh("x", [*script.goal.formulas, term]), laws[outer].args[1:]
    bounds = [compare(low, "<", x), compare(x, "<", high)] if laws[outer].op == "uniform" else []
    inside, fixed = (x - low) * (high - x) if bounds else ONE, swapped(term, outer, x)
    spell_out(known := Script(script.search, script.goal), ())
    each = _in_pieces(Script(script.search, known.goal.assuming(*bounds)), fixed, x, value_of, _MAX_PIECES)
    family = known.showing(call("forall", each.claim.show, x, compare(inside, ">")))
    family.step("introduce", x.value)
    for bound in bounds:
        family.have(bound)
    rest = value_of(script, swapped(value(each), x, outer))
    known.know(family.know(each).finish(), rest)
    found = fact(
        known, "a mean in two steps", X=outer, Y=inner, **_maps(x, inner, fixed, value(each), inside)
    )
    equation = compare(call("expect", term), "==", value(rest))
    return known.again(script.goal.showing(equation)).know(found).finish()


def _in_pieces(script: Script, term: Expr, x: Expr, value_of: ValueOf, splits: int) -> Theorem:
    """Its mean, with a formula for each of the ranges of `x` that need one."""
    try:
        return value_of(script, term)
    except Split as split:
        if x not in (condition := split.condition).variables:
            raise
    if not splits:
        raise Rejected("the mean has too many cases")
    cases = (Script(script.search, script.goal.assuming(c)) for c in (condition, negate(condition)))
    then, otherwise = (_in_pieces(case, term, x, value_of, splits - 1) for case in cases)
    switch = call("indicator", condition)

    def each(goal: Claim) -> Theorem:
        is_met = goal.given[-1] == condition
        own = Script(script.search, goal).know(found := then if is_met else otherwise)
        own.step("replace", switch, ONE if is_met else ZERO, False).step(
            "replace", *found.claim.show.args, False
        )
        return own.finish()

    whole = switch * value(then) + (1 - switch) * value(otherwise)
    return script.showing(compare(call("expect", term), "==", whole)).close("cases", condition, each=each)
