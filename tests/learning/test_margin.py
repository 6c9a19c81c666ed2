from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy.optimize import linprog

from verify.learning import InfeasibleError, baselines, complement_margin, decompose, max_margin


def test_reference_margin(two_points, digits, agrees):
    best = max_margin(*two_points, digits=digits)
    assert agrees(best.direction, "0.874157276121537762662040803564 0.485642931178632090367800446424")
    assert agrees([best.margin], "0.135980020730016985302984124999")


def test_the_numbers_carry_their_digits_at_any_mpmath_precision(two_points):
    best = max_margin(*two_points, digits=500)
    with mpmath.workdps(600):
        assert abs(best.margin - 7 / (5 * mpmath.sqrt(106))) <= best.error <= mpmath.mpf(10) ** -500


@pytest.mark.parametrize("power", [6, 12, 40, 200])
def test_tiny_margin(power, digits, agrees):
    best = max_margin([[1, f"1e-{power}"], [1, f"-1e-{power}"], [3, 1]], [1, -1, 1], digits=digits)
    assert agrees(best.direction, "0 1")
    assert agrees([best.margin], f"1e-{power}")


@pytest.mark.parametrize("shape", [(30, 4), (3, 12), (200, 10)])
def test_margin_matches_cvxpy(shape):
    rng = np.random.default_rng(0)
    X = 5 * rng.standard_normal(shape)
    y = np.sign(X @ rng.standard_normal(shape[1]))
    best = max_margin(X, y)
    assert np.allclose(best.direction, baselines.svm(X, y).direction, atol=1e-5)
    assert np.allclose(
        best.direction, max_margin(X, y, digits=20).direction.astype(float), rtol=0, atol=1e-13
    )


@pytest.mark.parametrize("X", [[[1, 0], [-1, 0]], [[1, 1], [0, 0]], [[1, 0], [-1, 0], [0, 1]], [[0, 0]]])
def test_no_margin_is_an_error(X, digits):
    with pytest.raises(InfeasibleError, match="not linearly separable"):
        max_margin(X, [1] * len(X), digits=digits)


def test_reference_split(mixed, digits, agrees):
    split = decompose(*mixed)
    assert (split.separable, split.inseparable, len(split.basis)) == ([3, 4], [0, 1, 2], 1)
    best = complement_margin(*mixed, digits=digits)
    assert agrees([best.margin], "0.277350098112614561009170866728")
    assert agrees(
        best.direction,
        "-0.443760156980183297614673386766 0.332820117735137473211005040074 0.832050294337843683027512600185",
    )


@pytest.mark.parametrize("gap", ["1e-9", "1e-30", "1e-400"])
def test_split_sees_any_margin(gap):
    rows = [[1, 1], [-1, Fraction(gap) - 1]]
    assert decompose(rows, [1, 1]).separable == [0, 1]
    assert decompose([*rows, [0, -1]], [1, 1, 1]).separable == []


@pytest.mark.parametrize("seed", range(25))
def test_split_follows_its_definition(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(-1, 2, (rng.integers(2, 10), 4))
    limits = {"A_ub": -rows, "b_ub": np.zeros(len(rows)), "bounds": (-1, 1)}
    expected = [index for index, row in enumerate(rows) if linprog(-row, **limits).fun < -1e-6]
    assert decompose(rows, np.ones(len(rows))).separable == expected


def test_inseparable_data_has_no_complement_margin():
    with pytest.raises(InfeasibleError, match="D_c is empty"):
        complement_margin([[1], [1]], [1, -1])
