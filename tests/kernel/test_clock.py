"""A time limit holds inside the searches for a counterexample and inside z3."""

import pytest

from verify.claims import Claim, Statement
from verify.kernel import Step
from verify.kernel.clock import OutOfTime, at_most, seconds_left
from verify.search.counterexamples import find_counterexample

SUM = Statement({"show": "sum(a[i], i, 1, n) >= 0", "integers": ["n"]}).claim


@pytest.mark.parametrize(
    "work",
    [
        lambda: find_counterexample(Claim.read("x^2 >= x"), 0, 0),
        lambda: find_counterexample(SUM, 0, 0),
        lambda: Step(Claim.read("x^2 + 1 >= x"), "polynomial"),
    ],
)
def test_work_ends_when_its_time_is_up(work):
    with at_most(0), pytest.raises(OutOfTime):
        work()
    assert work()


def test_an_inner_limit_cannot_extend_an_outer_one():
    reached = []
    with at_most(0), at_most(1000):
        reached.append(seconds_left())
    assert not reached
