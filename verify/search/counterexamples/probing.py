"""What floats say about terms under some hypotheses, corners included: signs, extremes and violations."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import add, call, compare, conjuncts
from verify.claims.program import Operations, compile_program

from ..terms import ORDERS, signed_summands
from .climbing import Chart, bounded_last
from .floats import TINY, TRACKING, Floats, Tracked, gap, is_supported, number, tracked
from .horizon import Horizon
from .space import Frame, Space, vector_count
from .sums import compile_with_sums, float_sum, outer_sums

_POINTS, _WALKERS, _BROOD, _ROUNDS = 900, 20, 14, 9
#: A sum is evaluated at a third as many points, and to so many terms.
_TERMS = 100
_REACH = 200.0
#: A difference counts if it is this many times its estimated rounding error.
_SAFETY = 50
_FOLDED = ("add", "mul", "min", "max")


def _may_underflow(operation: Callable[..., Tracked], *args: Any) -> Tracked:
    value, error = operation(*args)
    return value, error + TINY


_OPERATIONS: Operations = {
    **TRACKING,
    **{name: partial(_may_underflow, TRACKING[name]) for name in ("mul", "div", "power", "pow", "exp")},
}
_SUM = partial(float_sum, (_TERMS, 30 * _TERMS))


class Probe:
    """Points that satisfy a claim's hypotheses. Nothing that it says is rigorous.

    Those that a climb finds join them, so that a corner is not missed twice.
    """

    def __init__(self, claim: Claim, variables: Sequence[Expr]) -> None:
        self._frame = Frame(variables, min(vector_count(variables), 3))
        given = [self._frame.scalar(formula) for formula in claim.given]
        self._given = [f for f in given if f.op != "==" or f.args[0] != f.args[1]]
        sums = list(outer_sums(claim.show))
        short = (compare(node.args[3] - node.args[2], "<", _TERMS) for node in sums)
        given += [formula for formula in short if formula.variables]
        self._rng = np.random.default_rng(0)
        self._share = 3 if sums else 1
        with np.errstate(all="ignore"):
            self._chart = Chart(Space(given, bounded_last(given, self._frame.coordinates)), _REACH)
            blind = any(f.op != "==" or f.args[0] != f.args[1] for f in self._chart.space.ignored)
            self._keep(self._chart.scattered(self._rng, 0 if blind else _POINTS // self._share))
        self._lowest: dict[Expr, float] = {}

    def _keep(self, z: Floats) -> None:
        self._z, self.count = z, z.shape[1]
        self._failing: dict[Expr, bool] = {}
        self._sides: dict[Expr, int] = {}
        points = self._chart.points(z)
        # How far each coordinate is from 1, and from any short number that it is not.
        nearest = abs(points - np.round(4 * points) / 4)
        decades = np.maximum(*(abs(np.log10(size + (size == 0))) for size in (abs(points), nearest)))
        self._decades = dict(zip(self._chart.space.inputs, decades, strict=True))
        self._measured = dict(zip(self._chart.space.inputs, tracked(points), strict=True))

    @cached_property
    def _horizon(self) -> Horizon:
        inputs = self._chart.space.inputs
        plainest = np.argmin(sum(self._decades.values()))
        return Horizon(self._given, inputs, [float(self._measured[x][0][plainest]) for x in inputs])

    def can_evaluate(self, expr: Expr) -> bool:
        known = all(v in self._frame.variables for v in expr.variables)
        return known and is_supported(self._frame.scalar(expr) if "vec" in expr.ops else expr, "sum")

    def _measure(self, node: Expr) -> Tracked:
        if node not in self._measured:
            self._measured[node] = self._computed(node)
        return self._measured[node]

    def _computed(self, node: Expr) -> Tracked:
        if node.rational is not None:
            return number(node.rational), 2e-16 * abs(number(node.rational))
        if node.op in _FOLDED:
            return reduce(_OPERATIONS[node.op], map(self._measure, node.args))
        if node.op == "sum" or any(arg.is_vector for arg in node.args):
            inputs = (node := self._frame.scalar(node)).variables
            program = compile_with_sums([node], inputs, _OPERATIONS, _SUM)
        else:
            inputs = tuple(arg for arg in node.args if arg.rational is None)
            program = compile_program([node], inputs, _OPERATIONS)
        found: Tracked = program([*map(self._measure, inputs)])[0]
        return found

    def between(self, term: Expr) -> tuple[Floats, Floats]:
        """A lower and an upper estimate at each point; nan where floats cannot tell."""
        if not self.can_evaluate(term):
            return np.full(self.count, np.nan), np.full(self.count, np.nan)
        with np.errstate(all="ignore"):
            value, error = self._measure(term)
            margin = _SAFETY * error + 0 * value + np.zeros(self.count)
            return value - margin, value + margin

    def side(self, term: Expr) -> int:
        """1 if the term seems never to be negative, -1 if never positive, otherwise 0."""
        if term not in self._sides:
            low, high = self.between(term)
            never_negative, never_positive = not (high < 0).any(), not (low > 0).any()
            self._sides[term] = 0 if np.isnan(low).all() else 1 if never_negative else -never_positive
        return self._sides[term]

    def violates(self, formula: Expr) -> bool:
        """Whether it clearly fails at one of the points. A tie counts only where no coordinate is extreme."""
        parts = (part for f in (*conditions(formula), formula) for part in conjuncts(f))
        return self.count > 0 and any(map(self._fails, parts))

    def _fails(self, part: Expr) -> bool:
        if part not in self._failing:
            is_clear = (self.between(part)[1] < 0).any()
            slack = self._measured.get(part, [0])[0]
            if np.any(ties := slack == -TINY) and np.any(slack > 0):
                may_underflow = any(
                    n.op == "exp" or (n.op == "pow" and n.args[1].variables) for n in part.subterms
                )
                own = {*self._frame.scalar(part).variables}
                linked = (f.variables for f in self._given if f.op == "==" and own & {*f.variables})
                for x in own.union(*linked):
                    ties &= self._decades[x] < (1.3 if may_underflow else 3)
            is_slow = "log" in part.ops and bool(part.variables) and part.op in ORDERS
            self._failing[part] = bool(is_clear or np.any(ties) or (is_slow and self._horizon.violates(part)))
        return self._failing[part]

    def lowest(self, term: Expr, enough: float = -np.inf) -> float:
        """The least value that a climb finds: -inf if there seems to be none, nan if floats cannot tell."""
        if term not in self._lowest:
            with np.errstate(all="ignore"):
                self._lowest[term] = self._climbed(term, enough)
        return self._lowest[term]

    def _climbed(self, term: Expr, enough: float) -> float:
        high = np.nan_to_num(self.between(term)[1], nan=np.inf, posinf=np.inf)
        if not (np.isfinite(high).any() and len(self._z)):
            return float(high.min()) if np.isfinite(high).any() else np.nan
        program = compile_with_sums([self._frame.scalar(term)], self._chart.space.inputs, _OPERATIONS, _SUM)

        def score(points: Floats) -> Floats:
            value, error = program(tracked(points))[0]
            return np.zeros(points.shape[1]) + value + _SAFETY * error

        order, walkers = np.argsort(high)[: np.isfinite(high).sum()], _WALKERS // self._share
        starts = order[(np.linspace(0, 0.9, walkers) ** 4 * len(order)).astype(int)]
        z, ends = self._chart.climb(score, self._z[:, starts], self._rng, _ROUNDS, _BROOD, enough)
        best = z[:, [ends.argmin()]]
        if ends.min() < enough or (enough == -np.inf and ends.min() < high.min() - 0.01 * abs(high.min())):
            self._keep(np.hstack([self._z, best]))
        nearer = self._chart.scores(np.where(abs(best) > 4.5, best - 0.7 * np.sign(best), best), score)[0]
        drifts = enough == -np.inf and np.isfinite(nearer) and nearer - ends.min() > 0.04 * abs(nearer)
        return float(ends.min()) if not drifts else 0.0 if ends.min() >= 0 else -np.inf

    def survives(self, formula: Expr) -> bool:
        """Whether a climb finds no violation either."""
        if self.violates(formula):
            return False
        if formula.op not in ORDERS or not formula.variables:
            return True
        parts = signed_summands(gap(formula))
        scale = add(call("abs", part) for part in parts) if len(parts) > 1 else call("abs", parts[0]) + 1
        return not self.lowest(gap(formula) / scale, 0) < 0
