import numpy as np
import pytest

from verify.learning import LINEAR, SQUARED, DataError, Model, network
from verify.learning.task_families import Instance, planted

CORNER = Instance(
    LINEAR, [(np.array([[1.0, 0]]), np.ones(1)), (np.array([[0, 2.0]]), np.ones(1))], np.ones(2)
)


@pytest.mark.parametrize(
    "model", [LINEAR, SQUARED, network([2, 1], "squared_relu"), network([3], "leaky_relu")]
)
def test_every_planted_constraint_is_active(model):
    instance = planted(model, np.random.default_rng(0), tasks=3, samples=2, features=4)
    assert [X.shape for X, _ in instance.tasks] == [(2, 4)] * 3
    assert set(instance.y) <= {-1, 1}
    assert model(instance.X, instance.solution) == pytest.approx(instance.y)


def test_the_seed_fixes_the_instance():
    first, again, other = (planted("linear", np.random.default_rng(seed)).X for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_model_with_no_output_cannot_be_planted():
    silent = Model("silent model", lambda X, theta: 0 * X @ theta, lambda d: d, 1)
    with pytest.raises(DataError, match="silent model"):
        planted(silent, np.random.default_rng(0))


def test_distances_and_forgetting():
    origin = np.zeros(2)
    assert [CORNER.distance(origin, task) for task in (0, 1, None)] == pytest.approx([1, 0.5, 1.25**0.5])
    assert CORNER.forgetting(np.array([0.5, -1])) == 3


def test_outcomes_cover_every_order():
    assert np.allclose(CORNER.outcomes(2, [0, 0]), [[1, 0], [1, 0.5], [1, 0.5], [0, 0.5]])


def test_regression_reaches_both_algorithms():
    instance = Instance(LINEAR, CORNER.tasks, np.array([1, 0.5]), regression=True)
    assert instance.projected([0], [3, 3])[1] == pytest.approx([1, 3])
    assert instance.regularized([0], 1, [3, 3])[1] == pytest.approx([2, 3])


def test_a_near_point_is_at_the_radius_and_on_the_inner_side():
    rng = np.random.default_rng(0)
    steps = np.array([CORNER.near(rng, 0.1) for _ in range(20)]) - CORNER.solution
    assert np.linalg.norm(steps, axis=1) == pytest.approx(0.1)
    assert (steps @ CORNER.solution < 0).all()
