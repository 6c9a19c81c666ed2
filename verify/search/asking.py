"""Ask sympy a question with a limit on its work, since some take it minutes."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
#: Python calls for one question: about 0.3 s and 2 s.
BRIEF, LONG = 250_000, 1_500_000


class _TooLong(BaseException):
    """No handler in sympy catches it."""


def within(calls: int, question: Callable[[], T]) -> T | None:
    """Whatever goes wrong in sympy is only the lack of a proposal."""
    import sympy  # noqa: F401  (an import must not be cut short)

    left, before = iter(range(calls)), sys.gettrace()

    def count(*_: object) -> None:
        if next(left, None) is None:
            raise _TooLong

    sys.settrace(count)
    try:
        return question()
    except (Exception, _TooLong):
        return None
    finally:
        sys.settrace(before)
