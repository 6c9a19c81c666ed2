"""Rules for sums that are too long to write out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from flint import arb, ctx

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import all_of, compare, fresh, term
from verify.claims.program import compile_program

from .. import interval
from ..errors import OutOfBudget, Rejected
from ..evaluation import holds
from .base import Scalar, Variable, rewritten, rule

MAX_TABULATED = 20_000
#: Values that intervals leave open are evaluated exactly, each at the cost of its whole sum.
_MAX_EXACT, _PRECISION = 8, 96


def _ends(node: Expr) -> tuple[Expr, ...]:
    if node.op != "sum" or not node.is_scalar or not all(end.is_integer for end in node.args[2:]):
        raise Rejected(f"{node!s:.200} is not a sum of numbers between integers")
    return node.args[2:]


@rule("Compare the sum with the telescoping sum of the increments of {total}, as a function of {x}.")
def telescope(goal: Claim, x: Variable, total: Scalar) -> list[Claim]:
    """The subgoals: the range is not reversed; the term at k against total(k) - total(k - 1); the whole."""
    show = goal.show
    if show.op not in ("<=", ">=", "=="):
        raise Rejected("the conclusion is not a weak comparison")
    (first, last), (body, index, *_) = _ends(show.args[0]), show.args[0].args
    k = fresh(index.value, [*goal.variables, *(v for v in total.variables if v != x)], "int")

    def change(start: Expr, end: Expr) -> Expr:
        return Expr("add", (total.substitute({x: end}), -total.substitute({x: start - 1})))

    inside = goal.assuming(compare(first, "<=", k), compare(k, "<=", last))
    return [
        goal.showing(compare(first, "<=", last + 1)),
        inside.showing(compare(body.substitute({index: k}), show.op, change(k, k))),
        goal.showing(show.with_args((change(first, last), show.args[1]))),
    ]


@rule("Split {node} after the term at {middle}.")
def split_sum(goal: Claim, node: Scalar, middle: Scalar) -> list[Claim]:
    first, last = _ends(node)
    if not middle.is_integer:
        raise Rejected(f"{middle} is not an integer")
    after = middle + 1 if middle.rational is None else term(middle.rational + 1)
    parts = (node.with_args((*node.args[:2], *ends)) for ends in ((first, middle), (after, last)))
    return [
        goal.showing(all_of([compare(first, "<=", after), compare(middle, "<=", last)])),
        rewritten(goal, node, Expr("add", tuple(parts))),
    ]


@rule("Evaluate both sides with rigorous error bounds, for each {n} from {first} to {last}.")
def tabulate(goal: Claim, n: Variable, first: int, last: int) -> list[Claim]:
    """The conclusion has no other variable, and each of its sums gains one term as `n` grows by 1."""
    show = goal.show
    if n.op != "int" or show.variables != (n,) or not 0 <= last - first < MAX_TABULATED:
        raise Rejected(f"the conclusion is not about a short range of the integer {n} alone")
    sums = [node for node in show.subterms if node.op == "sum"]
    formulas = [*(c for c in conditions(show) if not (c.op == "==" and c.args[0] in sums)), show]
    with ctx.workprec(_PRECISION):
        check, totals = _in_intervals(formulas, [n, *sums]), [_partial_sums(node, n, first) for node in sums]
        values = range(first, last + 1)
        unsure = [i for i in values if not all(check([interval.around(arb(i)), *map(next, totals)]))]
    if len(unsure) > _MAX_EXACT or not all(holds(show.substitute({n: term(i)})) for i in unsure):
        raise Rejected(f"the conclusion was not confirmed at {n} = {unsure[0]} or later")
    return [goal.showing(all_of([compare(first, "<=", n), compare(n, "<=", last)]))]


def _in_intervals(exprs: Sequence[Expr], inputs: Sequence[Expr]) -> Callable[[Sequence[Any]], list[Any]]:
    try:
        return compile_program(exprs, inputs, interval.LOGIC)
    except KeyError as missing:
        raise Rejected(f"{missing} cannot be enclosed in an interval") from None


def _partial_sums(node: Expr, n: Expr, first: int) -> Iterator[interval.Interval]:
    """The sum at n = first, first + 1, and so on. Raises Rejected at a term that may be undefined."""
    (low, high), (body, k, *_) = _ends(node), node.args
    at: Mapping[Expr, Expr] = {n: term(first)}
    start, stop = low.rational, high.substitute(at).rational
    shifted = high == n or (
        high.op == "add" and high.args[0] == n and not any(a.variables for a in high.args[1:])
    )
    if start is None or stop is None or not shifted or stop < start - 1 or {*body.variables} - {k}:
        raise Rejected(f"{node!s:.200} does not gain one fixed term with each step of {n}")
    if stop - start > MAX_TABULATED:
        raise OutOfBudget("the sum has too many terms")
    summand, total = _in_intervals([*conditions(body), body], [k]), interval.around(arb(0))
    for i in count(int(start)):
        if i > stop:
            yield total
        *defined, value = summand([interval.around(arb(i))])
        if not all(defined):
            raise Rejected(f"the term at {k} = {i} may be undefined")
        total = interval.add(total, value)
