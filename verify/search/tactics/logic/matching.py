"""Find values for a pattern's variables that make it a given term."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

from verify.claims import Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import add, call, fresh, mul

Values = dict[Expr, Expr]
_MAX_PERMUTED = 4
_MIRRORED = {"<=": ">=", ">=": "<=", "<": ">", ">": "<", "==": "==", "!=": "!="}


def matches(pattern: Expr, term: Expr, unknown: Collection[Expr], values: Values) -> Iterator[Values]:
    """Extensions of `values`. They are only proposals: the kernel decides whether an instance helps."""
    open_ = [v for v in pattern.variables if v in unknown and v not in values]
    if not open_:
        if _alike(canonical(pattern.substitute(values)), canonical(term)):
            yield values
    elif pattern.is_variable:
        if _can_take(pattern, term):
            yield values | {pattern: term}
    elif pattern.op in ("index", "apply") and pattern.args[0] in open_ and _binds(pattern, term, values):
        yield from _as_a_map(pattern, term, values)
    else:
        found = list(_by_structure(pattern, term, unknown, values))
        yield from found or _by_solving(pattern, term, unknown, values)


def _alike(a: Expr, b: Expr) -> bool:
    """Equal, up to the order of sums and products."""
    if a == b or (a.op, a.value, len(a.args)) != (b.op, b.value, len(b.args)) or not a.args:
        return a == b
    if a.op not in ("add", "mul", "dot"):
        return all(map(_alike, a.args, b.args))
    return all(any(_alike(x, y) for y in b.args) for x in a.args) and a.size == b.size


def _can_take(x: Expr, term: Expr) -> bool:
    if x.sort.widened.kind != term.sort.widened.kind or any("#" in v.value for v in term.variables):
        return False
    return term.is_integer or x.sort.kind != "integer"


def _binds(pattern: Expr, term: Expr, values: Values) -> bool:
    """Whether the pattern is a map at bound variables, as `a[k]` is under a sum."""
    return all("#" in str(arg.value) and arg.is_variable for arg in pattern.args[1:])


def _as_a_map(pattern: Expr, term: Expr, values: Values) -> Iterator[Values]:
    head, *bound = pattern.args
    if term.sort.widened.kind != pattern.sort.widened.kind:
        return
    if term.op == pattern.op and list(term.args[1:]) == bound and {*bound}.isdisjoint(term.args[0].variables):
        value = term.args[0]
    else:
        value = term
        for x in reversed(bound):
            named = fresh(x.value.partition("#")[0], [value], x.sort)
            value = call("fun", value.substitute({x: named}), named)
    if _can_take(head, value):
        yield values | {head: value}


def _by_structure(pattern: Expr, term: Expr, unknown: Collection[Expr], values: Values) -> Iterator[Values]:
    if _MIRRORED.get(pattern.op) == term.op:
        yield from all_match(pattern.args, term.args[::-1], unknown, values)
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return
    if pattern.is_binder:
        if pattern.args[1].sort.kind == term.args[1].sort.kind:
            x = fresh(f"{term.args[1].value}#", [pattern, term], term.args[1].sort)
            yield from all_match(_opened(pattern, x), _opened(term, x), unknown, values)
    elif pattern.op in ("add", "mul", "dot", "min", "max") and len(term.args) <= _MAX_PERMUTED:
        for order in dict.fromkeys(permutations(term.args)):
            yield from all_match(pattern.args, order, unknown, values)
    else:
        yield from all_match(pattern.args, term.args, unknown, values)


def _opened(binder: Expr, x: Expr) -> list[Expr]:
    """Its arguments with `x` for the bound variable, those outside its scope first."""
    parts = [(arg, role) for arg, role in binder.roles() if role != "x"]
    inside = [arg.substitute({binder.args[1]: x}) for arg, role in parts if role != "s"]
    return [*(arg for arg, role in parts if role == "s"), *inside]


def all_match(
    patterns: Sequence[Expr], terms: Sequence[Expr], unknown: Collection[Expr], values: Values
) -> Iterator[Values]:
    if not patterns:
        yield values
        return
    for found in matches(patterns[0], terms[0], unknown, values):
        yield from all_match(patterns[1:], terms[1:], unknown, found)


def _by_solving(pattern: Expr, term: Expr, unknown: Collection[Expr], values: Values) -> Iterator[Values]:
    """Undo arithmetic around the one argument that is open: `t + 1` is `T` at `t = T - 1`."""
    is_open = [any(v in unknown and v not in values for v in arg.variables) for arg in pattern.args]
    if sum(is_open) != 1 or pattern.sort.widened != term.sort.widened:
        return
    inner = pattern.args[is_open.index(True)]
    others = [arg.substitute(values) for arg, varies in zip(pattern.args, is_open, strict=True) if not varies]
    if pattern.op in ("add", "neg"):
        yield from matches(
            inner, tidied(-term if pattern.op == "neg" else term - add(others)), unknown, values
        )
    elif pattern.op == "mul" and all(factor.is_scalar for factor in others):
        yield from matches(inner, term / mul(others), unknown, values)
    elif pattern.op == "div" and is_open[0]:
        yield from matches(inner, term * others[0], unknown, values)
