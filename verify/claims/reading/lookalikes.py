"""Names that a reader would take for one another."""

from __future__ import annotations

import unicodedata

from ..errors import ClaimError


def _skeleton(name: str) -> str:
    """One spelling for all the names that a reader would take for the same: ϵ, ε and epsilon."""

    def spelled(letter: str) -> str:
        match unicodedata.name(letter, "").replace("LAMDA", "LAMBDA").split():
            case ["GREEK", case, "LETTER", word]:
                return word.lower() if case == "SMALL" else word.title()
        return letter

    return name if name.isascii() else "".join(map(spelled, unicodedata.normalize("NFKC", name)))


def reject_lookalikes(used: list[str], declared: list[str]) -> None:
    seen: dict[str, str] = {}
    for name in dict.fromkeys(used):
        if (other := seen.setdefault(_skeleton(name), name)) != name:
            raise ClaimError(f"{other} and {name} look alike but are two variables: use one spelling")
    undeclared = {key.lower(): name for key, name in seen.items() if name not in declared}
    for name in declared:
        if name not in used and (near := undeclared.get(_skeleton(name).lower())):
            raise ClaimError(f"{name} is declared but does not occur, while {near} does: use one spelling")
