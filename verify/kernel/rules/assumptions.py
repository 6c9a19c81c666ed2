"""The one rule that assumes something: that a mean is finite. The result lists each such mean."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Claim, Expr
from verify.claims.domain import defined as definedness
from verify.claims.expr import TRUE, call

from ..errors import Rejected
from .base import FINITE, Formula, rule


def _in_words(formula: Expr) -> str:
    op, args = formula.op, formula.args
    if op == "defined":
        return str(args[0])
    if op == "forall_in":
        return f"{_in_words(args[0])}, for {args[1]} from {args[2]} to {args[3]}"
    if op == "forall":
        return f"{_in_words(args[0])}, for all {args[1]}" + f" with {args[2]}" * (args[2] != TRUE)
    return _in_words(args[-1]) + f", if {args[0]}" * (op == "implies")


def _trusts(formulas: tuple[Expr, ...]) -> Iterator[str]:
    return (FINITE + _in_words(formula) for formula in formulas)


def _of_the_integrand(formula: Expr) -> Expr:
    """The same formula, saying only that what stands under the mean is defined almost surely."""
    op, args = formula.op, formula.args
    if op == "defined" and args[0].op == "expect":
        return call("surely", call("defined", args[0].args[0]))
    if op == "implies":
        return formula.with_args((args[0], _of_the_integrand(args[1])))
    if op not in ("forall", "forall_in", "surely"):
        raise Rejected(f"{formula!s:.200} says more than that a mean is finite")
    return formula.with_args((_of_the_integrand(args[0]), *args[1:]))


@rule("Assume that the means which the result lists are finite.", _trusts)
def assume_finite(goal: Claim, formulas: tuple[Formula, ...]) -> list[Claim]:
    """Each formula is `defined(expect(X))`, perhaps under quantifiers and conditions.

    Other steps change what a variable stands for, so this can only be the first step of a whole proof. To
    apply such a theorem at other terms, the formulas must be proved there, as hypotheses.
    """
    subgoals: list[Claim] = []
    for formula in formulas:
        if formula.is_random:
            raise Rejected(f"{formula!s:.200} depends on the outcome")
        subgoals += map(goal.showing, (*definedness(formula), _of_the_integrand(formula)))
        goal = goal.assuming(formula)
    return [*subgoals, goal]
