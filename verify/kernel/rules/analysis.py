"""Rules about monotonicity, enclosures, derivatives and limits."""

from __future__ import annotations

from flint import ctx

from verify.claims import Claim, Expr
from verify.claims.expr import (
    FALSE,
    INFINITY,
    RELATIONS,
    TRUE,
    all_of,
    call,
    compare,
    conjuncts,
    fresh,
    is_infinite,
    variable,
)
from verify.claims.operators import COMPOSED

from .. import bisection, interval, signs
from ..algebra import Algebra
from ..analytic import series_length
from ..calculus import derivative, is_continuous, smoothness
from ..errors import Rejected
from ..evaluation import compare_with_infinity, difference_quotient
from ..limits import limit_value, vanishing_order
from .base import Formula, Point, Scalar, Variable, as_gap, defined, rewritten, rule

REPLAY_BOXES = 1_000_000


@rule("As a function of {x}, the difference of the two sides grows away from {x} = {anchor}.")
def monotone(
    goal: Claim,
    x: Variable,
    anchor: Point,
    above: bool,
    region: tuple[Formula, ...],
    by_limit: bool,
    steep: bool,
) -> list[Claim]:
    """The mean value theorem on the segment from `anchor` to `x`, with the other variables fixed.

    `x` lies above or below the anchor. The inside of the segment lies in `region`, where the gap is
    differentiable and grows towards `x`, strictly if `steep`. The gap is continuous up to the anchor, or,
    with `by_limit`, has a limit there. The subgoals: the side, the anchor, the region, smoothness, the slope.
    """
    gap, strict = as_gap(goal.show)
    real, t = variable(x.value), fresh("t", [*goal.formulas, x, anchor, *region])
    if not is_continuous(gap, x) or (real != x and real in goal.variables):
        raise Rejected(f"the conclusion may jump as {x} moves")
    if is_infinite(anchor) and not (by_limit and above == (anchor != INFINITY)):
        raise Rejected("an infinite anchor needs a limit, on the proper side")
    defined(goal, goal.show)
    beyond = ">" if above else "<"
    finite = [] if is_infinite(anchor) else [anchor]
    side = all_of(compare(x, beyond if by_limit or steep else beyond + "=", a) for a in finite)
    approach = None if is_infinite(anchor) else "+" if above else "-"
    start = (
        Expr("limit", (gap.substitute({x: t}), t, anchor), approach)
        if by_limit
        else gap.substitute({x: anchor})
    )
    inside = goal.assuming(compare(x, beyond, t), *(compare(t, beyond, a) for a in finite))
    fixed = [formula for formula in goal.given if x not in formula.variables]
    moving = gap.substitute({x: real})
    smooth = smoothness(moving, real)
    free = Claim((*fixed, *(formula.substitute({x: real}) for formula in region)), all_of(smooth))
    return [
        goal.showing(side),
        goal.showing(call(">" if strict and not steep else ">=", start, 0)),
        inside.showing(all_of(region).substitute({x: t})),
        free,
        free.assuming(*smooth).showing(compare(derivative(moving, real), beyond if steep else beyond + "=")),
    ]


@rule(
    "Cover the domain by boxes, and bound the difference of the two sides on each with interval arithmetic."
)
def enclose(goal: Claim, zeros: tuple[Scalar, ...], *, budget: int = REPLAY_BOXES) -> list[Claim]:
    """`zeros` are points where a gap in one variable is exactly 0; Taylor's theorem is used around them."""
    gap, strict = as_gap(goal.show)
    algebra, variables = defined(goal, goal.show), gap.variables
    if not variables or not gap.ops <= _ENCLOSED or (zeros and len(variables) > 1):
        raise Rejected("the conclusion is not about a box of real numbers")
    stated = (part for formula in goal.given for part in conjuncts(formula))
    given = [f for f in stated if {*f.variables} <= {*variables} and f.ops <= _ENCLOSED and not _is_bound(f)]
    with ctx.workprec(bisection.PRECISION), series_length(bisection.TAYLOR_LENGTH):
        box = [algebra.range(algebra.normal(x)) for x in variables]
        tight = [_zero(algebra, gap, point) for point in zeros]
        bisection.Bisection(gap, strict, variables, given, tight).cover(box, budget)
    return []


_ENCLOSED = frozenset({*interval.LOGIC, "var", "int", "sqrt", *COMPOSED})


def _is_bound(formula: Expr) -> bool:
    """Whether the box already says all that this hypothesis does."""
    return (
        formula.op in RELATIONS
        and all(side.is_variable or side.rational is not None for side in formula.args)
        and len(formula.variables) == 1
    )


def _zero(algebra: Algebra, gap: Expr, point: Expr) -> bisection.Zero:
    if point.variables:
        raise Rejected("a zero must be a constant")
    x = gap.variables[0]
    centre = interval.enclose(point, {}).ball
    order = vanishing_order(gap, x, point, bisection.apparent_order(gap, x, centre))
    return bisection.Zero(centre, order, signs.raised(algebra.sign_of(x - point), order))


def _of_kind(node: Expr, op: str) -> None:
    if node.op != op:
        raise Rejected(f"{node} is not a {op}")


@rule("Compute {node} by the rules of differentiation.")
def differentiate(goal: Claim, node: Scalar) -> list[Claim]:
    _of_kind(node, "diff")
    body, x, point = node.args
    value = derivative(body, x).substitute({x: point})
    return [goal.showing(all_of(smoothness(node))), rewritten(goal, node, value)]


@rule("Write {node} as the limit of its difference quotient.")
def by_definition(goal: Claim, node: Scalar) -> list[Claim]:
    _of_kind(node, "diff")
    defined(goal, node.args[2])  # a constant body would lose the point
    return [rewritten(goal, node, difference_quotient(node))]


@rule("Compute {node} from an asymptotic expansion with a remainder.")
def take_limit(goal: Claim, node: Scalar) -> list[Claim]:
    """An infinite limit is settled only in a conclusion that compares it directly."""
    _of_kind(node, "limit")
    value = limit_value(node, goal.given)
    show = goal.show
    if not is_infinite(value) and not any(map(is_infinite, show.args)):
        return [rewritten(goal, node, value)]
    if show.op not in RELATIONS or node not in show.args:
        raise Rejected(f"{node} is infinite")
    sides = (value if side == node else side for side in show.args)
    left, right = (limit_value(side, goal.given) if side.op == "limit" else side for side in sides)
    defined(goal, *(side for side in (left, right) if not is_infinite(side)))
    return [goal.showing(TRUE if compare_with_infinity(left, show.op, right) else FALSE)]
