"""Which module a lemma belongs to."""

from __future__ import annotations

import sys
from typing import Any

#: The global in which a module that is run for its lemmas collects them.
MADE = "__lemmas__"


def announce(lemma: object) -> None:
    """Credit the lemma to the module that is being executed, whatever helper it called."""
    frame: Any = sys._getframe(1)
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    frame.f_globals.get(MADE, {})[lemma] = None
