"""The constants of local convergence theorems, measured around an instance's solution in float64."""

from typing import NamedTuple

import numpy as np

from verify.learning.errors import DataError
from verify.learning.task_families import Instance, direction

_DIFFERENCE = 1e-5
_PROBES = 8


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


def least_singular_value(instance: Instance) -> float:
    """The least |Jᵀλ| over unit vectors λ, for the Jacobian J of all outputs at the solution."""
    jacobian = instance.model.jacobian(instance.X, instance.solution)
    if len(jacobian) > jacobian.shape[1]:
        return 0.0
    return float(np.linalg.svd(jacobian, compute_uv=False)[-1])


def regularity_ratio(instance: Instance, point: np.ndarray) -> float:
    """d(θ, C*) / max d(θ, C_m): the least κ with which the sets are linearly regular at this point."""
    farthest = max(instance.distance(point, task) for task in range(len(instance.tasks)))
    return instance.distance(point) / farthest if farthest else 0.0


def normal_residual(instance: Instance, task: int, point: np.ndarray) -> float:
    """The sine of the angle between a projection's move and the cone of its active constraints' gradients.

    It is 0 when the multiplier rule holds at the projection of `point` on this task's feasible set.
    """
    from scipy.optimize import nnls

    (X, y), nearest = instance.tasks[task], instance.projected([task], point)[1]
    if np.array_equal(nearest, point):
        raise DataError("the point is feasible, so its projection has no normal")
    gradients = instance.model.jacobian(X, nearest)
    if instance.regression:
        cone = np.vstack([gradients, -gradients])
    else:
        cone = (y[:, None] * gradients)[np.isclose(y * instance.model(X, nearest), 1)]
    return float(nnls(cone.T, direction(nearest - point))[1])
