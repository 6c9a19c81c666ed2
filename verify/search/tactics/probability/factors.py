"""The mean of a product, whose factors are independent or are revealed in turn."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, any_of, call, compare, is_infinite, negate
from verify.kernel import Theorem

from ...script import Script
from ..sums.inside import fact_about, from_fact
from .events import over_a_range
from .exponents import as_one_sum, exponent_of, times_for
from .information import constants_at, has_independence
from .polynomials import Expansion, factors, simplified
from .ranges import size_of
from .steps import (
    ValueOf,
    at_an_outcome,
    concluded,
    evidently,
    fact,
    for_all,
    for_each,
    holds,
    looking_at,
    means_in,
    pointwise,
    proved,
    value,
    zero_or_one,
)


def is_a_product(script: Script, monomial: Expr) -> bool:
    if monomial.op == "indicator":
        return has_independence(script) and bool(
            _for_all(monomial.args[0]) or _for_all(negate(monomial.args[0]))
        )
    if power := exponent_of(monomial):
        return script.goal.show.op == "==" and has_independence(script) and as_one_sum(power) is not None
    return bool(_products(monomial))


def _for_all(event: Expr) -> Expr | None:
    """The event as one that holds at each index of a range."""
    if event.op == "forall_in":
        return None if is_infinite(event.args[3]) else event
    if (
        event.op in ("==", "<=", "<")
        and event.args[0].op == "sum"
        and event.args[1].rational == (event.op == "<")
    ):
        body, *rest = event.args[0].args
        return call("forall_in", compare(body, "=="), *rest)
    each = over_a_range(event)
    return each if each and each.op == "forall_in" else None


def _products(monomial: Expr) -> list[Expr]:
    """The products over one range that it is the product of."""
    found = []
    for part in factors(monomial):
        power = part.args[1].rational if part.op == "pow" else None
        found += [part.args[0]] * int(power) if power in (2, 3, 4) else [part]
    fits = all(n.op == "prod" and n.is_random and n.args[2:] == found[0].args[2:] for n in found)
    return found if fits else []


def _as_one_product(script: Script, term: Expr) -> Theorem | None:
    """That the term almost surely equals a product."""
    if term.op == "indicator" and (count := term.args[0].args[0]).op == "sum":
        inside, k, body = for_each(script, count)
        whole = proved(
            looking_at(Script(script.search, inside.goal), body),
            any_of([compare(body, "=="), compare(body, ">=", 1)]),
        )
        each = looking_at(inside.showing(whole.claim.show), body).know(whole).finish()
        known = script.fork().know(family := for_all(script, each, k, count))
        found = _as_a_product_there(known, term)
        return found and script.showing(found.claim.show).know(family, found).finish()
    return _as_a_product_there(script, term)


def _as_a_product_there(script: Script, term: Expr) -> Theorem | None:
    outcome = at_an_outcome(script)
    if term.op == "indicator" and (event := _for_all(term.args[0])):
        node = event.with_args((call("indicator", event.args[0]), *event.args[1:]))
        found = [fact_about(outcome, "indicator of all", node)]
        if event != term.args[0]:
            found.append(_same_event(outcome, term.args[0], event))
    elif (power := exponent_of(term)) and (total := as_one_sum(power)):
        found = [fact_about(outcome, "exponential of a sum", total, script.search.at(0), w=power)]
    elif nodes := _products(term):
        found, node = [], nodes[0]
        for other in nodes[1:]:
            found.insert(0, fact_about(outcome, "product of products", node, y=call("fun", *other.args[:2])))
            node = value(found[0])
    else:
        return None
    own = at_an_outcome(script, compare(term, "==", value(found[0]) if found else term)).know(*found)
    for theorem in found if _products(term) else ():
        own.step("replace", *theorem.claim.show.args[::-1], False)
    return own.finish(partial(evidently, script))


def _same_event(outcome: Script, a: Expr, b: Expr) -> Theorem:
    own = outcome.showing(compare(call("indicator", a), "==", call("indicator", b)))
    if is_a_count := a.args[0].op == "sum":
        own.know(fact_about(own, "a count that is 0", a.args[0], outcome.search.at(0)))
    for premise, conclusion in () if is_a_count else ((a, b), (b, a)):
        own.have(call("implies", premise, conclusion), outcome.search.at(1))
    return own.know(*[zero_or_one(own, side) for side in own.goal.show.args]).close("polynomial")


def of_a_product(script: Script, term: Expr, value_of: ValueOf) -> Theorem | None:
    if term.op == "indicator" and not _for_all(term.args[0]) and _for_all(negate(term.args[0])):
        opposite = call("indicator", negate(term.args[0]))
        found = value_of(script, opposite)
        pair = (
            compare(call("expect", term), "==", 1 - call("expect", opposite)),
            compare(term, "==", 1 - opposite),
        )
        own = script.showing(compare(pair[0].args[0], "==", 1 - value(found))).know(found)
        return own.know(proved(script, pair[1], 0)).step("average", (pair,)).finish()
    if not (same := _as_one_product(script, term)):
        return None
    node, known = same.claim.show.args[0].args[1], script.fork().know(same)
    inside, k, body = for_each(script, node)
    if has_independence(script) and holds(script, call("independent_over", *node.args)):
        each = value_of(inside, body)
        known.know(family := for_all(script, each, k, node))
        found = fact(known, "means of independent factors", **_values(node, term, value(each), k))
        return _as_a_power(script, [same, family, found])
    for lag, bound in _in_turn(inside, body, k, "=="):
        found = fact(known, "factors in turn", script.search.at(0), **_values(node, term, bound, k), lag=lag)
        return _as_a_power(script, [same, found])
    return None


def _values(node: Expr, term: Expr, each: Expr, k: Expr) -> dict[str, Expr]:
    body, index, first, last = node.args
    return {"X": call("fun", body, index), "Z": term, "q": call("fun", each, k), "a": first, "b": last}


def _as_a_power(script: Script, theorems: list[Theorem]) -> Theorem:
    """The last one's conclusion, with a power for a product of equal factors."""
    show = theorems[-1].claim.show
    body, k, first, last = show.args[1].args
    if k in body.variables:
        return script.showing(show).know(*theorems).finish()
    power = from_fact(script, "product of equal factors", q=body, a=first, b=last)
    own = script.showing(show.with_args((show.args[0], value(power)))).know(*theorems, power)
    return own.step("replace", *power.claim.show.args[::-1], False).finish()


