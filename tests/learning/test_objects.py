from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, ctx

from verify import learning

LOSSES = [
    learning.EXPONENTIAL,
    learning.LOGISTIC,
    learning.polynomial_loss("3/2"),
    learning.power_loss(2),
    learning.switching_loss([(2, 30), (31, 64)]),
    learning.periodic_loss(2),
    learning.Loss("smooth hinge", lambda z: np.sqrt(z**2 + 4) - z),
]


@pytest.mark.parametrize("loss", LOSSES, ids=repr)
def test_all_forms_of_a_loss_agree(loss):
    z = sympy.Symbol("z")
    value = loss(z)
    slope, curvature = value.diff(z), value.diff(z, 2)
    forms = [
        (loss.value, value),
        (loss.derivative, slope),
        (loss.second_derivative, curvature),
        (loss.log_value, sympy.log(value)),
        (loss.log_slope, sympy.log(-slope)),
        (loss.decay, -curvature / slope),
    ]
    for form, expression in forms:
        for point in (-3.0, 0.5, 2.5, 30.5, 200.0):
            expected = pytest.approx(
                float(expression.subs(z, sympy.Rational(point)).n(150)), rel=1e-9, abs=1e-300
            )
            assert [form(point), form([point] * 300)[7], float(form(mpmath.mpf(point)))] == [expected] * 3
            with ctx.workprec(200):
                assert float(form(arb(point))) == expected


@pytest.mark.parametrize("loss", LOSSES[2:6], ids=repr)
def test_pieces_join_smoothly(loss):
    with ctx.workprec(200):
        for point in loss.value.break_balls():
            around = point + arb(0, 1e-40)
            assert loss(around).rad() < 1e-38
            assert loss.derivative(around).rad() < 1e-38


def test_reference_joins():
    with ctx.workprec(120):
        bend = learning.switching_loss([(2, 30)]).value.break_balls()[2]
        assert abs(bend - arb("2.02815255009272299715437746570")) < 1e-29


def test_a_join_needs_room():
    with pytest.raises(learning.DataError, match=r"switches\[0\]"):
        learning.switching_loss([(2, 5)])


def test_logarithms_survive_underflow():
    assert learning.LOGISTIC.log_slope(1e12) == learning.LOGISTIC.log_value(1e12) == -1e12


@pytest.mark.parametrize(
    ("model", "degree"),
    [
        (learning.LINEAR, 1),
        (learning.SQUARED, 2),
        (learning.network([3, 2]), 3),
        (learning.network([3, 2], "leaky_relu"), 3),
        (learning.network([3, 2], "squared_relu"), 7),
    ],
)
def test_models_are_homogeneous_in_every_kind_of_number(model, degree):
    theta = np.array([Fraction(int(k), 7) for k in np.random.default_rng(3).integers(-4, 9, model.size(2))])
    x = [2, 1]
    value = model(x, theta)
    assert isinstance(value, Fraction)
    assert value != 0
    assert model.degree == degree
    assert model(x, 3 * theta) == 3**degree * value
    assert model.jacobian([x], theta)[0] @ theta == pytest.approx(degree * value)
    assert float(model(x, [arb(float(entry)) for entry in theta])) == pytest.approx(value)
    symbols = sympy.symbols(f"t:{len(theta)}", real=True)
    assert model(x, symbols).subs(dict(zip(symbols, theta, strict=True))) == value


def test_orders():
    assert learning.cyclic_order(3, 5) == [0, 1, 2, 0, 1]
    order = learning.random_order(3, 50, seed=4)
    assert order == learning.random_order(3, 50, seed=4) != learning.random_order(3, 50, seed=5)
    assert set(order) == {0, 1, 2}
