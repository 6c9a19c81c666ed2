"""A proof that is written out is followed step by step, and no wrong step gets through."""

import pytest

from verify import At, Case, Fix, Have, Induction, Lemma, LemmaError, Let, Obtain, Take, Use

RISING = "forall(a[t + 1] >= a[t] + 1, t, 0, oo)"
AHEAD = "forall(a[t] >= a[0] + t, t, 0, oo)"


def unbounded(start):
    return Lemma("L", integers="t, N").statement(
        "It passes every level",
        "exists(forall(a[t] > r, t, N, oo), N, 0, oo)",
        given=[RISING, "r >= a[0]"],
        proof=[
            Have(AHEAD, Induction("t"), At(RISING, "t")),
            [Let("gap", "r - a[0]"), Take(start), Fix("t"), At(AHEAD, "t")],
        ],
    )


def test_an_induction_and_a_witness(settle):
    assert settle(unbounded("floor(gap) + 1")).verdict == "proved"


def test_a_wrong_witness_names_the_step(settle):
    result = settle(unbounded("-1"))
    assert result.verdict == "undecided"
    assert "stalls at Take(-1)" in result.message


def test_sums_are_compared_at_one_index(settle):
    check = Lemma("L", integers="n, j").statement(
        "S",
        "sum(a[i], i, 1, n) <= sum(abs(a[i]), i, 1, n)",
        proof=[Fix("j"), Case("a[j] >= 0")],
    )
    assert settle(check).verdict == "proved"


def test_a_fact_of_the_library_and_what_it_says_exists(settle):
    check = Lemma("L", functions="f", vectors="x, y").statement(
        "S",
        "exists(forall(f(y) >= c, y, norm(y) <= 1), c)",
        given="continuous(f)",
        proof=[Use("extreme value theorem", r="1"), Obtain("x"), Take("f(x)"), Fix("y"), At("x", "y")],
    )
    result = settle(check)
    assert result.verdict == "proved"
    assert "axiom: extreme value theorem" in result.trusts


def test_a_wrong_proof_does_not_hide_a_counterexample(settle):
    assert (
        settle(Lemma("L").statement("S", "x^2 >= x", proof=[Use("Cauchy-Schwarz", u="y")])).verdict
        == "refuted"
    )


def test_hypotheses_that_contradict_each_other_prove_nothing(settle):
    result = settle(Lemma("L").statement("S", "x > 5", given=["x > 1", "x < 0"], proof=["x > 7"]))
    assert result.verdict == "undecided"
    assert "contradict" in result.message


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Fix("t"), "is not about all values"),
        (Induction("t"), "is not about a range"),
        (Obtain("y"), "nothing is known to exist"),
        (At("x", "1"), "takes those values"),
        (At("forall(y > 0, y)", "x"), "is not a hypothesis"),
        (Let("x", "1"), "is not a new real variable"),
        ("y^2 >= 0", "y has not been introduced"),
        (Use("lemma_9"), "lemma_9 is not proved"),
    ],
)
def test_a_step_that_does_not_fit_says_why(settle, step, cause):
    result = settle(Lemma("L").statement("S", "x^2 >= 0", proof=[step]))
    assert result.verdict == "undecided"
    assert cause in result.message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"proof": [Use("Cauchy-Schwarz", w="x")]}, "the variables of Cauchy-Schwarz are u, v"),
        ({"proof": [Fix(1)]}, "Fix takes names"),
        ({"proof": ["x == x"], "hints": "x == x"}, "in place of 'hints'"),
    ],
)
def test_bad_input_is_an_error(settle, options, cause):
    with pytest.raises(LemmaError, match=cause):
        settle(Lemma("L").statement("S", "x^2 >= 0", **options))
