"""Where a module stands among packages and libraries."""

from __future__ import annotations

from itertools import takewhile
from pathlib import Path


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
