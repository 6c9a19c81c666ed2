"""Counterexamples to vector claims, from the Gram matrix that stands in the way of every certificate."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

import numpy as np

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, ZERO, conjuncts, term
from verify.claims.vectors import entries, in_coordinates
from verify.kernel import Counterexample, Rejected, Witness, refute
from verify.kernel.algebra import Algebra
from verify.kernel.evaluation import value
from verify.kernel.ratio import Polynomial, fraction

from ..numbers import simplified
from .gram import is_small_enough, parameter_sample, settings
from .linear_goals import LinearGoal, Setting
from .premises import definitions, needs_squaring
from .semidefinite import Matrix, upper_entries, widest

_DIGITS = (3, 4, 5, 7, 9, 12)
_KERNEL_CHECKS = 2


def find_worst_case(claim: Claim) -> Counterexample | None:
    """A confirmed counterexample to a claim that is linear in inner products, if one is found."""
    for part in conjuncts(claim.show):
        with suppress(Rejected, OverflowError):  # the latter from coefficients beyond the range of floats
            for witness in _witnesses(claim.showing(part), claim.variables):
                with suppress(Rejected):
                    return refute(claim, witness)
    return None


def _witnesses(claim: Claim, variables: tuple[Expr, ...]) -> Iterator[Witness]:
    algebra = Algebra.of(claim.given, [claim.show])
    for x, meaning in definitions(claim, algebra):
        for witness in _witnesses(claim.substitute({x: meaning}), variables):
            yield {**witness, x.value: _evaluated(meaning, witness, variables)}
        return
    if needs_squaring(claim.show, algebra):
        claim = claim.showing(claim.show.with_args(side**2 for side in claim.show.args))
    goal = LinearGoal(claim, algebra)
    if not is_small_enough(goal):
        return
    for setting in settings(goal, parameter_sample(goal)):
        with suppress(Rejected):
            yield from islice(_at(goal, setting, variables), _KERNEL_CHECKS)


def _evaluated(meaning: Expr, witness: Witness, variables: tuple[Expr, ...]) -> Expr | list[Expr]:
    values = {v: witness[v.value] for v in variables}
    scalars = {v: x for v, x in values.items() if isinstance(x, Expr)}
    vectors = {v: x for v, x in values.items() if not isinstance(x, Expr)}
    if meaning.is_vector:
        return [value(entry.substitute(scalars)) for entry in entries(meaning, vectors)]
    return value(in_coordinates(meaning, vectors).substitute(scalars))


def _at(goal: LinearGoal, setting: Setting, variables: tuple[Expr, ...]) -> Iterator[Witness]:
    """Roundings of the worst case at which the gaps are nonnegative and the target is negative."""
    forms = [goal.at(form, setting) for form in (-goal.target, *(gap.value for gap in goal.gaps))]
    is_equation = [False, *(gap.is_equation for gap in goal.gaps)]
    vectors = goal.needed(forms, goal.vectors)
    scalars = goal.needed(forms, [name for name in goal.symbols if name not in goal.vectors])
    if not vectors:
        return
    table = np.array([_coefficients(goal, form, vectors, scalars) for form in forms], dtype=object)
    if (found := _widest_violation(table.astype(float), is_equation, len(vectors))) is None:
        return
    for points, numbers in _roundings(*found):
        products = [points[i] @ points[j] for i, j in upper_entries(len(vectors))]
        slacks = table @ np.array([*products, 1, *numbers], dtype=object)
        if slacks[0] > 0 and all(
            s == 0 if tight else s >= 0 for s, tight in zip(slacks, is_equation, strict=True)
        ):
            known = {goal.algebra.atoms[i].expr: term(fraction(x)) for i, x in setting.items()}
            known |= dict.fromkeys(set(goal.symbols) - set(goal.vectors), ZERO)
            known |= dict(zip(scalars, map(term, numbers), strict=True))
            rows, origin = dict(zip(vectors, points, strict=True)), [0] * points.shape[1]
            yield {
                v.value: list(map(term, rows.get(v, origin))) if v.op == "vec" else known.get(v, ONE)
                for v in variables
            }


def _coefficients(
    goal: LinearGoal, form: Polynomial, vectors: list[Expr], scalars: list[Expr]
) -> list[Fraction]:
    """Those of the inner products, of 1, and of the scalars."""
    symbol = goal.symbols
    products = [symbol[vectors[i]] * symbol[vectors[j]] for i, j in upper_entries(len(vectors))]
    return [fraction(form[m.monomial(0)]) for m in (*products, form**0, *(symbol[x] for x in scalars))]


def _widest_violation(table: Matrix, is_equation: list[bool], size: int) -> tuple[Matrix, Matrix] | None:
    """The Gram matrix and scalars at which the least of the forms, the table's rows, is largest."""
    slacks, split = -np.eye(len(table))[:, np.logical_not(is_equation)], len(upper_entries(size)) + 1
    equations = np.hstack([table[:, :split], slacks, table[:, split:]])
    found = widest(equations, [size, 1, *[1] * slacks.shape[1]], may_be_singular=1)
    if found is None or found.margin < 1e-11:
        return None
    unit = found.blocks[1].item() if table[:, split - 1].any() else found.blocks[0].diagonal().max()
    return found.blocks[0] / unit, found.free / unit


def _roundings(gram: Matrix, scalars: Matrix) -> Iterator[tuple[np.ndarray, list[Fraction]]]:
    """Exact vectors as rows, and scalars: in ever more dimensions, and for each to ever more digits."""
    points = np.zeros((len(gram), 0))
    while points.shape[1] < len(gram) and gram.diagonal().max() > 1e-13:
        k = gram.diagonal().argmax()
        column = gram[k] / np.sqrt(gram[k, k])
        points, gram = np.column_stack([points, column]), gram - np.outer(column, column)
        for digits in _DIGITS:

            def exact(x: float, digits: int = digits) -> Fraction:
                return simplified(Fraction(x), digits) if abs(x) * 10**digits > 1 else Fraction(0)

            yield np.array([list(map(exact, row)) for row in points.tolist()]), list(map(exact, scalars))
