import mpmath
import numpy as np
import pytest

from verify import learning
from verify.learning import (
    InfeasibleError,
    baselines,
    cyclic_order,
    distance,
    forgetting,
    sequential_projections,
)

TRAPPED = {  # u2, v2 and the distance to the joint feasible set
    0: "0 0 3.00715236275119920519041751626",
    1: "1.00250941423417102169114986101 0 3.08957568213083110497303409725",
    2: "0.501254707117085510845574930506 1.11636963279593274824478996453 3.02826452268877013436347365248",
    3: "1.22382080366335413689454263693 0.701934636452054053287520133596 3.02433490535928805788531810740",
    6: "1.02150412294397885910966429467 1.42775892531387735796469188128 3.01217512986161919522931273639",
    100: "2.54997359422809081969423055390 2.73813626521442838835085032072 3.00235130529424913711978345760",
    1000: "4.67276871326646374665985616502 4.77805319385456547403555356912 3.00050462383668954955885872386",
}


@pytest.mark.parametrize("regression", [False, True])
def test_reference_trapped_iterates(trap, regression, digits, agrees):
    options = {"regression": regression, "digits": digits}
    run = sequential_projections("squared", trap, cyclic_order(2, 1000), **options)
    assert not run.points[:, [0, 2]].any()
    assert (run.ties, run.optimality) == ([1, 2], "global")
    for t, expected in TRAPPED.items():
        gap = distance("squared", trap, run.points[t], **options).value
        assert agrees([*run.points[t, [1, 3]], gap], expected)
    worst = forgetting("squared", trap, run.points[3], regression=regression)
    assert np.allclose(worst, [0, (400 / 199) ** (1 + regression)], rtol=0, atol=1e-14)


def test_reference_long_run(trap, agrees):
    last = sequential_projections("squared", trap, cyclic_order(2, 10_000)).points[-1]
    assert agrees(last, "0 8.37876742372402033767215334712 0 8.43793626525353339697674310984")


def test_reference_escape(trap, digits, agrees):
    start = ["1/1000", "2/1000", "3/1000", "4/1000"]
    run = sequential_projections("squared", trap, cyclic_order(2, 1000), start=start, digits=digits)
    assert run.ties == []
    assert agrees(
        run.points[1000],
        """0.163149745726422407928377174052 4.67163828435849809400199277548
        0.0000196983291963975850210696143387 4.77665350836771792130131696801""",
    )


def test_degenerate_projection_is_exact(trap):
    run = sequential_projections("squared", trap, [0], start=[0, 0, 0, -10], digits=200)
    with mpmath.workdps(300):
        assert (
            max(abs(run.points[1] - [0, mpmath.sqrt(mpmath.mpf(5175) / 199), 0, -5])) <= run.error <= 1e-200
        )


@pytest.mark.parametrize("size", ["1e-9", "1e-40", "1e-200", "1e-400"])
def test_a_tiny_coordinate_decides_the_sign(size, digits):
    run = sequential_projections("squared", [([[1]], [1])], [0], start=[f"-{size}", 2], digits=digits)
    assert np.allclose(run.points[1].astype(float), [-(2**0.5), 1], rtol=0, atol=1e-8)
    assert run.ties == []


@pytest.mark.parametrize("X", [[[2, 2, 1]], [[2, 2, 1], [3, 3, 0]]])
def test_tied_coordinates_give_one_of_the_minimisers(X, digits, agrees):
    run = sequential_projections("squared", [(X, [1] * len(X))], [0], digits=digits)
    assert run.ties == [1]
    assert not run.points[1, 2:].any()
    with mpmath.workdps(60):
        assert agrees([run.points[1] @ run.points[1]], "0.5")


@pytest.mark.parametrize("model", ["linear", "squared"])
@pytest.mark.parametrize("regression", [False, True])
def test_a_point_on_the_boundary_stays(model, regression, digits, agrees):
    tasks = [([[3, 0]], [1]), ([[0, 7]], [1]), ([[3, 0], [0, 7], [3, 0]], [1, 1, 1])]
    run = sequential_projections(model, tasks, [0, 0, 1, 0, 2, 1], regression=regression, digits=digits)
    with mpmath.workdps(60):
        coefficients = run.points[-1, :2] ** (2 if model == "squared" else 1)
        assert agrees(21 * coefficients, "7 3")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("model", ["linear", "squared"])
@pytest.mark.parametrize("regression", [False, True])
def test_each_step_matches_cvxpy_and_the_proof(random_tasks, seed, model, regression):
    tasks, order = random_tasks(seed, regression), [0, 1, 2, 0, 2]
    start = np.random.default_rng(seed).standard_normal(4 if model == "linear" else 8)
    quick, rough, fine = (
        sequential_projections(model, tasks, order, start=start, regression=regression, digits=k)
        for k in (None, 8, 40)
    )
    assert np.abs(rough.points - fine.points).max() <= rough.error + fine.error
    assert np.allclose(quick.points, fine.points.astype(float), rtol=0, atol=1e-12)
    for t, index in enumerate(order):
        expected = baselines.projection(model, *tasks[index], quick.points[t], regression=regression)
        assert np.allclose(quick.points[t + 1], expected, atol=1e-3)


def test_long_polyhedral_run_matches_rationals(random_tasks):
    tasks, order = random_tasks(2), learning.random_order(3, 200, seed=1)
    quick, exact = (sequential_projections("linear", tasks, order, digits=k).points for k in (None, 20))
    assert np.allclose(quick, exact.astype(float), rtol=0, atol=1e-12)


@pytest.mark.parametrize("model", ["linear", "squared"])
@pytest.mark.parametrize(
    ("task", "regression"),
    [
        (([[1, 2], [2, 4]], [1, -1]), False),
        (([[0, 0]], [1]), False),
        (([[1, 2], [2, 4]], [1, 3]), True),
        (([[0, 0]], [2]), True),
    ],
)
def test_infeasible_task_is_named(model, task, regression, digits):
    with pytest.raises(InfeasibleError, match=r"tasks\[1\] is infeasible"):
        sequential_projections(model, [([[1, 0]], [1]), task], [0, 1], regression=regression, digits=digits)


def test_distance_to_a_set_that_holds_the_point(trap, digits):
    assert distance("squared", trap, [4, 0, 0, 0], digits=digits).value == 0


def test_no_forgetting_on_the_boundary(digits):
    assert forgetting("linear", [([[3]], [1])], ["1/3"], digits=digits).tolist() == [0]


def test_a_tie_after_a_tie():
    tasks = [([[1, 1, 1]], [1]), ([[0, 2, 2]], [1])]
    run = sequential_projections("squared", tasks, [0, 1], digits=20)
    assert run.ties == [1, 2]
    assert np.allclose(run.points[2].astype(float) ** 2, [1, 0.5, 0, 0, 0, 0])


@pytest.mark.parametrize("power", [4, 8, 30])
def test_squared_model_with_a_tiny_margin(power, digits, agrees):
    task = ([[1, f"1e-{power}"], [-1, f"1e-{power}"]], [1, 1])
    assert agrees(
        sequential_projections("squared", [task], [0], digits=digits).points[1], f"0 1e{power // 2} 0 0"
    )
