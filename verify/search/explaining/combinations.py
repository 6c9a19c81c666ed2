"""Write a conclusion as a sum of multiples of known relations. Least squares proposes, the kernel checks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import add
from typing import NamedTuple

import numpy as np
from flint import fmpq

from verify.claims import Expr
from verify.claims.expr import ONE
from verify.kernel import signs
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio, fraction
from verify.kernel.signs import NULL, POSITIVE, Signs

from .table import Table

#: The power of each atom in use.
Monomial = tuple[int, ...]
#: A monomial, and the sign that some column must give it.
Need = tuple[Monomial, int]
_COLUMNS_A_ROUND, _NEEDS_A_ROUND, _MAX_TERMS, _MAX_DEGREE = 70, 60, 200, 60


class Known(NamedTuple):
    """`scale` times `square` times the gaps of `formulas` is the polynomial `value`, which has these `signs`.

    A denied conclusion is known too, and `denies` says so. Its gap is not among `formulas`.
    """

    value: Ratio
    signs: Signs
    scale: Ratio
    formulas: tuple[Expr, ...] = ()
    square: Expr = ONE
    denies: bool = False

    def times(self, other: Known, algebra: Algebra) -> Known:
        return Known(
            algebra.reduce(self.value * other.value),
            signs.times(self.signs, other.signs),
            self.scale * other.scale,
            self.formulas + other.formulas,
            self.square * other.square,
            self.denies or other.denies,
        )


class _Column(NamedTuple):
    """One of the known polynomials, times a monomial and a sign."""

    known: int
    monomial: Monomial
    side: int


class Combinations:
    """Looks for multiples of `known`, none negative and one positive, whose sum is 0."""

    def __init__(self, algebra: Algebra, known: Sequence[Known]) -> None:
        fits = (
            k for k in known if len(k.value.top) <= _MAX_TERMS and k.value.top.total_degree() < _MAX_DEGREE
        )
        self._algebra = algebra
        self._known = [
            Known(algebra.one, POSITIVE, algebra.one),
            *(k for k in fits if k.value.bottom.is_one()),
        ]
        self._atoms = sorted({i for k in self._known for i in k.value.generators})
        self._one = (0,) * len(self._atoms)
        self._terms = [
            [(tuple([int(powers[i]) for i in self._atoms]), c) for powers, c in k.value.top.terms()]
            for k in self._known
        ]
        found = [algebra.sign(algebra.gen(i)) for i in self._atoms]
        self._sides = [signs.side(own) for own in found]
        self._may_be_zero = [0 in own for own in found]
        self._side: dict[Monomial, int] = {}
        self._tabulate()
        #: A measure of the time that it took, in about microseconds.
        self.work = 30 * len(self._powers)

    def _tabulate(self) -> None:
        """A row for each term of each polynomial, with the least and the most that may multiply it."""
        size, rows = len(self._atoms), [[m for m, _ in terms] for terms in self._terms]
        blocks = [np.array(row, dtype=np.int16).reshape(len(row), size) for row in rows]
        self._owner = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        self._powers = np.concatenate(blocks)
        self._upward = np.array([c > 0 for terms in self._terms for _, c in terms])
        self._is_equation = np.array([k.signs == NULL for k in self._known])[self._owner]
        degrees = np.array([self._algebra.atoms[i].degree for i in self._atoms], dtype=np.int16)
        highest = np.where(degrees, degrees - 1, self._powers.max(axis=0) + 1)
        self._least = np.where(np.array(self._may_be_zero, dtype=bool) | (degrees > 0), 0, -highest)
        self._most = (highest - np.array([block.max(axis=0, initial=0) for block in blocks]))[self._owner]

    def find(self, seeds: Sequence[Known], rounds: int) -> list[tuple[Known, Ratio]] | None:
        """Each with its multiplier. It starts from the terms of `seeds`, and follows what they leave over."""
        first = (k for k, known in enumerate(self._known) if any(known is seed for seed in seeds))
        columns = {column: self._left_by(column) for column in (_Column(k, self._one, 1) for k in first)}
        met: set[Need] = set()
        for _ in range(rounds):
            wanted = dict.fromkeys(need for needs in columns.values() for need in needs)
            newest = [need for need in wanted if need not in met][:_NEEDS_A_ROUND]
            met.update(newest)
            found = {
                column: self._left_by(column) for column in self._meeting(newest) if column not in columns
            }
            ranked = sorted(found, key=lambda column: sum(need not in wanted for need in found[column]))
            columns |= {column: found[column] for column in ranked[:_COLUMNS_A_ROUND]}
            if multipliers := self._solved(self._useful(columns)):
                return multipliers
            if not found:
                break
        return None

    def _side_of(self, monomial: Monomial) -> int:
        """1 if it is never negative, -1 if it is never positive, and otherwise 0."""
        if monomial not in self._side:
            side = 1
            for own, power in zip(self._sides, monomial, strict=True):
                side *= own if power % 2 else 1
            self._side[monomial] = side
        return self._side[monomial]

    def _entries(self, column: _Column) -> Iterator[tuple[Monomial, fmpq]]:
        for monomial, c in self._terms[column.known]:
            yield tuple(map(add, monomial, column.monomial)), c if column.side > 0 else -c

    def _left_by(self, column: _Column) -> list[Need]:
        """Its terms that no slack can cancel."""
        self.work += 5 * len(self._terms[column.known])
        needs = ((monomial, -1 if c > 0 else 1) for monomial, c in self._entries(column))
        return [need for need in needs if self._side_of(need[0]) != need[1]]

    def _meeting(self, needs: Sequence[Need]) -> Iterator[_Column]:
        """Those with the simplest multipliers."""
        if not needs:
            return
        sides = np.array(self._sides)
        shifts = (
            np.array([m for m, _ in needs], dtype=np.int16).reshape(len(needs), 1, len(sides)) - self._powers
        )
        self.work += 200 + shifts.size // 100
        need, row = np.nonzero(((shifts >= self._least) & (shifts <= self._most)).all(axis=2))
        shifts = shifts[need, row]
        side = np.array([side for _, side in needs])[need] * np.where(self._upward[row], 1, -1)
        fits = np.flatnonzero(self._is_equation[row] | (np.where(shifts % 2, sides, 1).prod(axis=1) == side))
        fits = fits[np.argsort(np.abs(shifts[fits]).sum(axis=1), kind="stable")[: 4 * _COLUMNS_A_ROUND]]
        rows = zip(self._owner[row[fits]].tolist(), shifts[fits].tolist(), side[fits].tolist(), strict=True)
        yield from dict.fromkeys(_Column(known, tuple(monomial), own) for known, monomial, own in rows)

    def _useful(self, columns: dict[_Column, list[Need]]) -> list[_Column]:
        """Less those with a term that no other cancels, and with a slack for each monomial with a sign."""
        offers = {column: [(m, 1 if c > 0 else -1) for m, c in self._entries(column)] for column in columns}
        self.work += 5 * sum(map(len, offers.values()))
        while True:
            offered = {offer for own in offers.values() for offer in own}
            if not (idle := [column for column in offers if not offered.issuperset(columns[column])]):
                break
            for column in idle:
                del offers[column]
        slacks = (_Column(0, m, -side) for m, side in sorted(offered) if self._side_of(m) == -side)
        return list(dict.fromkeys((*offers, *slacks)))

    def _is_strict(self, column: _Column) -> bool:
        vanishes = any(power and may for power, may in zip(column.monomial, self._may_be_zero, strict=True))
        return self._known[column.known].signs == POSITIVE and not vanishes

    def _solved(self, columns: Sequence[_Column]) -> list[tuple[Known, Ratio]] | None:
        if not any(map(self._is_strict, columns)):
            return None
        table = Table([(self._is_strict(column), self._entries(column)) for column in columns])
        self.work += 200 + table.size // 3
        values = table.cancelling()
        return self._gathered({columns[j]: fraction(c) for j, c in values.items()}) if values else None

    def _gathered(self, values: dict[_Column, Fraction]) -> list[tuple[Known, Ratio]]:
        totals: dict[int, Ratio] = {}
        for column, value in sorted(pair for pair in values.items() if pair[1]):
            part = self._algebra.number(value * column.side)
            for index, power in zip(self._atoms, column.monomial, strict=True):
                part *= self._algebra.gen(index) ** power
            totals[column.known] = totals[column.known] + part if column.known in totals else part
        return [(self._known[k], total) for k, total in totals.items() if total.constant != 0]
