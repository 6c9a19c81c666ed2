import json
import os

import pytest


def test_a_proof_is_printed_with_the_variables_and_no_file_is_written(project):
    output = project.verify(
        "prove", "n*dot(u, u) + x^2 >= 0", "--given", "n >= 1", "--integers", "n", "--vectors", "u"
    )
    assert output.startswith("proved\n")
    assert "n (integer); u (vector); x (real)" in output
    assert "Proof           (1) " in output
    assert os.listdir() == []


def test_a_counterexample_is_printed_with_both_sides(project):
    output = project.verify("prove", "x^2 >= x", code=1)
    assert "x = 1/2" in output
    assert output.count("the left side is 1/4 and the right side is 1/2") == 1


@pytest.mark.parametrize(
    "arguments",
    [["-x^2 <= 0"], ["--given", "-h < 0", "-h <= 0"], ["--x == x"], ["--", "-1 < 0"], ["-x=-x", "--seed=1"]],
)
def test_a_formula_may_begin_with_a_minus_sign(project, arguments):
    assert project.verify("prove", *arguments).startswith("proved")


def test_a_mistyped_option_never_drops_a_hypothesis(project):
    assert "--givn" in project.verify("prove", "x >= 0", "--givn", "x > 0", code=2)


@pytest.mark.parametrize(
    ("arguments", "verdict", "code"),
    [
        (["x^2 >= x", "--integers", "x", "--hint", "x <= 0 or x >= 1"], "proved", 0),
        (["x > 0"], "refuted", 1),
        (["2x > 0"], "error", 2),
        (["x > 5", "--given", "x > 1", "--given", "x < 0"], "undecided", 3),
    ],
)
def test_json_is_the_checks_object(project, arguments, verdict, code):
    check = json.loads(project.verify("prove", *arguments, "--json", code=code))
    assert (check["role"], check["verdict"]) == ("statement", verdict)
    assert ("witness" in check) == (verdict == "refuted")


def test_out_of_time_is_undecided_and_still_states_the_claim(project):
    check = json.loads(project.verify("prove", "exp(x) >= 1 + x", "--timeout", "1e-6", "--json", code=3))
    assert check["claim"]["show"] == "exp(x) >= 1 + x"


def test_best_prints_the_constant_with_a_proof_and_a_counterexample(project):
    output = project.verify("prove", "x*(1 - x) <= C", "--best", "C")
    assert output.startswith("best C = 1/4\n")
    assert "proved for C = 1/4\n" in output
    assert "refuted for C = 1/4 - 1e-" in output


def test_best_as_json(project):
    found = json.loads(project.verify("prove", "x*(1 - x) < C", "--best", "C", "--json"))
    assert (found["exact"], found["proved"]["at"], found["refuted"]["at"]) == ("1/4", "C > 1/4", "C = 1/4")
    assert found["proved"]["check"]["proof"]
    assert found["refuted"]["check"]["witness"] == {"x": "1/2"}


def test_best_does_not_take_another_constant_for_a_variable(project):
    assert "other constants" in project.verify("prove", "x*(1 - x) <= C + O(x^2)", "--best", "C", code=2)


def test_best_without_an_answer(project):
    assert "not proved for any C" in project.verify("prove", "x <= C", "--best", "C", code=3)
    assert "K is not a scalar variable" in project.verify("prove", "x <= C", "--best", "K", code=2)
