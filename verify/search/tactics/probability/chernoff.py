"""Tail bounds, subgaussian laws and means of exponentials, from bounds on exponential moments."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from verify.claims import Expr
from verify.claims.expr import FALSE, ONE, ZERO, add, call, compare, fresh
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import ORDERS
from ..analysis.work import Split
from ..logic.closing import with_what_it_has
from .bounded import LEMMAS, Lemma, hoeffding
from .events import Bound
from .exponents import as_one_sum, exactly, exponent, exponent_of, with_pairs
from .polynomials import Expansion, affine, monomials, simplified, split
from .ranges import gap
from .setting import times_of
from .steps import MEANS, by_fact, fact, is_mean, proved, stated, swapped

#: A scale up to this size needs no name.
_SMALL = 5


def quadratic(script: Script, value: Expr, positive: bool) -> tuple[Expr, Expr, Theorem]:
    """m and v such that expect(exp(c*value)) <= exp(m*c + v*c**2/2) for all c, or all `positive` ones."""
    c = fresh("c", script.goal.formulas)
    guard = compare(c, ">") if positive else compare(0, "==")
    inside = script.showing(call("forall", FALSE, c, guard)).step("introduce", c.value)
    found = exponent(
        Script(script.search, inside.goal),
        c * value if value.op != "mul" else Expr("mul", (c, value)),
        hoeffding,
    )
    expansion = Expansion([found.value], lambda part: c not in part.variables)
    powers = expansion.of(found.value)
    if not powers.keys() <= {c, c**2}:
        raise Rejected("the exponent is not a quadratic")
    m, v = (expansion.algebra.expr(powers[p] * n) if p in powers else ZERO for p, n in ((c, 1), (c**2, 2)))
    moment = found.theorem.claim.show.args[0]
    bound = compare(moment, "<=", call("exp", add([Expr("mul", (m, c)), Expr("mul", (v, c**2)) / 2])))
    each = script.showing(call("forall", bound, c, guard)).step("introduce", c.value)
    return m, v, each.know(found.theorem).finish()


def on_both_sides(script: Script, target: Bound, depth: int) -> Theorem | None:
    """For the distance of a subgaussian term from its mean."""
    event = target.event
    if event.op not in ORDERS or script.goal.ops.isdisjoint(("exp", "log")):
        return None
    distance, level = event.args if event.op[0] == ">" else event.args[::-1]
    if distance.op != "abs" or level.is_random:
        return None
    value = split(distance.args[0])[0]
    m, v, moments = quadratic(with_pairs(script, value), value, False)
    values = {"X": call("indicator", event), "Y": value, "u": level, "d": target.value, "m": m, "v": v}
    return by_fact(script.know(moments), "two subgaussian tails", script.search.at(depth), **values)


def by_chernoff(script: Script, target: Bound, depth: int) -> Theorem | None:
    event, search = target.event, script.search
    if event.op not in ORDERS or any(
        side.op in ("abs", "norm", "max") and side.is_random for side in event.args
    ):
        return None
    value, fixed = split(gap(event))
    with_pairs(script, value)
    level, middle = simplified(-fixed), ZERO
    values = {"X": call("indicator", event), "Y": value, "u": level, "d": target.value}
    with suppress(Rejected):
        middle, spread, moments = search.remember(
            (quadratic, script.goal.given, value), lambda: quadratic(script, value, True)
        )
        known = script.fork().know(moments)
        return by_fact(known, "subgaussian tail", search.at(depth), **values, m=middle, v=spread)
    name, is_compensated = fresh("c", script.goal.formulas), len(monomials(value)) > 1
    lemmas = LEMMAS[1:]
    if "normal" in script.goal.ops and middle == ZERO and not script.goal.ops.isdisjoint(("exp", "log")):
        lemmas, middle = (exactly,), _mean(script, value)
    options: Iterator[tuple[Lemma, Iterator[Expr]]] = (
        (way, _scales(script, level, middle, target.value, way is LEMMAS[1], is_compensated))
        for way in lemmas
    )
    options = chain([(hoeffding, _stated_scales(script, value))], options)
    for lemma, choice in ((way, scale) for way, scales in options for scale in scales):
        with suppress(Rejected):
            c = choice if choice.size <= _SMALL else name
            trial = script.fork() if c == choice else script.fork().step("define", c, choice)
            trial.have(compare(c, ">="), search.at(0))
            found = exponent(trial, Expr("mul", (c, value)), lemma)
            return by_fact(
                trial.know(found.theorem), "Chernoff's bound", search.at(depth), **values, c=c, k=found.value
            )
    return None


def _mean(script: Script, term: Expr) -> Expr:
    from .values import value_of

    with suppress(Split):
        return value_of(script, term).claim.show.args[1]
    return ZERO


def _stated_scales(script: Script, value: Expr) -> Iterator[Expr]:
    """Those at which a hypothesis bounds the exponential moment of it, or of one of its terms."""
    whole = as_one_sum(value)
    for h in stated(script.goal, "forall_in", "<=", "=="):
        term = whole.args[0].substitute({whole.args[1]: h.args[1]}) if whole and h.is_binder else value
        for node in (n for n in h.walk() if n.op in MEANS and n.args[0].op == "exp"):
            line = affine(node.args[0].args[0], term)
            yield from [line[0]] if line and {*line[0].variables} <= {*script.goal.variables} else ()


def _scales(
    script: Script, level: Expr, middle: Expr, chance: Expr, is_a_count: bool, is_compensated: bool
) -> Iterator[Expr]:
    """The best for a count; and the best for the bounds of Hoeffding and Bernstein, or for a compensator."""
    rate = -chance.args[0] if chance.op == "exp" else call("log", 1 / chance)
    for name, value in (h.args for h in stated(script.goal, "==") if h.args[0].is_variable):
        middle = swapped(middle, value, name)
    if is_a_count and middle != ZERO:
        with suppress(Rejected):
            ratio = call("log", simplified(level / middle))
            yield from (ratio, -ratio)
    with suppress(Rejected):
        factor = 1 if is_compensated else 2
        yield simplified(factor * rate / (level - middle))


def is_subgaussian(script: Script, depth: int) -> Theorem | None:
    if script.goal.show.op != "subgaussian":
        return None
    value, scale = script.goal.show.args
    with_pairs(script, value)
    with suppress(Rejected):
        m, v, moments = quadratic(script, value, False)
        known = script.fork().know(moments)
        return by_fact(known, "a quadratic exponent", script.search.at(depth), X=value, m=m, v=v, s=scale)
    return None


def by_an_exponent(script: Script, depth: int) -> Theorem | None:
    """For a conclusion that bounds the mean of an exponential."""
    for time in times_of(script.goal.show):
        show = script.goal.show.args[0] if time else script.goal.show
        smaller = show.args[show.op[0] == ">"] if show.op in ("<=", ">=") else ONE
        moments = [n for n in smaller.subterms if is_mean(n, time) and exponent_of(n.args[0])]
        for lemma in LEMMAS if len(moments) == 1 else ():
            with suppress(Rejected):
                power = moments[0].args[0]
                found = exponent(script, exponent_of(power) or ZERO, lemma, time)
                larger = show.args[show.op[0] == "<"]
                top = larger.args[0] if larger.op == "exp" and smaller == moments[0] else None
                rest = (
                    show.replace(moments[0], call("exp", found.value))
                    if top is None
                    else compare(found.value, "<=", top)
                )
                trial = script.fork().know(found.theorem, proved(script, rest, depth))
                if power.op == "pow" and not time:
                    values = {"Y": found.theorem.claim.show.args[0].args[0], "c": call("exp", found.value)}
                    trial.know(fact(trial, "a smaller variable", X=power, **values))
                if time:
                    trial.step("introduce")
                return trial.finish(lambda goal: with_what_it_has(Script(script.search, goal), depth))
    return None
