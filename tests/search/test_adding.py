"""Steps that are sums of their hypotheses are proved without z3, and false ones are not proved."""

import time

import pytest

from verify.claims import Statement
from verify.kernel import replay
from verify.search.engine import Search
from verify.search.explaining.adding import by_adding

#: The hypotheses, a true conclusion, and a false one beside it.
STEPS = [
    (["a < b", "b <= c"], "a < c", "a < c - 1"),
    (["t > 0", "t*a <= t*b"], "a <= b", "a < b"),
    (["0 < a < b", "b*x <= 1"], "x <= 1/b", "x <= 1/(2*b)"),
    (["a >= 1", "b >= 1"], "a*b + 1 >= a + b", "a*b >= a + b"),
    (["x < min(a, b)"], "x < a and x < b", "x < a/2"),
    (["-c <= x <= c"], "abs(x) <= c", "abs(x) < c"),
    (["x >= 1 or y >= 1", "x >= 0", "y >= 0"], "x + y >= 1", "x >= 1"),
    (["norm(u) <= c"], "norm(u)^2 <= c^2", "norm(u)^2 <= c"),
    (["c > 0", "norm(u)^2 <= c^2"], "norm(u) <= c", "norm(u) <= c^2"),
    (["norm(u - v) <= 1", "norm(v) <= 1"], "norm(u) <= 2", "norm(u) <= 1"),
    (["norm(v) <= 1"], "dot(u, v) <= norm(u)", "dot(u, v) <= 1"),
    (["a > 0", "x*(1 + a) <= 1"], "x <= 1/(1 + a)", "x < 1/(1 + a)"),
]


def added(given, show):
    claim = Statement({"given": given, "show": show}).claim
    return claim, by_adding(Search(time.monotonic() + 60), claim, claim.hypotheses)


@pytest.mark.parametrize(("given", "true", "false"), STEPS)
def test_a_sum_proves_the_true_step_only(given, true, false):
    claim, theorem = added(given, true)
    assert "z3" not in replay(claim, theorem.to_json()).trusts
    assert added(given, false)[1] is None
