"""Imports while an author's code runs: its own files are found first by it alone, and never go stale."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from verify.running.discovery.places import KNOWN, holds_libraries

from .inputs import Recorder

#: What is added to the name of an author's package, such as `code`, if a library has that name.
ALIAS = "<own>"


class Imports:
    """A finder for `sys.meta_path`."""

    def __init__(self, folders: Sequence[Path], is_local: Callable[[str], bool], recorder: Recorder) -> None:
        self._folders = [str(folder) for folder in folders if not holds_libraries(folder)]
        self._is_local, self._recorder = is_local, recorder
        #: The author imported a library whose settings and whose reading of files we cannot see.
        self.is_foreign = False
        self._modules: dict[str, ModuleType] = {}

    @contextmanager
    def active(self) -> Iterator[None]:
        known = set(sys.modules)
        invalidate_caches()
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._modules = self._take_modules(known)

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name.partition(".")[0] in KNOWN:
            return None
        frame: Any = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(
            ("importlib", "_frozen_importlib")
        ):
            frame = frame.f_back
        is_authors = self._is_local(frame.f_code.co_filename) or frame.f_code.co_name == "unpickled"
        folders = path or ([*self._folders, *sys.path] if is_authors else sys.path)
        spec = PathFinder.find_spec(
            name.removesuffix(ALIAS), self._folders if name.endswith(ALIAS) else folders
        )
        if is_authors:
            self._note_absent(name.rpartition(".")[2], folders)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader) and self._is_local(spec.origin):
            spec.name, spec.loader = name, _Loader(name, spec.origin)
            self._recorder.file(spec.origin)
            return spec
        self.is_foreign |= is_authors and bool(spec and spec.origin)
        return spec if is_authors and spec and spec.origin else None

    def _note_absent(self, name: str, folders: Sequence[str]) -> None:
        """A file that appears later would change what the name means."""
        for folder in folders:
            if self._is_local(place := os.path.join(os.path.abspath(folder), name)):
                for candidate in (f"{place}.py", place, os.path.join(place, "__init__.py")):
                    self._recorder.file(candidate)

    def _take_modules(self, known: set[str]) -> dict[str, ModuleType]:
        """Remove the author's new modules from `sys.modules`: another folder may reuse their names.

        Libraries stay, and so do compiled modules, since neither can be loaded twice.
        """
        taken = {}
        for name in sys.modules.keys() - known:
            spec = getattr(sys.modules[name], "__spec__", None)
            if not spec or name.partition(".")[0] in KNOWN:
                continue
            if spec.has_location and self._is_local(spec.origin):
                self._recorder.file(spec.origin)
                if spec.origin.endswith(".py"):
                    taken[name] = sys.modules[name]
                else:
                    self.is_foreign = True
            elif not spec.origin and any(map(self._is_local, spec.submodule_search_locations or ())):
                taken[name] = sys.modules[name]
        for name in taken:
            del sys.modules[name]
        return taken


class _Loader(SourceFileLoader):
    """It neither writes bytecode nor reads it: that is stale after a second edit within one second."""

    def get_code(self, fullname: str) -> CodeType:
        return compiled(self.path, self.get_data(self.path))


@lru_cache(maxsize=1024)
def compiled(path: str, text: bytes) -> CodeType:
    return compile(text, path, "exec", dont_inherit=True)
