"""An executor that repeats no job whose key and inputs are as they were."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import count, takewhile

from verify.running.isolation.inputs import state_of, unchanged
from verify.running.workers.jobs import Executor, Job, Outcome

from .store import Store


class Cached:
    """It serves one run, in which it looks at each file once. With no store it only keeps count."""

    def __init__(self, executor: Executor, store: Store | None) -> None:
        self._executor, self._store, self._state = executor, store, cache(state_of)
        #: The checks, by lemma and id, that were asked for, and those among them that had to be run.
        self.asked: set[object] = set()
        self.run: set[object] = set()
        #: The files that the outcomes depend on.
        self.files: set[str] = set()

    def map(self, jobs: Sequence[Job]) -> Generator[tuple[int, Outcome]]:
        """As `Executor.map`."""
        missing: list[Job] = []
        places: list[int] = []
        taken = 0

        def stored() -> Iterator[tuple[int, Outcome]]:
            nonlocal taken
            for index in takewhile(lambda index: index < len(jobs), count(taken)):
                taken = index + 1
                if outcome := self._stored(jobs[index]):
                    yield index, self._noted(jobs[index], outcome)
                else:
                    missing.append(jobs[index])
                    places.append(index)

        yield from stored()
        with closing(self._executor.map(missing)) as outcomes:
            for number, outcome in outcomes:
                job = missing[number]
                self._keep(job, outcome)
                self.run.update([job.check] if job.check else [])
                yield places[number], self._noted(job, outcome)
                yield from stored()

    def _stored(self, job: Job) -> Outcome | None:
        if job.key is None or not self._store or not (found := self._store.get(job.key)):
            return None
        limit, outcome = found
        is_open = outcome.timed_out or _verdict(outcome) == "undecided"
        in_time = limit == job.call.seconds or (not is_open and outcome.seconds < job.call.seconds / 2)
        return outcome if in_time and unchanged(outcome.inputs, self._state) else None

    def _keep(self, job: Job, outcome: Outcome) -> None:
        """An error may be the machine's and not the check's, so it is not kept."""
        if job.key is None or not self._store:
            return
        if outcome.timed_out and job.is_data:
            outcome = outcome._replace(inputs={})
        if outcome.inputs is not None and _verdict(outcome) != "error" and unchanged(outcome.inputs):
            self._store.put(job.key, (job.call.seconds, outcome))
        else:
            self._store.drop(job.key)

    def _noted(self, job: Job, outcome: Outcome) -> Outcome:
        self.asked.update([job.check] if job.check else [])
        self.files.update(name for kind, name in outcome.inputs or () if kind != "variable")
        return outcome


def _verdict(outcome: Outcome) -> str:
    """That of a check, or of the check in the answer for a paper's link."""
    return getattr(getattr(outcome.value, "check", outcome.value), "verdict", "")
