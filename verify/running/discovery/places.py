"""Where a module stands among packages and libraries."""

from __future__ import annotations

import os
import re
import sys
from functools import cache
from itertools import takewhile
from pathlib import Path

BUNDLED = "proofs_checks"
#: Modules that no file of an author's stands in for, and whose settings `isolation.state` knows.
KNOWN = sys.stdlib_module_names | {
    "verify",
    "cvxpy",
    "flint",
    "matplotlib",
    "mpmath",
    "numpy",
    "scipy",
    "sympy",
    "z3",
}

_SITE = re.compile(r"[/\\](site|dist)-packages([/\\]|$)")
_OURS_AND_PYTHONS = (Path(__file__).parents[2], Path(os.__file__).parent, Path(sys.base_prefix, "DLLs"))


def packages_above(path: Path) -> list[str]:
    """The names of the packages that hold this file, outermost first."""
    inside = takewhile(lambda folder: os.path.isfile(folder / "__init__.py"), path.parents)
    return [folder.name for folder in inside][::-1]


def import_folders(path: Path) -> list[Path]:
    """Where this file's own imports are found: its folder, and then the one above its packages."""
    return list(dict.fromkeys([path.parent, path.parents[len(packages_above(path))]]))


@cache
def holds_libraries(folder: Path) -> bool:
    """Whether pip installs into this folder."""
    return any(folder.glob("*.dist-info"))


def is_library(path: str, surely: bool = False) -> bool:
    """Whether a file is Python's, ours or an installed library's. Code with no file counts as theirs too.

    `surely` leaves out folders such as that of `pip install --target`, which may hold an author's files too.
    """
    return path.startswith(_libraries(() if surely else tuple(sys.path))) or bool(_SITE.search(path))


@cache
def _libraries(search_path: tuple[str, ...]) -> tuple[str, ...]:
    folders = [*_OURS_AND_PYTHONS, *filter(holds_libraries, map(Path, search_path))]
    return "<", *(os.path.join(folder, "") for folder in folders)


def shown(path: Path) -> str:
    """The path from the working folder, if that tells nothing of this machine; else from its package."""
    here, whole = Path.cwd(), Path(os.path.abspath(path))
    packages = packages_above(whole)
    if whole.is_relative_to(here) and is_project(here) and BUNDLED not in packages:
        return whole.relative_to(here).as_posix()
    return "/".join([*packages, whole.name])


def is_project(folder: Path) -> bool:
    """Whether paths from this folder leave out the user's name."""
    return folder not in Path(os.path.expanduser("~")).parents
