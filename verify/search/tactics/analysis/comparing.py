"""Bound an integral, a series or a limit by others of its kind, term by term."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.expr import ONE, ZERO, add, compare, fresh, is_infinite
from verify.kernel import Rejected
from verify.kernel.rules.convergence import series_of
from verify.kernel.rules.extended import total

from ...goal import coefficient
from ...terms import is_elementary, maps_in
from ..logic import indices
from ..logic.instances import quantified
from .estimates import estimates
from .work import Bound, Split, Work, analytic_parts, at, with_body

_MAX_ESTIMATES = 6


def simplified(inner: Work, body: Expr) -> Expr:
    """With a value for each integral, series, limit or supremum in it that has one throughout."""
    for node in analytic_parts(body):
        with suppress(Split):
            if (found := inner.value(node)) and not is_infinite(found):
                body = body.replace(node, found)
    return body


def eventually(work: Work, node: Expr, late: int = 2) -> tuple[Work, Expr, Expr, Expr]:
    """For a limit: the work from an index on, after all that the hypotheses name; n; the body; that index."""
    _, n, body = work.within(node)
    starts = [h.args[2] for h in quantified(work.goal) if h.op == "forall_in" and is_infinite(h.args[3])]
    starts += [part.args[2] for part in body.walk() if part.op == "sum" and n not in part.args[2].variables]
    starts = [s for s in starts if s.is_integer and {*s.variables} <= {*work.goal.variables}]
    start = max((s for s in (ZERO, *starts) if s.rational is not None), key=lambda s: s.rational or 0)
    start = next(
        (s for s in starts if s.variables and not indices.follows(work.goal, compare(s, "<=", start))), start
    )
    return work.assuming(compare(n, ">=", start + late)), n, body, start + late


def region(work: Work, node: Expr) -> tuple[Work, Expr, Expr, Expr | None]:
    return eventually(work, node) if node.op == "seq_limit" else (*work.within(node), None)


def peers(work: Work, node: Expr) -> list[Expr]:
    """The others in the goal that run over the same range."""
    nodes = analytic_parts(work.goal.show, *work.goal.given)
    same = (n for n in nodes if n.op == node.op and n.is_scalar and n != node)
    return [n for n in same if node.op == "series" or n.args[2:] == node.args[2:]]


def series_at_hand(work: Work) -> list[Expr]:
    """Those of numbers in the hypotheses, where a limit of partial sums counts as one."""
    found = (series_of(node) or node for node in analytic_parts(*work.goal.given))
    return [node for node in found if node.op == "series" and node.is_scalar]


def like_a_given_one(work: Work, node: Expr) -> Expr | None:
    """A limit or a series whose terms are a multiple of those of a given one, or the sum of two."""
    if not node.is_scalar or is_elementary(node.args[0]):
        return None
    inner, x, body, start = region(work, node)
    given = series_at_hand(work) if node.op == "series" else analytic_parts(*work.goal.given)
    others = [o for o in given if o.op == node.op and o.is_scalar and canonical(o) != canonical(node)]
    others = [o for o in others if not maps_in(o).isdisjoint(maps_in(node))]
    options: list[list[tuple[Expr, Expr]]] = []
    for other in (o for o in others if o.args[2] == node.args[2]):
        with suppress(Rejected, ZeroDivisionError):
            algebra = inner.algebra(body, at(other, x))
            scale = algebra.expr(algebra.reduce(algebra.normal(body) / algebra.normal(at(other, x))))
            options += [[(scale, other)]] * (x not in scale.variables)
    if node.op == "seq_limit" and not options:
        others = [o for o in others if not is_infinite(work.value(o) or o)]
        options += ([(ONE, other)] for other in others if "sum" in body.ops)
        options += ([(ONE, a), (ONE, b)] for a, b in combinations(others, 2) if "sum" in (a + b).ops)
    for parts in options:
        same = compare(body, "==", add(c * at(other, x) for c, other in parts))
        if inner.holds(same):
            with suppress(Rejected):
                return work.combine(node, "==", *parts, start=start)
    return None


def by_estimates(work: Work, node: Expr, relation: str, target: Expr | None = None) -> Iterator[Bound]:
    inner, x, body, start = region(work, node)

    def against(*parts: tuple[Expr, Expr]) -> Iterator[Bound]:
        shifted = ((c, o, x - node.args[2] + o.args[2] if o.op == "series" else x) for c, o in parts)
        if inner.seems(compare(body, relation, add(c * at(o, point) for c, o, point in shifted))):
            with suppress(Rejected):
                values = [(c, work.value(other) or other) for c, other in parts]
                bound = total([v if is_infinite(v) else c * v for c, v in values])
                yield Bound(bound, partial(work.combine, node, relation, *parts, start=start))

    if target is not None and target.is_scalar:
        with suppress(Rejected):
            yield from against(*_as_a_combination(work, node, target, x))
    yield from against()
    for other in peers(work, node):
        yield from (bound for c in (ONE, -ONE) for bound in against((c, other)))
    for estimate in islice(estimates(inner, body, x, relation, node.args[2:]), _MAX_ESTIMATES):
        other = with_body(node, estimate, x)
        with work.without_cases():
            if work.value(other):
                yield from against((ONE, other))
            elif estimate.size < body.size and node.op == "series" and not work.is_estimating:
                yield from _through(work, node, relation, other)


def _through(work: Work, node: Expr, relation: str, other: Expr) -> Iterator[Bound]:
    """By way of another that is finite, and is bounded in its turn."""
    work.is_estimating = True
    try:
        found = list(islice(work.bounds(other, relation), _MAX_ESTIMATES)) if work.finite(other) else []
    finally:
        work.is_estimating = False
    for bound in found:
        yield Bound(bound.value, lambda b=bound: (b.prove(), work.combine(node, relation, (ONE, other))))  # type: ignore[misc]


def _as_a_combination(work: Work, node: Expr, target: Expr, x: Expr) -> list[tuple[Expr, Expr]]:
    """Multiples of its peers, and of a constant, that add up to `target`."""
    names: dict[Expr, Expr] = {}
    for other in (other for other in peers(work, node) if other in target.subterms):
        names[other] = fresh("v", [*work.goal.formulas, *names.values()])
        target = target.replace(other, names[other])
    algebra, parts = work.algebra(target), []
    rest = algebra.normal(target)
    for other, name in names.items():
        if (scale := coefficient(rest, algebra.normal(name).generators[0])) is None:
            raise Rejected("the bound is not linear")
        rest -= scale * algebra.normal(name)
        parts.append((algebra.expr(scale), other))
    if any(name in c.variables for c, _ in parts for name in names.values()):
        raise Rejected("the bound is not linear")
    if rest.constant != 0 and node.op == "seq_limit":
        parts.append((algebra.expr(rest), with_body(node, ONE, x)))
    elif rest.constant != 0 and node.op == "integral" and not any(map(is_infinite, node.args[2:])):
        mean = algebra.expr(rest) / (node.args[3] - node.args[2])
        work.require_defined(mean)
        parts.append((mean, with_body(node, ONE, x)))
    return parts
