"""Carry a lemma module to another machine, with the files beside it that it needs."""

from __future__ import annotations

import ast
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from verify.running.discovery.places import holds_libraries, import_folders, packages_above


def pack(module: Path) -> dict[str, bytes]:
    """The module, the local code that it imports, and the files that this code names, by absolute path.

    Nothing is run, and no other file leaves this machine: not the libraries beside an installed lemma either.
    """
    packages = module.parents[: len(packages_above(module))]
    folders = import_folders(module)
    own = packages[-1] if packages and holds_libraries(folders[-1]) else None
    files: dict[str, bytes] = {}
    pending = [module, *(package / "__init__.py" for package in packages)]
    while pending:
        path = Path(os.path.normpath(pending.pop()))
        if str(path) not in files and os.path.isfile(path) and (not own or path.is_relative_to(own)):
            with suppress(OSError, SyntaxError, ValueError, RecursionError):  # the import will say so
                files[str(path)] = path.read_bytes()
                if path.suffix == ".py":
                    pending += _needs(path, ast.parse(files[str(path)]), folders)
    return files


def _needs(path: Path, code: ast.Module, folders: Sequence[Path]) -> Iterator[Path]:
    for node in ast.walk(code):
        match node:
            case ast.Import(names=names):
                yield from (file for name in names for file in _files_of(name.name, folders))
            case ast.ImportFrom(module=module, names=names, level=level):
                places = path.parents[level - 1 : level] if level else folders
                yield from (
                    file for name in names for file in _files_of(f"{module or ''}.{name.name}", places)
                )
            case ast.Constant(value=str(name)) if not os.path.isabs(name) and ".." not in name:
                yield path.parent / name


def _files_of(module: str, folders: Sequence[Path]) -> Iterator[Path]:
    """Where each part of a dotted name might be."""
    for place in folders:
        for part in filter(None, module.split(".")):
            yield from (place / f"{part}.py", place / part / "__init__.py")
            place = place / part


def unpack(files: dict[str, bytes], root: Path) -> None:
    """Put the files below `root` in the same layout, leaving those that are there already."""
    for name, content in files.items():
        if not (path := moved(name, root)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def moved(path: str, root: Path) -> Path:
    return root.joinpath(*Path(path).parts[1:])
