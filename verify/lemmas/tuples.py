"""Vectors of concrete length, such as (x, y, z). Operations on them are written out entry by entry."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from verify.claims import Expr
from verify.claims.expr import TWO, ZERO, add, all_of, any_of, variable

from .errors import LemmaError

#: Makes a node from an operator and arguments, checking their sorts.
Build = Callable[..., Expr]


def tuple_of(entries: Iterable[Expr]) -> Expr:
    return Expr("tuple", tuple(entries))


def flatten(expr: Expr) -> list[Expr]:
    return [leaf for arg in expr.args for leaf in flatten(arg)] if expr.op == "tuple" else [expr]


def shaped_like(model: Expr, name: str) -> Expr:
    """A stand-in for `model`, made of variables named after `name`."""
    if model.op == "tuple":
        return tuple_of(shaped_like(entry, f"{name}#{n}") for n, entry in enumerate(model.args))
    return variable(name, "vec" if model.is_vector else "var")


def paired(stand_in: Expr, value: Expr) -> dict[Expr, Expr]:
    """The part of `value` that each variable of `stand_in` takes."""
    if stand_in.op == value.op == "tuple" and len(stand_in.args) == len(value.args):
        return {
            v: part
            for pair in zip(stand_in.args, value.args, strict=True)
            for v, part in paired(*pair).items()
        }
    if "tuple" in (stand_in.op, value.op) or stand_in.is_vector != value.is_vector or value.is_formula:
        raise LemmaError("the values are not all of one sort and length")
    return {stand_in: value}


def entrywise(op: str, args: Sequence[Expr], build: Build) -> Expr:
    """The operator applied to arguments of which at least one is a tuple."""
    is_tuple = [arg.op == "tuple" for arg in args]
    if len({len(arg.args) for arg in args if arg.op == "tuple"}) > 1:
        raise LemmaError("the vectors have different lengths")
    length = len(args[is_tuple.index(True)].args)
    rows = [[arg.args[n] if arg.op == "tuple" else arg for arg in args] for n in range(length)]
    if op in ("==", "!=") and (all(is_tuple) or ZERO in args):
        return (all_of if op == "==" else any_of)(build(op, *row) for row in rows)
    if op == "dot" and is_tuple == [True, True]:
        return add(build("mul", *row) for row in rows)
    if op == "norm" and len(args) == 1:
        return Expr("sqrt", (add(build("pow", entry, TWO) for [entry] in rows),), spelling="norm")
    if not _is_linear(op, is_tuple) or any(arg.is_vector for arg in args):
        raise LemmaError("a vector written as (a, b, ...) takes only +, -, scaling, dot, norm, == and !=")
    kept = [[entry for entry in row if entry != ZERO] for row in rows] if op in ("add", "neg") else rows
    return tuple_of(_entry(op, row, build) for row in kept)


def _is_linear(op: str, is_tuple: list[bool]) -> bool:
    if op == "piecewise":
        return all(is_tuple[::2]) and not any(is_tuple[1::2])
    return {"add": all(is_tuple), "neg": True, "mul": sum(is_tuple) == 1, "div": not is_tuple[-1]}.get(
        op, False
    )


def _entry(op: str, row: list[Expr], build: Build) -> Expr:
    return ZERO if not row else row[0] if op == "add" and len(row) == 1 else build(op, *row)
