"""`verify list` and `verify show`."""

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
