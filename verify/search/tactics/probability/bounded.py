"""The exponential moment of one bounded term, by the lemmas of Hoeffding, Bernstein and Bennett."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from verify import library
from verify.claims import Claim, Expr
from verify.claims.expr import ONE, ZERO, add, call, compare, fresh, negate
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.rules.means import mean

from ...script import Script
from .events import bounds_in
from .laws import by_one_law
from .polynomials import affine, is_deterministic, monomials, pushed, simplified
from .ranges import ranges
from .steps import Time, fact, pointwise, stated


class Exponent(NamedTuple):
    value: Expr
    theorem: Theorem


#: From a script, W, its random part Y with W = a*Y + b, and a time, to a bound, or None.
Lemma = Callable[[Script, "Term", Time], Exponent | None]


class Term(NamedTuple):
    W: Expr
    Y: Expr
    a: Expr
    b: Expr


def from_a_fact(script: Script, name: str, time: Time, k: Expr, **values: Expr) -> Exponent:
    name, more = (f"{name}, given the history", {"t": time[0]}) if time else (name, {})
    return Exponent(k, fact(script, name, partial(side_condition, script), **values, **more, k=k))


def side_condition(script: Script, goal: Claim) -> Theorem | None:
    from .runs import as_sequences

    with suppress(Rejected):
        if (
            goal.show.op == "<="
            and "sum" in goal.show.ops
            and (theorem := as_sequences(Script(script.search, goal), -1))
        ):
            return theorem
    return script.search.prove(goal, 0)


def resting_on(script: Script, *theorems: Theorem) -> Theorem:
    """The last one's conclusion from the script's hypotheses. Each may assume those before it."""
    return script.showing(theorems[-1].claim.show).know(*theorems).finish()


def centre(script: Script, value: Expr, scale: Expr, time: Time) -> Expr:
    """A deterministic m such that scale*m is likely to be at least scale times the mean of `value`."""
    signs, found = Algebra.of(script.goal.given, [scale]), []
    facts = pointwise(script, [value]) if time else script.goal.hypotheses
    for relation in (h for h in facts if h.op in ("==", "<=", ">=") and h.args[0] != h.args[1]):
        for n, side in enumerate(relation.args):
            other = relation.args[1 - n]
            is_wanted = side.args and side == mean(side.args[0], time) and not other.is_random
            if is_wanted and (line := affine(value, side.args[0])):
                wrong = -1 if (relation.op == "<=") == (n == 0) else 1
                if relation.op == "==":
                    return line[0] * other + line[1]
                found += [line[0] * other + line[1]] * (wrong not in signs.sign_of(scale * line[0]))
    for law in () if time else stated(script.goal, "bernoulli", "uniform"):
        if line := affine(value, law.args[0]):
            return line[0] * (add(law.args[1:]) / len(law.args[1:])) + line[1]
    if value.op == "indicator" and not time:
        for _, bound in (pair for h in facts for pair in bounds_in(h) if pair[1].event == value.args[0]):
            found += [bound.value] * (-1 not in signs.sign_of(scale))
        for _, bound in (
            pair for h in facts for pair in bounds_in(h) if pair[1].event == negate(value.args[0])
        ):
            found += [simplified(1 - bound.value)]
    for family in () if time or found else stated(script.goal, "iid"):
        with suppress(Rejected):
            return by_one_law(script, family, value).claim.show.args[1]
    if found or not time:
        return found[0] if found else pushed(value, (), is_deterministic)
    return own if (own := mean(value, time)) in _at_hand(script) else ZERO


def _at_hand(script: Script) -> set[Expr]:
    """The parts of the compensator, which has been shown to be defined."""
    return {node for h in pointwise(script) if h.op == "defined" for node in h.args[0].subterms}


def hoeffding(script: Script, term: Term, time: Time) -> Exponent | None:
    low, high = ranges(script, term.Y)
    if low is None or high is None:
        return None
    k = term.b + term.a * centre(script, term.Y, term.a, time) + term.a**2 * simplified(high - low) ** 2 / 8
    return from_a_fact(script, "Hoeffding's lemma", time, k, **term._asdict(), low=low, high=high)


def by_a_parabola(script: Script, term: Term, time: Time, name: str) -> Exponent | None:
    low, high = ranges(script, term.Y)
    signs, middle = (
        Algebra.of(script.goal.given, [term.a]).sign_of(term.a),
        centre(script, term.Y, term.a, time),
    )
    end = high if -1 not in signs else low if 1 not in signs else None
    if end is None:
        return None
    reach, spread = simplified(term.a * (end - middle)), _second_moment(script, term.Y, middle, time)
    q, below = _parabola(script, reach, name)
    k = term.b + term.a * middle + q * term.a**2 * spread
    values = term._asdict() | {"m": middle, "r": reach, "v": spread, "q": q}
    found = from_a_fact(script.fork().know(below), "Bennett's lemma", time, k, **values)
    return Exponent(k, resting_on(script, below, found.theorem))


def _parabola(script: Script, reach: Expr, name: str) -> tuple[Expr, Theorem]:
    """A q such that exp(x) <= 1 + x + q*x**2 up to `reach`, from a fact that has one."""
    x = fresh("x", script.goal.formulas)
    stated = library.facts()[name].claim
    at = {v: x if v.value == "x" else reach for v in stated.variables}
    q = simplified((stated.show.args[1].substitute(at) - 1 - x) / x**2)
    bound = call("forall", compare(call("exp", x), "<=", 1 + x + q * x**2), x, compare(x, "<=", reach))
    each = script.showing(bound).step("introduce", x.value)
    return q, each.know(fact(each, name, script.search.at(0), x=x, r=reach)).finish()


def _second_moment(script: Script, value: Expr, middle: Expr, time: Time) -> Expr:
    if time and (own := mean(simplified(value - middle) ** 2, time)) in _at_hand(script):
        return own
    for relation in (
        h for h in pointwise(script, [value]) if h.op in ("<=", "==") and not h.args[1].is_random
    ):
        side = relation.args[0]
        is_square = side.args and side == mean(side.args[0], time) and value**2 in monomials(side.args[0])
        if side != relation.args[1] and (is_square or side == call("variance", value)):
            return relation.args[1]
    if any(node.op == "variance" for formula in script.goal.formulas for node in formula.walk()):
        return call("variance", value)
    return call("expect", simplified(value - middle) ** 2)


def in_the_unit_interval(script: Script, term: Term, time: Time) -> Exponent | None:
    if ranges(script, term.Y) != (ZERO, ONE):
        return None
    k = term.b + centre(script, term.Y, term.a, time) * (call("exp", term.a) - 1)
    return from_a_fact(script, "exponent on the unit interval", time, k, **term._asdict())


bernstein = partial(by_a_parabola, name="a parabola above the exponential")
bennett = partial(by_a_parabola, name="the lowest parabola above the exponential")
LEMMAS: tuple[Lemma, ...] = (hoeffding, in_the_unit_interval, bernstein, bennett)
