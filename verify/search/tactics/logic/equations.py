"""Use hypotheses that are equations to get rid of terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import ZERO, add, compare, finite, zero
from verify.claims.operators import ELEMENTARY
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.linear import PRODUCTS

from ...script import Script

_MAX_ELIMINATED, _MAX_SIZE = 40, 4000


def is_opaque(node: Expr) -> bool:
    """Whether it is a variable, or a term that the algebra can only name."""
    return node.is_variable or node.op == "sum" or node.op not in (*ELEMENTARY, *PRODUCTS, "zero", "dim")


def eliminate(script: Script, wanted: Callable[[Claim, Expr], bool]) -> None:
    """Put its value for each opaque term that an equation gives, if it is `wanted`."""
    tried: set[tuple[Expr, Expr]] = set()
    for _ in range(_MAX_ELIMINATED):
        goal = script.goal
        options = (pair for h in goal.hypotheses if h.op == "==" for pair in solutions(goal, h))
        pair = next((pair for pair in options if pair not in tried and wanted(goal, pair[0])), None)
        if pair is None or goal.show.size > _MAX_SIZE:
            return
        tried.add(pair)
        old, new = pair
        spelt = (n for f in goal.formulas for n in f.subterms if n.op == old.op and n.is_binder)
        for same in dict.fromkeys((*(n for n in spelt if n != old and canonical(n) == canonical(old)), old)):
            script.attempt("replace", same, new, side=lambda goal: _at_once(Script(script.search, goal)))


def _at_once(script: Script) -> Theorem | None:
    for rule in ("assumption", "evident"):
        with suppress(Rejected):
            return script.fork().close(rule)
    return script.close("polynomial", budget=30_000)


def solutions(claim: Claim, equation: Expr) -> Iterator[tuple[Expr, Expr]]:
    sides = [side.args[0] if side.args and finite(side.args[0]) == side else side for side in equation.args]
    if sides[0] == sides[1] or not all(side.sort.is_linear for side in sides):
        return
    stated = [(x, value) for x, value in (sides, sides[::-1]) if is_opaque(x) and x not in value.walk()]
    yield from (pair for pair in stated if pair[0].op != "int" or pair[1].is_integer)
    if sides[0].sort.spaces and not stated:
        with suppress(Rejected):
            yield from _solved(Algebra.of(claim.given), sides[0] - sides[1])
    if sides[0].op == "norm" and sides[1] == ZERO:  # which is how `w == 0` is read
        with suppress(Rejected):
            solved = _solved(Algebra.of(claim.given), sides[0].args[0])
            yield from (pair for pair in solved if is_an_argument(claim, pair[0]))


def _solved(algebra: Algebra, gap: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each vector or matrix in a combination that is zero, in terms of the others."""
    parts = algebra.combination(gap)
    totals = {v: sum((c for u, c in parts if u == v), algebra.number(0)) for v, _ in parts}
    for v, scale in sorted(totals.items(), key=lambda part: (part[1].constant is None, -part[0].size)):
        if is_opaque(v) and algebra.truth(compare(algebra.expr(scale), "!=")):
            others = [algebra.expr(-c / scale) * u for u, c in totals.items() if u != v and c.constant != 0]
            if not any(v in other.walk() for other in others):
                yield v, add(others) if others else zero(v.sort)


def is_an_argument(claim: Claim, node: Expr) -> bool:
    """Whether it occurs inside an opaque term, where the algebra cannot use an equation about it."""
    outer = (n for formula in claim.formulas for n in formula.subterms if n.args and is_opaque(n))
    return any(node in (n.variables if node.is_variable else n.subterms[:-1]) for n in outer)
