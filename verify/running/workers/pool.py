"""Workers on this machine, kept between jobs."""

from __future__ import annotations

import atexit
import os
import threading
from collections import deque
from collections.abc import Generator, Hashable, Iterator, Sequence
from functools import cache
from queue import SimpleQueue

from verify.running.settings import MEMORY

from .jobs import WARM_UP, Job, Outcome, loading
from .worker import Worker, wait


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Safe to share between threads. A caller that is interrupted loses only the workers that it held."""

    def __init__(self, size: int | None = None, memory: float = MEMORY) -> None:
        """`size` defaults to the number of cores. `memory` is each worker's limit in gigabytes."""
        self._size, self._memory = size or cores(), int(memory * 2**30)
        self._turns = SimpleQueue[None]()
        for _ in range(min(self._size, 4096)):
            self._turns.put(None)
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._workers: set[Worker] = set()

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            workers, self._workers, self._idle = self._workers, set(), []
        for worker in workers:
            worker.close()

    def warm_up(self) -> None:
        """Get one worker ready for checks, in the background."""
        threading.Thread(target=self.run, args=(Job(loading(), WARM_UP),), daemon=True).start()

    def run(self, job: Job) -> Outcome:
        wait(self._turns)
        worker, finished = self._borrow(), False
        try:
            outcome, finished = worker.run(job), True
            return outcome
        finally:
            self._give_back(worker, finished)
            self._turns.put(None)

    def map(self, jobs: Sequence[Job]) -> Generator[tuple[int, Outcome]]:
        """As `Executor.map`."""
        backlog, done = _Backlog(), SimpleQueue[tuple[int, Outcome]]()

        def work(worker: Worker) -> None:
            for index in backlog.share():
                try:
                    done.put((index, worker.run(jobs[index])))
                except Exception as error:
                    done.put((index, Outcome(failure=f"{type(error).__name__}: {error}")))

        workers: list[Worker] = []
        taken = answered = 0
        try:
            while answered < len(jobs):
                backlog.add({index: jobs[index].group for index in range(taken, len(jobs))})
                taken = len(jobs)
                while len(workers) < min(self._size, taken - answered):
                    workers.append(self._borrow())
                    threading.Thread(target=work, args=(workers[-1],), daemon=True).start()
                result, answered = wait(done), answered + 1
                yield result
        finally:
            backlog.close()
            for worker in workers:
                self._give_back(worker, finished=answered == taken)

    def _borrow(self) -> Worker:
        with self._lock:
            worker = self._idle.pop() if self._idle else Worker(self._memory)
            self._workers.add(worker)
            return worker

    def _give_back(self, worker: Worker, finished: bool) -> None:
        with self._lock:
            if finished and worker in self._workers:
                self._idle.append(worker)
                return
            self._workers.discard(worker)
        worker.close()


class _Backlog:
    """Jobs not yet begun. A worker stays with one group, and helps with another's only at the end."""

    def __init__(self) -> None:
        self._groups: dict[Hashable, deque[int]] = {}
        self._claimed: set[Hashable] = set()
        self._changed = threading.Condition()
        self._closed = False

    def add(self, groups: dict[int, Hashable]) -> None:
        """Take each job's index, with its group."""
        with self._changed:
            for index, group in groups.items():
                self._groups.setdefault(group, deque()).append(index)
            self._changed.notify(len(groups))

    def share(self) -> Iterator[int]:
        """The indices that fall to one worker, until the backlog is closed."""
        group: Hashable = None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._groups or self._closed)
                if self._closed:
                    return
                if group not in self._groups:
                    group = max(self._groups, key=lambda g: (g not in self._claimed, len(self._groups[g])))
                    self._claimed.add(group)
                index = self._groups[group].popleft()
                if not self._groups[group]:
                    del self._groups[group]
            yield index

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()


def shared_pool(memory: float = MEMORY) -> Pool:
    """This process's own pool, which lasts until it exits."""
    return _pool_of(os.getpid(), memory)


@cache
def _pool_of(process: int, memory: float) -> Pool:
    pool = Pool(memory=memory)
    atexit.register(lambda: pool.close() if os.getpid() == process else None)
    return pool
