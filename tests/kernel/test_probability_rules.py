"""The rules for means and dependence take true steps, and refuse false ones or ask for what is false."""

import pytest

from verify.claims import Claim
from verify.claims.canonical import canonical
from verify.claims.reading.plain import parse_stored
from verify.kernel import Premise, Rejected, Step, replay
from verify.kernel.rules import RULES
from verify.kernel.rules.base import FINITE, conform


def claim(text):
    given, _, show = text.rpartition("|-")
    random, vectors = ([name for name in names if name in text] for names in ("XYUV", "UV"))
    return Claim.read(show, filter(str.strip, given.split(";")), "n m t", vectors, random=random)


def step(goal, name, *args):
    def read(text, kind):
        return parse_stored(text, goal.variables)

    kinds = RULES[name].parameters.values()
    return Step(goal, name, *(conform(arg, kind, read) for arg, kind in zip(args, kinds, strict=False)))


EVIDENT, KNOWN, OUTCOME = ["evident"], ["assumption"], ["introduce"]
FAMILY = "independent(X[i], i, 1, n)"
SQUARE = ["mean_square", [], "dot(u:vector, u:vector) >= 0", [], [["u", "U"]]]
TRUE_STEPS = {
    "at_some_outcome": ("a < X < b |- a < b", [["at_some_outcome"], OUTCOME, ["polynomial"]]),
    "integrand": (
        "expect(1/X) == 1 |- defined(1/X)",
        [["integrand", "1/X"], EVIDENT, KNOWN],
    ),
    "average": (
        "X >= 1; expect(X) <= c |- expect(X) >= 1",
        [["average", [["expect(X) >= 1", "X >= 1"]]], EVIDENT, KNOWN, KNOWN],
    ),
    "mean_square": (
        "expect(dot(U, U)) <= c |- expect(dot(U, U)) >= 0",
        [SQUARE, EVIDENT, EVIDENT, KNOWN],
    ),
    "determined": ("known(X, t) |- known(exp(X), t)", [["determined"], EVIDENT, KNOWN]),
    "independence": (
        "independent(X, Y) |- independent(X**2, exp(Y))",
        [["independence", "independent(X, Y)"], EVIDENT],
    ),
    "assume_finite": (
        "expect(X) <= expect(X)",
        [["assume_finite", ["defined(expect(X))"]], OUTCOME, EVIDENT, EVIDENT],
    ),
}
#: A false goal, a step, and the false formula that the step must ask for if it is not rejected.
FALSE_STEPS = [
    ("a < X |- a < b", ["at_some_outcome"], "surely(a < b)"),
    ("defined(1/X)", ["integrand", "1/X"], "defined(expect(1/X))"),
    ("X >= 0 |- expect(X) >= 0", ["average", [["expect(X) >= 0", "X >= 0"]]], "defined(expect(X) >= 0)"),
    ("X != 0 |- expect(X) != 0", ["average", [["expect(X) != 0", "X != 0"]]], None),
    (
        "expect(X*Y) == expect(X)*expect(Y)",
        ["average", [["expect(X*Y) == expect(X)*expect(Y)", "X*Y == X*Y"]]],
        None,
    ),
    ("expect(1/X) == 1/expect(X)", ["average", [["expect(1/X) == 1/expect(X)", "1/X == 1/X"]]], None),
    ("expect(X) == X", ["average", [["expect(X) == X", "X == X"]]], None),
    ("expect_at(X, t) == X", ["average", [["expect_at(X, t) == X", "X == X"]], ["t"]], "known(X, t)"),
    ("defined(expect(X))", ["average", []], None),
    ("forall(defined(expect(X[k])), k, 1, n)", ["average", []], None),
    (
        "x != 0",
        ["average", [["expect_at(1, floor(1/x)) == 1", "1 == 1"]], ["floor(1/x)"]],
        "defined(floor(1/x))",
    ),
    ("expect(dot(U, U)) >= 0", SQUARE, "defined(expect(dot(U, U)))"),
    ("U == U |- 0 == 1", ["mean_square", [], "norm(u:vector) >= 0", [], [["u", "U"]]], None),
    ("known(X, t) |- known(X + Y, t)", ["determined"], "known(Y, t)"),
    ("known(expect_at(X, n), t)", ["determined"], "n <= t"),
    ("independent(X, Y) |- independent(X, X + Y)", ["independence", "independent(X, Y)"], None),
    ("independent(X, Y)", ["independence", "independent(X, Y)"], None),
    ("independent(X, Y) |- independent(expect_at(X, t), Y)", ["independence", "independent(X, Y)"], None),
    (
        f"{FAMILY} |- independent(X[i] + X[1], i, 1, n)",
        ["independence", FAMILY, ["fun(k, k:integer)"]],
        "forall(1 <= 1 and 1 <= n and 1 == i, i, 1, n)",
    ),
    (
        f"{FAMILY} |- independent(sum(X[i], i, 1, n), i, 1, n)",
        ["independence", FAMILY, ["fun(k, k:integer)"]],
        None,
    ),
    ("expect(X) == 0", ["assume_finite", ["expect(X) == 0"]], None),
    ("defined(1/X)", ["assume_finite", ["defined(expect(1/X))"]], "surely(defined(1/X))"),
]


@pytest.mark.parametrize("name", TRUE_STEPS)
def test_a_true_step_is_accepted(name):
    text, proof = TRUE_STEPS[name]
    theorem = replay(claim(text), proof)
    assert replay(claim(text), theorem.to_json()).to_json() == theorem.to_json()
    assert (FINITE + "expect(X)" in theorem.trusts) == (name == "assume_finite")


@pytest.mark.parametrize(("text", "call", "false"), FALSE_STEPS)
def test_a_false_step_is_rejected_or_asks_for_what_is_false(text, call, false):
    goal = claim(text)
    if false is None:
        with pytest.raises(Rejected):
            step(goal, *call)
    else:
        asked = [canonical(subgoal.show) for subgoal in step(goal, *call).subgoals]
        assert canonical(parse_stored(false, goal.variables)) in asked


@pytest.mark.parametrize(
    "hypothesis",
    [
        "independent(X, Y)",
        "normal(X, 0, 1)",
        "not defined(expect(Y))",
        "forall(X != y, y)",
        "forall(prob(X == k) > 0, k, 1, oo)",
    ],
)
def test_what_a_finite_space_may_lack_is_lost_by_averaging(hypothesis):
    assert step(claim(f"{hypothesis} |- prob(X > 0) < 0"), "average", []).subgoals[-1].given == ()


def test_a_mean_is_assumed_finite_only_as_the_statement_has_it():
    text, proof = TRUE_STEPS["assume_finite"]
    with pytest.raises(Rejected, match="first step"):
        replay(claim(text), [["tidy"], *proof])
    theorem = replay(claim(text), proof)
    with pytest.raises(Rejected, match="finite"):
        cited = Premise("mean", theorem.claim, theorem.trusts)
        Step(claim(text), "apply", cited, (("X", theorem.claim.variables[0] ** 2),))
