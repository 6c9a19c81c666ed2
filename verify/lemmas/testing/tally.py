"""Judge the comparisons made at one place in a test, and their control."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from flint import arb

from ..errors import LemmaError
from .comparisons import Comparison
from .precision import FLOAT_TOLERANCE, Number, as_array, number, shown

#: The control of an inequality moves its right side by this factor, or by this much if it is 0.
INEQUALITY_CONTROL = 1000
#: The control of an equation moves its right side by this share of its size.
EQUATION_CONTROL = 1e-3

_SIGNS = {"<": 1, "<=": 1, "==": 0, ">=": -1, ">": -1}


class Tally:
    """The instances so far: their least slack, and the least change of the right side that one rejects."""

    def __init__(self, op: str) -> None:
        if op not in _SIGNS:
            raise LemmaError(f"a test compares with one of {' '.join(_SIGNS)}, not {op!r:.20}")
        self.op, self.instances, self.skipped = op, 0, 0
        self.least: dict[str, Any] = {}
        self.largest_difference = arb(0)

    def add(self, comparison: Comparison) -> str:
        """Count the comparison's instances. Says why one fails, if one does."""
        (left, declared), (right, more) = as_array(comparison.left), as_array(comparison.right)
        given = np.asarray(comparison.given)
        if given.dtype != bool:
            raise LemmaError("in a test, 'given' is a truth value or an array of them")
        if len({side.shape for side in (left, right, given) if side.ndim}) > 1:
            raise LemmaError(
                f"the shapes differ: {left.shape}, {right.shape} and, for 'given', {given.shape}"
            )
        if comparison.vectors and self.op != "==":
            raise LemmaError("'vectors' goes with an equation")
        left, right, given = np.broadcast_arrays(left, right, given)
        floors = (
            _floors(left, right, given, comparison.vectors, bool(declared or more))[given]
            if self.op == "=="
            else None
        )
        left, right = left[given], right[given]
        self.instances, self.skipped = self.instances + left.size, self.skipped + given.size - left.size
        for n in _telling(left, right, _SIGNS[self.op], floors):
            a, b = number(left[n]), number(right[n])
            tolerance = max(a.tolerance, b.tolerance, declared, more)
            if not (
                self._ordered(a, b, tolerance) if floors is None else self._equal(a, b, tolerance, floors[n])
            ):
                advice = "" if floors is None or comparison.vectors else _advice(a, b, tolerance, right)
                return f"{shown(a.value, 17)} {self.op} {shown(b.value, 17)} fails{_cause(a, b)}{advice}"
        return ""

    def _equal(self, a: Number, b: Number, tolerance: float, floor: Any) -> bool:
        gap, size = arb(b.value - a.value), max(_size(a.value), _size(b.value), _size(floor))
        if not (_agree(gap, tolerance * size, size) and _finite(a, b)):
            return False
        scale = size if size > 0 else 1
        self.largest_difference = max(self.largest_difference, (abs(gap.mid()) / scale).mid())
        self._note("share", (abs(gap.mid()) + gap.rad() + tolerance * size) / scale)
        return True

    def _ordered(self, a: Number, b: Number, tolerance: float) -> bool:
        left, right, sign = arb(a.value), arb(b.value), _SIGNS[self.op]
        gap, size = arb(sign * (b.value - a.value)), max(abs(left).upper(), abs(right).upper())
        if not (_finite(a, b) and (gap > 0 or (len(self.op) == 2 and _agree(gap, tolerance * size, size)))):
            return False
        room = (abs(gap.mid()) + gap.rad() + tolerance * size).mid()
        self._note("slack", gap.mid() / size if gap > tolerance * size else arb(0))
        if right.is_zero():
            self._note("shift", room)
        elif left * right > 0:
            self._note("factor", room / min(abs(left).lower(), abs(right).lower()))
        return True

    def _note(self, key: str, value: Any) -> None:
        self.least[key] = min(self.least.get(key, value.mid()), value.mid())

    def slack(self) -> str:
        if self.op == "==" and self.largest_difference.is_zero():
            return "the sides are equal"
        if self.op == "==":
            return f"the sides differ by at most {shown(self.largest_difference)} of their size"
        return f"{shown(self.least['slack'])} of the larger side"

    def rejected(self) -> str:
        """The least change that an instance rejects, or "" if even the control passes."""
        for key, limit, words in self._controls():
            if key in self.least and self.least[key] < limit:
                change = self.least[key]
                return words.format(shown(change)) if change > 0 else "any change"
        return ""

    def _controls(self) -> Iterator[tuple[str, float, str]]:
        yield "share", EQUATION_CONTROL, "the right side moved by {} of its size"
        yield "factor", INEQUALITY_CONTROL - 1, "the bound tightened by a factor of 1 + {}"
        yield "shift", INEQUALITY_CONTROL, "the bound 0 moved by {}"


