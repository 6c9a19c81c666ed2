"""The mean of a function of normal or uniform variables, as an integral; and what is normal."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.expr import INFINITY, ONE, PI, ZERO, add, call, compare, fresh
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import ORDERS
from ..analysis.solving import with_signs
from ..analysis.work import Work
from .exponents import as_one_sum, summed
from .information import has_independence
from .laws import spell_out
from .polynomials import Expansion, affine, simplified, split
from .ranges import gap
from .setting import Setting
from .steps import by_fact, evidently, fact, for_each, leaves, looking_at, stated, value


def by_a_density(script: Script, term: Expr) -> Theorem | None:
    u = fresh("u", [*script.goal.formulas, term])
    for law in stated(script.goal, "normal", "uniform"):
        if (curve := _in_terms_of(term, law.args[0], u)).is_random:
            continue
        spell_out(known := Script(script.search, script.goal), ())
        _, first, second = law.args
        if law.op == "normal":
            body = curve.substitute({u: first + second * u}) * call("exp", -(u**2) / 2)
            integral, mass = call("integral", body, u, -INFINITY, INFINITY), call("sqrt", 2 * PI)
        else:
            integral, mass = call("integral", curve, u, first, second), second - first
        work = with_signs(known, 0)
        if (total := work.value(integral)) and total.is_scalar and "oo" not in total.ops:
            values = {**_parameters(law), "h": call("fun", curve, u), "c": simplified(total / mass)}
            found = fact(known, f"{law.op} density", partial(_as_computed, work, total), **values)
            return about(
                script, term, known.again(script.goal.showing(found.claim.show)).know(found).finish()
            )
    return None


def _as_computed(work: Work, total: Expr, goal: Claim) -> Theorem | None:
    """The condition on the integral, without computing it again."""
    script = Script(work.search, goal)
    if goal.show.op == "==" and (node := goal.show.args[0]).op == "integral":
        with suppress(Rejected):
            return script.step("infinities", node, (total,), side=work.prove).finish(
                partial(evidently, script)
            )
    return work.search.prove(goal, 0)


def about(script: Script, term: Expr, found: Theorem) -> Theorem:
    """The same about the mean of a term that equals its own."""
    other = found.claim.show.args[0].args[0]
    if other == term:
        return found
    mean = call("expect", term)
    known = script.fork().know(found)
    same = fact(known, "the same mean", script.search.at(0), X=other, Z=term, a=ONE, v=value(found))
    return script.showing(compare(mean, "==", value(found))).know(found, same).finish()


def _in_terms_of(term: Expr, x: Expr, u: Expr) -> Expr:
    """With `u` for `x`, also where only a multiple of it stands."""
    if not term.is_random:
        return term
    if term.op in ORDERS and leaves(x) != [x] and (line := affine(gap(term), x)):
        return compare(line[0] * u + line[1], ">" + term.op[1:])
    if term.is_scalar and leaves(x) != [x] and (line := affine(term, x)):
        return line[0] * u + line[1]
    return (
        u
        if term == x
        else term
        if term.is_binder
        else term.with_args(_in_terms_of(a, x, u) for a in term.args)
    )


def _parameters(law: Expr) -> dict[str, Expr]:
    return dict(zip("Xms" if law.op == "normal" else "Xab", law.args, strict=True))


def with_normal_sums(script: Script, term: Expr) -> list[Theorem]:
    """The law of the largest part of it that combines several normal variables."""
    if "normal" not in script.goal.ops or not has_independence(script) or not term.is_random:
        return []
    inner = gap(term) if term.op in ORDERS else term
    if inner.is_scalar and leaves(inner) != [inner]:
        with suppress(Rejected):
            return [_law_of(script, split(inner)[0])]
    return [] if term.is_binder else [t for arg in term.args for t in with_normal_sums(script, arg)][:1]


def has_a_law(script: Script, depth: int) -> Theorem | None:
    """By its definition, or as a combination of independent normal variables."""
    show, prove = script.goal.show, script.search.at(depth)
    if show.op == "bernoulli":
        spell_out(script, ())
        return script.step("unfold", "bernoulli", False).finish(prove)
    if show.op == "uniform":
        spell_out(script, ())
        return by_fact(script, "a uniform variable", prove, **_parameters(show))
    if show.op == "normal":
        return script.know(_law_of(script, show.args[0], depth, show.args[1:])).finish()
    return None


def _law_of(script: Script, term: Expr, depth: int = 0, wanted: tuple[Expr, ...] = ()) -> Theorem:
    there = looking_at(Script(script.search, script.goal), term)
    spell_out(there, ())
    moving, fixed = split(Setting(there, ()).removed(term))
    name, values, mean, variance = (
        _of_a_sum(there, moving) if "sum" in moving.ops else _of_a_few(there, moving)
    )
    k, r = wanted or (simplified(mean + fixed), call("sqrt", simplified(variance)))
    if name.endswith("rescaled"):
        r = r if wanted else simplified(call("abs", values["a"]) * values["s"])
        values |= {"Y": term, "b": fixed}
    else:
        values |= {"Z": term, "c": fixed}
    found = fact(there, name, script.search.at(depth), **values, k=k, r=r)
    return there.again(script.goal.showing(found.claim.show)).know(found).finish()


Combination = tuple[str, dict[str, Expr], Expr, Expr]


def _of_a_few(script: Script, term: Expr) -> Combination:
    """A fact, its values, and the mean and the variance. The script comes to know what the fact needs."""
    laws = {law.args[0]: law.args[1:] for law in stated(script.goal, "normal")}
    parts, rest = Expansion([term, *laws]).solved(term, list(laws))
    if rest or not parts:
        raise Rejected("it is no combination of normal variables")
    (a, x), *others = parts
    m, s = laws[x]
    if not others:
        return "a normal variable, rescaled", {"X": x, "m": m, "s": s, "a": a}, a * m, (a * s) ** 2
    b, y = others[0] if len(others) == 1 else (ONE, add(c * part for c, part in others))
    n, t = laws[y] if y in laws else script.know(_law_of(script, y)).goal.given[-1].args[1:]
    values = {"X": x, "Y": y, "m": m, "s": s, "n": n, "t": t, "a": a, "b": b}
    return "a normal pair", values, a * m + b * n, (a * s) ** 2 + (b * t) ** 2


def _of_a_sum(script: Script, term: Expr) -> Combination:
    if (node := as_one_sum(term)) is None:
        raise Rejected("it is not one sum")
    inside, k, body = for_each(script, node)
    for law in stated(looking_at(inside, body).goal, "normal"):
        if (line := affine(body, law.args[0])) and k in law.variables and line[1] == ZERO:
            parts = {"w": line[0], **dict(zip("Xms", law.args, strict=True))}
            values = {"X": ZERO} | {name: call("fun", part, k) for name, part in parts.items()}
            mean, variance = (
                summed(e, k, *node.args[2:]) for e in (line[0] * law.args[1], (line[0] * law.args[2]) ** 2)
            )
            return "a normal sum", values | {"a": node.args[2], "b": node.args[3]}, mean, variance
    raise Rejected("its terms are not normal")
