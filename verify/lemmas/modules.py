"""Import a lemma module from anywhere on disk. It is ordinary Python, and runs as such."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from .errors import LemmaError
from .lemma import Lemma


class Loaded(NamedTuple):
    lemma: Lemma | None
    docstring: str


def packages_above(path: Path) -> list[str]:
    """The names of the packages that hold this file, outermost first."""
    inside = takewhile(lambda folder: (folder / "__init__.py").is_file(), path.parents)
    return [folder.name for folder in inside][::-1]


def import_folders(path: Path) -> list[Path]:
    """Where this file's own imports are found: its folder, and then the one above its packages."""
    return list(dict.fromkeys([path.parent, path.parents[len(packages_above(path))]]))


def holds_libraries(folder: Path) -> bool:
    """Whether pip installs into this folder."""
    return any(folder.glob("*.dist-info"))


@contextmanager
def beside(path: Path) -> Iterator[None]:
    """Let code import the files beside `path`, and then forget them: another folder may reuse their names.

    Installed libraries are kept, even if the lemma is installed among them: NumPy cannot be loaded twice.
    """
    near = import_folders(path)
    installed = list(filter(holds_libraries, near))
    folders = [folder for folder in near if folder not in installed]
    search_path, known = sys.path[:], set(sys.modules)
    sys.path[:] = [*map(str, folders), *search_path, *map(str, installed)]
    try:
        yield
    finally:
        sys.path[:] = search_path
        new = set(sys.modules) - known
        local = {name for name in new if "." not in name and _lies_in(sys.modules[name], folders)}
        for name in new:
            if name.partition(".")[0] in local:
                del sys.modules[name]


def _lies_in(module: ModuleType, folders: list[Path]) -> bool:
    spec = getattr(module, "__spec__", None)
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return any(Path(place).parent in folders for place in places)


def load(path: Path) -> Loaded:
    """Run the module, once for each version of its text. Call it within `beside(path)`."""
    return _execute(path, path.read_bytes())


@lru_cache(maxsize=256)
def _execute(path: Path, text: bytes) -> Loaded:
    module = ModuleType(".".join([*packages_above(path), f"<{path.stem}>"]))
    module.__file__, module.__package__ = str(path), ".".join(packages_above(path))
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    lemmas = {name: value for name, value in vars(module).items() if isinstance(value, Lemma)}
    own = {lemma for lemma in lemmas.values() if lemma.module == module.__name__}
    if len(own) > 1:
        raise LemmaError(f"the module makes {len(own)} lemmas; give each a file of its own")
    return Loaded(own.pop() if own else lemmas.get("lemma"), module.__doc__ or "")
