"""`verify new`."""

from __future__ import annotations

import os
import shlex
import sys
from pathlib import Path

import click

from . import options, terminal
from .options import BadInput
from .terminal import counted, inline


@click.command()
@click.argument("path")
@click.option(
    "--from", "paper", metavar="PAPER.tex", help="Fill the folder PATH with a module for each result."
)
def new(path: str, paper: str | None) -> None:
    """Write a lemma module to start from. Never overwrites."""
    if paper is not None:
        _from_paper(Path(paper), Path(path))
        return
    if os.path.isdir(path) or path.endswith(("/", os.sep)) or not Path(path).name:
        raise BadInput(f"{path!r} is a folder: name a file, such as {os.path.join(path, 'lemma_1.py')}")
    if path.lower().endswith(".toml"):
        raise BadInput(f"{path} would be a claim file, and a lemma module's name ends in .py")
    module = Path(path if path.endswith(".py") else f"{path}.py")
    if os.path.lexists(module):
        raise BadInput(f"{module} already exists, and was left as it is")
    with options.writing(module):
        module.parent.mkdir(parents=True, exist_ok=True)
        with module.open("xb") as file:
            file.write(Path(__file__).with_name("template.py.txt").read_bytes())
    terminal.show([inline(f"Wrote {module}. Check it with: verify run {shlex.quote(str(module))}")])


def _from_paper(main: Path, folder: Path) -> None:
    from verify.papers.modules import modules
    from verify.papers.reading import read_paper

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
