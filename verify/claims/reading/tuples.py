"""Vectors of concrete length, such as (x, y, z). Operations on them are written out entry by entry."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from ..errors import ClaimError
from ..expr import TWO, ZERO, Expr, add, all_of, any_of

#: Makes a node from an operator and arguments, checking their sorts.
Build = Callable[..., Expr]


def tuple_of(entries: Iterable[Expr]) -> Expr:
    return Expr("tuple", tuple(entries))


def flatten(expr: Expr) -> list[Expr]:
    return [leaf for arg in expr.args for leaf in flatten(arg)] if expr.op == "tuple" else [expr]


def square(vector: Expr, build: Build) -> Expr:
    """The square of its norm."""
    return add(build("pow", entry, TWO) for entry in vector.args)


def entrywise(op: str, args: Sequence[Expr], build: Build) -> Expr:
    """The operator applied to arguments of which at least one is a tuple."""
    is_tuple = [arg.op == "tuple" for arg in args]
    if len({len(arg.args) for arg in args if arg.op == "tuple"}) > 1:
        raise ClaimError("the vectors have different lengths")
    length = len(args[is_tuple.index(True)].args)
    rows = [[arg.args[n] if arg.op == "tuple" else arg for arg in args] for n in range(length)]
    if op in ("==", "!=") and (all(is_tuple) or ZERO in args):
        return (all_of if op == "==" else any_of)(build(op, *row) for row in rows)
    if op == "dot" and is_tuple == [True, True]:
        return add(build("mul", *row) for row in rows)
    if not _is_linear(op, is_tuple) or any(arg.sort.spaces for arg in args):
        raise ClaimError("a vector written as (a, b, ...) takes only +, -, scaling, dot, norm, == and !=")
    kept = [[entry for entry in row if entry != ZERO] for row in rows] if op in ("add", "neg") else rows
    return tuple_of(_entry(op, row, build) for row in kept)


def _is_linear(op: str, is_tuple: list[bool]) -> bool:
    if op == "piecewise":
        return all(is_tuple[::2]) and not any(is_tuple[1::2])
    if op in ("neg", "div", "sum", "expect"):
        return not any(is_tuple[1:])
    return all(is_tuple) if op == "add" else op == "mul" and sum(is_tuple) == 1


def _entry(op: str, row: list[Expr], build: Build) -> Expr:
    return ZERO if not row else row[0] if op == "add" and len(row) == 1 else build(op, *row)
