"""Data sets from the two papers, and seeded awkward ones."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest


@pytest.fixture
def agrees():
    """Whether values match a reference of 30 digits: all of them for mpmath numbers, 12 for floats."""

    def check(values, reference):
        values = np.ravel(values)
        with mpmath.workdps(60):
            expected = np.array([mpmath.mpf(entry) for entry in reference.split()])
            tolerance = 1e-12 if values.dtype == float else 2e-29
            return len(values) == len(expected) and max(abs(values - expected)) <= tolerance * max(
                abs(expected)
            )

    return check


@pytest.fixture(params=[None, 30])
def digits(request):
    return request.param


@pytest.fixture
def two_points():
    """Proposition 3.8's data, where the first point is repeated."""
    return [["1/10", "1/10"], ["3/5", "-4/5"]], [1, 1]


@pytest.fixture
def mixed():
    X = [["3/5", "4/5", 0]] * 2 + [["3/10", "2/5", 0], ["-1/10", "7/10", 0], ["1/20", "-7/20", "1/2"]]
    return X, [1, 1, -1, 1, 1]


@pytest.fixture
def trap():
    """The tasks of Theorem 3.2, at ε = 1/200."""
    e = Fraction(1, 200)
    return [([[Fraction(1, 9) + e, 1 - e]], [1]), ([[Fraction(1, 9) - e, -1 - e]], [1])]


@pytest.fixture
def random_tasks():
    """Three jointly separable tasks that share samples: of small integers for odd seeds, else Gaussian."""

    def draw(seed, regression=False):
        rng = np.random.default_rng(seed)
        X = rng.integers(-2, 3, (8, 4)) if seed % 2 else rng.standard_normal((8, 4))
        X = X[X.any(axis=1)]
        y = X @ rng.integers(-2, 3, 4) if regression else np.sign(X @ rng.standard_normal(4))
        return [
            (X[kept], y[kept])
            for kept in (rng.permutation(len(X))[:size] for size in (1, 3, 2 if regression else 5))
        ]

    return draw
