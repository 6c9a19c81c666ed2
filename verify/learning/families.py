"""Seeded families of labelled data with rational entries and rows of norm at most 1."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt
from typing import Any

import numpy as np

from verify.claims.lazy import lazy
from verify.learning.exact import floats, rationals
from verify.learning.inputs import read_array
from verify.learning.losses import Loss


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled samples, of which row i stands for `weights[i]` equal ones."""

    name: str
    X: Any
    y: Any
    weights: Any

    def __repr__(self) -> str:
        return self.name

    @property
    def size(self) -> int:
        """The number of samples n, repeats included."""
        return int(sum(self.weights))

    @lazy
    def exact_rows(self) -> np.ndarray:
        """The y_i x_i, as rationals."""
        return rationals(read_array(self.X, "X", 2)) * rationals(read_array(self.y, "y", 1))[:, None]

    @lazy
    def rows(self) -> np.ndarray:
        """The y_i x_i, as floats."""
        return floats(self.exact_rows)

    def margin(self, point: Any) -> float:
        """The least y_i <u, x_i>, where u is the direction of `point`."""
        return float((self.rows @ direction(point)).min())

    def log_risk(self, loss: Loss, points: np.ndarray) -> np.ndarray:
        """The logarithm of the risk at each row of `points`, which stays finite where the risk underflows."""
        shares = np.array(self.weights) / self.size
        return np.logaddexp.reduce(loss.log_value(points @ self.rows.T) + np.log(shares), axis=-1)


def dataset(name: str, rows: Any, weights: Any = None) -> Dataset:
    """The data whose y_i x_i are `rows`, with every label +1."""
    ones = [1] * len(rows)
    return Dataset(name, rows, ones, ones if weights is None else weights)


def direction(points: Any) -> np.ndarray:
    """A nonzero vector, or each row of a matrix, scaled to length 1 in float64."""
    points = np.asarray(points, dtype=float)
    points = points / np.abs(points).max(axis=-1, keepdims=True)  # squares of 1e200 would overflow
    return points / np.linalg.norm(points, axis=-1, keepdims=True)


def direction_gap(points: Any, others: Any) -> Any:
    """The distance between the directions of two vectors, or row by row."""
    return np.linalg.norm(direction(points) - direction(others), axis=-1)


def separable(rng: np.random.Generator, count: int) -> Iterator[Dataset]:
    """Five tight or degenerate separable data sets, then `count` random ones in 2 to 4 dimensions."""
    yield dataset("one unit sample", [["3/5", "4/5"]])
    yield Dataset("one dimension", [["1/2"], [-1]], [1, -1], [1, 1])
    yield dataset("two axes, 27 and 64 times", [[1, 0], [0, 1]], [27, 64])
    yield dataset("nearly opposite samples", [["7/25", "24/25"], ["7/25", "-24/25"]], [1, 5])
    yield dataset("a plane in space", [["1/2", 0, "1/2"], [0, "1/2", 0], ["1/2", "1/2", "1/2"]], [1, 3, 2])
    for index in range(count):
        rows = _cone(rng, int(rng.integers(2, 7)), int(rng.integers(2, 5)))
        yield _disguised(rng, f"random separable data {index + 1}", rows)


def mixed(rng: np.random.Generator, count: int) -> Iterator[Dataset]:
    """Three degenerate data sets, then `count` random ones, each with a separable and an inseparable part."""
    yield dataset("an opposite pair and an orthogonal sample", [[1, 0], [-1, 0], [0, 1]])
    yield dataset("an opposite pair and a leaning sample", [[1, 0], ["-1/2", 0], ["3/5", "4/5"]], [3, 1, 1])
    yield dataset("a zero sample", [[0, 0], [1, 0], ["3/5", "4/5"]], [1, 2, 1])
    for index in range(count):
        rank, free, samples = (int(value) for value in rng.integers([1, 1, 1], [3, 3, 4]))
        basis = np.diag(rng.integers(3, 7, rank)) + np.triu(rng.integers(-2, 3, (rank, rank)), 1)
        inner = np.vstack([basis, -basis.sum(axis=0)])  # these sum to 0, so none can be separated
        outer = np.hstack([rng.integers(-3, 4, (samples, rank)), _cone(rng, samples, free)])
        rows = np.vstack([np.pad(inner, ((0, 0), (0, free))), outer])
        yield _disguised(rng, f"random mixed data {index + 1}", rows)


def _cone(rng: np.random.Generator, samples: int, dimension: int) -> np.ndarray:
    """Integer rows that the first axis separates."""
    return np.hstack([rng.integers(3, 9, (samples, 1)), rng.integers(-8, 9, (samples, dimension - 1))])


def _disguised(rng: np.random.Generator, name: str, rows: np.ndarray) -> Dataset:
    """Integer rows after an exact reflection, scaled into the unit ball, with random labels and repeats."""
    normal = rng.integers(1, 4, rows.shape[1])
    rows = rows * np.dot(normal, normal) - 2 * np.outer(rows @ normal, normal)
    scale = isqrt(int((rows**2).sum(axis=1).max()) - 1) + 1
    labels = rng.choice([-1, 1], len(rows))
    X = [[Fraction(entry, scale) for entry in row] for row in (rows * labels[:, None]).tolist()]
    return Dataset(name, X, labels.tolist(), rng.choice([1, 1, 2, 5], len(rows)).tolist())
