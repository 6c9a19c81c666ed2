"""Which files of a folder hold lemmas, and which were passed over. No user code runs here."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .code import Code
from .places import packages_above

SUFFIXES = (".py", ".toml", ".ipynb", ".tex")

_CLAIMS = re.compile(
    rb"""^[^#\w\n\[]*+(\[[^\w\n]*+claims?\b|claims?["']?\s*+=\s*+\[(\s|#.*+)*+\{)""", re.MULTILINE | re.I
)
_PAPER = re.compile(rb"^[ \t]*+\\begin\{document\}", re.MULTILINE)
_LIKE_A_CLAIM = re.compile(rb"^[ \t]*+show[ \t]*+=", re.MULTILINE)
_LIKE_A_LEMMA = re.compile(rb"Lemma\(|\.statement\(|\nlemma\w* *=.*\(")
#: A folder that holds one of these is an environment, full of other people's code.
_ENVIRONMENT = {"pyvenv.cfg", "conda-meta"}
_LIBRARIES = {"site-packages", "dist-packages", "node_modules", "__pycache__"}
_NAME_IT = "name it as a target to check it"


@dataclass
class Skipped:
    """The files that were neither checked nor imported by one that was."""

    files: set[Path] = field(default_factory=set)
    #: Why, for those that look like lemmas, and for what else the user may have expected to be checked.
    reasons: dict[Path, str] = field(default_factory=dict)
    #: The files that a lemma imports.
    helpers: set[Path] = field(default_factory=set)

    def add(self, path: Path, reason: str = "") -> None:
        self.files.add(path := Path(os.path.realpath(path)))
        if reason:
            self.reasons[path] = reason

    def add_module(self, module: Path, code: Code) -> None:
        """Take note of a module that is run."""
        self.helpers.update(code.closure(module)[1:])
        if line := code.guarded_line(module):
            self.reasons[module] = f"what it makes under __main__, on line {line}, is not checked"

    def settle(self, checked: set[Path]) -> None:
        """Leave out the helpers, and the files that another target named."""
        for path in self.files & (checked | self.helpers):
            self.files.remove(path)
            self.reasons.pop(path, None)


def walk(
    folder: Path, deep: bool = True, barred: str = "", suffixes: Sequence[str] = SUFFIXES
) -> Iterator[tuple[Path, str]]:
    """Each file that could hold lemmas, with the reason, if any, for which its place rules it out.

    A folder that cannot be read is given like a file.
    """
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: _reading_order(entry.name))
    except OSError as error:
        yield folder, f"it cannot be read: {error.strerror}"
        return
    for entry in entries:
        path, reason = folder / entry.name, barred
        if entry.name.startswith((".", "_")):
            reason = reason or f"the name {entry.name} begins with {entry.name[0]}; {_NAME_IT}"
        if os.path.isfile(path):
            if path.suffix.lower() in suffixes:
                yield path, reason
        elif deep and os.path.isdir(path) and not _is_foreign(path):
            if not entry.is_symlink():
                yield from walk(path, deep, reason, suffixes)
            elif not barred:
                yield from walk(path, False, f"{entry.name} is a link to a folder; {_NAME_IT}", suffixes)
        elif not reason and path.suffix.lower() in suffixes and not os.path.exists(path):
            yield path, "it cannot be reached"


def _is_foreign(folder: Path) -> bool:
    marked = any(os.path.exists(folder / name) for name in _ENVIRONMENT)
    return marked or folder.name.startswith(".") or folder.name in _LIBRARIES


def _reading_order(name: str) -> tuple[str, str]:
    """Lemma 9 comes before Lemma 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name), name


def lemma_files(folder: Path, skipped: Skipped, deep: bool = True) -> Iterator[Path]:
    """The claim files, and the modules that make lemmas. Unrelated scripts and settings are left alone."""
    found = list(walk(folder, deep))
    real = {path: Path(os.path.realpath(path)) for path, _ in found}
    home = Path(os.path.realpath(folder))
    code = Code(dict.fromkeys([*(path.parent for path in real.values()), home.parent]))
    near = code.importers(
        {path for path in (*real.values(), *_outside(home)) if path.suffix.lower() == ".py"}
    )
    for path, reason in found:
        suffix, module = path.suffix.lower(), real[path]
        text = code.text(module).replace(b"\0", b"").replace("\u00a0".encode(), b" ")
        if suffix == ".tex":
            if _PAPER.search(text) and not text.startswith(b"% Written by verify"):
                skipped.add(path, f"a paper is not checked as part of a folder; {_NAME_IT}")
            continue
        is_lemma = _CLAIMS.search(text) if suffix == ".toml" else module in near and code.makes_lemmas(module)
        if not reason and (is_lemma or not os.access(path, os.R_OK)):  # reading it will report the cause
            if module in near:
                skipped.add_module(module, code)
            yield path
        elif is_lemma or (_LIKE_A_CLAIM if suffix == ".toml" else _LIKE_A_LEMMA).search(text):
            skipped.add(path, reason or _why_not(module, module in near))
        elif module in near and code.guarded_line(module):
            skipped.add(path, reason or _why_not(module, True))
        else:
            skipped.add(path, "" if os.path.isfile(path) else reason)


def _outside(folder: Path) -> Iterator[Path]:
    """The files around a folder that its modules may well import: those of its package, or just above it."""
    depth = len(packages_above(folder / "_"))
    if depth > 1:
        yield from (path for path, _ in walk(folder.parents[depth - 2]))
    yield from (path for path, _ in walk([folder, *folder.parents][: max(depth, 1) + 1][-1], deep=False))


def _why_not(path: Path, leads_to_verify: bool) -> str:
    if path.suffix.lower() == ".ipynb":
        return "a notebook checks its own lemmas, with verify.run(lemma)"
    if path.suffix.lower() == ".toml":
        return "it has no line [[claim]]"
    if not leads_to_verify:
        return f"its imports do not lead to verify; {_NAME_IT}"
    return "importing it makes no lemma: make them at its top level, and not under __main__"
