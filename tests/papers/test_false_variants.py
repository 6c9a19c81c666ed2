"""The papers' instance tests reject false statements that are close to the true ones."""

import time

import pytest

from proofs_checks.continual_learning import _local_runs, theorem_3_3
from proofs_checks.regularization_path import proposition_3_9
from verify.learning import periodic_loss
from verify.lemmas.checking import run
from verify.lemmas.deciding import Effort


def fails_at_an_instance(module, name):
    [check] = (c for c in module.lemma.checks.values() if c.test and c.test.__name__ == name)
    result = run(check, Effort(0, time.monotonic() + 60))
    return result.verdict == "undecided" and result.message.startswith("An instance failed")


@pytest.fixture
def without_the_drawn_runs(monkeypatch):
    monkeypatch.setattr(theorem_3_3, "local_runs", lambda rng: ())


@pytest.mark.parametrize(("order", "power"), [("random", 0), ("cyclic", 1)])
def test_a_rate_with_one_factor_of_m_less_is_rejected(order, power, monkeypatch, without_the_drawn_runs):
    monkeypatch.setitem(theorem_3_3.POWERS, order, power)
    assert fails_at_an_instance(theorem_3_3, order)


@pytest.mark.parametrize("order", ["random", "cyclic"])
def test_a_rate_with_no_bound_on_the_radius_is_rejected(order, monkeypatch, without_the_drawn_runs):
    monkeypatch.setattr(theorem_3_3, "trap", lambda: _local_runs.trap()._replace(near=True))
    assert fails_at_an_instance(theorem_3_3, order)


def test_a_loss_that_swings_only_once_is_rejected(monkeypatch):
    monkeypatch.setattr(proposition_3_9, "periodic_loss", lambda rounds: periodic_loss(1))
    assert fails_at_an_instance(proposition_3_9, "periodic")
