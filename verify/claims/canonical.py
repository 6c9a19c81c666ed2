"""Spellings that differ only in the names of bound variables, or in the arithmetic of indices."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache

from .expr import TWO, ZERO, Expr, add, term, variable


@lru_cache(maxsize=50_000)
def tidied(expr: Expr) -> Expr:
    """With each sum of multiples of integer variables collected: `x[T + 1 - 1]` becomes `x[T]`.

    `indicator(P) > 0` becomes `P`, so that a theorem about the event `X > 0` is about every event.
    The mean of `abs(X)**2` becomes that of `X**2`, so that one about vectors reads well for numbers.
    It is defined where `expr` is, and has the same value.
    """
    if expr.op == ">" and expr.args[0].op == "indicator" and expr.args[1] == ZERO:
        return tidied(expr.args[0].args[0])
    if expr.op in ("expect", "expect_at") and expr.args[0].op == "pow":
        size, power = expr.args[0].args
        if size.op == "abs" and power == TWO:
            return tidied(expr.with_args((size.args[0] ** 2, *expr.args[1:])))
    if expr.op in ("add", "neg", "mul") and (parts := _multiples(expr)) is not None:
        order = sorted(parts, key=lambda part: (parts[part] < 0, part.op == "num", str(part)))
        sizes = ((parts[p], term(abs(parts[p])) * p) for p in order if parts[p])
        return add(size if count > 0 else -size for count, size in sizes)
    return expr.with_args(map(tidied, expr.args))


def _multiples(expr: Expr) -> Counter[Expr] | None:
    """How many times the term holds each integer variable, and 1."""
    if expr.op in ("int", "dim"):
        return Counter([expr])
    if expr.op == "num":
        return Counter({term(1): int(expr.value)}) if expr.is_integer and expr.value < 2**64 else None
    if expr.op == "mul" and len(expr.args) == 2 and expr.args[0].op == "num" and _multiples(expr.args[0]):
        scale, args = int(expr.args[0].value), list(expr.args[1:])
    elif expr.op in ("add", "neg"):
        scale, args = (1 if expr.op == "add" else -1), list(expr.args)
    else:
        return None
    total = Counter[Expr]()
    for arg in args:
        if (parts := _multiples(arg)) is None:
            return None
        total.update({part: scale * count for part, count in parts.items()})
    return total


@lru_cache(maxsize=50_000)
def canonical(expr: Expr) -> Expr:
    """A key that expressions share if they are the same once tidied and their bound variables renamed."""
    return tidied(_nameless(expr))


@lru_cache(maxsize=50_000)
def _nameless(expr: Expr) -> Expr:
    if not expr.is_binder:
        return expr.with_args(map(_nameless, expr.args))
    bound = expr.args[1]
    renaming = {bound: variable(f"#{_height(expr)}", bound.sort)}
    return expr.with_args(_nameless(a if role == "s" else a.substitute(renaming)) for a, role in expr.roles())


@lru_cache(maxsize=50_000)
def _height(expr: Expr) -> int:
    """How deeply binders nest in it."""
    return expr.is_binder + max(map(_height, expr.args), default=0)
