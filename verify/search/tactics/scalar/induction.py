"""Induction on an integer, and its first few values as separate cases."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import compare
from verify.search.goal import Goal
from verify.search.plans import OPEN, By, Open

from . import connectives, hypotheses, polynomial

_FEW = 40


def on(goal: Goal, n: Expr, step: Open) -> Iterator[By]:
    for bound in goal.bounds(n) if n.op == "int" else ():
        if bound.above and bound.value.is_integer:
            base = goal.algebra.expr(goal.algebra.normal(bound.value) + bound.strict)
            yield By("induction", n, base, then=(OPEN, OPEN, OPEN, step))


def powers(goal: Goal) -> Iterator[By]:
    """For an integer in an exponent, when the step is algebra."""
    exponents = [node.args[1] for node in goal.show.subterms if node.op == "pow"]
    step = Open(0, (connectives.definedness, connectives.evident, polynomial.direct, hypotheses.eliminate))
    if not any(node.op == "pow" and node.args[1].variables for f in goal.given for node in f.subterms):
        for n in dict.fromkeys(v for exponent in exponents for v in exponent.variables):
            yield from on(goal, n, step)


def small_cases(goal: Goal) -> Iterator[By]:
    """Halve a short range of integers, or set the first value of a long one aside."""
    if goal.is_algebraic and "floor" not in goal.claim.ops:
        return
    for n in (v for v in goal.show.variables if v.op == "int"):
        lo, hi = goal.range(n)
        if hi - lo < _FEW:
            yield By("cases", compare(n, "<=", int((lo + hi) // 2)))
        elif abs(lo) < 1e9:
            for level, count in ((0, 1), (1, 4), (1, 16)):
                yield By("cases", compare(n, "<", int(lo) + count), then=(OPEN, Open(1))).at(level)
