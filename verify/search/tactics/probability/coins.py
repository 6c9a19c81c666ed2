"""A coin that switches between two terms, as in loopless variance reduction."""

from __future__ import annotations

from functools import partial

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, RELATIONS, ZERO, compare
from verify.kernel import Theorem
from verify.kernel.rules.means import mean, surely

from ...script import Script
from ..logic.instances import enriched
from .finiteness import finite
from .polynomials import Expansion, factors, simplified
from .setting import Setting, times_of
from .steps import at_an_outcome, integrand, leaves, stated, swapped, zero_or_one


def by_a_coin(script: Script, depth: int) -> Theorem | None:
    """Write a square that a coin switches as a mixture of its two values."""
    for time in times_of(script.goal.show):
        setting = Setting(enriched(script), time)
        for coin in filter(None, map(_coin, setting.facts)):
            for node in setting.means([setting.show]):
                term = setting.removed(integrand(node))
                is_mixed = any(coin**2 in factors(m) and len(leaves(m)) > 2 for m in setting.table([term]))
                if term.is_scalar and (
                    is_mixed or any(n.op == "apply" and coin in leaves(n) for n in term.walk())
                ):
                    return _as_a_mixture(setting, node, coin, depth)
    return None


def _coin(fact: Expr) -> Expr | None:
    x = fact.args[0].args[0] if fact.op == "or" and fact.args[0].op == "==" else ZERO
    return x if x.is_random and {*fact.args} == {compare(x, "==", 0), compare(x, "==", 1)} else None


def _as_a_mixture(setting: Setting, node: Expr, coin: Expr, depth: int) -> Theorem:
    script, time, term = setting.script, setting.time, setting.removed(integrand(node))
    whole, same = mixture(script, integrand(node), coin, term)
    pair = compare(node, "==", mean(whole, time)), compare(integrand(node), "==", whole)
    own = script.showing(surely(pair[0])).have(finite(whole)).know(same).step("average", (pair,), time)
    script.know(own.finish()).have(surely(setting.show.replace(*pair[0].args)), script.search.at(depth))
    return script.finish(script.search.at(0))


def coins(script: Script) -> list[Expr]:
    return [coin for h in stated(script.goal, "surely") if (coin := _coin(h.args[0]))]


def mixture(script: Script, term: Expr, coin: Expr, spelled: Expr | None = None) -> tuple[Expr, Theorem]:
    """The term as linear in the coin, and the proof of that. `spelled` is the term with the coin in sight."""
    whole = coin * _with(spelled or term, coin, ONE) + (1 - coin) * _with(spelled or term, coin, ZERO)
    own = at_an_outcome(script, compare(term, "==", whole))
    own.know(*[zero_or_one(own, coin)] if coin.op == "indicator" else ())
    return whole, own.close("cases", compare(coin, "==", 1), each=partial(_at_its_value, script, coin))


def _at_its_value(script: Script, coin: Expr, case: Claim) -> Theorem:
    value = ONE if case.given[-1] == compare(coin, "==", 1) else ZERO
    return Script(script.search, case).step("replace", coin, value).finish(script.search.at(0))


def _with(term: Expr, coin: Expr, value: Expr) -> Expr:
    """With the vectors that the coin chose between written out."""
    if coin not in term.walk():
        return term
    if term.is_vector and term.op in ("add", "mul", "neg", "div"):
        return Expansion([new := swapped(term, coin, value)]).written(new)
    if term.op in RELATIONS and term.args[0].is_scalar:
        return term.with_args(simplified(_with(side, coin, value)) for side in term.args)
    return value if term == coin else term.with_args(_with(arg, coin, value) for arg in term.args)
