"""Bound the mean of an exponential by an exponential: find k with expect(exp(W)) <= exp(k)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

from verify import library
from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, ZERO, add, call, compare, conjuncts, fresh, negate
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.rules.means import mean

from ...script import Script
from ..logic.structure import hypotheses
from .events import bounds_in, total
from .information import constants_at, has_independence
from .laws import by_one_law
from .polynomials import Expansion, affine, free_of, is_deterministic, monomials, pushed, simplified, split
from .ranges import ranges
from .setting import Setting
from .steps import Time, fact, for_all, for_each, holds, leaves, looking_at, pointwise, proved, stated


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


def exponent(script: Script, whole: Expr, lemma: Lemma, time: Time = ()) -> Exponent:
    """`lemma` is used for a term that is bounded. Raises Rejected."""
    script.search.tick()
    expansion = Expansion([whole])
    parts = [(c, m) for m, c in expansion.of(whole).items() if m.is_random]
    if not parts:
        raise Rejected("the term is not random")
    factors = (a for a, _ in parts if all((c / a).bottom.is_one() for c, _ in parts))
    scale = next(factors, expansion.algebra.one)
    inner = add(expansion.scaled(c / scale, m) for c, m in parts)
    term = Term(whole, inner, expansion.algebra.expr(scale), split(whole)[1])
    there = looking_at(script, whole)
    of_a_sum, of_a_run, compensated = (
        partial(way, lemma=lemma) for way in (_of_a_sum, _of_a_run, _compensated)
    )
    for way in (_as_stated, _by_a_law, of_a_sum, of_a_run, lemma, compensated):
        with suppress(Rejected):
            if found := way(there, term, time):
                return _from(script, there, whole, found)
    if len(parts) > 1 and not time:
        found = _of_two(there, term, expansion.scaled(*parts[0]), lemma)
        return _from(script, there, whole, found)
    raise Rejected("no bound on its exponential moment is at hand")


def _from(script: Script, there: Script, whole: Expr, found: Exponent) -> Exponent:
    """The same without the instances that `there` added."""
    if there.goal.given == script.goal.given:
        return found
    own = looking_at(script.showing(found.theorem.claim.show), whole)
    return Exponent(found.value, own.know(found.theorem).finish())


def _by(script: Script, name: str, time: Time, k: Expr, **values: Expr) -> Exponent:
    name, more = (f"{name}, given the history", {"t": time[0]}) if time else (name, {})
    return Exponent(k, fact(script, name, partial(_side, script), **values, **more, k=k))


def _side(script: Script, goal: Claim) -> Theorem | None:
    from .runs import as_sequences

    with suppress(Rejected):
        if (
            goal.show.op == "<="
            and "sum" in goal.show.ops
            and (theorem := as_sequences(Script(script.search, goal), -1))
        ):
            return theorem
    return script.search.prove(goal, 0)


def _as_stated(script: Script, term: Term, time: Time) -> Exponent | None:
    for hypothesis in (h for h in hypotheses(script.goal) if "exp" in h.ops):
        for bound, relation in _relations(hypothesis, ()):
            moment, most = relation.args if relation.op[0] != ">" else relation.args[::-1]
            if (
                moment.op != ("expect_at" if time else "expect")
                or moment.args[0].op != "exp"
                or (most.is_random and not time)
            ):
                continue
            for values in _values(bound, moment.args[0].args[0], term.W):
                power, top = (tidied(e.substitute(values)) for e in (moment.args[0].args[0], most))
                if (line := affine(term.W, power)) and line[0].rational == 1:
                    with suppress(Rejected):
                        instance = script.showing(
                            call("surely", r)
                            if (r := compare(mean(call("exp", power), time), "<=", top)).is_random
                            else r
                        )
                        if values:
                            instance.step(
                                "instantiate",
                                ((hypothesis, tuple(values[x] for x in bound)),),
                                side=script.search.at(0),
                            )
                        if instance.goal.given[-1].op == "implies" and values:
                            last = instance.goal.given[-1]
                            instance.step("instantiate", ((last, ()),), side=script.search.at(0))
                        known = script.fork().know(theorem := instance.finish(script.search.at(0)))
                        k = (top.args[0] if top.op == "exp" else call("log", top)) + line[1]
                        found = _by(known, "shifted exponent", time, k, W=term.W, V=power, b=line[1], u=top)
                        return Exponent(k, _resting_on(script, theorem, found.theorem))
    return None


def _relations(formula: Expr, bound: tuple[Expr, ...]) -> Iterator[tuple[tuple[Expr, ...], Expr]]:
    for part in conjuncts(formula):
        if part.op in ("forall", "forall_in"):
            yield from _relations(part.args[0], (*bound, part.args[1]))
        elif part.op in ("implies", "surely"):
            yield from _relations(part.args[-1], bound)
        elif part.op in ("<=", ">=", "==") and part.args[0] != part.args[1]:
            yield bound, part


def _values(bound: Sequence[Expr], power: Expr, whole: Expr) -> Iterator[dict[Expr, Expr]]:
    """Indices of `whole` for the integers, and the scale that fits for the one real."""
    integers, reals = [x for x in bound if x.op == "int"], [x for x in bound if x.op != "int"]
    at_hand = [v for v in whole.variables if v.op == "int"]
    for indices in product(at_hand, repeat=len(integers)) if len(reals) < 2 else ():
        values = dict(zip(integers, indices, strict=True))
        if not reals:
            yield values
        elif line := affine(whole, power.substitute(values | {reals[0]: ONE})):
            yield values | {reals[0]: line[0]}


def _by_a_law(script: Script, term: Term, time: Time) -> Exponent | None:
    for law in () if time else stated(script.goal, "subgaussian", "normal"):
        if line := affine(term.W, y := law.args[0]):
            a, b, s = *line, law.args[-1]
            k = b + a * (law.args[1] if law.op == "normal" else centre(script, y, a, ())) + a**2 * s**2 / 2
            if law.op == "normal":
                return _by(script, "normal exponent", (), k, W=term.W, Y=y, a=a, b=b, m=law.args[1], s=s)
            return _by(script, "subgaussian exponent", (), k, W=term.W, Y=y, a=a, b=b, s=s)
    return None


def centre(script: Script, value: Expr, scale: Expr, time: Time) -> Expr:
    """A deterministic m such that scale*m is likely to be at least scale times the mean of `value`."""
    signs, found = Algebra.of(script.goal.given, [scale]), []
    facts = pointwise(script, [value]) if time else hypotheses(script.goal)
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
    """The parts of the compensator, which `_compensated` has shown to be defined."""
    return {node for h in pointwise(script) if h.op == "defined" for node in h.args[0].subterms}


def hoeffding(script: Script, term: Term, time: Time) -> Exponent | None:
    low, high = ranges(script, term.Y)
    if low is None or high is None:
        return None
    k = term.b + term.a * centre(script, term.Y, term.a, time) + term.a**2 * simplified(high - low) ** 2 / 8
    return _by(script, "Hoeffding's lemma", time, k, **term._asdict(), low=low, high=high)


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
    found = _by(script.fork().know(below), "Bennett's lemma", time, k, **values)
    return Exponent(k, _resting_on(script, below, found.theorem))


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
    return _by(script, "exponent on the unit interval", time, k, **term._asdict())


def _of_a_sum(script: Script, term: Term, time: Time, lemma: Lemma) -> Exponent | None:
    """Of independent terms, or of terms that are bounded given those before them."""
    if time or (whole := as_one_sum(term.Y)) is None:
        return None
    inside, k, body = for_each(script, whole)
    first, last = whole.args[2:]
    power = term.a * body if term.a != ONE else body
    times = [()] * (
        has_independence(script) and holds(script, call("independent_over", body, k, first, last))
    )
    for then in (*times, *times_for(inside, body, k)):
        with suppress(Rejected):
            each = exponent(inside, power, lemma, then)
            known = script.fork().know(family := for_all(script, each.theorem, k, whole))
            values = {"W": term.W, "V": call("fun", power, k), "h": call("fun", each.value, k), "b": term.b}
            values |= {"first": first, "last": last} | ({"lag": tidied(then[0] - k)} if then else {})
            name = "exponent of a martingale" if then else "exponent of an independent sum"
            found = _by(known, name, (), _summed(each.value, k, first, last) + term.b, **values)
            return Exponent(found.value, _resting_on(script, family, found.theorem))
    return None


def times_for(inside: Script, body: Expr, k: Expr) -> list[Time]:
    """The histories given which something is said of the term at index `k`."""
    there = looking_at(inside, body)
    facts = (body, *pointwise(there, [body]), *stated(there.goal, "forall"))
    nodes = (n for h in facts for n in h.walk() if n.op == "expect_at" and k in n.args[1].variables)
    return list(dict.fromkeys(n.args[1:] for n in nodes if {*leaves(n.args[0])} & {*leaves(body)}))


def as_one_sum(value: Expr) -> Expr | None:
    """A combination of sums over one range."""
    expansion = Expansion([value])
    parts = expansion.of(value)
    if value.op == "sum" or any(m.op != "sum" for m in parts) or len({m.args[2:] for m in parts}) != 1:
        return value if value.op == "sum" else None
    k = fresh("k", [value], "int")
    body = add(expansion.scaled(c, m.args[0].substitute({m.args[1]: k})) for m, c in parts.items())
    return call("sum", body, k, *next(iter(parts)).args[2:])


def _of_a_run(script: Script, term: Term, time: Time, lemma: Lemma) -> Exponent | None:
    """The last value of a process is its first, plus the sum of its steps."""
    for family in () if time else stated(script.goal, "forall_in"):
        body, k, first, last = family.args
        nodes = (leaf for n in body.walk() if n.op == "expect_at" for leaf in leaves(n.args[0]))
        for after in dict.fromkeys(leaf for leaf in nodes if leaf.is_scalar and k in leaf.variables):
            before, start, end = (tidied(after.substitute({k: at})) for at in (k - 1, first - 1, last))
            if before in body.walk() and (line := affine(term.W, end, free_of(end))):
                rest = simplified(Setting(script, ()).removed(line[1] + line[0] * start))
                if not rest.is_random and not line[0].is_random:
                    steps = call("sum", after - before, k, first, last)
                    return _of_a_sum(script, Term(term.W, steps, line[0], rest), (), lemma)
    return None


def _compensated(script: Script, term: Term, time: Time, lemma: Lemma) -> Exponent | None:
    """A part that is known by then may offset a random bound on the rest."""
    if not time:
        return None
    expansion, is_known = Expansion([term.W]), constants_at(script, time)
    parts = {m: expansion.scaled(c, m) for m, c in expansion.of(term.W).items()}
    known = [part for m, part in parts.items() if is_known(m)]
    if not any(part.is_random for part in known) or len(known) == len(parts):
        return None
    offset, rest = add(known), add(part for m, part in parts.items() if not is_known(m))
    there = script.fork().know(is_defined := proved(script, call("defined", offset), 0))
    each = exponent(there, rest, lemma, time)
    values = {"W": term.W, "V": rest, "B": offset, "U": each.value, "t": time[0]}
    k = split(each.value + offset)[1]
    found = fact(there.know(each.theorem), "compensated exponent", partial(_side, script), **values, k=k)
    return Exponent(k, _resting_on(script, is_defined, each.theorem, found))


def _resting_on(script: Script, *theorems: Theorem) -> Theorem:
    """The last one's conclusion from the script's hypotheses. Each may assume those before it."""
    return script.showing(theorems[-1].claim.show).know(*theorems).finish()


def _summed(body: Expr, k: Expr, first: Expr, last: Expr) -> Expr:
    expansion = Expansion([body], lambda part: k not in part.variables)
    return add(expansion.scaled(c, total(m, k, first, last)) for m, c in expansion.of(body).items())


def _of_two(script: Script, term: Term, first: Expr, lemma: Lemma) -> Exponent:
    """Exponents add if the parts are independent."""
    rest = simplified(term.W - first)
    if has_independence(script) and holds(script, call("independent", first, rest)):
        (j, one), (k, other) = (exponent(script, part, lemma) for part in (first, rest))
        found = _by(
            script.fork().know(one, other),
            "exponent of an independent pair",
            (),
            j + k,
            W=term.W,
            U=first,
            V=rest,
            p=j,
            q=k,
        )
        return Exponent(found.value, _resting_on(script, one, other, found.theorem))
    raise Rejected("the parts may depend on each other")


def with_pairs(script: Script, value: Expr) -> Script:
    """Go on knowing that `value` is subgaussian, if it combines two subgaussians that may be dependent."""
    laws = {law.args[0]: law.args[1] for law in stated(script.goal, "subgaussian")}
    expansion = Expansion([value, *laws])
    parts, rest = expansion.solved(value, list(laws))
    if len(parts) == 2 and rest.keys() <= {ONE}:
        (a, x), (b, y) = parts
        if not (has_independence(script) and holds(script, call("independent", x, y))):
            values = {"X": x, "Y": y, "Z": value, "p": laws[x], "q": laws[y], "a": a, "b": b}
            values |= {"u": call("abs", a * laws[x]), "w": call("abs", b * laws[y])}
            script.know(fact(script, "subgaussian pair", **values, c=split(value - a * x - b * y)[1]))
    return script


def finite_exponential(script: Script, term: Expr) -> Theorem | None:
    return exponent(script, term.args[0], hoeffding).theorem if term.op == "exp" else None


bernstein = partial(by_a_parabola, name="a parabola above the exponential")
bennett = partial(by_a_parabola, name="the lowest parabola above the exponential")
LEMMAS: tuple[Lemma, ...] = (hoeffding, in_the_unit_interval, bernstein, bennett)
