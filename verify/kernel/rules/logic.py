"""Rules that only rearrange hypotheses and conclusions."""

from __future__ import annotations

from verify.claims import Claim
from verify.claims.domain import conditions
from verify.claims.expr import FALSE, call, compare, conjuncts, negate

from ..algebra import Algebra
from ..errors import Rejected
from .base import Formula, Term, Variable, defined, rewritten, rule


def _stated(goal: Claim) -> set[object]:
    return {part for formula in goal.given for part in (formula, *conjuncts(formula), *conditions(formula))}


@rule("This is a hypothesis.")
def assumption(goal: Claim) -> list[Claim]:
    if goal.show not in _stated(goal):
        raise Rejected("the conclusion is not a hypothesis")
    return []


@rule("First show that {formula}, then use it.")
def cut(goal: Claim, formula: Formula) -> list[Claim]:
    return [goal.showing(formula), goal.assuming(formula)]


@rule("Either {condition}, or not.")
def cases(goal: Claim, condition: Formula) -> list[Claim]:
    """Where the condition is undefined neither case would apply, so it must be defined."""
    defined(goal, condition)
    return [goal.assuming(condition), goal.assuming(negate(condition))]


@rule("Show each part.")
def split(goal: Claim) -> list[Claim]:
    """A conjunction into its parts, and an equation into two inequalities."""
    show = goal.show
    if show.op == "==" and not show.args[0].is_vector:
        return [goal.showing(call(op, *show.args)) for op in ("<=", ">=")]
    return [goal.showing(part) for part in conjuncts(show)]


@rule("")
def restate(goal: Claim, given: tuple[Formula, ...]) -> list[Claim]:
    """Go on with other hypotheses, each of them evident from the present ones."""
    if new := [formula for formula in given if formula not in _stated(goal)]:
        algebra = Algebra.of(goal.given, new)
        for formula in new:
            algebra.require(formula)
    return [Claim(given, goal.show)]


@rule("This case cannot occur.")
def absurd(goal: Claim) -> list[Claim]:
    return [goal.showing(FALSE)]


@rule("Put {new} for {old}.")
def replace(goal: Claim, old: Term, new: Term) -> list[Claim]:
    """The first subgoal shows that both terms are defined and equal."""
    if old.is_vector != new.is_vector:
        raise Rejected("the terms are of different sorts")
    return [goal.showing(compare(old, "==", new)), rewritten(goal, old, new)]


@rule("Let {name} be {meaning}.")
def define(goal: Claim, name: Variable, meaning: Term) -> list[Claim]:
    taken = {v.value for v in (*goal.variables, *meaning.variables)}
    if name.value in taken or name.op != "var" or meaning.is_vector:
        raise Rejected(f"{name} is not a new real variable")
    defined(goal, meaning)
    return [goal.assuming(compare(name, "==", meaning))]
