"""The model-labelled claims of tests/data: never a wrong verdict, and floors on the share decided."""

import tomllib
from pathlib import Path

import pytest

from verify.claims import Claim
from verify.kernel import replay
from verify.search import decide

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize(("name", "floor"), [("field", 0.98), ("traps", 0.97), ("textbook", 0.95)])
@pytest.mark.parametrize("truth", [True, False])
def test_decides_nearly_all_and_none_wrongly(name, floor, truth):
    rows = [
        row for row in tomllib.loads((DATA / f"{name}.toml").read_text())["claim"] if row["truth"] == truth
    ]
    left = []
    for row in rows:
        claim = Claim.read(
            **{key: row[key] for key in ("show", "given", "integers", "vectors") if key in row}
        )
        decision = decide(claim, seconds=15)
        assert decision.verdict in ("proved" if truth else "refuted", "undecided"), row["id"]
        if decision.theorem:
            assert replay(claim, decision.theorem.to_json()).claim == claim
        left += [row["id"]] * (decision.verdict == "undecided")
    assert len(left) <= (1 - floor) * len(rows), left
