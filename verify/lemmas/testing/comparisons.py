"""What an instance test yields. These only record their arguments."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar


class Comparison(NamedTuple):
    left: Any
    op: str
    right: Any
    given: Any
    at: Mapping[str, Any] | None
    #: Where it is written. The comparisons made at one place have one control.
    place: tuple[str, int, int]
    vectors: bool


class Convergence(NamedTuple):
    values: Any
    limit: Any
    rates: Any
    rate: str
    label: str


class FromSolver(NamedTuple):
    value: Any


_Item = TypeVar("_Item", Comparison, Convergence)
#: While a test runs: what it has made and not yet yielded, with its line, by identity.
UNYIELDED: ContextVar[dict[int, tuple[object, int]]] = ContextVar("unyielded")


def _made(item: _Item) -> _Item:
    UNYIELDED.get({})[id(item)] = item, sys._getframe(2).f_lineno
    return item


def compare(
    left: Any,
    op: str,
    right: Any,
    *,
    given: Any = True,
    at: Mapping[str, Any] | None = None,
    vectors: bool = False,
) -> Comparison:
    """One instance, or an array of them, of `left op right`. `right` is the bound or the reference.

    Instances where `given` is false are skipped. `at` names the instance: it is shown on failure, and
    the check's `show` is evaluated there. With `vectors`, an equation is between vectors along the last axis.
    """
    caller = sys._getframe(1)
    place = caller.f_code.co_filename, caller.f_lineno, caller.f_lasti
    return _made(Comparison(left, op, right, given, at, place, vectors))


def converges(
    values: Any, limit: Any, rates: Any, *, rate: str = "the rate", label: str = "error"
) -> Convergence:
    """The distance from `values[i]` to `limit` is at most a constant times `rates[i]`.

    `rate` and `label` name the horizontal axis and the curve of the figure.
    """
    return _made(Convergence(values, limit, rates, rate, label))


def from_solver(value: Any) -> FromSolver:
    """Mark the answer of an iterative solver such as SciPy's or cvxpy's: it has few correct digits."""
    return FromSolver(value)
