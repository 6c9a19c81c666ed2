"""Which module a lemma belongs to, and where a check was written."""

from __future__ import annotations

import sys
from typing import Any

#: The global in which a module that is run for its lemmas collects them.
MADE = "__lemmas__"


def announce(lemma: object) -> tuple[str, int]:
    """Credit the lemma to the module that is being executed, whatever helper it called.

    Returns that module's file, and the innermost of its lines that is running.
    """
    frames: list[Any] = [sys._getframe(1)]
    while frames[-1].f_back and frames[-1].f_code.co_name != "<module>":
        frames.append(frames[-1].f_back)
    frames[-1].f_globals.get(MADE, {})[lemma] = None
    file = frames[-1].f_code.co_filename
    return file, next(frame.f_lineno for frame in frames if frame.f_code.co_filename == file)
