"""Rules for limits of sequences, whose terms need be defined only from some index on."""

from __future__ import annotations

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.domain import defined as definedness
from verify.claims.expr import INFINITY, ZERO, call, compare, finite, fresh

from ..errors import Rejected
from ..limits import limit_value
from ..regularity import continuity
from .base import Formula, Scalar, Term, defined, rule
from .extended import body_at, has_value, new_variable, require_kind


@rule("Compute {node} from an asymptotic expansion with a remainder.")
def sequence_limit(goal: Claim, node: Scalar) -> list[Claim]:
    require_kind(node, "seq_limit")
    return [goal.assuming(has_value(node, limit_value(node, goal.given)))]


@rule("The terms of {node} are a continuous function of sequences that converge.")
def of_limits(goal: Claim, node: Term, parts: tuple[tuple[Term, Term], ...], start: Scalar) -> list[Claim]:
    """Each part is a term in the bound variable, and its limit."""
    require_kind(node, "seq_limit")
    defined(goal, finite(start))
    (shell, bound, _), limits, needed = node.args, dict[Expr, Expr](), []
    taken = [*goal.formulas, node, start, *(e for part in parts for e in part)]
    for part, value in parts:
        y = fresh("y", [*taken, *limits], part.sort.widened)
        shell, limits[y] = shell.replace(part, y), finite(value)
        needed.append(has_value(node.with_args((part, bound, INFINITY)), value))
    if bound in shell.variables:
        raise Rejected("the terms depend on the index in other ways too")
    value = finite(shell).substitute(limits)
    needed += [*(c.substitute(limits) for c in continuity(goal, shell, *limits)), *definedness(value)]
    n = new_variable(goal, node, start)
    eventually = map(goal.assuming(compare(n, ">=", start)).showing, definedness(body_at(node, n)))
    return [*map(goal.showing, needed), *eventually, goal.assuming(has_value(node, value))]


@rule("The terms of {node} differ from {value} by at most those of {other}, which is 0.")
def squeeze(goal: Claim, node: Term, value: Term, other: Scalar, start: Scalar) -> list[Claim]:
    require_kind(node, "seq_limit")
    require_kind(other, "seq_limit")
    defined(goal, finite(start))
    n = new_variable(goal, node, value, other, start)
    distance = call("abs" if node.is_scalar else "norm", body_at(node, n) - value)
    near = goal.assuming(compare(n, ">=", start)).showing(compare(distance, "<=", body_at(other, n)))
    return [goal.showing(has_value(other, ZERO)), near, goal.assuming(has_value(node, value))]


def series_of(limit: Expr) -> Expr | None:
    """The series whose partial sums this is the limit of."""
    if limit.op not in ("limit", "seq_limit") or limit.args[0].op != "sum" or limit.args[2] != INFINITY:
        return None
    (body, k, first, last), n = limit.args[0].args, limit.args[1]
    series, (head, *offsets) = (
        call("series", body, k, first, INFINITY),
        last.args if last.op == "add" else [last],
    )
    is_plain = head == n and all(offset.rational is not None for offset in offsets)
    return series if is_plain and n not in series.variables else None


@rule("{node} is the same as {other}.")
def same_limit(goal: Claim, node: Term, other: Term, formula: Formula, shift: int = 0) -> list[Claim]:
    """A series is the limit of its partial sums, and a shifted sequence has the same limit."""
    twins = [(series_of(node), other), (series_of(other), node)]
    if node.op == other.op == "seq_limit":
        n = node.args[1]
        twins = [(node.with_args((node.args[0].substitute({n: n + shift}), *node.args[1:])), other)]
        require_kind(node, "seq_limit")
    if not any(a and canonical(a) == canonical(b) for a, b in twins):
        raise Rejected("the two terms are not plainly the same")
    return [goal.showing(formula), goal.assuming(formula.replace(other, node))]
