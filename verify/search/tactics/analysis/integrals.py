"""The value of an integral, by an antiderivative or a standard form on each piece; or bounds on it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.domain import conditions
from verify.claims.expr import INFINITY, ONE, ZERO, call, compare, is_infinite
from verify.kernel import Rejected
from verify.kernel.calculus import derivative, is_continuous
from verify.kernel.ratio import Ratio

from ...goal import coefficient
from ...terms import is_elementary
from . import proposals
from .comparing import by_estimates, simplified
from .enclosing import by_quadrature, is_numeric
from .kinks import crossings, without_kinks
from .work import Bound, Work, at, first, needed, order, succeeds, with_body


def value(work: Work, node: Expr) -> Expr | None:
    a, b = node.args[2:]
    if not work.decide(order(a, b)):
        _, x, body = work.within(node)
        return _substituted(work, node, x, with_body(node, -body, x, b, a), flips=True)
    if work.is_evident(order(b, a)):
        return work.combine(node, "==")
    inner, x, body = work.within(node)
    if (plain := simplified(inner, body)) != body:
        return work.combine(node, "==", (ONE, with_body(node, plain, x)))
    if any(part.op == "grad" and x in part.variables for part in body.subterms):
        return _along_a_line(work, node, x, body)
    smooth, change = without_kinks(inner, body, x)
    for condition in (*filter(None, [change]), *(c for c in conditions(smooth) if not inner.seems(c))):
        return _in_pieces(work, node, crossings(inner, condition, x))
    return first(
        lambda: _by_a_primitive(work, node, proposals.gaussian_primitive(inner, smooth, x), x),
        lambda: _standard(work, node, smooth, x),
        lambda: _by_a_primitive(work, node, proposals.primitive(inner, smooth, x), x),
        lambda: _moved(work, node, smooth, x),
    )


def _in_pieces(work: Work, node: Expr, points: list[Expr]) -> Expr | None:
    """Split at the first of these points that lies inside the range."""
    body, x, a, b = node.args
    for point in points:
        with suppress(Rejected):
            work.require_defined(point)
            inner, y, _ = work.within(node)
            if inner.seems(compare(y, "<", point)) or inner.seems(compare(y, ">", point)):
                continue
            if work.decide(order(a, point)) and work.decide(order(point, b)):
                pieces = (with_body(node, body, x, *ends) for ends in ((a, point), (point, b)))
                return work.derive("split_range", node, point, *(needed(work.value(p)) for p in pieces)).args[
                    1
                ]
    return None


def _by_a_primitive(work: Work, node: Expr, primitive: Expr | None, x: Expr) -> Expr | None:
    if primitive is None:
        return None
    inner, ends = work.within(node)[0], node.args[2:]
    work.require_defined(primitive, x)
    for log in (part for part in primitive.subterms if part.op == "log" and x in part.variables):
        if not inner.seems(compare(log.args[0], ">")):
            primitive = primitive.replace(log, call("log", call("abs", log.args[0])))
    limits = tuple(
        is_infinite(end)
        or not (
            is_continuous(primitive, x) and all(map(work.holds, conditions(primitive.substitute({x: end}))))
        )
        for end in ends
    )
    if any(limits) and not work.decide(order(ends[0], ends[1], "<")):
        return work.combine(node, "==")
    if not _is_defined(work, node):
        return _by_signs(work, node)
    return work.derive("antiderivative", node, primitive.substitute({x: node.args[1]}), limits).args[1]


def _is_defined(work: Work, node: Expr) -> bool:
    ways = (*(partial(work.combine, node, r) for r in (">=", "<=")), partial(work.derive, "compact", node))
    return any(map(succeeds, ways if any(map(is_infinite, node.args[2:])) else ways[::-1])) or (
        not node.args[0].ops.isdisjoint(("sin", "cos"))
        and any(succeeds(b.prove) for b in by_estimates(work, node, "<=") if b.value.is_scalar)
    )


def _by_signs(work: Work, node: Expr) -> Expr | None:
    """The integrand changes sign: take its terms in turn, or split where it does."""
    inner, x, body = work.within(node)
    terms = proposals.monomials(inner, body, x) or [(ONE, term) for term in _terms(body, x)]
    return first(
        lambda: _termwise(work, node, terms, x),
        lambda: _in_pieces(work, node, crossings(inner, compare(body, ">"), x)),
        lambda: _in_pieces(
            work, node, [p for f in _factors(body) for p in crossings(inner, compare(f, ">"), x)]
        ),
    )


def _factors(body: Expr) -> list[Expr]:
    parts = body.args[:1] if body.op in ("div", "neg", "pow") else body.args if body.op == "mul" else ()
    return [factor for part in parts for factor in _factors(part)] or [body]


def _terms(body: Expr, x: Expr) -> list[Expr]:
    """With one sum in `x` multiplied out."""
    if body.op == "add" and x in body.variables:
        return list(body.args)
    for n, arg in enumerate(body.args if body.op == "mul" else body.args[: body.op in ("div", "neg")]):
        if len(parts := _terms(arg, x)) > 1:
            return [body.with_args((*body.args[:n], part, *body.args[n + 1 :])) for part in parts]
    return [body]


def _termwise(work: Work, node: Expr, terms: list[tuple[Expr, Expr]], x: Expr) -> Expr | None:
    parts = [(c, with_body(node, term, x)) for c, term in terms]
    return (
        work.combine(node, "==", *parts) if len(parts) > 1 and all(work.value(p) for _, p in parts) else None
    )


def _standard(work: Work, node: Expr, body: Expr, x: Expr) -> Expr | None:
    """Euler's integrals for the gamma and the beta function."""
    is_gamma, parts = node.args[3] == INFINITY, []
    if node.args[2:] not in ((ZERO, INFINITY), (ZERO, ONE)):
        return None
    for scale, powers, rate, power in proposals.products(work.within(node)[0], body, x) or ():
        p, q = (powers.get(base, ZERO) + 1 for base in (x, 1 - x))
        if not {*powers} <= {x, *([] if is_gamma else [1 - x])} or (rate == ZERO) == is_gamma:
            return None
        values = {"p": p, "c": rate, "q": power} if is_gamma else {"p": p, "q": q}
        parts.append((scale, *work.cite("gamma integral" if is_gamma else "beta integral", **values).args))
    return work.derive("linear", node, "==", tuple(parts)).args[1] if parts else None


