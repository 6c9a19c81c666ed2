"""Apply an increasing function to both sides: the log, or a power that clears roots."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, permutations

from verify.claims import Expr
from verify.claims.expr import compare
from verify.kernel import signs
from verify.kernel.ratio import Ratio, by_powers, terms
from verify.search.goal import Goal
from verify.search.plans import EVIDENT, By, Open
from verify.search.terms import small_and_large


def _by_logs(goal: Goal, larger: Expr, smaller: Expr, cost: int) -> By:
    """Show the goal from larger >= smaller, taking logs where `smaller` is positive."""
    formula = compare(larger, ">" if goal.strict else ">=", smaller)
    logs = By("take_logs", then=Open(cost))
    plan = logs if formula == goal.show else By("cut", formula, then=(logs, EVIDENT))
    positive = compare(smaller, ">")
    return plan if goal.is_evident(positive) else By("cases", positive, then=(plan, Open(cost)))


def two_products(goal: Goal) -> Iterator[By]:
    """For a gap A*exp(u) - B*exp(v), which the logs leave with no exp."""
    if not goal.is_inequality:
        return
    algebra, core = goal.algebra, goal.core
    exps = {i for i in core.generators if algebra.atoms[i].op == "exp" and algebra.atoms[i].expr.variables}
    groups: dict[tuple[tuple[int, int], ...], Ratio] = defaultdict(lambda: algebra.number(0))
    for (monomial, _), (part, coefficient) in zip(terms(core.top), core.summands, strict=True):
        groups[tuple(power for power in monomial if power[0] in exps)] += part * coefficient
    for larger, negated in permutations(groups.values()) if len(groups) == 2 else ():
        sides = algebra.expr(larger), algebra.expr(-negated)
        if _seem_positive(goal, *sides):
            parts = [[f for f, _ in side.factors] for side in (larger, negated)]
            signed = all(signs.side(algebra.sign(f)) for f in chain(*parts))
            cost = int(not (signed or any(all(len(f.top) == 1 for f in side) for side in parts)))
            yield _by_logs(goal, *sides, cost).at(cost)


def _seem_positive(goal: Goal, larger: Expr, smaller: Expr) -> bool:
    return goal.plausible(compare(larger, ">=")) and not goal.plausible(compare(smaller, "<="))


def nonlinear_exponents(goal: Goal) -> Iterator[By]:
    """For a side that is a product with a real power in it, or the exp of something nonlinear."""
    if max(_exponent_degrees(goal), default=0) > 1 and (sides := _loggable(goal)):
        yield _by_logs(goal, *sides, 0)


def both_sides(goal: Goal) -> Iterator[By]:
    if max(_exponent_degrees(goal), default=0) == 1 and (sides := _loggable(goal)):
        yield _by_logs(goal, *sides, 1)


def _loggable(goal: Goal) -> tuple[Expr, Expr] | None:
    smaller, larger = small_and_large(goal.show)
    return (larger, smaller) if _seem_positive(goal, larger, smaller) else None


def _exponent_degrees(goal: Goal) -> Iterator[int]:
    for side in map(goal.algebra.normal, goal.show.args if goal.is_inequality else ()):
        for factor, _ in side.factors:
            if (atom := goal.algebra.atom_of(factor, "exp")) and atom.expr.variables:
                yield atom.args[0].top.total_degree() + atom.args[0].bottom.total_degree()


def root_of_a_function(goal: Goal) -> Iterator[By]:
    """In one variable, a root of something transcendental is better removed than differentiated."""
    if goal.is_inequality and len(goal.show.variables) == 1:
        roots = (atom for atom in goal.atoms([goal.core]).values() if atom.op == "root")
        if any(goal.transcendence(atom.args[0]) for atom in roots):
            yield from squares(goal)


def squares(goal: Goal) -> Iterator[By]:
    """Move a root to one side, and raise both to its degree."""
    if not goal.is_inequality:
        return
    algebra, core = goal.algebra, goal.core
    roots = [i for i in core.generators if algebra.atoms[i].op == "root" and algebra.atoms[i].expr.variables]
    for index in roots[:3] if len(roots) <= 3 else ():
        parts = by_powers(core.top, index)
        if len(parts) == 2:
            first, second = (part * algebra.gen(index) ** n for n, part in parts.items())
            larger, smaller = (
                (first, -second) if goal.plausible(compare(algebra.expr(first), ">=")) else (second, -first)
            )
            formula = compare(algebra.expr(larger), ">" if goal.strict else ">=", algebra.expr(smaller))
            raised = By("raise_sides", algebra.atoms[index].degree, then=Open(int(len(roots) > 2)))
            yield By("cut", formula, then=(raised, EVIDENT))
