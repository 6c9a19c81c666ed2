"""The constants of local convergence theorems, measured around an instance's solution in float64."""

import math
from typing import NamedTuple

import numpy as np

from verify.learning.families import direction
from verify.learning.task_families import Instance

_DIFFERENCE = 1e-5
_PROBES = 8
_ACTIVE = 1e-8
_SAME_POINT = 1e-6


class Constants(NamedTuple):
    """Each sample's output is `lipschitz`-Lipschitz in θ, and its gradient `smoothness`-Lipschitz."""

    lipschitz: float
    smoothness: float


def local_constants(instance: Instance, radius: float) -> Constants:
    """G and β on the ball of this radius around the solution.

    They are upper bounds for a model of degree at most 2 in θ, whose Hessian is constant. For any other the
    Hessian is sampled on the ball's edge, so they are estimates.
    """
    centre = instance.solution
    edge = centre + radius * direction(np.random.default_rng(0).standard_normal((_PROBES, len(centre))))
    smoothness = max(_curvature(instance, point) for point in (centre, *edge))
    slope = np.linalg.norm(instance.model.jacobian(instance.X, centre), axis=1).max()
    return Constants(float(slope + smoothness * radius), smoothness)


def _curvature(instance: Instance, point: np.ndarray) -> float:
    """The largest spectral norm of a sample's Hessian."""
    jacobian, steps = instance.model.jacobian, _DIFFERENCE * np.eye(len(point))
    changes = [jacobian(instance.X, point + step) - jacobian(instance.X, point - step) for step in steps]
    return float(np.linalg.norm(np.stack(changes, axis=1), 2, axis=(1, 2)).max() / (2 * _DIFFERENCE))


def full_rank_constant(instance: Instance) -> float:
    """G √N / σ, for the least singular value σ of the Jacobian of all N outputs at the solution.

    Regression sets are linearly regular near the solution with any larger constant. It is infinite if the
    gradients are dependent.
    """
    jacobian = instance.model.jacobian(instance.X, instance.solution)
    if np.linalg.matrix_rank(jacobian) < len(jacobian):
        return math.inf
    slope = np.linalg.norm(jacobian, axis=1).max()
    return float(slope * math.sqrt(len(jacobian)) / np.linalg.norm(jacobian, -2))


def regularity_ratio(instance: Instance, point: np.ndarray) -> float:
    """d(θ, C*) / max d(θ, C_m): the least κ with which the sets are linearly regular at this point."""
    farthest = max(instance.distance(point, task) for task in range(len(instance.tasks)))
    return instance.distance(point) / farthest if farthest else 0.0


def normal_cosine(instance: Instance, point: np.ndarray, other: np.ndarray, task: int = 0) -> float:
    """The least ε with which the task's set is regular for the projections x and y of these two points.

    That is the cosine between the proximal normal `point` - x and y - x, or 0 if it is less or undefined.
    """
    x, y = (instance.projected([task], start)[1] for start in (point, other))
    if min(np.linalg.norm(point - x), np.linalg.norm(y - x)) <= _SAME_POINT * np.linalg.norm(x):
        return 0.0
    return max(0.0, float(direction(point - x) @ direction(y - x)))


def normal_part(instance: Instance, point: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """The projection of `vector` on the outward cone spanned by the constraints active at `point`."""
    from scipy.optimize import nnls

    gradients = instance.model.jacobian(instance.X, point)
    if instance.regression:
        cone = np.vstack([gradients, -gradients])
    else:
        active = instance.y * instance.model(instance.X, point) < 1 + _ACTIVE
        cone = -(instance.y[:, None] * gradients)[active]
    return nnls(cone.T, vector)[0] @ cone if len(cone) else 0 * vector
