"""Sums whose terms are one term with its variables rotated."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from verify.claims import Expr
from verify.search.goal import Goal
from verify.search.terms import signed_summands


class Orbit(NamedTuple):
    """Summands of the gap; each is the first with its variables renamed by the matching turn."""

    terms: list[Expr]
    turns: list[dict[Expr, Expr]]


def orbits(goal: Goal) -> Iterator[Orbit]:
    """One for each summand that has one, largest summand first."""
    variables = goal.show.variables
    if not (goal.is_inequality and 2 < len(variables) <= 4) or "vec" in goal.claim.ops:
        return
    parts = sorted(signed_summands(goal.gap), key=lambda part: -part.size)
    by_value = {goal.algebra.normal(part): part for part in parts}
    for part in parts[:-2]:
        for rest in permutations(variables[1:]):
            order = (variables[0], *rest)
            turns = [dict(zip(order, order[i:] + order[:i], strict=True)) for i in range(len(order))]
            images = dict.fromkeys(goal.algebra.normal(part.substitute(turn)) for turn in turns)
            if len(images) == len(turns) and images.keys() <= by_value.keys():
                yield Orbit([by_value[image] for image in images], turns)
                break
