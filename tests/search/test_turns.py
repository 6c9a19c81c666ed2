"""A proof attempt that never ends does not hide a counterexample."""

from verify.claims import Statement
from verify.search import decide
from verify.search.counterexamples import find_counterexample
from verify.search.hints import Pieces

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
