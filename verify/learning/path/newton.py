"""Newton's method on the spheres, for many radii at once."""

import numpy as np

from verify.learning.arithmetic import FLOATS, inner, norms
from verify.learning.errors import PrecisionError
from verify.learning.path.equations import Equations, State

_ITERATIONS = 60
_SLOWEST_RATE = 0.8


def correct(
    equations: Equations, guesses: np.ndarray, radii: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    """The leading points that converge, the tangent at the last of them, and how many steps were rough."""
    arithmetic = equations.arithmetic
    tolerance = 16 * arithmetic.epsilon if arithmetic is FLOATS else arithmetic.epsilon**0.5
    points, tangent = on_sphere(equations, guesses, radii), 0 * guesses[0]
    done, end, effort, previous = 0, len(radii), 0, radii
    for iteration in range(_ITERATIONS):
        state = equations.at(points[done:end])
        try:
            steps, tangents, stiffness, lag = newton_steps(equations, state, radii[done:end])
        except PrecisionError:
            break
        points[done:end] = on_sphere(equations, state.points + steps, radii[done:end])
        lengths = norms(steps)
        bending = lengths * (stiffness + 1 / radii[done:end])  # the next step is about this much shorter
        if equations.rank:  # μ is read off the part outside S, which must therefore have settled by itself
            bending += norms(steps[:, equations.rank :]) / norms(state.points[:, equations.rank :])
        effort += not bending[-1] < 0.03
        settled = _leading(((bending + lag) * lengths <= tolerance * radii[done:end]) & (bending < 0.1))
        if settled:
            settled = _trusted(equations, state, radii[done:end], settled)
            tangent = tangents[settled - 1] if settled else tangent
        lengths, done = lengths[settled:], done + settled
        if iteration >= 2:
            end = done + _leading(lengths < _SLOWEST_RATE * previous[settled:])
        if done == end:
            break
        previous = lengths[: end - done]
    return points[:done], tangent, effort


def _leading(flags: np.ndarray) -> int:
    """How many flags are set before the first that is not."""
    return [*flags.tolist(), False].index(False)


def _trusted(equations: Equations, state: State, radii: np.ndarray, count: int) -> int:
    """How many of the first stationary points have μ > 0, and so are minimisers over their balls."""
    if equations.arithmetic is FLOATS and not (
        equations.cancellation(state)[:count].max() < equations.condition
        or equations.sensitivity(state, radii)[:count].max() < equations.condition
    ):
        raise PrecisionError("the gradient cancels too much for float64")
    part = np.s_[:count, equations.rank :]
    return _leading(inner(state.outer.force[part], state.points[part]) > 0)


def newton_steps(equations: Equations, state: State, radii: np.ndarray) -> tuple[np.ndarray, ...]:
    """Newton's steps along the sphere, the path's tangents, the stiffness, and the relative change of μ.

    Near the path, the equations are linearised in log μ: the tangent then does not depend on how well the
    slopes are balanced yet, and stays good enough to predict a radius 10,000 times larger.
    """
    matrix, stiffness = equations.jacobian(state, radii)
    column, pulled = matrix[:, equations.rank : -1, -1], state.outer.force[:, equations.rank :] / state.mu
    np.copyto(column, pulled, where=(inner(column, pulled) > 0.9 * inner(column, column))[:, None])
    right = np.zeros((*matrix.shape[:2], 2), dtype=matrix.dtype)
    right[:, :-1, 0] = state.residual
    right[:, -1, 1] = 1
    solution = equations.arithmetic.solve(matrix, right)
    return solution[:, :-1, 0], solution[:, :-1, 1], stiffness, np.abs(solution[:, -1, 0] / state.mu[:, 0])


def on_sphere(equations: Equations, points: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """The points, rescaled to the radii."""
    return equations.arithmetic.mid(points * (radii / norms(points))[:, None])
