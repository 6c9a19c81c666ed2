"""The error for a lemma that is written wrongly."""

from collections.abc import Collection
from difflib import get_close_matches


class LemmaError(ValueError):
    """Bad input from a lemma's author. The message names the cause."""


def reject_unknown(found: Collection[str], known: Collection[str], what: str) -> None:
    """Raise LemmaError for the first name that is not known, and name the nearest that is."""
    for name in found:
        if name not in known:
            [nearest] = get_close_matches(name.lower()[:60], known, 1, cutoff=0)
            raise LemmaError(f"unknown {what} {name!r:.60}; the nearest known one is {nearest!r}")
