"""Cyclic sums of square roots: bound each root by a rational function that touches it.

With T >= (3*t - t**3/T**2)/2 this is Hölder's inequality, and with T <= (T**2/t + t)/2 that of Cauchy and
Schwarz. Each t is a share of the other side, and the shares' weights are found by sampling.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product
from math import gcd

import numpy as np

from verify.claims import Expr
from verify.claims.expr import ONE, add, compare, term
from verify.kernel.ratio import Ratio

from ..goal import Goal
from ..plans import By, Open, reducing

_TRIED = 3


def summands(expr: Expr) -> list[Expr]:
    if expr.op == "neg":
        return [-part for part in summands(expr.args[0])]
    return [part for arg in expr.args for part in summands(arg)] if expr.op == "add" else [expr]


def cyclic(goal: Goal) -> Iterator[By]:
    if not goal.is_inequality or not goal.is_algebraic or not goal.sample.count or "vec" in goal.claim.ops:
        return
    parts, variables = summands(goal.gap), goal.show.variables
    orbits = (_orbit(goal, part, parts, variables) for part in parts if _has_root(goal, part))
    roots, turns = next(filter(None, orbits), ([], []))
    if not roots or not (side := goal.sampled_side(roots[0])):
        return
    other = add(part for part in parts if part not in roots) * -side
    sizes = [root if side > 0 else -root for root in roots]
    found = []
    for weight in _weights(goal, sizes[0], variables):
        weights = [weight.substitute(turn) for turn in turns]
        if _seems_enough(goal, sizes, other, weights, side):
            found.append(weights)
            yield _bounding(goal, sizes, [other * w / add(weights) for w in weights], side)
            if len(found) == _TRIED:
                return


def _has_root(goal: Goal, part: Expr) -> bool:
    def rooted(expr: Expr) -> bool:
        atoms = goal.atoms([goal.algebra.normal(expr)]).values()
        return any(atom.op == "root" and atom.expr.variables for atom in atoms)

    return rooted(part) and not rooted(part**2)


def _orbit(
    goal: Goal, first: Expr, parts: list[Expr], variables: tuple[Expr, ...]
) -> tuple[list[Expr], list[dict[Expr, Expr]]] | None:
    """The summands that rotating the variables makes of `first`, and those rotations."""
    by_value = {goal.algebra.normal(part): part for part in parts}
    for order in permutations(variables) if 1 < len(variables) <= 4 else ():
        turns = [dict(zip(order, order[i:] + order[:i], strict=True)) for i in range(len(order))]
        images = {by_value.get(goal.algebra.normal(first.substitute(turn))): None for turn in turns}
        if None not in images and len(images) == len(turns):
            return [image for image in images if image], turns
    return None


def _weights(goal: Goal, root: Expr, variables: tuple[Expr, ...]) -> Iterator[Expr]:
    square = goal.algebra.normal(root**2)
    own = [goal.algebra.expr(Ratio(part)) for part in (square.top, square.bottom)]
    scales = dict.fromkeys([ONE, *variables, *own, ONE / own[1], *(x / own[1] for x in variables)])
    rows = sorted((row for row in product(range(5), repeat=len(variables)) if gcd(*row) == 1), key=sum)
    for row, scale in product(rows[:90], scales):
        yield add(term(n) * x for n, x in zip(row, variables, strict=True) if n) * scale


def _seems_enough(goal: Goal, sizes: list[Expr], other: Expr, weights: list[Expr], side: int) -> bool:
    values = goal.remember(_table)
    for expr in (*sizes, other, *weights):
        if expr not in values:
            values[expr] = goal.sample.values(expr)
    roots, w = np.array([values[size] for size in sizes]), np.array([values[weight] for weight in weights])
    with np.errstate(all="ignore"):
        t = values[other] * w / w.sum(axis=0)
        ratio = (t**3 / roots**2 if side > 0 else roots**2 / t).sum(axis=0) / values[other]
    return not np.any(ratio > 1 + 1e-9)


def _table(goal: Goal) -> dict[Expr, np.ndarray]:
    return {}


def _bounding(goal: Goal, sizes: list[Expr], shares: list[Expr], side: int) -> By:
    slacks = [
        (size - t) ** 2 * ((2 * size + t) / (2 * size**2) if side > 0 else 1 / (2 * t))
        for size, t in zip(sizes, shares, strict=True)
    ]
    rest = goal.written(goal.algebra.normal(goal.gap - add(slacks)))
    plan = reducing(rest, goal.strict, slacks, Open(1))
    positive = compare(add(shares), ">")
    return plan if goal.is_evident(positive) else By("cases", positive, then=(plan, Open(1)))
