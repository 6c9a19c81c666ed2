"""Strengthen a bound on sums by the term that telescoping leaves over, so that induction can carry it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, add, compare, fresh, mul
from verify.kernel import Rejected, Theorem, signs
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.rules.base import as_gap

from ...goal import coefficient
from ...script import Script
from ...terms import small_and_large
from ...writing import written
from ..logic.indices import distance, ends, is_about_indices, slope
from ..logic.induction import counters, empty_at, running, up_to
from ..logic.patterns import open_binders
from ..logic.steps import has_running_totals, indices, moved, stepped
from .inside import Inside
from .monomials import Monomials, summands
from .weights import gaps

_MAX_TRIED = 4


def by_a_leftover(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    if goal.show.op not in ("<=", ">=") or not (variables := counters(goal)):
        return None
    n = variables[0]
    gap = _cleared(Algebra.of(goal.given, [goal.show]), as_gap(goal.show)[0], n)
    options = (*_from_a_term(script, gap, n), *_from_the_start(script, gap, n), *_from_a_step(script, gap, n))
    return _by_induction(script, n, ((rest, compare(gap, ">=", rest)) for rest in options), depth)


def by_a_contraction(script: Script, depth: int) -> Theorem | None:
    """If the bound is a rate times a quantity at the start, bound that whole quantity at each step."""
    goal = script.goal
    if goal.show.op not in ("<=", ">=") or not (variables := counters(goal)):
        return None
    small, large = small_and_large(goal.show)
    n, options = variables[0], []
    for node in (node for node in large.subterms if node.op == "add" and n not in node.variables):
        starts = {i for place, i in indices(node) if place in stepped(goal)}
        if len(starts) == 1 and not {*node.variables} <= {*small.variables}:
            for end in dict.fromkeys(i for place, i in indices(small) if n in i.variables):
                later = _moved(node, min(starts, key=str), end)
                options.append((later - small, compare(later, "<=", large)))
    return _by_induction(script, n, options[::-1], depth)


def _by_induction(
    script: Script, n: Expr, options: Iterable[tuple[Expr, Expr]], depth: int
) -> Theorem | None:
    """Each option is a term that should not be negative, and the stronger conclusion that leaves it over."""
    goal, search, m = script.goal, script.search, fresh("m", script.goal.formulas, "int")
    for rest, stronger in islice(dict.fromkeys(options), _MAX_TRIED):
        for start in [*ends(goal, n, 1), *empty_at(goal, n)][:1]:
            with suppress(Rejected):
                if not search.is_false(goal.showing(compare(rest, ">="))):
                    proof = up_to(script.fork(), n, running(stronger, n, m), m, start, depth - 1)
                    return proof.finish(search.at(depth - 1))
    return None


def for_terms_that_cancel(script: Script, depth: int) -> Theorem | None:
    """The same, early, if a sum's terms have one sequence at two steps and do not quite telescope."""
    goal = script.goal
    if goal.show.op not in ("<=", ">=") or not (variables := counters(goal)):
        return None
    return (
        by_a_leftover(script, depth)
        if any(_from_a_term(script, as_gap(goal.show)[0], variables[0]))
        else None
    )


