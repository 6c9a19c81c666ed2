"""Sequences of unknowns: tables, or formulas where a claim reads infinitely many entries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from verify.claims import Expr
from verify.claims.expr import ZERO, call, compare, term, variable
from verify.claims.sorts import INTEGER, REAL, Sort
from verify.kernel import Rejected
from verify.kernel.models.arrays import entrywise, whole
from verify.kernel.models.maps import Map
from verify.kernel.models.recurrences import recurrences

if TYPE_CHECKING:
    from .sketch import Sketch, Unknown

#: An index that has gone to infinity.
FAR = variable("#far", "int")
_T = variable("t")
_TRENDS = ("geometric", "harmonic", "ending", "square", "alternating", "root", "linear")


def sequence(sketch: Sketch, sort: Sort, what: Unknown, is_random: bool) -> tuple[Map, dict[str, Any]]:
    """A new sequence, and its part of the witness."""
    table = Table(sketch, sort.parts[1], what, is_random)
    if what.family not in sketch.layout.endless or sort.parts[1].kind == "map":
        return table, table.data
    return Formula(sketch, table), table.data


class Table(Map):
    """Each entry is made when it is first read."""

    def __init__(self, sketch: Sketch, sort: Sort, what: Unknown, is_random: bool) -> None:
        super().__init__(self._at)
        self._sketch, self.sort, self.what, self.is_random = sketch, sort, what, is_random
        self._values: dict[int, Any] = {}
        self.data: dict[str, Any] = {}

    def entry(self, k: int) -> Any:
        if k not in self._values:
            what = self.what._replace(indices=(*self.what.indices, k))
            self._values[k], self.data[str(k)] = self._sketch.value(self.sort, what, self.is_random)
        return self._values[k]

    def _at(self, index: Expr) -> Any:
        if index.rational is not None:
            return self.entry(whole(index))
        sketch = self._sketch
        if not self.sort.is_linear or not {*index.variables} <= sketch.unknowns.keys():
            raise Rejected("the index is not known")
        sketch.require(call("and", compare(index, ">="), compare(index, "<", len(sketch.window))))
        return _by_cases(index, {k: self.entry(k) for k in sketch.window}, ZERO)


def _by_cases(index: Expr, listed: dict[int, Any], otherwise: Any) -> Any:
    for k, entry in listed.items():
        otherwise = entrywise(
            lambda a, b, k=k: call("piecewise", a, compare(index, "==", k), b), entry, otherwise
        )
    return otherwise


class Formula(Map):
    """A constant plus a multiple of a trend. One that is `ending` has a few free entries and no trend."""

    def __init__(self, sketch: Sketch, table: Table) -> None:
        super().__init__(self._at)
        self._sketch, shape, what, sort = sketch, sketch.layout, table.what, table.sort
        self._what = what
        usual = _TRENDS[(shape.variant + 2 * shape.length) % 4]
        self._trend = sketch.rng.choice(_TRENDS) if sketch.chooses(0.5) else usual
        if sort == INTEGER or not sort.is_linear or table.is_random:
            self._trend = "ending"
        has_start = self._trend == "ending" or (sketch.chooses(0.6) if shape.seed else shape.length % 3 == 2)
        self._start: Any
        self._start, start = sketch.value(sort, what, table.is_random) if has_start else (ZERO, ZERO)
        self._listed: dict[int, Any] = {}
        if self._trend == "ending":
            is_summed = not sketch.claim.ops.isdisjoint(("series", "seq_limit")) or not sort.is_linear
            self._listed = {k: table.entry(k) for k in range(0 if is_summed else min(shape.length, 5) + 2)}
            table.data |= {"at": _T, "is": start}
            return
        self._scale = sketch.array(sort, what, "scale")
        self._shift = term(sketch.rng.choice([1, 2, 2, 3]) if shape.seed else 1)
        if self._trend == "geometric":
            is_needed = recurrences(sketch.claim) or sketch.chooses(0.3)
            self._ratio = sketch.shared("ratio", lambda: self._unknown_ratio() if is_needed else term(1) / 2)
        table.data |= {"at": _T, "is": self._at(_T)}

    def _unknown_ratio(self) -> Expr:
        ratio: Expr = self._sketch.array(REAL, self._what._replace(family="ratio"))
        self._sketch.given += [compare(ratio, ">")] * ("seq_limit" in self._sketch.claim.ops)
        return ratio

    def _at(self, index: Expr) -> Any:
        if self._trend == "ending":
            if index.rational is not None:
                return self._listed.get(whole(index), self._start)
            return self._start if FAR in index.variables else _by_cases(index, self._listed, self._start)
        if FAR in index.variables and self._trend in ("geometric", "harmonic", "square", "root"):
            self._sketch.given += [compare(self._ratio, "<", 1)] if self._trend == "geometric" else []
            return entrywise(lambda start, _: start, self._start, self._scale)
        return entrywise(lambda start, scale: start + self._term(scale, index), self._start, self._scale)

    def _term(self, scale: Expr, t: Expr) -> Expr:
        if self._trend in ("geometric", "alternating"):
            return scale * (self._ratio if self._trend == "geometric" else term(-1)) ** t
        if self._trend == "linear":
            return scale * t
        shifted = t + self._shift
        return scale / {"harmonic": shifted, "square": shifted**2, "root": call("sqrt", shifted)}[self._trend]
