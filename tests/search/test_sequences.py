"""One claim for each method on sequences, with a false mutant; and hints as an outline."""

import tomllib
from pathlib import Path

import pytest

from verify import prove
from verify.claims import ClaimError, Statement
from verify.kernel import replay
from verify.search import decide

ROWS = tomllib.loads((Path(__file__).parents[1] / "data" / "sequences.toml").read_text("utf-8"))["claim"]
each_row = pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
DECAY = ["T >= 1", "r[0] == 1", "forall(r[t + 1] == r[t]/2, t, 0, T - 1)"]


def read(row):
    return Statement({key: value for key, value in row.items() if key not in ("id", "slip", "hints")})


@each_row
def test_a_true_claim_is_proved(row):
    statement = read(row)
    hints = statement.hints(row.get("hints", ()))
    theorem = decide(statement.claim, seconds=120, hints=hints, may_be_vacuous=True).theorem
    assert replay(statement.claim, theorem.to_json()).claim == statement.claim


@each_row
def test_its_mutant_is_refuted(row):
    show, *given = (text.replace(*row["slip"]) for text in (row["show"], *row["given"]))
    assert decide(read({**row, "show": show, "given": given}).claim, seconds=120).verdict == "refuted"


def test_each_hint_has_its_own_verdict_and_time():
    hints = ["r[T] >= 1", "forall(r[t] == 1/2**t, t, 0, T)"]
    result = prove("r[T] <= 1/2", DECAY, ["T"], timeout=120, hints=hints)
    assert result.verdict == "proved"
    assert [hint.verdict for hint in result.hints] == ["refuted", "proved"]
    assert all(hint.seconds > 0 for hint in result.hints)
    assert "1. refuted" in repr(result)


def test_a_false_hint_hides_no_counterexample():
    assert prove("r[T] >= 1/2", DECAY, ["T"], timeout=120, hints=["r[T] >= 1"]).verdict == "refuted"


@pytest.mark.parametrize(
    ("show", "words"),
    [
        (
            "sum(a[s], t, 1, 3) > 0",
            "s is used as an index or a count: list it in 'integers' (at character 5)",
        ),
        ("norm(x[1]) <= x[1] + 1", "x cannot be a vector here (at character 15)"),
        ("a[1] <= a[1, 1]", "a has 2 indices here (at character 9)"),
        ("x[1][2] >= 0", "write x[t, i] for two"),
        ("0 <= sum(a[t], 1, 3)", "write sum(f, k, a, b) (at character 6)"),
        ("forall(a[t] > 0, t, 1)", "write forall(P, t, a, b)"),
        ("max(a[t], t, 1, 3) >= a[1]", "write max_over(f, k, a, b)"),
        ("convex(g)", "list g in 'functions'"),
        ("1 + O(x) <= x", "where the larger side grows with it (at character 5)"),
    ],
)
def test_a_mistake_is_named_with_its_place(show, words):
    with pytest.raises(ClaimError) as error:
        Statement({"show": show})
    assert words in str(error.value)


def test_a_real_end_of_a_range_gets_a_note():
    assert "T ends a range" in Statement({"show": "sum(a[t], t, 1, T) >= 0"}).notes[0]
    assert not Statement({"show": "sum(a[t], t, 1, T) >= 0", "integers": ["T"]}).notes
