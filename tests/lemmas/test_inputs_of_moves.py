"""A move with inputs, `AnyPoint(..., to=...)`, as used for a sum over any number of samples."""

import pytest

from verify.lemmas import AnyPoint, Iterates, Lemma, LemmaError


def total(to, invariant, subject_to="abs(a) <= 1"):
    return Iterates("s", start="0", moves=AnyPoint("a", subject_to, to=to), invariant=invariant, time="n")


def test_a_sum_of_bounded_terms_is_bounded(settle):
    result = settle(Lemma("").statement("", "s <= n", form=total("s + a", "s <= n")))
    assert result.verdict == "proved"
    assert "the iterates exist" not in result.trusts


def test_inputs_that_depend_on_the_state_may_run_out(settle):
    result = settle(Lemma("").statement("", "s <= 1", form=total("s + a", "s <= 1", "0 <= a <= 1 - s")))
    assert result.verdict == "proved"
    assert "the iterates exist" in result.trusts


@pytest.mark.parametrize(("to", "invariant"), [("s + 2*a", "s <= n"), ("s + a", "s >= 0")])
def test_every_input_must_give_a_state_that_keeps_the_invariant(settle, to, invariant):
    result = settle(Lemma("").statement("", invariant, form=total(to, invariant)))
    assert result.verdict == "refuted"


def test_an_input_cannot_be_a_parameter_too(settle):
    with pytest.raises(LemmaError, match="a cannot occur"):
        settle(Lemma("").statement("", "s == n*a", form=total("s + a", "s == n*a")))
