"""Simpler terms above or below a given one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice, product

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, ZERO, add, call, compare, is_infinite

from ...script import Script
from ...terms import ORDERS, inner_product, is_elementary
from ..logic.instances import enriched
from .work import Work, mentions_analysis

_MAX_COMBINATIONS = 16
_SMALL = ("sin", "cos", "tanh", "erf", "sign")
_FRACTIONS = ("indicator", "normal_cdf")


def estimates(inner: Work, body: Expr, x: Expr, relation: str, ends: tuple[Expr, ...] = ()) -> Iterator[Expr]:
    """Terms in `x` that `body` may be in this relation to, under the hypotheses of `inner`."""
    found = chain(_by_ranges(inner, body, x), _by_classes(inner, body, x, ends), _by_parts(body, x, ends))
    seen = {body}
    for estimate in found:
        if estimate not in seen and inner.seems(compare(body, relation, estimate)):
            yield estimate
        seen.add(estimate)


def _by_ranges(inner: Work, body: Expr, x: Expr) -> Iterator[Expr]:
    """With each bounded function, and each term that a hypothesis bounds, at one of its bounds."""
    choices: dict[Expr, list[Expr]] = {}
    moving = [node for node in body.subterms if x in node.variables and node.is_scalar]
    for node in moving:
        if node.op in (*_SMALL, *_FRACTIONS) or (node.op == "pow" and node.args[0].rational == -1):
            choices[node] = [ONE, ZERO if node.op in _FRACTIONS else -ONE]
    if not is_elementary(body):
        given = tuple(h for h in inner.goal.hypotheses if not mentions_analysis(h))
        known = enriched(Script(inner.search, Claim(given, compare(body, ">=")))).goal
        for formula in (h for h in known.hypotheses if h.op in (*ORDERS, "==")):
            for side, other in (formula.args, formula.args[::-1]):
                for part, limits in _ranges(side, other) if side.is_scalar else ():
                    if (
                        part in moving
                        and part != x
                        and part not in other.subterms
                        and not is_elementary(part)
                    ):
                        choices.setdefault(part, []).extend(limits)
    largest = sorted(choices, key=lambda part: -part.size)
    for values in islice(product(*(dict.fromkeys(choices[part]) for part in largest)), _MAX_COMBINATIONS):
        estimate = body
        for part, value in zip(largest, values, strict=True):
            estimate = estimate.replace(part, value)
        yield estimate


def _by_classes(inner: Work, body: Expr, x: Expr, ends: tuple[Expr, ...]) -> Iterator[Expr]:
    """With a convex function at its chord or a tangent, and a Lipschitz one at its cone."""
    for node in (n for n in body.subterms if n.op == "apply" and len(n.args) == 2 and x in n.variables):
        f, u = node.args
        points = [n.args[1] for n in inner.goal.show.subterms if n.op == "apply" and n.args[0] == f]
        for h in inner.goal.hypotheses:
            if h.op == "convex" and h.args[0] == f and ends and not any(map(is_infinite, ends)):
                (a, b), (left, right) = ends, (node.substitute({x: end}) for end in ends)
                yield body.replace(node, left + (x - a) / (b - a) * (right - left))
            if h.op == "subgradient" and h.args[1] == f:
                slope, _, p = h.args
                yield body.replace(node, call("apply", f, p) + inner_product(slope, u - p))
            for p in points if h.op == "lipschitz" and h.args[0] == f and u.is_scalar else ():
                cone = h.args[1] * call("abs", u - p)
                yield from (body.replace(node, call("apply", f, p) + side * cone) for side in (1, -1))


def _ranges(side: Expr, other: Expr) -> Iterator[tuple[Expr, list[Expr]]]:
    yield side, [other]
    if side.op == "abs":
        inner = side.args[0]
        yield inner, [other, -other]
        if inner.op == "add":
            yield inner.args[0], [bound - add(inner.args[1:]) for bound in (other, -other)]


def _by_parts(body: Expr, x: Expr, ends: tuple[Expr, ...]) -> Iterator[Expr]:
    """With one part frozen at an end, or replaced by a tangent, or by one of its terms or arguments."""
    moving = [node for node in reversed(body.subterms) if x in node.variables and node.is_scalar]
    for node in moving:
        if node.op in ("min", "max"):
            yield from (body.replace(node, arg) for arg in node.args)
        if node.op == "add":
            yield from (body.replace(node, add(a for a in node.args if a is not arg)) for arg in node.args)
        if node.op == "log":
            yield from (body.replace(node, e) for e in (node.args[0] - 1, 2 * call("sqrt", node.args[0])))
        if node.op == "pow" and node != body and x not in node.args[0].variables:
            yield body.replace(node, 1 + (node.args[0] - 1) * node.args[1])
        if node.op == "exp" and node != body:
            yield body.replace(node, 1 + node.args[0])
        if node.op in ("sin", "tanh", "atan"):
            yield body.replace(node, node.args[0])
    for node, end in product(moving, ends):
        if not is_infinite(end) and node != x:
            yield body.replace(node, node.substitute({x: end}))
            if node.op == "pow" and node.args[0] == x and node.args[1].rational == 2:
                yield body.replace(node, end * x)
