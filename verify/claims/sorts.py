"""The sorts of terms, and the patterns in which an operator's signature is written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

#: The space of every vector that has no shape of its own. Any other space is named after its size.
MAIN = "_"


class Sort(NamedTuple):
    """A vector or a set has one of `spaces`, and a matrix two. A map has two `parts`: argument and value.

    A sequence is a map from the integers, and a map of several arguments has a map as its value.
    """

    kind: str
    spaces: tuple[str, ...] = ()
    parts: tuple[Sort, ...] = ()

    @property
    def is_scalar(self) -> bool:
        return self.kind in ("real", "integer")

    @property
    def is_linear(self) -> bool:
        """Whether its values can be added and scaled."""
        return self.kind in ("real", "integer", "vector", "matrix")

    @property
    def value(self) -> Sort:
        """What a map gives once it has all its arguments."""
        return self.parts[1].value if self.kind == "map" else self

    @property
    def widened(self) -> Sort:
        """With reals in place of integer values."""
        if self.kind == "map":
            return mapping(self.parts[:1], self.parts[1].widened)
        return REAL if self == INTEGER else self

    def moved(self, spaces: Mapping[str, str]) -> Sort:
        """The same sort in other spaces."""
        parts = tuple(part.moved(spaces) for part in self.parts)
        return Sort(self.kind, tuple(spaces.get(space, space) for space in self.spaces), parts)

    def __str__(self) -> str:
        details = (*self.spaces, *map(str, self.parts))
        return f"{self.kind}({', '.join(details)})" if {*details} - {MAIN} else self.kind


REAL, INTEGER, FORMULA = Sort("real"), Sort("integer"), Sort("formula")
VECTOR, MATRIX, SET = Sort("vector", (MAIN,)), Sort("matrix", (MAIN, MAIN)), Sort("set", (MAIN,))
#: Of `oo` and `-oo`; of a vector written as (a, b); and of a tree whose parts do not fit together.
INFINITE, TUPLE, ILL = Sort("infinite"), Sort("tuple"), Sort("ill")


def mapping(arguments: Sequence[Sort], value: Sort) -> Sort:
    for argument in reversed(arguments):
        value = Sort("map", (), (argument, value))
    return value


#: The kinds that each letter of a signature accepts. After `v`, `m` and `s` come letters for the spaces.
#: A capital stands for one sort throughout, `Y>r` is a map, and `+` repeats the pattern before it.
#: `i` is a number that counts, and `k`, `x` and `z` are bound variables.
LETTERS = {
    **dict.fromkeys("ri", ("real",)),
    **dict.fromkeys("XZz", ("real", "vector", "matrix")),
    "Y": ("real", "vector"),
    "e": ("real", "infinite"),
    "o": ("infinite",),
    "k": ("integer",),
    "x": ("real",),
    "p": ("formula",),
    "v": ("vector",),
    "m": ("matrix",),
    "s": ("set",),
    "t": ("tuple",),
}


def patterns(signature: str, count: int) -> list[str] | None:
    """The pattern of each of `count` arguments and then of the result, if it takes so many."""
    *wanted, result = signature.replace("->", "").split()
    if wanted and wanted[-1] == "+":
        wanted = wanted[:-1] + wanted[-2:-1] * (count - len(wanted) + 1)
    return [*wanted, result] if len(wanted) == count else None


def result(signature: str, sorts: Sequence[Sort]) -> Sort:
    """The sort that a signature such as "mab vb -> va" gives to these arguments, or ILL."""
    found: dict[str, Any] = {}
    wanted = patterns(signature, len(sorts))
    if not wanted or not all(_fits(*pair, found) for pair in zip(wanted, sorts, strict=False)):
        return ILL
    letter, spaces = wanted[-1][0], wanted[-1][1:]
    return found[letter] if letter.isupper() else Sort(LETTERS[letter][0], tuple(found[s] for s in spaces))


def _fits(pattern: str, sort: Sort, found: dict[str, Any]) -> bool:
    if ">" in pattern:
        fits = (_fits(*pair, found) for pair in zip(pattern.split(">"), sort.parts, strict=True))
        return sort.kind == "map" and sort.parts[0] != INTEGER and all(fits)
    letter, spaces = pattern[0], pattern[1:]
    sort = sort if letter in "kx" else sort.widened
    named = [(letter, sort)] if letter.isupper() else zip(spaces, sort.spaces, strict=False)
    return sort.kind in LETTERS[letter] and all(found.setdefault(key, it) == it for key, it in named)
