"""Further relations that hold at each outcome: signs, products of facts, events, kinks and tangents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, combinations_with_replacement, islice, product, takewhile

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.expr import call, compare, conjuncts, mul, negate
from verify.kernel import Rejected
from verify.kernel.algebra import Algebra

from ...terms import ORDERS, small_and_large
from ..logic.patterns import indices_for
from .polynomials import factors, monomials, simplified
from .ranges import gap, gaps, size_of
from .setting import Setting, quickly
from .steps import at_an_outcome, holds, is_about_means, leaves, zero_or_one

_MAX_PRODUCTS, _MAX_ROOTS = 24, 5


def signs(setting: Setting, table: Sequence[Expr]) -> Iterator[Expr]:
    numbers = [m for m in table if m.is_scalar and m.op != "dot"]
    algebra = Algebra.of((), numbers)
    for monomial in numbers:
        with suppress(Rejected):
            if -1 not in (found := algebra.sign_of(monomial)) or monomial.op == "indicator":
                yield compare(monomial, ">=" if 0 in found else ">")
            if monomial.op in ("indicator", "sin", "cos"):
                yield compare(monomial, "<=", 1)


def with_squares(setting: Setting, facts: Sequence[Expr]) -> Iterator[Expr]:
    """A bound on a size is squared, if means of squares are asked about. It stays too if that size is."""
    asked = {f for m in setting.table(setting.integrands) for f in factors(m)}
    has_squares = any(f.op in ("dot", "pow") for f in asked)
    for fact in facts:
        smaller, larger = small_and_large(fact)
        is_squared = fact.op in ORDERS and smaller.op in ("norm", "abs") and not is_about_means(fact)
        is_squared = is_squared and has_squares
        yield from [compare(smaller**2, "<=", larger**2)] * is_squared
        if not is_squared or smaller.op == "abs" or not asked.isdisjoint(setting.table([smaller, larger])):
            yield fact


def roots(setting: Setting, table: Sequence[Expr]) -> list[Expr]:
    """The numbers whose squares are at hand."""
    halves = (mul(map(_half, factors(m))) for m in table if m.is_scalar)
    options = dict.fromkeys((*(m for m in table if m.is_scalar), *halves))
    found = [m for m in options if {*monomials(m**2, setting.is_constant)} <= {*table}]
    found += [m for m in table if m.op == "div" and m.args[0].rational == 1 and m.args[1] in found]
    return [m for m in found if not setting.is_constant(m)][:_MAX_ROOTS]


def _half(factor: Expr) -> Expr:
    power = factor.args[1].rational if factor.op == "pow" else None
    return factor.args[0] ** (power / 2) if power and power % 2 == 0 else factor


def event_equations(table: Sequence[Expr]) -> Iterator[Expr]:
    """The indicator of a compound event, and of the opposite of another."""
    found = list(dict.fromkeys(f for m in table for f in factors(m) if f.op == "indicator"))
    for indicator in found:
        event = indicator.args[0]
        if event.op in ("and", "or", "not") and len(event.args) <= 3:
            parts = [call("indicator", part) for part in event.args]
            found += [part for part in parts if part not in found]
            value = mul(parts) if event.op == "and" else mul(1 - part for part in parts)
            yield compare(indicator, "==", 1 - value if event.op == "or" else value)
    for a, b in combinations(found, 2):
        if canonical(negate(a.args[0])) == canonical(b.args[0]):
            yield compare(a + b, "==", 1)


def further_facts(setting: Setting, facts: Sequence[Expr], terms: Sequence[Expr]) -> list[Expr]:
    table = setting.table([*terms, *map(gap, facts)])
    found = [
        *event_equations(table),
        *_kinks(table),
        *_finite_values(setting),
        *_bounded_factors(setting, table),
        *_inner_products(setting, table),
    ]
    positive = [g for fact in (*facts, *found) if fact.op != "==" for g in gaps(fact)]
    found += (compare(g, ">=") for f in facts for g in islice(gaps(f), 1, None) if f.op != "==")
    found += _on_events(setting, table, positive)
    table = setting.table([*table, *map(gap, found)])
    zeros = [gap(fact) for fact in (*facts, *found) if fact.op == "=="]
    even = [fact.args[0] for fact in signs(setting, table) if fact.op != "<="]
    even += dict.fromkeys(
        f for m in table for f in factors(m) if f.op == "dot" and f.args[0] == f.args[1] and f != m
    )
    pairs = (*combinations_with_replacement(positive, 2), *product(positive, even))
    options = [
        *(compare(p * m, "==") for p in zeros for m in table if m.is_scalar and "indicator" not in p.ops),
        *(compare(p * q, ">=") for p, q in pairs if p != q),
    ]
    at_hand = {*table}
    fitting = (f for f in options[: 10 * _MAX_PRODUCTS] if at_hand.issuperset(setting.table([f.args[0]])))
    return [*found, *islice(fitting, _MAX_PRODUCTS)]


def _kinks(table: Sequence[Expr]) -> Iterator[Expr]:
    kinks = [m for m in table if m.op in ("abs", "max", "min")]
    for node in (m for m in table if m.is_scalar):
        if node.op == "abs":
            yield from (compare(node, ">=", side) for side in (node.args[0], -node.args[0]))
        elif node.op in ("max_over", "min_over"):
            for index in indices_for(node, [n for m in table for n in m.subterms if n.op == "index"]):
                if (entry := node.args[0].substitute({node.args[1]: index})) in table:
                    yield compare(node, ">=" if node.op == "max_over" else "<=", entry)
        elif node.op in ("max", "min"):
            yield from (compare(node, ">=" if node.op == "max" else "<=", arg) for arg in node.args)
            if len(node.args) == 2 and any(arg**2 in table for arg in node.args):
                yield compare(mul(node - arg for arg in node.args), "==")
            if len(node.args) == 2 and (len(kinks) > 1 or any(arg**2 in table for arg in _moving(node))):
                (a, b), sign = node.args, 1 if node.op == "max" else -1
                yield compare(2 * node, "==", a + b + sign * call("abs", a - b))


def _inner_products(setting: Setting, table: Sequence[Expr]) -> Iterator[Expr]:
    """Cauchy-Schwarz for the square of an inner product, where the squared lengths are at hand."""
    for square in (m for m in table if m.op == "pow" and m.args[0].op == "dot" and m.args[1].rational == 2):
        u, v = square.args[0].args
        bound = call("dot", u, u) * call("dot", v, v)
        if u != v and u.is_vector and {*setting.table([bound])} <= {*table}:
            yield compare(square, "<=", bound)


def _moving(node: Expr) -> list[Expr]:
    return [m for arg in node.args for m in monomials(arg)]


def _bounded_factors(setting: Setting, table: Sequence[Expr]) -> Iterator[Expr]:
    """A monomial against another that divides it, where the quotient is bounded."""
    numbers = [m for m in table if m.is_scalar and "indicator" not in m.ops][: 2 * _MAX_ROOTS]
    for whole in (m for m in numbers if len(factors(m)) > 1):
        for part in (m for m in numbers if m != whole and {*leaves(m)} <= {*leaves(whole)}):
            with suppress(Rejected):
                rest = simplified(whole / part)
                size = "div" not in rest.ops and size_of(setting.script, rest)
                if size and holds(setting.script, compare(part, ">="), -2):
                    bounds = compare(whole, "<=", size * part), compare(whole, ">=", -size * part)
                    yield from takewhile(partial(holds, setting.script, depth=0), bounds)


def _finite_values(setting: Setting) -> Iterator[Expr]:
    for options in (fact.args for fact in setting.facts if fact.op == "or"):
        if all(option.op == "==" and option.args[0].is_scalar for option in options):
            yield compare(mul(map(gap, options)), "==")


def _conclusions(setting: Setting) -> list[Expr]:
    """What is not negative on some event."""
    cases = (
        h.args[-1:] if h.op == "implies" else h.args for h in setting.pointwise if h.op in ("implies", "or")
    )
    relations = (part for options in cases for option in options for part in conjuncts(option))
    return [g for r in relations if r.is_random and r.op in ORDERS for g in gaps(r)][:_MAX_ROOTS]


def _by_cases(setting: Setting, formula: Expr, indicator: Expr) -> bool:
    own = at_an_outcome(setting.script, formula)
    with suppress(Rejected):
        return bool(quickly(own.know(zero_or_one(own, indicator)), -2))
    return False


def _on_events(setting: Setting, table: Sequence[Expr], positive: Sequence[Expr]) -> Iterator[Expr]:
    """Each event's own inequality, and each fact, on the event and off it."""
    indicators = list(dict.fromkeys(f for m in table for f in factors(m) if f.op == "indicator"))
    for indicator in indicators[:3]:
        event = indicator.args[0]
        inside = [gap(part) for part in (event.args if event.op == "and" else [event]) if part.op in ORDERS]
        outside = [-gap(event)] if event.op in ORDERS else []
        if event.op == "==" and event.args[0].is_scalar:
            yield compare(indicator * gap(event), "==")
        for g in _conclusions(setting):
            sides = (compare(weight * g, ">=") for weight in (1 - indicator, indicator))
            yield from islice((side for side in sides if _by_cases(setting, side, indicator)), 1)
        others = [g for g in positive if "indicator" not in g.ops][:4]
        yield from (compare(indicator * g, ">=") for g in (*inside, *others))
        yield from (compare((1 - indicator) * g, ">=") for g in (*outside, *others))
