"""A certificate must not vouch for a wrong proposal."""

import numpy as np
import pytest
from flint import arb, ctx

from verify import learning
from verify.learning.arithmetic import BALLS
from verify.learning.continual.duality import Certificate
from verify.learning.continual.responses import AtLeastOne
from verify.learning.continual.steps import Enclosure
from verify.learning.digits import answer, enclose_root
from verify.learning.errors import PrecisionError
from verify.learning.polyhedra import least_distance


def test_interval_newton_needs_a_root_in_the_box():
    def square_root_of_two(centre):
        point = BALLS.array([centre])
        return enclose_root(point, point * point - 2, lambda box: 2 * box[None], arb(0.01))[0]

    assert square_root_of_two(1.41).contains(arb(2).sqrt())
    with pytest.raises(PrecisionError):
        square_root_of_two(1.39)


@pytest.mark.parametrize(("competitor", "mu"), [(1.0, 0.5), (1.2, 0.5), (1.0, 0.3), (1.1, 0.7)])
@pytest.mark.parametrize("shift", [0, 0.1])
def test_the_duality_bound_holds_for_poor_proposals(competitor, mu, shift):
    exact = np.array([[1.0, -1.0]])
    previous = Enclosure(BALLS.array([0.5, 0]), arb(shift), np.array([False, True]))
    with ctx.workprec(100):
        proposal = Certificate(
            exact, BALLS.array(exact), AtLeastOne(1), BALLS.array([competitor, 0]), BALLS.array([mu])
        )
        found = proposal.enclose(previous)
        assert abs(found.centre[0] - 1) <= found.radius


def test_multipliers_of_a_local_solution_are_rejected():
    exact = np.array([[1.0, 4, -1, -4]])
    previous = Enclosure(BALLS.array([0.1, 0, 0, 0]), arb(0), np.array([False, True, True, True]))
    saddle = Certificate(
        exact, BALLS.array(exact), AtLeastOne(1), BALLS.array([1, 0, 0, 0]), BALLS.array([0.9])
    )
    with pytest.raises(PrecisionError, match="dual feasible"):
        saddle.enclose(previous)


@pytest.mark.parametrize("guess", [[], [2], [0, 1, 2, 3]])
def test_a_wrong_guess_of_the_support_is_corrected(guess):
    found = least_distance(np.array([[1.0, 0], [0, 1], [3, 3], [2, 0]]), np.ones(4), guess)
    assert (found.step.tolist(), found.support) == ([1, 1], [0, 1])


def test_a_bound_that_does_not_shrink_is_an_error():
    with pytest.raises(learning.ConvergenceError, match="could not prove 10 digits"):
        answer(None, lambda goal: np.array([arb(1, 1e-5)]), 10)
