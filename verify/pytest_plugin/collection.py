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
from verify.lemmas.sources import Source, find_sources
from verify.records import CheckResult
from verify.running.catalogue import Entry, catalogue
from verify.running.checks import result_of
from verify.running.pool import Pool
from verify.running.runner import Runner
from verify.running.settings import TIMEOUT, time_limit


class NotPassed(Exception):
    """The message is the check in full."""


class Refuted(NotPassed):
    """The only failure that a declared erratum is expected to have."""


class Lemmas:
    """The plugin that --verify turns on."""

    def __init__(self, config: pytest.Config) -> None:
        try:
            timeout = time_limit(
                TIMEOUT if config.option.verify_timeout is None else config.option.verify_timeout
            )
        except ValueError as error:
            raise pytest.UsageError(f"--verify-timeout: {error}") from None
        self.config, self.pool = config, Pool()
        self.runner = Runner(self.pool, timeout, config.option.verify_seed)
        config.add_cleanup(self.pool.close)

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
        others = yield
        if file_path.resolve() in self.entries:  # and pytest must not import it as a test module
            return [LemmaFile.from_parent(parent, path=file_path, plugin=self)]
        return others

    @cached_property
    def entries(self) -> dict[Path, list[Entry]]:
        """The lemmas of each file, all found at once so that their ids and `uses` can be checked."""
        here = self.config.invocation_params.dir
        targets = [(here / argument.partition("::")[0]).resolve() for argument in self.config.args]
        sources = {
            (s.path, "" if s.is_module else s.id): s for target in targets for s in self._sources(target)
        }
        entries: dict[Path, list[Entry]] = {}
        for entry in catalogue(list(sources.values()), self.pool, self.runner.timeout):
            entries.setdefault(Path(entry.source.path), []).append(entry)
        return entries

    def _sources(self, target: Path) -> Iterator[Source]:
        """Those that are neither ordinary tests nor in a place that pytest ignores."""
        tests = [*self.config.getini("python_files"), "conftest.py"]
        for source in find_sources(target):
            path = Path(source.path)
            places = [place for place in (path, *path.parents) if target in place.parents]
            if not any(map(path.match, tests)) and not any(map(self._is_ignored, places)):
                yield source

    def _is_ignored(self, place: Path) -> bool:
        return bool(self.config.hook.pytest_ignore_collect(collection_path=place, config=self.config))


class LemmaFile(pytest.File):
    def __init__(self, *, plugin: Lemmas, **options: Any) -> None:
        super().__init__(**options)
        self.plugin = plugin

    def collect(self) -> Iterator[CheckItem]:
        for source, lemma in self.plugin.entries[self.path.resolve()]:
            for check in lemma.checks:
                name = inline(check.id if source.is_module else lemma.id)
                yield CheckItem.from_parent(self, name=name, plugin=self.plugin, source=source, check=check)


class CheckItem(pytest.Item):
    def __init__(self, *, plugin: Lemmas, source: Source, check: CheckResult, **options: Any) -> None:
        super().__init__(**options)
        self.plugin, self.source, self.check = plugin, source, check
        if check.erratum:
            reason = f"erratum: {inline(check.erratum_note)}"
            self.add_marker(pytest.mark.xfail(reason=reason, raises=Refuted, strict=True))

    def runtest(self) -> None:
        result = self.check
        if result.verdict == "undecided":
            outcome = self.plugin.pool.run(self.plugin.runner.job(self.source, result))
            result = result_of(outcome, result, self.source.claim)
        if result.status != "pass":
            failure = Refuted if result.status == "fail" else NotPassed
            raise failure(unstyle("\n".join([verdict_of(result), *check_lines(result)])))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return (
            str(excinfo.value) if excinfo.errisinstance(NotPassed) else super().repr_failure(excinfo, style)
        )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, inline(f"{self.source.id}: {self.check.title or self.check.role}")
