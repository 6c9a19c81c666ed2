"""How the kernel says no."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from verify.claims import Expr


class Rejected(Exception):
    """The kernel does not accept this step, proof or witness. That says nothing about the claim."""


class Unproved(Rejected):
    """The step needs `condition`, which is not evident from the hypotheses. Prove it first."""

    def __init__(self, condition: Expr) -> None:
        super().__init__(condition)
        self.condition = condition

    def __str__(self) -> str:
        return f"{self.condition} is not evident from the hypotheses"


class OutOfBudget(Rejected):
    """The step used up its budget of work before it was settled."""


class Undefined(Rejected):
    """The expression certainly has no value. The message says which part, and why."""


@contextmanager
def within_bounds() -> Iterator[None]:
    """Running out of stack or memory is one more way to run out of budget."""
    try:
        yield
    except (RecursionError, MemoryError, OverflowError):
        raise OutOfBudget("the expression is too deep or too large") from None
