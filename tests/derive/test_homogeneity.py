"""Degrees of homogeneity and Euler's identity."""

import pytest
import sympy

from verify import derive, learning
from verify.claims import ClaimError


@pytest.mark.parametrize(
    ("model", "variables", "options", "degree"),
    [
        ("(u^2 - v^2)*x", "u, v", {}, "2"),
        ("c*u", "u", {}, "1"),
        ("a*max(dot(w, x), 0)", "a, w", {"vectors": "w, x"}, "2"),
        ("abs(w)^p*v", "w, v", {"given": "p > 1"}, "1 + p"),
        ("sqrt(x*y)/(x^2 + y^2)", "x, y", {}, "-1"),
        ("x*exp(y/x)", "x, y", {}, "1"),
        ("sign(x)*min(x, y)^2", "x, y", {}, "2"),
        ("(x + 1)^2 - 2*x - 1", "x", {}, "2"),
        ("x*(log(x) - log(y))", "x, y", {}, "1"),
    ],
)
def test_the_degree_is_found_and_proved(model, variables, options, degree):
    derivation = derive.homogeneity(model, variables, **options)
    assert str(derivation.result.degree) == degree
    assert derivation.unproved() == {}


@pytest.mark.parametrize("activation", ["relu", "leaky_relu", "squared_relu"])
def test_a_network_has_the_degree_that_the_library_gives_it(activation):
    model = learning.network([2, 1], activation)
    theta = sympy.symbols(f"w:{model.size(1)}")
    derivation = derive.homogeneity(model([sympy.Symbol("x")], theta), theta)
    assert derivation.result.degree.rational == model.degree
    assert derivation.unproved() == {}


def test_eulers_identity_leaves_out_the_kinks():
    assert list(map(str, derive.homogeneity("v*max(w*x, 0)", "v, w").result.smooth)) == ["w*x != 0"]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("max(w*x + b, 0)", r"w\*x has degree 1 and b has degree 0"),
        ("max(w, 1)", "1 has degree 0"),
        ("tanh(w)", "w changes with the scale"),
        ("piecewise((w, w > 0), 0)", "write pieces with max"),
        ("x", "w does not occur"),
    ],
)
def test_a_model_without_a_degree_is_refused_with_the_cause(model, message):
    with pytest.raises(ClaimError, match=message):
        derive.homogeneity(model, "w").unproved()
