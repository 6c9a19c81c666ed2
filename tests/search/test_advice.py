import time

import pytest

import verify
from verify import Lemma
from verify.claims import Claim
from verify.lemmas.checking import run
from verify.lemmas.deciding import Effort
from verify.search import decide
from verify.search.counterexamples import evidence
from verify.search.repairs import Repairs, _with_a_constant

#: True, and out of the search's reach.
OPEN = "(-1)^(n*(n + 1))"


def repairs(show, *given, **sorts):
    claim = Claim.read(show, given=list(given), **sorts)
    return Repairs(claim, decide(claim).counterexample.witness, 30, 0).sentences(str)


@pytest.mark.parametrize(
    ("show", "given", "expected"),
    [
        (
            "(a + b)^2 <= a^2 + b^2",
            [],
            "The best constant there is 2: (a + b)**2 <= 2*(a**2 + b**2) is proved.",
        ),
        ("log(1 + x) >= x - x^2/3", ["x >= 0"], "is 2: log(1 + x) >= x - x**2/2 is proved."),
        ("x^2 <= x", ["x > 0"], "It is proved if also x <= 1."),
        ("(1 - a*m)^2 <= 1 - a*m", ["a > 0", "m > 0"], "It is proved if also a*m <= 1."),
    ],
)
def test_a_refuted_bound_gets_its_repair(show, given, expected):
    assert any(expected in sentence for sentence in repairs(show, *given))


def test_a_hypothesis_that_leaves_one_point_is_no_repair():
    assert repairs("exp(x) <= 1 + x", "x >= 0") == []


def test_prove_offers_the_repair():
    assert "It is proved if also x <= 1." in verify.prove("x^2 <= x", given="x > 0").message


def left(show, **parts):
    result = run(Lemma("", integers="n").statement("", show, **parts), Effort(0, time.monotonic() + 0.3))
    assert result.verdict == "undecided"
    return result.message


def test_the_goal_that_is_left_is_whole_and_in_the_authors_names():
    message = left("x > 0 and parity(n) == 1", given=["x > 1", "n >= 1", "n == n"], let={"parity(n)": OPEN})
    assert "Left to show: parity(n) == 1, given n >= 1. " in message


def test_a_long_goal_is_not_cut_off():
    terms = " + ".join(f"a_{k}**2" for k in range(64))
    assert f"{terms} >= 1" in left(f"{OPEN} + {terms} >= 1")


@pytest.mark.parametrize(
    ("show", "given"), [("b^(1/b) < 1 + (1 - b)^9", "0 < b < 1"), ("exp(-1/x^2) > 0", "x > 0")]
)
def test_sampling_reports_no_failure_and_no_point_outside_the_hypotheses(show, given):
    sentence = evidence(Claim.read(show, [given]), 0)
    assert "fails" not in sentence
    assert not sentence.endswith(("b = 1.", "= 0."))


def test_a_coefficient_that_must_be_whole_is_not_offered_as_a_constant():
    show = Claim.read("binomial(2*n, n) <= 3*factorial(4*n)", integers="n").show
    assert [str(old) for _, old in _with_a_constant(show)] == ["3", "1"]
