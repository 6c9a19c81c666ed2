"""The search finds the instances of the theorems that it may apply, and cites no others."""

import time

import pytest

from verify.claims import Claim
from verify.kernel import Premise, replay
from verify.search.decide import proof_of
from verify.search.engine import Search


def read(text):
    given, _, show = text.rpartition("|-")
    return Claim.read(show, list(filter(str.strip, given.split(";"))), "t n T", functions="f")


#: The search could prove none of them, so a proof from one must have applied it.
THEOREMS = {
    name: Premise(name, read(text), frozenset({name}))
    for name, text in {
        "bound": "x > 1 |- log(x) <= 1/x^3",
        "second": "log(x) <= 1/x^3; x > 1 |- sin(x) >= 2",
        "sum": "T >= 1 |- sum(a[k]^2, k, 1, T) <= a[0]",
        "step": "0 <= t <= T - 1; c > 0 |- r[t + 1] <= r[t] - c",
        "function": "f(x) <= f(2*x) - 1",
    }.items()
}


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("log(2 + y^2) <= 1/(2 + y^2)^3", {"bound"}),
        ("y > 5 |- 2*log(y) <= 1", {"bound"}),
        ("x > 1 |- sin(x) > 1", {"bound", "second"}),
        ("n >= 3 |- sum((b[j] + 1)^2, j, 1, n) <= b[0] + 1", {"sum"}),
        ("T >= 2; c > 0 |- r[2] < r[0]", {"step"}),
        ("T >= 0; c > 0 |- r[T] <= r[0] - c*T", {"step"}),
        ("f(u) + 2 <= f(2*u) + 1", {"function"}),
        ("x^2 >= 0", set()),
    ],
)
def test_the_instance_is_found(text, cited):
    theorem = proof_of(Search(time.monotonic() + 30, list(THEOREMS.values())), read(text))
    assert theorem.cites & THEOREMS.keys() == cited == theorem.trusts & THEOREMS.keys()
    replay(read(text), theorem.to_json(), THEOREMS)
