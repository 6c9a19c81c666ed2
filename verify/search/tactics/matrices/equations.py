"""Equations between vectors or matrices."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.expr import call, compare
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra

from ...script import Script
from ..logic.structure import new_name
from .forms import prepared
from .inequalities import by_forms
from .known import with_inverses
from .terms import add, algebra_of, first, is_symmetric, letters, once, times

_MAX_CANCELLED = 2
#: A factor on the left or on the right.
Factor = tuple[Expr, bool]


def by_algebra(script: Script, depth: int) -> Theorem | None:
    """By the normal form, once both sides are multiplied by what their inverses invert."""
    show = script.goal.show
    if show.op == "symmetric":
        return script.step("unfold", "symmetric", False).finish(script.search.at(depth))
    if not show.args[0].sort.spaces:
        return None
    script = prepared(script)
    algebra, (a, b) = algebra_of(script), show.args
    factors = next((f for n in range(_MAX_CANCELLED + 1) for f in _cancelling(algebra, a - b, n)), None)
    return None if factors is None else _cancel(script, factors)


def _cancelling(algebra: Algebra, gap: Expr, count: int) -> Iterator[list[Factor]]:
    if not count:
        yield from [[]] * algebra.is_zero(gap)
        return
    for m in filter(None, map(_inverted, letters(algebra, gap))):
        for is_left, product in ((True, times(m, gap)), (False, times(gap, m))):
            if product.sort == gap.sort:
                yield from ([(m, is_left), *rest] for rest in _cancelling(algebra, product, count - 1))


def _inverted(letter: Expr) -> Expr | None:
    if letter.op == "transpose":
        return (found := _inverted(letter.args[0])) and call("transpose", found)
    return letter.args[0] if letter.op == "inv" else None


def _cancel(script: Script, factors: list[Factor]) -> Theorem:
    if not factors:
        return script.close("evident")
    (m, is_left), (a, b) = factors[0], script.goal.show.args
    name = "cancelling an invertible factor" + " of vectors" * a.is_vector + " on the right" * (not is_left)
    if m.op == "transpose":
        add(script, "determinant of a transpose", A=m.args[0])
    product = compare(times(m, a), "==", times(m, b)) if is_left else compare(times(a, m), "==", times(b, m))
    script.have(product, lambda goal: _cancel(Script(script.search, goal), factors[1:]))
    return script.use(name, {"M": m, "A": a, "B": b}).finish()


def by_distance(script: Script, depth: int) -> Theorem | None:
    """Two matrices may also be compared at each vector, or in the order, both ways."""
    show = script.goal.show
    if show.op != "==":
        return None
    with once(script, by_distance) as is_first:
        ways = [_are_close, *[_at_every_vector, _at_an_eigenvector] * (not show.args[0].is_vector)]
        return (
            first(prepared(with_inverses(script)), (partial(way, depth=depth) for way in ways))
            if is_first
            else None
        )


def _are_close(script: Script, depth: int) -> Theorem:
    gap = script.goal.show.args[0] - script.goal.show.args[1]
    script.have(compare(call("dot", gap, gap), "<="), lambda g: by_forms(Script(script.search, g), depth))
    return script.close("evident")


def _at_every_vector(script: Script, depth: int) -> Theorem:
    def each(goal: Claim) -> Theorem | None:
        if goal.show.op != "forall":
            return script.search.routine(goal)
        part = Script(script.search, goal).step("introduce", new_name(goal, goal.show.args[1]))
        return _are_close(prepared(part), depth)

    a, b = script.goal.show.args
    return script.use("equal on all vectors", {"A": a, "B": b}, each).finish()


def _at_an_eigenvector(script: Script, depth: int) -> Theorem:
    a, b = script.goal.show.args
    for x, y in ((a, b), (b, a)):
        if "sum" in script.goal.ops or not is_symmetric(algebra_of(script), x - y):
            raise Rejected("the order does not suit these")
        script.have(call("psd", x - y), script.search.at(depth))
    return script.use("the order is antisymmetric", {"A": a, "B": b}).finish()
