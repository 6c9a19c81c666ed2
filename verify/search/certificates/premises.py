"""A goal's hypotheses as quantities of evident sign, and the equations among them that remove a variable."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import ZERO, add, call
from verify.kernel import Rejected
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio, by_powers
from verify.kernel.rules.arithmetic import gap_of
from verify.kernel.signs import NONNEGATIVE

from ..terms import ORDERS


class Gap(NamedTuple):
    """A term that is evidently nonnegative, or 0 for an equation, and its normal form."""

    expr: Expr
    value: Ratio
    is_equation: bool = False


class Summand(NamedTuple):
    """`weight` times `body`. The weight must be nonnegative unless the body is 0."""

    weight: Ratio
    body: Expr
    any_sign: bool = False


def gaps(goal: Claim, algebra: Algebra) -> list[Gap]:
    """A gap for each relation between numbers. Those that bound a norm are squared."""
    found = []
    for formula in goal.hypotheses:
        if formula.op in (*ORDERS, "==") and not formula.args[0].is_vector:
            with suppress(Rejected):
                expr = _gap(formula, algebra)
                found.append(Gap(expr, algebra.normal(expr), formula.op == "=="))
    return [gap for gap in found if gap.value.constant is None]


def _gap(formula: Expr, algebra: Algebra) -> Expr:
    small, gap = formula.args[formula.op[0] == ">"], gap_of(formula)[0]
    if needs_squaring(formula, algebra) and (formula.op == "==" or algebra.sign_of(small) <= NONNEGATIVE):
        return call("mul", gap, call("add", gap, 2 * small))  # the difference of squares, with evident sign
    return gap


def needs_squaring(relation: Expr, algebra: Algebra) -> bool:
    """Whether squaring both sides removes all of its roots and absolute values."""

    def has_roots(value: Ratio) -> bool:
        return any(algebra.atoms[index].op in ("root", "abs") for index in value.generators)

    left, right = relation.args
    return has_roots(algebra.difference(relation)) and not has_roots(algebra.normal(left**2 - right**2))


def definitions(goal: Claim, algebra: Algebra) -> Iterator[tuple[Expr, Expr]]:
    """Variables that an equation is linear in, each with the term that it equals."""
    for formula in goal.hypotheses:
        if formula.op == "==":
            for x, meaning in (formula.args, formula.args[::-1]):
                if x.op in ("var", "vec") and x not in meaning.variables:
                    yield x, meaning
            with suppress(Rejected):
                yield from (_solved_vector if formula.args[0].is_vector else _solved_scalar)(formula, algebra)


def _solved_scalar(equation: Expr, algebra: Algebra) -> Iterator[tuple[Expr, Expr]]:
    difference = algebra.difference(equation)
    for index in reversed(difference.generators):
        x, parts = algebra.atoms[index].expr, by_powers(difference.top, index)
        if x.op == "var" and max(parts, default=0) == 1 and 0 not in algebra.sign(parts[1]):
            meaning = algebra.expr(-parts.get(0, algebra.number(0)) / parts[1])
            if x not in meaning.variables:
                yield x, meaning


def _solved_vector(equation: Expr, algebra: Algebra) -> Iterator[tuple[Expr, Expr]]:
    weights: dict[Expr, Ratio] = {}
    for v, weight in algebra.combination(equation.args[0] - equation.args[1]):
        weights[v] = weights[v] + weight if v in weights else weight
    for x, own in weights.items():
        if 0 not in algebra.sign(own):
            others = [algebra.expr(-weight / own) * v for v, weight in weights.items() if v != x]
            if not any(x in other.subterms for other in others):
                yield x, add(others) if others else call("mul", ZERO, x)
