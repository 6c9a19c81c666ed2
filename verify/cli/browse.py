"""`verify list`, `verify show` and `verify new`."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from . import options, terminal
from .options import BadInput
from .stored import read_report
from .terminal import block, counted, inline

if TYPE_CHECKING:
    from verify.records import Report

_LAST_REPORT = os.path.join("reports", "report.json")


@click.command("list")
@options.targets
@options.keyword
@options.timeout
@click.option("--library", is_flag=True, help="List only the library's facts, each with its statement.")
def list_lemmas(targets: tuple[str, ...], keyword: str, timeout: float, library: bool) -> None:
    """List lemmas without checking them.

    With no TARGET, those of the bundled papers, and the facts of the library.
    """
    from .library import fact_lines

    if library:
        terminal.show(fact_lines(keyword, in_full=True))
        return
    from verify.running.discovery.catalogue import catalogue
    from verify.running.discovery.folders import Skipped
    from verify.running.workers.pool import Pool

    from .skipping import skipped_lines

    skipped = Skipped()
    with Pool() as pool:
        entries = catalogue(options.sources_of(targets, skipped), pool, timeout, 0, keyword, skipped)
    click.echo("".join(f"{line}\n" for line in skipped_lines(skipped)), nl=False, err=True)
    lemmas = [entry.lemma for entry in entries if entry.wanted]
    facts = [] if targets else list(fact_lines(keyword, in_full=False))
    if not lemmas and not facts:
        raise options.nothing_found(targets, keyword)
    width, lines = min(60, max((len(inline(lemma.id)) for lemma in lemmas), default=0)), []
    for lemma in lemmas:
        title = inline(lemma.title if lemma.title != lemma.id else lemma.source)
        lines.append(
            f"{inline(lemma.id):{width}}  {counted(len(lemma.checks), 'check'):>9}  {title}".rstrip()
        )
        lines += [block(f"error: {c.message}", "    ") for c in lemma.checks if c.verdict == "error"]
    terminal.show([*lines, *facts])
    sys.exit(2 if any(check.verdict == "error" for lemma in lemmas for check in lemma.checks) else 0)


@click.command()
@click.argument("target", metavar="ID")
@click.option("--from", "stored", metavar="REPORT.json", help="Show a stored result, and check nothing.")
@options.timeout
@options.memory
@options.seed
def show(target: str, stored: str | None, timeout: float, memory: float, seed: int) -> None:
    """Check one lemma and print it in full, with proofs and counterexamples.

    ID is a bundled lemma's id, a .py or .toml file, or FILE::ID. Any other id is looked up in
    reports/report.json.
    """
    from verify.running.runner import Runner
    from verify.running.workers.pool import Pool

    from .details import lemma_lines

    try:
        sources = [] if stored else options.sources_of([target])
    except BadInput:
        if not os.path.isfile(_LAST_REPORT) or all(l.id != target for l in read_report(_LAST_REPORT).lemmas):
            raise
        stored = _LAST_REPORT
    if stored:
        report = _stored(stored, target)
    else:
        with Pool(memory=memory) as pool, terminal.progress_bar("Checking") as progress:
            report = Runner(pool, timeout, seed).run(sources, progress=progress)
        if report.partial:
            raise KeyboardInterrupt
        if not report.lemmas:
            raise options.nothing_found([target])
    terminal.show(["\n\n".join("\n".join(lemma_lines(lemma)) for lemma in report.lemmas)])
    if stored:
        terminal.show([f"\nAs stored in {inline(stored)}; nothing was checked again."])
    sys.exit(report.exit_code())


def _stored(path: str, name: str) -> Report:
    from verify.records import Report
    from verify.running.discovery.targets import nearest

    lemmas = {lemma.id: lemma for lemma in read_report(path).lemmas}
    if name not in lemmas:
        raise BadInput(f"{path} has no lemma {name!r}{nearest(name, lemmas)}")
    return Report((lemmas[name],))


@click.command()
@click.argument("path")
@click.option(
    "--from", "paper", metavar="PAPER.tex", help="Fill the folder PATH with a module for each result."
)
def new(path: str, paper: str | None) -> None:
    """Write a lemma module to start from. Never overwrites."""
    import shlex
    from pathlib import Path

    if paper is not None:
        from .from_paper import write_modules

        write_modules(Path(paper), Path(path))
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
