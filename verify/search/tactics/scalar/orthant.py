"""Rational inequalities in a few positive variables: make them homogeneous, then subdivide or scale."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Expr
from verify.claims.expr import compare, fresh
from verify.kernel import Rejected, signs
from verify.kernel.ratio import Ratio
from verify.search.goal import Goal
from verify.search.plans import BY_Z3, OPEN, By, having, reducing

from . import factors

SUBDIVIDE = By("subdivide")


def _by_degree(ratio: Ratio) -> dict[int, Ratio]:
    parts: dict[int, Ratio] = {}
    for part, coefficient in ratio.summands:
        degree = int(part.top.total_degree())
        parts[degree] = parts.get(degree, ratio.like(0)) + part * coefficient
    return parts


def subdivide(goal: Goal) -> Iterator[By]:
    if not goal.is_inequality or goal.strict or not 1 < len(goal.core.generators) <= 5:
        return
    algebra, core = goal.algebra, goal.core
    if any(
        algebra.atoms[i].op not in ("var", "int", "root") or algebra.sign(algebra.gen(i)) - signs.NONNEGATIVE
        for i in core.generators
    ):
        return
    for hypothesis in goal.given:
        if (
            hypothesis.op == "=="
            and hypothesis in goal.differences
            and (plan := _homogenised(goal, goal.differences[hypothesis]))
        ):
            yield factors.to_core(goal, plan)
    yield factors.to_core(goal, SUBDIVIDE)


def _homogenised(goal: Goal, constraint: Ratio) -> By | None:
    """Multiply the terms of low degree by a homogeneous form that the constraint sets to 1."""
    algebra, sides, parts = goal.algebra, _by_degree(constraint), _by_degree(goal.core)
    step, top = max(sides, default=0), max(parts)
    if (
        sides.keys() != {0, step}
        or not step
        or not constraint.bottom.is_one()
        or any((top - n) % step for n in parts)
    ):
        return None
    unit = -sides[step] / sides[0]
    form = sum((part * unit ** ((top - n) // step) for n, part in parts.items()), algebra.number(0))
    slack = Expr("mul", (algebra.expr(constraint), algebra.expr((goal.core - form) / constraint)))
    return reducing(algebra.expr(form), False, [slack], SUBDIVIDE)


def scale(goal: Goal) -> Iterator[By]:
    """Measure the variables in units of a positive one, if that one then drops out."""
    reals = [x for x in goal.show.variables if x.op == "var"]
    if not goal.is_inequality or not 1 < len(reals) <= 5:
        return
    for unit in [x for x in reals if goal.is_evident(compare(x, ">"))][-2:]:
        names = {x: fresh(f"{x}_{unit}", goal.claim.formulas) for x in reals if x != unit}
        known = [
            compare(name, op)
            for x, name in names.items()
            for op in (">", ">=")
            if goal.is_evident(compare(x, op))
        ]
        with suppress(Rejected):
            after = goal.related(
                goal.claim.substitute({x: name * unit for x, name in names.items()}).assuming(*known)
            )
            if unit in goal.variables_in(goal.core) - after.variables_in(after.core):
                yield _rescaled(names, unit, known)
                return


def _rescaled(names: dict[Expr, Expr], unit: Expr, known: list[Expr]) -> By:
    first, *others = names
    plan = By("replace", first, names[first] * unit, then=(BY_Z3, OPEN))
    for x in others:
        plan = By("replace", x, names[x] * unit, then=(BY_Z3, plan))
    plan = having(known, plan, BY_Z3)
    for x, name in names.items():
        plan = By("define", name, x / unit, then=plan)
    return plan
