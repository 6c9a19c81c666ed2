"""Find lemmas on disk. No user code runs here."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from verify.lemmas.claim_files import read_claim_file
from verify.lemmas.errors import LemmaError
from verify.records import Place

from .code import Code
from .folders import Skipped, lemma_files
from .places import BUNDLED, packages_above, shown

_HEADER = re.compile(rb"[^#\w]*\[\[\W*claim\W*\]\]")
_BATCH = 20


class Sent(NamedTuple):
    """A lemma that was made in the caller's own process, with its working folder and `sys.path`."""

    pickled: bytes
    folder: str
    search_path: tuple[str, ...]


class Source(NamedTuple):
    """Where lemmas come from: a module at `path`, or the table of a `claim`, or a `problem` with either."""

    id: str
    path: str = ""
    claim: dict[str, Any] | None = None
    problem: str = ""
    #: It was found in a folder, and may turn out to be a helper file.
    optional: bool = False
    #: For a claim, what the ids of the modules beside its file begin with.
    beside: str = ""
    #: Of a module's several lemmas, the names of those that were asked for; none means all.
    only: tuple[str, ...] = ()
    sent: Sent | None = None
    #: `path` as a report may show it.
    shown: str = ""
    #: The line of its file on which a claim begins.
    line: int = 0
    #: Its file has so many claims that no time goes into repairs of the false ones.
    in_batch: bool = False

    @property
    def is_module(self) -> bool:
        return self.claim is None and not self.problem and not self.sent and not self.is_paper

    @property
    def is_paper(self) -> bool:
        return self.path.lower().endswith(".tex")

    @property
    def is_unreadable(self) -> bool:
        """Whether it stands for a whole file that could not be read, and so might hold any lemma."""
        return bool(self.problem) and self.id == Path(self.path).name

    @property
    def owner(self) -> str:
        """What tells its code from any other."""
        return hashlib.sha256(self.sent.pickled).hexdigest() if self.sent else self.path

    def place(self, line: int) -> Place | None:
        return Place(self.shown, line) if self.shown and line else None

    @property
    def folder(self) -> Path:
        return Path(self.path).absolute().parent

    @property
    def package(self) -> str:
        """What the ids of the modules beside it begin with."""
        return self.id.removesuffix(Path(self.path).stem) if self.is_module else self.beside


def find_sources(target: str | Path, skipped: Skipped | None = None) -> list[Source]:
    """The lemmas in a file or a folder. What cannot be read has a `problem`."""
    path = Path(target)
    if path.is_dir():
        files = lemma_files(path, skipped or Skipped())
        return [source for file in files for source in _in_file(file, path, optional=True)]
    if skipped and path.suffix.lower() == ".py":
        skipped.add_module(path.resolve(), Code())
    return _in_file(path, path.parent, optional=False)


def sources_beside(folder: Path, package: str) -> list[Source]:
    """Those directly in a folder whose modules' ids begin with `package`."""
    files = lemma_files(folder, Skipped(), deep=False)
    found = (source for file in files for source in _in_file(file, folder, optional=True))
    return [
        s._replace(id=package + Path(s.path).stem) if s.is_module else s._replace(beside=package)
        for s in found
    ]


def module_source(path: Path, name: str) -> Source | None:
    """The module at `path`, under this id, if it makes lemmas."""
    if not (os.path.isfile(path) and Code().makes_lemmas(path.resolve())):
        return None
    return Source(name, str(path.resolve()), optional=True, shown=shown(path))


def _in_file(path: Path, root: Path, *, optional: bool) -> list[Source]:
    folders = packages_above(path.resolve()) or list(path.relative_to(root).parts[:-1])
    package = ".".join([*folders, ""]).removeprefix(f"{BUNDLED}.")
    try:
        if path.suffix.lower() == ".toml":
            return _claims(path, package)
        if path.suffix.lower() == ".tex":
            return [Source(path.name, str(path), shown=shown(path))]
        if path.suffix.lower() != ".py":
            raise LemmaError(f"{path} is neither a lemma module (.py), a claim file (.toml) nor LaTeX (.tex)")
    except LemmaError as error:
        return [Source(path.name, str(path), problem=str(error), shown=shown(path))]
    return [Source(package + path.stem, str(path.resolve()), optional=optional, shown=shown(path))]


def _claims(path: Path, package: str) -> list[Source]:
    claims, name = list(read_claim_file(path)), shown(path)
    lines = [n for n, line in enumerate(path.read_bytes().split(b"\n"), 1) if _HEADER.match(line)]
    return [
        Source(
            e.id,
            str(path),
            e.table,
            e.problem,
            beside=package,
            shown=name,
            line=line,
            in_batch=len(claims) > _BATCH,
        )
        for e, line in zip(claims, lines if len(lines) == len(claims) else [1] * len(claims), strict=True)
    ]
