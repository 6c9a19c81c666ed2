"""The two searches for a proof of an elementary claim, in the order that suits it."""

from __future__ import annotations

from collections.abc import Callable

from verify.claims import Claim
from verify.kernel import Theorem

from .estimator import Estimator
from .prover import PLANS_PER_LEVEL, Prover

#: A claim with this many variables and nodes is messy: its normal form is too large to guide a search.
_MANY_VARIABLES, _LARGE = 4, 45
#: From this level on, the counterexample search has done all that it can.
_AFTER_REFUTING = 2


def _parameters(claim: Claim) -> int:
    """A bound by a log, such as a sample size has, counts as one more variable."""
    is_tuned = any(f.op != "==" and "log" in f.ops and len(f.variables) > 1 for f in claim.given)
    return len(claim.variables) + is_tuned


def _is_rational(claim: Claim) -> bool:
    powers = (node for formula in claim.formulas for node in formula.subterms if node.op == "pow")
    plain = claim.ops.isdisjoint({"exp", "log", "min", "max", "floor", "ceil", "vec"})
    return plain and all(node.args[1].rational is not None for node in powers)


def _is_tied(claim: Claim) -> bool:
    """Under a constraint such as a + b == 1, no estimate can move one variable alone."""
    sides = (f.args for f in claim.given if f.op == "==")
    return any(a.op == "add" and not b.variables for pair in sides for a, b in (pair, pair[::-1]))


def _is_messy(claim: Claim) -> bool:
    """Polynomials in inner products are the certificates' work, however large."""
    if "vec" in claim.ops and claim.ops.isdisjoint({"sqrt", "exp", "log", "min", "max"}):
        return any(node.op == "pow" and not node.args[1].is_integer for node in claim.show.subterms)
    if (_is_tied(claim) or claim.show.op == "==") and "sum" not in claim.ops:
        return False
    size: float = sum(formula.size for formula in claim.formulas)
    size *= 1 if claim.ops.isdisjoint({"exp", "log"}) else 1.5
    return "sum" in claim.ops or (_parameters(claim) >= _MANY_VARIABLES and size >= _LARGE)


class ScalarSearch:
    """The prover works on normal forms, which suits few variables. The estimator keeps a claim's products."""

    def __init__(self, deadline: float, pause: Callable[[], None] | None = None) -> None:
        self._prover = Prover(deadline, pause)
        self._estimator = Estimator(deadline, self._prover)
        #: What the prover last could not show of the claim itself.
        self.stuck: Claim | None = None

    def attempt(self, claim: Claim, level: int, plans: int = PLANS_PER_LEVEL) -> Theorem | None:
        """A proof within the budgets of one level. With few `plans` it is quick. Raises OutOfTime."""
        is_messy = _is_messy(claim)
        if plans <= 1 or not claim.ops.isdisjoint({"diff", "limit", "piecewise"}):
            return self._by_the_prover(claim, level, plans)
        if level == 0 and plans < PLANS_PER_LEVEL:
            is_algebraic = claim.ops.isdisjoint({"exp", "log"})
            theorem = self._prover.at_once(claim) if is_messy or is_algebraic else None
            return theorem or (None if is_messy else self._by_the_prover(claim, level, plans))
        if level < _AFTER_REFUTING and self._estimator.doubts(claim):
            return None
        if is_messy:
            theorem = self._prover.at_once(claim) or self._estimator.estimate(claim, level)
            return theorem or self._by_the_prover(claim, level, plans if level else plans // 3)
        if level == 0 and (_parameters(claim) <= 2 or _is_rational(claim) or _is_tied(claim)):
            return self._by_the_prover(claim, level, plans)
        theorem = self._by_the_prover(claim, level, plans if level else plans // 2)
        return theorem or self._estimator.estimate(claim, level, 1 if level else 3)

    def support(self, claim: Claim) -> int | None:
        """At how many sampled points it holds. None if it fails at one."""
        return self._prover.support(claim)

    def seems_true(self, claim: Claim) -> bool:
        return self.support(claim) is not None

    def _by_the_prover(self, claim: Claim, level: int, plans: int) -> Theorem | None:
        try:
            return self._prover.attempt(claim, level, plans)
        finally:
            self.stuck = self._prover.stuck
