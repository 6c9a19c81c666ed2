"""The value of a series, by telescoping or from standard ones; or bounds on it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.claims import Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import INFINITY, ONE, ZERO, add, call, compare, is_infinite, term
from verify.kernel import Rejected
from verify.kernel.rules.convergence import series_of
from verify.kernel.rules.extended import has_value, total

from ...terms import is_elementary
from ..logic import indices
from . import proposals
from .comparing import by_estimates, like_a_given_one, peers, simplified
from .enclosing import is_numeric, majorant
from .kinks import without_kinks
from .work import Bound, Split, Work, analytic_parts, at, first, needed, with_body

#: How many terms are taken exactly, before the rest is estimated.
_PEELED = (0, 1, 2, 4, 12, 40)


def value(work: Work, node: Expr) -> Expr | None:
    if not node.is_scalar:
        return None
    inner, k, body = work.within(node)
    plain = without_kinks(inner, without_inner_sums(inner, simplified(inner, body)), k)[0]
    return first(
        lambda: _from_a_limit(work, node),
        lambda: like_a_given_one(work, node),
        lambda: _telescoping(work, node, proposals.antidifference(inner, plain, k), k),
        lambda: _standard(work, node, plain, k),
    )


def without_inner_sums(inner: Work, body: Expr) -> Expr:
    """With the closed forms that its finite sums seem to have."""
    for node in (node for node in body.subterms if node.op == "sum" and node.is_scalar):
        within, j, summand = inner.within(node)
        if primitive := proposals.antidifference(within, summand, j):
            ends = (primitive.substitute({j: end}) for end in (node.args[3] + 1, node.args[2]))
            body = body.replace(node, next(ends) - next(ends))
    return body


def _from_a_limit(work: Work, node: Expr) -> Expr | None:
    for limit in analytic_parts(*work.goal.given):
        if (series := series_of(limit)) and canonical(series) == canonical(node):
            return work.derive("same_limit", node, limit, has_value(limit, needed(work.value(limit)))).args[1]
    return None


def _telescoping(work: Work, node: Expr, primitive: Expr | None, k: Expr) -> Expr | None:
    if primitive is None:
        return None
    work.require_defined(primitive, k)
    return work.derive("antiderivative", node, primitive.substitute({k: node.args[1]}), (True, True)).args[1]


def between(node: Expr, start: Expr, stop: Expr) -> Expr:
    """The sum of its terms from `start` to before `stop`, negative if that comes first."""
    count = indices.distance(stop, start)
    if count is not None and count < 0:
        return -between(node, stop, start)
    if count is not None and count <= _PEELED[-1]:
        return add(tidied(at(node, start + i)) for i in range(count))
    return tidied(call("sum", *node.args[:2], start, stop - 1))


def tail(node: Expr, start: Expr) -> Expr:
    return with_body(node, *node.args[:2], tidied(start), INFINITY)


def from_another_start(work: Work, node: Expr, start: Expr, found: Expr) -> Expr:
    """The value of the series, from that of the one with the same terms and this start."""
    a = node.args[2]
    if canonical(a) == canonical(start):
        return found
    is_later = work.decide(compare(a, "<=", start))
    if not work.is_evident(compare(a, "<=" if is_later else ">=", start)):
        raise Split(compare(a, "<=", start))
    left = between(node, a, start) if is_later else -between(node, start, a)
    return work.derive("split_range", node, start, left, found).args[1]


def _standard(work: Work, node: Expr, body: Expr, k: Expr) -> Expr | None:
    found, rest = proposals.standard_series(work.within(node)[0], body, k) or ([], ZERO)
    if not found:
        return None
    earliest = term(max((part.name != "exponential series") - part.shift for part in found))
    start = node.args[2] if work.decide(compare(node.args[2], ">=", earliest)) else earliest
    parts = []
    for scale, name, x, shift in found:
        work.require_defined(scale)
        whole, known = work.cite(name, **({} if name == "Basel series" else {"x": x})).args
        other = tail(whole, start + shift)
        parts.append((scale, other, from_another_start(work, other, whole.args[2], known)))
    if rest != ZERO:
        other = with_body(node, rest, k, start, INFINITY)
        primitive = proposals.antidifference(work.within(other)[0], rest, k)
        parts.append((ONE, other, needed(_telescoping(work, other, primitive, k))))
    return from_another_start(
        work, node, start, work.derive("linear", tail(node, start), "==", tuple(parts)).args[1]
    )


def bounds(work: Work, node: Expr, relation: str, target: Expr | None) -> Iterator[Bound]:
    if not node.is_scalar:
        return
    for other in (o for o in peers(work, node) if canonical(tail(o, node.args[2])) == canonical(node)):
        yield Bound(other, lambda o=other: from_another_start(work, node, o.args[2], needed(work.finite(o))))  # type: ignore[misc]
    is_concrete = is_elementary(node.args[0])
    if not is_concrete:
        yield from by_estimates(work, node, relation, target)
    for count in _PEELED if is_concrete else _PEELED[:2]:
        rest, head = tail(node, node.args[2] + count), between(node, node.args[2], node.args[2] + count)
        for bound in (*_by_integrals(work, rest, relation), *_of_one_sign(work, rest, relation)):
            yield Bound(total([head, bound.value]), partial(_with_a_head, work, node, rest, bound))
        if count >= _PEELED[3] and is_numeric(node):
            for bound in _by_a_fit(work, rest, relation):
                yield Bound(total([head, bound.value]), partial(_with_a_head, work, node, rest, bound))
        if count == 0 and is_concrete:
            yield from by_estimates(work, node, relation, target)
    if target is not None and target.is_scalar and not is_concrete:
        yield Bound(target, partial(_by_partial_sums, work, node, relation, target))


def _with_a_head(work: Work, node: Expr, rest: Expr, bound: Bound) -> None:
    bound.prove()
    from_another_start(
        work, node, rest.args[2], bound.value if is_infinite(bound.value) else needed(work.finite(rest))
    )


def _of_one_sign(work: Work, node: Expr, relation: str) -> Iterator[Bound]:
    inner, _, body = work.within(node)
    if inner.seems(compare(body, relation)):
        yield Bound(ZERO, partial(work.combine, node, relation))


def _by_a_fit(work: Work, node: Expr, relation: str) -> Iterator[Bound]:
    """Against a geometric series, or one of powers, that is fitted to its terms."""
    body, k, start, _ = node.args
    if (start.rational or 0) > 1 and (fit := majorant(body, k, start, INFINITY)):
        other, c = with_body(node, fit[0], k), ONE if relation == "<=" else -ONE
        compared = partial(work.combine, node, relation, (c, other))
        if found := work.value(other):
            yield Bound(c * found, compared)
        for bound in () if found else _by_integrals(work, other, "<="):
            yield Bound(c * bound.value, lambda b=bound: (b.prove(), compared()))  # type: ignore[misc]


def _by_integrals(work: Work, node: Expr, relation: str) -> Iterator[Bound]:
    """Each term against the integral over the step before it, or the one after it."""
    inner, k, body = work.within(node)
    x = proposals.like(node, "var", *inner.goal.formulas, k)
    if not body.ops.isdisjoint(("index", "factorial", "binomial", "sum", "prod")):
        return
    for offset in (-1, 0):
        step = inner.assuming(compare(k + offset, "<", x), compare(x, "<", k + offset + 1))
        area = call("integral", at(node, x), x, tidied(node.args[2] + offset), INFINITY)
        if step.seems(compare(body, relation, at(node, x))):
            with suppress(Rejected), work.without_cases():
                found = needed(
                    work.value(area)
                    or (area in analytic_parts(*work.goal.formulas) and work.finite(area))
                    or None
                )
                if found != (INFINITY if relation == "<=" else -INFINITY):
                    yield Bound(found, partial(work.derive, "by_steps", node, relation, area, found))


def _by_partial_sums(work: Work, node: Expr, relation: str, target: Expr) -> None:
    """If its terms have one sign, a bound on all its partial sums bounds it."""
    n = proposals.like(node, "int", *work.goal.formulas)
    limit = call("seq_limit", call("sum", *node.args[:3], n), n, INFINITY)
    if not work.holds(call("==", node, node)):
        needed(first(*(partial(work.combine, node, side) for side in (">=", "<="))))
    work.derive(
        "same_limit", limit, node, next((t.claim.show for t in work.about(node)), call("==", node, node))
    )
    work.combine(limit, relation, (target, with_body(limit, ONE, n)), start=node.args[2])
    work.derive("same_limit", node, limit, work.about(limit)[-1].claim.show)
