"""`verify run`."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from verify.running.settings import TIMEOUT

from . import options, terminal
from .options import BadInput

if TYPE_CHECKING:
    from verify.records import Report
    from verify.running.workers.jobs import Executor

_REPORTS = ("report.html", "report.md", "report.json")
_LIBRARIES = ("verify-lemmas", "python-flint", "z3-solver", "sympy", "mpmath", "numpy", "scipy", "cvxpy")


@click.command()
@options.targets
@click.option("--out", default="reports", show_default=True, metavar="DIR", help="Folder for the reports.")
@options.jobs
@options.timeout
@options.memory
@options.seed
@options.keyword
@click.option("--strict", is_flag=True, help="Exit with 1 for any refuted check, even a declared erratum.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the checks on this Dask cluster.")
def run(
    targets: tuple[str, ...],
    out: str,
    jobs: int | None,
    timeout: float,
    memory: float,
    seed: int,
    keyword: str,
    strict: bool,
    scheduler: str | None,
) -> None:
    """Run checks and write reports.

    A TARGET is a bundled paper, a lemma's id, a .py or .toml file, FILE::ID, or a folder. With none, both
    bundled papers are checked.
    """
    from dataclasses import replace

    from verify.running.output import require_writable
    from verify.running.runner import Runner

    from .summary import summary_lines

    sources, folder = options.sources_of(targets), Path(out)
    with options.writing(folder):
        require_writable(folder, _REPORTS)
    with (
        _on_interrupt(signal.default_int_handler),
        _executor(scheduler, jobs, memory) as executor,
        terminal.progress_bar("Checking") as progress,
    ):
        report = Runner(executor, timeout, seed).run(sources, keyword, progress)
    if not report.lemmas and not report.partial:
        raise options.nothing_found(targets, keyword)
    with _on_interrupt(signal.SIG_IGN):  # the work is done, so keep it
        report = replace(report, command=_command(targets, keyword, timeout, seed), versions=_versions())
        try:
            with options.writing(folder):
                _write(report, folder)
        finally:
            terminal.show(summary_lines(report))
    terminal.show([f"Reports: {terminal.inline(', '.join(str(folder / name) for name in _REPORTS))}"])
    sys.exit(options.INTERRUPTED if report.partial else report.exit_code(strict))


def _write(report: Report, folder: Path) -> None:
    import json

    from verify.running.output import write_files

    try:
        from verify.reporting import files

        contents = files(report)
    except Exception:  # the results outlive a failure to typeset them
        write_files({folder / "report.json": json.dumps(report.to_json()).encode()})
        raise
    write_files({folder / name: content for name, content in contents.items()})


def _executor(scheduler: str | None, jobs: int | None, memory: float) -> AbstractContextManager[Executor]:
    if scheduler is None:
        from verify.running.workers.pool import Pool

        return Pool(jobs, memory)
    if jobs:
        raise BadInput("--jobs does not apply with --scheduler: the cluster's threads set the number")
    try:
        from verify.running.workers.cluster import Cluster
    except ModuleNotFoundError as error:
        raise BadInput(f"--scheduler needs Dask ({error}): pip install distributed") from None
    try:
        return Cluster(scheduler, memory)
    except (OSError, ValueError) as error:
        raise BadInput(f"the scheduler at {scheduler} cannot be used: {error}") from None


@contextmanager
def _on_interrupt(handler: Any) -> Iterator[None]:
    """Handle both Ctrl-C and a request to terminate, which is what CI systems and batch queues send."""
    before = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


def _command(targets: tuple[str, ...], keyword: str, timeout: float, seed: int) -> str:
    """A command that gives the same results. Where and on how many workers it ran does not matter."""
    import shlex

    words = ["verify", "run", *targets, "--seed", str(seed)]
    words += ["-k", keyword] if keyword else []
    words += ["--timeout", f"{timeout:g}"] if timeout != TIMEOUT else []
    return terminal.inline(shlex.join(words))


def _versions() -> dict[str, str]:
    from importlib.metadata import distributions

    found = {name: package.version for name in _LIBRARIES for package in [*distributions(name=name)][:1]}
    return {"python": sys.version.split()[0], **found}
