"""Matrices and coordinates.

`dim` is the dimension of the space in its `value`. `vector` holds (body, index, dim).
`zero` and `identity` carry their sort.
In a meaning, `y` is a vector that the first argument can be multiplied or paired with, and `d` is
its dimension.
"""

from __future__ import annotations

from ..expr import ONE, Expr, call, compare
from ..sorts import ILL, INTEGER, Sort
from .base import entry, everywhere, termwise, whole


def size(space: str, name: str = "") -> Expr:
    return Expr("dim", (), space, name)


def identity(space: str) -> Expr:
    return Expr("identity", declared=Sort("matrix", (space, space)))


def _coordinates(array: Expr, *indices: Expr) -> list[Expr]:
    ends = zip(indices, map(size, array.sort.spaces), strict=True)
    return [*whole(*indices), *(c for i, n in ends for c in (compare(i, ">=", 1), compare(i, "<=", n)))]


def _vector_sort(node: Expr) -> Sort:
    fits = len(node.args) == 3 and node.args[0].is_scalar and node.args[1].sort == INTEGER
    return Sort("vector", (node.args[2].value,)) if fits and node.args[2].op == "dim" else ILL


def _each_coordinate(body: Expr, i: Expr, length: Expr) -> list[Expr]:
    return termwise(body, i, ONE, length)


def _symmetric(matrix: Expr) -> list[Expr]:
    return [call("symmetric", matrix)]


def _order(op: str) -> str:
    gap = "B - A" if op[0] == "<" else "A - B"
    return f"symmetric(A) and symmetric(B) and {'psd' if '=' in op else 'pd'}({gap})"


ENTRIES = [
    entry("dim", "-> r", "s", everywhere, values="whole"),
    *(entry(op, (lambda node: ILL), "s", everywhere) for op in ("zero", "identity")),
    entry("matmul", "mab mbc -> mac | mab vb -> va", "s", everywhere),
    entry(
        "pow",
        "maa i -> maa",
        "s",
        lambda matrix, n: [*whole(n), *([] if n.op == "num" else [compare(n, ">=")])],
        "the power of a matrix is negative or not an integer",
        name="matpow",
    ),
    *(
        entry(f"{op}(A, B)", "maa maa -> p", "s", everywhere, name=f"matrix{op}", meaning=_order(op))
        for op in ("<", "<=", ">", ">=")
    ),
    entry("outer(u, v)", "va vb -> mab", "s", everywhere),
    entry("transpose(A)", "mab -> mba", "s", everywhere),
    entry("inv(A)", "maa -> maa", "s", lambda a: [compare(call("det", a), "!=")], "the matrix is singular"),
    entry("trace(A)", "maa -> r", "s", everywhere, notation="tr"),
    entry("det(A)", "maa -> r", "s", everywhere),
    entry("opnorm(A)", "mab -> r", "s", everywhere, meaning="sqrt(eigmax(transpose(A)*A))"),
    entry("fronorm(A)", "mab -> r", "s", everywhere, meaning="sqrt(trace(transpose(A)*A))"),
    entry("symmetric(A)", "maa -> p", "s", everywhere, meaning="transpose(A) == A"),
    entry("psd(A)", "maa -> p", "s", everywhere, meaning="symmetric(A) and forall(dot(y, A*y) >= 0, y)"),
    entry(
        "pd(A)",
        "maa -> p",
        "s",
        everywhere,
        meaning="symmetric(A) and forall(dot(y, A*y) > 0, y, norm(y) > 0)",
    ),
    *(
        entry(f"{op}(A)", "maa -> r", "s", _symmetric, "the matrix is not symmetric")
        for op in ("eigmin", "eigmax")
    ),
    entry(
        "sqrt(A)",
        "maa -> maa",
        "s",
        lambda a: [call("psd", a)],
        "the matrix is not positive semidefinite",
        name="matsqrt",
    ),
    entry(
        "entry(x, i) or entry(A, i, j)",
        "va i -> r | mab i i -> r",
        "s",
        _coordinates,
        "there is no such coordinate",
    ),
    entry("norm1(x)", "va -> r", "s", everywhere, meaning="sum(abs(entry(x, i)), i, 1, d)"),
    entry("norminf(x)", "va -> r", "s", everywhere, meaning="max_over(abs(entry(x, i)), i, 1, d)"),
    entry("vector(f, i)", _vector_sort, "bxs", _each_coordinate),
    entry("diag(x)", "va -> maa", "s", everywhere),
]
