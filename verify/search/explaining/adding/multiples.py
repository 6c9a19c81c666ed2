"""Multiples of rows by monomials that add up to a contradiction with the denied conclusion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import fmpq

from verify.claims import Claim, Expr
from verify.claims.expr import FALSE, ZERO, add, mul
from verify.kernel.rules.arithmetic import gap_of

from ..relations import Certificate
from ..table import Table
from .rows import Fact, Row, implied, kinks, stated, triangles
from .signs import NONNEGATIVE, POSITIVE, UNKNOWN, Signs
from .sparse import SIZES, UNIT, Monomial, Sparse, atom_of, expanded, shifted, spellings_in, times, written

_ROUNDS, _COLUMNS, _SHORT = 3, 80, 3
#: The rows of the number 1 and of the denied conclusion.
_SLACK, _DENIAL = 0, 1


class _Column(NamedTuple):
    row: int
    monomial: Monomial
    side: int


class _Terms:
    """Each term of these rows, with its row and sign, and the places of those that have each atom."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.listed = [(n, own, c > 0) for n, row in enumerate(rows) for own, c in row.value.items()]
        self.places: dict[Expr, list[int]] = {}
        for place, (_, own, _) in enumerate(self.listed):
            for atom, _ in own:
                self.places.setdefault(atom, []).append(place)


class Sum(NamedTuple):
    certificate: Certificate
    facts: list[Fact]
    #: What the kernel needs beside the facts.
    reasons: set[Expr]


