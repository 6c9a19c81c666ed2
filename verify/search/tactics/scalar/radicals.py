"""Cyclic sums of square roots: bound each root by a rational function that touches it.

With T >= (3*t - t**3/T**2)/2 this is Hölder's inequality, and with T <= (T**2/t + t)/2 that of Cauchy and
Schwarz. Each t is a share of the other side, and the shares' weights are found by sampling.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice, product
from math import gcd

import numpy as np

from verify.claims import Expr
from verify.claims.expr import ONE, add, compare, term
from verify.kernel.ratio import Ratio
from verify.search.goal import Goal
from verify.search.plans import By, Open, reducing
from verify.search.terms import signed_summands

from .cyclic import orbits

_TRIED = 3


def bounds(goal: Goal) -> Iterator[By]:
    if goal.show.ops.isdisjoint({"sqrt", "pow"}) or not goal.is_algebraic:
        return
    orbit = next((orbit for orbit in orbits(goal) if _is_root(goal, orbit.terms[0])), None)
    if not (orbit and goal.sample.count and (side := goal.sampled_side(orbit.terms[0]))):
        return
    other = add(part for part in signed_summands(goal.gap) if part not in orbit.terms) * -side
    roots = [part if side > 0 else -part for part in orbit.terms]
    values = cache(goal.sample.values)

    def seems_enough(weights: list[Expr]) -> bool:
        sizes, shares = np.array(list(map(values, roots))), np.array(list(map(values, weights)))
        with np.errstate(all="ignore"):
            t = values(other) * shares / shares.sum(axis=0)
            total = (t**3 / sizes**2 if side > 0 else sizes**2 / t).sum(axis=0)
            return not np.any(total / values(other) > 1 + 1e-9)

    candidates = ([weight.substitute(turn) for turn in orbit.turns] for weight in _weights(goal, roots[0]))
    for weights in islice(filter(seems_enough, candidates), _TRIED):
        yield _bounding(goal, roots, [other * weight / add(weights) for weight in weights], side)


def _is_root(goal: Goal, part: Expr) -> bool:
    """Whether it holds a root, and its square does not."""

    def rooted(expr: Expr) -> bool:
        atoms = goal.atoms([goal.algebra.normal(expr)]).values()
        return any(atom.op == "root" and atom.expr.variables for atom in atoms)

    return rooted(part) and not rooted(part**2)


def _weights(goal: Goal, root: Expr) -> Iterator[Expr]:
    """Small linear forms, times 1, a variable, or a part of the root's square."""
    square, variables = goal.algebra.normal(root**2), goal.show.variables
    top, bottom = (goal.algebra.expr(Ratio(part)) for part in (square.top, square.bottom))
    scales = dict.fromkeys([ONE, *variables, top, bottom, ONE / bottom, *(x / bottom for x in variables)])
    rows = sorted((row for row in product(range(5), repeat=len(variables)) if gcd(*row) == 1), key=sum)
    for row, scale in product(rows[:90], scales):
        yield add(term(n) * x for n, x in zip(row, variables, strict=True) if n) * scale


def _bounding(goal: Goal, roots: list[Expr], shares: list[Expr], side: int) -> By:
    slacks = [
        (root - t) ** 2 * ((2 * root + t) / (2 * root**2) if side > 0 else 1 / (2 * t))
        for root, t in zip(roots, shares, strict=True)
    ]
    rest = goal.written(goal.algebra.normal(goal.gap - add(slacks)))
    plan, positive = reducing(rest, goal.strict, slacks, Open(1)), compare(add(shares), ">")
    return plan if goal.is_evident(positive) else By("cases", positive, then=(plan, Open(1)))
