"""A sketch, ready to turn wishes for the unknowns into points that meet its hypotheses.

A wish is granted if the hypotheses allow it. Otherwise the unknown goes to the nearest bound, so an
infinite wish makes a hypothesis tight.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from verify.claims import Expr
from verify.claims.expr import term
from verify.kernel import Rejected, Witness, clock
from verify.kernel.evaluation import Evaluation

from ..counterexamples.floats import TINY, Floats
from ..numbers import simplified
from .floats import Program, Step, run
from .ordering import Limit, ordered
from .sketch import Sketch, filled_in
from .tape import Tape, bits

_MAX_VALUE_SIZE, _DIGITS = 6000, 12
#: The least relative failure that counts, if floats only round and if they estimate.
_DOUBTS = (1e-8, 5e-3)


class Batch(NamedTuple):
    """Points as columns, with a row for each free unknown."""

    values: Floats
    #: Wishes that give the same values, and that keep what is tight so when other values move.
    wishes: Floats
    #: How badly the hypotheses fail, or 0.
    fault: Floats
    #: The conclusion's. It is nan where that is undefined.
    slack: Floats


class Problem:
    def __init__(self, sketch: Sketch, pinned: Sequence[Expr] = ()) -> None:
        """The `pinned` variables of the claim come first, and are never solved for."""
        self._sketch, self.is_approximate = sketch, sketch.is_approximate
        tape = self._tape = Tape(sketch.unknowns)
        given, show = [tape.of(formula) for formula in sketch.given], tape.of(sketch.show)
        count, about = len(tape.unknowns), list(sketch.unknowns.values())
        noise = [sketch.rng.random() * sketch.chooses(0.3) for _ in about]

        fixed = {tape.of(sketch.of(v)): v for v in pinned}

        def bias(k: int) -> float:
            """Entries come last, the latest of all, and probabilities first."""
            if k in fixed:
                return np.inf
            rank = 1 if about[k].family == "probability" else 0 if about[k].indices else 0.5
            return rank + (count - k) / count / 4 + noise[k]

        self._limits, self._tests = ordered(tape, given, sketch.rng, bias)
        self._show = tape.resolved(show)
        self.about = [about[k] for k in self._limits]
        #: By their rows.
        self.pinned = {row: fixed[k] for row, k in enumerate(self._limits) if k in fixed}
        self._definitions = {k: tape.resolved(k) for k in bits(tape.defined)}
        parts = [n for limits in self._limits.values() for _, cs, roots in limits for n in (*cs, *roots)]
        self._program = Program(tape, [*self._tests, self._show, *parts, *self._definitions.values()])
        if self._show == tape.true or any(
            (self._program.cells[n] or 0) < 0 for n in self._tests if n >= count
        ):
            raise Rejected("this shape has no counterexample")
        rank = {k: place for place, k in enumerate(self._limits)}
        self._stages: dict[int, list[Step]] = defaultdict(list)
        for step in self._program.steps:
            rank[step[0]] = stage = max(rank.get(a, -1) for a in step[2])
            self._stages[stage].append(step)
        #: Roughly, how many operations on arrays a batch takes.
        self.size = (
            len(self._program.steps) + 6 * len(self._tests) + 3 * len(parts) + 2 * len(self._limits) + 50
        )

    def _cells(self, wishes: Floats) -> tuple[list[Any], Floats]:
        cells, kept = list(self._program.cells), wishes.copy()
        finite = np.where(np.isinf(wishes), np.sign(wishes), wishes)
        for place, (k, limits) in enumerate(self._limits.items()):
            is_integer = self._tape.unknowns[k].op == "int"
            if limits or is_integer:
                cells[k], kept[place] = _granted(wishes[place], finite[place], limits, cells, is_integer)
            else:
                cells[k] = kept[place] = finite[place]
            run(self._stages[place], cells)
        return cells, kept

    def batch(self, wishes: Floats) -> Batch:
        clock.seconds_left()
        cells, kept = self._cells(wishes)
        zeros = np.zeros(wishes.shape[1])
        values = np.array([cells[k] for k in self._limits]).reshape(wishes.shape)
        slacks = np.array([zeros, *(cells[n] + zeros for n in self._tests)])
        fault = np.where(slacks >= 0, 0, np.fmin(1e-3 - slacks, 1)).sum(axis=0)
        fault += ~np.isfinite(sum((cells[n] for n in self._definitions.values()), values.sum(axis=0)))
        slack = cells[self._show] + zeros
        return Batch(
            values,
            kept,
            fault,
            np.where((slack < 0) & (slack > -_DOUBTS[self.is_approximate]) & (slack < -9 * TINY), 0, slack),
        )

    def witness(self, wish: Floats, formulas: Mapping[int, Expr] = {}) -> Witness:
        """Exactly, with each unknown that is on a bound put on it, and `formulas` in their rows."""
        cells, _ = self._cells(wish[:, None])
        tape, evaluation, exact = self._tape, Evaluation(), dict[int, Expr]()

        def value(root: int) -> Expr:
            if root not in exact:
                op, *args = tape.nodes[root]
                node = (
                    term(args[0])
                    if op == "num"
                    else Expr(op, tuple(map(lazily if op == "piecewise" else value, args)))
                )
                exact[root] = node if node.is_formula or node.variables else evaluation.value(node)
                if exact[root].size > _MAX_VALUE_SIZE:
                    raise Rejected("the values are too long to write down")
            return exact[root]

        def lazily(n: int) -> Expr:
            try:
                return value(n)
            except Rejected:
                return term(1) / 0

        for place, (k, limits) in enumerate(self._limits.items()):
            x = float(cells[k][0])
            roots = (root for limit in limits if limit.relation != "<" for root in limit.roots)
            near = [root for root in roots if abs(np.ravel(cells[root])[0] - x) <= 1e-12 * abs(x) + 1e-15]
            is_on_it = near and tape.unknowns[k].op != "int"
            exact[k] = value(near[0]) if is_on_it else term(simplified(Fraction(x), _DIGITS))
            exact[k] = formulas.get(place, exact[k])
            for step in self._stages[place]:  # in order, which keeps the recursion shallow
                if step[0] in self._defining:
                    lazily(step[0])
        numbers = {x: value(self._definitions.get(k, k)) for k, x in enumerate(tape.unknowns)}
        return filled_in(self._sketch.data, numbers)

    @property
    def _defining(self) -> set[int]:
        return set(self._definitions.values())


def _granted(
    wish: Floats, finite: Floats, limits: list[Limit], cells: list[Any], is_integer: bool
) -> tuple[Floats, Floats]:
    """The value, and the wish to keep."""
    lows: dict[bool, Any] = {False: -np.inf, True: -np.inf}
    highs: dict[bool, Any] = {False: np.inf, True: np.inf}
    for relation, (_, b, a), roots in limits:
        is_strict, low, high = relation == "<", cells[roots[0]], cells[roots[-1]]
        if len(roots) == 1:
            slope = cells[b]
            if relation != "==":
                low, high = _where(slope > 0, low, -np.inf), _where(slope < 0, high, np.inf)
        else:
            side = np.minimum(np.maximum(wish, np.maximum(*lows.values())), np.minimum(*highs.values()))
            is_upper, is_inside = side >= (low + high) / 2, cells[a] < 0
            if relation == "==":
                low = high = np.where(is_upper, high, low)
            else:
                outside = np.where(is_upper, high, -np.inf), np.where(is_upper, np.inf, low)
                low, high = _where(is_inside, low, outside[0]), _where(is_inside, high, outside[1])
        if is_integer:
            low, high = (
                (np.floor(low) + 1, np.ceil(high) - 1) if is_strict else (np.ceil(low), np.floor(high))
            )
        is_strict &= not is_integer
        lows[is_strict], highs[is_strict] = np.fmax(lows[is_strict], low), np.fmin(highs[is_strict], high)
    low, high = np.maximum(*lows.values()), np.minimum(*highs.values())
    wish = np.where(np.where(wish < 0, low, high) == wish, finite, wish)
    value = np.minimum(np.maximum(np.round(wish) if is_integer else wish, low), high)
    is_tight = (wish < low) | (wish > high)
    if any(limit.relation == "<" for limit in limits):
        is_barred, step = (value <= lows[True]) | (value >= highs[True]), abs(finite) + (finite == 0)
        inside = np.where(
            high == np.inf,
            low + step,
            np.where(low == -np.inf, high - step, (low + step * high) / (1 + step)),
        )
        value, is_tight = np.where(is_barred, inside, value), is_tight & ~is_barred
    return value, np.where(is_tight, np.where(wish < low, -np.inf, np.inf), value)


def _where(test: Any, a: Any, b: Any) -> Any:
    return np.where(test, a, b) if test.ndim else a if test else b
