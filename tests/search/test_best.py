from fractions import Fraction

import pytest

from verify.claims import Claim, ClaimError, parse
from verify.search.best import best
from verify.search.recognition import numeric, recognise


@pytest.mark.parametrize(
    "text",
    [
        "1/4",
        "-22/7",
        "1000",
        "sqrt(2)",
        "-sqrt(3/5)",
        "2**(1/3)",
        "2/pi",
        "pi**2/6",
        "1/exp(1)",
        "2*log(2)",
        "1/sqrt(2*exp(1))",
        "1 - exp(-1)",
        "exp(1) - 2",
        "(sqrt(5) + 1)/2",
    ],
)
def test_a_closed_form_is_recognised_from_ten_digits(text):
    value = numeric(parse(text))
    guess = recognise(value - abs(value) / 10**10, value + abs(value) / 10**10)
    assert abs(numeric(guess) - value) < 1e-100


@pytest.mark.parametrize("digits", ["0.7246113537767", "1.2564312086261", "0.0173962841129"])
def test_an_arbitrary_number_is_not_recognised(digits):
    assert recognise(Fraction(digits), Fraction(digits) * (1 + Fraction(1, 10**10))) is None


@pytest.mark.parametrize(
    ("show", "given", "exact"),
    [
        ("x*(1 - x) <= C", [], "1/4"),
        ("x^2 + y^2 >= C*x*y", ["C > 0"], "2"),
        ("x + y <= C", ["x^2 + y^2 <= 1"], "sqrt(2)"),
        ("x^2 - 2*x >= C", [], "-1"),
        ("x^2 >= C", [], "0"),
        ("x^2 - 2000*x + C >= 0", [], "1000000"),
        ("(1 - 3*h)^2 <= 1", ["0 < h <= C"], "2/3"),
        ("sin(x) >= C*x", ["0 <= x <= pi/2"], "2/pi"),
        ("log(x) <= C*x", ["x > 0"], "1/exp(1)"),
        ("log(1 + x) >= C*x", ["0 <= x <= 1"], "log(2)"),
    ],
)
def test_the_exact_constant_is_proved_and_its_neighbour_refuted(show, given, exact):
    found = best(Claim.read(show, given), "C")
    assert abs(numeric(found.exact) - numeric(parse(exact))) < 1e-100
    assert found.proved.value == found.exact
    assert found.proved.decision.theorem.claim == found.proved.claim
    assert found.refuted.decision.counterexample.claim == found.refuted.claim
    assert 0 < abs(found.proved.number - found.refuted.number) <= max(1, found.proved.number) / 10**6


def test_a_best_value_that_is_not_attained_is_refuted_and_all_beyond_it_proved():
    found = best(Claim.read("x*(1 - x) < C"), "C")
    assert str(found.exact) == str(found.refuted.value) == "1/4"
    assert [str(formula) for formula in found.proved.claim.given] == ["C > 1/4"]


def test_a_near_miss_is_not_called_exact():
    found = best(Claim.read("x*(1 - x) - 1e-15 <= C"), "C")
    assert found.exact is None
    assert found.refuted.number < Fraction(1, 4) - Fraction(1, 10**15) <= found.proved.number


def test_a_guess_that_fails_just_beyond_itself_too_is_not_called_exact():
    assert best(Claim.read("x <= C", ["x <= 1 + 1e-40"]), "C").exact is None


def test_a_constant_with_no_closed_form_is_enclosed():
    found = best(Claim.read("x^6 + x^2 + x >= C"), "C")
    assert found.exact is None
    assert 0 < found.refuted.number - found.proved.number < 1e-9


def test_an_integer_constant_is_the_first_that_works():
    found = best(Claim.read("x^2 >= 16*x + 5", "x >= N", integers="N"), "N")
    assert (found.exact, found.refuted.value) == (parse("17"), parse("16"))


def test_a_claim_that_never_turns_has_one_side_only():
    assert best(Claim.read("x^2 <= C"), "C").proved is None
    assert best(Claim.read("x^2 + C^2 >= 0"), "C").refuted is None


def test_the_constant_must_be_a_variable():
    with pytest.raises(ClaimError, match="K is not a scalar variable of the claim, which has: x, C"):
        best(Claim.read("x^2 <= C"), "K")


@pytest.mark.parametrize(
    ("show", "keys"),
    [("trace(A) >= 0", {"matrices": "A"}), ("A[1] <= A[2]", {}), ("expect(A) <= 1", {"random": "A"})],
)
def test_the_constant_must_be_a_number(show, keys):
    with pytest.raises(ClaimError, match="A is not a scalar variable"):
        best(Claim.read(show, **keys), "A")
