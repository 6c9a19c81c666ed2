"""Sums of squares and Gram-matrix certificates, for algebraic goals on which z3 stalls."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import Theorem
from verify.search.certificates import prove_by_certificate
from verify.search.goal import Goal


def interpolation(goal: Goal) -> Iterator[Theorem]:
    """Many inequalities between inner products, as from a function class, are beyond z3."""
    if sum("vec" in hypothesis.ops for hypothesis in goal.given) > 5:
        yield from search(goal)


def gram(goal: Goal) -> Iterator[Theorem]:
    if "vec" in goal.claim.ops:
        yield from search(goal)


def search(goal: Goal) -> Iterator[Theorem]:
    if goal.is_inequality and goal.is_algebraic and (theorem := goal.remember(_certified)):
        yield theorem


def _certified(goal: Goal) -> Theorem | None:
    return prove_by_certificate(goal.claim)