class Multiples:
    """Only the hypotheses that are `near` are multiplied by more than numbers."""

    def __init__(self, goal: Claim, near: Sequence[Expr]) -> None:
        self._formulas = formulas = (goal.show, *near)
        self._kinks = list(dict.fromkeys(kink for formula in formulas for kink in kinks(formula)))
        denied = {m: -c for m, c in expanded(gap_of(goal.show)[0]).items()} if goal.show != FALSE else {}
        rows = [Row({UNIT: fmpq(1)}, ">"), Row(denied, ">" if goal.show.op in ("<=", ">=") else ">=")]
        rows += (row for h in near for row in stated(h))
        self._latest = rows[_DENIAL + 1 :][-_SHORT:]
        rows += (row for kink in self._kinks for row in kink.rows(near))
        rows += {frozenset(row.value.items()): row for f in formulas for row in implied(f)}.values()
        rows += triangles(formulas)
        self._multiplied, close = len(rows), set(near)
        far = [h for h in goal.hypotheses if h not in close and stated(h)]
        rows += (row for h in far for row in stated(h))
        self._rows = [*rows, *(row for h in far if {"min", "max"} & h.ops for row in implied(h))]
        self._signs = Signs(self._rows, goal.show)

    def found(self) -> Sum | None:
        seeds = [self._rows[_DENIAL]]
        if not (weights := self._weights(seeds, _ROUNDS)):
            self._multiply()
            weights = self._weights([*seeds, *self._latest], _ROUNDS - 1)
        return self._sum(weights) if weights else None

    def conditions(self) -> Iterator[Expr]:
        """Those of the kinks whose own bounds point the wrong way."""
        rows = [self._rows[_DENIAL], *(row for row in self._rows[: self._multiplied] if row.sources)]
        for kink in (kink for kink in self._kinks if not kink.rows(self._formulas[1:])):
            wanted, term = kink.node.op != "min", (atom_of(kink.node), 1)
            terms = ((row.op, c) for row in rows for monomial, c in row.value.items() if term in monomial)
            if any(op == "==" or (c > 0) == wanted for op, c in terms):
                yield kink.condition

    def _multiply(self) -> None:
        """Add the products of short inequalities, other than mere signs, with the rest."""
        own = [row for row in self._rows[: self._multiplied] if row.sources and row.op != "=="]
        own = sorted((row for row in reversed(own) if len(row.value) > 1), key=lambda row: len(row.value))
        pairs = [(a, b) for n, a in enumerate(own) for b in own[n:] if len(a.value) <= _SHORT][:_COLUMNS]
        self._rows[self._multiplied : self._multiplied] = [a.times(b) for a, b in pairs]
        self._multiplied += len(pairs)

    def _value(self, column: _Column) -> Sparse:
        value = self._rows[column.row].value
        is_itself = column.side > 0 and not column.monomial
        return value if is_itself else times(value, {column.monomial: fmpq(column.side)})

    def _needs(self, value: Sparse) -> Iterator[tuple[Monomial, bool]]:
        """The terms that must cancel its own, each with whether it is positive."""
        return ((m, c < 0) for m, c in value.items() if c > 0 or self._signs.of(m) < NONNEGATIVE)

    def _weights(self, seeds: Sequence[Row], rounds: int) -> dict[_Column, fmpq] | None:
        """First with numbers alone. Each round then meets the terms that the last one left over."""
        sides = ((n, (1, -1)[: 1 + (row.op == "==")]) for n, row in enumerate(self._rows) if n and row.value)
        columns = {(c := _Column(n, UNIT, side)): self._value(c) for n, both in sides for side in both}
        newest, met, offers = [row.value for row in seeds], set[object](), self._squaring()
        terms = None
        while not (found := self._solved(columns)) and (rounds := rounds - 1) >= 0:
            terms = terms or _Terms(self._rows[: self._multiplied])
            needs = dict.fromkeys(need for value in newest for need in self._needs(value) if need not in met)
            met.update(needs)
            offered = dict.fromkeys(
                (*offers, *(column for need in needs for column in self._meeting(terms, *need)))
            )
            chosen = sorted(offered, key=lambda column: sum(abs(power) for _, power in column.monomial))
            more = {column: columns.get(column) or self._value(column) for column in chosen[:_COLUMNS]}
            if not more:
                break
            newest = list(more.values())
            columns |= more
        return found

    def _squaring(self) -> Iterator[_Column]:
        """A short relation between sizes, times each of its terms. No need leads there, as squares expand."""
        for n, row in enumerate(self._rows[: self._multiplied]):
            has_a_size = any(atom.op in SIZES for monomial in row.value for atom, _ in monomial)
            for monomial in row.value if has_a_size and not row.fact and len(row.value) <= _SHORT else ():
                if monomial and self._signs.of(monomial) >= NONNEGATIVE:
                    yield from (_Column(n, monomial, side) for side in (1, -1)[: 1 + (row.op == "==")])

    def _meeting(self, terms: _Terms, monomial: Monomial, is_positive: bool) -> Iterator[_Column]:
        """The multiples that have this term, with this sign."""
        for place in sorted({place for atom, _ in monomial for place in terms.places.get(atom, ())}):
            n, own, is_up = terms.listed[place]
            side, is_equation = 1 if is_up == is_positive else -1, self._rows[n].op == "=="
            if side > 0 or is_equation:
                multiplier = shifted(monomial, own, -1)
                if self._signs.of(multiplier) >= (UNKNOWN if is_equation else NONNEGATIVE):
                    yield _Column(n, multiplier, side)

    def _solved(self, columns: dict[_Column, Sparse]) -> dict[_Column, fmpq] | None:
        """Less the columns with a term that nothing cancels, and with a slack for each signed monomial."""
        needs = {column: set(self._needs(value)) for column, value in columns.items() if value}
        offers = {column: {(m, c > 0) for m, c in columns[column].items()} for column in needs}
        while True:
            offered = set[object]().union(*map(offers.__getitem__, needs))
            if not (idle := [column for column, own in needs.items() if not own <= offered]):
                break
            for column in idle:
                del needs[column]
        kept = {column: columns[column] for column in needs}
        negative = [m for value in kept.values() for m, c in value.items() if c < 0]
        kept |= {_Column(_SLACK, m, 1): {m: fmpq(1)} for m in negative if self._signs.of(m) >= NONNEGATIVE}
        is_strict = [self._rows[c.row].op == ">" and self._signs.of(c.monomial) == POSITIVE for c in kept]
        if not any(is_strict):
            return None
        table = Table([(strict, v.items()) for strict, v in zip(is_strict, kept.values(), strict=True)])
        order, weights = list(kept), table.cancelling() or {}
        return {order[j]: weights[j] for j in sorted(weights) if weights[j]}

    def _sum(self, found: dict[_Column, fmpq]) -> Sum:
        rows = {column.row: self._rows[column.row] for column in found}
        sources = [h for row in rows.values() for h in row.sources]
        spellings, weights = spellings_in([*self._formulas, *sources]), dict[int, list[Expr]]()
        unit = next((c for column, c in found.items() if column.row == _DENIAL), 1)
        for (n, monomial, side), c in found.items():
            weights.setdefault(n, []).append(written(monomial, c * side / unit, spellings))
        parts = [
            (mul([add(weights[n]), *filter(None, [row.square])]), row.relations)
            for n, row in rows.items()
            if n == _SLACK or row.relations or row.square
        ]
        return Sum(
            (add(weights.get(_DENIAL, [ZERO])), tuple(sorted(parts, key=lambda part: not part[1]))),
            [row.fact for row in rows.values() if row.fact],
            {*sources, *self._signs.reasons([column.monomial for column in found])},
        )
