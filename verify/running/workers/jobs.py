"""What a worker is asked to do and what comes back: plain data, so that it can cross machines."""

from __future__ import annotations

from collections.abc import Generator, Hashable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from verify.running.settings import START_TIMEOUT

Spoiled = Literal["", "others", "all"]


class Call(NamedTuple):
    """`function`, written "module:name", is imported only in the worker. It is killed after `seconds`."""

    function: str
    args: tuple[Any, ...]
    seconds: float


def loading(*modules: str) -> Call:
    """A setup call, after which a job's time limit does not have to cover these imports."""
    return Call("verify.running.workers.server:load", modules, START_TIMEOUT)


#: What precedes a worker's first check.
WARM_UP = (loading("verify.running.tasks", "z3"), Call("verify.running.tasks:warm", (), START_TIMEOUT))


class Job(NamedTuple):
    """A call and what must precede it. A worker makes each `setup` call once, so those are hashable."""

    call: Call
    setup: tuple[Call, ...] = ()
    #: Calls that precede it every time.
    before: tuple[Call, ...] = ()
    #: The author's file that it runs.
    owner: str = ""
    #: All that the outcome depends on, apart from its `inputs` and the time limit; None if that is not known.
    key: Any = None
    #: The lemma's id and the check's, if it runs one.
    check: tuple[str, str] | None = None
    #: It runs none of an author's code, and so has no inputs.
    is_data: bool = False

    @property
    def group(self) -> Hashable:
        """Jobs of one group are cheaper on one worker."""
        return self.setup, self.owner


class Outcome(NamedTuple):
    """The call's value or, in `failure`, why there is none. A call may return one, to set the last fields."""

    value: Any = None
    failure: str = ""
    timed_out: bool = False
    seconds: float = 0.0
    #: The state of each file or variable that the value depends on; None if they are not known.
    inputs: dict[tuple[str, str], str] | None = None
    #: The call made its process unfit for the jobs of other owners, or for all further jobs.
    spoiled: Spoiled = ""


class Executor(Protocol):
    def map(self, jobs: Sequence[Job]) -> Generator[tuple[int, Outcome]]:
        """Each job's index and outcome, as it finishes. Closing the generator stops all the work.

        Jobs that the caller appends to `jobs` on seeing an outcome are run too.
        """
