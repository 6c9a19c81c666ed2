"""The files of a paper. Nothing outside the main file's folder is opened."""

from __future__ import annotations

import os
from pathlib import Path

from verify.claims.tex.tokens import TexError, Token, tokenize

#: The most bytes that a paper's files may hold together. A file counts each time that it is read.
MAX_BYTES = 4 * 2**20
_FIGURES = (".tikz", ".pgf", ".pdf_tex", ".pdf_t", ".pstex_t", ".eps_tex", ".bbl")
_FROM_TEX_ITSELF = ("glyphtounicode", "xy", "epsf")


class PastLimit(TexError):
    """Nothing more of the paper is read."""


class Files:
    def __init__(self, main: Path) -> None:
        self.folder = Path(os.path.realpath(main.parent))
        #: The text of each file that was read, by its path from the folder.
        self.texts: dict[str, str] = {}
        self.problems: list[TexError] = []
        self._left = MAX_BYTES

    def find(self, name: str, at: Token) -> str | None:
        """The file that `\\input{name}` means, or None if it holds no mathematics."""
        name = name.strip().strip('"')
        if name.endswith(_FIGURES) or name.removesuffix(".tex") in _FROM_TEX_ITSELF:
            return None
        for base in dict.fromkeys(("", os.path.dirname(at.file))):
            for ending in (".tex", ""):
                if found := self._inside(os.path.join(base, name + ending), at):
                    return found
        raise TexError(at, f"the file {name!r} is missing, so it was left out")

    def style(self, name: str, at: Token) -> str | None:
        """The style file of that name, if it is the paper's own and has not been read."""
        try:
            found = self._inside(f"{name.strip()}.sty", at)
        except TexError:
            return None
        return None if found in self.texts else found

    def _inside(self, name: str, at: Token) -> str | None:
        if "\0" in name:
            return None
        path = Path(os.path.realpath(self.folder / name))
        if not path.is_relative_to(self.folder):
            raise TexError(at, f"{name!r} lies outside the main file's folder, so it was not read")
        return path.relative_to(self.folder).as_posix() if os.path.isfile(path) else None

    def tokens(self, name: str, at: Token) -> list[Token]:
        try:
            with open(self.folder / name, "rb") as file:
                data = file.read(self._left + 1)
        except OSError as error:
            raise TexError(at, f"{name} cannot be read: {error.strerror}") from None
        self._left -= max(len(data), 256)
        if self._left < 0:
            raise PastLimit(at, f"with {name} the source is larger than the limit of {MAX_BYTES >> 20} MiB")
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            text, place = (
                data.decode("utf-8-sig", "replace"),
                Token("", name, data.count(b"\n", 0, error.start) + 1),
            )
            if not name.endswith(".sty"):
                self.problems.append(TexError(place, "this line is not UTF-8; save the file as UTF-8"))
        self.texts[name] = text
        return list(tokenize(text, name, internal=name.endswith(".sty")))
