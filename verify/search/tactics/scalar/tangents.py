"""Bound each term of a sum by its tangent at the point of equality."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from verify.claims import Expr
from verify.claims.expr import add, call, compare, fresh
from verify.kernel.calculus import derivative
from verify.search.goal import Goal, coefficient
from verify.search.plans import By, Open, having, reducing
from verify.search.solving import zeros

from .cyclic import Orbit, orbits


def jensen(goal: Goal) -> Iterator[By]:
    """Replace each log that counts against the goal by its tangent at the one log that counts for it."""
    if goal.is_inequality and goal.transcendence(goal.ratio) > 2:
        plans = (_at_the_mean(view) for view in (goal.unexpanded, goal))
        yield from list(filter(None, plans))[:1]


def _at_the_mean(goal: Goal) -> By | None:
    algebra, afresh = goal.algebra, goal.claim.given
    weights = {
        algebra.atoms[index].expr.args[0]: algebra.expr(weight)
        for index in goal.ratio.generators
        if algebra.atoms[index].op == "log" and (weight := coefficient(goal.ratio, index))
    }
    sides = {point: goal.sampled_side(weight) for point, weight in weights.items()}
    means = [point for point, side in sides.items() if side > 0]
    if len(means) != 1 or not all(sides.values()):
        return None
    (mean,) = means
    gaps = {p: call("log", mean) + p / mean - 1 - call("log", p) for p in weights if p != mean}
    slacks = [Expr("mul", (-weights[point], gap)) for point, gap in gaps.items()]
    rest = algebra.expr(algebra.normal(goal.gap - add(slacks)))
    plan = reducing(rest, goal.strict, slacks, By("restate", afresh))
    for point, gap in gaps.items():
        tangent = By("polynomial", (("log tangent", (point, mean)),), False)
        plan = having([compare(gap, ">=")], plan, By("restate", afresh, then=tangent))
    return having([compare(weights[point], "<=") for point in gaps], plan)


def on_a_constraint(goal: Goal) -> Iterator[By]:
    """For a cyclic sum under a constraint on a sum or a product: tangents where all variables are equal."""
    variables = goal.show.variables
    constraints = [goal.differences[f] for f in goal.given if f in goal.differences and f.variables[2:]]
    for orbit in islice(orbits(goal), 1) if constraints else ():
        t = fresh("t", goal.claim.formulas)
        constraint = goal.algebra.expr(constraints[0])
        diagonal = goal.algebra.normal(constraint.substitute(dict.fromkeys(variables, t)))
        for centre in zeros(goal.algebra, diagonal, t)[:1]:
            at = dict.fromkeys(variables, centre)
            alone = {x: constraint.substitute({**at, x: x}) for x in variables}
            if goal.algebra.normal(constraint - add(alone.values())).constant != 0:
                alone = {x: call("log", x / centre) for x in variables}
            yield from _tangents(goal, orbit, at, alone)


def _tangents(goal: Goal, orbit: Orbit, at: dict[Expr, Expr], measures: dict[Expr, Expr]) -> Iterator[By]:
    """Each variable's measure vanishes `at` the centre, and the constraint fixes the sum of the measures."""
    first = orbit.terms[0]

    def at_centre(expr: Expr) -> Expr:
        return goal.algebra.expr(goal.algebra.normal(expr.substitute(at)))

    slopes = {x: derivative(first, x) / derivative(measure, x) for x, measure in measures.items()}
    line = at_centre(first) + add(at_centre(slopes[x]) * measure for x, measure in measures.items())
    slacks = [part - line.substitute(turn) for part, turn in zip(*orbit, strict=True)]
    if all(goal.plausible(compare(slack, ">=")) for slack in slacks):
        afresh = By("restate", goal.claim.given, then=Open(1))
        rest = goal.written(goal.algebra.normal(goal.gap - add(slacks)))
        yield having(
            [compare(slack, ">=") for slack in slacks], reducing(rest, goal.strict, slacks, afresh), afresh
        )
