"""Write a term as a combination of monomials in one variable, with coefficients that are free of it.

A linear operator that binds that variable, such as a sum or an integral, then acts on the monomials alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from math import prod

from verify.claims import Expr
from verify.claims.expr import ONE, add, call, mul, term, zero
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio, terms
from verify.kernel.rules.sums import LINEAR_IN_THE_FIRST, MULTILINEAR

_MAX_SUMMANDS = 60
#: A monomial, and the vector or matrix that it scales, if any.
Monomial = tuple[Ratio, Expr | None]


def summands(expr: Expr) -> list[Expr]:
    """Terms that add up to it, with products multiplied out, and all else as it is written."""
    if expr.op == "add":
        return [part for arg in expr.args for part in summands(arg)]
    if expr.op == "neg":
        return [-part for part in summands(expr.args[0])]
    if expr.op == "div":
        return [expr.with_args((part, expr.args[1])) for part in summands(expr.args[0])]
    if expr.op == "mul" and prod(map(len, factors := [summands(arg) for arg in expr.args])) <= _MAX_SUMMANDS:
        return [mul(choice) for choice in product(*factors)]
    return [expr]


class Monomials:
    """For terms whose atoms `algebra` has read. `moves` says which atoms are not constants."""

    def __init__(self, algebra: Algebra, moves: Callable[[Expr], bool]) -> None:
        self.algebra, self.moves = algebra, moves
        #: How a monomial is to be written, where that is settled.
        self.spellings: dict[Monomial, Expr] = {}

    def moving(self, ratio: Ratio) -> set[int]:
        return {index for index in ratio.generators if self.moves(self.algebra.atoms[index].expr)}

    def of(self, expr: Expr) -> dict[Monomial, Ratio]:
        """Each monomial with its coefficient."""
        algebra, found = self.algebra, dict[Monomial, Ratio]()
        for part in summands(expr):
            for direction, ratio in (
                [(None, algebra.normal(part))] if part.is_scalar else algebra.combination(part)
            ):
                for monomial, coefficient in self._separated(algebra.reduce(ratio)):
                    found[monomial, direction] = coefficient + found.get((monomial, direction), 0)
        return {key: coefficient for key, coefficient in found.items() if coefficient.constant != 0}

    def _separated(self, ratio: Ratio) -> Iterator[tuple[Ratio, Ratio]]:
        one, gen = self.algebra.one, self.algebra.gen
        below = prod((f**n for f, n in Ratio(ratio.bottom).factors if self.moving(f)), start=one)
        for powers, number in terms(ratio.top):
            above = prod((gen(i) ** n for i, n in powers if self.moving(gen(i))), start=one)
            whole = prod((gen(i) ** n for i, n in powers), start=one * number) / Ratio(ratio.bottom)
            yield above / below, whole * below / above

    def written(self, ratio: Ratio) -> Expr:
        """With its factors in an order that does not depend on the algebra."""
        algebra = self.algebra
        parts = [
            (algebra.expr(f ** abs(n)) if f.generator is not None else algebra.expr(f) ** abs(n), n)
            for f, n in ratio.factors
        ]
        above, below = (sorted((part for part, n in parts if n * side > 0), key=str) for side in (1, -1))
        return mul([term(ratio.leading), *above]) / mul(below)

    def combined(self, expr: Expr, total: Callable[[Expr], Expr]) -> Expr:
        """What `total(expr)` is if `total` is linear. That factor is the last of each product."""
        parts = []
        for monomial, coefficient in self.of(expr).items():
            sign = 1 if coefficient.leading > 0 else -1
            size = mul([self.algebra.expr(coefficient * sign), self._total(monomial, total)])
            parts.append(size if sign > 0 else -size)
        return add(parts) if parts else zero(expr.sort)

    def _total(self, monomial: Monomial, total: Callable[[Expr], Expr]) -> Expr:
        scale, direction = monomial
        if direction is not None and not self.moves(direction):
            return call("mul", direction, self._total((scale, None), total))
        for index in scale.generators if direction is None else ():
            atom, rest = self.algebra.atoms[index], scale / self.algebra.gen(index)
            fixed = [v for v in atom.expr.args if not self.moves(v)]
            if atom.op == "dot" and len(fixed) == 1 and index not in rest.generators:
                other = next(v for v in atom.expr.args if v not in fixed)
                return call("dot", *fixed, self._total((rest, other), total))
        body = self.spellings.get(monomial) or mul([self.written(scale), direction or ONE])
        return self._pushed_in(body, total)

    def _pushed_in(self, body: Expr, total: Callable[[Expr], Expr]) -> Expr:
        """`trace(A*X[k])` has the total `trace(A*total(X[k]))`."""
        moving = [n for n, arg in enumerate(body.args) if self.moves(arg)]
        is_linear = body.op in MULTILINEAR or (body.op in LINEAR_IN_THE_FIRST and moving == [0])
        if len(moving) != 1 or not is_linear or body.op in ("mul", "div", "neg"):
            return total(body)
        return body.with_args(
            self._pushed_in(a, total) if n in moving else a for n, a in enumerate(body.args)
        )
