"""The maximum margin of separable data, and of the separable part of any data."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from verify.learning.arithmetic import BALLS, norms
from verify.learning.decomposition import split_rows
from verify.learning.digits import answer
from verify.learning.errors import InfeasibleError
from verify.learning.exact import entries, rational_matrix
from verify.learning.inputs import read_digits
from verify.learning.polyhedra import Polyhedron, project_exactly
from verify.learning.samples import read_samples


@dataclass(frozen=True)
class Margin:
    """A unit vector, its smallest margin, and a proved bound on the error of both (None in float64)."""

    direction: np.ndarray
    margin: Any
    error: Any


def max_margin(X: Any, y: Any, *, digits: int | None = None) -> Margin:
    """The unit vector u that maximises min y_i <u, x_i>. Raises `InfeasibleError` if that is not positive."""
    return margin_of_rows(read_samples(X, y).rows, read_digits(digits))


def complement_margin(X: Any, y: Any, *, digits: int | None = None) -> Margin:
    """The maximum margin of D_c over the unit vectors orthogonal to S (see `decompose`)."""
    rows, digits = read_samples(X, y).rows, read_digits(digits)
    split = split_rows(rows)
    if split.inseparable.all():
        raise InfeasibleError("no sample is separable: D_c is empty")
    separable = rational_matrix(rows[~split.inseparable])
    if split.basis:
        span = rational_matrix(rows[split.basis])
        separable -= separable * (span.transpose() * (span * span.transpose()).solve(span))
    return margin_of_rows(entries(separable), digits)


def margin_of_rows(rows: np.ndarray, digits: int | None) -> Margin:
    """The direction is that of the shortest θ with all margins at least 1, and the margin is 1/|θ|."""
    origin = np.zeros(rows.shape[1])
    shortest = cache(lambda: project_exactly(rows, origin))

    def normalised(theta: np.ndarray) -> np.ndarray:
        return np.append(theta, 1) / norms(theta)

    values, error = answer(
        lambda: normalised(Polyhedron(rows)(origin)), lambda _: normalised(BALLS.array(shortest())), digits
    )
    return Margin(values[:-1], values[-1], error)
