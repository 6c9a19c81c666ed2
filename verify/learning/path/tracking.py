"""Following the path outwards from the origin, by Newton's method on the sphere, many radii at a time."""

from typing import Any, NamedTuple

import numpy as np

from verify.learning.arithmetic import FLOATS, norms
from verify.learning.errors import PrecisionError
from verify.learning.path.equations import Equations, State
from verify.learning.polyhedra import MAX_CONDITION

_ITERATIONS = 8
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
        points, tangent, iterations = _advance(equations, anchor, targets)
        previous = anchor.radius
        if len(points):
            anchor = _Anchor(targets[len(points) - 1], points[-1], tangent)
            found.extend(points[: len(wanted)])
        if len(found) == len(radii):
            return np.array(found)
        if len(points) < len(targets):
            reach = float(targets[len(points)] / previous) ** (1 if len(points) else 0.4) if previous else reach**0.5
        elif iterations < _ITERATIONS - 1:
            reach = min(reach ** (2 if iterations < 5 else 1.3), _LONGEST_REACH)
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
    """The leading points that converge, the tangent at the last of them, and the iterations used."""
    arithmetic = equations.arithmetic
    tolerance = 16 * arithmetic.epsilon if arithmetic is FLOATS else arithmetic.epsilon**0.5
    guess = anchor.point + (radii - anchor.radius)[:, None] * anchor.tangent
    points, tangent = on_sphere(equations, guess, radii), anchor.tangent
    done = 0
    for iteration in range(1, _ITERATIONS + 1):  # noqa: B007
        open_radii = radii[done:]
        state = equations.at(points[done:])
        try:
            steps, tangents, stiffness = newton_steps(equations, state, open_radii)
        except PrecisionError:
            break
        points[done:] = on_sphere(equations, points[done:] + steps, open_radii)
        lengths = norms(steps)
        bending = lengths * (stiffness + 1 / open_radii)  # the next step is about this much shorter
        settled = (bending * lengths <= tolerance * open_radii) & (bending < 0.1)
        settled &= (state.outer.force * state.points)[:, equations.rank :].sum(axis=1) > 0  # μ > 0
        if count := len(settled) if settled.all() else int(settled.argmin()):
            if arithmetic is FLOATS and not equations.cancellation(state)[:count].max() < MAX_CONDITION:
                raise PrecisionError("the gradient cancels too much for float64")
            done, tangent = done + count, tangents[count - 1]
        if done == len(radii):
            break
    return points[:done], tangent, iteration


def newton_steps(equations: Equations, state: State, radii: np.ndarray) -> tuple[np.ndarray, ...]:
    """Newton's steps along the sphere, the path's tangents, and the stiffness."""
    matrix, stiffness = equations.jacobian(state, radii)
    # Linearised in log μ, the tangent does not depend on how well the slopes are balanced yet.
    matrix[:, equations.rank : -1, -1] = state.outer.force[:, equations.rank :] / state.mu
    right = np.zeros((*matrix.shape[:2], 2), dtype=matrix.dtype)
    right[:, :-1, 0] = state.residual
    right[:, -1, 1] = 1
    solution = equations.arithmetic.solve(matrix, right)
    return solution[:, :-1, 0], solution[:, :-1, 1], stiffness


def on_sphere(equations: Equations, points: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """The points, rescaled to the radii."""
    return equations.arithmetic.mid(points * (radii / norms(points))[:, None])
