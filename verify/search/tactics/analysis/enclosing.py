"""Bound an integral or a series without variables: quadrature in the bulk, a fitted bound on each tail."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import ceil, floor

import numpy as np

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, call, compare, is_infinite, term
from verify.kernel import Rejected
from verify.kernel.interval import exact
from verify.kernel.quadrature import enclosure

from ...terms import is_elementary
from .numeric import Numbers
from .work import Bound, Work, needed, with_body

#: For each attempt, the pieces of the quadrature, and how small each tail is to be.
_EFFORTS = ((24, 1e-2), (90, 1e-4), (300, 1e-7))
_POWERS = [Fraction(p) for p in ("4", "3", "2", "3/2", "5/4")]


def is_numeric(node: Expr) -> bool:
    return not node.variables and is_elementary(node.args[0]) and "sum" not in node.ops


def majorant(body: Expr, x: Expr, start: Expr, end: Expr) -> tuple[Expr, float] | None:
    """A simple term that seems to be above `abs(body)` from `start` to `end`, and the area under it."""
    first = float(Numbers({}, (), True).of(start))
    if is_infinite(end):
        y, length = x if end.op == "oo" else -x, abs(first)
        points = np.copysign(np.round(length * np.geomspace(1, 1e6, 200)), first)
        shapes = [(call("exp", (term(Fraction(length)) - y) / n), float(n)) for n in (1, 4, 16)]
        shapes += [(y ** term(-p), length ** float(1 - p) / float(p - 1)) for p in _POWERS]
    else:
        last = float(Numbers({}, (), True).of(end))
        y, length = x - end if first > last else end - x, abs(first - last)
        points = last + (first - last) * np.geomspace(1, 1e-6 if last else 1e-30, 200)
        shapes = [(y ** term(Fraction(-n, 4)), length ** (1 - n / 4) / (1 - n / 4)) for n in range(4)]
    numbers, found = Numbers({x: points}, points.shape, True), []
    with np.errstate(all="ignore"):
        envelope = body  # the points would miss the peaks of a wave
        for wave in (part for part in body.subterms if part.op in ("sin", "cos") and is_infinite(end)):
            envelope = envelope.replace(wave, ONE)
        sizes = np.fmax(abs(numbers.full(body)), abs(numbers.full(envelope)))
        for shape, area in shapes:
            ratios = np.nan_to_num(sizes / numbers.full(shape), nan=0, posinf=np.inf)
            if ratios[-40:].max() <= 1.001 * ratios[:-40].max() < 1e30:
                scale = Fraction(f"{1.1 * ratios.max() + 1e-30:.1e}")
                found.append((term(scale) * shape, float(scale) * area))
    return min(found, key=lambda pair: pair[1], default=None)


def by_quadrature(work: Work, node: Expr, relation: str) -> Iterator[Bound]:
    body, x, a, b = node.args
    for pieces, tolerance in _EFFORTS:
        with suppress(Rejected):
            (low, left), (high, right) = (_cut(node, *ends, tolerance) for ends in ((a, b), (b, a)))
            bulk = with_body(node, body, x, low, high)
            if not (found := enclosure(bulk, pieces)).is_finite:
                return
            unit = Fraction(10) ** round(np.log10(tolerance) - 2)
            ends = term(floor(exact(found.lo) / unit) * unit), term(ceil(exact(found.hi) / unit) * unit)
            tails = [
                (with_body(node, body, x, *r), g) for r, g in (((a, low), left), ((high, b), right)) if g
            ]
            areas = [needed(work.value(with_body(tail, g, x))) for tail, g in tails]
            value = sum(areas, ends[1]) if relation == "<=" else ends[0] - sum(areas, ZERO)
            yield Bound(value, partial(_assemble, work, node, (bulk, *ends, pieces), tails))


def _cut(node: Expr, end: Expr, other: Expr, tolerance: float) -> tuple[Expr, Expr | None]:
    """Where quadrature stops on the way to `end`, and the bound on the integrand beyond."""
    body, x = node.args[:2]
    with np.errstate(all="ignore"):
        numbers = Numbers({}, (), True)
        if not is_infinite(end) and np.isfinite(numbers.of(body.substitute({x: end}))):
            return end, None
        side = 1 if numbers.of(other) > numbers.of(end) else -1
    for n in range(1, 60):
        point = term(-side * 2**n) if is_infinite(end) else end + term(Fraction(side, 4**n))
        is_inside = (numbers.of(other) - numbers.of(point)) * side > 0
        if is_inside and (found := majorant(body, x, point, end)) and found[1] < tolerance:
            return point, found[0]
    raise Rejected("no simple bound fits the tail")


def _assemble(
    work: Work, node: Expr, quadrature: tuple[Expr, Expr, Expr, int], tails: list[tuple[Expr, Expr]]
) -> None:
    whole, x = quadrature[0], node.args[1]
    work.derive("compact", whole)
    work.derive("quadrature", *quadrature)
    value = needed(work.finite(whole))
    for tail, bound in tails:
        inner, _, body = work.within(tail)
        for relation, c in (("<=", ONE), (">=", -ONE)):
            is_signed = inner.seems(compare(body, relation))
            work.combine(tail, relation, *[(c, with_body(tail, bound, x))] * (not is_signed))
        parts = [(tail, needed(work.finite(tail))), (whole, value)][
            :: 1 if tail.args[3] == whole.args[2] else -1
        ]
        (first, left), (second, right) = parts
        whole = with_body(node, *node.args[:2], first.args[2], second.args[3])
        value = work.derive("split_range", whole, first.args[3], left, right).args[1]
