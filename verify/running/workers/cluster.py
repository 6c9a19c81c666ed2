"""Run jobs on a Dask cluster. Each Dask worker passes them to a pool of its own, so all limits still hold."""

from __future__ import annotations

import logging
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Generator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, count, takewhile
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Client, Future, WorkerPlugin, get_worker

from verify.running.discovery.sources import Source
from verify.running.messages import reworded

from .jobs import Call, Job, Outcome
from .pool import Pool
from .shipping import moved, pack, unpack

_CONNECT = 10.0  # seconds
_PATIENCE = 60.0  # seconds for which the cluster may be without any worker


class Cluster:
    """Dask runs again, elsewhere, whatever a lost machine was doing. Its workers need `verify` installed."""

    def __init__(self, address: str, memory: float, patience: float = _PATIENCE) -> None:
        """Raises OSError if the scheduler does not answer."""
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._client = Client(address, timeout=_CONNECT, set_as_default=False)
        self._name, self._patience = f"verify-{uuid.uuid4().hex}", patience
        self._pack = cache(lambda path: pack(Path(path)))
        try:
            self._client.register_plugin(_Station(memory), name=self._name)
        except Exception as error:
            self._client.close()
            raise OSError(f"its workers need the same version of verify installed ({error})") from error

    def __enter__(self) -> Cluster:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self._client.unregister_worker_plugin(self._name)
        self._client.close()

    def map(self, jobs: Sequence[Job]) -> Generator[tuple[int, Outcome]]:
        """As `Executor.map`."""
        waiting: dict[Future, int] = {}
        done, taken = SimpleQueue[Future](), 0
        try:
            while waiting or taken < len(jobs):
                for future in self._submit(jobs[taken:]):
                    waiting[future], taken = taken, taken + 1
                    future.add_done_callback(done.put)
                if not (ready := self._next(done)):
                    break
                yield from zip(map(waiting.pop, ready), self._outcomes(ready), strict=True)
            for index in chain(waiting.values(), takewhile(lambda index: index < len(jobs), count(taken))):
                yield index, Outcome(failure=f"The cluster had no worker for {self._patience:g} s.")
        finally:
            with suppress(Exception):
                self._client.cancel(list(waiting))

    def _submit(self, jobs: Sequence[Job]) -> list[Future]:
        parcels = [_Parcel(self._name, job._replace(key=None), self._files(job)) for job in jobs]
        return self._client.map(_run, parcels, key=self._name + uuid.uuid4().hex, pure=False) if jobs else []

    def _files(self, job: Job) -> dict[str, bytes]:
        source = job.call.args[0]
        return self._pack(source.path) if isinstance(source, Source) and source.is_module else {}

    def _next(self, done: SimpleQueue[Future]) -> list[Future]:
        """The futures that have finished, or none if the cluster has lost all its workers for good."""
        last_seen = time.monotonic()
        while time.monotonic() - last_seen < self._patience:
            with suppress(Empty):
                return [done.get(timeout=0.5), *(done.get() for _ in range(done.qsize()))]
            with suppress(Exception):
                if self._client.nthreads():
                    last_seen = time.monotonic()
        return []

    def _outcomes(self, ready: list[Future]) -> list[Outcome]:
        try:
            return self._client.gather(ready)
        except Exception as error:
            if len(ready) > 1:
                return [outcome for future in ready for outcome in self._outcomes([future])]
            return [Outcome(failure=f"The cluster lost this check. {type(error).__name__}: {error}")]


class _Parcel:
    """A job on its way out. It is no tuple, since Dask would search those for tasks."""

    def __init__(self, station: str, job: Job, files: dict[str, bytes]) -> None:
        self.station, self.job, self.files = station, job, files


def _run(parcel: _Parcel) -> Outcome:
    return get_worker().plugins[parcel.station].run(parcel.job, parcel.files)


class _Station(WorkerPlugin):
    """What one run keeps on a Dask worker: a pool, and a folder for the modules that were sent."""

    def __init__(self, memory: float) -> None:
        self._memory = memory

    def setup(self, worker: Any) -> None:
        self._pool = Pool(worker.state.nthreads, self._memory)
        self._root = Path(tempfile.mkdtemp(dir=worker.local_directory))
        self._lock = threading.Lock()

    def teardown(self, worker: Any) -> None:
        self._pool.close()
        shutil.rmtree(self._root, ignore_errors=True)

    def run(self, job: Job, files: dict[str, bytes]) -> Outcome:
        if not files:
            return self._pool.run(job)
        with self._lock:
            unpack(files, self._root)
        outcome = self._pool.run(
            job._replace(call=self._local(job.call), before=tuple(map(self._local, job.before)))
        )
        return outcome._replace(value=reworded(outcome.value, lambda text: text.replace(str(self._root), "")))

    def _local(self, call: Call) -> Call:
        args = (
            a._replace(path=str(moved(a.path, self._root))) if isinstance(a, Source) else a for a in call.args
        )
        return call._replace(args=tuple(args))
