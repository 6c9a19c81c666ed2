"""Use up equations among the hypotheses by defining coordinates in closed form."""

from __future__ import annotations

from collections.abc import Sequence

from verify.claims import Expr
from verify.claims.expr import ONE, add, call, compare, variable

from ..solving import solutions
from .floats import gap

_MAX_SIZE = 4000
_RATIONAL = frozenset({"num", "var", "int", "add", "neg", "mul", "div", "pow"})


class Elimination:
    """Splits coordinates into `free` ones and `definitions` in terms of those.

    Choices between solutions, and places on spheres, become new free coordinates with their own `ranges`.
    """

    def __init__(self, coordinates: Sequence[Expr]) -> None:
        self.free = list(coordinates)
        self.definitions: dict[Expr, Expr] = {}
        self.ranges: list[Expr] = []
        self._parameters = 0

    def use(self, equation: Expr) -> bool:
        """Try to make the equation hold by a definition."""
        left, right = (side.substitute(self.definitions) for side in equation.args)
        if left.size + right.size > _MAX_SIZE:
            return False
        return self._use_sphere(left, right) or self._use_sphere(right, left) or self._solve(left, right)

    def _define(self, values: dict[Expr, Expr]) -> None:
        self.definitions = {x: value.substitute(values) for x, value in self.definitions.items()} | values
        self.free = [x for x in self.free if x not in values]

    def _parameter(self, sort: str) -> Expr:
        self._parameters += 1
        self.free.insert(0, variable(f"#{self._parameters}", sort))
        return self.free[0]

    def _any_of(self, options: Sequence[Expr]) -> Expr:
        if len(options) == 1:
            return options[0]
        index = self._parameter("int")
        self.ranges += [compare(index, ">="), compare(index, "<", len(options))]
        branches = [part for i, option in enumerate(options) for part in (option, compare(index, "==", i))]
        return call("piecewise", *branches[:-1])

    def _use_sphere(self, side: Expr, other: Expr) -> bool:
        """Stereographic projection, which takes rational points to rational points."""
        if side.op == "pow" and side.args[1].rational == 2 and side.args[0].op == "sqrt":
            side = side.args[0].args[0]
        squares, radius = (side.args[0], other) if side.op == "sqrt" else (side, call("sqrt", other))
        parts = squares.args if squares.op == "add" else [squares]
        entries = [part.args[0] for part in parts if _is_square_of_a_real(part)]
        if len(set(entries) - set(other.variables)) < max(len(parts), 2):
            return False
        slopes = [self._parameter("var") for _ in entries[1:]]
        size = add(t**2 for t in slopes)
        tops = [self._any_of([ONE, -ONE]) * (1 - size), *(2 * t for t in slopes)]
        self._define({x: radius * top / (1 + size) for x, top in zip(entries, tops, strict=True)})
        return True

    def _solve(self, left: Expr, right: Expr) -> bool:
        difference = gap(call("==", left, right))
        unknowns = [x for x in reversed(self.free) if x in difference.variables]
        options = [(x, roots) for x in unknowns if (roots := solutions(difference, x))]

        def awkwardness(option: tuple[Expr, list[Expr]]) -> tuple[bool, bool, int, bool]:
            x, roots = option
            alone, operators = x in (left, right), roots[0].ops
            needs_luck = x.op == "int" and not alone
            return needs_luck, not alone, len(roots) + 2 * len(operators - _RATIONAL), "div" in operators

        if options:
            x, roots = min(options, key=awkwardness)
            self._define({x: self._any_of(roots)})
        return bool(options)


def _is_square_of_a_real(expr: Expr) -> bool:
    if len(expr.args) != 2 or expr.args[0].op != "var":
        return False
    return (
        expr.args[1].rational == 2 if expr.op == "pow" else expr.op == "mul" and expr.args[0] == expr.args[1]
    )