def _moved(work: Work, node: Expr, body: Expr, x: Expr) -> Expr | None:
    """Take the range to (0, 1) or (0, oo) by a linear map, for the standard forms."""
    a, b = node.args[2:]
    if (a, b) in ((ZERO, INFINITY), (ZERO, ONE)) or not is_elementary(body):
        return None
    if is_infinite(a) and is_infinite(b):
        return _in_pieces(work, node, [ZERO])
    start, slope = (b, -ONE) if is_infinite(a) else (a, ONE if is_infinite(b) else b - a)
    inner, stretch = start + slope * x, ONE if is_infinite(a) else slope
    end = INFINITY if is_infinite(a) or is_infinite(b) else ONE
    other = with_body(node, body.substitute({x: inner}) * stretch, x, ZERO, end)
    _, y, moved = work.within(other)
    found = needed(_standard(work, other, moved, y))
    return work.derive("change_variable", node, inner, other, found, is_infinite(a)).args[1]


def _substituted(work: Work, node: Expr, inner: Expr, other: Expr, *, flips: bool) -> Expr:
    found = needed(work.value(other) or work.finite(other))
    return work.derive("change_variable", node, inner, other, found, flips).args[1]


def _along_a_line(work: Work, node: Expr, s: Expr, body: Expr) -> Expr | None:
    """A gradient along a line, times its direction and a constant; and whatever else the integrand has."""
    f, point = next(part for part in body.subterms if part.op == "grad" and s in part.variables).args
    start, direction = point.substitute({s: ZERO}), derivative(point, s)
    regular = (h for h in work.goal.hypotheses if h.op in ("smooth", "lipschitz") and h.args[0] == f)
    name = "integral of a gradient" + " (real)" * point.is_scalar
    a, b = node.args[2:]
    constant = next((h.args[1] for h in regular), ONE)
    other, found = work.cite(name, f=f, x=start, v=direction, a=a, b=b, L=constant).args
    algebra = work.algebra(body, at(other, s))
    whole, part = algebra.normal(body), algebra.normal(at(other, s))
    index = next(i for i in part.generators if "grad" in algebra.atoms[i].expr.ops)
    scale = _coefficient(whole, index) / _coefficient(part, index)
    rest = with_body(node, algebra.expr(whole - scale * part), s)
    if s in algebra.expr(scale).variables or any(
        n.op == "grad" and s in n.variables for n in rest.args[0].walk()
    ):
        return None
    parts = (algebra.expr(scale), other, found), (ONE, rest, needed(work.value(rest)))
    return work.derive("linear", node, "==", parts).args[1]


def _coefficient(ratio: Ratio, index: int) -> Ratio:
    if (found := coefficient(ratio, index)) is None:
        raise Rejected("the integrand is not linear in the gradient")
    return found


def bounds(work: Work, node: Expr, relation: str, target: Expr | None) -> Iterator[Bound]:
    yield from _by_sums(work, node, relation) if target or "sum" in work.goal.show.ops else ()
    if relation == "<=" and target and target.is_scalar and "sqrt" in node.args[0].ops:
        yield from _by_its_square(work, node, target)
    if (target or work.goal.show.op in ("!=", "not")) and is_numeric(node):
        yield from by_quadrature(work, node, relation)
    yield from by_estimates(work, node, relation, target)


def _by_its_square(work: Work, node: Expr, target: Expr) -> Iterator[Bound]:
    """Cauchy-Schwarz, as f <= (f**2/c + c)/2 where c is the mean that would just do."""
    (inner, x, body), (a, b) = work.within(node), node.args[2:]
    if is_infinite(a) or is_infinite(b) or not work.holds(compare(mean := target / (b - a), ">")):
        return
    algebra = inner.algebra(body)
    square, one = (with_body(node, e, x) for e in (algebra.expr(algebra.normal(body**2)), ONE))
    if (found := work.value(square)) and found.is_scalar:
        parts = (1 / (2 * mean), square), (mean / 2, one)
        yield Bound(found / (2 * mean) + target / 2, partial(work.combine, node, "<=", *parts))


def _by_sums(work: Work, node: Expr, relation: str) -> Iterator[Bound]:
    """Between integers, against the sum of its integrand at the left ends or at the right ones."""
    a, b = node.args[2:]
    if "sum" in work.goal.show.ops and a.is_integer and b.is_integer:
        k = proposals.like(node, "int", *work.goal.formulas)
        for ends in ((a, b - 1), (a + 1, b)):
            steps = tidied(call("sum", at(node, k), k, *ends))
            yield Bound(steps, partial(_by_steps, work, steps, "<=" if relation == ">=" else ">=", node))


def _by_steps(work: Work, steps: Expr, relation: str, node: Expr) -> None:
    work.derive("by_steps", steps, relation, node, needed(work.finite(node)))
