"""Rules that only rearrange hypotheses and conclusions."""

from __future__ import annotations

from verify.claims import Claim
from verify.claims.canonical import tidied
from verify.claims.domain import conditions, explicit_conditions
from verify.claims.expr import FALSE, call, compare, conjuncts, finite, negate
from verify.claims.reading.meanings import unfolded

from ..algebra import Algebra
from ..errors import Rejected
from .base import Formula, Term, Variable, defined, is_stated, rewritten, rule


@rule("This is a hypothesis.")
def assumption(goal: Claim) -> list[Claim]:
    if not is_stated(goal, goal.show):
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


@rule("Take each case of {hypothesis}.")
def either(goal: Claim, hypothesis: Formula) -> list[Claim]:
    if hypothesis.op != "or" or not is_stated(goal, hypothesis):
        raise Rejected(f"{hypothesis!s:.200} is not a hypothesis with alternatives")
    return [goal.assuming(option) for option in hypothesis.args]


@rule("Show each part.")
def split(goal: Claim) -> list[Claim]:
    """A conjunction into its parts, under `forall` or `surely` too, and an equation into two inequalities."""
    show = goal.show
    if show.op in ("forall", "forall_in", "surely") and len(parts := conjuncts(show.args[0])) > 1:
        return [goal.showing(show.with_args((part, *show.args[1:]))) for part in parts]
    if show.op == "==" and not show.args[0].sort.spaces:
        return [goal.showing(call(op, *show.args)) for op in ("<=", ">=")]
    return [goal.showing(part) for part in conjuncts(show)]


@rule("")
def restate(goal: Claim, given: tuple[Formula, ...]) -> list[Claim]:
    """Go on with other hypotheses, each of them evident from the present ones."""
    if new := [formula for formula in given if not is_stated(goal, formula)]:
        algebra = Algebra.of(goal.given, new)
        for formula in new:
            algebra.require(formula)
    return [Claim(given, goal.show)]


@rule("")
def keep(goal: Claim, places: tuple[int, ...]) -> list[Claim]:
    """Go on with the hypotheses' conjuncts at these places."""
    stated = goal.hypotheses
    if not all(0 <= place < len(stated) for place in places):
        raise Rejected("there are not so many hypotheses")
    return [Claim(tuple(stated[place] for place in places), goal.show)]


@rule("This case cannot occur.")
def absurd(goal: Claim) -> list[Claim]:
    return [goal.showing(FALSE)]


@rule("Put {new} for {old}.")
def replace(goal: Claim, old: Term, new: Term, hypotheses: bool = True) -> list[Claim]:
    """In the conclusion, and the `hypotheses`. The first subgoal shows that both are defined and equal."""
    if old.sort.widened != new.sort.widened:
        raise Rejected("the terms are of different sorts")
    after = rewritten(goal, old, new)
    return [goal.showing(compare(old, "==", new)), after if hypotheses else goal.showing(after.show)]


@rule("Let {name} be {meaning}.")
def define(goal: Claim, name: Variable, meaning: Term) -> list[Claim]:
    taken = {v.value for v in (*goal.variables, *meaning.variables)}
    if name.value in taken or name.op != "var" or not meaning.is_scalar:
        raise Rejected(f"{name} is not a new real variable")
    defined(goal, meaning)
    return [goal.assuming(compare(name, "==", meaning))]


@rule("")
def tidy(goal: Claim) -> list[Claim]:
    """Collect the arithmetic of indices, as in `x[T + 1 - 1]`."""
    return [Claim(tuple(dict.fromkeys(map(tidied, goal.given))), tidied(goal.show))]


@rule("Write out the definition of {op}.")
def unfold(goal: Claim, op: str, hypotheses: bool = True) -> list[Claim]:
    """In the conclusion, and with `hypotheses` also in a copy of each hypothesis."""
    copies = (unfolded(formula, op) for formula in (goal.given if hypotheses else ()))
    return [goal.assuming(*copies).showing(unfolded(goal.show, op))]


@rule("")
def domain(goal: Claim) -> list[Claim]:
    """`defined(e)`, or `e == e`, from the conditions for `e` to be defined, each after those before it."""
    op, args = goal.show.op, goal.show.args
    if op != "defined" and not (op == "==" and args[0] == args[1]):
        raise Rejected("the conclusion does not say that something is defined")
    own = explicit_conditions(args[0])
    inner = [] if own is None else [c for arg in args[0].evaluated_args for c in conditions(finite(arg))]
    is_term = own is not None and not args[0].is_formula
    needed = list(dict.fromkeys([*inner, *(own or ())] if is_term else conditions(finite(args[0]))))
    return [goal.assuming(*needed[:n]).showing(condition) for n, condition in enumerate(needed)]
