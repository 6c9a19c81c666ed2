"""Remove the vectors from a formula in two ways, both faithful to every dimension at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from verify.claims import Expr
from verify.claims.expr import ONE, add, all_of, call, compare, variable

InnerProducts = Mapping[tuple[Expr, Expr], Expr]

#: With more vectors than this, the minors of the Gram matrix are too large to help a solver.
MAX_GRAM_VECTORS = 4


def triangular_coordinates(vectors: Sequence[Expr]) -> dict[Expr, list[Expr]]:
    """The leading entries of each vector: after a rotation, the i-th one has at most i that are not 0."""
    return {v: [variable(f"{v.value}.{j}") for j in range(i + 1)] for i, v in enumerate(vectors)}


def by_coordinates(formula: Expr, coordinates: Mapping[Expr, list[Expr]]) -> Expr:
    products = {
        (u, v): add(a * b for a, b in zip(coordinates[u], coordinates[v], strict=False))
        for u in coordinates
        for v in coordinates
    }
    return _scalar(formula, products)


def by_gram_matrix(formula: Expr, vectors: Sequence[Expr]) -> Expr:
    """Inner products become variables, which form a matrix with no negative principal minor."""
    gram = {(u, v): variable(".".join(sorted((u.value, v.value)))) for u in vectors for v in vectors}
    minors = (_determinant(gram, rows, rows) for rows in _subsets(vectors))
    return all_of([*(compare(minor, ">=") for minor in minors), _scalar(formula, gram)])


def _subsets(vectors: Sequence[Expr]) -> Iterator[tuple[Expr, ...]]:
    for size in range(len(vectors)):
        yield from combinations(vectors, size + 1)


def _determinant(matrix: InnerProducts, rows: tuple[Expr, ...], columns: tuple[Expr, ...]) -> Expr:
    if not rows:
        return ONE
    return add(
        (-1) ** j * matrix[rows[0], column] * _determinant(matrix, rows[1:], columns[:j] + columns[j + 1 :])
        for j, column in enumerate(columns)
    )


def _scalar(expr: Expr, products: InnerProducts) -> Expr:
    def inner(left: Expr, right: Expr) -> Expr:
        return add(a * b * products[u, v] for a, u in _combination(left) for b, v in _combination(right))

    node = expr.with_args(_scalar(arg, products) for arg in expr.args)
    match node.op, node.args:
        case "dot", [u, v]:
            return inner(u, v)
        case "norm", [u]:
            return call("sqrt", inner(u, u))
        case "==" | "!=", [u, v] if u.is_vector or v.is_vector:
            return compare(inner(u - v, u - v), node.op)
    return node


def _combination(vector: Expr) -> list[tuple[Expr, Expr]]:
    """Pairs of a coefficient and a vector variable that add up to `vector`."""
    if vector.op == "vec":
        return [(ONE, vector)]
    if vector.op == "add":
        return [pair for arg in vector.args for pair in _combination(arg)]
    [inside] = (arg for arg in vector.args if arg.is_vector)
    return [
        (vector.with_args(a if arg.is_vector else arg for arg in vector.args), v)
        for a, v in _combination(inside)
    ]
