"""Derivatives, limits, series, integrals and suprema: binders whose domain no formula in the body gives.

`diff` holds the point at which it is taken, and `limit` keeps its side, "+", "-" or None, in `value`.
`sup` and `inf` hold (term, variable, guard), like a quantifier.
"""

from __future__ import annotations

from .base import entry

_LIMIT = 'limit(f, x, a) or limit(f, x, a, "+")'

ENTRIES = [
    entry("diff(f, x), or diff(diff(f, x), x) for a second derivative", "r x r -> r", "bxs", None),
    entry(_LIMIT, "r x e -> r", "bxs", None, values="extended", notation="lim"),
    entry(_LIMIT, "Y k o -> Y", "bxs", None, name="seq_limit", values="extended", notation="lim"),
    entry("sum(f, k, a, b)", "X k r o -> X", "bxss", None, name="series", values="extended", notation="∑"),
    entry("integral(f, x, a, b)", "r x e e -> r", "bxss", None, values="extended"),
    *(
        entry(f"{op}(f, x) or {op}(f, x, P)", "r z p -> r", "bxb", None, values="extended")
        for op in ("sup", "inf")
    ),
]