def _in_turn(inside: Script, body: Expr, k: Expr, op: str) -> Iterator[tuple[Expr, Expr]]:
    """A lag, and a value or a bound for the mean of factor `k`, given the history at `k` plus the lag."""
    there = looking_at(inside, body)
    facts = [h for h in pointwise(there, [body]) if h.op in (op, "==") and h.args[0].op == "expect_at"]
    for time in times_for(inside, body, k):
        bounds = {
            h.args[0].args[0]: h.args[1]
            for h in facts
            if h.args[0].args[1:] == time and h.args[0] != h.args[1]
        }
        expansion = Expansion([body, *bounds], constants_at(there, time))
        parts, rest = expansion.solved(body, list(bounds))
        total = sum((c * bounds[term] for c, term in parts), start=0 * ONE)
        for monomial, c in rest.items():
            known = (b for b in bounds if b in factors(monomial) or monomial == b**2)
            if monomial.is_random and op == "<=" and (base := next(known, None)):
                size = size_of(there, base if monomial == base**2 else simplified(monomial / base))
                monomial = size * bounds[base] if size else monomial
            total += expansion.scaled(c, monomial)
        if not (total := simplified(total)).is_random:
            yield tidied(time[0] - k), total


def by_small_factors(script: Script, depth: int) -> Theorem | None:
    """Bound the mean of a product of nonnegative factors, each with a small mean given those before it."""
    for mean in (m for m in means_in([script.goal.show]) if m.op == "expect" and _products(m.args[0])):
        if same := _as_one_product(script, mean.args[0]):
            node = same.claim.show.args[0].args[1]
            inside, k, body = for_each(script, node)
            for lag, bound in _in_turn(inside, body, k, "<="):
                values = _values(node, mean.args[0], bound, k)
                found = fact(
                    script.fork().know(same), "small factors in turn", script.search.at(0), **values, lag=lag
                )
                return concluded(script.know(_as_a_power(script, [same, found])), depth)
    return None


def finite_product(script: Script, term: Expr) -> Theorem | None:
    """A theorem from which its mean is finite."""
    if not _products(term) or not (same := _as_one_product(script, term)):
        return None
    node = same.claim.show.args[0].args[1]
    inside, k, body = for_each(script, node)
    size = size_of(looking_at(inside, body), body)
    if term == node and size and k not in size.variables:
        values = {"X": call("fun", *node.args[:2]), "a": node.args[2], "b": node.args[3]}
        return fact(script, "a bounded product", script.search.at(0), **values, c=size)
    for lag, bound in _in_turn(inside, body, k, "<="):
        values = _values(node, term, bound, k)
        found = fact(
            script.fork().know(same), "small factors in turn", script.search.at(0), **values, lag=lag
        )
        return script.showing(found.claim.show).know(same, found).finish()
    return None
