import mpmath
import numpy as np
import pytest

from verify import learning
from verify.learning import baselines, families, inseparable_minimiser, limit_direction, regularization_path
from verify.learning.path import budget

FAR = """874.646357375368264260362907437 484.761538831206761736442209710
874157.767371182789619670439323 485642.046928217567219366858081""".splitlines()
LIMITS = {
    (
        1,
        10,
    ): "0.904280805342736925376138779674 0.426938198207528778292571281258 0.133121900355026570366871006093",
    (
        1,
        1000,
    ): "0.816758390891839349006064294132 0.576979835789582301360237328501 0.0284711659034377683154487136786",
    (
        1,
        10**6,
    ): "0.800591457005044811152750607114 0.599210579821934957779055298393 9.86410345478920468406125553848e-4",
    (
        2,
        10,
    ): "0.895093967744645988125550457626 0.445877549229770759716856750728 0.134097151697441674784240720835",
    (
        2,
        1000,
    ): "0.827086800914400089200381129112 0.562074215520676158841277962528 0.0465927081320991264472063074449",
    (
        2,
        10**6,
    ): "0.803046010677346131442547755028 0.595917028398416957884545554612 5.09398368767411255789220932691e-3",
}
ON_S = {
    "exp": """0.554517744447956247533785697167 0.739356992597274996711714262889 0
    0.476220315590459842425511691782""",
    "logistic": """0.943868491950448949979821034014 1.25849132260059859997309471202 0
    0.307756104139166496144681614360""",
}


@pytest.mark.parametrize(
    ("loss", "near"),
    [
        ("exp", "9.08917843083350352242460865385 4.16975244498651389958037921934"),
        ("logistic", "9.13097226053963241271724007583 4.07741898475687131799795950954"),
    ],
)
def test_reference_path(two_points, loss, near, digits, agrees):
    (repeated, other), _ = two_points
    path = regularization_path(
        [repeated] * 9 + [other], [1] * 10, loss, [1e6, 10, 0, 1000, 10], digits=digits
    )
    assert all(map(agrees, path.points, [FAR[1], near, "0 0", FAR[0], near]))


@pytest.mark.parametrize(("power", "n"), LIMITS)
def test_reference_limit(two_points, power, n, digits, agrees):
    limit = limit_direction(*two_points, power, weights=[n - 1, 1], digits=digits)
    assert agrees(np.append(limit.direction, limit.margin), LIMITS[power, n])


def test_rational_path(digits, agrees):
    path = regularization_path(
        np.eye(2), [1, 1], learning.power_loss(1), [5, 1e9], weights=[27, 64], digits=digits
    )
    assert all(map(agrees, path.points, ["3 4", "6e8 8e8"]))


@pytest.mark.parametrize("loss", ON_S)
def test_reference_minimiser(mixed, loss, digits, agrees):
    found = inseparable_minimiser(*mixed, loss, digits=digits)
    assert agrees(np.append(found.point, found.risk), ON_S[loss])


@pytest.mark.parametrize("loss", ON_S)
def test_mixed_path_converges_on_s(mixed, loss, agrees):
    path = regularization_path(*mixed, loss, [1e3, 1e12], digits=30)
    with mpmath.workdps(60):
        for point in path.points:
            assert agrees([point @ [3, 4, 0] * 3 / 25], ON_S[loss].split()[0])


def test_attained_infimum_gives_the_shortest_minimiser(mixed, digits, agrees):
    path = regularization_path(mixed[0][:3], mixed[1][:3], "exp", ["1/2", 1, 1e9], digits=digits)
    inside = ON_S["exp"].rsplit(maxsplit=1)[0]
    assert all(map(agrees, path.points, ["0.3 0.4 0", inside, inside]))


@pytest.mark.parametrize("X", [[[1, 2], [-1, -2]], [[0, 0], [0, 0]]])
def test_balanced_data_stays_at_the_origin(X, digits):
    assert not regularization_path(X, [1, 1], "logistic", [0, 1, 1e6], digits=digits).points.any()


def awkward_rows(kind):
    rng = np.random.default_rng(1)
    rows = rng.standard_normal((12, 3)) + np.array([0, 0, 2.5])
    return {
        "wide": rng.standard_normal((3, 9)),
        "long rows": 300 * rows,
        "short rows": rows / 1000,
        "zero row": np.vstack([rows, np.zeros(3)]),
        "rank deficient": rows[:, [0, 1, 2, 2, 0]],
        "inseparable": rng.standard_normal((30, 3)),
        "tiny margin": rows * [1, 1, 1e-7],
        "mixed": np.array([[1, 1, 0], [-2, -2, 0], [1, 1, 0], [3, 0, 1], [0, -1, 2], [-1, 2, 1]]) / 4,
    }[kind]


