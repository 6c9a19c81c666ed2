"""How a variable's name is typeset: `gamma_hat_1` is a γ with a hat and the subscript 1."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

#: TeX's name for each Greek letter that cannot be taken for a Latin one.
GREEK = dict(
    zip(
        "αβγδεϵζηθϑικλμνξπϖρϱσςτυφϕχψωΓΔΘΛΞΠΣΦΨΩℓ",
        """alpha beta gamma delta varepsilon epsilon zeta eta theta vartheta iota kappa lambda mu nu xi
        pi varpi rho varrho sigma varsigma tau upsilon varphi phi chi psi omega
        Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell""".split(),  # noqa: SIM905
        strict=True,
    )
)
_LETTERS = {name: letter for letter, name in GREEK.items()} | (
    {"epsilon": "ε", "eps": "ε", "phi": "φ", "lam": "λ"}
)
_ACCENTS = {"hat": "hat", "bar": "bar", "tilde": "tilde", "\u0302": "hat", "\u0304": "bar", "\u0303": "tilde"}
_MARKS = {"star": "⋆", "prime": "′", "plus": "+", "minus": "−"}
_PART = rf"(?:[A-Za-z]+|[{''.join(GREEK)}])"
_NAME = re.compile(rf"({_PART})([\u0302-\u0304]?)([0-9]*)((?:_(?:[A-Za-z0-9]+|{_PART}))*)")


class Symbol(NamedTuple):
    """A letter or a word with its decorations. A `literal` one is shown exactly as it was typed."""

    base: str
    accent: str = ""
    subscripts: tuple[str, ...] = ()
    mark: str = ""
    literal: bool = False


@lru_cache(maxsize=4096)
def symbol(name: str) -> Symbol:
    """The usual way to write `name`, whatever other names there are."""
    match = _NAME.fullmatch(unicodedata.normalize("NFD", name))
    if not match:
        return Symbol(name, literal=True)
    base, accent, mark = _LETTERS.get(match[1], match[1]), _ACCENTS.get(match[2], ""), ""
    subscripts = [match[3]] if match[3] else []
    for part in match[4].split("_")[1:]:
        if part in _ACCENTS and not accent:
            accent = _ACCENTS[part]
        elif part in _MARKS and not mark:
            mark = _MARKS[part]
        else:
            subscripts.append(_LETTERS.get(part, part))
    return Symbol(base, accent, tuple(subscripts), mark)


def clashing(names: Iterable[str]) -> frozenset[str]:
    """The names that must be shown as typed, so that no two look alike: `x1` where there is also `x_1`."""
    owners: dict[Symbol, str] = {}
    longest_first = sorted(set(names), key=lambda name: (-len(name), name))
    return frozenset(name for name in longest_first if owners.setdefault(symbol(name), name) != name)
