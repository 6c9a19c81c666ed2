import mpmath
import numpy as np
import pytest

from verify import learning
from verify.learning import baselines, regularized_continual, sequential_projections

LINEAR = {
    "1e-3": "4.74538618796311064205333357055 5.63751893791606326406044430669",
    "1e-30": "64.2666939709829237752995847266 81.8318645321567438132308377122",
    "1e-300": "683.596262132831047629347414867 874.574834715741049175279350626",
}
SQUARED = {
    ("1e-3", False): "0 3.28883440694456991207673466256 0 1.83454146770538229744738557098",
    ("1e-30", False): "0 10.1952444972371085216794995919 0 5.83056133486687644633309400920",
    ("1e-300", False): "0 32.1727292757495638167457610109 0 18.4475846296074444182720631230",
    ("1e-3", True): "0 1.22359193717949866304143612872 0 0.701748031625240226381037514831",
    ("1e-30", True): "0 1.22382080366335413689454263693 0 0.701934636452054053287520133595",
    ("1e-10000", True): "0 1.22382080366335413689454263693 0 0.701934636452054053287520133596",
}


@pytest.mark.parametrize("lam", LINEAR)
def test_reference_linear(lam, digits, agrees):
    tasks = [([[1, 0]], [1]), ([["-3/5", "4/5"]], [1])]
    assert agrees(
        regularized_continual("linear", tasks, [0, 1, 0], lam, digits=digits).points[3], LINEAR[lam]
    )


@pytest.mark.parametrize(("lam", "regression"), SQUARED)
def test_reference_squared(trap, lam, regression, digits, agrees):
    run = regularized_continual("squared", trap, [0, 1, 0], lam, regression=regression, digits=digits)
    assert agrees(run.points[3], SQUARED[lam, regression])
    assert not run.points[:, [0, 2]].any()


def test_closed_form_at_the_weakest_regularization(trap):
    run = regularized_continual("squared", trap, [0], "1e-10000", digits=50)
    with mpmath.workdps(80):
        b = mpmath.mpf(199) / 200
        assert (
            abs(run.points[1, 1] - mpmath.sqrt(mpmath.log(b * mpmath.mpf("1e10000") - 1) / b))
            <= run.error
            <= 1e-50
        )


@pytest.mark.parametrize("regression", [False, True])
def test_strong_regularization_keeps_the_squared_model_at_the_origin(trap, regression, digits):
    assert not regularized_continual(
        "squared", trap, [0, 1], 10, regression=regression, digits=digits
    ).points.any()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("model", ["linear", "squared"])
@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("lam", ["1/20", "1e-8", "1e-10000"])
def test_random_tasks(random_tasks, seed, model, regression, lam):
    tasks, order = random_tasks(seed, regression), [0, 1, 2, 2]
    options = {
        "start": np.random.default_rng(seed).standard_normal(4 if model == "linear" else 8),
        "regression": regression,
    }
    quick, rough, fine = (
        regularized_continual(model, tasks, order, lam, digits=k, **options) for k in (None, 8, 30)
    )
    assert np.abs(rough.points - fine.points).max() <= rough.error + fine.error
    assert np.abs(quick.points - fine.points.astype(float)).max() <= 1e-12 * np.abs(quick.points).max()
    if lam == "1/20":
        expected = baselines.regularized_step(model, *tasks[2], lam, quick.points[2], regression=regression)
        assert np.allclose(quick.points[3], expected, atol=1e-3)


@pytest.mark.parametrize("lam", ["1e-40", "1e-10000"])
def test_a_task_that_cannot_be_separated(mixed, lam):
    point = regularized_continual("linear", [mixed], [0], lam).points[1]
    assert point @ [0.6, 0.8, 0] == pytest.approx(1.57311415325074825, abs=1e-10)


@pytest.mark.parametrize("model", ["linear", "squared"])
def test_a_task_that_cannot_be_fitted(model, digits, agrees):
    task = ([[1], [1], [2]], [1, 2, 6], [2, 1, 1])
    point = regularized_continual(model, [task], [0], "1e-10000", regression=True, digits=digits).points[1]
    with mpmath.workdps(60):
        assert agrees([7 * point[0] ** (2 if model == "squared" else 1)], "16")


@pytest.mark.parametrize("activation", ["relu", "leaky_relu", "squared_relu"])
@pytest.mark.parametrize("regression", [False, True])
def test_networks_follow_their_projections(activation, regression):
    model, tasks = learning.network([2], activation), [([[1, 0.5]], [1]), ([[-0.3, 1]], [1])]
    options = {"regression": regression, "starts": 1}
    start, scale = (
        np.array([0.5, 0.2, 0.1, 0.6, 0.3, 0.2]),
        1 if regression else (1000 * np.log(10)) ** (1 / model.degree),
    )
    limit = sequential_projections(model, tasks, [0, 1], start=start, **options)
    weak = regularized_continual(model, tasks, [0, 1], "1e-1000", start=scale * start, **options)
    assert (limit.optimality, limit.ties) == ("local", None)
    assert learning.forgetting(model, tasks, limit.points[2], regression=regression)[1] < 1e-8
    assert np.allclose(weak.points / scale, limit.points, atol=5e-3)


def test_multistart_finds_the_shortest_relu_network():
    model, tasks = learning.network([2]), [([[3, 4]], [-1])]
    run = sequential_projections(model, tasks, [0])
    assert run.optimality == "multistart"
    assert run.points[1] @ run.points[1] == pytest.approx(2 / 5)
    with pytest.raises(learning.ConvergenceError, match="no error bound"):
        sequential_projections(model, tasks, [0], digits=10)
    with pytest.raises(learning.ConvergenceError, match="unable to fit"):
        sequential_projections(model, [([[0, 0]], [1])], [0], starts=1)


@pytest.mark.parametrize("lam", ["1e-8", "1e-15", "1e-30", "1e-10000"])
def test_many_dependent_rows_in_the_squared_model(lam):
    rng = np.random.default_rng(0)
    arguments = ("squared", [(rng.standard_normal((9, 1)), rng.standard_normal(9))], [0], lam)
    quick, exact = (
        regularized_continual(*arguments, start=[0.05, 2], regression=True, digits=k) for k in (None, 20)
    )
    assert np.allclose(quick.points, exact.points.astype(float), rtol=0, atol=1e-13)


@pytest.mark.parametrize("lam", [1000, 10**12, 10**40])
def test_strong_regularization_barely_moves_the_squared_model(lam, digits):
    run = regularized_continual(
        "squared", [([[1, 0], [2, 1]], [1, 1])], [0], lam, start=[1, 2, 3, 4], digits=digits
    )
    assert np.abs(run.points[1] - [1, 2, 3, 4]).max() <= 5 / lam + 1e-14