def _floors(
    left: np.ndarray, right: np.ndarray, given: np.ndarray, vectors: bool, solved: bool
) -> np.ndarray:
    """For each entry of an equation, the least size to which its tolerance is relative.

    An entry has its own size, and in a vector that of the largest coordinate. A 0 has no size, and a solver's
    error is not relative, so those entries borrow the size of the array, but never more than 1.
    """
    sizes = np.asarray(np.maximum(*(_sizes(np.where(given, side, 0)) for side in (left, right))))
    if vectors and sizes.ndim:
        return np.broadcast_to(sizes.max(axis=-1, keepdims=True, initial=0), sizes.shape)
    return np.where(solved | (left == 0) | (right == 0), min(sizes.max(initial=0), 1), 0)


def _size(value: Any) -> Any:
    return abs(arb(number(value).value)).upper()


def _sizes(array: np.ndarray) -> np.ndarray:
    if array.size and _is_float(array.ravel()):
        return np.abs(array.astype(float))
    return np.asarray(np.frompyfunc(_size, 1, 1)(array))


def _advice(a: Number, b: Number, tolerance: float, entries: np.ndarray) -> str:
    if not abs(arb(a.value - b.value)) <= tolerance * arb(_sizes(entries).max()):
        return ""
    return " (each entry has its own tolerance: if these are the coordinates of a vector, say vectors=True)"


def _agree(gap: arb, allowed: Any, size: Any) -> bool:
    """Whether the gap may be 0 up to rounding. A ball too wide to tell never agrees."""
    return bool(abs(gap).lower() <= allowed and gap.rad() <= FLOAT_TOLERANCE * size)


def _finite(*numbers: Number) -> bool:
    return all(arb(n.value).is_finite() for n in numbers)


def _cause(a: Number, b: Number) -> str:
    if not _finite(a, b):
        return ", as a value is not finite"
    gap = arb(a.value - b.value)
    return (
        ", as the balls are too wide to tell"
        if gap.rad() > 0 and gap.contains(0)
        else f" by {shown(abs(gap))}"
    )


def _telling(left: np.ndarray, right: np.ndarray, sign: int, floors: np.ndarray | None) -> list[int]:
    """The indices to judge: of a long array of floats only the extremes, and otherwise all."""
    if left.size < 64 or not (_is_float(left) and _is_float(right)):
        return list(range(left.size))
    a, b = left.astype(float), right.astype(float)
    with np.errstate(all="ignore"):
        gap, size = (sign * (b - a) if sign else -abs(b - a)), np.maximum(abs(a), abs(b))
        size = size if floors is None else np.maximum(size, floors.astype(float))
        relative = np.where(size > 0, gap / size, 0)
        alike = np.where(np.sign(a) * np.sign(b) > 0, relative, np.inf)
    scores = (np.isfinite(size), gap, -size, relative, alike, np.where(b == 0, gap, np.inf))
    return sorted({int(np.argmin(score)) for score in scores})


def _is_float(array: np.ndarray) -> bool:
    """Whether floats hold it exactly: it is made of them, or is one small number repeated."""
    if array.dtype.kind == "f":
        return True
    return type(array[0]) in (int, float) and abs(array[0]) < 2**53 and bool((array == array[0]).all())
