"""One worker process, seen from outside. Whatever happens in it costs only the job that it was on."""

from __future__ import annotations

import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from .jobs import Call, Job, Outcome

_ENVIRONMENT = {
    **dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
    ),
    "PYTHONHASHSEED": "0",  # the order of sets, and so of the search, is the same in every worker
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "MPLBACKEND": "agg",
    # Each z3 call takes 16 MB. Unless glibc keeps them for the next, page faults cost more than most calls.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20),
}
# A fresh interpreter, not multiprocessing, which would import the caller's __main__.
_PROGRAM = (
    "import sys; sys.path.append(sys.argv.pop()); import verify.running.workers.server as s; s.serve({})"
)
_PACKAGES = str(Path(__file__).absolute().parents[3])
_SPELL = 0.1  # seconds
_ACCESS_VIOLATION = 0xC0000005  # the exit code for a segmentation fault on Windows
LAST_OUTPUT = " Its last output: "
_KEPT_OUTPUT = 300  # bytes of what a worker printed last, for the message if it dies


def wait(queue: SimpleQueue[Any], seconds: float = math.inf) -> Any:
    """The next item, or `Empty`. It waits in short spells, since on Windows Ctrl-C cannot end a wait."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > _SPELL:
        with suppress(Empty):
            return queue.get(timeout=_SPELL)
    return queue.get(timeout=max(left, 0))


class Worker:
    """Runs jobs one at a time, replacing its process when that is lost. Any thread may close it."""

    def __init__(self, memory: int) -> None:
        self._memory = memory
        self._process: _Process | None = None
        self._lock = threading.Lock()
        self._closed = False

    def run(self, job: Job) -> Outcome:
        """A segmentation fault earns one more try: z3 has rare ones that a fresh process does not repeat."""
        outcome = self._attempt(job)
        return self._attempt(job) if outcome.failure and self._process and self._process.faulted else outcome

    def _attempt(self, job: Job) -> Outcome:
        with self._lock:
            if self._closed:
                return Outcome(failure="The run was stopped.")
            if self._process and not self._process.suits(job):
                self._process.kill()
            if not (self._process and self._process.alive):
                try:
                    self._process = _Process(self._memory)
                except OSError as error:
                    return Outcome(failure=f"A worker could not be started: {error}")
            process = self._process
        for call in (*(call for call in job.setup if call not in process.prepared), *job.before):
            if (outcome := process.ask(call, job.owner)).failure:
                return Outcome(failure=f"Before the check began: {outcome.failure}")
        process.prepared.update(job.setup)
        return process.ask(job.call, job.owner)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._process:
                self._process.kill()


class _Process:
    def __init__(self, memory: int) -> None:
        self.prepared: set[Call] = set()
        self._replies: SimpleQueue[tuple[Any, str] | None] = SimpleQueue()
        self._output = b""
        self._killed = False
        #: Once it is spoiled, the owners whose jobs it still suits.
        self._owners: list[str] | None = None
        self._popen: Any = subprocess.Popen(
            [sys.executable, "-P", "-u", "-c", _PROGRAM.format(memory), _PACKAGES],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,  # Ctrl-C goes to the parent alone, and a kill takes the children too
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
        )
        self._output_reader = threading.Thread(target=self._read_output, daemon=True)
        self._output_reader.start()
        threading.Thread(target=self._read_replies, daemon=True).start()

    @property
    def alive(self) -> bool:
        if self._popen.poll() is not None:
            self.kill()
        return not self._killed

    @property
    def faulted(self) -> bool:
        return bool(self._popen.returncode in (-signal.SIGSEGV, _ACCESS_VIOLATION))

    def suits(self, job: Job) -> bool:
        return self._owners is None or job.owner in self._owners

    def ask(self, call: Call, owner: str) -> Outcome:
        start, self._output = time.perf_counter(), b""
        with suppress(OSError, ValueError):  # a dead process is noticed by its reader
            self._popen.stdin.write(pickle.dumps(tuple(call)))
            self._popen.stdin.flush()
        try:
            reply = wait(self._replies, call.seconds)
        except Empty:
            self.kill()
            return Outcome(None, f"Out of time after {call.seconds:g} s.", True, time.perf_counter() - start)
        value, failure = reply or (None, self._cause_of_death())
        outcome = value if isinstance(value, Outcome) else Outcome(value, failure)
        if outcome.spoiled:
            self._owners = [owner] if outcome.spoiled == "others" else []
        return outcome._replace(seconds=time.perf_counter() - start)

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            with suppress(OSError):
                if sys.platform == "win32":
                    self._popen.kill()
                else:
                    os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.wait()
        with suppress(OSError):
            self._popen.stdin.close()

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(0.5)  # for its own exit code, not that of the kill
        self.kill()
        self._output_reader.join(0.5)
        code = self._popen.returncode
        how = (
            f"was ended by signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exited with {code}"
        )
        output = self._output.decode(errors="replace").strip()
        return f"The worker {how}." + (LAST_OUTPUT + output if output else "")

    def _read_replies(self) -> None:
        with self._popen.stdout as replies, suppress(Exception):
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put(None)

    def _read_output(self) -> None:
        with self._popen.stderr as output:
            while text := output.read1():
                self._output = (self._output + text)[-_KEPT_OUTPUT:]
