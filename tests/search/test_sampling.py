import numpy as np
import pytest

from verify.claims import Claim, parse
from verify.search.counterexamples.sampling import Sample


def sampled(show, given=(), **sorts):
    claim = Claim.read(show, given, **sorts)
    return Sample(claim.given, claim.variables), claim


def test_bounds_may_depend_on_other_variables():
    sample, _ = sampled("x > 0", ["0 < y < x <= 2", "x*z >= 1000"])
    x, y, z = (sample.column(parse(name)) for name in "xyz")
    assert sample.count > 200
    assert ((y > 0) & (y < x) & (x <= 2) & (x * z >= 1000)).all()


def test_points_crowd_at_the_ends_and_span_many_scales():
    sample, _ = sampled("x > y", ["0 <= x <= 1"])
    x, y = sample.column(parse("x")), abs(sample.column(parse("y")))
    assert {0.0, 1.0} <= set(x)
    assert ((x > 0) & (x < 1e-4)).any() and ((x < 1) & (x > 1 - 1e-4)).any()
    assert y.max() > 1e6 and y[y > 0].min() < 1e-6


@pytest.mark.parametrize(
    "equation", ["a + b + c == 1", "a*b*c == 1", "a**2 - a == b**2", "a*exp(a) == b", "a**2 + b**2 == 4"]
)
def test_equations_are_solved(equation):
    sample, claim = sampled("a > 0", [equation])
    left, right = map(sample.values, claim.given[0].args)
    assert sample.count > 200
    assert np.allclose(left, right, rtol=1e-8, atol=1e-8)


def test_integers_are_whole_and_respect_strict_bounds():
    sample, _ = sampled("n > 0", ["2 < n < 7"], integers="n")
    assert set(sample.column(parse("n", integers=["n"]))) == {3, 4, 5, 6}


def test_vectors_have_coordinates():
    sample, claim = sampled("dot(u, v) <= norm(v)", ["norm(u) == 1"], vectors="u, v")
    u, v = map(sample.column, claim.variables)
    assert np.allclose((u**2).sum(axis=0), 1)
    assert np.allclose(sample.values(claim.show.args[0]), (u * v).sum(axis=0))
    assert not sample.violates(claim.show)


def test_values_are_nan_exactly_where_undefined():
    sample, _ = sampled("x > 0")
    x = sample.column(parse("x"))
    assert (np.isnan(sample.values(parse("log(x)"))) == (x <= 0)).all()
    assert (np.isnan(sample.values(parse("1/x"))) == (x == 0)).all()


def test_the_same_seed_gives_the_same_points():
    x = parse("x")
    first, again, other = (Sample([], [x], seed).column(x) for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


@pytest.mark.parametrize(
    ("show", "given"),
    [
        ("x**2 >= x", []),
        ("x > 0", ["x >= 0"]),
        ("x*log(x) >= -1", ["x >= 0"]),
        ("sqrt(x)**2 == x", []),
        ("a*b <= 1/5", ["a + b == 1"]),
        ("diff(x**3, x) <= 5", []),
    ],
)
def test_real_violations_are_seen(show, given):
    sample, claim = sampled(show, given)
    assert sample.violates(claim.show)


@pytest.mark.parametrize(
    ("show", "given"),
    [
        ("1 - cos(x) >= x**2/4", ["0 <= x <= 1"]),
        ("exp(x) > 0", []),
        ("tanh(x) < 1", []),
        ("log(1 + exp(x)) > x", []),
        ("(x + y)**2 == x**2 + 2*x*y + y**2", []),
        ("3*x >= 1", ["x >= 1/3"]),
        ("a + b <= 1/10", ["a + b == 1/10"]),
        ("y >= 0", ["sqrt(x) == y"]),
        ("x != 0", ["1/x > 0 or x < 1"]),
        ("floor(x/3*3) == floor(x)", []),
        ("x > 5", ["sum(k, k, 1, x) > 20"]),
    ],
)
def test_rounding_noise_is_never_a_violation(show, given):
    claim = Claim.read(show, given)
    assert not any(Sample(claim.given, claim.variables, seed).violates(claim.show) for seed in range(5))


def test_what_cannot_be_evaluated_gives_no_information():
    sample, claim = sampled("limit(a*x, x, 0) == 1")
    assert not sample.violates(claim.show)
    assert not sample.violates(parse("stranger > 0"))
    assert np.isnan(sample.values(claim.show.args[0])).all()
