"""`verify new DIR --from PAPER.tex`."""

from __future__ import annotations

import os
import shlex
import sys
from pathlib import Path

from verify.papers.modules import modules
from verify.papers.reading import read_paper

from . import options, terminal
from .options import BadInput
from .terminal import counted, inline


def write_modules(main: Path, folder: Path) -> None:
    if not os.path.isfile(main):
        raise BadInput(f"{main} is not a file")
    paper = read_paper(main)
    problems = [f"{main.parent / error.token.file}:{error.token.line}: {error}" for error in paper.problems]
    if not (texts := modules(paper)):
        raise BadInput("\n".join(problems) or f"{main} has no theorem, lemma or other result")
    kept = [name for name in texts if os.path.lexists(folder / name)]
    with options.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name in (name for name in texts if name not in kept):
            with (folder / name).open("x", encoding="utf-8") as file:
                file.write(texts[name])
    lines = [*problems, *(f"{folder / name} already exists, and was left as it is" for name in kept)]
    written = counted(len(texts) - len(kept), "lemma module")
    lines.append(f"Wrote {written}. Check them with: verify run {shlex.quote(str(folder))}")
    terminal.show(map(inline, lines))
    sys.exit(2 if problems else 0)
