"""Exponentials whose exponents are fractions, which the normal form does not always relate."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify.claims.expr import add, mul
from verify.search.goal import Goal
from verify.search.plans import OPEN, By

_MAX_RELATED = 6


def related(goal: Goal) -> Iterator[By]:
    """In an equation: write one exponential as a product of others."""
    nodes = [n for n in goal.show.subterms if n.op == "exp"] if goal.show.op == "==" else []
    if not 1 < len(nodes) <= _MAX_RELATED or all(
        goal.algebra.normal(n.args[0]).bottom.is_one() for n in nodes
    ):
        return
    for node in sorted(nodes, key=lambda n: -n.size):
        others = [other for other in nodes if other != node and node not in other.subterms]
        for powers in product((0, 1, -1), repeat=len(others)):
            exponent = add(n * other.args[0] for n, other in zip(powers, others, strict=True) if n)
            same = mul(other**n for n, other in zip(powers, others, strict=True) if n)
            if (
                goal.algebra.normal(exponent - node.args[0]).constant
                == 0
                != goal.algebra.normal(same - node).constant
            ):
                yield By("replace", node, same, then=(By("take_logs", then=By("identity")), OPEN))
                return
