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
