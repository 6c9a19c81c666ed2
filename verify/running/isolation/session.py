"""One import of an author's code, with the state in which it left the process."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from verify.running.discovery.places import is_library

from . import process, state
from .imports import Imports
from .inputs import Inputs, Recorder
from .patches import Patches

_patches = Patches()


class Session:
    """Each entry after the first finds the process as the first left it, and the process keeps nothing."""

    def __init__(self, folders: Sequence[Path], seed: int, own: Path | None = None) -> None:
        """`folders` hold the author's files. `own`, a package or a file, is theirs even if installed."""
        self._folders, self._seed, self._own = folders, seed, own
        self.recorder = Recorder(self._is_local)
        self._imports = Imports(folders, self._is_local, self.recorder)
        self._state: state.State | None = None

    @property
    def inputs(self) -> Inputs | None:
        """What the code has read, if that is known."""
        return None if self.recorder.is_opaque or process.spoiled else dict(self.recorder.inputs)

    def _is_local(self, path: str) -> bool:
        return bool(self._own and f"{path}{os.sep}".startswith(f"{self._own}{os.sep}")) or not is_library(
            path
        )

    @contextmanager
    def settings(self) -> Iterator[None]:
        """Enough for work in which none of the author's code runs."""
        before = state.current()
        try:
            if self._state is None:
                state.seed(self._seed)
                sys.path += map(str, self._folders)
            else:
                state.restore(self._state)
            yield
            self._state = self._state or state.current()
        finally:
            state.restore(before)

    @contextmanager
    def entered(self) -> Iterator[None]:
        _patches.found()
        threads = threading.active_count()
        try:
            with self.settings(), self._imports.active(), self.recorder.recording():
                yield
        finally:
            if _patches.found() or threading.active_count() > threads:
                process.spoiled = "all"
            elif self._imports.is_foreign:
                process.spoiled = process.spoiled or "others"
