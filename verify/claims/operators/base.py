"""What the entries of all theories are written with."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..domain import defined
from ..expr import Expr, call, compare
from ..sorts import Sort
from ..table import Conditions, Operator


def everywhere(*args: Expr) -> list[Expr]:
    """Defined wherever its strict arguments are."""
    return []


def whole(*terms: Expr) -> list[Expr]:
    return [compare(call("floor", t), "==", t) for t in terms if not t.is_integer]


def termwise(body: Expr, k: Expr, first: Expr, last: Expr) -> list[Expr]:
    """Defined where the body is, at each integer of the range."""
    return [call("forall_in", part, k, first, last) for part in defined(body)]


def entry(
    usage: str,
    sorts: str | Callable[[Expr], Sort],
    roles: str,
    domain: Conditions | None,
    undefined: str = "",
    *,
    name: str = "",
    values: Any = "plain",
    meaning: str = "",
    notation: str = "",
) -> Operator:
    """An operator with no derivative. What is left out here only withholds knowledge from the kernel."""
    written = usage.partition("(")[0]
    signatures = tuple(sorts.split(" | ")) if isinstance(sorts, str) else sorts
    return Operator(
        name or written,
        usage,
        signatures,
        roles,
        domain,
        undefined,
        values,
        None,
        meaning,
        notation or written,
    )
