"""A data set split into D_c and D_s, with the projections on the span S of D_s and on its complement."""

from typing import Any, NamedTuple

import numpy as np

from verify.learning.decomposition import decompose
from verify.learning.families import Dataset, dataset


class Parts(NamedTuple):
    """D_c and D_s, either of which may be empty, and orthonormal rows that span S."""

    separable: Dataset
    inseparable: Dataset
    basis: np.ndarray

    def on_span(self, points: Any) -> np.ndarray:
        """The projection on S of a vector, or of each row of a matrix."""
        return points @ self.basis.T @ self.basis

    def off_span(self, points: Any) -> np.ndarray:
        """The projection on the orthogonal complement of S."""
        return points - self.on_span(points)


def parts(data: Dataset) -> Parts:
    """The split is exact, and the basis is in float64."""
    split, rows, weights = decompose(data.X, data.y), data.exact_rows, np.array(data.weights)
    return Parts(
        dataset(f"D_c of {data}", rows[split.separable], weights[split.separable]),
        dataset(f"D_s of {data}", rows[split.inseparable], weights[split.inseparable]),
        np.linalg.qr(data.rows[split.basis].T)[0].T,
    )
