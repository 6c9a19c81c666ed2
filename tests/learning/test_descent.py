import numpy as np
import pytest
from scipy.integrate import solve_ivp

from verify import learning
from verify.learning import ConvergenceError, families, gradient_descent, gradient_flow


def test_descent_takes_the_true_steps():
    X, y, point = np.array([[1, 2.0], [0.5, -1], [0.5, -1]]), np.array([1, -1, -1]), np.array([0.3, -0.2])
    expected = [point]
    for _ in range(20):
        expected.append(expected[-1] + 0.1 * (y / (1 + np.exp(y * (X @ expected[-1])))) @ X / 3)
    run = gradient_descent(X, y, "logistic", "1/10", [20, 0, 7, 7], start=point)
    assert np.allclose(run.points, np.array(expected)[[20, 0, 7, 7]], rtol=1e-14)
    assert point.tolist() == [0.3, -0.2]


def test_overflow_is_an_error():
    with pytest.raises(ConvergenceError, match="smaller step"):
        gradient_descent([[1], [2]], [1, -1], "exp", 100, [50])


def test_flow_on_one_sample_is_a_logarithm():
    times = np.array([1e300, 0, 1e-20, 1, 1e6])
    assert np.allclose(
        gradient_flow([[1]], [1], "exp", times).points[:, 0], np.log1p(times), rtol=1e-10, atol=0
    )


def test_flow_with_a_polynomial_tail():
    times = np.array([1, 1e30, 1e300])
    flow = gradient_flow([[1]], [1], learning.polynomial_loss(1), times)
    assert np.allclose(flow.points[:, 0], np.cbrt(1 + 3 * times) - 1, rtol=1e-9)


@pytest.mark.parametrize(
    "rows", [slice(None), slice(3), slice(3, None)], ids=["mixed", "inseparable", "separable"]
)
def test_flow_matches_plain_integration(mixed, rows):
    X, y, start = mixed[0][rows], mixed[1][rows], [1.0, -2, 0.5]
    plain = solve_ivp(
        lambda _, w: -learning.risk_gradient(X, y, "logistic", w),
        (0, 50),
        start,
        "DOP853",
        rtol=1e-11,
        atol=1e-11,
    )
    assert np.allclose(
        gradient_flow(X, y, "logistic", [50], start=start).points[0], plain.y[:, -1], atol=1e-9
    )


def test_mixed_flow_settles_on_s_and_keeps_moving_outside(mixed):
    early, late = gradient_flow(*mixed, "exp", [1e150, 1e300]).points
    assert late @ [0.6, 0.8, 0] == pytest.approx(2 / 3 * np.log(4), abs=1e-9)
    best = learning.complement_margin(*mixed)
    assert (late - early) @ best.direction == pytest.approx(np.log(1e150) / best.margin, rel=1e-9)


@pytest.mark.parametrize(("seed", "count"), [(16, 1), (18, 8), (18, 13)])
def test_mixed_flow_survives_the_growing_stiffness_of_s(seed, count):
    *_, data = families.mixed(np.random.default_rng(seed), count)
    problem = (data.X, data.y, "exp")
    start = gradient_descent(*problem, "1/4", [1000], weights=data.weights).points[0]
    far = gradient_flow(*problem, [1e300], start=start, weights=data.weights).points[0]
    on_s = learning.inseparable_minimiser(*problem, weights=data.weights).point
    rows = data.rows[learning.decompose(data.X, data.y).inseparable]
    assert np.allclose(rows @ far, rows @ on_s, rtol=0, atol=1e-9)


def test_a_flow_held_at_a_corner_of_the_loss_raises():
    *_, data = families.mixed(np.random.default_rng(0), 7)
    with pytest.raises(ConvergenceError, match="corner of the loss"):
        gradient_flow(data.X, data.y, learning.power_loss(2), [1e300], weights=data.weights)
