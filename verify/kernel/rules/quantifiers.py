"""Rules for `forall`, `exists`, `implies` and `surely`."""

from __future__ import annotations

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.domain import defined as definedness
from verify.claims.expr import TRUE, conjuncts, finite, variable
from verify.claims.regions import bounds
from verify.claims.syntax.tokens import is_name

from ..errors import Rejected
from .base import Formula, Term, is_stated, rule

_UNIVERSAL, _EXISTENTIAL = ("forall", "forall_in"), ("exists", "exists_in")


def opened(formula: Expr, value: Expr) -> tuple[list[Expr], Expr]:
    """What it takes for `value` to be in a quantifier's range, and the formula at that value."""
    body, x, *rest = formula.args
    if value.sort.widened != x.sort.widened or (x.op == "int" and not value.is_integer):
        raise Rejected(f"{value} is not of the sort of {x}")
    at = {x: finite(value)}
    guards = bounds(value, *rest) if len(rest) == 2 else conjuncts(rest[0].substitute(at))
    return [tidied(guard) for guard in guards if guard != TRUE], tidied(body.substitute(at))


def _new(goal: Claim, name: str, like: Expr) -> Expr:
    if not is_name(name) or any(v.value == name for v in goal.variables):
        raise Rejected(f"{name!r:.60} is not a new name")
    return variable(name, like.sort)


def _unless_defined(goal: Claim, *exprs: Expr) -> list[Claim]:
    return [goal.showing(needed) for expr in exprs for needed in definedness(expr)]


@rule("")
def introduce(goal: Claim, name: str = "") -> list[Claim]:
    """Take any value in the range of a `forall`; assume the premise of `implies`; or fix an outcome.

    To prove `surely(P)`, nothing is kept that is known of this outcome only. Countably many events of
    probability 0 are one such event, so what the hypotheses state almost surely may all be assumed.
    """
    show = goal.show
    if show.op in _UNIVERSAL:
        guards, body = opened(show, _new(goal, name, show.args[1]))
        ends = (end for end in show.evaluated_args if end.is_scalar)
        return [*_unless_defined(goal, *ends), goal.assuming(*guards).showing(body)]
    if show.op == "implies":
        premise, conclusion = show.args
        return [*_unless_defined(goal, premise), goal.assuming(premise).showing(conclusion)]
    if show.op != "surely":
        raise Rejected("the conclusion has nothing to introduce")
    kept = [part for formula in goal.given for part in conjuncts(formula) if not part.is_random]
    return [Claim(tuple(dict.fromkeys((*kept, *map(at_an_outcome, kept)))), show.args[0])]


def at_an_outcome(formula: Expr) -> Expr:
    if formula.op == "surely":
        return formula.args[0]
    if formula.op == "and":
        return formula.with_args(map(at_an_outcome, formula.args))
    if formula.op == "forall_in" or (formula.op == "forall" and formula.args[1].op == "int"):
        return formula.with_args((at_an_outcome(formula.args[0]), *formula.args[1:]))
    if formula.op == "implies":
        return formula.with_args((formula.args[0], at_an_outcome(formula.args[1])))
    return formula


def instance(hypothesis: Expr, values: tuple[Expr, ...]) -> tuple[list[Expr], Expr]:
    """What must be shown to have `hypothesis` at `values`; and that instance.

    Each value opens one `forall`, and any `implies` before it. With no values, one `implies` is opened.
    """
    needed: list[Expr] = []
    formula = hypothesis
    for value in values:
        while formula.op == "implies":
            needed.append(formula.args[0])
            formula = formula.args[1]
        if formula.op not in _UNIVERSAL:
            raise Rejected(f"{hypothesis!s:.200} is not about so many values")
        guards, formula = opened(formula, value)
        needed += [*definedness(value), *guards]
    if not values and formula.op == "implies":
        return [formula.args[0]], formula.args[1]
    return needed, formula


@rule("")
def instantiate(goal: Claim, instances: tuple[tuple[Formula, tuple[Term, ...]], ...]) -> list[Claim]:
    """Add instances of hypotheses. The subgoals are the distinct conditions of `instance`, and the goal."""
    needed, found = [], []
    for hypothesis, values in instances:
        if not is_stated(goal, hypothesis):
            raise Rejected(f"{hypothesis!s:.200} is not a hypothesis")
        guards, formula = instance(hypothesis, values)
        needed += guards
        found.append(formula)
    return [*map(goal.showing, dict.fromkeys(needed)), goal.assuming(*found)]


@rule("Take {value}.")
def exhibit(goal: Claim, value: Term) -> list[Claim]:
    """Prove an `exists` by a value in its range. The formula must be defined at the other values too."""
    if goal.show.op not in _EXISTENTIAL:
        raise Rejected("the conclusion does not say that something exists")
    guards, body = opened(goal.show, value)
    return [*_unless_defined(goal, goal.show, value), *map(goal.showing, (*guards, body))]


@rule("Let {name} be as in {hypothesis}.")
def obtain(goal: Claim, hypothesis: Formula, name: str) -> list[Claim]:
    if hypothesis.op not in _EXISTENTIAL or not is_stated(goal, hypothesis):
        raise Rejected(f"{hypothesis!s:.200} is not a hypothesis that says that something exists")
    guards, body = opened(hypothesis, _new(goal, name, hypothesis.args[1]))
    return [goal.assuming(*guards, *(part for part in [body] if part != TRUE))]
