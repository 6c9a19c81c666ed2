"""The set of points that satisfy some hypotheses, described one coordinate at a time.

Equations define some coordinates in closed form. Each other coordinate has bounds and marks that depend
only on earlier ones, so that points can be built inside the set rather than found by luck.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import ZERO, all_of, conjuncts, variable, variables_of
from verify.claims.program import Program, compile_program
from verify.claims.vectors import in_coordinates

from ..terms import ORDERS
from .axes import Axis, axes_for
from .equations import Elimination
from .floats import OPERATIONS, Floats, is_supported
from .rewriting import explicit, without_zeros

_EQUATION_TOLERANCE = 1e-9


class Frame:
    """Scalar coordinates for the variables.

    Rotating all vectors changes no claim, so the k-th vector is taken to be 0 after its k-th entry.
    """

    def __init__(self, variables: Sequence[Expr], dimension: int) -> None:
        self.variables = tuple(variables)
        self.entries = {
            v: [variable(f"{v.value}[{i}]") if i <= k else ZERO for i in range(dimension)]
            for k, v in enumerate(v for v in variables if v.op == "vec")
        }
        self.coordinates = [x for v in variables for x in self.entries.get(v, [v]) if x != ZERO]

    def scalar(self, expr: Expr) -> Expr:
        """The term or formula in coordinates, with derivatives worked out where there is a rule."""
        return explicit(without_zeros(in_coordinates(expr, self.entries)) if "vec" in expr.ops else expr)


class Space:
    """The points that satisfy the scalar formulas `given`. An array of points has a row for each input.

    The zeros of `landmarks` become marks. Unless `eliminate`, equations are only tested.
    """

    def __init__(
        self,
        given: Iterable[Expr],
        coordinates: Sequence[Expr],
        landmarks: Iterable[Expr] = (),
        *,
        eliminate: bool = True,
    ) -> None:
        stated = dict.fromkeys(part for formula in given for part in conjuncts(formula))
        #: Hypotheses that floats cannot evaluate, which the points need not satisfy.
        self.ignored = [formula for formula in stated if not is_supported(formula)]
        elimination = Elimination(coordinates)
        #: The equations that the definitions come from, and the other hypotheses.
        self.solved: list[Expr] = []
        self.unsolved: list[Expr] = []
        for formula in filter(is_supported, stated):
            used = eliminate and formula.op == "==" and elimination.use(formula)
            (self.solved if used else self.unsolved).append(formula)
        self.unsolved += elimination.ranges
        self.free, self.definitions = elimination.free, elimination.definitions
        self.inputs = [*self.free, *self.definitions]
        self.axes = self._axes([term for term in landmarks if set(term.variables) <= set(coordinates)])

    def _axes(self, landmarks: list[Expr]) -> list[Axis]:
        formulas = [formula.substitute(self.definitions) for formula in self.unsolved]
        domain = [c for expr in (*formulas, *self.definitions.values()) for c in conditions(expr)]
        formulas += [condition for condition in domain if condition.op in ORDERS]
        return axes_for(self.free, formulas, (term.substitute(self.definitions) for term in landmarks))

    @cached_property
    def _defined(self) -> Program:
        return compile_program(list(self.definitions.values()), self.free, OPERATIONS)

    @cached_property
    def _slacks(self) -> Program:
        sides = [side for equation in self.solved for side in equation.args]
        return compile_program([all_of(self.unsolved), *sides], self.inputs, OPERATIONS)

    def build(self, count: int, choose: Callable[[int, Axis, list[Floats]], Floats]) -> Floats:
        """Points as columns. `choose` gives each free coordinate from its index, axis and earlier rows."""
        points = np.empty((len(self.inputs), count))
        rows = list(points)
        for i, axis in enumerate(self.axes):
            points[i] = choose(i, axis, rows[:i])
        for i, row in enumerate(self._defined(list(points[: len(self.axes)])), len(self.axes)):
            points[i] = row
        return points

    def slack(self, points: Floats) -> Floats:
        """Nonnegative at the points that satisfy the hypotheses, as far as floats can tell."""
        slack, *sides = self._slacks(list(points))
        slack = slack + 0 * points.sum(axis=0)  # nan unless every coordinate is finite
        for left, right in zip(sides[::2], sides[1::2], strict=True):
            slack = np.where(abs(left - right) <= _EQUATION_TOLERANCE * (1 + abs(left)), slack, np.nan)
        for x, row in zip(self.definitions, points[len(self.axes) :], strict=True):
            if x.op == "int":
                slack = np.where(row == np.round(row), slack, np.nan)
        return slack

    def inside(self, points: Floats) -> Floats:
        return points[:, self.slack(points) >= 0]


def vector_count(exprs: Iterable[Expr]) -> int:
    """No higher dimension than this has anything new."""
    return sum(v.op == "vec" for v in variables_of(exprs))
