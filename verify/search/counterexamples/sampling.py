"""A quick look at a goal through a few hundred points, so that tactics skip subgoals that are false."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
from flint import arb, ctx

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import RELATIONS, all_of
from verify.claims.program import Operations, Program, compile_program
from verify.kernel import Rejected, interval, signs

from .drawing import draw, wildness
from .floats import OPERATIONS, TINY, Floats, is_supported, with_error
from .rewriting import explicit
from .space import Space

_PRECISION = 192
_CONFIRMED = 2  # points of each kind that are checked with intervals


def _verdict(relation: str) -> object:
    return lambda a, b: [signs.verdict(interval.add(a, interval.neg(b)).signs, relation)]


#: A formula's value is a list that holds True, False or None (unknown).
_RIGOROUS: Operations = {
    **interval.OPERATIONS,
    **{relation: _verdict(relation) for relation in RELATIONS},  # type: ignore[dict-item]
    "and": lambda a, b: [signs.connect("and", a + b)],
    "or": lambda a, b: [signs.connect("or", a + b)],
    "not": lambda a: [signs.connect("not", a)],
    "piecewise": lambda *args: _branch(*args),
}


def _branch(value: interval.Interval, *rest: object) -> interval.Interval:
    if not rest or rest[0] == [True]:
        return value
    return _branch(*rest[1:]) if rest[0] == [False] else interval.WHOLE  # type: ignore[arg-type]


class Sample:
    """Float points that satisfy the hypotheses. There are none if a hypothesis cannot be evaluated."""

    def __init__(
        self, given: Sequence[Expr], variables: Sequence[Expr], seed: int = 0, size: int = 400
    ) -> None:
        vectors = len({v for expr in (*given, *variables) for v in expr.variables if v.op == "vec"})
        with np.errstate(all="ignore"):
            self._space = Space(given, variables, min(vectors, 3))
            points = draw(self._space, np.random.default_rng(seed), size if self._space.complete else 0)
            self._points = points[:, self._space.slack(points) >= 0]
        self.count: int = self._points.shape[1]

    def column(self, variable: Expr) -> Floats:
        """The variable's value at each point; for a vector, a row for each entry."""
        if variable in self._space.entries:
            return np.array([self.values(entry) for entry in self._space.entries[variable]])
        return self.values(variable)

    def values(self, term: Expr) -> Floats:
        """A scalar term at each point: nan where it is undefined or cannot be evaluated."""
        if (scalar := self._evaluable(term)) is None:
            return np.full(self.count, np.nan)
        with np.errstate(all="ignore"):
            return (
                np.zeros(self.count)
                + compile_program([scalar], self._space.inputs, OPERATIONS)(list(self._points))[0]
            )

    def violates(self, formula: Expr) -> bool:
        """True only if intervals confirm that `formula` is false or undefined at one of the points."""
        slack = self.values(formula)
        if (slack >= 0).all() or (scalar := self._evaluable(formula)) is None:
            return False
        failing = self._points[:, ~(slack >= 0)]
        with np.errstate(all="ignore"):
            failing = failing[:, np.argsort(wildness(failing))]
            slack, error = with_error(scalar, self._space.inputs, failing)
        kinds = (slack < -10 * error - TINY, slack == -TINY, np.isnan(slack))
        suspects = dict.fromkeys(i for kind in kinds for i in np.flatnonzero(kind)[:_CONFIRMED])
        if not suspects:
            return False
        with ctx.workprec(_PRECISION):
            check = compile_program(_in_order([scalar]), self._space.inputs, _RIGOROUS)
            boxes = (self._inside(failing[:, i]) for i in suspects)
            return any(_first_doubt(check(box)) is False for box in boxes if box is not None)

    def _evaluable(self, expr: Expr) -> Expr | None:
        known = all(v in self._space.variables or v in self._space.inputs for v in expr.variables)
        if known and not expr.is_vector:
            with suppress(Rejected):
                scalar = explicit(self._space.scalar(expr))
                return (
                    scalar
                    if is_supported(scalar) and (not expr.is_formula or "diff" not in expr.ops)
                    else None
                )
        return None

    @cached_property
    def _programs(self) -> tuple[Program, Program, Program]:
        space = self._space
        needed = [*map(all_of, map(conditions, space.solved)), *space.unsolved]
        differences = [left - right for left, right in (equation.args for equation in space.solved)]
        return (
            compile_program(list(space.definitions.values()), space.free, _RIGOROUS),
            compile_program(_in_order(needed), space.inputs, _RIGOROUS),
            compile_program(differences, space.inputs, _RIGOROUS),
        )

    def _inside(self, point: Floats) -> list[interval.Interval] | None:
        """Intervals around the point, if it satisfies the hypotheses."""
        definitions, hypotheses, differences = self._programs
        box = [interval.Interval(arb(x), arb(x)) for x in point[: len(self._space.free)].tolist()]
        box += definitions(box)
        solved = all(0 in d.signs and d.hi - d.lo < 1e-40 for d in differences(box))
        return box if solved and _first_doubt(hypotheses(box)) else None


def _in_order(formulas: Sequence[Expr]) -> list[Expr]:
    """The formulas, each after the conditions that make it defined."""
    return [part for formula in formulas for part in (*conditions(formula), formula)]


def _first_doubt(verdicts: list[list[bool | None]]) -> bool | None:
    return next((verdict for (verdict,) in verdicts if not verdict), True)
