"""The minimiser of the risk of inseparable samples on their span, where it is attained."""

import numpy as np
from flint import arb

from verify.learning.arithmetic import BALLS, FLOATS, norms
from verify.learning.digits import enclose_root
from verify.learning.errors import PrecisionError
from verify.learning.path.budget import TrialBudget
from verify.learning.path.groups import Group
from verify.learning.polyhedra import MAX_CONDITION

_ITERATIONS = 500
_HALVINGS = 60
_BALANCED = 1e-7


def minimise(group: Group, budget: TrialBudget, start: np.ndarray | None = None) -> np.ndarray:
    """An approximate minimiser, by Newton's method with steps halved until they overshoot little."""
    arithmetic = group.arithmetic
    point = arithmetic.array(np.zeros(len(group.columns)) if start is None else start)
    pull = group.pull(point[None])
    for _ in range(_ITERATIONS):
        hessian, stiffness = group.hessian(pull)
        metric = hessian[0]
        weights = pull.slopes[0] * group.shares
        imbalance = arithmetic.mid(norms(pull.force[0]) / (weights @ group.lengths))
        if damped := imbalance > _BALANCED:  # a loss may be linear where the margins are now
            metric = metric + arithmetic.gram(group.rows, weights) * imbalance / 100
        step = arithmetic.solve(metric, pull.force.T)[:, 0]
        length = norms(step)
        if not damped and length * length * stiffness[0] <= arithmetic.epsilon * norms(point):
            _check_conditioning(group, metric, pull.slopes[0], point + step)
            return arithmetic.mid(point + step)
        for _ in range(_HALVINGS):
            trial = group.pull((point + step)[None], pull.shift)
            if trial.force[0] @ step >= -(pull.force[0] @ step) / 2:
                break
            budget.spend(arithmetic)
            step = step / 2
        point = arithmetic.mid(point + step)
        pull = group.pull(point[None])
    raise PrecisionError("Newton's method did not reach the minimiser on S")


def _check_conditioning(group: Group, hessian: np.ndarray, slopes: np.ndarray, point: np.ndarray) -> None:
    if group.arithmetic is FLOATS:
        noise = np.abs(np.linalg.inv(hessian)) @ (slopes @ np.abs(group.weighted_rows))
        if not noise.max() < MAX_CONDITION * np.abs(point).max():
            raise PrecisionError("the minimiser on S is too sensitive for float64")


def enclose_minimiser(group: Group, point: np.ndarray, goal: arb) -> np.ndarray:
    """Balls around the minimiser near `point`. The Hessian is regular on them, so there is no other."""
    pull = group.pull(point[None])
    radius = (
        goal.min(BALLS.epsilon**0.5 * norms(point) * 2**-16).max(BALLS.epsilon**0.75 * norms(point)).upper()
    )
    return enclose_root(
        point, -pull.force[0], lambda box: group.hessian(group.pull(box[None], pull.shift))[0][0], radius
    )
