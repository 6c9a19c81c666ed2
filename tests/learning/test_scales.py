"""The solvers do not care about the scale of the data, nor of its single features."""

import mpmath
import numpy as np
import pytest

from verify import learning
from verify.learning import digits

RNG = np.random.default_rng(0)
X = RNG.standard_normal((60, 7))
Y = np.sign(X @ RNG.standard_normal(7))
RAW = (X + 3) * np.geomspace(1e-2, 1e3, 7)
RAW_Y = np.sign(RAW @ (np.array([1, -1, 1, -1, 1, -1, 0.1]) / np.geomspace(1e-2, 1e3, 7)))


def tasks(X, y, size=30):
    return [(X[:size], y[:size]), (X[size : 2 * size], y[size : 2 * size])]


def agree(points, others, tolerance=1e-10):
    return np.abs(points - others).max() <= tolerance * np.abs(others).max()


@pytest.fixture
def in_floats(monkeypatch):
    """Call a solver, which must not fall back on Arb."""

    def call(solver, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr(digits, "_tight_enclosure", lambda *_: pytest.fail("float64 gave up"))
            return solver(*arguments).points

    return call


@pytest.mark.parametrize("scale", [1e-8, 1e8])
@pytest.mark.parametrize("model", [learning.LINEAR, learning.SQUARED], ids=["linear", "squared"])
def test_scaled_features_give_scaled_iterates(in_floats, model, scale):
    unit, order = scale ** (1 / model.degree), [0, 1, 0]
    usual = learning.sequential_projections(model, tasks(X, Y), order).points
    assert agree(unit * in_floats(learning.sequential_projections, model, tasks(X * scale, Y), order), usual)
    usual = learning.regularized_continual(model, tasks(X, Y), order, 1e-9).points
    scaled = in_floats(learning.regularized_continual, model, tasks(X * scale, Y), order, 1e-9 * unit**2)
    assert agree(unit * scaled, usual)


@pytest.mark.parametrize(("model", "root"), [("linear", 10**8), ("squared", 10**4)])
def test_proved_digits_hold_at_any_scale(model, root):
    rows = [[1, 2], [3, -1]]
    usual, scaled = (
        learning.sequential_projections(model, [([row], [1]) for row in data], [0, 1], digits=30)
        for data in (rows, [[f"{entry}e-8" for entry in row] for row in rows])
    )
    with mpmath.workdps(80):
        assert np.abs(scaled.points - root * usual.points).max() <= scaled.error + root * usual.error


@pytest.mark.parametrize("scale", [1e-8, 1e8])
@pytest.mark.parametrize("regression", [False, True])
def test_a_network_is_searched_in_its_own_unit(scale, regression):
    product = learning.Model("product", lambda X, t: X @ t[:-1] * t[-1], size=lambda d: d + 1, degree=2)
    usual, scaled = (
        learning.regularized_continual(
            product, [(X[:3] * s, Y[:3])], [0], 0.01 * s, regression=regression
        ).points
        for s in (1, scale)
    )
    assert agree(np.abs(scaled) * scale**0.5, np.abs(usual), 1e-5)


@pytest.mark.parametrize("loss", ["exp", "logistic"])
def test_the_path_on_features_of_unlike_scales(in_floats, loss):
    arguments = RAW, RAW_Y, loss, [1, 100, 1e4]
    proved = learning.regularization_path(*arguments, digits=17).points
    assert all(map(agree, in_floats(learning.regularization_path, *arguments), proved))


def test_the_squared_model_on_features_of_unlike_scales(in_floats):
    arguments = "squared", tasks(RAW, RAW_Y, 12), [0, 1]
    proved = learning.sequential_projections(*arguments, digits=17).points
    assert agree(in_floats(learning.sequential_projections, *arguments), proved)
