"""Rules for Lebesgue integrals and for series, whose ends and values may be infinite."""

from __future__ import annotations

from itertools import pairwise

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.domain import defined as definedness
from verify.claims.expr import INFINITY, ZERO, add, all_of, call, compare, finite, fresh, is_infinite
from verify.claims.regions import bounds

from ..calculus import derivative, is_continuous, smoothness
from ..errors import Rejected
from ..interval import exact
from ..limits import limit_value
from ..quadrature import enclosure
from ..regularity import continuity, is_measurable
from .base import Point, Scalar, defined, rule
from .extended import body_at, bounded, has_value, new_variable, require_kind, total


def inside(goal: Claim, node: Expr, x: Expr) -> Claim:
    """With `x` strictly between the ends of an integral, or in the range of a sum."""
    defined(goal, *(finite(end) for end in node.args[2:] if not is_infinite(end)))
    if node.op == "integral" and (node.args[2] == INFINITY or node.args[3] == -INFINITY):
        raise Rejected("the integral runs backwards")
    guards = bounds(x, *node.args[2:])
    return goal.assuming(*(call("<", *g.args) if node.op == "integral" else g for g in guards))


def _in_order(goal: Claim, *ends: Expr, relation: str = "<=") -> list[Claim]:
    """For ends of which only the first may be -oo, and only the last oo."""
    kept = [end for end in ends if not is_infinite(end)]
    return [goal.showing(compare(a, relation, b)) for a, b in pairwise(kept)]


@rule("Compare {node} with a combination of others, term by term.")
def linear(
    goal: Claim,
    node: Scalar,
    relation: str,
    parts: tuple[tuple[Scalar, Scalar, Point], ...],
    start: Scalar = ZERO,
) -> list[Claim]:
    """Each part is a coefficient, another node of the same kind, and its value.

    Integrals share their ends, series are aligned at their first terms, and limits are compared from `start`.
    An integrand or a series that has a bound on one side is defined. A limit need not be.
    """
    require_kind(node, "integral", "series", "seq_limit")
    x = new_variable(goal, node, start, *(e for part in parts for e in part))
    algebra, terms, values = defined(goal, finite(start), *(finite(c) for c, _, _ in parts)), [], []
    for c, other, value in parts:
        require_kind(other, node.op)
        if node.op == "integral" and [*map(canonical, other.args[2:])] != [*map(canonical, node.args[2:])]:
            raise Rejected("the integrals have different ends")
        terms.append(c * body_at(other, x - node.args[2] + other.args[2] if node.op == "series" else x))
        if is_infinite(value) and not algebra.truth(compare(c, "<")):
            algebra.require(compare(c, ">"))
        values.append(c * value if value.is_scalar else -value if algebra.truth(compare(c, "<")) else value)
    found = bounded(node, relation, total(values))
    needed = [goal.showing(has_value(other, value)) for _, other, value in parts]
    region = goal.assuming(compare(x, ">=", start)) if node.op == "seq_limit" else inside(goal, node, x)
    if node.op == "integral":
        if relation != "==" and not is_measurable(goal, body_at(node, x), x, node.args[2:]):
            raise Rejected("the integrand is not known to be measurable")
        needed += _in_order(goal, *node.args[2:])
    if node.op == "seq_limit" and found.op != "==":
        needed.append(goal.showing(call("==", node, node)))
    return [*needed, region.showing(compare(body_at(node, x), relation, add(terms))), goal.assuming(found)]


@rule("The integrand of {node} is continuous up to both ends.")
def compact(goal: Claim, node: Scalar) -> list[Claim]:
    require_kind(node, "integral")
    if any(map(is_infinite, node.args[2:])):
        raise Rejected("the range is not bounded")
    x = new_variable(goal, node)
    inside(goal, node, x)
    region, body = goal.assuming(*bounds(x, *node.args[2:])), body_at(node, x)
    needed = [*continuity(goal, body, x), *definedness(body)]
    return [
        *_in_order(goal, *node.args[2:]),
        *map(region.showing, needed),
        goal.assuming(call("defined", node)),
    ]


@rule("Enclose {node} between {low} and {high}, by quadrature with rigorous error bounds.")
def quadrature(goal: Claim, node: Scalar, low: Scalar, high: Scalar, pieces: int) -> list[Claim]:
    require_kind(node, "integral")
    if (
        node.variables
        or any(map(is_infinite, node.args[2:]))
        or low.rational is None
        or high.rational is None
    ):
        raise Rejected("quadrature needs numbers")
    found = enclosure(node, pieces)
    if not (found.is_finite and low.rational <= exact(found.lo) and exact(found.hi) <= high.rational):
        raise Rejected("the enclosure is wider than that")
    known = has_value(node, low, ">="), has_value(node, high, "<=")
    return [goal.showing(call("==", node, node)), goal.assuming(*known)]


def _at_end(goal: Claim, function: Expr, x: Expr, end: Expr, side: str) -> Expr:
    return limit_value(Expr("limit", (function, x, end), None if is_infinite(end) else side), goal.given)


