"""Bound the mean of an exponential by an exponential: find k with expect(exp(W)) <= exp(k)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, ZERO, add, call, compare, conjuncts, fresh
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.means import mean

from ...script import Script
from ...terms import small_and_large
from ..analysis.work import Split
from .bounded import Exponent, Lemma, Term, centre, from_a_fact, hoeffding, resting_on, side_condition
from .events import total
from .information import FAMILIES, constants_at, has_independence
from .polynomials import Expansion, affine, free_of, simplified, split
from .setting import Setting
from .steps import Time, fact, for_all, for_each, holds, leaves, looking_at, pointwise, proved, stated, value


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


def _as_stated(script: Script, term: Term, time: Time) -> Exponent | None:
    for hypothesis in (h for h in script.goal.hypotheses if "exp" in h.ops):
        for bound, relation in _relations(hypothesis, ()):
            moment, most = small_and_large(relation)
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
                        found = from_a_fact(
                            known, "shifted exponent", time, k, W=term.W, V=power, b=line[1], u=top
                        )
                        return Exponent(k, resting_on(script, theorem, found.theorem))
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
                return from_a_fact(
                    script, "normal exponent", (), k, W=term.W, Y=y, a=a, b=b, m=law.args[1], s=s
                )
            return from_a_fact(script, "subgaussian exponent", (), k, W=term.W, Y=y, a=a, b=b, s=s)
    return None


def exactly(script: Script, term: Term, time: Time) -> Exponent | None:
    """For a function of a variable with a density, such as the square of a normal one."""
    from .densities import by_a_density

    with suppress(Split):
        if not time and (found := by_a_density(script, call("exp", term.W))):
            known, k = script.fork().know(found), call("log", value(found))
            bound = from_a_fact(known, "shifted exponent", (), k, W=term.W, V=term.W, b=ZERO, u=value(found))
            return Exponent(k, resting_on(script, found, bound.theorem))
    return None


def _of_a_sum(script: Script, term: Term, time: Time, lemma: Lemma) -> Exponent | None:
    """Of independent terms, or of terms that are bounded given those before them."""
    if time or (whole := as_one_sum(term.Y)) is None:
        return None
    inside, k, body = for_each(script, whole)
    first, last = whole.args[2:]
    for member in (f.args[0].substitute({f.args[1]: k}) for f in stated(script.goal, *FAMILIES)):
        if len(leaves(member)) > 1 and member not in body.walk() and (line := affine(body, member)):
            body = Expr("mul", (line[0], member)) + line[1]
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
            found = from_a_fact(known, name, (), summed(each.value, k, first, last) + term.b, **values)
            return Exponent(found.value, resting_on(script, family, found.theorem))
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
    found = fact(
        there.know(each.theorem), "compensated exponent", partial(side_condition, script), **values, k=k
    )
    return Exponent(k, resting_on(script, is_defined, each.theorem, found))


def summed(body: Expr, k: Expr, first: Expr, last: Expr) -> Expr:
    expansion = Expansion([body], lambda part: k not in part.variables)
    return add(expansion.scaled(c, total(m, k, first, last)) for m, c in expansion.of(body).items())


def _of_two(script: Script, term: Term, first: Expr, lemma: Lemma) -> Exponent:
    """Exponents add if the parts are independent."""
    rest = simplified(term.W - first)
    if has_independence(script) and holds(script, call("independent", first, rest)):
        (j, one), (k, other) = (exponent(script, part, lemma) for part in (first, rest))
        found = from_a_fact(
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
        return Exponent(found.value, resting_on(script, one, other, found.theorem))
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


def exponent_of(term: Expr) -> Expr | None:
    if term.op == "pow" and not term.args[0].is_random:
        return call("log", term.args[0]) * term.args[1]
    return term.args[0] if term.op == "exp" else None


def finite_exponential(script: Script, term: Expr) -> Theorem | None:
    return exponent(script, term.args[0], hoeffding).theorem if term.op == "exp" else None
