"""A seeded sample of the trials that benchmarks/soundness.py runs by the thousand."""

import random
from collections import Counter

import pytest

from verify.kernel.rules import RULES

from . import checks, generator, modules, trials

SECONDS = 0.05
FALSE_STEP = "step from a false goal to a false subgoal"


def tally(trial, count, **options):
    seen = Counter(
        outcome for seed in range(count) for outcome in trials.run(trial, seed, SECONDS, **options)
    )
    assert not [outcome for outcome in seen if "UNEXPLAINED" in outcome]
    return seen


def test_no_verdict_is_wrong_and_no_forged_proof_passes():
    seen = tally(trials.decided, 100)
    assert seen["proved"] > 10 and seen["refuted"] > 25 and seen["forged proof rejected"] > 10


def test_no_false_claim_is_proved_without_sampling():
    assert tally(trials.blind, 20) == {"false claim not proved": 20}
    assert tally(trials.unwarned, 15)["false claim not proved"] > 10


FALSE = [claim for claim in generator.known_claims() if not claim["truth"]]


@pytest.mark.parametrize("table", FALSE, ids=lambda table: table["id"])
def test_a_labelled_false_claim_is_not_proved_without_sampling(table):
    assert trials.prove_blindly(checks.read(table), SECONDS / 2) is None


def test_no_module_gets_a_wrong_verdict():
    seen = Counter()
    for kind in modules.KINDS:
        rng = random.Random(kind.__name__)
        seen.update(trials.settled(rng, modules.random_module(rng, kind), SECONDS) for _ in range(3))
    assert seen["refuted"] > 10


def test_no_mutant_gets_a_wrong_verdict():
    assert tally(trials.mutant, 8)["refuted"] > 0


def test_no_random_witness_is_wrongly_confirmed():
    assert tally(trials.offered, 60)["witness confirmed"] > 10


def test_a_random_step_from_a_false_goal_leaves_a_false_subgoal():
    assert tally(trials.stepped, 100)[FALSE_STEP] > 20


def test_so_does_a_sound_step_of_each_rule_with_a_slip_in_it():
    assert sum(tally(trials.tampered, 3, rule=name, variety=1)[FALSE_STEP] for name in RULES) > 10
