"""Coordinates and the normal form of products keep a claim's meaning."""

import pytest

from verify.claims import Claim
from verify.kernel import Rejected, Step, replay

SHAPES = {"X": "n, d", "Y": "n, d", "y": "n"}


def claim(text):
    given, _, show = text.rpartition("|-")
    keys = {"matrices": "A B", "dimension": "d", "shapes": SHAPES}
    return Claim.read(show, list(filter(str.strip, given.split(";"))), "k", "u v", **keys)


TRUE_STEPS = {"coordinates": ("norm1(u) >= 0", [["coordinates"], ["termwise"], ["evident"]])}
#: A false goal, a step, and what the step leaves to show.
FALSE_STEPS = [
    (text, ["coordinates"], left.replace("D", "dim(_)").replace("N", "dim(n)"))
    for text, left in {
        "dot(u, v) >= 0": "sum(entry(u, i)*entry(v, i), i, 1, D) >= 0",
        "norm(y) > 0": "sqrt(sum(entry(y, i)**2, i, 1, N)) > 0",
        "norminf(u) > 0": "max_over(abs(entry(u, i)), i, 1, D) > 0",
        "norminf(u) < c": "forall(abs(entry(u, i)) < c, i, 1, D)",
        "trace(A) > 0": "sum(entry(A, i, i), i, 1, D) > 0",
        "fronorm(X)**2 > 0": "sum(sum(entry(X, i, i_1)**2, i_1, 1, D), i, 1, N) > 0",
        "u == v/c": "forall(entry(u, i) == entry(v/c, i), i, 1, D)",
        "entry(X*u - y, k) > 0": "sum(entry(X, k, i)*entry(u, i), i, 1, D) + entry(-y, k) > 0",
        "entry(transpose(A*B), 1, k) > 0": "sum(entry(A, k, i)*entry(B, i, 1), i, 1, D) > 0",
        "entry(diag(u)*v, k) > 0": "entry(diag(u), k, k)*entry(v, k) > 0",
        "entry((I + A)*v, k) > 0": "entry(I, k, k)*entry(v, k)"
        " + sum(entry(A, k, i)*entry(v, i), i, 1, D) > 0",
        "entry(outer(y, u)*v, k) > 0": "entry(y, k)*sum(entry(u, i)*entry(v, i), i, 1, D) > 0",
    }.items()
]


def test_a_true_step_is_accepted():
    text, proof = TRUE_STEPS["coordinates"]
    assert replay(claim(text), proof).claim == claim(text)


@pytest.mark.parametrize(("text", "call", "left"), FALSE_STEPS)
def test_a_false_goal_is_written_as_the_same_false_goal(text, call, left):
    [subgoal] = Step(claim(text), *call).subgoals
    assert str(subgoal.show).replace(", n)", ", dim(n))").replace(", d)", ", dim(_))") == left


@pytest.mark.parametrize(
    "text",
    [
        "A*B == B*A",
        "transpose(A*B) == transpose(A)*transpose(B)",
        "dot(u, A*v) == dot(v, A*u)",
        "trace(A*A*B*B) == trace(A*B*A*B)",
        "trace(A*A) >= 0",
        "symmetric(A); symmetric(B) |- symmetric(A*B)",
        "A*B == 0 |- B*A == 0",
        "A*u == A*v |- u == v",
        "c*A == c*B |- A == B",
        "A*A == 0 |- A == 0",
        "transpose(X)*X == I |- X*transpose(X) == I",
        "outer(u, v) == outer(v, u)",
        "inv(A)*A == I",
        "entry(A, 1, 1) == entry(A, 1, k)",
        "A != B",
    ],
)
@pytest.mark.parametrize("rule", ["identity", "evident", "polynomial"])
def test_the_normal_form_assumes_nothing_of_matrices(text, rule):
    with pytest.raises(Rejected):
        Step(claim(text), rule)
