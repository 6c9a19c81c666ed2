"""Rational functions of atoms, and what is known about their signs.

An atom is a variable or a function application, and stands for its value at a point where the hypotheses
hold. Every Ratio made here has a nonzero denominator at that point.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import gcd, lcm

from flint import ctx, fmpq_mpoly_ctx

from verify.claims import Expr
from verify.claims.expr import add, call, mul, term

from . import interval, signs
from .errors import OutOfBudget, Rejected
from .interval import WHOLE, Interval
from .ratio import Monomial, Polynomial, Ratio, Terms, terms
from .signs import ANY, NONZERO, Signs

PRECISIONS = (64, 256, 2048, 16384)


@dataclass(frozen=True)
class Atom:
    """`expr` is `op` of `args`. If `degree` is not 0, the atom to that power equals `reduced`."""

    op: str
    args: tuple[Ratio, ...]
    expr: Expr
    signs: Signs = ANY
    degree: int = 0
    reduced: Ratio | None = None


class Field:
    def __init__(self, capacity: int) -> None:
        self.ring = fmpq_mpoly_ctx.get(("a", capacity), "deglex")
        self.one = Ratio(self.ring.constant(1))
        self.atoms: list[Atom] = []
        self._generators: list[Ratio] = []
        self._reducible: list[int] = []
        self._by_key: dict[Hashable, Ratio] = {}
        #: For a Ratio r: numbers c, each with the signs that r - c can have.
        self._known: dict[Ratio, list[tuple[Fraction, Signs]]] = defaultdict(list)
        self._signs: dict[Ratio, Signs] = {}
        self._ranges: dict[int, Interval] = {}

    def number(self, value: Fraction | int) -> Ratio:
        return self.one.like(value)

    def gen(self, index: int) -> Ratio:
        return self._generators[index]

    def atom(self, key: Hashable, atom: Atom) -> Ratio:
        """The generator for `key`. Equal keys must mean equal values."""
        if key not in self._by_key:
            if len(self.atoms) == self.ring.nvars():
                raise OutOfBudget("the expression has too many distinct parts")
            self._generators.append(Ratio.of_generator(self.ring, len(self.atoms)))
            self._by_key[key] = self._generators[-1]
            self._reducible += [len(self.atoms)] if atom.degree else []
            self.atoms.append(atom)
        return self._by_key[key]

    def atom_of(self, ratio: Ratio, op: str) -> Atom | None:
        """The atom that `ratio` is, if it is one with this operator."""
        index = ratio.generator
        return self.atoms[index] if index is not None and self.atoms[index].op == op else None

    def reduce(self, ratio: Ratio) -> Ratio:
        """The same value, with each root, abs and cos below the power at which it simplifies."""
        for index in reversed(self._reducible):
            atom = self.atoms[index]
            if (
                index in ratio.generators
                and max(ratio.top.degrees()[index], ratio.bottom.degrees()[index]) >= atom.degree
            ):
                ratio = self._reduce(ratio.top, index) / self._reduce(ratio.bottom, index)
        return ratio

    def _reduce(self, polynomial: Polynomial, index: int) -> Ratio:
        atom, digits = self.atoms[index], []
        assert atom.reduced is not None
        while not polynomial.is_zero():
            polynomial, digit = divmod(polynomial, self.ring.gen(index) ** atom.degree)
            digits.append(Ratio(digit))
        value = atom.reduced
        return reduce(lambda high, low: high * value + low, reversed(digits), self.number(0))

    def is_integer(self, ratio: Ratio) -> bool:
        whole = all(self.atoms[index].expr.is_integer for index in ratio.generators)
        return whole and ratio.bottom.is_one() and all(c.q == 1 for c in ratio.top.coeffs())

    # Back to expressions

    def expr(self, ratio: Ratio) -> Expr:
        """An expression with this value, defined wherever the atoms are and the denominator is not 0."""
        if ratio.bottom.is_one():
            return self._polynomial(ratio.top)
        coefficients = [*ratio.top.coeffs(), *ratio.bottom.coeffs()]
        scale = lcm(*(int(c.q) for c in coefficients))
        return self._polynomial(ratio.top * scale) / self._polynomial(ratio.bottom * scale)

    def _polynomial(self, polynomial: Polynomial) -> Expr:
        parts = sorted(terms(polynomial), key=lambda part: part[1] < 0)
        return add(self._term(monomial, coefficient) for monomial, coefficient in parts)

    def _term(self, monomial: Monomial, coefficient: Fraction) -> Expr:
        factors = [self._power(self.atoms[index], power) for index, power in monomial]
        size = mul([term(abs(coefficient.numerator)), *factors]) / coefficient.denominator
        return size if coefficient > 0 else -size

    def _power(self, atom: Atom, power: int) -> Expr:
        if power > 1 and atom.op == "exp":
            return call("exp", self.expr(atom.args[0] * power))
        if power > 1 and atom.op == "root":
            return atom.expr.args[0] ** Fraction(power, atom.degree)
        return atom.expr**power

    # Signs

    def learn(self, ratio: Ratio, allowed: Signs) -> None:
        """Record that `ratio` has one of these signs, and what follows for its factors."""
        if ratio.constant is not None:
            return
        found = [(ratio, allowed)]
        for factor, power in ratio.factors:
            others = [signs.raised(self.sign(f), n) for f, n in ratio.factors if f != factor]
            rest = signs.times(signs.of_number(ratio.leading), *others)
            fits = (s for s in ANY if signs.times(signs.raised(frozenset({s}), power), rest) & allowed)
            found.append((factor, frozenset(fits)))
        for known, possible in found:
            body, offset = _split_constant(known)
            self._known[body].append((offset, signs.times(possible, signs.of_number(known.leading))))
        self._signs.clear()
        self._ranges.clear()

    def sign(self, ratio: Ratio) -> Signs:
        """A set that holds the sign of `ratio`. It can be empty only if the hypotheses are contradictory."""
        if ratio.constant is not None:
            return signs.of_number(ratio.constant)
        if ratio not in self._signs:
            found = self._looked_up(ratio) & self._by_terms(ratio)
            if len(found) > 1 and [power for _, power in ratio.factors] != [1]:
                parts = [signs.raised(self.sign(factor), power) for factor, power in ratio.factors]
                found &= signs.times(signs.of_number(ratio.leading), *parts)
            if len(found) > 1:
                found &= self._by_range(ratio)
            self._signs[ratio] = found
        return self._signs[ratio]

    def _looked_up(self, ratio: Ratio) -> Signs:
        body, offset = _split_constant(ratio)
        found = ANY
        for value, possible in self._known.get(body, ()):
            found &= signs.total([possible, signs.of_number(value - offset)])
        return signs.times(found, signs.of_number(ratio.leading))

    def _by_terms(self, ratio: Ratio) -> Signs:
        if ratio.generator is not None:
            return self.atoms[ratio.generator].signs
        if len(ratio.generators) == 1 and ratio.top.total_degree() == 2 and ratio.bottom.is_one():
            c, b, a = (dict(ratio.terms[0]).get(((ratio.generators[0], n),) * (n > 0), 0) for n in range(3))
            if b * b < 4 * a * c:
                return signs.of_number(ratio.leading)
        known = {index: self.sign(self.gen(index)) for index in ratio.generators}

        def summed(polynomial: Terms) -> Signs:
            kinds = {(tuple((i, 2 - n % 2) for i, n in m), c > 0) for m, c in polynomial}
            return signs.total(
                signs.times(frozenset({1 if up else -1}), *(signs.raised(known[i], n) for i, n in monomial))
                for monomial, up in kinds
            )

        return signs.times(summed(ratio.terms[0]), summed(ratio.terms[1]) & NONZERO)

    def _by_range(self, ratio: Ratio) -> Signs:
        if not any(self.atoms[index].expr.variables for index in ratio.generators):
            return closed_signs(self.expr(ratio))
        return self.range(ratio).signs

    def range(self, ratio: Ratio) -> Interval:
        """An interval that holds `ratio`."""
        top = self._polynomial_range(ratio.terms[0])
        if ratio.bottom.is_one():
            return top
        quotient: Interval = interval.OPERATIONS["div"](top, self._polynomial_range(ratio.terms[1]))
        return quotient

    def _polynomial_range(self, polynomial: Terms) -> Interval:
        total = interval.around(interval.ball(Fraction(0)))
        for monomial, coefficient in polynomial:
            ranges = ((self.atom_range(i), n) for i, n in monomial)
            powers = (base if n == 1 else interval.power(base, Fraction(n)) for base, n in ranges)
            total = interval.add(
                total, reduce(interval.mul, powers, interval.around(interval.ball(coefficient)))
            )
            if not (total.lo.is_finite() or total.hi.is_finite()):
                break
        return total

    def atom_range(self, index: int) -> Interval:
        if index not in self._ranges:
            atom = self.atoms[index]
            lo, hi = self._image(atom)
            for value, possible in [(Fraction(0), atom.signs), *self._known.get(self.gen(index), ())]:
                bound = interval.around(interval.ball(value))
                lo, hi = (
                    lo if -1 in possible else max(lo, bound.lo),
                    hi if 1 in possible else min(hi, bound.hi),
                )
            self._ranges[index] = Interval(lo, hi) if lo <= hi else WHOLE
        return self._ranges[index]

    def _image(self, atom: Atom) -> Interval:
        args = [self.range(arg) for arg in atom.args]
        if atom.op == "root":
            return interval.power(args[0], Fraction(1, atom.degree))
        if atom.op in ("min", "max"):
            return reduce(interval.OPERATIONS[atom.op], args)
        return interval.OPERATIONS[atom.op](*args) if atom.op in interval.OPERATIONS else WHOLE


@lru_cache(maxsize=10_000)
def _split_constant(ratio: Ratio) -> tuple[Ratio, Fraction]:
    """(body, c) such that `ratio` is its leading coefficient times (body - c)."""
    monic = ratio / ratio.leading
    if not monic.bottom.is_one() or ratio.terms[0][-1][0]:
        return monic, Fraction(0)
    constant = monic.top.coefficient(len(monic.top) - 1)
    return Ratio(monic.top - constant), Fraction(-int(constant.p), int(constant.q))


def closed_signs(expr: Expr, precisions: tuple[int, ...] = PRECISIONS) -> Signs:
    """The signs that a defined term without variables can have, by intervals at rising precision."""
    found = ANY
    for precision in precisions:
        with ctx.workprec(precision):
            try:
                found = interval.enclose(expr, {}).signs
            except Rejected:
                break
        if len(found) == 1:
            break
    return found


def common_unit(a: Fraction, b: Fraction) -> Fraction:
    """The largest number of which both are whole multiples."""
    return Fraction(gcd(a.numerator, b.numerator), lcm(a.denominator, b.denominator))
