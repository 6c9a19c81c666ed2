"""Hypotheses about all points."""

from __future__ import annotations

from verify.claims import Expr
from verify.claims.expr import conjuncts
from verify.kernel.rules.quantifiers import instance

from ...script import Prove, Script


def opened(formula: Expr) -> tuple[list[Expr], list[Expr], Expr]:
    """The variables of its leading `forall`s, what is assumed of them, and what then holds."""
    bound: list[Expr] = []
    guards = []
    while formula.op == "forall" or (bound and formula.op == "implies"):
        bound += formula.args[1:2] if formula.op == "forall" else ()
        guards += conjuncts(formula.args[2 if formula.op == "forall" else 0])
        formula = formula.args[formula.op == "implies"]
    return bound, [guard for guard in guards if guard.variables], formula


def instantiate(
    script: Script, hypothesis: Expr, values: tuple[Expr, ...], side: Prove | None = None
) -> None:
    """Add the instance, past any `implies`."""
    formula = instance(hypothesis, values)[1]
    script.step("instantiate", ((hypothesis, values),), side=side)
    if formula.op == "implies":
        instantiate(script, formula, (), side)
