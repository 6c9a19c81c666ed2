"""One round of `verify run`: find the lemmas, check them, write the reports and say what was found."""

from __future__ import annotations

import json
import os
import shlex
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from verify.records import Report
from verify.running import output
from verify.running.cache import Cached, Store
from verify.running.discovery.folders import Skipped
from verify.running.discovery.places import shown
from verify.running.messages import public, reworded
from verify.running.runner import Runner
from verify.running.settings import TIMEOUT
from verify.running.stamps import stamped
from verify.running.workers.jobs import Executor
from verify.running.workers.pool import Pool

from . import options, terminal
from .annotations import annotated
from .findings import announcer, folder_of, paper_lines
from .options import BadInput
from .skipping import skipped_lines

_REPORTS = ("report.html", "report.md", "report.json")
_LIBRARIES = ("verify-lemmas", "python-flint", "z3-solver", "sympy", "mpmath", "numpy", "scipy", "cvxpy")
#: Ctrl-C; what CI systems and batch queues send; a closed terminal; Ctrl-Break on Windows.
_STOPS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, n)]


class Round(NamedTuple):
    report: Report
    skipped: Skipped
    cached: Cached
    #: The folder of the LaTeX source that was checked.
    folder: str = ""

    def notes(self) -> Iterator[str]:
        yield from skipped_lines(self.skipped)
        if reused := len(self.cached.asked - self.cached.run):
            unchanged = terminal.counted(reused, "unchanged check")
            yield f"{unchanged} came from the cache, and {len(self.cached.run):,} ran; --fresh runs them all."


class Request(NamedTuple):
    """The options of `verify run`."""

    targets: tuple[str, ...]
    out: str
    jobs: int | None
    timeout: float
    memory: float
    seed: int
    keyword: str
    strict: bool
    fresh: bool
    force: bool
    scheduler: str | None
    link_timeout: float | None = None

    def executor(self) -> AbstractContextManager[Executor]:
        if self.scheduler is None:
            return Pool(self.jobs, self.memory)
        if self.jobs:
            raise BadInput("--jobs does not apply with --scheduler: the cluster's threads set the number")
        try:
            from verify.running.workers.cluster import Cluster
        except ModuleNotFoundError as error:
            raise BadInput(f"--scheduler needs Dask ({error}): pip install distributed") from None
        try:
            return Cluster(self.scheduler, self.memory)
        except (OSError, ValueError) as error:
            raise BadInput(f"the scheduler at {self.scheduler} cannot be used: {error}") from None

    def perform(self, executor: Executor, summary: Callable[[Round], Iterable[str]]) -> Round:
        skipped, folder = Skipped(), Path(self.out)
        sources = options.sources_of(self.targets, skipped)
        with options.writing(folder):
            output.require_writable(folder, _REPORTS)
            for name in () if self.force else _REPORTS:
                output.require_ours(folder / name, is_json=name.endswith(".json"))
        store, paper = Store(self.memory, fresh=self.fresh), folder_of(self.targets)
        cached = Cached(executor, None if self.scheduler else store)  # a cluster's libraries are not known
        with terminal.progress_bar("Checking") as progress:
            runner = Runner(cached, self.timeout, self.seed, self.link_timeout, announcer(paper))
            report = runner.run(sources, self.keyword, progress, skipped)
        if not any(lemma.checks for lemma in report.lemmas) and not report.partial:
            for line in skipped_lines(skipped):
                terminal.show([line])
            raise options.nothing_found(self.targets, self.keyword)
        with on_interrupt(signal.SIG_IGN):  # the work is done, so keep it
            done, lines = Round(report, skipped, cached, paper), []
            report = replace(reworded(report, public), command=self._command(), versions=_versions())
            try:
                with options.writing(folder):
                    lines = [self._write(report, folder, store)]
            finally:
                terminal.show(annotated([*summary(done), *done.notes(), *lines], report, self.strict, paper))
        return done

    def _write(self, report: Report, folder: Path, store: Store) -> str:
        from verify import reporting

        is_empty = all(check.id == "load" and not check.seconds for l in report.lemmas for check in l.checks)
        if is_empty and any((folder / name).exists() for name in _REPORTS):
            return (
                f"Nothing could be checked, so the earlier reports in {terminal.inline(self.out)} were kept."
            )
        key = ("gallery", os.path.abspath(folder))
        gallery = reporting.Gallery(earlier := store.get(key))
        try:
            contents = reporting.files(report, gallery)
        except Exception:  # the results outlive a failure to typeset them
            output.write_files({folder / "report.json": json.dumps(report.to_json()).encode()})
            raise
        files = {folder / name: stamped(text, name.rpartition(".")[2]) for name, text in contents.items()}
        output.delete_figures(output.replace_reports(files, folder / "report.md", self.force))
        if not gallery.pieces.keys() <= (earlier or {}).keys():
            store.put(key, gallery.pieces)
        return f"Reports: {terminal.inline(', '.join(str(folder / name) for name in _REPORTS))}"

    def _command(self) -> str:
        """A command that gives the same results. Where and on how many workers it ran does not matter."""
        words = ["verify", "run", *map(_public_target, self.targets), "--seed", str(self.seed)]
        words += ["-k", self.keyword] if self.keyword else []
        words += ["--timeout", f"{self.timeout:g}"] if self.timeout != TIMEOUT or self.link_timeout else []
        return terminal.inline(shlex.join(words))


def show_all(done: Round) -> Iterable[str]:
    from verify.reporting.links import is_about_paper, is_of_paper, link_checks

    from .summary import summary_lines

    if is_about_paper(done.report):
        return paper_lines(done.report, done.folder)
    if link_checks(done.report.lemmas):
        others = tuple(lemma for lemma in done.report.lemmas if not is_of_paper(lemma))
        return [
            *summary_lines(replace(done.report, lemmas=others)),
            "",
            *paper_lines(done.report, done.folder),
        ]
    return summary_lines(done.report)


def _public_target(target: str) -> str:
    place, separator, name = (target, "", "") if os.path.exists(target) else target.rpartition("::")
    if not os.path.exists(place):
        return target
    is_home = os.path.abspath(place) == os.path.expanduser("~")
    return ("." if is_home else shown(Path(place))) + separator + name


@contextmanager
def on_interrupt(handler: Any = signal.default_int_handler) -> Iterator[None]:
    """Handle every request to stop alike, except that `nohup` keeps its effect."""
    stops = [n for n in _STOPS if n.name != "SIGHUP" or signal.getsignal(n) != signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in stops}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


def _versions() -> dict[str, str]:
    from importlib.metadata import distributions

    found = {name: package.version for name in _LIBRARIES for package in [*distributions(name=name)][:1]}
    return {"python": sys.version.split()[0], **found}
