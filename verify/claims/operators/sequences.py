"""Maps, their values, and finite sums, products and extremes.

`index` is `a[i, t]` and `apply` is `f(x, y)`: each holds the map and then its arguments. `fun(body, x)` is
the map that takes `x` to `body`. Like every map it must be defined at all arguments.
"""

from __future__ import annotations

from ..domain import defined
from ..expr import TRUE, Expr, call, compare
from ..sorts import ILL, INTEGER, REAL, Sort, mapping
from .base import entry, everywhere, termwise, whole


def _value_sort(node: Expr) -> Sort:
    sort = node.args[0].sort
    for argument in node.args[1:]:
        if sort.kind != "map" or (sort.parts[0] == INTEGER) != (node.op == "index"):
            return ILL
        if argument.sort.widened != sort.parts[0].widened:
            return ILL
        sort = sort.parts[1]
    more_of_the_same = sort.kind == "map" and (node.op == "apply" or sort.parts[0] == INTEGER)
    return ILL if more_of_the_same or len(node.args) < 2 else sort


def _map_sort(node: Expr) -> Sort:
    body, x = node.args[:2]
    value = INTEGER if body.is_integer else REAL if body.is_scalar else body.sort
    fits = len(node.args) == 2 and x.sort.is_linear and (value.is_linear or value.kind in ("map", "set"))
    return mapping([x.sort], value) if fits else ILL


def _total(body: Expr, x: Expr) -> list[Expr]:
    return [call("forall", part, x, TRUE) for part in defined(body)]


def _nonempty(body: Expr, k: Expr, first: Expr, last: Expr) -> list[Expr]:
    start = first if first.is_integer else call("ceil", first)
    return [compare(start, "<=", last), *termwise(body, k, first, last)]


ENTRIES = [
    entry("index", _value_sort, "s", lambda a, *indices: whole(*indices), "an index is not an integer"),
    entry("apply", _value_sort, "s", everywhere),
    entry("fun(body, x)", _map_sort, "bx", _total),
    entry("sum(f, k, a, b)", "X k r r -> X", "bxss", termwise, values="closed", notation="∑"),
    entry("prod(f, k, a, b)", "r k r r -> r", "bxss", termwise, values="closed", notation="∏"),
    *(
        entry(
            f"{op}_over(f, k, a, b)",
            "r k r r -> r",
            "bxss",
            _nonempty,
            "the range is empty",
            values="closed",
            notation=op,
        )
        for op in ("min", "max")
    ),
]
