"""A time limit that holds inside long steps too. It can only end work, so no verdict rests on it."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from math import inf

_DEADLINE = ContextVar("deadline", default=inf)


class OutOfTime(Exception):
    """The caller's time limit has passed."""


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """Leave the block, with no error, once this time or that of a block around it is up."""
    token = _DEADLINE.set(min(_DEADLINE.get(), time.monotonic() + seconds))
    try:
        with suppress(OutOfTime):
            yield
    finally:
        _DEADLINE.reset(token)


def seconds_left() -> float:
    """Raises OutOfTime if there are none."""
    if (left := _DEADLINE.get() - time.monotonic()) <= 0:
        raise OutOfTime
    return left
