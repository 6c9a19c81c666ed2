"""Compute a mean, as one does by hand: expand it, split off what is independent, and use each law."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.expr import ONE, ZERO, add, call, compare, mul, negate
from verify.kernel import Rejected, Theorem

from ...script import Script
from .coins import coins, mixture
from .conditioning import independent_halves
from .densities import about, by_a_density, with_normal_sums
from .events import at_the_level
from .exponents import exponent_of
from .factors import of_a_product
from .finiteness import finite
from .freezing import in_two_steps
from .information import has_independence
from .laws import means_by_law
from .polynomials import Expansion, affine, factors, monomials, simplified
from .setting import Setting
from .steps import (
    averaged,
    evidently,
    fact,
    integrand,
    is_about_means,
    leaves,
    looking_at,
    parts_of,
    proved,
    stated,
    value,
)
from .tails import alternatives
from .totals import of_a_total

#: From a script and a term, to a theorem `expect(term) == ...`, or None. It may raise Rejected.
Way = Callable[[Script, Expr], Theorem | None]
_MAX_NESTED = 24


def has_a_binder(term: Expr) -> bool:
    return any(node.is_binder and node.is_random for node in term.walk())


def as_written(script: Script, node: Expr, found: Theorem) -> Theorem:
    """The same for a chance, or for a mean whose term was tidied."""
    mean = found.claim.show.args[0]
    if mean == node or mean == value(found):
        return found if mean == node else proved(script, compare(node, "==", node))
    pair = compare(node, "==", mean), compare(integrand(node), "==", integrand(mean))
    own = script.showing(compare(node, "==", value(found))).know(found).step("average", (pair,))
    return _closed(own, [pair[0]])


def value_of(script: Script, term: Expr) -> Theorem:
    """That the mean of a number equals something. The means that nothing is known of stay in it."""
    search, given = script.search, script.goal.given
    pending: list[Expr] = search.remember(value_of, list)
    if len(pending) > _MAX_NESTED:
        raise Rejected("the mean is nested too deeply")

    def work() -> Theorem | None:
        there = looking_at(Script(search, script.goal), term)
        there = at_the_level(there, term.args[0]) if term.op == "indicator" else there
        for way in _WAYS:
            with suppress(Rejected):
                if found := way(there, term):
                    return there.again(script.goal.showing(found.claim.show)).know(found).finish()
        return None

    pending.append(term)
    try:
        found = search.remember((value_of, given, term), work)
    finally:
        pending.pop()
    if found is None:
        raise Rejected(f"{term} may have no mean")
    return found


def _closed(script: Script, equations: Sequence[Expr]) -> Theorem:
    """The goal, once each left side is replaced by its right side."""
    for left, right in (e.args for e in equations if e.args[0] != e.args[1]):
        if script.goal.show.args[0] != script.goal.show.args[1] and left in script.goal.show.subterms:
            script.step("replace", left, right, False)
    return script.finish(partial(evidently, script))


def _of_a_constant(script: Script, term: Expr) -> Theorem | None:
    return None if term.is_random else fact(script, "mean of a constant", X=term, c=term)


def _as_stated(script: Script, term: Expr) -> Theorem | None:
    mean = call("expect", term)
    for left, right in (h.args for h in stated(script.goal, "==") if h.args[0] != h.args[1]):
        if left.op in ("expect", "prob") and affine(term, integrand(left)) == (ONE, ZERO):
            own = script.showing(compare(left, "==", _on_its_branch(script, right)))
            found = own.close("branches", right) if right != own.goal.show.args[1] else own.finish()
            if left == mean or left.op == "prob":
                return found if left == mean else as_written(script, mean, found)
            return about(script, term, found)
    return None


def _on_its_branch(script: Script, expr: Expr) -> Expr:
    if expr.op == "piecewise" and len(expr.args) == 3:
        then, condition, otherwise = expr.args
        for case, branch in ((condition, then), (negate(condition), otherwise)):
            if script.search.glance(script.goal.showing(case)):
                return branch
    return expr


def _of_a_combination(script: Script, term: Expr) -> Theorem | None:
    has_equations = any(h.op == "surely" and "==" in h.ops for h in parts_of(script.goal.given))
    setting = Setting(script, ()) if has_equations else None
    whole = setting.removed(term) if setting else term
    if setting and whole != term and not script.goal.ops.isdisjoint(("forall_in",)) and _recurs(term, whole):
        whole = term
    if monomials(whole) == (term,) or (whole == term and term.op == "pow" and exponent_of(term)):
        return None
    return _by_linearity(script, term, whole, setting)


def _recurs(term: Expr, whole: Expr) -> bool:
    """Whether a sequence was written in terms of its own entries."""
    names = [
        {leaf.args[0] for leaf in leaves(a) if leaf not in leaves(b) and leaf.args}
        for a, b in ((term, whole), (whole, term))
    ]
    return not names[0].isdisjoint(names[1])


def _by_linearity(script: Script, term: Expr, whole: Expr, setting: Setting | None = None) -> Theorem:
    """`whole` is what the term equals at each outcome."""
    expansion = Expansion([whole])
    found = {m: value_of(script, m) for m in expansion.of(whole) if m.is_random}
    mean, means = call("expect", term), expansion.written(whole, lambda m: found[m].claim.show.args[0])
    total = expansion.written(whole, lambda m: value(found[m]))
    pair = compare(mean, "==", means), compare(term, "==", expansion.written(whole))
    own = script.showing(compare(mean, "==", simplified(total))).know(*found.values()).have(finite(term))
    own = setting.average(own, [pair], 0) if setting else own.step("average", (pair,))
    return _closed(own, [pair[0], *(theorem.claim.show for theorem in found.values())])


def _of_an_event(script: Script, term: Expr) -> Theorem | None:
    """From the chance of its opposite, or of its parts."""
    if term.op != "indicator" or has_a_binder(term):
        return None
    event, opposite = term.args[0], canonical(negate(term.args[0]))
    chances = (
        h.args[0] for h in stated(script.goal, "==") if h.args[0].op == "prob" and h.args[0] != h.args[1]
    )
    whole = next((1 - integrand(p) for p in chances if canonical(p.args[0]) == opposite), None)
    if whole is None and len(leaves(event)) > 1 and has_independence(script):
        every, some = alternatives(negate(event)), alternatives(event)
        parts = [call("indicator", negate(option)) for option in every or some if "abs" not in event.ops]
        whole = (mul(parts) if every else 1 - mul(parts)) if parts else None
    return _by_linearity(script, term, whole, Setting(script, ())) if whole else None


def _by_the_tower(script: Script, term: Expr) -> Theorem | None:
    if term.op != "expect_at":
        return None
    inner = value_of(script, term.args[0])
    tower = fact(script.fork().know(inner), "conditional mean", X=term.args[0], K=ZERO, t=term.args[1])
    own = script.showing(compare(call("expect", term), "==", value(inner))).know(inner, tower)
    return _closed(own, [tower.claim.show.args[0], inner.claim.show])


def _by_a_difference(script: Script, term: Expr) -> Theorem | None:
    """The larger of two normal terms is one of them, plus the positive part of a normal difference."""
    if term.op not in ("max", "min") or len(term.args) != 2 or "normal" not in script.goal.ops:
        return None
    a, b = term.args
    whole = b + term.with_args((a - b, ZERO))
    return _by_linearity(script, term, whole, Setting(script, ())) if a.is_random and b.is_random else None


def _by_its_coins(script: Script, term: Expr) -> Theorem | None:
    events = [node for node in term.subterms if node.op == "indicator" and node.is_random]
    for coin in () if has_a_binder(term) else (*coins(script), *events):
        if any(coin in f.subterms for f in factors(term) if f != coin):
            whole, same = mixture(script, term, coin)
            found = _by_linearity(script.fork().know(same), term, whole)
            return script.showing(found.claim.show).know(same, found).finish()
    return None


def _by_independence(script: Script, term: Expr) -> Theorem | None:
    for u, v in independent_halves(script, term):
        parts = [value_of(script, half) for half in (u, v)] if u.is_scalar else []
        known = script.fork().know(*parts)
        product = fact(known, "independent product", X=u, Y=v)
        mean, total = product.claim.show.args
        for equation in (*(part.claim.show for part in parts), *stated(script.goal, "==")):
            total = total.replace(*equation.args) if equation.args[0].op == "expect" else total
        pair = compare(call("expect", term), "==", mean), compare(term, "==", mean.args[0])
        own = script.showing(compare(pair[0].args[0], "==", simplified(total))).know(*parts, product)
        if pair[0].args[0] != mean:
            own.have(finite(term)).step("average", (pair,))
        return _closed(own, [pair[0], product.claim.show, *(part.claim.show for part in parts)])
    return None


def _by_a_law(script: Script, term: Expr) -> Theorem | None:
    mean, found = call("expect", term), list(means_by_law(script, term))
    for left, right in (e.args for e in parts_of(t.claim.show for t in found) if e.op == "=="):
        if left == mean and (not is_about_means(right) or right.op == "expect"):
            return script.showing(compare(mean, "==", right)).know(*found).finish()
    return None


def _by_other_moments(script: Script, term: Expr) -> Theorem | None:
    """From a variance or a central moment, or from what the term equals at each outcome."""
    for other, total in _moments(script, leaves(term)):
        expansion = Expansion([term, other])
        parts, rest = expansion.solved(term, [other])
        if parts and term not in rest and all(m.size < term.size for m in rest):
            lower = {m: value_of(script, m) for m in rest if m.is_random}
            others = (expansion.scaled(c, value(lower[m]) if m in lower else m) for m, c in rest.items())
            whole = add([parts[0][0] * total, *others])
            equation = compare(call("expect", term), "==", simplified(whole))
            return script.showing(equation).know(*lower.values()).finish(script.search.at(0))
    for h in (h.args[0] for h in stated(script.goal, "surely") if h.args[0].op == "=="):
        if not h.args[1].is_random and h.args[0].is_scalar and (line := affine(term, h.args[0])):
            return averaged(script, "==", term, simplified(line[0] * h.args[1] + line[1]))
    return None


def _moments(script: Script, names: list[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """Terms in these names, with the means that the hypotheses give them."""
    for left, right in (h.args for h in stated(script.goal, "==") if h.args[0] != h.args[1]):
        if left.op in ("expect", "variance") and left.is_scalar and {*leaves(left.args[0])} == {*names}:
            if left.op == "expect":
                yield left.args[0], right
            elif names != [left.args[0]] or script.search.remember(value_of, list)[-1] != left.args[0]:
                yield left.args[0] ** 2, right + value(value_of(script, left.args[0])) ** 2


def _as_it_is(script: Script, term: Expr) -> Theorem:
    mean = call("expect", term)
    return script.showing(compare(mean, "==", mean)).have(finite(term)).finish(partial(evidently, script))


def _of_normal_sums(script: Script, term: Expr) -> Theorem | None:
    if not (laws := with_normal_sums(script, term)):
        return None
    found = by_a_density(script.fork().know(*laws), term)
    return found and script.showing(found.claim.show).know(*laws, found).finish()


_WAYS: tuple[Way, ...] = (
    *(_of_a_constant, _as_stated, _of_a_combination, _by_other_moments),
    *(partial(way, value_of=value_of) for way in (of_a_product, of_a_total)),
    *(
        _of_an_event,
        _by_the_tower,
        _by_a_difference,
        _by_its_coins,
        _by_independence,
        _by_a_law,
        by_a_density,
        _of_normal_sums,
    ),
    *(partial(in_two_steps, value_of=value_of), _as_it_is),
)
