"""What inequalities say about each coordinate once the earlier ones are known."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from verify.claims import Expr
from verify.claims.expr import ZERO, all_of, call, variables_of
from verify.claims.program import Program, compile_program

from ..solving import coefficients, solutions
from ..terms import ORDERS
from .floats import OPERATIONS, Floats, gap, is_supported

_MAX_SIZE = 400  # of a formula that is still worth solving
_MAX_IMPLIED, _MAX_MARKS = 6, 10


class Bound(NamedTuple):
    """`slope * (variable - root)` is nonnegative, or positive if `strict`."""

    root: Expr
    slope: Expr
    strict: bool


@dataclass
class Axis:
    """A free coordinate. All terms here are in the earlier coordinates."""

    variable: Expr
    #: The place of each coordinate.
    rank: dict[Expr, int]
    bounds: list[Bound] = field(default_factory=list)
    #: The hypotheses that are not linear in the variable.
    tests: list[Expr] = field(default_factory=list)
    #: Values at which a test may change its truth, or something else happens.
    marks: list[Expr] = field(default_factory=list)

    @property
    def is_integer(self) -> bool:
        return self.variable.op == "int"

    def restrict(self, formula: Expr) -> None:
        line = coefficients(gap(formula), self.variable, 1) if formula.op in ORDERS else None
        if line and len(line) == 2:
            constant, slope = line
            root = constant if constant == ZERO or slope.rational == -1 else -constant / slope
            self.bounds.append(Bound(root, slope, formula.op in ("<", ">")))
            return
        self.tests.append(formula)
        for node in formula.subterms:
            if node.op in (*ORDERS, "=="):
                self.mark_zeros(gap(node))

    def mark_zeros(self, term: Expr) -> None:
        if self.variable in term.variables and len(self.marks) < _MAX_MARKS:
            known = [*self.marks, *(bound.root for bound in self.bounds)]
            self.marks += [
                root for root in dict.fromkeys(solutions(term, self.variable)) if root not in known
            ]

    def implied(self) -> list[Expr]:
        """What the earlier coordinates must satisfy to leave this one any room."""
        lows = [root for root, slope, _ in self.bounds if (slope.rational or 0) > 0]
        highs = [root for root, slope, _ in self.bounds if (slope.rational or 0) < 0]
        return [call("<=", low, high) for low in lows for high in highs][:_MAX_IMPLIED]

    @cached_property
    def _ends(self) -> Program:
        terms = [part for root, slope, _ in self.bounds for part in (root, slope)]
        return self._program([*terms, *self.marks])

    @cached_property
    def _tests(self) -> Program:
        return self._program([all_of(self.tests)])

    def _program(self, exprs: list[Expr]) -> Program:
        """It takes the coordinates in order, and reads only those that it needs."""
        inputs = variables_of(exprs)
        program = compile_program(exprs, inputs, OPERATIONS)
        return lambda rows: program([rows[self.rank[x]] for x in inputs])

    def passes(self, earlier: Sequence[Floats], value: Floats) -> np.ndarray:
        return np.asarray(self._tests([*earlier, value])[0] >= 0)

    def is_excluded(self, earlier: Sequence[Floats], value: Floats) -> np.ndarray:
        """Whether it lies on a strict bound."""
        roots = (
            root for bound, root in zip(self.bounds, self._ends(earlier)[::2], strict=False) if bound.strict
        )
        return reduce(np.logical_or, (value == root for root in roots), np.array(False))

    def range(self, earlier: Sequence[Floats]) -> tuple[Floats, Floats, list[Floats]]:
        """The lowest value, the highest value and the marks, at each point."""
        values = self._ends(earlier)
        low, high = np.array(-np.inf), np.array(np.inf)
        for bound, root, slope in zip(self.bounds, values[::2], values[1::2], strict=False):
            above, below = _whole_neighbours(root, bound.strict) if self.is_integer else (root, root)
            if slope.ndim:
                above, below = np.where(slope > 0, above, -np.inf), np.where(slope < 0, below, np.inf)
            if slope.ndim or slope > 0:
                low = np.fmax(low, above)
            if slope.ndim or slope < 0:
                high = np.fmin(high, below)
        return low, high, values[2 * len(self.bounds) :]


def _whole_neighbours(root: Floats, strict: bool) -> tuple[Floats, Floats]:
    return (np.floor(root) + 1, np.ceil(root) - 1) if strict else (np.ceil(root), np.floor(root))


def axes_for(variables: Sequence[Expr], formulas: Iterable[Expr], landmarks: Iterable[Expr]) -> list[Axis]:
    """An axis for each variable. A formula restricts its last variable, and a landmark's zeros mark it."""
    rank = {x: i for i, x in enumerate(variables)}
    axes = [Axis(x, rank) for x in variables]
    pending: list[dict[Expr, None]] = [{} for _ in axes]

    def place(exprs: Iterable[Expr]) -> None:
        for expr in exprs:
            if expr.variables and expr.size <= _MAX_SIZE and is_supported(expr):
                pending[max(rank[x] for x in expr.variables)][expr] = None

    place(formulas)
    place(landmarks)
    for axis, own in zip(reversed(axes), reversed(pending), strict=True):
        for expr in own:
            (axis.restrict if expr.is_formula else axis.mark_zeros)(expr)
        place(axis.implied())
    return axes
