"""Seeded problems for the benchmarks of `verify.learning`."""

import numpy as np

SIZES = [(20, 2), (200, 10), (2000, 50)]
Data = tuple[np.ndarray, np.ndarray]


def separable(n: int, d: int, rng: np.random.Generator) -> Data:
    """Gaussian rows of norm at most 1, pushed slightly away from a random hyperplane."""
    X, normal = rng.standard_normal((n, d)), rng.standard_normal(d)
    normal /= np.linalg.norm(normal)
    y = np.sign(X @ normal)
    X += 0.2 * np.outer(y, normal)
    return X / np.linalg.norm(X, axis=1).max(), y


def two_classes(name: str, first: int, second: int) -> Data:
    """Two classes of scikit-learn's iris or digits data, scaled to norm at most 1."""
    from sklearn import datasets

    X, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    kept = np.isin(labels, (first, second))
    return X[kept] / np.linalg.norm(X[kept], axis=1).max(), np.where(labels[kept] == first, 1.0, -1.0)


def classification_sets(rng: np.random.Generator) -> dict[str, Data]:
    sets = {f"({n}, {d})": separable(n, d, rng) for n, d in SIZES}
    return sets | {"iris 0-1": two_classes("iris", 0, 1), "digits 3-8": two_classes("digits", 3, 8)}


def mixed(n: int, d: int, rng: np.random.Generator) -> Data:
    """Integer rows, of which the first half are inseparable and span half the space."""
    rows = rng.integers(-9, 10, (n, d))
    rows[: n // 2, d // 2 :] = 0
    rows[n // 2 :, -1] = rng.integers(1, 10, n - n // 2)
    return rows @ (rng.integers(-1, 2, (d, d)) + 9 * np.eye(d, dtype=int)), np.ones(n)


def tasks(count: int, n: int, d: int, rng: np.random.Generator) -> list[Data]:
    """Jointly separable tasks of n samples each."""
    X, y = separable(count * n, d, rng)
    return list(zip(np.split(X, count), np.split(y, count), strict=True))
