"""The claims of tests/data/matrices.toml: the true ones are proved, and no search proves a false one."""

import json
import tomllib
from math import inf
from pathlib import Path

import pytest

from verify.claims import Statement
from verify.claims.reading.statement import KEYS
from verify.kernel import replay
from verify.search import decide
from verify.search.decide import proof_of
from verify.search.engine import Search
from verify.search.script import Script
from verify.search.tactics.matrices.maps import with_short_maps

ROWS = tomllib.loads((Path(__file__).parents[1] / "data" / "matrices.toml").read_text("utf-8"))["claim"]


def statements(truth):
    rows = [row for row in ROWS if row["truth"] == truth]
    return pytest.mark.parametrize("row", rows, ids=[row["id"] for row in rows])


def read(row):
    return Statement({key: value for key, value in row.items() if key in KEYS})


@statements(True)
def test_a_true_claim_has_a_proof_that_replays(row):
    statement = read(row)
    theorem = proof_of(Search(inf), statement.claim, statement.hints(row.get("hints", ())))
    assert replay(statement.claim, json.loads(json.dumps(theorem.to_json()))).claim == statement.claim


@statements(False)
def test_a_false_claim_is_refuted_and_the_proof_search_alone_fails(row, monkeypatch):
    claim = read(row).claim
    assert decide(claim, seconds=120).verdict == "refuted"
    monkeypatch.setattr(Search, "is_false", lambda *_: False)
    assert Search(inf).attempt(claim, 0, 2) is None


def test_a_map_inside_a_branch_suggests_no_bound():
    show = "norm(piecewise((vector(tanh(entry(A*x, i)), i), c > 0), x)) <= norm(x)"
    claim = Statement({"matrices": ["A"], "vectors": ["x"], "show": show}).claim
    assert with_short_maps(Script(Search(inf), claim), 0).goal == claim
