"""A supremum or an infimum, from its terms at stationary points and at the ends of its range."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise, permutations, product
from typing import NamedTuple

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import INFINITY, ONE, ZERO, all_of, call, compare, conjuncts, fresh, zero
from verify.kernel import Rejected
from verify.kernel.calculus import derivative
from verify.kernel.rules.extended import has_value, new_variable
from verify.kernel.rules.quantifiers import opened

from ...terms import is_elementary
from ..logic.patterns import terms_at_hand
from .comparing import simplified
from .estimates import estimates
from .kinks import crossings, kink
from .work import Bound, Split, Work, analytic_parts, mentions_analysis, needed

_MAX_POINTS = 40


class Place(NamedTuple):
    """A point of the range with the term there; or points that depend on `n`, with the limit of the terms."""

    point: Expr
    value: Expr
    n: Expr | None = None


def value(work: Work, node: Expr) -> Expr | None:
    below = "<=" if node.op == "sup" else ">="
    guards, body = opened(node, new_variable(work.goal, node))
    if not is_elementary(body):
        return None
    for place in _places(work, node, None):
        with suppress(Rejected):
            if place.value == _far(node) or (
                place.value.is_scalar and work.assuming(*guards).seems(compare(body, below, place.value))
            ):
                _between(work, node, place, place.value)
                return work.restate(has_value(node, node), place.value)
    return None


def bounds(work: Work, node: Expr, relation: str, target: Expr | None) -> Iterator[Bound]:
    if (relation == "<=") != (node.op == "sup"):
        yield from (
            Bound(p.value, partial(_between, work, node, p, _far(node))) for p in _places(work, node, target)
        )
        return
    x = new_variable(work.goal, node)
    guards, body = opened(node, x)
    inner = work.assuming(*guards)
    for bound in (e for e in (target, *estimates(inner, body, x, relation)) if e and x not in e.variables):
        yield Bound(bound, partial(_below, work, node, bound))


def _far(node: Expr) -> Expr:
    return INFINITY if node.op == "sup" else -INFINITY


def _between(work: Work, node: Expr, place: Place, bound: Expr) -> None:
    along = ((place.n, place.value),) if place.n else ()
    work.derive("supremum", node, place.point, bound, along)
    for part in analytic_parts(place.value):
        work.value(part)


def _below(work: Work, node: Expr, bound: Expr) -> None:
    """Any point will do, to show that the range is not empty."""
    for part in analytic_parts(bound):
        needed(work.finite(part))
    places = sorted((p for p in _places(work, node, None) if not p.n), key=lambda p: p.point.size)
    inhabited = (p for p in places if all(map(work.holds, (*conditions(p.point), *opened(node, p.point)[0]))))
    if (place := next(inhabited, None)) is None:
        raise Rejected("no point of the range was found")
    _between(work, node, place, bound)


def _places(work: Work, node: Expr, target: Expr | None) -> Iterator[Place]:
    x = new_variable(work.goal, node)
    n = fresh("n", [*work.goal.formulas, node, x], "int")
    points = _on_a_line(work, node, x, x, target, n) if x.is_scalar else _on_lines(work, node, x, target, n)
    at_hand = (t for t in terms_at_hand(work.goal, work.goal.formulas) if t.sort.widened == x.sort.widened)
    named = sorted((t for t in at_hand if not mentions_analysis(t)), key=lambda t: not t.is_variable)[:8]
    for point in islice(dict.fromkeys((*points, zero(x.sort), *named)), _MAX_POINTS):
        with suppress(Rejected, Split):
            guards, reached = opened(node, point)
            if not work.assuming(compare(n, ">=", 1)).seems(all_of((*conditions(point), *guards))):
                continue
            if n not in point.variables:
                yield Place(point, reached)
            elif found := work.value(call("seq_limit", reached, n, INFINITY)):
                yield Place(point, found, n)


def _on_a_line(work: Work, node: Expr, t: Expr, point: Expr, target: Expr | None, n: Expr) -> list[Expr]:
    """Values of `t` for a point that depends on it: the best first, those that only approach an end last."""
    real = fresh("t", [*work.goal.formulas, node, t, point])
    body, guard = (part.substitute({node.args[1]: point.substitute({t: real})}) for part in node.args[::2])
    if mentions_analysis(body):
        body = simplified(work.assuming(*conjuncts(guard)), body)
    if not t.is_scalar or not point.is_scalar:
        work = work.assuming(compare(real, ">"))
        with suppress(Rejected):
            body = work.algebra(body).expr(work.algebra(body).normal(body))
    ends, turns = crossings(work, guard, real), list(_turns(work, body, real))
    turns = turns or list(_turns(work.assuming(*conjuncts(guard)), body, real))
    if target is not None and target.is_scalar:
        turns += crossings(work, compare(body, "==", target), real)
    clipped = [call(op, turn, end) for turn, end, op in product(turns, ends, ("min", "max"))]
    middle = [(a + b) / 2 for a, b in pairwise(ends)] or [e + s for e in ends for s in (1, -1)]
    clipped += [
        call("max", a, call("min", turn, b))
        for turn in turns
        for a, b in zip(ends[:2], ends[1::-1], strict=False)
        if a != b
    ]
    if kink(body, real):  # as in a soft threshold: the kink, kept between the turns of its two branches
        clipped += [call("max", a, call("min", turns[0], b)) for a, b in permutations(turns[1:3], 2)]
    near = [end + (inner - end) / n for end in ends for inner in middle]
    far = [start + side * n for start in (*ends, ZERO) for side in (ONE, -ONE)]
    found = [*turns, *ends, *clipped, *middle, ONE]
    if t.op == "int":
        found = [p if p.is_integer else call(op, p) for p in found for op in ("floor", "ceil")]
        return [*found, *(p for p in far if p.is_integer)]
    return [*found, *near, *far]


def _turns(work: Work, body: Expr, t: Expr, depth: int = 2) -> Iterator[Expr]:
    """Where the slope may vanish or jump."""
    if (found := kink(body, t)) and depth:
        yield from crossings(work, found[0], t)
        yield from (turn for branch in found[1:] for turn in _turns(work, branch, t, depth - 1))
        return
    with suppress(Rejected):
        yield from crossings(work, compare(derivative(body, t), "=="), t)


def _on_lines(work: Work, node: Expr, x: Expr, target: Expr | None, n: Expr) -> Iterator[Expr]:
    """For a vector: along each of the vectors that its term holds."""
    t = fresh("s", [*work.goal.formulas, node, x, n])
    parts = (part for expr in node.args[::2] for part in expr.subterms if part.sort == x.sort)
    for direction in dict.fromkeys(part for part in parts if node.args[1] not in part.variables):
        if is_elementary(node.args[0]) and not work.decide(compare(call("norm", direction), ">")):
            continue
        for line in (direction, -direction):
            yield from (scale * line for scale in _on_a_line(work, node, t, t * line, target, n)[:6])
