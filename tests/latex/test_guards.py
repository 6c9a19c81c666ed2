"""The conditions of an earlier result are settled before the search."""

import pytest

from verify.claims import Statement
from verify.papers.checking import guards

STEP = "forall(expect_at(Z[t + 1], t) <= Z[t] - h, t, 0, T)"


def claim(*given):
    return Statement({"given": given, "show": "h <= T", "random": ["Z"], "integers": ["T"]}).claim


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    monkeypatch.setattr(guards, "_CONDITIONS", 60)


def test_a_result_whose_conditions_hold_is_stated_outright():
    simpler, [proof] = guards.unguarded(claim("0 < h < 1", f"implies(h <= 2, {STEP})"))
    assert simpler == claim("0 < h < 1", STEP)
    assert proof.claim.show == simpler.given[-1]


def test_a_result_whose_conditions_may_fail_keeps_them():
    guarded = claim("0 < h < 3", f"implies(h <= 2, {STEP})")
    assert guards.unguarded(guarded) == (guarded, [])
