"""A stored counterexample is checked for its form, and laid out as tables."""

import re

import pytest

from verify.records import CheckResult, ReportError
from verify.records.witnesses import assignments, laid_out


def cells(witness):
    return [[list(row) for row in grid.rows] for grid in laid_out(witness).grids]


def test_sequences_share_a_table_in_the_order_of_their_indices():
    witness = {"T": "10", "x": {"10": ["1", "0"], "9": ["2", "1/2"]}, "a": {"9": "3"}}
    assert laid_out(witness).values == [("T", "10")]
    assert cells(witness) == [[["index", "x", "a"], ["9", "(2, 1/2)", "3"], ["10", "(1, 0)", ""]]]


def test_outcomes_have_a_row_each():
    witness = {
        "the probabilities": ["1/3", "2/3"],
        "X": {"outcomes": [{"1": "2"}, {"1": "-1"}]},
        "the history": {"1": ["0", "1"]},
    }
    header = ["outcome", "probability", "X[1]", "seen at 1"]
    assert cells(witness) == [[header, ["1", "1/3", "2", "0"], ["2", "2/3", "-1", "1"]]]


def test_formulas_and_sets_fit_on_a_line():
    witness = {
        "f": {"of": ["u", "v"], "is": "u*v"},
        "a": {"at": "t", "is": "1/t", "0": "2"},
        "K": {"from": ["0", "1"], "to": ["2", "3"]},
    }
    assert assignments(witness) == [
        ("f(u, v)", "u*v"),
        ("a[0]", "2"),
        ("a[t]", "1/t"),
        ("K", "[0, 2] × [1, 3]"),
    ]


def test_the_table_of_a_function_says_its_class():
    table = {"points": ["0"], "values": ["1"], "slopes": ["2"], "strongly_convex": "0", "smooth": "3"}
    assert laid_out({"f": table}).grids[0].caption == "f is convex, 3-smooth, with:"
    assert cells({"f": table}) == [[["x", "f(x)", "grad(f, x)"], ["0", "1", "2"]]]


@pytest.mark.parametrize(
    ("witness", "message"),
    [
        ({"x": 1}, "witness.x must be"),
        ({"x": ["1", None]}, "witness.x[1] must be"),
        ({"a": {"first": "1"}}, "witness.a is not a sequence"),
        ({"f": {"of": "x"}}, "witness.f is not a sequence"),
        ({"K": {"from": ["0"], "to": ["1", "2"]}}, "witness.K.to must be a list of 1"),
        ({"f": {"points": ["0"]}}, "witness.f.values must be a list of 1"),
        (
            {"the probabilities": ["1"], "X": {"outcomes": ["1", "2"]}},
            "witness.X.outcomes must be a list of 1",
        ),
        ({"the probabilities": ["1"], "the history": {"0": "1"}}, "witness.the history.0 must be a list"),
        ({"the sources": {"Z": "normal"}}, "witness.the sources.Z must be an object"),
    ],
)
def test_a_malformed_witness_is_an_error_that_names_the_place(witness, message):
    with pytest.raises(ReportError, match=re.escape(message)):
        CheckResult.from_json({"id": "a", "role": "statement", "verdict": "refuted", "witness": witness})
