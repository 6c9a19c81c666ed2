"""Each false claim of tests/data/slips.toml gets a counterexample that can be stored, shown and rechecked."""

import json
import tomllib
from pathlib import Path

import pytest

from verify.claims import Statement
from verify.kernel import families, refute, replay
from verify.kernel.witness import witness_from_json, witness_to_json
from verify.records.witnesses import laid_out, validate
from verify.search import decide
from verify.search.constants import settle_constants
from verify.search.models import counterexample

ROWS = tomllib.loads((Path(__file__).parents[1] / "data" / "slips.toml").read_text())["claim"]


def stored(witness):
    data = json.loads(json.dumps(witness_to_json(witness)))
    validate(data)
    assert any(laid_out(data))
    return data


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_slip_is_refuted(row):
    statement = Statement({key: value for key, value in row.items() if key != "id"})
    claim, constants, allowed = statement.claim, statement.constants, statement.range
    if constants:
        found = settle_constants(claim, constants, allowed, lambda goal, *_: decide(goal, brief=True))
        witness = witness_from_json(stored(found.witness), constants)
        goals = families.obligations(claim, constants, allowed, witness)
        assert goals == [theorem.claim for theorem in found.theorems]
        return
    found = next(filter(None, (counterexample(claim, effort, 0) for effort in range(3))))
    proofs = (theorem.to_json() for theorem in found.theorems)
    again = refute(claim, witness_from_json(stored(found.witness)), lambda goal: replay(goal, next(proofs)))
    assert again.reason() == found.reason()
