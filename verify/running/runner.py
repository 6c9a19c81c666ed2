"""Run every check of some lemmas and gather the results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from verify.lemmas.sources import Source
from verify.records import CheckResult, LemmaResult, Report

from .catalogue import Entry, catalogue, importing
from .checks import check_job, result_of
from .jobs import Executor, Job
from .settings import TIMEOUT


class Runner(NamedTuple):
    """The results depend on the seed, and not on the executor or on the order in which checks finish."""

    executor: Executor
    timeout: float = TIMEOUT
    seed: int = 0

    def run(
        self,
        sources: Sequence[Source],
        keyword: str = "",
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Report:
        """After a KeyboardInterrupt the report is partial, and each check that has not run is undecided."""
        entries: list[Entry] | None = None
        results: dict[tuple[str, str], CheckResult] = {}
        interrupted = False
        try:
            entries = [e for e in catalogue(sources, self.executor, self.timeout) if e.matches(keyword)]
            todo = [(e, check) for e in entries for check in e.lemma.checks if check.verdict == "undecided"]
            progress(0, len(todo))
            with closing(
                self.executor.map([self.job(entry.source, check) for entry, check in todo])
            ) as outcomes:
                for index, outcome in outcomes:
                    (source, lemma), check = todo[index]
                    results[lemma.id, check.id] = result_of(outcome, check, source.claim)
                    progress(len(results), len(todo))
        except KeyboardInterrupt:
            interrupted = True
        if entries is None:
            entries = [entry for entry in map(_not_loaded, sources) if entry.matches(keyword)]
        return Report(tuple(_filled(e.lemma, results) for e in entries), seed=self.seed, partial=interrupted)

    def job(self, source: Source, check: CheckResult) -> Job:
        setup = [importing(source, self.timeout)] if source.is_module else []
        return check_job(
            "verify.lemmas.sources:run_check", (source, check.id, self.seed), self.timeout, *setup
        )


def _not_loaded(source: Source) -> Entry:
    check = CheckResult("load", "statement", "undecided", message="not run")
    return Entry(source, LemmaResult(source.id, source.id, checks=(check,)))


def _filled(lemma: LemmaResult, results: dict[tuple[str, str], CheckResult]) -> LemmaResult:
    return replace(lemma, checks=tuple(results.get((lemma.id, check.id), check) for check in lemma.checks))
