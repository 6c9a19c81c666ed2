"""Commas that do not part two formulas: those inside a number, and those in `0 < a, b < 1`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .brackets import outermost
from .cleaning import is_letter
from .tokens import Token

#: The kinds of the tokens around such a list: a number, and then names between two signs of one direction.
_BETWEEN_BOUNDS = re.compile(r"(?:^|[,;])-?[\d.]+<(?:a[_^']*,)*a[_^']*!(?:a[_^']*,)*a[_^']*<")


def joins_digits(tokens: Sequence[Token], at: int) -> bool:
    around = [token.text for token in tokens[max(at - 1, 0) : at + 2]]
    return len(around) == 3 and around[1] == "," and (around[0] + around[2]).isdecimal()


def parts_thousands(tokens: Sequence[Token], at: int) -> bool:
    digits = "".join(token.text[0] for token in tokens[at + 1 : at + 5])
    return joins_digits(tokens, at) and bool(re.match(r"\d{3}(?!\d)", digits))


def lies_between_bounds(tokens: Sequence[Token], start: int, at: int, end: int) -> bool:
    """Whether the comma at `at` is that of `0 < a, b < 1`. In `0 < a, a < 1` it parts two formulas."""
    before, after = tokens[start:at], tokens[at + 1 : end]
    if not _BETWEEN_BOUNDS.search(f"{_kinds(before)}!{_kinds(after)}"):
        return False
    last = max(i for i, token in enumerate(before) if token.text in ("<", "\\le", ","))
    name = [token.text for token in before[last + 1 :]]
    following = [token.text for token in after[: len(name) + 1]]
    return following[:-1] != name or following[-1] in "_^'"


def _kinds(tokens: Sequence[Token]) -> str:
    """One character for each, without what scripts hold. Other brackets are no part of a name."""
    plain = [token.reading("?") if token.text in ("(", "[", ")", "]", "!") else token for token in tokens]
    signs = {"\\le": "<", "\\forall": ";", "\\text": ";", "\\\\": ";", "\\quad": ";", "&": ""}
    return "".join("a" if is_letter(t) else signs.get(t.text, t.text[0]) for t in outermost(plain))
