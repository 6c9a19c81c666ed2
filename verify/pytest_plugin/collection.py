"""Checks as pytest items. As in `verify run`, only workers import the lemma modules."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from click import unstyle

from verify.cli.details import check_lines, verdict_of
from verify.cli.terminal import inline
from verify.records import CheckResult
from verify.running.discovery.catalogue import catalogue
from verify.running.discovery.entries import Entry
from verify.running.discovery.folders import Skipped
from verify.running.discovery.sources import Source, find_sources
from verify.running.runner import Runner
from verify.running.schedule import Schedule
from verify.running.settings import TIMEOUT, time_limit
from verify.running.workers.pool import Pool


class NotPassed(Exception):
    """The message is the check in full."""


class Refuted(NotPassed):
    """The only failure that a declared erratum is expected to have."""


class Lemmas:
    """The plugin that --verify turns on."""

    def __init__(self, config: pytest.Config) -> None:
        chosen = config.getoption("verify_timeout", None)
        try:
            timeout = time_limit(TIMEOUT if chosen is None else chosen)
        except ValueError as error:
            raise pytest.UsageError(f"--verify-timeout: {error}") from None
        self.config, self.pool = config, Pool()
        self.runner = Runner(self.pool, timeout, config.getoption("verify_seed", None) or 0)
        self.skipped = Skipped()
        config.add_cleanup(self.pool.close)

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
        others = yield
        if file_path.resolve() in self.entries:  # and pytest must not import it as a test module
            return [LemmaFile.from_parent(parent, path=file_path, plugin=self)]
        return others

    @cached_property
    def _catalogue(self) -> list[Entry]:
        """The lemmas, all found at once so that their ids and `uses` can be checked."""
        here = self.config.invocation_params.dir
        targets = [(here / argument.partition("::")[0]).resolve() for argument in self.config.args]
        sources = {
            (s.path, "" if s.is_module else s.id): s for target in targets for s in self._sources(target)
        }
        self.skipped.settle({Path(path) for path, _ in sources})
        return catalogue(
            list(sources.values()), self.pool, self.runner.timeout, self.runner.seed, skipped=self.skipped
        )

    @cached_property
    def entries(self) -> dict[Path, list[Entry]]:
        """The lemmas of each file."""
        entries: dict[Path, list[Entry]] = {}
        for entry in self._catalogue:
            if entry.wanted:
                entries.setdefault(Path(entry.source.path), []).append(entry)
        return entries

    @cached_property
    def schedule(self) -> Schedule:
        """Whatever the order of the tests, it runs a check's premises first, and each only once."""
        return self.runner.schedule(self._catalogue)

    def _sources(self, target: Path) -> Iterator[Source]:
        """Those that are neither ordinary tests nor in a place that pytest ignores."""
        return (s for s in find_sources(target, self.skipped) if self._is_ours(Path(s.path), target))

    def _is_ours(self, path: Path, target: Path) -> bool:
        tests = [*self.config.getini("python_files"), "conftest.py"]
        places = [place for place in (path, *path.parents) if target in place.parents]
        return not any(map(path.match, tests)) and not any(map(self._is_ignored, places))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for path, reason in sorted(self.skipped.reasons.items()):
            if self._is_ours(path, self.config.rootpath):
                terminalreporter.write_line(inline(f"verify skipped {path}: {reason}"))

    def _is_ignored(self, place: Path) -> bool:
        return bool(self.config.hook.pytest_ignore_collect(collection_path=place, config=self.config))


class LemmaFile(pytest.File):
    def __init__(self, *, plugin: Lemmas, **options: Any) -> None:
        super().__init__(**options)
        self.plugin = plugin

    def collect(self) -> Iterator[CheckItem]:
        for entry in self.plugin.entries[self.path.resolve()]:
            for check in entry.lemma.checks:
                name = f"{entry.name}.{check.id}" if entry.name else check.id
                name = inline(name if entry.source.is_module else entry.lemma.id)
                yield CheckItem.from_parent(self, name=name, plugin=self.plugin, entry=entry, check=check)


class CheckItem(pytest.Item):
    def __init__(self, *, plugin: Lemmas, entry: Entry, check: CheckResult, **options: Any) -> None:
        super().__init__(**options)
        self.plugin, self.lemma_id, self.check = plugin, entry.lemma.id, check
        if check.erratum:
            reason = f"erratum: {inline(check.erratum_note)}"
            self.add_marker(pytest.mark.xfail(reason=reason, raises=Refuted, strict=True))

    def runtest(self) -> None:
        result = self.plugin.schedule.result((self.lemma_id, self.check.id))
        if result.status != "pass":
            failure = Refuted if result.status == "fail" else NotPassed
            raise failure(unstyle("\n".join([verdict_of(result), *check_lines(result)])))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return (
            str(excinfo.value) if excinfo.errisinstance(NotPassed) else super().repr_failure(excinfo, style)
        )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, inline(f"{self.lemma_id}: {self.check.title or self.check.role}")
