"""A bound on an algorithm's iterates, taken apart for the guesses at a potential."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, add, call, compare, mul
from verify.kernel import signs
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.rules.base import as_gap

from ...writing import written
from .calculus import split
from .parameters import AT_A_POINT
from .runs import Run


class Bound:
    """An inequality as a weighted sum that is not negative, with no denominator that grows with `n`."""

    def __init__(self, claim: Claim, run: Run, n: Expr) -> None:
        self._run, self.n = run, n
        parts = list(split(as_gap(claim.show)[0], run.moves))
        self._algebra = algebra = Algebra.of(claim.given, [claim.show, *(c for c, _ in parts)])
        weights = [algebra.normal(c if run.moves(part) else c * part) for c, part in parts]
        self._terms = [part if run.moves(part) else ONE for _, part in parts]
        below = {f: -k for w in weights for f, k in sorted(w.factors, key=lambda pair: -pair[1]) if k < 0}
        totals = [w for w, part in zip(weights, self._terms, strict=True) if part.op == "sum"]
        if totals:
            below = {f: -k for f, k in totals[0].factors}
        self.denominators = [f**k for f, k in below.items() if self._grows(f) and self._is_positive(f)]
        for factor in self.denominators:
            weights = [algebra.reduce(w * factor) for w in weights]
        self._weights = weights
        self.gap = self._total(range(len(parts)))

    def _grows(self, ratio: Ratio) -> bool:
        return self.n in self._algebra.expr(ratio).variables

    def _is_positive(self, ratio: Ratio) -> bool:
        return not self._algebra.sign(ratio) & signs.NEGATIVE or self._algebra.expr(ratio).op == "sum"

    def _total(self, chosen: range | list[int], unit: Ratio | int = 1) -> Expr:
        """With the terms that have one weight under it together."""
        groups: dict[Ratio, list[Expr]] = {}
        for i in chosen:
            weight = self._weights[i] / unit
            side = -1 if weight.constant != 0 and weight.leading < 0 else 1
            groups.setdefault(weight * side, []).append(self._terms[i] if side > 0 else -self._terms[i])
        return add(mul([written(self._algebra, weight), add(terms)]) for weight, terms in groups.items())

    @property
    def bounded(self) -> Expr:
        """The terms about points that change with `n`, on the smaller side."""
        moving = [i for i, part in enumerate(self._terms) if part != ONE and self._changes(i)]
        return self._total(moving, -1)

    def _changes(self, i: int) -> bool:
        return self.n in self._terms[i].variables or self._grows(self._weights[i])

    def with_leftovers(self, index: Expr) -> Iterator[Expr]:
        """That the bound has room for its own terms about the start, moved to `index`."""
        starting = [
            i for i, part in enumerate(self._terms) if self.n not in part.variables and self._starts(part)
        ]
        if not starting:
            return
        unit = self._weights[starting[0]]
        same = [
            i
            for i, part in enumerate(self._terms)
            if self.n not in part.variables and not self._grows(self._weights[i] / unit)
        ]
        x = self._starts(self._terms[starting[0]])[0]
        for chosen in dict.fromkeys(map(tuple, (same, [i for i in same if self._terms[i] != ONE], starting))):
            for y in self._run.alike_at_first(x):
                if self._grows(unit):  # a rate such as q**n, which the whole potential has
                    start = self._total(list(chosen), self._growing(unit))
                    others = self._total(
                        [i for i in range(len(self._terms)) if i not in chosen and self._terms[i] == ONE]
                    )
                    yield compare(
                        self._moved(start, x, y, index), "<=", add([self._total(list(chosen)), others])
                    )
                else:
                    yield compare(self.gap, ">=", self._moved(self._total(list(chosen)), x, y, index))

    def _growing(self, weight: Ratio) -> Ratio:
        found = self._algebra.one
        for factor, power in weight.factors:
            found *= factor**power if self._grows(factor) else 1
        return found

    def _starts(self, part: Expr) -> list[Expr]:
        nodes = (node for node in part.walk() if node.op == "index" and node.args[0] in self._run.iterates)
        return [node.args[0] for node in nodes if node.args[1].rational is not None]

    def _moved(self, expr: Expr, x: Expr, y: Expr, index: Expr, is_value: bool = False) -> Expr:
        """Outside a function's argument, `y` takes the place of `x`."""
        if expr.op == "index" and expr.args[0] in self._run.iterates and expr.args[1].rational is not None:
            head = y if expr.args[0] == x and not is_value else expr.args[0]
            return call("index", head, tidied(index + (int(expr.args[1].rational) - self._run.first)))
        return expr.with_args(
            self._moved(a, x, y, index, is_value or expr.op in AT_A_POINT) for a in expr.args
        )
