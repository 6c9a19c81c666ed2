"""Following the path outwards from the origin, by Newton's method on the sphere, many radii at a time."""

from typing import Any, NamedTuple

import numpy as np

from verify.learning.arithmetic import FLOATS, norms
from verify.learning.errors import PrecisionError
from verify.learning.path.equations import Equations, State
from verify.learning.polyhedra import MAX_CONDITION

_ITERATIONS = 60
_SLOWEST_RATE = 0.8
_BATCH_ENTRIES = 30_000
_FIRST_REACH = 8.0
_SHORTEST_REACH = 1 + 1e-9
_LONGEST_REACH = 1e4
_MAX_ATTEMPTS = 1000


class _Anchor(NamedTuple):
    """The last point found, and the derivative of the path there."""

    radius: Any
    point: np.ndarray
    tangent: np.ndarray


def track(equations: Equations, radii: np.ndarray) -> np.ndarray:
    """Approximate minimisers on the spheres of these positive, increasing radii.

    Each attempt predicts the radii within `reach` of the anchor along its tangent, and keeps the leading
    ones that converge. The reach shrinks after a failure and grows after an easy success.
    """
    anchor = _origin(equations)
    batch = max(1, _BATCH_ENTRIES // equations.outer.rows.size) if equations.arithmetic is FLOATS else 1
    first_radius = 1 / max(group.lengths.max() for group in (equations.outer, equations.inner) if group)
    found: list[np.ndarray] = []
    reach = _FIRST_REACH
    for _ in range(_MAX_ATTEMPTS + len(radii)):
        limit = reach * anchor.radius if anchor.radius > 0 else first_radius * (reach - 1)
        wanted = radii[len(found) : len(found) + batch]
        wanted = wanted[wanted <= limit]
        targets = wanted if wanted.size else equations.arithmetic.mid(np.array([limit]))
        points, tangent, effort = _advance(equations, anchor, targets)
        previous = anchor.radius
        if len(points):
            anchor = _Anchor(targets[len(points) - 1], points[-1], tangent)
            found.extend(points[: len(wanted)])
        if len(found) == len(radii):
            return np.array(found)
        if len(points) < len(targets):
            reach = (
                float(targets[len(points)] / previous) ** (1 if len(points) else 0.4)
                if previous
                else reach**0.5
            )
        elif effort < 5:
            reach = min(reach ** (2 if effort < 3 else 1.3), _LONGEST_REACH)
        if reach < _SHORTEST_REACH:
            break
    raise PrecisionError(f"the path could not be followed beyond radius {float(anchor.radius):.6g}")


def _origin(equations: Equations) -> _Anchor:
    """At the origin every sample has the same slope, and the path leaves along the mean row."""
    direction = np.exp(equations.outer.log_shares) @ equations.outer.rows
    if equations.inner is not None:
        direction[: equations.rank] += np.exp(equations.inner.log_shares) @ equations.inner.rows
    direction = equations.arithmetic.mid(direction)
    if not norms(direction) > 0:
        raise PrecisionError("the gradient vanishes at the origin")
    return _Anchor(0, 0 * direction, direction / norms(direction))


def _advance(equations: Equations, anchor: _Anchor, radii: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """The leading points that converge, the tangent at the last of them, and how many steps were rough."""
    arithmetic = equations.arithmetic
    tolerance = 16 * arithmetic.epsilon if arithmetic is FLOATS else arithmetic.epsilon**0.5
    guess = anchor.point + (radii - anchor.radius)[:, None] * anchor.tangent
    points, tangent = on_sphere(equations, guess, radii), anchor.tangent
    done, end, effort, previous = 0, len(radii), 0, radii
    for iteration in range(_ITERATIONS):
        state = equations.at(points[done:end])
        try:
            steps, tangents, stiffness = newton_steps(equations, state, radii[done:end])
        except PrecisionError:
            break
        points[done:end] = on_sphere(equations, state.points + steps, radii[done:end])
        lengths = norms(steps)
        bending = lengths * (stiffness + 1 / radii[done:end])  # the next step is about this much shorter
        effort += not bending[-1] < 0.03
        settled = _leading((bending * lengths <= tolerance * radii[done:end]) & (bending < 0.1))
        if settled:
            settled = _trusted(equations, state, settled)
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
    return len(flags) if flags.all() else int(flags.argmin())


def _trusted(equations: Equations, state: State, count: int) -> int:
    """How many of the first stationary points have μ > 0, and so are minimisers over their balls."""
    if equations.arithmetic is FLOATS and not equations.cancellation(state)[:count].max() < MAX_CONDITION:
        raise PrecisionError("the gradient cancels too much for float64")
    return _leading((state.outer.force * state.points)[:count, equations.rank :].sum(axis=1) > 0)


def newton_steps(equations: Equations, state: State, radii: np.ndarray) -> tuple[np.ndarray, ...]:
    """Newton's steps along the sphere, the path's tangents, and the stiffness.

    Near the path, the equations are linearised in log μ: the tangent then does not depend on how well the
    slopes are balanced yet, and stays good enough to predict a radius 10,000 times larger.
    """
    matrix, stiffness = equations.jacobian(state, radii)
    column, pulled = matrix[:, equations.rank : -1, -1], state.outer.force[:, equations.rank :] / state.mu
    np.copyto(
        column, pulled, where=((column * pulled).sum(axis=1) > 0.9 * (column * column).sum(axis=1))[:, None]
    )
    right = np.zeros((*matrix.shape[:2], 2), dtype=matrix.dtype)
    right[:, :-1, 0] = state.residual
    right[:, -1, 1] = 1
    solution = equations.arithmetic.solve(matrix, right)
    return solution[:, :-1, 0], solution[:, :-1, 1], stiffness


def on_sphere(equations: Equations, points: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """The points, rescaled to the radii."""
    return equations.arithmetic.mid(points * (radii / norms(points))[:, None])
