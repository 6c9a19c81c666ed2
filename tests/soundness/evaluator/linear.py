"""Vectors and matrices as nested lists of Fractions or of mpmath's numbers, for the evaluator."""

import operator
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import Any, NamedTuple

from mpmath import mp

from .oracle import arithmetic, real


class Identity(NamedTuple):
    """A multiple of `I`, whose size is that of what it meets."""

    factor: Any

    def of_size(self, size):
        return diagonal([self.factor] * size)


def add(*terms):
    return reduce(lambda a, b: arithmetic(operator.add, a, b), terms) if terms else Fraction(0)


def minus(a, b):
    return arithmetic(operator.sub, a, b)


def times(*factors):
    """Entry by entry."""
    return reduce(lambda a, b: arithmetic(operator.mul, a, b), factors) if factors else Fraction(1)


def over(a, b):
    return arithmetic(operator.truediv, a, b)


def entries(x):
    return [entry for part in x for entry in entries(part)] if isinstance(x, list) else [x]


def shaped(like, values):
    """The values from an iterator, nested as `like` is."""
    return [shaped(part, values) for part in like] if isinstance(like, list) else next(values)


def dot(u, v):
    return add(*entries(arithmetic(operator.mul, u, v)))


def is_matrix(x):
    return isinstance(x, list) and isinstance(x[0], list)


def diagonal(x):
    return [[entry if i == j else Fraction(0) for j in range(len(x))] for i, entry in enumerate(x)]


def outer(u, v):
    return [times(entry, v) for entry in u]


def transpose(a):
    return [list(column) for column in zip(*a, strict=True)]


def product(a, b):
    if is_matrix(b):
        return transpose([product(a, column) for column in transpose(b)])
    return [dot(row, b) for row in a]


def _cofactor(a, i, j):
    minor = [row[:j] + row[j + 1 :] for k, row in enumerate(a) if k != i]
    return times(Fraction((-1) ** (i + j)), det(minor))


def det(a):
    return add(*(times(a[0][j], _cofactor(a, 0, j)) for j in range(len(a)))) if a else Fraction(1)


def inverse(a):
    return over([[_cofactor(a, j, i) for j in range(len(a))] for i in range(len(a))], det(a))


def principal_minors(a):
    subsets = (rows for size in range(len(a)) for rows in combinations(range(len(a)), size + 1))
    return [det([[a[i][j] for j in rows] for i in rows]) for rows in subsets]


def spectrum(a):
    """The eigenvalues of a symmetric matrix in order, and a unit eigenvector for each."""
    if a == diagonal(values := [row[i] for i, row in enumerate(a)]):
        pairs = zip(values, diagonal([Fraction(1)] * len(a)), strict=True)
    else:
        values, vectors = mp.eigsy(mp.matrix([list(map(real, row)) for row in a]))
        pairs = zip(values, vectors.T.tolist(), strict=True)
    return sorted(pairs, key=lambda pair: real(pair[0]))
