"""Sums: write them out, compare them term by term, or add one term by induction."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from verify.claims import Claim, Expr
from verify.claims.expr import ZERO, compare
from verify.kernel.rules.discrete import MAX_WRITTEN_TERMS
from verify.search.goal import Goal
from verify.search.plans import By, Open

from . import equations, induction


def unfold(goal: Goal) -> Iterator[By]:
    if "sum" not in goal.claim.ops:
        return
    shown = [node for node in goal.show.subterms if node.op == "sum"]
    assumed = [node for formula in goal.given for node in formula.subterms if node.op == "sum"]
    for node in (*shown, *assumed):
        if (count := _length(goal, node)) is not None:
            yield By("write_out", node, count, commit=True)
    for node in shown:
        yield from _without_the_count(goal, node)
    if assumed and not shown:
        yield from equations.solve(goal)
    if shown and all(side == ZERO or side.op == "sum" for side in goal.show.args):
        yield By("termwise")
    for node in shown:
        body, k, first, last = node.args
        if is_known(goal, node.with_args((body, k, first, last - 1))):
            yield By("last_term", node)
            yield from _unless_empty(goal, node)
            return
    for node in [node for node in shown if not is_known(goal, node) and _moves_with(goal, node)][:1]:
        yield from (plan for n in node.args[3].variables for plan in induction.on(goal, n, Open(1)))
        yield from _unless_empty(goal, node)


def is_known(goal: Goal, node: Expr) -> bool:
    """Whether a hypothesis says more about this sum than that it is defined."""
    telling = (f for f in goal.given if f.op != "!=" and f.args[0] != f.args[-1])
    others = (other for f in telling for other in f.subterms if other.op == "sum")
    return goal.algebra.normal(node) in map(goal.algebra.normal, others)


def _unless_empty(goal: Goal, node: Expr) -> Iterator[By]:
    has_terms = compare(node.args[2], "<=", node.args[3])
    if not goal.is_evident(has_terms):
        yield By("cases", has_terms)


def _moves_with(goal: Goal, node: Expr) -> bool:
    """Induction cannot carry a bound that does not depend on the number of terms."""
    rest = goal.show.replace(node, ZERO)
    return node == goal.show.args[0] == goal.show.args[-1] or not {*node.args[3].variables}.isdisjoint(
        rest.variables
    )


def _without_the_count(goal: Goal, node: Expr) -> Iterator[By]:
    """Induction needs terms that do not change with their number, such as a step size 1/sqrt(T)."""
    body, k, first, last = node.args
    if {*last.variables}.isdisjoint(body.variables):
        return
    inside = goal.related(
        Claim((*goal.given, compare(first, "<=", k), compare(k, "<=", last)), compare(body, ">="))
    )
    moving = (f**n for f, n in inside.ratio.factors if k in inside.variables_in(f))
    rest = prod(moving, start=inside.algebra.one)
    if inside.variables_in(rest).isdisjoint(last.variables):
        yield By("pull_out", node, inside.written(inside.ratio / rest), inside.written(rest), commit=True)


def _length(goal: Goal, node: Expr) -> int | None:
    first, last = node.args[2:]
    count = goal.algebra.normal(last - first + 1).constant
    if count is not None and count <= MAX_WRITTEN_TERMS:
        return max(0, int(count))
    return 0 if goal.is_evident(compare(last, "<", first)) else None
