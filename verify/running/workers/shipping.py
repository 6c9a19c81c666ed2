"""Carry a lemma module to another machine, with the files beside it that it needs."""

from __future__ import annotations

import ast
import os
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from verify.running.discovery.code import Code
from verify.running.discovery.places import holds_libraries, import_folders, packages_above


def needs(module: Path) -> list[Path]:
    """The module, the local code that it imports, and the files that this code names.

    Nothing is run, and the libraries beside an installed lemma are left out.
    """
    depth, code = len(packages_above(module)), Code()
    own = module.parents[depth - 1] if depth and holds_libraries(import_folders(module)[-1]) else None
    files = [path for path in code.closure(module) if not own or path.is_relative_to(own)]
    named = (
        path.parent / name
        for path in files
        for node in ast.walk(code.tree(path) or ast.Module([], []))
        if isinstance(name := getattr(node, "value", None), str)
        and not PureWindowsPath(name).anchor
        and ".." not in name
    )
    return [*files, *filter(os.path.isfile, named)]


def pack(module: Path) -> dict[str, bytes]:
    """What the module `needs`, by absolute path. No other file leaves this machine."""
    files = {}
    for path in needs(module):
        with suppress(OSError):  # the import will say so
            files[os.path.normpath(path)] = path.read_bytes()
    return files


def unpack(files: dict[str, bytes], root: Path) -> None:
    """Put the files below `root` in the same layout, leaving those that are there already."""
    for name, content in files.items():
        if not (path := moved(name, root)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def moved(path: str, root: Path) -> Path:
    """The place below `root` of an absolute path, whichever system that comes from."""
    whole = PurePosixPath(path) if path.startswith("/") else PureWindowsPath(path)
    drive = "".join(filter(str.isalnum, whole.drive))
    return root.joinpath(drive, *whole.parts[1:])
