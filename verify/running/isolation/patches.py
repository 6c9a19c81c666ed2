"""Notice that code has replaced a function or a constant of a library. Only a new process undoes that."""

from __future__ import annotations

import operator
import sys
from itertools import filterfalse
from types import FunctionType
from typing import Any

from verify.running.discovery.places import KNOWN, is_library


class Patches:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._originals: list[tuple[dict[str, Any], list[str], list[Any]]] = []

    def found(self) -> bool:
        """Whether a module that an earlier call saw has changed, or a new one holds an author's function."""
        changed = any(
            any(map(operator.is_not, map(space.get, names), values))
            for space, names, values in self._originals
        )
        for name in list(filterfalse(self._seen.__contains__, sys.modules)):
            self._seen.add(name)
            if name.partition(".")[0] in KNOWN and name.count(".") <= 2 and not name.startswith("__"):
                space = getattr(sys.modules[name], "__dict__", {}) if "._" not in name else {}
                kept = {k: v for k, v in space.items() if k[0] != "_" and (callable(v) or type(v) is float)}
                self._originals.append((space, list(kept), list(kept.values())))
                files = {v.__code__.co_filename for v in kept.values() if type(v) is FunctionType}
                changed |= not all(map(is_library, files))
        return changed
