"""The estimator alone on messy claims, and the floats and balls that guide it."""

import json
import math
import tomllib
from pathlib import Path

import pytest

from verify.claims import Claim
from verify.kernel import replay
from verify.search.counterexamples import find_counterexample
from verify.search.estimator import Estimator
from verify.search.prover import Prover

ROWS = tomllib.loads((Path(__file__).parents[1] / "data" / "appendix.toml").read_text())["claim"]


def claims(truth):
    keys = ("show", "given", "integers", "vectors")
    own = (row for row in ROWS if row["truth"] == truth)
    return [pytest.param({key: row[key] for key in keys if key in row}, id=row["id"]) for row in own]


def estimator():
    return Estimator(math.inf, Prover(math.inf))


@pytest.mark.parametrize("table", claims(True))
def test_proves_and_replays(table):
    claim, search = Claim.read(**table), estimator()
    theorem = search.estimate(claim, 0) or search.estimate(claim, 1)
    assert replay(claim, json.loads(json.dumps(theorem.to_json()))).claim == claim


@pytest.mark.parametrize("table", claims(False))
def test_slips_are_refuted(table):
    assert any(find_counterexample(Claim.read(**table), effort, 0) for effort in range(3))


@pytest.mark.parametrize(
    ("show", "given", "fails"),
    [
        ("log(log(n)) <= 100/d", ["n >= 3", "0 < d <= 1/10"], True),
        ("log(1/d) <= 10000", ["0 < d <= 1/10"], True),
        ("log(log(n)) <= 100", ["3 <= n <= 10**9"], False),
        ("1/(1 - b) > 0", ["L > 0", "b == 1/(1 + 1/L)"], False),
    ],
)
def test_doubts_are_not_bound_by_the_range_of_floats(show, given, fails):
    assert estimator().doubts(Claim.read(show, given)) == fails


def test_a_power_of_zero_keeps_its_case():
    claim = Claim.read("(1 - h)**k <= exp(-2)", ["0 < h <= 1", "k >= 2/h"])
    assert estimator().estimate(claim, 1)
