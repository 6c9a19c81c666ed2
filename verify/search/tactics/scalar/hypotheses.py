"""Use a hypothesis that is not a plain bound: subtract a multiple of it, or turn it into a bound."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import FALSE, compare, negate, term
from verify.kernel.ratio import Ratio
from verify.search.goal import TRANSCENDENTAL, Goal, coefficient
from verify.search.plans import BY_Z3, OPEN, By, Open, reducing
from verify.search.terms import ORDERS


def _gaps(goal: Goal) -> Iterator[tuple[Expr, Ratio]]:
    """Transcendental hypotheses that say more than that something is defined, as gaps."""
    domain = {c for formula in goal.claim.formulas for c in conditions(formula)}
    for hypothesis in goal.given:
        ratio = goal.differences.get(hypothesis)
        if (
            hypothesis.op in (*ORDERS, "==")
            and hypothesis not in domain
            and ratio
            and goal.transcendence(ratio)
        ):
            yield hypothesis, -ratio if hypothesis.op[0] == "<" else ratio


def _minus(goal: Goal, hypothesis: Expr, gap: Ratio, multiple: Ratio, cost: int) -> By:
    algebra = goal.algebra
    rest, factor = algebra.expr(algebra.reduce(goal.ratio - gap * multiple)), algebra.expr(multiple)
    kept = [f for f in goal.given if f != hypothesis]
    alone = By("restate", tuple(dict.fromkeys([*kept, *conditions(hypothesis)])), then=Open(cost))
    strict = goal.strict and hypothesis.op not in ("<", ">")
    plan = reducing(rest, strict, [Expr("mul", (factor, algebra.expr(gap)))], alone)
    sign = compare(factor, ">" if goal.strict and not strict else ">=")
    return plan if hypothesis.op == "==" or goal.is_evident(sign) else By("cut", sign, then=(OPEN, plan))


def eliminate(goal: Goal) -> Iterator[By]:
    """Cancel a sum or a power that both the goal and a hypothesis hold linearly."""
    for hypothesis, gap in _gaps(goal) if goal.is_inequality else ():
        for index in gap.generators:
            atom = goal.algebra.atoms[index]
            if atom.op in TRANSCENDENTAL and atom.expr.variables:
                mine, theirs = (coefficient(ratio, index) for ratio in (goal.ratio, gap))
                if mine and theirs:
                    yield _minus(goal, hypothesis, gap, mine / theirs, int(atom.op not in ("sum", "pow")))


def subtract(goal: Goal) -> Iterator[By]:
    for hypothesis, gap in _gaps(goal) if goal.is_inequality else ():
        for multiple in (1, 2, Fraction(1, 2), 4):
            yield _minus(goal, hypothesis, gap, goal.algebra.number(multiple), 1)


def bound(goal: Goal) -> Iterator[By]:
    """Argue by contraposition if the conclusion is the simpler side; else derive a bound on one variable."""
    for hypothesis, gap in _gaps(goal):
        simple = goal.show == FALSE or (
            goal.is_inequality and goal.transcendence(goal.ratio) < goal.transcendence(gap)
        )
        if simple:
            kept = [*(f for f in goal.given if f != hypothesis), *conditions(hypothesis)]
            kept += [] if goal.show == FALSE else [negate(goal.show)]
            fails = By("cut", negate(hypothesis), then=(By("restate", tuple(kept), then=Open(1)), BY_Z3))
            yield fails if goal.show == FALSE else By("cases", goal.show, then=(OPEN, fails))
        elif len(hypothesis.variables) == 1 and goal.sample.count:
            yield from _sampled_bounds(goal, hypothesis.variables[0])


def _sampled_bounds(goal: Goal, x: Expr) -> Iterator[By]:
    column = goal.sample.column(x)
    for op, end, outwards in ((">=", column.min(), -1), ("<=", column.max(), 1)):
        guesses = (
            Fraction(round(float(end) * n + outwards * shift), n)
            for n, shift in ((2, 0), (16, 1))
            if abs(end) < 1e6
        )
        for formula in (compare(x, op, term(guess)) for guess in guesses):
            if goal.plausible(formula):
                if not goal.is_evident(formula):
                    yield By("cut", formula)
                break
