"""Rules about integers, sums and branches."""

from __future__ import annotations

from verify.claims import Claim, Expr
from verify.claims.expr import add, all_of, call, compare, negate, term, variable, zero

from ..errors import Rejected
from .base import Scalar, Term, Variable, defined, rewritten, rule

MAX_WRITTEN_TERMS = 200


@rule("By induction on {n}, from {n} = {base}.")
def induction(goal: Claim, n: Variable, base: Scalar) -> list[Claim]:
    """The subgoals: n >= base; the base case; the hypotheses at n + 1 give those at n; the step."""
    if n.op != "int" or not base.is_integer or n in base.variables:
        raise Rejected("induction needs an integer variable, and an integer base without it")
    start = compare(n, ">=", base)
    following = goal.substitute({n: n + 1}).assuming(start)
    moving = [formula for formula in goal.given if n in formula.variables]
    return [
        goal.showing(start),
        goal.substitute({n: base}),
        following.showing(all_of(moving)),
        following.assuming(*moving, goal.show),
    ]


def _sum_parts(node: Expr) -> tuple[Expr, ...]:
    if node.op != "sum" or not all(end.is_integer for end in node.args[2:]):
        raise Rejected(f"{node} is not a sum between integers")
    return node.args


@rule("Take the last term out of {node}.")
def last_term(goal: Claim, node: Term) -> list[Claim]:
    body, k, first, last = _sum_parts(node)
    shorter = node.with_args((body, k, first, last - 1))
    return [
        goal.showing(compare(first, "<=", last)),
        rewritten(goal, node, shorter + body.substitute({k: last})),
    ]


@rule("Write out {node}, which has {count} terms.")
def write_out(goal: Claim, node: Term, count: int) -> list[Claim]:
    body, k, first, last = _sum_parts(node)
    if not 0 <= count <= MAX_WRITTEN_TERMS:
        raise Rejected(f"a sum of {count} terms cannot be written out")
    length = compare(last + 1, "==" if count else "<=", first + count)
    indices = (first + i if first.rational is None else term(first.rational + i) for i in range(count))
    return [
        goal.showing(length),
        rewritten(
            goal, node, add(body.substitute({k: index}) for index in indices) if count else zero(node.sort)
        ),
    ]


@rule("Take the factor {factor} out of {node}.")
def pull_out(goal: Claim, node: Scalar, factor: Scalar, rest: Scalar) -> list[Claim]:
    """The first subgoal shows that each term is `factor` times `rest`, which may use the sum's index."""
    body, k, first, last = _sum_parts(node)
    rest = rest.substitute({variable(k.value): k})
    if k.value in {v.value for v in (*goal.variables, *factor.variables)}:
        raise Rejected(f"{k} is also used outside the sum")
    defined(goal, factor, first, last)
    inside = goal.assuming(compare(first, "<=", k), compare(k, "<=", last))
    scaled = Expr("mul", (factor, node.with_args((rest, k, first, last))))
    return [inside.showing(compare(body, "==", factor * rest)), rewritten(goal, node, scaled)]


@rule("Take the branches of {node} in turn.")
def branches(goal: Claim, node: Term) -> list[Claim]:
    if node.op != "piecewise":
        raise Rejected(f"{node} has no branches")
    value, condition, *rest = node.args
    defined(goal, condition)
    otherwise = rest[0] if len(rest) == 1 else call("piecewise", *rest)
    choices = ((value, condition), (otherwise, negate(condition)))
    return [rewritten(goal, node, branch).assuming(case) for branch, case in choices]