def _shares(script: Script, gap: Expr, n: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each sum that grows with `n`, with its coefficient in the gap."""
    algebra = Algebra.of(script.goal.given, [script.goal.show, gap])
    for node in (s for s in open_binders(script, [gap]) if s.is_scalar and slope(s.args[3], n) == 1):
        with suppress(Rejected):
            if share := coefficient(algebra.normal(gap), algebra.normal(node).generators[0]):
                yield node, algebra.expr(share)


def _from_a_term(script: Script, gap: Expr, n: Expr) -> Iterator[Expr]:
    """The part of a sum's last term that looks ahead, which no later term cancels."""
    for node, share in _shares(script, gap, n):
        k, parts = node.args[1], summands(node.args[0])
        ahead = [
            part
            for part in parts
            if any(
                moved(x, k, -1) in other.walk() for x in _entries(part, k) for other in parts if other != part
            )
        ]
        if ahead:
            yield tidied(mul([share, add(ahead)]).substitute({k: node.args[3]}))
    yield from _from_a_total(script, gap, n)


def _from_a_total(script: Script, gap: Expr, n: Expr) -> Iterator[Expr]:
    """For terms `a[k]/S(k)**p` in a running total `S`, the integral of `1/s**p` from the last total on."""
    for node, share in _shares(script, gap, n):
        body, k, _, last = node.args
        if body.op == "div" and body.args[1].op == "pow" and has_running_totals(node):
            total, p = body.args[1].args
            yield tidied(-share / ((p - 1) * total.substitute({k: last}) ** (p - 1)))


def _entries(expr: Expr, k: Expr) -> list[Expr]:
    return [node for node in expr.walk() if node.op == "index" and k in node.variables]


def _cleared(algebra: Algebra, gap: Expr, n: Expr) -> Expr:
    """The gap times its positive denominators that grow with `n`, term by term so that squares stay whole."""
    below = Ratio(algebra.normal(gap).bottom).factors
    moving = [f**k for f, k in below if n in algebra.expr(f).variables and algebra.sign(f) == signs.POSITIVE]
    is_plain = [f for f in moving if "index" not in algebra.expr(f).ops or "sum" in algebra.expr(f).ops]
    scale, parts = mul(map(algebra.expr, is_plain)), []
    for part in summands(gap) if is_plain else ():
        whole = [node for node in part.subterms if node.op == "pow" and node.args[0].op in ("norm", "add")]
        square = next(
            (node for node in whole if node.args[1].rational == 2 and n not in node.variables), None
        )
        weight = algebra.normal(scale * (part.replace(square, square**0) if square else part))
        parts.append(mul([written(algebra, weight), square or ONE]))
    return add(parts) if is_plain else gap


def _from_the_start(script: Script, gap: Expr, n: Expr) -> Iterator[Expr]:
    """The terms that do not grow with `n`, such as `norm(x[0] - y)**2`, moved to the last iterate."""
    fixed = add(part for part in summands(gap) if n not in part.variables)
    starts = {
        i for node in fixed.walk() if node.op == "index" for i in node.args[1:2] if i.rational is not None
    }
    if len(starts) == 1:
        [start] = starts
        empty = [end for end in empty_at(script.goal.showing(compare(gap, ">=")), n) if not end.variables]
        for steps in [tidied(n - end) for end in empty] or [tidied(n - start), tidied(n + 1 - start)]:
            yield _moved(fixed, start, tidied(start + steps))


def _moved(expr: Expr, old: Expr, new: Expr) -> Expr:
    if expr.op == "index" and expr.args[1] == old:
        return expr.with_args((expr.args[0], new, *expr.args[2:]))
    return expr.with_args(_moved(arg, old, new) for arg in expr.args)


def _from_a_step(script: Script, gap: Expr, n: Expr) -> Iterator[Expr]:
    """What a hypothesis that bounds a sum's term says of the next iterate, at the last step."""
    for node, share in _shares(script, gap, n):
        with suppress(Rejected):
            inside = Inside(script, [node])
            for rest in _dangling(inside, -share * inside.bodies[0]):
                yield tidied(rest.substitute({inside.k: node.args[3]}))


def _dangling(inside: Inside, term: Expr) -> Iterator[Expr]:
    k = inside.k
    for gap, op in (pair for h in inside.facts() if not is_about_indices(h) for pair in gaps(h)):
        latest = {part: _latest(part, k) for part in summands(gap)}
        last = max((step for step in latest.values() if step is not None), default=0)
        if op == "==" or len({*latest.values()} - {None}) < 2:
            continue
        monomials = Monomials(algebra := inside.algebra(gap, term), lambda expr: k in expr.variables)
        own, wanted = monomials.of(gap), monomials.of(term)
        pairs = ((a, b) for a in own for b in wanted if monomials.moving(a[0]) & monomials.moving(b[0]))
        for weight in dict.fromkeys(-b[0] * wanted[b] / (a[0] * own[a]) for a, b in pairs):
            if algebra.sign(weight) <= signs.NONNEGATIVE and not any(
                0 in algebra.sign(f) for f, p in weight.factors if p < 0
            ):
                yield -mul(
                    [written(algebra, weight), add(part for part, step in latest.items() if step == last)]
                )


def _latest(expr: Expr, k: Expr) -> int | None:
    """The most by which an index in it is beyond `k`."""
    steps = (distance(index, k) for node in expr.walk() if node.op == "index" for index in node.args[1:])
    return max((step for step in steps if step is not None), default=None)
