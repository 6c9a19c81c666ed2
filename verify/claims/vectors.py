"""Write an expression about vectors out in coordinates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .expr import Expr, add, all_of, call, compare, negate

Coordinates = Mapping[Expr, Sequence[Expr]]


def in_coordinates(expr: Expr, coordinates: Coordinates) -> Expr:
    """The scalar term or formula that `expr` is when each vector variable has the given entries.

    All vectors have the same number of entries, at least one. The result is defined where `expr` is.
    """
    if "vec" not in expr.ops:
        return expr
    if not any(arg.is_vector for arg in expr.args):
        return expr.with_args(in_coordinates(arg, coordinates) for arg in expr.args)
    sides = [entries(arg, coordinates) for arg in expr.args]
    if expr.op == "norm":
        return call("sqrt", add(entry**2 for entry in sides[0]))
    pairs = zip(*sides, strict=True)
    if expr.op == "dot":
        return add(a * b for a, b in pairs)
    equal = all_of(compare(a, "==", b) for a, b in pairs)
    return equal if expr.op == "==" else negate(equal)


def entries(vector: Expr, coordinates: Coordinates) -> list[Expr]:
    """The entries of a vector expression."""
    if vector.op == "vec":
        return list(coordinates[vector])
    dimension = len(next(iter(coordinates.values())))
    columns = [
        entries(arg, coordinates) if arg.is_vector else [in_coordinates(arg, coordinates)] * dimension
        for arg in vector.args
    ]
    return [vector.with_args(row) for row in zip(*columns, strict=True)]
