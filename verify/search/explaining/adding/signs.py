"""The signs of monomials, from the hypotheses that bound one atom."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verify.claims import Expr
from verify.claims.expr import compare

from .rows import Row
from .sparse import SIZES, UNIT, Monomial, Sparse, expanded

#: Each says more than the one before.
UNDEFINED, UNKNOWN, NONNEGATIVE, POSITIVE = range(-1, 3)
#: With the formulas from which the kernel sees it. One that is no hypothesis is soon proved.
Sign = tuple[int, tuple[Expr, ...]]


class Signs:
    def __init__(self, rows: Sequence[Row], show: Expr) -> None:
        """The sign that `show` states is not derived, since it would be its own reason."""
        self._show = show
        self._rows = [row for row in rows if row.sources and row.op != "=="]
        self._atoms: dict[Expr, Sign] = {}
        self._monomials: dict[Monomial, int] = {}
        for size in (1, 2, 2):
            for row in self._rows:
                if len(row.value) - (UNIT in row.value) <= size:
                    self._learn(row)

    def _learn(self, row: Row) -> None:
        """An atom is no less than the row's other terms, if those are not negative."""
        with suppress(ValueError):
            [[(atom, power)]] = (monomial for monomial, c in row.value.items() if c > 0)
            rest = {monomial: -c for monomial, c in row.value.items() if c < 0}
            found = self._of_a_sum(rest)[0] if power == 1 else UNKNOWN
            found = POSITIVE if found and row.op == ">" else found
            said, is_range = compare(atom, ">" if found == POSITIVE else ">="), rest.keys() <= {UNIT}
            if found > self.of_an_atom(atom)[0] and (
                is_range or (said != self._show and "sum" not in atom.ops)
            ):
                self._atoms[atom] = found, row.sources if is_range else (said,)
                self._monomials.clear()

    def _of_a_sum(self, value: Sparse) -> Sign:
        found = [self.of(monomial) if c > 0 else UNKNOWN for monomial, c in value.items()] or [NONNEGATIVE]
        return (max(found), self.reasons(list(value))) if min(found) > UNKNOWN else (UNKNOWN, ())

    def of_an_atom(self, atom: Expr) -> Sign:
        if atom in self._atoms:
            return self._atoms[atom]
        if atom.op == "pow":
            return self._of_a_sum(expanded(atom.args[0]))
        if atom.op == "add":
            same = (row.sources for row in self._rows if row.op == ">" and row.value == expanded(atom))
            return next(((POSITIVE, sources) for sources in same), None) or self._of_a_sum(expanded(atom))
        is_size = atom.op in SIZES or (atom.op == "dot" and atom.args[0] == atom.args[1])
        return POSITIVE if atom.op == "exp" else NONNEGATIVE if is_size else UNKNOWN, ()

    def of(self, monomial: Monomial) -> int:
        if monomial not in self._monomials:
            found = POSITIVE
            for atom, power in monomial:
                if (own := self.of_an_atom(atom)[0]) != POSITIVE:
                    found = min(found, UNDEFINED if power < 0 else own if power % 2 else NONNEGATIVE)
            self._monomials[monomial] = found
        return self._monomials[monomial]

    def reasons(self, monomials: Sequence[Monomial]) -> tuple[Expr, ...]:
        """In no particular order."""
        return tuple({h for monomial in monomials for atom, _ in monomial for h in self.of_an_atom(atom)[1]})
