"""Import a lemma module from anywhere on disk. It is ordinary Python, and runs as such."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from verify.lemmas import Lemma
from verify.lemmas.origins import MADE

from .places import holds_libraries, import_folders, packages_above


class Loaded(NamedTuple):
    #: By name, which is "" for a module's only lemma.
    lemmas: dict[str, Lemma]
    docstring: str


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
    made = vars(module)[MADE] = {}
    exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    imported = vars(module).get("lemma")
    lemmas = list(made) or ([imported] if isinstance(imported, Lemma) else [])
    return Loaded({"": lemmas[0]} if len(lemmas) == 1 else named(lemmas), module.__doc__ or "")


def named(lemmas: list[Lemma]) -> dict[str, Lemma]:
    """Each under a name of its own that comes from its title: Lemma 2.1 is lemma_2_1."""
    names: dict[str, Lemma] = {}
    for lemma in lemmas:
        stem = "_".join(re.findall(r"\w+", str(lemma.title).lower())[:8]) or "lemma"
        names[next(name for n in count(1) if (name := f"{stem}-{n}" if n > 1 else stem) not in names)] = lemma
    return names
