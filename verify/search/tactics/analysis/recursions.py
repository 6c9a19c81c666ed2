"""The limit of a sequence from a recursion, or from a series that converges."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.claims import Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import INFINITY, ONE, ZERO, call, compare, fresh, zero
from verify.kernel import Rejected
from verify.kernel.rules.extended import has_value

from ...goal import coefficient
from ..logic.indices import distance
from ..logic.steps import indices, moved, offsets, recursive
from ..sums.recursions import one_step
from .comparing import eventually, series_at_hand
from .work import Work, at, first, needed, with_body


def by_a_contraction(work: Work, node: Expr) -> Expr | None:
    """From `X(t + 1) <= q[t]*X(t) + e[t]`, where X bounds the terms, or their distance to the limit shown."""
    for k, start, current, later in _steps(work, node):
        with suppress(Rejected):
            inner = work.assuming(compare(k, ">=", start))
            q, rest = _as_affine(inner, later, current)
            algebra = inner.algebra(q, rest)
            if (c := algebra.normal(1 - q)).constant == 0:
                continue
            errors = algebra.expr(algebra.reduce(algebra.normal(rest) / c))
            maps = {"x": current, "c": algebra.expr(c), "b": errors}
            values = {name: call("fun", tidied(body), k) for name, body in maps.items()}
            vanishing = work.cite("a contraction with vanishing errors", a=start, **values).args[0]
            return _below(work, node, vanishing)
    return None


def _steps(work: Work, node: Expr) -> Iterator[tuple[Expr, Expr, Expr, Expr]]:
    """An index, its first value, a term at that step, and a bound on the term at the next."""
    body, n = node.args[:2]
    if body.op == "prod" and distance(body.args[3], n) is not None and n not in body.args[0].variables:
        current = body.with_args((*body.args[:3], n - 1))
        yield n, body.args[2], current, at(body, n) * current
    if not any(indices(body)):
        return
    for quantifier, small, large in one_step(work.goal):
        (k, start, end), places = quantifier.args[1:], recursive(quantifier)
        if end == INFINITY and offsets(small, k, places) == {1} and k not in work.goal.variables:
            yield k, start, moved(small, k, -1), large


def _as_affine(inner: Work, term: Expr, x: Expr) -> tuple[Expr, Expr]:
    """`q` and `e` with `term == q*x + e`."""
    name = fresh("x", [term, *inner.goal.formulas])
    line = term.replace(x, name)
    algebra = inner.algebra(line)
    whole, own = algebra.normal(line), algebra.normal(name)
    if (q := coefficient(whole, own.generators[0])) is None:
        raise Rejected("the bound is not linear")
    parts = algebra.expr(q), algebra.expr(whole - q * own)
    if any(name in part.variables for part in parts):
        raise Rejected("the bound is not linear")
    return parts


def _below(work: Work, node: Expr, vanishing: Expr) -> Expr | None:
    """Its limit, from a sequence that is the same but for a shift, or that bounds its distance from it."""
    n, show = node.args[1], work.goal.show
    for shift in (0, 1, -1):
        if canonical(tidied(with_body(node, at(node, n - shift), n))) == canonical(vanishing):
            fact = has_value(vanishing, ZERO)
            return work.derive("same_limit", node, vanishing, fact, -shift).args[1] if shift else ZERO
    sides = [side for side in show.args if node in show.args and side != node and side.sort.is_linear]
    root = with_body(vanishing, call("sqrt", vanishing.args[0]), vanishing.args[1])

    def squeezed(limit: Expr, other: Expr) -> Expr:
        if other == root:
            work.restate(work.derive("of_limits", root, ((vanishing.args[0], ZERO),), start), ZERO)
        return work.derive("squeeze", node, limit, other, start).args[1]

    start = eventually(work, node)[3]
    limits = dict.fromkeys([*sides, zero(node.sort)])
    return first(*(partial(squeezed, limit, other) for limit in limits for other in (vanishing, root)))


def from_a_series(work: Work, node: Expr) -> Expr | None:
    """Its terms vanish, and so does a weighted mean of them."""
    _, n, body, start = eventually(work, node)
    for series in series_at_hand(work) if node.is_scalar else ():
        term, k, a, _ = series.args
        if {place for place, _ in indices(term)}.isdisjoint(place for place, _ in indices(body)):
            continue
        with suppress(Rejected):
            values = {"x": call("fun", term, k), "a": a, "s": needed(work.finite(series))}
            if canonical(at(series, n)) == canonical(body):
                return work.cite("terms of a series", **values).args[1]
            if body.op == "div" and body.args[0].op == "sum":
                fact = work.cite("Kronecker's lemma", y=call("fun", body.args[1], n), **values)
                return work.derive("linear", node, "==", ((ONE, *fact.args),), start).args[1]
    return None


def settles(work: Work, node: Expr) -> None:
    """Learn that it converges, if it rises by no more than the terms of a series that converges."""
    for k, start, current, later in _steps(work, node):
        with suppress(Rejected):
            if canonical(with_body(node, current, k)) == canonical(node):
                for series in series_at_hand(work):
                    errors = with_body(series, *series.args[:2], start, INFINITY)
                    if {*at(series, k).subterms} <= {*later.subterms}:
                        x, b = call("fun", current, k), call("fun", *series.args[:2])
                        total = needed(work.finite(errors))
                        work.cite("falling but for summable errors", x=x, b=b, a=start, B=ZERO, s=total)
                        return
