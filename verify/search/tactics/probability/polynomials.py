"""Random terms as combinations of monomials, with coefficients that a mean leaves alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import prod

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, add, call, zero
from verify.kernel import Rejected
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio, terms
from verify.kernel.rules.means import mean
from verify.kernel.rules.sums import LINEAR_IN_THE_FIRST, MULTILINEAR

from .steps import Time

IsConstant = Callable[[Expr], bool]
#: The coefficient of each monomial. A constant number has the monomial 1, and a constant vector itself.
Combination = dict[Expr, Ratio]


def is_deterministic(term: Expr) -> bool:
    return not term.is_random


@lru_cache(maxsize=1000)
def free_of(part: Expr) -> IsConstant:
    return lambda term: part not in term.walk()


class Expansion:
    """All of `exprs` are spelled alike, so equal monomials are the same expression."""

    def __init__(
        self, exprs: Iterable[Expr], is_constant: IsConstant = is_deterministic, given: Sequence[Expr] = ()
    ) -> None:
        self.algebra, self.is_constant = Algebra.of(given, exprs), is_constant

    def of(self, term: Expr) -> Combination:
        found: Combination = {}
        for monomial, coefficient in self._terms(term):
            found[monomial] = self.algebra.reduce(coefficient + found.get(monomial, 0))
        return {monomial: c for monomial, c in found.items() if c.constant != 0}

    def _terms(self, term: Expr) -> Iterator[tuple[Expr, Ratio]]:
        if not term.is_scalar:
            for direction, weight in self.algebra.combination(term):
                for monomial, coefficient in self._split(weight):
                    yield direction if monomial == ONE else Expr("mul", (monomial, direction)), coefficient
        elif term.op == "add":
            yield from (pair for part in term.args for pair in self._terms(part))
        elif term.op == "neg":
            yield from ((monomial, -c) for monomial, c in self._terms(term.args[0]))
        else:
            yield from self._split(self.algebra.normal(term))

    def _split(self, ratio: Ratio) -> Iterator[tuple[Expr, Ratio]]:
        algebra, one = self.algebra, self.algebra.one
        moving = {i for i in ratio.generators if not self.is_constant(algebra.atoms[i].expr)}
        if not moving:
            yield ONE, ratio
            return
        below = prod((f**-n for f, n in ratio.factors if n < 0 and moving & {*f.generators}), start=one)
        rest = Ratio(ratio.bottom) / below
        for powers, number in terms(ratio.top):
            monomial = [(i, 1 if algebra.atoms[i].expr.op == "indicator" else n) for i, n in powers]
            random = prod((algebra.gen(i) ** n for i, n in monomial if i in moving), start=one)
            fixed = prod((algebra.gen(i) ** n for i, n in monomial if i not in moving), start=one)
            yield algebra.expr(random / below), fixed * number / rest

    def written(self, term: Expr, put: Callable[[Expr], Expr] = lambda monomial: monomial) -> Expr:
        """The combination, with `put(m)` for each monomial that is not constant."""
        parts = [
            self.scaled(c, m if self.is_constant(m) else put(m)) if m != ONE else self.algebra.expr(c)
            for m, c in self.of(term).items()
        ]
        return Expr("add", tuple(parts)) if len(parts) > 1 else parts[0] if parts else zero(term.sort)

    def scaled(self, coefficient: Ratio, term: Expr) -> Expr:
        return term if coefficient.constant == 1 else Expr("mul", (self.algebra.expr(coefficient), term))

    def solved(self, term: Expr, basis: Sequence[Expr]) -> tuple[list[tuple[Expr, Expr]], Combination]:
        """Coefficients for some of `basis`, and what is left of `term` once they are taken away."""
        rows: list[tuple[Expr, Combination, Combination]] = []

        def reduced(row: Combination, uses: Combination) -> tuple[Combination, Combination]:
            for pivot, other, its in rows:
                if pivot in row:
                    scale = row[pivot] / other[pivot]
                    row, uses = _minus(row, other, scale), _minus(uses, its, scale)
            return row, uses

        for member in basis:
            row, uses = reduced(self.of(member), {member: self.algebra.one})
            pivots = [m for m, c in row.items() if not self.is_constant(m) and c.constant is not None]
            rows += [(max(pivots, key=lambda m: m.size), row, uses)] if pivots else []
        rest, uses = reduced(self.of(term), {})
        return [(self.algebra.expr(-c), member) for member, c in uses.items()], rest


def _minus(row: Combination, other: Combination, scale: Ratio) -> Combination:
    found = {m: other[m] * -scale + row.get(m, 0) if m in other else row[m] for m in (*row, *other)}
    return {m: c for m, c in found.items() if c.constant != 0}


@lru_cache(maxsize=20_000)
def monomials(term: Expr, is_constant: IsConstant = is_deterministic) -> tuple[Expr, ...]:
    """Those that are not constant."""
    with suppress(Rejected):
        return tuple(m for m in Expansion([term], is_constant).of(term) if not is_constant(m))
    return ()


@lru_cache(maxsize=20_000)
def affine(term: Expr, of: Expr, is_constant: IsConstant = is_deterministic) -> tuple[Expr, Expr] | None:
    """Constants a and b such that `term` is a*of + b."""
    with suppress(Rejected):
        expansion = Expansion([term, of], is_constant)
        mine, theirs = expansion.of(term), expansion.of(of)
        pivot = next((m for m in theirs if not is_constant(m)), None)
        if pivot in mine and pivot is not None and term.sort.widened == of.sort.widened:
            rest = _minus(mine, theirs, scale := mine[pivot] / theirs[pivot])
            if all(map(is_constant, rest)):
                parts = [expansion.algebra.expr(c) * m for m, c in rest.items()]
                return expansion.algebra.expr(scale), add(parts) if parts else zero(term.sort)
    return None


def split(term: Expr) -> tuple[Expr, Expr]:
    """The random part of a number, and the deterministic part."""
    expansion = Expansion([term])
    found = expansion.of(term)
    fixed = expansion.algebra.expr(found.pop(ONE)) if ONE in found else ZERO
    return add(expansion.scaled(c, m) for m, c in found.items()), fixed


def simplified(term: Expr) -> Expr:
    algebra = Algebra.of((), [term])
    return algebra.expr(algebra.normal(term))


def factors(monomial: Expr) -> list[Expr]:
    return [f for arg in monomial.args for f in factors(arg)] if monomial.op == "mul" else [monomial]


def pushed(term: Expr, time: Time, is_constant: IsConstant) -> Expr:
    """Its mean, taken inside sums and all else that is linear in one part."""
    if is_constant(term):
        return term
    moving = [n for n, arg in enumerate(term.args) if not is_constant(arg)]
    if term.op == "sum" and not any(end.is_random for end in term.args[2:]):
        return term.with_args((pushed(term.args[0], time, is_constant), *term.args[1:]))
    if (
        term.op == "add"
        or (term.op in MULTILINEAR and len(moving) == 1)
        or (term.op in LINEAR_IN_THE_FIRST and moving == [0])
    ):
        return term.with_args(pushed(arg, time, is_constant) for arg in term.args)
    return call("prob", *term.args) if term.op == "indicator" and not time else mean(term, time)
