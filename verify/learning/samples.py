"""A data set, checked once and held exactly, with repeated rows merged into weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.claims.lazy import lazy
from verify.learning.errors import DataError
from verify.learning.exact import floats, rationals
from verify.learning.inputs import read_array

MAX_FEATURE = 1e100  # its square, summed, must fit float64


@dataclass(frozen=True, eq=False)
class Samples:
    """Distinct samples as exact arrays. Row i of the user's data is sample `origin[i]`."""

    X: np.ndarray
    y: np.ndarray
    counts: np.ndarray
    origin: np.ndarray
    regression: bool

    @lazy
    def rows(self) -> np.ndarray:
        """The x_i for regression; the y_i x_i for classification, where every target is then 1."""
        return self.X if self.regression else np.where((self.y > 0)[:, None], self.X, -self.X)

    @lazy
    def targets(self) -> np.ndarray:
        """What a model's output on `rows` has to equal (regression) or reach (classification)."""
        return self.y if self.regression else np.ones(len(self.y))

    @lazy
    def shares(self) -> np.ndarray:
        """Each sample's exact share of the mean loss."""
        counts = rationals(self.counts)
        return counts / counts.sum()

    @lazy
    def float_shares(self) -> np.ndarray:
        """`shares`, without the cost of exact arithmetic."""
        counts = floats(self.counts)
        return counts / counts.sum()


def read_samples(
    X: Any, y: Any, weights: Any = None, *, regression: bool = False, owner: str = ""
) -> Samples:
    """Check a data set. `owner` prefixes the names in error messages, as in "tasks[1]: "."""
    X, y = read_array(X, f"{owner}X", 2), read_array(y, f"{owner}y", 1)
    if X.size == 0:
        raise DataError(f"{owner}X is empty: its shape is {X.shape}")
    if X.dtype == object and np.abs(floats(X)).max() > MAX_FEATURE:
        raise DataError(f"{owner}X has an entry above {MAX_FEATURE:.0e} in size: rescale the features")
    counts = np.ones(len(X)) if weights is None else read_array(weights, f"{owner}weights", 1)
    for name, column in (("y", y), ("weights", counts)):
        if len(column) != len(X):
            raise DataError(f"{owner}X has {len(X)} rows, but {name} has {len(column)} entries")
    if not regression and np.count_nonzero(wrong := np.abs(y) != 1):
        raise DataError(f"{owner}y[{wrong.argmax()}] is {y[wrong.argmax()]}, but labels must be +1 or -1")
    if weights is not None and (wrong := counts <= 0).any():
        raise DataError(f"{owner}weights[{wrong.argmax()}] is {counts[wrong.argmax()]}, but must be positive")
    first, origin = _distinct(X, y)
    if len(first) < len(X):
        X, y, counts = X[first], y[first], _totals(counts, origin, exactly=weights is not None)
    return Samples(X, y, counts, origin, regression)


def _distinct(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One index for each group of equal samples, and each sample's group.

    Groups are proposed by a hash and then compared exactly. After a collision nothing is merged, which
    costs time only.
    """
    everything = np.arange(len(X))
    if len(X) > 1:
        keys = np.einsum("ij,j->i", floats(X), np.sin(np.arange(2.0, X.shape[1] + 2)) / X.shape[1]) + floats(
            y
        )
        if len(set(keys.tolist())) < len(X):
            _, first, origin = np.unique(keys, return_index=True, return_inverse=True)
            if np.array_equal(X[first][origin], X) and np.array_equal(y[first][origin], y):
                return first, origin
    return everything, everything


def _totals(counts: np.ndarray, origin: np.ndarray, *, exactly: bool) -> np.ndarray:
    counts = rationals(counts) if exactly else counts
    totals = np.zeros(origin.max() + 1, dtype=counts.dtype)
    np.add.at(totals, origin, counts)
    return totals


def read_tasks(tasks: Any, regression: bool) -> list[Samples]:
    """Check a list of `(X, y)` or `(X, y, weights)` with the same number of features."""
    checked = []
    for index, task in enumerate(tasks):
        if not isinstance(task, tuple | list) or len(task) not in (2, 3):
            raise DataError(f"tasks[{index}] must be a pair (X, y), or (X, y, weights)")
        checked.append(read_samples(*task, regression=regression, owner=f"tasks[{index}]: "))
        width, expected = checked[-1].X.shape[1], checked[0].X.shape[1]
        if width != expected:
            raise DataError(f"tasks[{index}] has {width} features, but tasks[0] has {expected}")
    if not checked:
        raise DataError("tasks is empty")
    return checked
