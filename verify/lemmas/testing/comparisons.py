"""What an instance test yields. These only record their arguments."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any, NamedTuple


class Comparison(NamedTuple):
    left: Any
    op: str
    right: Any
    given: Any
    at: Mapping[str, Any] | None
    #: Where it is written. The comparisons made at one place have one control.
    place: tuple[str, int, int]


class Convergence(NamedTuple):
    values: Any
    limit: Any
    rates: Any
    rate: str
    label: str


class FromSolver(NamedTuple):
    value: Any


def compare(
    left: Any, op: str, right: Any, *, given: Any = True, at: Mapping[str, Any] | None = None
) -> Comparison:
    """One instance, or an array of them, of `left op right`. `right` is the bound or the reference.

    Instances where `given` is false are skipped. `at` names the instance, to be shown if it fails.
    """
    caller = sys._getframe(1)
    return Comparison(
        left, op, right, given, at, (caller.f_code.co_filename, caller.f_lineno, caller.f_lasti)
    )


def converges(
    values: Any, limit: Any, rates: Any, *, rate: str = "the rate", label: str = "error"
) -> Convergence:
    """The distance from `values[i]` to `limit` is at most a constant times `rates[i]`.

    `rate` and `label` name the horizontal axis and the curve of the figure.
    """
    return Convergence(values, limit, rates, rate, label)


def from_solver(value: Any) -> FromSolver:
    """Mark the answer of an iterative solver such as SciPy's or cvxpy's: it has few correct digits."""
    return FromSolver(value)
