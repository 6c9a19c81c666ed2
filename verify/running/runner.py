"""Run every check of some lemmas and gather the results."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from verify.records import CheckResult, LemmaResult, Report

from .checks import check_job
from .discovery.catalogue import catalogue
from .discovery.entries import Entry
from .discovery.folders import Skipped
from .discovery.sources import Source
from .schedule import Premises, Progress, Schedule
from .settings import START_TIMEOUT, TIMEOUT
from .workers.jobs import WARM_UP, Call, Executor, Job, loading

_LOADING = "verify.running.discovery.loading"
_SETUP = (*WARM_UP, loading(_LOADING))


class Runner(NamedTuple):
    """The results depend on the seed, and not on the executor or on the order in which checks finish."""

    executor: Executor
    timeout: float = TIMEOUT
    seed: int = 0
    #: The limit for each link of a LaTeX source, if the user set one, and what hears of each link's finding.
    link_timeout: float | None = None
    found: Callable[[CheckResult], None] = lambda check: None

    def run(
        self,
        sources: Sequence[Source],
        keyword: str = "",
        progress: Progress = lambda done, total: None,
        skipped: Skipped | None = None,
    ) -> Report:
        """After a KeyboardInterrupt the report is partial, and each check that has not run is undecided."""
        papers, sources = [s for s in sources if s.is_paper], [s for s in sources if not s.is_paper]
        agendas = []
        schedule = self.schedule([entry for entry in map(_not_loaded, sources) if entry.matches(keyword)])
        interrupted = False
        try:
            schedule = self.schedule(
                catalogue(sources, self.executor, self.timeout, self.seed, keyword, skipped)
            )
            schedule.run(progress)
            for paper in papers:
                from .papers import agenda_of, check_paper

                agendas.append(agenda_of(paper, keyword, prefixed=bool(sources or papers[1:])))
                check_paper(agendas[-1], self.executor, self.link_timeout, self.seed, progress, self.found)
        except KeyboardInterrupt:
            interrupted = True
        lemmas = (*schedule.lemmas(), *(lemma for agenda in agendas for lemma in agenda.lemmas()))
        return Report(lemmas, seed=self.seed, partial=interrupted)

    def schedule(self, entries: Sequence[Entry]) -> Schedule:
        return Schedule(entries, self.executor, self._job)

    def _job(self, entry: Entry, check_id: str, premises: Premises) -> Job:
        """A check's random numbers depend only on the run's seed and the ids."""
        source, seed = entry.source, zlib.crc32(ascii((self.seed, entry.lemma.id, check_id)).encode())
        fingerprint = entry.fingerprints.get(check_id, "")
        arguments = (source, entry.name, check_id, fingerprint, seed, premises)
        job = check_job(f"{_LOADING}:run_check", arguments, self.timeout)._replace(setup=_SETUP)
        if source.is_module or source.sent:
            limit = START_TIMEOUT if source.sent else self.timeout
            prepare = Call(f"{_LOADING}:prepare", (source, self.seed, bool(fingerprint)), limit)
            job = job._replace(before=(prepare,), owner=source.owner)
        key = (os.path.abspath(source.path), entry.lemma.id, check_id, fingerprint, self.seed, premises)
        return job._replace(key=key, check=(entry.lemma.id, check_id), is_data=bool(fingerprint))


def _not_loaded(source: Source) -> Entry:
    check = CheckResult("load", "statement", "undecided", message="not run")
    return Entry(source, LemmaResult(source.id, source.id, checks=(check,)))
