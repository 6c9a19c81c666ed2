"""The limit of a sequence: by expansion, from the limits of its parts, or by squeezing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from verify.claims import Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import INFINITY, ONE, ZERO, call, compare, is_infinite, zero
from verify.kernel import Rejected
from verify.kernel.rules.convergence import series_of
from verify.kernel.rules.extended import has_value

from ...terms import is_elementary
from .comparing import by_estimates, eventually, like_a_given_one, simplified
from .estimates import estimates
from .recursions import by_a_contraction, from_a_series, settles
from .series import without_inner_sums
from .work import Bound, Work, analytic_parts, at, first, needed, with_body

_SHIFTS, _MAX_SQUEEZES = (1, -1, 2, -2), 6


def value(work: Work, node: Expr) -> Expr | None:
    if series := series_of(node):
        found = work.value(series) or (
            None if node.op == "seq_limit" and not _is_given(work, series) else work.finite(series)
        )
        if found or node.op == "limit":
            return work.derive("same_limit", node, series, has_value(series, needed(found))).args[1]
    if node.op == "limit":
        return None
    return first(
        lambda: work.derive("sequence_limit", node).args[1],
        *(partial(way, work, node) for way in (_shifted, _closed_form, like_a_given_one, _of_parts)),
        *(partial(way, work, node) for way in (by_a_contraction, from_a_series)),
        *(partial(way, work, node) for way in (_squeezed, _by_differences)),
    )


def _is_given(work: Work, node: Expr) -> bool:
    return canonical(node) in map(canonical, analytic_parts(*work.goal.formulas))


def _known(work: Work, node: Expr) -> Expr:
    """Its value; or itself, if the hypotheses or the work so far make it finite."""
    return needed(
        work.value(node) or (work.finite(node) if _is_given(work, node) or work.about(node) else None)
    )


def _shifted(work: Work, node: Expr) -> Expr | None:
    n = node.args[1]
    for other, shift in ((o, s) for o in analytic_parts(*work.goal.given) for s in _SHIFTS):
        if canonical(with_body(node, at(node, n + shift), n)) == canonical(other):
            return work.derive("same_limit", node, other, has_value(other, _known(work, other)), shift).args[
                1
            ]
    return None


def _closed_form(work: Work, node: Expr) -> Expr | None:
    inner, n, body, start = eventually(work, node)
    plain = without_inner_sums(inner, simplified(inner, body))
    return None if plain == body else work.combine(node, "==", (ONE, with_body(node, plain, n)), start=start)


def _of_parts(work: Work, node: Expr) -> Expr | None:
    (body, n, _), start = node.args, eventually(work, node)[3]
    if body.operator.roles != "s" or body.op == "index" or body.is_variable:
        return None
    limits = {arg: with_body(node, arg, n) for arg in body.args if n in arg.variables}
    parts = tuple((arg, _known(work, limit)) for arg, limit in limits.items())
    if any(is_infinite(found) for _, found in parts):
        return work.combine(node, "==", *((ONE, with_body(node, arg, n)) for arg in body.args), start=start)
    return work.derive("of_limits", node, parts, start).args[1]


def _squeezed(work: Work, node: Expr) -> Expr | None:
    """Towards 0 or a term of the conclusion, by something that tends to 0; or past one that is infinite."""
    inner, n, body, start = eventually(work, node)
    show = work.goal.show
    sides = [side for side in show.args if node in show.args and side != node and not analytic_parts(side)]
    small = [
        other for other in analytic_parts(*work.goal.given) if other.op == "seq_limit" and other.is_scalar
    ]
    small += [
        with_body(node, at(s, n), n)
        for s in analytic_parts(*work.goal.given)
        if s.op == "series" and s.is_scalar
    ]
    for limit in dict.fromkeys([*sides, zero(node.sort)]):
        if is_infinite(limit):
            relation = ">=" if limit == INFINITY else "<="
            for bound in (b for b in by_estimates(work, node, relation) if b.value == limit):
                with suppress(Rejected):
                    bound.prove()
                    return limit
            continue
        distance = call(
            "abs" if node.is_scalar else "norm", body if limit == zero(node.sort) else body - limit
        )
        others = (with_body(node, e, n) for e in estimates(inner, distance, n, "<="))
        for other in islice(
            (o for source in (others, small) for o in source if _may_vanish(work, o, node)), _MAX_SQUEEZES
        ):
            with suppress(Rejected):
                found = needed(work.value(other))
                if not is_infinite(found) and work.is_evident(compare(found, "==")):
                    work.restate(has_value(other, found), ZERO)
                    return work.derive("squeeze", node, limit, other, start).args[1]
    return None


def _may_vanish(work: Work, other: Expr, node: Expr) -> bool:
    """Not by squeezing the same terms again."""
    body = other.args[0]
    return is_elementary(body) or not any(
        canonical(p) == canonical(at(node, other.args[1])) for p in body.subterms
    )


def _by_differences(work: Work, node: Expr) -> Expr | None:
    """A quotient with a sum on top, such as a running mean."""
    _, n, body, start = eventually(work, node)
    if body.op != "div" or "sum" not in body.args[0].ops or not node.is_scalar:
        return None
    top, bottom = body.args

    def step(expr: Expr) -> Expr:
        if expr.op == "sum" and n not in with_body(expr, *expr.args[:3], ZERO).variables:
            return tidied(at(expr, expr.args[3].substitute({n: n + 1})))
        return tidied(expr.substitute({n: n + 1}) - expr)

    if "log" in bottom.ops:  # it must be defined at all integers
        bottom = bottom.substitute({n: call("max", n, 1)})
    quotient = with_body(node, step(top) / step(body.args[1]), n)
    found, growth = _known(work, quotient), with_body(node, bottom, n)
    if work.value(growth) != INFINITY:
        return None
    ratio = (top.substitute({n: n + 1}) - top) / (bottom.substitute({n: n + 1}) - bottom)
    work.combine(ratios := tidied(with_body(node, ratio, n)), "==", (ONE, quotient), start=start)
    work.restate(has_value(ratios, found), found)
    fact = work.cite(
        "Stolz-Cesaro", x=call("fun", top, n), y=call("fun", bottom, n), a=tidied(start), L=found
    )
    return work.derive("linear", node, "==", ((ONE, *fact.args),), start).args[1]


def bounds(work: Work, node: Expr, relation: str, target: Expr | None) -> Iterator[Bound]:
    if series := series_of(node):
        for bound in work.bounds(series, relation, target):
            yield Bound(bound.value, partial(_as_its_series, work, node, series, bound))
    if node.op == "seq_limit" and node.is_scalar:
        if not work.about(node) and not _is_stated(work, node):
            _monotone(work, node, target)
        if not work.about(node) and not _is_stated(work, node):
            settles(work, node)
        yield from by_estimates(work, node, relation, target)


def _is_stated(work: Work, node: Expr) -> bool:
    return canonical(node) in map(canonical, analytic_parts(*work.goal.given))


def _as_its_series(work: Work, node: Expr, series: Expr, bound: Bound) -> None:
    bound.prove()
    for fact in work.about(series):
        work.derive("same_limit", node, series, fact.claim.show)


def _monotone(work: Work, node: Expr, target: Expr | None) -> None:
    """A monotone sequence with a bound converges."""
    inner, n, body, start = eventually(work, node, 0)
    for side, relation in ((1, ">="), (-1, "<=")):
        if inner.holds(compare(body, relation, tidied(at(node, n + 1)))):
            limits = (e for e in (target, ZERO, *estimates(inner, body, n, relation)) if e and e.is_scalar)
            for limit in (e for e in limits if n not in e.variables):
                with suppress(Rejected):
                    x, least = (body, limit) if side > 0 else (-body, -limit)
                    fact = work.cite("monotone convergence", x=call("fun", x, n), a=tidied(start), B=least)
                    if side < 0:
                        other = fact.args[0]
                        work.derive("linear", node, "==", ((-ONE, other, needed(work.finite(other))),))
                    return
