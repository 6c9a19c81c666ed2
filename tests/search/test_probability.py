"""One claim for each method on means and events, with a false mutant; and what is assumed finite."""

import tomllib
from pathlib import Path

import pytest

from verify import prove
from verify.claims import Statement
from verify.kernel import replay
from verify.search import decide

ROWS = tomllib.loads((Path(__file__).parents[1] / "data" / "probability.toml").read_text("utf-8"))["claim"]
each_row = pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])


def read(row):
    return Statement({key: value for key, value in row.items() if key not in ("id", "slip")}).claim


@each_row
def test_a_true_claim_is_proved(row):
    theorem = decide(claim := read(row), seconds=120, may_be_vacuous=True).theorem
    assert replay(claim, theorem.to_json()).claim == claim


@each_row
def test_its_mutant_is_refuted(row):
    show, *given = (text.replace(*row["slip"]) for text in (row["show"], *row.get("given", ())))
    assert decide(read({**row, "show": show, "given": given}), seconds=120).verdict == "refuted"


def test_only_a_mean_that_may_be_infinite_is_assumed_finite():
    show = "expect(X*Y) <= expect(X**2)/2 + expect(Y**2)/2"
    bounded = prove(show, ["abs(X) <= 1", "expect(Y**2) <= 1"], random=["X", "Y"])
    free = prove(show, ["abs(X) <= 1"], random=["X", "Y"])
    assert bounded.verdict == free.verdict == "proved"
    assert not bounded.assumptions
    assert any("Y" in assumption for assumption in free.assumptions)


def test_a_history_is_found_where_the_claim_only_says_what_is_known():
    given = ["T >= 1", "forall(known(D[t], t) and expect(D[t]) == 0 and abs(D[t]) <= 1, t, 1, T)"]
    assert prove("expect(sum(D[t], t, 1, T)**2) <= T", given, ["T"], random="D").verdict == "refuted"


def test_a_random_count_may_be_0_in_a_counterexample():
    given = ["0 <= N <= T", "forall(known(indicator(N >= t), t) and expect_at(X[t], t - 1) == 0, t, 1, T)"]
    show = "expect(sum(X[t]*indicator(N >= t), t, 1, T)) == 0"
    assert prove(show, given, ["T", "N"], random=["X", "N"]).verdict == "refuted"


def test_a_mean_may_be_assumed_finite_beside_a_family_with_one_law():
    given = ["n >= 2", "iid(X[i], i, 1, n)", "expect(X[1]) == 0"]
    result = prove("expect(X[n] + Y**2) >= 0", given, ["n"], random=["X", "Y"])
    assert result.verdict == "proved"
    assert result.assumptions
