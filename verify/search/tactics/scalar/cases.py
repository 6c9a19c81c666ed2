"""Case splits: at a power's zero base, on alternatives among the hypotheses, and on signs."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, any_of, compare
from verify.kernel.signs import NONZERO, NULL
from verify.search.goal import Goal
from verify.search.plans import BY_Z3, By, Open, having


def zero_base(goal: Goal) -> Iterator[By]:
    """A real power is an exp only where its base is positive."""
    for base, exponent in (node.args for node in goal.nodes if node.op == "pow"):
        if exponent.rational is not None:
            continue
        possible, null = goal.algebra.sign_of(base), compare(exponent, "==")
        if len(possible) > 1:
            yield By("cases", compare(base, ">" if 1 in possible else "<"), commit=True)
        elif possible == NULL and goal.algebra.truth(null) is None:
            yield By("cases", null, commit=True)


def alternatives(goal: Goal) -> Iterator[By]:
    """A hypothesis `a or b`, or `a != b`, which only z3 can use whole."""
    for hypothesis in () if goal.is_algebraic else goal.given:
        if hypothesis.op == "or":
            first, *rest = hypothesis.args
            yield By("cases", first, then=[_choosing(goal, hypothesis, f) for f in (first, any_of(rest))])
            return
        ratio = goal.differences.get(hypothesis)
        if (
            hypothesis.op == "!="
            and ratio
            and goal.algebra.sign(ratio) >= NONZERO
            and not goal.transcendence(ratio)
        ):
            yield By("cases", compare(hypothesis.args[0], ">=", hypothesis.args[1]), commit=True)


def _choosing(goal: Goal, hypothesis: Expr, chosen: Expr) -> By:
    return having([chosen], By("restate", (*(f for f in goal.given if f != hypothesis), chosen)), BY_Z3)


def signs(goal: Goal) -> Iterator[By]:
    """Last resort: a variable's place relative to 0, 1 or another variable."""
    reals = [v for v in goal.show.variables if v.op != "vec"]
    for x in reals if len(reals) <= 4 and not goal.is_algebraic else ():
        for pivot in (ZERO, ONE, *(y for y in reals if str(y) < str(x))):
            if not goal.sampled_side(x - pivot):
                yield By("cases", compare(x, ">=", pivot), then=Open(1))
