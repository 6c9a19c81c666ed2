"""When the counterexample search runs, and how much work it takes."""

import pytest

from verify.claims import Statement
from verify.kernel.clock import OutOfTime
from verify.search import decide
from verify.search.counterexamples import find_counterexample
from verify.search.hints import Pieces
from verify.search.models import search
from verify.search.turns import Turns

LATE = Statement(
    {"integers": ["T"], "given": ["forall(0 <= a[t] <= 1, t, 1, T)"], "show": "sum(a[t], t, 1, T) <= 6"}
).claim


def test_the_counterexample_search_has_its_turn_inside_an_attempt(monkeypatch):
    def forever(pieces, *_, **__):
        while True:
            pieces.search.tick()

    assert not find_counterexample(LATE, 0, 0)
    monkeypatch.setattr(Pieces, "attempt", forever)
    assert decide(LATE, seconds=60).verdict == "refuted"


def test_a_long_counterexample_is_shortened():
    assert str(find_counterexample(LATE, 1, 0).witness["T"]) == "7"


def test_a_shape_that_overdraws_the_work_is_the_last(monkeypatch):
    write, shapes = search._Hunt.sketch, []

    def overdrawing(hunt, shape):
        shapes.append(shape)
        assert len(shapes) == 1
        sketch, hunt._work = write(hunt, shape), -(10**4)
        return sketch

    monkeypatch.setattr(search._Hunt, "sketch", overdrawing)
    assert not search.counterexample(LATE, 0, 0)


def test_the_thorough_search_of_an_elementary_claim_ends_with_the_time_limit():
    claim = Statement({"integers": ["n"], "given": ["n >= 1"], "show": "sum(1/k, k, 1, n) <= n"}).claim
    with pytest.raises(OutOfTime):
        Turns(claim, 0, seconds=0).up_to(2)
