"""Derivatives, limits, series, integrals and suprema: binders whose domain no formula in the body gives.

`diff` holds the point at which it is taken, and `limit` keeps its side, "+", "-" or None, in `value`.
`sup` and `inf` hold (term, variable, guard), like a quantifier.
"""

from __future__ import annotations

from ..expr import Expr, compare
from .base import entry, whole

_LIMIT = 'limit(f, x, a) or limit(f, x, a, "+")'


def _counting(n: Expr, *others: Expr) -> list[Expr]:
    return [*whole(n, *others), compare(n, ">=")]


ENTRIES = [
    entry("diff(f, x), or diff(diff(f, x), x) for a second derivative", "r x r -> r", "bxs", None),
    entry(_LIMIT, "r x e -> r", "bxs", None, values="extended", notation="lim"),
    entry(_LIMIT, "Y k o -> Y", "bxs", None, name="seq_limit", values="extended", notation="lim"),
    entry("sum(f, k, a, b)", "X k r o -> X", "bxss", None, name="series", values="extended", notation="∑"),
    entry("integral(f, x, a, b)", "r x e e -> r", "bxss", None, values="extended", notation="∫"),
    *(
        entry(f"{op}(f, x) or {op}(f, x, P)", "r z p -> r", "bxb", None, values="extended")
        for op in ("sup", "inf")
    ),
    entry("factorial(n)", "r -> r", "s", _counting, "its argument is not a whole number", values="whole"),
    entry("binomial(n, k)", "r r -> r", "s", _counting, "it needs integers, with n >= 0", values="whole"),
]
