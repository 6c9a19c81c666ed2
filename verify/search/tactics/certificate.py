"""Sums of squares and Gram-matrix certificates, for algebraic goals on which z3 stalls."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import Theorem

from ..goal import Goal


def search(goal: Goal) -> Iterator[Theorem]:
    try:
        from ..certificates import prove_by_certificate
    except ImportError:
        return
    if goal.is_inequality and goal.is_algebraic and (theorem := prove_by_certificate(goal.claim)):
        yield theorem
