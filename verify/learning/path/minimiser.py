"""The minimiser of the risk of inseparable samples on their span, where it is attained."""

import numpy as np
from flint import arb

from verify.learning.arithmetic import BALLS, FLOATS, norms
from verify.learning.errors import PrecisionError
from verify.learning.path.groups import Group
from verify.learning.polyhedra import MAX_CONDITION
from verify.learning.precision import enclose_root

_ITERATIONS = 500
_HALVINGS = 60


def minimise(group: Group, start: np.ndarray | None = None) -> np.ndarray:
    """An approximate minimiser, by Newton's method with steps halved until they overshoot little."""
    arithmetic = group.arithmetic
    point = arithmetic.array(np.zeros(len(group.columns)) if start is None else start)
    pull, damping = group.pull(point[None]), 0 if start is not None else 1e-3
    for _ in range(_ITERATIONS):
        hessian, stiffness = group.hessian(pull)
        metric = hessian[0]
        if damping:  # a loss may be linear near 0
            metric = metric + arithmetic.gram(group.rows, pull.slopes[0] * group.shares) * damping
        step = arithmetic.solve(metric, pull.force.T)[:, 0]
        length = norms(step)
        if not damping and length * length * stiffness[0] <= arithmetic.epsilon * norms(point):
            _check_conditioning(group, metric, pull.slopes[0], point + step)
            return arithmetic.mid(point + step)
        for _ in range(_HALVINGS):
            trial = group.pull((point + step)[None], pull.shift)
            if trial.force[0] @ step >= -(pull.force[0] @ step) / 2:
                break
            step = step / 2
        point = arithmetic.mid(point + step)
        pull, damping = group.pull(point[None]), damping / 10 if damping > 1e-7 else 0
    raise PrecisionError("Newton's method did not reach the minimiser on S")


def _check_conditioning(group: Group, hessian: np.ndarray, slopes: np.ndarray, point: np.ndarray) -> None:
    if group.arithmetic is FLOATS:
        noise = np.abs(np.linalg.inv(hessian)) @ (slopes @ np.abs(group.weighted_rows))
        if not noise.max() < MAX_CONDITION * np.abs(point).max():
            raise PrecisionError("the minimiser on S is too sensitive for float64")


def enclose_minimiser(group: Group, guess: np.ndarray | None, goal: arb) -> np.ndarray:
    """Balls around the minimiser. The Hessian is regular on them, so there is no other."""
    point = minimise(group, guess)
    pull = group.pull(point[None])
    radius = (
        goal.min(BALLS.epsilon**0.5 * norms(point) * 2**-16).max(BALLS.epsilon**0.75 * norms(point)).upper()
    )
    return enclose_root(
        point, -pull.force[0], lambda box: group.hessian(group.pull(box[None], pull.shift))[0][0], radius
    )
