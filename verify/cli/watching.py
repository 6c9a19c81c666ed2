"""`verify run --watch`."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

import click

from verify.records import CheckResult
from verify.running.discovery.folders import SUFFIXES, walk
from verify.running.discovery.targets import resolve
from verify.running.workers.pool import Pool
from verify.running.workers.shipping import needs

from . import terminal
from .changes import changes
from .options import BadInput
from .rounds import Request, Round

_PAUSE = 0.1  # seconds between two looks at the files, at the least
_TEX = (".tex", ".sty", ".cls")

#: Each file's size and times of change.
Snapshot = dict[str, tuple[int, ...]]


def keep_running(request: Request) -> NoReturn:
    """Each round gets new workers, which start while it waits for a save."""
    last: Round | None = None
    seen: Snapshot | None = None
    others: set[str] = set()
    known: dict[tuple[str, str], CheckResult] = {}
    while True:
        with request.executor() as executor:
            if seen is not None:
                if isinstance(executor, Pool):
                    executor.warm_up()
                _wait(request, seen, others)
            before = _snapshot(_written(request))
            try:
                last = request.perform(executor, partial(changes, known))
            except BadInput as error:
                if seen is None:
                    raise
                error.show()
        if last and last.report.partial:
            raise KeyboardInterrupt
        # A save during the round counts, but not what the checks themselves wrote to the data that they read.
        others |= {*_imported(request), *(last.cached.files if last else ())}
        seen = _snapshot(others) | before
        request = request._replace(fresh=False, force=False)
        terminal.show([click.style(f"{time.strftime('%X')} Watching for changes. Ctrl-C stops.", dim=True)])


def _wait(request: Request, seen: Snapshot, others: set[str]) -> None:
    """Until the files differ from `seen`, and have stopped changing."""
    last = seen
    while True:
        start = time.monotonic()
        now = _snapshot({*_written(request), *others})
        if now == last != seen:
            return
        last = now
        time.sleep(max(_PAUSE, 5 * (time.monotonic() - start)))


def _written(request: Request) -> Iterator[str]:
    """The files that the author edits: those of each folder, and those beside or below each file."""
    out = Path(request.out).resolve()
    for target in request.targets:
        path = Path(target if os.path.exists(target) else target.rpartition("::")[0] or target).resolve()
        folder, is_tex = path if path.is_dir() else path.parent, path.suffix.lower() == ".tex"
        suffixes = _TEX if is_tex else [suffix for suffix in (*SUFFIXES, *_TEX) if suffix != ".ipynb"]
        yield str(path)
        for file, _ in walk(folder, deep=path.is_dir() or is_tex, suffixes=suffixes):
            if out == folder or not file.is_relative_to(out):
                yield str(file)


def _imported(request: Request) -> Iterator[str]:
    with suppress(ValueError, OSError):
        for source in resolve(request.targets):
            yield from map(str, needs(Path(source.path))) if source.is_module else [source.path]


def _snapshot(files: Iterable[str]) -> Snapshot:
    found: Snapshot = {}
    for file in files:
        if os.path.isfile(file):
            with suppress(OSError):
                status = os.stat(file)
                found[file] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return found
