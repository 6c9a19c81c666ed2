"""A few hundred of the trials that benchmarks/soundness.py runs by the thousand."""

import random
from collections import Counter
from unittest.mock import patch

import pytest

from verify.claims import parse
from verify.kernel import Step, refute
from verify.kernel.algebra import Algebra

from . import generator, trials

SECONDS = 0.1


def tally(name, count):
    return Counter(outcome for seed in range(count) for outcome in trials.run(name, seed, SECONDS))


def test_no_verdict_is_wrong_and_no_forged_proof_passes():
    seen = tally("decided", 400)
    assert seen["proved"] > 80 and seen["refuted"] > 100 and seen["forged proof rejected"] > 80


def test_no_false_claim_is_proved_without_sampling():
    assert tally("blind", 60) == {"false claim not proved": 60}


def test_no_random_step_proves_a_false_goal():
    assert tally("stepped", 10)["random step leaves a subgoal unproved"] > 25


FALSE = [claim for claim in generator.known_claims() if not claim["truth"]]


@pytest.mark.parametrize("table", FALSE, ids=lambda table: table["id"])
def test_a_labelled_false_claim_is_not_proved_without_sampling(table):
    assert trials.prove_blindly(trials.read(table), SECONDS / 2) is None


def test_the_trials_catch_a_kernel_that_forgets_domains():
    table = {"given": [], "show": "x/x == 1", "integers": [], "vectors": []}
    with patch.object(Algebra, "require_defined"):
        theorem = Step(trials.read(table), "identity").conclude()
        with pytest.raises(trials.Fault, match="proved, but false"):
            trials.check_theorem(random.Random(0), table, theorem)


def test_the_trials_catch_a_kernel_that_accepts_any_witness():
    table = {"given": [], "show": "exp(x) > 2", "integers": [], "vectors": []}
    with patch("verify.kernel.witness.holds", return_value=False), pytest.raises(trials.Fault, match="holds"):
        trials.check_witness(table, refute(trials.read(table), {"x": parse("1")}))