@pytest.mark.parametrize(
    "loss", [learning.EXPONENTIAL, learning.LOGISTIC, learning.polynomial_loss(2)], ids=repr
)
@pytest.mark.parametrize(
    "kind",
    ["wide", "long rows", "short rows", "zero row", "rank deficient", "inseparable", "tiny margin", "mixed"],
)
def test_awkward_data(kind, loss):
    rows, radii = awkward_rows(kind), [1e-6, 0.1, 30, 1e6, 1e12]
    quick, rough, fine = (
        regularization_path(rows, np.ones(len(rows)), loss, radii, digits=k) for k in (None, 10, 40)
    )
    assert np.abs(rough.points - fine.points).max() <= rough.error + fine.error <= 2e-10
    exact = fine.points.astype(float)
    assert (np.abs(quick.points - exact).max(axis=1) <= 1e-12 * np.abs(exact).max(axis=1)).all()
    gradient = learning.risk_gradient(rows, np.ones(len(rows)), loss, fine.points[0], digits=20).astype(float)
    assert np.allclose(-gradient / np.linalg.norm(gradient), exact[0] / radii[0], rtol=0, atol=1e-13)


@pytest.mark.parametrize("loss", ["exp", "logistic"])
@pytest.mark.parametrize("kind", ["wide", "inseparable", "mixed"])
def test_path_matches_cvxpy(kind, loss):
    rows, radii = awkward_rows(kind), [0.1, 1, 3]
    expected = baselines.path(rows, np.ones(len(rows)), loss, radii)
    assert np.allclose(regularization_path(rows, np.ones(len(rows)), loss, radii).points, expected, atol=1e-3)


def test_periodic_loss_keeps_the_direction_moving(two_points):
    radii = np.array([1e6, 1e8, 1e10, 1e12])
    path = regularization_path(*two_points, learning.periodic_loss(3), radii, weights=[999, 1])
    limits = [limit_direction(*two_points, power, weights=[999, 1]).direction for power in (1, 3, 1, 3)]
    assert np.allclose(path.points / radii[:, None], limits, rtol=0, atol=1e-13)


def test_switching_loss_reaches_both_limits(two_points, agrees):
    loss = learning.switching_loss([(96, 4 * learning.formula(96).exp())])
    near, far = regularization_path(*two_points, loss, [90, 10**47], weights=[999, 1], digits=30).points
    expected = regularization_path(*two_points, "exp", [90], weights=[999, 1]).points[0]
    assert np.allclose(near.astype(float), expected, rtol=1e-13)
    with mpmath.workdps(60):
        assert agrees(far / 10**47, LIMITS[1, 1000].rsplit(maxsplit=1)[0])


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 0], [-1, 0], [1, 1]],
        [[2, 1, 0], [-1, 1, 0], [0, -1, 0], [-2, 0, 1], [1, -2, 2], [2, 2, 1]],
        [[2, 1], [-1, 1], [0, -1], [1, 2], [2, 0]],
    ],
)
def test_a_loss_that_is_linear_on_the_inseparable_part(rows):
    arguments = (rows, [1] * len(rows), learning.power_loss(2), [0.1, 3, 1000, 1e6])
    exact = regularization_path(*arguments, digits=15).points.astype(float)
    assert np.allclose(regularization_path(*arguments).points, exact, rtol=1e-11, atol=1e-9)


@pytest.mark.parametrize("count", [4, 7, 15])
def test_a_margin_held_at_the_end_of_a_linear_piece(count):
    *_, data = families.mixed(np.random.default_rng(0), count)
    problem = (data.X, data.y, learning.power_loss(2))
    exact = regularization_path(*problem, [1e6], weights=data.weights, digits=40).points[0]
    gradient = learning.risk_gradient(*problem, exact, weights=data.weights, digits=20)
    assert families.direction_gap(-gradient, exact) < 1e-12
    assert np.abs(data.rows @ exact.astype(float) - 1).min() < 1e-8
    quick = regularization_path(*problem, [1e6], weights=data.weights).points[0]
    assert np.allclose(quick, exact.astype(float), rtol=0, atol=1e-7)


def test_a_corner_that_no_precision_resolves_is_given_up(two_points, monkeypatch):
    monkeypatch.setattr(budget, "_TRIALS", 2000)
    loss = learning.switching_loss([(96, 1.3e43), (1.7e47, 5.2e47)])
    with pytest.raises(learning.ConvergenceError, match="gave up on the path"):
        regularization_path(*two_points, loss, [3.6e49], weights=[999, 1])


def test_an_interval_of_minimisers_is_given_up(monkeypatch):
    monkeypatch.setattr(budget, "_TRIALS", 2000)
    *_, data = families.mixed(np.random.default_rng(0), 4)
    with pytest.raises(learning.ConvergenceError, match="may not be unique"):
        inseparable_minimiser(data.X, data.y, learning.power_loss(2), weights=data.weights)


def test_a_path_that_turns_into_a_margin_of_1e_minus_60():
    rows = (np.random.default_rng(1).standard_normal((12, 3)) + np.array([0, 0, 3.5])) * [1, 1, 1e-60]
    far = regularization_path(rows, np.ones(12), "exp", [1e6]).points[0]
    in_plane = inseparable_minimiser(rows[:, :2], np.ones(12), "exp").point
    assert np.allclose(far, [*in_plane, 1e6], rtol=1e-10)
