"""Workers on this machine, kept between jobs."""

from __future__ import annotations

import atexit
import os
import threading
from collections import deque
from collections.abc import Generator, Hashable, Iterator, Sequence
from functools import cache
from queue import SimpleQueue

from .jobs import WARM_UP, Job, Outcome, loading
from .settings import MEMORY
from .worker import Worker


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Safe to share between threads. A caller that is interrupted loses only the workers that it held."""

    def __init__(self, size: int | None = None, memory: float = MEMORY) -> None:
        """`size` defaults to the number of cores. `memory` is each worker's limit in gigabytes."""
        self._size, self._memory = size or cores(), int(memory * 2**30)
        self._turns = threading.Semaphore(self._size)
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
        with self._turns:
            worker, finished = self._borrow(), False
            try:
                outcome, finished = worker.run(job), True
                return outcome
            finally:
                self._give_back(worker, finished)

    def map(self, jobs: Sequence[Job]) -> Generator[tuple[int, Outcome]]:
        """Each job's index and outcome, as it finishes. Closing the generator stops all the work."""
        backlog, done = _Backlog(jobs), SimpleQueue[tuple[int, Outcome]]()

        def work(worker: Worker) -> None:
            for index in backlog.share():
                try:
                    done.put((index, worker.run(jobs[index])))
                except Exception as error:
                    done.put((index, Outcome(failure=f"{type(error).__name__}: {error}")))

        workers, left = [self._borrow() for _ in jobs[: self._size]], len(jobs)
        try:
            for worker in workers:
                threading.Thread(target=work, args=(worker,), daemon=True).start()
            while left:
                result, left = done.get(), left - 1
                yield result
        finally:
            backlog.clear()
            for worker in workers:
                self._give_back(worker, finished=not left)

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

    def __init__(self, jobs: Sequence[Job]) -> None:
        groups: dict[Hashable, deque[int]] = {}
        for index, job in enumerate(jobs):
            groups.setdefault(job.group, deque()).append(index)
        self._groups = sorted(groups.values(), key=len, reverse=True)
        self._unclaimed = iter(self._groups)
        self._lock = threading.Lock()

    def share(self) -> Iterator[int]:
        """The indices that fall to one worker."""
        group: deque[int] = deque()
        while True:
            with self._lock:
                group = group or next(self._unclaimed, group) or max(self._groups, key=len)
                if not group:
                    return
                index = group.popleft()
            yield index

    def clear(self) -> None:
        with self._lock:
            for group in self._groups:
                group.clear()


def shared_pool(memory: float = MEMORY) -> Pool:
    """This process's own pool, which lasts until it exits."""
    return _pool_of(os.getpid(), memory)


@cache
def _pool_of(process: int, memory: float) -> Pool:
    pool = Pool(memory=memory)
    atexit.register(lambda: pool.close() if os.getpid() == process else None)
    return pool
