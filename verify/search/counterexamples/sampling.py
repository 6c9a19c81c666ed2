"""A quick look at a goal through a few hundred points, so that tactics skip subgoals that are false."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from flint import arb, ctx

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import variables_of
from verify.claims.program import Program, compile_program

from .balls import RIGOROUS
from .drawing import draw, tamest_first
from .floats import OPERATIONS, TINY, TRACKING, Floats, is_supported, tracked
from .space import Frame, Space, vector_count

_PRECISION = 192
_CONFIRMED = 2  # points of each kind that are checked in balls
_MAX_DIMENSION = 3


class Sample:
    """Float points that satisfy the hypotheses. There are none if a hypothesis cannot be evaluated."""

    def __init__(
        self, given: Sequence[Expr], variables: Sequence[Expr], seed: int = 0, size: int = 400
    ) -> None:
        everything = variables_of((*given, *variables))
        self._frame = Frame(everything, min(vector_count(everything), _MAX_DIMENSION))
        with np.errstate(all="ignore"):
            self._space = space = Space(map(self._frame.scalar, given), self._frame.coordinates)
            self._points = space.inside(
                draw(space, np.random.default_rng(seed), 0 if space.ignored else size)
            )
        self.count: int = self._points.shape[1]

    def column(self, variable: Expr) -> Floats:
        """The variable's value at each point; for a vector, a row for each entry."""
        if variable in self._frame.entries:
            return np.array([self.values(entry) for entry in self._frame.entries[variable]])
        return self.values(variable)

    def values(self, term: Expr) -> Floats:
        """A scalar term at each point: nan where it is undefined or cannot be evaluated."""
        if (scalar := self._evaluable(term)) is None:
            return np.full(self.count, np.nan)
        with np.errstate(all="ignore"):
            program = compile_program([scalar], self._space.inputs, OPERATIONS)
            return np.zeros(self.count) + program(list(self._points))[0]

    def violates(self, formula: Expr) -> bool:
        """True only if balls confirm that `formula` is false or undefined at one of the points."""
        holds = self.values(formula) >= 0
        if holds.all() or (scalar := self._evaluable(formula)) is None:
            return False
        with np.errstate(all="ignore"):
            failing = tamest_first(self._points[:, ~holds])
            slack, error = compile_program([scalar], self._space.inputs, TRACKING)(tracked(failing))[0]
            kinds = (slack < -10 * error - TINY, slack == -TINY, np.isnan(slack))
        suspects = dict.fromkeys(i for kind in kinds for i in np.flatnonzero(kind)[:_CONFIRMED])
        if not suspects:
            return False
        with ctx.workprec(_PRECISION):
            check = compile_program(_after_conditions([scalar]), self._space.inputs, RIGOROUS)
            points = (self._in_balls(failing[:, i]) for i in suspects)
            return any(_first_doubt(check(point)) < 0 for point in points if point is not None)

    def _evaluable(self, expr: Expr) -> Expr | None:
        known = all(v in self._frame.variables or v in self._frame.coordinates for v in expr.variables)
        if not known or expr.is_vector:
            return None
        scalar = self._frame.scalar(expr)
        return scalar if is_supported(scalar) else None

    @cached_property
    def _programs(self) -> tuple[Program, Program, Program]:
        space = self._space
        needed = [*(c for equation in space.solved for c in conditions(equation)), *space.unsolved]
        return (
            compile_program(list(space.definitions.values()), space.free, RIGOROUS),
            compile_program(_after_conditions(needed), space.inputs, RIGOROUS),
            compile_program(space.solved, space.inputs, RIGOROUS),
        )

    def _in_balls(self, point: Floats) -> list[arb] | None:
        """The point, if it satisfies the hypotheses. A solved equation need only hold to the last digits."""
        definitions, hypotheses, equations = self._programs
        balls = [arb(x) for x in point[: len(self._space.free)].tolist()]
        balls += definitions(balls)
        solved = all(slack.contains(0) and slack.rad() < 1e-40 for slack in equations(balls))
        whole = all(
            x.op != "int" or value.is_integer() for x, value in zip(self._space.inputs, balls, strict=True)
        )
        return balls if solved and whole and _first_doubt(hypotheses(balls)) >= 0 else None


def _after_conditions(formulas: Sequence[Expr]) -> list[Expr]:
    """The formulas, each after the conditions that make it defined."""
    return [part for formula in formulas for part in (*conditions(formula), formula)]


def _first_doubt(slacks: list[arb]) -> arb:
    """The first slack that is not certainly nonnegative, or else 0."""
    return next((slack for slack in slacks if not slack >= 0), arb(0))
