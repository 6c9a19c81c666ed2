"""Theorems come only from steps, and a stored proof is only data."""

import dataclasses
from functools import reduce

import pytest

from verify.claims import Claim, parse
from verify.kernel import Counterexample, OutOfBudget, Rejected, Step, Theorem, refute, replay

TRUE, FALSE = Claim.read("x**2 >= 0"), Claim.read("x**2 > 0")
DEEP = reduce(lambda inner, _: [inner], range(5000), [])


def test_a_theorem_cannot_be_built_or_given_another_claim():
    theorem = Step(TRUE, "evident").conclude()
    with pytest.raises(Rejected):
        Theorem(FALSE, theorem.rule, (), (), frozenset(), frozenset(), object())
    with pytest.raises((TypeError, ValueError)):
        dataclasses.replace(theorem, claim=FALSE)


def test_a_counterexample_cannot_be_built_or_given_another_claim():
    with pytest.raises(Rejected):
        Counterexample(TRUE, {}, "", object())
    with pytest.raises((TypeError, ValueError)):
        dataclasses.replace(refute(FALSE, {"x": parse("0")}), claim=TRUE)


def test_a_step_needs_exactly_its_subgoals():
    step = Step(FALSE, "absurd")
    for premises in ([], [Step(TRUE, "evident").conclude()]):
        with pytest.raises(Rejected):
            step.conclude(premises)


@pytest.mark.parametrize(
    "proof",
    [
        *(
            None,
            "evident",
            {},
            [],
            [[]],
            ["evident"],
            [[None]],
            [[["evident"]]],
            [["no such rule"]],
            [[DEEP]],
        ),
        [["evident"], ["evident"]],
        [["evident", "x"]],
        [["split"]],
        [["cut"]],
        *([["cut", argument]] for argument in ("x", "x >", 1, None, DEEP, "__import__('os')")),
        *([["raise_sides", argument]] for argument in ("2", 2.0, True)),
        *(
            [["polynomial", known]]
            for known in ([["no fact", []]], [["exp tangent", ["x"]]], [["exp tangent"]])
        ),
        [["polynomial", [["square norm", ["x"]]]]],
        [["replace", "x", "oo"]],
        [["monotone", "1", "0", True, [], False, False]],
    ],
    ids=lambda _: "",
)
def test_a_malformed_proof_is_rejected(proof):
    with pytest.raises(Rejected):
        replay(TRUE, proof)


def test_a_long_proof_needs_no_deep_stack():
    theorem = replay(TRUE, [["split"]] * 3000 + [["polynomial"]])
    assert theorem.trusts == {"z3"}
    assert len(theorem.to_json()) == 3001


def test_a_proof_cannot_blow_up_its_goal():
    product = "*".join("x" * 2000)
    with pytest.raises(OutOfBudget, match="too large"):
        replay(Claim.read(f"{product} >= 0"), [["replace", "x", product]])


def test_a_solver_that_runs_out_of_budget_proves_nothing():
    motzkin = Claim.read("x**4*y**2 + x**2*y**4 + z**6 >= 3*x**2*y**2*z**2")
    with pytest.raises(OutOfBudget):
        Step(motzkin, "polynomial", budget=1)
