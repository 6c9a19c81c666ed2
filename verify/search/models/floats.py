"""Run a tape on arrays of floats. A formula's value is its slack relative to its sides, as a rule."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from verify.kernel import Rejected, clock
from verify.kernel.special import SPECIAL

from ..counterexamples.floats import OPERATIONS, TINY, Floats, number
from .tape import Tape

_NOISE, _SMALL = 1e-11, 1e-9
Step = tuple[int, Callable[..., Any], Sequence[int]]


def _slack(small: Any, large: Any) -> Any:
    """Sides that differ only by rounding are equal."""
    gap, size = large - small, abs(small) + abs(large)
    return gap * (abs(gap) > _NOISE * size + _NOISE / 1000) / (size + _SMALL)


def _against_its_terms(relation: Callable[..., Any], a: Any, b: Any) -> Any:
    """Compares 0 with `a + b`, whose terms show how large its rounding error can be."""
    return relation(-a, b)


def _in_doubles(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args: function(*map(np.float64, args))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **OPERATIONS,
    **{name: _in_doubles(OPERATIONS[name]) for name in SPECIAL},
    "normal_cdf": _in_doubles(lambda x: np.vectorize(math.erfc)(-x / math.sqrt(2)) / 2),
    "sqrt": lambda x: np.sqrt(x * (abs(x) > _NOISE / 100)),
    "sign": lambda x: np.sign(x * (abs(x) > _NOISE / 100)),
    "implies": lambda a, b: np.where(a >= 0, b, -a),
    "<=": _slack,
    "<": lambda a, b: _slack(a, b) - TINY,
    "==": lambda a, b: -abs(_slack(a, b)),
    "!=": lambda a, b: abs(_slack(a, b)) - TINY,
}


class Program:
    """Computes the `roots`. `cells` holds the constants, and has a place for every node."""

    def __init__(self, tape: Tape, roots: Iterable[int]) -> None:
        self.roots, self.steps = list(roots), list[Step]()
        self.cells: list[Any] = [None] * len(tape.nodes)
        for n in tape.below(self.roots):
            op, *args = tape.nodes[n]
            if op == "num":
                self.cells[n] = number(args[0])
            elif op != "var":
                self._add(tape, n, op, args)

    def _add(self, tape: Tape, n: int, op: str, args: list[int]) -> None:
        clock.seconds_left()
        if op not in _OPERATIONS:
            raise Rejected(f"floats cannot evaluate {op}")
        function = _OPERATIONS[op]
        if op in ("<", "<=", "==") and args[0] == tape.zero and tape.nodes[args[1]][0] == "add":
            function, args = partial(_against_its_terms, function), list(tape.nodes[args[1]][1:])
        if tape.degrees[n].any:
            self.steps.append((n, function, args))
        else:
            self.cells[n] = function(*[self.cells[a] for a in args])

    def at(self, points: Floats) -> list[Any]:
        """`points` has a row for each unknown."""
        cells = [*points, *self.cells[len(points) :]]
        run(self.steps, cells)
        return [cells[n] for n in self.roots]


def run(steps: Iterable[Step], cells: list[Any]) -> None:
    for n, function, args in steps:
        cells[n] = function(*[cells[a] for a in args])
