"""Means under the finite laws that a statement gives, written out as weighted sums."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..errors import ClaimError
from ..expr import Expr, add, call, compare
from ..sorts import ILL
from ..syntax import parse_syntax
from .notation import Law, Notation
from .tuples import tuple_of

if TYPE_CHECKING:
    from .terms import Reader


def drawn(outcomes: Sequence[Expr], notation: Notation, name: str) -> Expr:
    """The term that is each of `outcomes` in turn."""
    if {(outcome.op == "tuple", len(outcome.args)) for outcome in outcomes} == {
        (True, len(outcomes[0].args))
    }:
        rows = zip(*(outcome.args for outcome in outcomes), strict=True)
        return tuple_of(drawn(row, notation, name) for row in rows)
    node = Expr("draw", tuple(outcomes), notation.drawn[name], name)
    if node.sort == ILL or any(o.op == "tuple" or o.is_formula or o.is_random for o in outcomes):
        raise ClaimError(f"the outcomes of {name} are not all of one sort and length, or one is random")
    return node


def averaged(expr: Expr, reader: Reader) -> Expr:
    """With each mean over drawn names written out, and each mean of a fixed term dropped."""
    if reader.stored or expr.ops.isdisjoint(("expect", "variance", "prob")):
        return expr
    expr = expr.with_args(averaged(arg, reader) for arg in expr.args)
    if expr.op == "expect" and not expr.args[0].is_random and not expr.args[0].may_be_infinite:
        return expr.args[0]
    if expr.op not in ("expect", "variance", "prob") or "draw" not in expr.ops:
        return expr
    body = call("piecewise", 1, expr.args[0], 0) if expr.op == "prob" else expr.args[0]
    return _mean(body**2, reader) - _mean(body, reader) ** 2 if expr.op == "variance" else _mean(body, reader)


def _mean(body: Expr, reader: Reader) -> Expr:
    for number in sorted({node.value for node in body.walk() if node.op == "draw"}):
        terms = enumerate(weights(reader.notation.laws[number], reader))
        body = add(weight * _at(body, number, outcome) for outcome, weight in terms)
    return body


def _at(expr: Expr, law: int, outcome: int) -> Expr:
    if expr.op == "draw" and expr.value == law:
        return expr.args[outcome]
    return expr.with_args(_at(arg, law, outcome) for arg in expr.args) if "draw" in expr.ops else expr


def weights(law: Law, reader: Reader) -> list[Expr]:
    found = [reader.read(parse_syntax(text)) for text in law.probabilities]
    exact = [weight.rational for weight in found if weight.rational is not None]
    if any(not weight.is_scalar or weight.is_random for weight in found):
        raise ClaimError("a probability must be a fixed number")
    if min(exact, default=0) < 0 or (len(exact) == len(found) and sum(exact) != 1):
        raise ClaimError("probabilities must not be negative, and must add up to 1")
    return found


def hypotheses(law: Law, reader: Reader) -> list[Expr]:
    """What it takes for its probabilities to be probabilities."""
    found = weights(law, reader)
    signs = [compare(weight, ">=") for weight in found if weight.rational is None]
    return signs and [*signs, compare(add(found), "==", 1)]
