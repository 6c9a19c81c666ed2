"""What the named laws, one shared law, and the law of a random index say of means and events."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, ZERO, any_of, call, compare, conjuncts, fresh
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.base import is_stated
from verify.kernel.rules.dependence import index_in
from verify.kernel.rules.means import surely

from ...script import Script
from ...terms import ORDERS
from ..analysis.work import Split
from ..logic.instances import quantified
from .polynomials import affine, factors, monomials, simplified
from .ranges import gap, ranges
from .setting import Setting
from .steps import MEANS, Time, fact, integrand, leaves, looking_at, means_in, stated, successes, swapped

_MAX_POWER, _STORED_POWER = 12, 4
_NO_CURVES = frozenset({"indicator", "sum", "prod", "max_over", "min_over"})


def spell_out(script: Script, terms: Sequence[Expr]) -> None:
    """What each named law says of its parameters and of its range."""
    for x, values in two_point_laws(script.goal):
        if not is_stated(script.goal, surely(any_of(compare(x, "==", values[end]) for end in "ab"))):
            with suppress(Rejected):
                script.know(fact(script, "a law on two points", X=x, **values))
    for law in stated(script.goal, "normal", "uniform", "bernoulli", "subgaussian"):
        x, *parameters = law.args
        if law.op == "subgaussian":
            if not is_stated(script.goal, compare(call("variance", x), "<=", parameters[0] ** 2)):
                with suppress(Rejected):
                    script.know(fact(script, "variance of a subgaussian", X=x, s=parameters[0]))
        elif law.op == "bernoulli":
            if not is_stated(script.goal, compare(call("expect", x), "==", parameters[0])):
                script.know(fact(script, "Bernoulli law", X=x, p=parameters[0]))
        elif not is_stated(
            script.goal,
            compare(parameters[0], "<", parameters[1])
            if law.op == "uniform"
            else compare(parameters[1], ">"),
        ):
            script.know(_below(script, law, parameters[0]))


def two_point_laws(goal: Claim) -> Iterator[tuple[Expr, dict[str, Expr]]]:
    """Each variable for which two values `a` and `b` have chances `p` and `q` that add up to 1."""
    masses: dict[Expr, list[tuple[Expr, Expr]]] = {}
    for left, chance in (
        h.args for h in stated(goal, "==") if h.args[0].op == "prob" and h.args[1].op != "prob"
    ):
        event = left.args[0]
        if event.op == "==" and event.args[0].is_scalar and not event.args[1].is_random:
            masses.setdefault(event.args[0], []).append((event.args[1], chance))
    for x, ((a, p), (b, q)) in (entry for entry in masses.items() if len(entry[1]) == 2):
        if simplified(p + q) == ONE:
            yield x, {"a": a, "b": b, "p": p, "q": q}


def _over_two_values(script: Script, monomial: Expr) -> Iterator[Theorem]:
    """For what is no polynomial in a variable with two values."""
    coins = [
        (law.args[0], {"a": ONE, "b": ZERO, "p": law.args[1]}) for law in stated(script.goal, "bernoulli")
    ]
    for x, law in (*coins, *two_point_laws(script.goal)):
        if leaves(monomial) == [x] and monomial.is_scalar and monomial != x and not monomial.ops & _NO_CURVES:
            ends = {end: swapped(monomial, x, law[end]) for end in "ab"}
            is_first = call("indicator", compare(x, "==", law["a"]))
            with suppress(Rejected):
                side = partial(_at_each_value, script, x, law)
                yield fact(script, "mean over two values", side, X=is_first, Z=monomial, p=law["p"], **ends)


def _at_each_value(script: Script, x: Expr, law: dict[str, Expr], goal: Claim) -> Theorem | None:
    """Put each of its two values for the variable."""
    search, is_first = script.search, compare(x, "==", law["a"])

    def case(claim: Claim) -> Theorem:
        value = law["a" if claim.given[-1] == is_first else "b"]
        return Script(search, claim).step("replace", x, value).finish(search.at(0))

    if goal.show.op != "surely" or goal.show.args[0].op != "or":
        return search.prove(goal, 0)
    return Script(search, goal).step("introduce").close("cases", is_first, each=case)


def _below(script: Script, law: Expr, level: Expr) -> Theorem:
    names = dict(zip("Xms" if law.op == "normal" else "Xab", law.args, strict=True))
    return fact(script, f"{law.op} law", **names, u=level)


def with_moments(setting: Setting) -> Setting:
    """With the means that the laws give to the monomials at hand."""
    script = setting.script
    if setting.time:
        return setting
    found = [
        theorem
        for monomial in setting.table(setting.integrands)
        for theorem in means_by_law(script, monomial)
    ]
    return Setting(script.fork().know(*found), ()) if found else setting


def finite_by_law(script: Script, term: Expr) -> Theorem | None:
    found = [theorem for monomial in monomials(term)[:1] for theorem in means_by_law(script, monomial, term)]
    means = means_in(part for theorem in found for part in conjuncts(theorem.claim.show))
    own = script.showing(call("defined", call("expect", term))).know(*found)
    if any(m.args[0] == term for m in means):
        return own.finish()
    for other in (m.args[0] for m in means if m.args[0] != term and affine(term, m.args[0])):
        a, c = affine(term, other) or (ONE, ZERO)
        return own.know(
            fact(own, "linearity of the mean", Z=term, X=other, Y=other, a=a, b=ZERO, c=c)
        ).finish()
    return None


def means_by_law(script: Script, monomial: Expr, whole: Expr | None = None) -> Iterator[Theorem]:
    if not script.goal.ops.isdisjoint(("normal", "uniform")):
        for law in stated(script.goal, "normal", "uniform"):
            for factor in factors(monomial):
                with suppress(Rejected):
                    yield from _by_a_law(script, law, factor)
    yield from _over_two_values(script, monomial)
    yield from successes(
        lambda family=family: by_one_law(script, family, monomial) for family in stated(script.goal, "iid")
    )
    with suppress(Rejected):
        if all(leaf.is_integer for leaf in leaves(monomial)):
            yield over_an_index(script, whole or monomial)


def _by_a_law(script: Script, law: Expr, monomial: Expr) -> Iterator[Theorem]:
    x, first, second = law.args
    power = (
        monomial.args[1].rational if monomial.op == "pow" and monomial.args[0] == x else int(monomial == x)
    )
    degree = int(power) if power and power.denominator == 1 and 0 < power <= _MAX_POWER else 0
    if monomial.op == "indicator":
        yield from _levels(script, law, monomial.args[0])
    elif law.op == "uniform":
        if degree:
            u, k = fresh("u", script.goal.formulas), degree + 1
            value = simplified((second**k - first**k) / (k * (second - first)))
            values = {"X": x, "a": first, "b": second, "h": call("fun", u**degree, u), "c": value}
            yield fact(script, "uniform density", script.search.at(0), **values)
    elif degree > _STORED_POWER:
        from .densities import by_a_density

        with suppress(Split):
            yield from filter(None, [by_a_density(script, monomial)])
    elif degree:
        yield fact(script, "higher " * (degree > 2) + "moments of the normal law", X=x, m=first, s=second)
    elif monomial.op == "exp" and (line := affine(monomial.args[0], x)):
        yield fact(script, "exponential moments of the normal law", X=x, m=first, s=second, c=line[0])


def _levels(script: Script, law: Expr, event: Expr) -> Iterator[Theorem]:
    """The chance to be below each number at which the event begins or ends."""
    for relation in (n for n in event.subterms if n.op in (*ORDERS, "==", "!=")):
        kink = next((n for n in relation.subterms if n.op == "abs"), None)
        for side in (kink.args[0], -kink.args[0]) if kink else (ZERO,):
            if line := affine(law.args[0], gap(relation.replace(kink, side) if kink else relation)):
                yield _below(script, law, line[1])


def by_one_law(script: Script, family: Expr, monomial: Expr) -> Theorem:
    """Its mean is that of another member that has one."""
    members = dict.fromkeys(n for n in monomial.walk() if index_in(family, n) is not None)
    if len(members) != 1 or family.args[0].sort.widened.kind not in ("real", "vector"):
        raise Rejected("it is not a function of one member")
    [member], x = members, fresh("z", script.goal.formulas, family.args[0].sort.widened)
    nodes = (n for f in script.goal.formulas for n in f.walk())
    indices = (i for n in nodes if (i := index_in(family, n)) is not None)
    free = (i for i in indices if {*i.variables} <= {*script.goal.variables} and i.op != "int")
    other, own = next(iter(sorted(free, key=str)), family.args[2]), index_in(family, member)
    function = call("fun", swapped(monomial, member, x), x)
    if own is None or other == own or function.is_random or not monomial.is_scalar:
        raise Rejected("it is the first member, or depends on more")
    body, k, first, last = family.args
    return fact(script, "one law", X=call("fun", body, k), h=function, a=first, b=last, j=other, k=own)


def over_an_index(script: Script, value: Expr, time: Time = ()) -> Theorem:
    """The mean of a function of a random integer, as a sum over that integer's range."""
    indices = [
        n for n in value.walk() if n.is_integer and leaves(n) == [n] and {*n.variables} <= {*value.variables}
    ]
    if not indices or value.sort.kind == "matrix":
        raise Rejected("it is not a function of a random integer")
    index = indices[0]
    there = looking_at(script, index)
    low, high = ranges(there, index)
    if low is None or high is None or not (low.is_integer and high.is_integer):
        raise Rejected("the index has no range")
    i = fresh("i", [*script.goal.variables, value], "int")
    event, body = compare(index, "==", i), swapped(value, index, i)
    if body.is_random and any(
        n.op == "==" and index in n.args and not all(a.is_random for a in n.args) for n in value.walk()
    ):
        raise Rejected("the index has been fixed already")
    chance = _chance(there, event, i)
    if chance is None and (time or (body.is_random and "independent" not in script.goal.ops)):
        raise Rejected("the index has no law")
    chance, side = chance or call("prob", event), script.search.at(0)
    values = {"h": call("fun", body, i), "J": index, "a": low, "b": high}
    if time:
        return fact(
            script,
            "mean over an index, given the history",
            side,
            **values,
            p=call("fun", chance, i),
            t=time[0],
        )
    if body.is_random:
        return fact(script, "mean over an unrelated index", side, **values, p=call("fun", chance, i))
    if i in chance.variables:
        return fact(script, "mean over an index", side, **values, p=call("fun", chance, i))
    return fact(script, "mean over a uniform index", side, **values, p=chance)


def total_chance(script: Script, index: Expr) -> Theorem:
    """The chances of a random index add up to 1, where they are not all the same."""
    i = fresh("i", script.goal.variables, "int")
    event = compare(index, "==", i)
    chance = (_chance(script, event, i) or call("prob", event)) if index.is_integer else None
    low, high = ranges(script, index) if chance and i in chance.variables else (None, None)
    if chance is None or low is None or high is None:
        raise Rejected("the index has no such law")
    return fact(script, "chances add up", J=index, p=call("fun", chance, i), a=low, b=high)


def _chance(script: Script, event: Expr, i: Expr) -> Expr | None:
    """What a hypothesis gives as its probability, perhaps given the history."""
    for hypothesis in (h for h in quantified(script.goal) if h.op == "forall_in"):
        for part in conjuncts(hypothesis.args[0].substitute({hypothesis.args[1]: i})):
            part = part.args[0] if part.op == "surely" else part
            if part.op == "==" and part.args[0].op in MEANS and integrand(part.args[0]).args == (event,):
                return part.args[1]
    return None