@rule("Compute {node} from {primitive}.")
def antiderivative(goal: Claim, node: Scalar, primitive: Scalar, limits: tuple[bool, bool]) -> list[Claim]:
    """The fundamental theorem of calculus, or a telescoping series. `primitive` is in the bound variable.

    At each end of an integral it has a limit or, if `limits` says no, it is continuous.
    """
    require_kind(node, "integral", "series")
    x = new_variable(goal, node, primitive)
    function, region = finite(primitive.substitute({node.args[1]: x})), inside(goal, node, x)
    if node.op == "series":
        last = limit_value(call("seq_limit", function, x, INFINITY), goal.given)
        step = compare(body_at(node, x), "==", function.substitute({x: x + 1}) - function)
        value = total([last, -function.substitute({x: node.args[2]})])
        return [region.showing(step), goal.assuming(has_value(node, value))]
    values, needed, relation = [], list[Claim](), "<="
    for end, side, by_limit in zip(node.args[2:], "+-", limits, strict=True):
        if by_limit or is_infinite(end):
            values.append(_at_end(goal, function, x, end, side))
            relation = "<"
        elif is_continuous(function, x):
            values.append(function.substitute({x: finite(end)}))
            needed += map(goal.showing, definedness(values[-1]))
        else:
            raise Rejected("the antiderivative may jump at an end")
    smooth = smoothness(function, x)
    return [
        *_in_order(goal, *node.args[2:], relation=relation),
        *needed,
        goal.showing(call("==", node, node)),
        region.showing(all_of(smooth)),
        region.assuming(*smooth).showing(compare(body_at(node, x), "==", derivative(function, x))),
        goal.assuming(has_value(node, total([values[1], -values[0]]))),
    ]


@rule("Split {node} at {point}.")
def split_range(goal: Claim, node: Scalar, point: Scalar, left: Point, right: Point) -> list[Claim]:
    """`left` and `right` are the values before the point and from it on. It may lie outside the range."""
    require_kind(node, "integral", "series")
    inside(goal, node, new_variable(goal, node))
    body, x, first, last = node.args
    before, after = node.with_args((body, x, first, point)), node.with_args((body, x, point, last))
    require_kind(after, node.op)
    algebra, value = (
        defined(goal, finite(point), *([first] if node.op == "series" else [])),
        total([left, right]),
    )
    order = _in_order(goal, first, point, last) if node.op == "integral" and is_infinite(value) else []
    if node.op == "series":
        is_later = algebra.truth(compare(first, "<=", point))
        order = _in_order(goal, first, point) if is_later else _in_order(goal, point, first)
        before = (
            call("sum", body, x, first, point - 1) if is_later else -call("sum", body, x, point, first - 1)
        )
    pieces = (goal.showing(has_value(*pair)) for pair in ((tidied(before), left), (after, right)))
    return [*order, *pieces, goal.assuming(has_value(node, value))]


@rule("Substitute {inner} in {node}.")
def change_variable(
    goal: Claim, node: Scalar, inner: Scalar, other: Scalar, value: Point, flips: bool
) -> list[Claim]:
    """`inner`, in the variable of `other`, takes its ends to those of `node`, in reverse if it `flips`."""
    require_kind(node, "integral")
    require_kind(other, "integral")
    t = new_variable(goal, other, node, inner)
    function, region = finite(inner.substitute({other.args[1]: t})), inside(goal, other, t)
    images = (_at_end(goal, function, t, end, side) for end, side in zip(other.args[2:], "+-", strict=True))
    meet = [
        compare(a, "==", b)
        for a, b in zip(images, node.args[2:][:: -1 if flips else 1], strict=True)
        if a != b
    ]
    smooth, slope = smoothness(function, t), derivative(function, t)
    same = compare(body_at(other, t), "==", body_at(node, function) * (-slope if flips else slope))
    return [
        *_in_order(goal, *other.args[2:], relation="<"),
        *map(goal.showing, (*meet, has_value(other, value))),
        region.showing(all_of(smooth)),
        *map(region.assuming(*smooth).showing, (compare(slope, "!="), same)),
        goal.assuming(has_value(node, value)),
    ]


@rule("Compare {node} with {other}, on each interval of length 1.")
def by_steps(goal: Claim, node: Scalar, relation: str, other: Scalar, value: Point) -> list[Claim]:
    """A sum or a series against an integral over a range of the same length, which has this value."""
    require_kind(node, "sum", "series")
    require_kind(other, "integral")
    (first, last), (start, end) = node.args[2:], other.args[2:]
    if is_infinite(start) or not (
        end == INFINITY if node.op == "series" else last.is_integer and end.is_scalar
    ):
        raise Rejected("the ranges do not match")
    k = new_variable(goal, node, other)
    x = fresh(other.args[1].value, [*goal.formulas, node, other, k])
    left = tidied(k - first + start)
    region = inside(goal, node, k).assuming(compare(left, "<", x), compare(x, "<", left + 1))
    lengths = (
        []
        if node.op == "series"
        else [compare(first, "<=", last + 1), compare(end, "==", start + last + 1 - first)]
    )
    return [
        *map(goal.showing, (*lengths, has_value(other, value))),
        inside(region, other, x).showing(compare(body_at(node, k), relation, body_at(other, x))),
        goal.assuming(bounded(node, relation, value)),
    ]
