"""What the kernel does when a library is faulty."""

from unittest.mock import patch

import flint
import pytest
import z3

from verify.claims import Claim
from verify.kernel import OutOfBudget, Step, libraries

CLAIM = Claim.read("x^2 + y^2 >= 2*x*y")


def test_a_version_that_is_known_to_be_unsound_is_refused():
    with patch.object(flint, "__version__", "0.8.0"), pytest.raises(ImportError, match="is known to give"):
        libraries.require_sound_flint()


def test_the_self_test_finds_the_fault_in_any_version():
    class Faulty(flint.arb):
        def neg(self, exact=False):
            return self

    with patch.object(libraries, "arb", Faulty), pytest.raises(ImportError, match="exact negation wrong"):
        libraries.require_sound_flint()


@pytest.mark.parametrize(
    ("words", "raised"), [("unknown parameter", z3.Z3Exception), ("max. memory exceeded", OutOfBudget)]
)
def test_only_a_spent_budget_is_called_one(words, raised):
    assert Step(CLAIM, "polynomial").conclude()
    with (
        patch.object(z3.Solver, "check", side_effect=z3.Z3Exception(words)),
        pytest.raises(raised, match=words),
    ):
        Step(CLAIM, "polynomial").conclude()
