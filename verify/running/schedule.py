"""Run checks in the order of their dependencies, with results that do not depend on the number of workers.

A claim that might apply other results is first tried briefly on its own, at once. Only if that leaves it
undecided does it wait for all of them, and run again with those that passed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from verify.records import CheckResult, LemmaResult

from .checks import result_of
from .discovery.entries import Entry
from .discovery.uses import FAULT
from .workers.jobs import Executor, Job

#: A lemma's id and a check's.
Key = tuple[str, str]
Premises = tuple[tuple[str, CheckResult], ...] | None
Progress = Callable[[int, int], None]


class Schedule:
    def __init__(
        self, entries: Sequence[Entry], executor: Executor, job: Callable[[Entry, str, Premises], Job]
    ) -> None:
        self._entries, self._executor, self._job = {e.lemma.id: e for e in entries}, executor, job
        self._pending = {(e.lemma.id, check.id): check for e in entries for check in e.lemma.checks}
        self._final = {key: check for key, check in self._pending.items() if check.verdict != "undecided"}
        #: The result of each brief try that was not enough.
        self._tried: dict[Key, CheckResult] = {}
        self._reported = {e.lemma.id for e in entries if e.wanted}

    def run(self, progress: Progress = lambda done, total: None) -> None:
        """Settle the wanted lemmas, and those that their proofs applied or might have."""
        while keys := [key for key in self._pending if key[0] in self._reported and key not in self._final]:
            self.settle(keys, progress)
            self._report_premises()

    def lemmas(self) -> list[LemmaResult]:
        """The lemmas to report, in which a check that has not run is undecided."""
        self._report_premises()
        return [
            replace(lemma, checks=tuple(self._final.get((name, check.id), check) for check in lemma.checks))
            for name, (_, lemma, *_) in self._entries.items()
            if name in self._reported
        ]

    def result(self, key: Key) -> CheckResult:
        self.settle([key])
        return self._final[key]

    def settle(self, keys: Iterable[Key], progress: Progress = lambda done, total: None) -> None:
        jobs: list[Job] = []
        running: list[tuple[Key, bool]] = []
        begun: set[Key] = set()
        #: Those who wait, under one check that each still lacks.
        waiting: dict[Key, list[Key]] = {}

        def submit(key: Key, premises: Premises) -> None:
            jobs.append(self._job(self._entries[key[0]], key[1], premises))
            running.append((key, premises is None))

        def begin(keys: Iterable[Key]) -> None:
            for key in keys:
                if key not in begun and key not in self._final:
                    begun.add(key)
                    submit(key, None if any(self._possible(key)) else ())

        def resume(key: Key) -> None:
            lacking = [other for other in self._possible(key) if other not in self._final]
            begin(lacking)
            if lacking:
                waiting.setdefault(lacking[-1], []).append(key)
            else:
                submit(key, self._premises(key))

        begin(keys)
        before = len(self._final)
        progress(0, len(begun))
        with closing(self._executor.map(jobs)) as outcomes:
            for index, outcome in outcomes:
                key, is_brief = running[index]
                result = result_of(outcome, self._pending[key], self._entries[key[0]].source.claim)
                if is_brief and result.verdict == "undecided":
                    self._tried[key] = result
                    resume(key)
                    continue
                self._finish(key, result)
                for other in waiting.pop(key, ()):
                    resume(other)
                progress(len(self._final) - before, len(begun))

    def _finish(self, key: Key, result: CheckResult) -> None:
        if tried := self._tried.get(key):
            result = replace(result, seconds=round(result.seconds + tried.seconds, 6))
        self._final[key] = result

    def _possible(self, key: Key) -> Iterator[Key]:
        """The checks that this one may apply if they pass. An instance test applies none."""
        entry = self._entries[key[0]]
        if key[1] in entry.tests:
            return
        for name in self._usable(entry):
            checks = self._entries[name].lemma.checks
            yield from ((name, check.id) for check in checks if check.role in ("statement", "correction"))
        for check in entry.lemma.checks:
            if check.id == key[1]:
                return
            if check.id not in entry.tests:
                yield key[0], check.id

    def _usable(self, entry: Entry) -> list[str]:
        is_faulty = (entry.lemma.id, FAULT) in self._pending
        return [] if is_faulty else [name for name in entry.lemma.uses if name in self._entries]

    def _premises(self, key: Key) -> Premises:
        found = ((name, self._final[name, check_id]) for name, check_id in self._possible(key))
        return tuple(("" if name == key[0] else name, _stated(c)) for name, c in found if c.status == "pass")

    def _report_premises(self) -> None:
        """A report holds the lemmas that its proofs apply, and those that its undecided claims could not."""
        size = 0
        while size < (size := len(self._reported)):
            for key in self._tried.keys() & self._final.keys():
                check = self._final[key]
                if key[0] in self._reported:
                    self._reported.update(
                        name
                        for name in self._usable(self._entries[key[0]])
                        if check.verdict == "undecided"
                        or any(a.startswith(f"{name}/") for a in check.applies)
                    )


def _stated(check: CheckResult) -> CheckResult:
    """All that a proof can use of it, so that a new proof of the same statement changes no other job."""
    return CheckResult(
        check.id,
        check.role,
        check.verdict,
        claim=check.claim,
        constants=check.constants,
        trusts=check.trusts,
        assumptions=check.assumptions,
    )
