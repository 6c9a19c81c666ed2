"""Check the links of a paper's LaTeX source in workers."""

from __future__ import annotations

import gc
import hashlib
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from verify.papers.checking.agenda import Agenda
from verify.papers.checking.tasks import Answer, Task
from verify.papers.reading import read_paper
from verify.papers.reading.model import Link
from verify.records import CheckResult

from .discovery.sources import Source
from .schedule import Progress
from .settings import LINK_SECONDS, PAPER_SECONDS
from .workers.jobs import WARM_UP, Call, Executor, Job, Outcome, loading

Found = Callable[[CheckResult], None]


def agenda_of(source: Source, keyword: str = "", prefixed: bool = False) -> Agenda:
    """Beside other sources, its lemmas' ids are `prefixed` with its path."""
    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000)  # a thesis is as many tokens, and all of them stay
    try:
        paper = read_paper(Path(source.path))
    finally:
        gc.set_threshold(*thresholds)
    wanted = [u for u in paper.units if keyword.casefold() in f"{u.id}\n{u.title}".casefold()]
    wanted = [unit for unit in wanted if unit.id in source.only or not source.only]
    for unit in paper.units if prefixed else ():
        unit.id = f"{source.shown}::{unit.id}"
    return Agenda(paper, source.shown if prefixed else source.id, wanted)


def check_paper(
    agenda: Agenda, executor: Executor, timeout: float | None, seed: int, progress: Progress, found: Found
) -> None:
    """With no `timeout`, the search for each link stops after `LINK_SECONDS`, or its part of the whole."""
    usual = next(time for most, time in LINK_SECONDS.items() if most is None or len(agenda.links) <= most)
    half = PAPER_SECONDS / max(sum(1 + link.in_proof for link in agenda.links), 1)
    jobs: list[Job] = []
    asked: list[tuple[Link, Task]] = []

    def submit(ready: Iterable[tuple[Link, Task]]) -> None:
        for link, task in ready:
            seconds = 0.8 * timeout if timeout else min(usual, half * (1 + link.in_proof))
            call = Call(f"{__name__}:answer", (task, seed, seconds), timeout or 2 * usual + 5)
            key = hashlib.sha256(task.essence.encode(errors="backslashreplace")).hexdigest(), seed
            setup = (*WARM_UP, loading(__name__, "verify.papers.checking.findings", "verify.search.methods"))
            jobs.append(Job(call, setup, key=key, check=(link.unit.id, task.pending.id), is_data=True))
            asked.append((link, task))
        progress(len(agenda.results), len(agenda.links))

    submit(agenda.begin())
    with closing(executor.map(jobs)) as outcomes:
        for index, outcome in outcomes:
            link, task = asked[index]
            submit(agenda.answered(link, _answer_of(outcome, task.pending)))
            found(agenda.results[link])


def answer(task: Task, seed: int, seconds: float) -> Outcome:
    from verify.papers.checking.findings import check_link

    return Outcome(check_link(task, seed, seconds), inputs={})


def _answer_of(outcome: Outcome, pending: CheckResult) -> Answer:
    """A stored answer may come from when the link stood on another line."""
    given = Answer(replace(pending, message=outcome.failure)) if outcome.failure else outcome.value
    link = given.check.link and pending.link and replace(given.check.link, chain=pending.link.chain)
    place = {"id": pending.id, "title": pending.title, "source": pending.source}
    return given._replace(check=replace(given.check, **place, link=link, seconds=round(outcome.seconds, 6)))
