"""Nodes that exist only while a statement is read. None of them reaches the kernel."""

from __future__ import annotations

from ..expr import Expr
from ..sorts import ILL, TUPLE, Sort
from .base import entry


def _outcome_sort(node: Expr) -> Sort:
    found = {arg.sort.widened for arg in node.args}
    return found.pop() if len(found) == 1 else ILL


ENTRIES = [
    entry("tuple", lambda node: ILL if any(arg.is_formula for arg in node.args) else TUPLE, "s", None),
    # One of its arguments, chosen by the law whose number is in `value`.
    entry("draw", _outcome_sort, "l", None),
    entry("subgrad(f, x)", "Y>r Y -> Y", "s", None),
    entry("O(g)", "r -> r", "s", None),
]
