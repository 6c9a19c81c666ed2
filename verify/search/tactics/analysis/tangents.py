"""For a goal that is not linear in its integrals or series: Cauchy-Schwarz, and tangents."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.expr import ONE, ZERO, compare, finite, fresh, is_infinite
from verify.kernel import Rejected
from verify.kernel.calculus import derivative

from ...script import Script
from ...terms import ORDERS, is_elementary
from .comparing import peers
from .work import Work, at, mentions_analysis, needed, succeeds, with_body

#: Multiples of integrals, whose integrands are to add up to something that is not negative.
Combination = list[tuple[Expr, Expr]]
_MAX_NODES, _MAX_TRIED = 4, 4


def with_tangents(script: Script, work: Work, node: Expr) -> Iterator[tuple[Script, Work]]:
    """Forks that have a name for each value, each with the work that relates those."""
    show = script.goal.show
    if node.op not in ("integral", "series") or not node.is_scalar or show.op not in ORDERS:
        return
    same = {canonical(n): n for n in (node, *peers(work, node)) if n.args[2:] == node.args[2:]}
    nodes = [n for n in islice(same.values(), _MAX_NODES) if work.finite(n)]
    if node not in nodes or len(nodes) < 2 or is_elementary(node.args[0]):
        return
    signed = [n for n in nodes if succeeds(partial(work.combine, n, ">="))]
    script, names = script.fork().know(*(t for f, t in work.known.items() if mentions_analysis(f))), {}
    for n in nodes:
        names[n] = fresh("v", script.goal.formulas)
        script.step("define", names[n], finite(n))
        for op in (">", ">=") if n in signed else ():
            script.attempt(
                "cut", compare(names[n], op), side=lambda g: Script(work.search, g).close("evident")
            )
    if node.op == "integral" and not any(map(is_infinite, node.args[2:])):
        names[with_body(node, ONE, node.args[1])] = node.args[3] - node.args[2]
    options = (*_squares(work, names), *_tangents(work, names))
    for instances in islice(options, _MAX_TRIED):
        with suppress(Rejected):
            trial = Work(work.search, script.goal, work.depth, work.kinds)
            nothing = with_body(node, ZERO, node.args[1])
            for parts in instances:
                trial.combine(nothing, "<=", *parts)
            trial.combine(nothing, "==")
            yield script, trial


def _squares(work: Work, names: dict[Expr, Expr]) -> Iterator[list[Combination]]:
    """Where one integrand is the geometric mean of two others: their form, at the points that decide it."""
    inner, x, _ = work.within(next(iter(names)))
    for middle in names:
        for first, last in combinations([n for n in names if n != middle], 2):
            if inner.is_evident(compare(at(middle, x) ** 2, "==", at(first, x) * at(last, x))):
                a, b, c = names[first], names[middle], names[last]
                points = (ONE, ZERO), (ZERO, ONE), (ONE, ONE), (ONE, -ONE), (b, -a), (c, -b)
                yield [[(s * s, first), (2 * s * t, middle), (t * t, last)] for s, t in points]


def _tangents(work: Work, names: dict[Expr, Expr]) -> Iterator[list[Combination]]:
    """What the tangent leaves of the gap is spread over the range, or by an integrand of known total."""
    show = work.goal.show
    gap = show.args[1] - show.args[0] if show.op[0] == "<" else show.args[0] - show.args[1]
    for part in (p for p in gap.subterms[::-1] if p.is_binder):
        gap = gap.replace(part, next((v for n, v in names.items() if canonical(n) == canonical(part)), part))
    with suppress(Rejected):
        moving = {n: v for n, v in names.items() if v.is_variable and v in gap.variables}
        slopes = [(derivative(gap, v), n) for n, v in moving.items()]
        rest = gap - sum((c * names[n] for c, n in slopes), ZERO)
        if work.algebra(rest).normal(rest).constant == 0:
            yield [slopes]
        for unit in (n for n in names if n not in moving and work.value(n)):
            yield [[*slopes, (rest / needed(work.value(unit)), unit)]]
