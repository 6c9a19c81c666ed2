"""Rules that rest on the normal form, on evaluation, and on z3."""

from __future__ import annotations

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import RELATIONS, ZERO, add, call, compare, mul, negate

from .. import facts, signs
from ..errors import Rejected
from ..evaluation import holds
from ..signs import Signs
from ..smt import Problem
from .base import Formula, Scalar, Term, as_gap, defined, rule

#: z3's units of work for one step of a stored proof: far more than any search allows itself.
REPLAY_BUDGET = 20_000_000


@rule("Evaluate both sides, exactly or with rigorous error bounds.")
def evaluate(goal: Claim) -> list[Claim]:
    if not holds(goal.show):
        raise Rejected("the conclusion is false")
    return []


@rule("Expand and simplify: both sides are the same.")
def identity(goal: Claim) -> list[Claim]:
    if goal.show.op not in ("==", "<=", ">="):
        raise Rejected("the conclusion is not an equation")
    if defined(goal, goal.show).difference(goal.show).constant != 0:
        raise Rejected("the two sides have different normal forms")
    return []


@rule("This follows from the signs and ranges of its parts.")
def evident(goal: Claim) -> list[Claim]:
    defined(goal, goal.show).require(goal.show)
    return []


@rule("The difference of the two sides equals {factor} times {rest}.")
def rewrite(goal: Claim, factor: Scalar, rest: Scalar) -> list[Claim]:
    """Cancel a factor of evident sign from larger side minus smaller side."""
    is_order = goal.show.op not in ("==", "!=")
    if not is_plain(goal.show):
        raise Rejected("the conclusion does not compare two numbers")
    left, right = goal.show.args
    gap, strict = as_gap(goal.show) if is_order else (left - right, goal.show.op == "!=")
    equation = compare(gap, "==", factor * rest)
    algebra = defined(goal, equation)
    if algebra.sign(algebra.difference(equation)) - signs.NULL:
        raise Rejected("the two forms differ")
    if goal.show.op != "==":
        algebra.require(compare(factor, ">" if strict else ">="))
    return [goal.showing(compare(rest, (">" if strict else ">=") if is_order else goal.show.op))]


def is_plain(formula: Expr) -> bool:
    """Whether it compares two finite numbers."""
    return formula.op in RELATIONS and all(a.is_scalar and not a.may_be_infinite for a in formula.args)


def gap_of(relation: Expr) -> tuple[Expr, Signs]:
    """The larger side minus the smaller, or the right minus the left; and the signs that it allows."""
    if not is_plain(relation):
        raise Rejected(f"{relation!s:.200} does not compare two numbers")
    small, large = relation.args[:: -1 if relation.op[0] == ">" else 1]
    gap = call("add", large, -small) if small != ZERO else large
    return gap, signs.ALLOWED[relation.op.replace("<", ">")]


@rule("Add up multiples of what is known.")
def combine(
    goal: Claim, factor: Scalar, parts: tuple[tuple[Scalar, tuple[Formula, ...]], ...]
) -> list[Claim]:
    """`factor` times the gap is a sum, whose parts are each a weight times the gaps of evident relations."""
    gap, allowed = gap_of(goal.show)
    sized = [(weight, list(map(gap_of, relations))) for weight, relations in parts]
    equation = compare(factor * gap, "==", add(mul([w, *(size for size, _ in sizes)]) for w, sizes in sized))
    algebra = defined(goal, equation)
    for relation in (relation for _, relations in parts for relation in relations):
        algebra.require(relation)
    if algebra.difference(equation).constant != 0:
        raise Rejected("the sum is not that multiple of the difference of the sides")
    total = signs.total(signs.times(algebra.sign_of(w), *(s for _, s in sizes)) for w, sizes in sized)
    if signs.times(algebra.sign_of(factor), signs.ANY - allowed) & total:
        raise Rejected("the signs of the parts do not give the conclusion")
    return []


@rule("Take the log of both sides.")
def take_logs(goal: Claim) -> list[Claim]:
    """The subgoal is defined only if both sides are positive."""
    if goal.show.op not in RELATIONS or not all(side.is_scalar for side in goal.show.args):
        raise Rejected("the conclusion does not compare two numbers")
    return [goal.showing(goal.show.with_args(call("log", side) for side in goal.show.args))]


@rule("Raise both sides to the power {exponent}; the larger side is not negative.")
def raise_sides(goal: Claim, exponent: int) -> list[Claim]:
    as_gap(goal.show)
    if exponent < 1:
        raise Rejected("the exponent is not positive")
    larger = goal.show.args[goal.show.op[0] == "<"]
    raised = goal.show.with_args(side**exponent for side in goal.show.args)
    return [goal.showing(compare(larger, ">=")), goal.showing(raised)]


@rule("{known}z3 decides this as a statement about polynomials.", "z3")
def polynomial(
    goal: Claim,
    known: tuple[tuple[str, tuple[Term, ...]], ...] = (),
    expand: bool = True,
    minors: int = 2,
    integers: bool = False,
    ordering: int = 0,
    *,
    budget: int = REPLAY_BUDGET,
) -> list[Claim]:
    """z3 finds no point with the hypotheses and the `known` facts true, and the conclusion false."""
    instances = [facts.instance(name, *terms) for name, terms in known]
    problem = negation(goal, instances, expand, minors, integers)
    problem.assume(instances)
    answer, _ = problem.solve(budget, ordering)
    if answer != "unsat":
        raise Rejected("the conclusion does not follow as a statement about polynomials")
    return []


def negation(
    goal: Claim, instances: list[Expr], expand: bool = True, minors: int = 2, integers: bool = False
) -> Problem:
    """The hypotheses with the conclusion denied, over atoms that also suit `instances`, which are defined."""
    problem = Problem(defined(goal, goal.show, *instances, expand=expand), minors=minors, integers=integers)
    problem.require(negate(goal.show))
    implied = [c for formula in goal.given for c in conditions(formula) if "floor" not in c.ops]
    problem.assume([*goal.given, *implied])
    return problem
