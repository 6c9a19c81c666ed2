"""The set of points that satisfy some hypotheses, described one coordinate at a time.

Equations define some coordinates in closed form. Each other coordinate has bounds and marks that depend
only on earlier ones, so that points can be built inside the set rather than found by luck.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import ZERO, add, all_of, call, compare, conjuncts, variable, variables_of
from verify.claims.program import Program, compile_program
from verify.claims.vectors import in_coordinates

from .floats import OPERATIONS, Floats, gap, is_supported
from .solving import coefficients, solutions

_INEQUALITIES = ("<", "<=", ">", ">=")
_MAX_SIZE = 400  # of a derived formula that is still worth solving
_MAX_IMPLIED = 6
_EQUATION_TOLERANCE = 1e-9


@dataclass
class Axis:
    """A free coordinate, with what the hypotheses say about it once the earlier ones are known."""

    variable: Expr
    earlier: list[Expr]
    #: Each is (root, slope, strict): the slope times (variable - root) is nonnegative, or positive.
    bounds: list[tuple[Expr, Expr, bool]] = field(default_factory=list)
    #: The other hypotheses, and the places where they may change their truth.
    tests: list[Expr] = field(default_factory=list)
    marks: list[Expr] = field(default_factory=list)

    @cached_property
    def _ends(self) -> Program:
        terms = [part for root, slope, _ in self.bounds for part in (root, slope)]
        return compile_program([*terms, *self.marks], self.earlier, OPERATIONS)

    @cached_property
    def slack(self) -> Program:
        return compile_program([all_of(self.tests)], [*self.earlier, self.variable], OPERATIONS)

    def range(self, earlier: Sequence[Floats]) -> tuple[Floats, Floats, list[Floats]]:
        """The lowest and highest values, and the marks, at each point."""
        values = self._ends(earlier)
        low, high = np.array(-np.inf), np.array(np.inf)
        for (_, _, strict), root, slope in zip(self.bounds, values[::2], values[1::2], strict=False):
            if self.variable.op == "int":
                above, below = (
                    (np.floor(root) + 1, np.ceil(root) - 1) if strict else (np.ceil(root), np.floor(root))
                )
            else:
                above = below = root
            if slope.ndim:
                above, below = np.where(slope > 0, above, -np.inf), np.where(slope < 0, below, np.inf)
            if slope.ndim or slope > 0:
                low = np.fmax(low, above)
            if slope.ndim or slope < 0:
                high = np.fmin(high, below)
        return low, high, values[2 * len(self.bounds) :]


class Space:
    """The points of `variables`, with vectors of the given dimension, that satisfy `given`."""

    def __init__(self, given: Sequence[Expr], variables: Sequence[Expr], dimension: int = 1) -> None:
        self.variables = tuple(dict.fromkeys((*variables_of(given), *variables)))
        self.entries = {
            v: [variable(f"{v.value}[{i}]") for i in range(dimension)]
            for v in self.variables
            if v.op == "vec"
        }
        self.coordinates = [x for v in self.variables for x in self.entries.get(v, [v])]
        stated = [part for formula in given for part in conjuncts(self.scalar(formula))]
        self.hypotheses = list(dict.fromkeys(filter(is_supported, stated)))
        #: Whether `hypotheses` is all that was given.
        self.complete = all(map(is_supported, stated))
        #: Terms in the free coordinates for the others, and the equations that they were taken from.
        self.definitions: dict[Expr, Expr] = {}
        self.solved: list[Expr] = []
        self._free = list(self.coordinates)
        self._extra: list[Expr] = []
        for equation in self.hypotheses:
            if equation.op == "==" and (self._use_sphere(equation) or self._use_equation(equation)):
                self.solved.append(equation)
        self.unsolved = [formula for formula in self.hypotheses if formula not in self.solved]
        self.axes = self._axes()
        self.free = [axis.variable for axis in self.axes]
        #: What a row of an array of points stands for.
        self.inputs = [*self.free, *self.definitions]

    def scalar(self, expr: Expr) -> Expr:
        return in_coordinates(expr, self.entries)

    # Equations

    def _define(self, values: dict[Expr, Expr]) -> None:
        self.definitions = {x: value.substitute(values) for x, value in self.definitions.items()} | values
        self._free = [x for x in self._free if x not in values]

    def _parameter(self, sort: str = "var") -> Expr:
        self._extra.append(variable(f"#{len(self._extra)}", sort))
        self._free.insert(0, self._extra[-1])
        return self._extra[-1]

    def _choice(self, options: Sequence[Expr]) -> Expr:
        """A term that is any of the options, by a new integer coordinate."""
        if len(options) == 1:
            return options[0]
        index = self._parameter("int")
        self.hypotheses += [compare(index, ">="), compare(index, "<", len(options))]
        branches = [part for i, option in enumerate(options) for part in (option, compare(index, "==", i))]
        return call("piecewise", *branches[:-1])

    def _use_sphere(self, equation: Expr) -> bool:
        """Put points on a sphere by stereographic projection, which keeps rational points rational."""
        for side, other in (equation.args, equation.args[::-1]):
            side, radius = (side.args[0], call("sqrt", other)) if _is_squared_root(side) else (side, None)
            squares = side.args[0] if side.op == "sqrt" else side
            radius = radius or (other if side.op == "sqrt" else call("sqrt", other))
            entries = [_squared_variable(part) for part in squares.args] if squares.op == "add" else []
            if entries and len(set(entries) & set(self._free) - set(other.variables)) == len(entries):
                radius = radius.substitute(self.definitions)
                if set(entries) & set(radius.variables):
                    continue
                ts = [self._parameter() for _ in entries[1:]]
                size = add(t**2 for t in ts)
                tops = [1 - size, *(2 * t for t in ts)]
                self._define({x: radius * top / (1 + size) for x, top in zip(entries, tops, strict=True)})
                return True
        return False

    def _use_equation(self, equation: Expr) -> bool:
        difference = gap(equation).substitute(self.definitions)
        if difference.size > 10 * _MAX_SIZE:
            return False
        unknowns = [x for x in reversed(difference.variables) if x.op == "var" or x in equation.args]
        options = [(x, roots) for x in unknowns if x in self._free and (roots := solutions(difference, x))]
        if not options:
            return False
        x, roots = min(options, key=lambda option: _awkwardness(option[0], option[1], equation))
        self._define({x: self._choice(roots)})
        return True

    # Inequalities

    def _axes(self) -> list[Axis]:
        axes = [Axis(x, self._free[:i]) for i, x in enumerate(self._free)]
        rank = {x: i for i, x in enumerate(self._free)}
        pending: list[list[Expr]] = [[] for _ in axes]

        def place(formulas: Iterable[Expr]) -> None:
            for formula in formulas:
                if formula.variables and formula.size <= _MAX_SIZE:
                    pending[max(rank[x] for x in formula.variables)].append(formula)

        formulas = [formula.substitute(self.definitions) for formula in self.unsolved]
        place(formulas)
        for expr in (*formulas, *self.definitions.values()):
            place(c for c in conditions(expr) if c.op in _INEQUALITIES)
        for axis, own in zip(reversed(axes), reversed(pending), strict=True):
            for formula in dict.fromkeys(own):
                _restrict(axis, formula)
            place(_implied(axis))
        return axes

    # Points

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
        for i, axis in enumerate(self.axes):
            points[i] = choose(i, axis, list(points[:i]))
        for i, row in enumerate(self._defined(list(points[: len(self.axes)])), len(self.axes)):
            points[i] = row
        return points

    def slack(self, points: Floats) -> Floats:
        """Nonnegative at the points that satisfy the hypotheses, as far as floats can tell."""
        slack, *sides = self._slacks(list(points))
        slack = slack + 0 * points.sum(axis=0)
        for left, right in zip(sides[::2], sides[1::2], strict=True):
            close = abs(left - right) <= _EQUATION_TOLERANCE * (1 + abs(left))
            slack = np.where(close, slack, np.nan)
        for x, row in zip(self.definitions, points[len(self.axes) :], strict=True):
            if x.op == "int":
                slack = np.where(row == np.round(row), slack, np.nan)
        return slack


def _is_squared_root(expr: Expr) -> bool:
    return expr.op == "pow" and expr.args[1].rational == 2 and expr.args[0].op == "sqrt"


def _squared_variable(expr: Expr) -> Expr | None:
    square = expr.args and (expr.op, expr.args[-1].rational or expr.args[-1]) in (
        ("pow", 2),
        ("mul", expr.args[0]),
    )
    return expr.args[0] if square and len(expr.args) == 2 and expr.args[0].op == "var" else None


def _awkwardness(x: Expr, roots: list[Expr], equation: Expr) -> tuple[bool, int, int]:
    irrational = roots[0].ops - {"num", "var", "int", "add", "neg", "mul", "div", "pow"}
    return x not in equation.args, len(roots) + 2 * len(irrational), "div" in roots[0].ops


def _restrict(axis: Axis, formula: Expr) -> None:
    x = axis.variable
    line = coefficients(gap(formula), x, 1) if formula.op in _INEQUALITIES else None
    if line and len(line) == 2:
        constant, slope = line
        root = ZERO if constant == ZERO else constant if slope.rational == -1 else -constant / slope
        axis.bounds.append((root, slope, formula.op in ("<", ">")))
        return
    axis.tests.append(formula)
    for node in formula.subterms:
        if node.op in (*_INEQUALITIES, "==") and x in node.variables:
            axis.marks += [root for root in solutions(gap(node), x) if root not in axis.marks]


def _implied(axis: Axis) -> list[Expr]:
    """What the earlier coordinates must satisfy to leave this one any room."""
    lows = [root for root, slope, _ in axis.bounds if (slope.rational or 0) > 0]
    highs = [root for root, slope, _ in axis.bounds if (slope.rational or 0) < 0]
    return [call("<=", low, high) for low in lows for high in highs][:_MAX_IMPLIED]
