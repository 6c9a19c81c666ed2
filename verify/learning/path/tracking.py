"""Following the path outwards from the origin, many radii at a time."""

from typing import Any, NamedTuple

import numpy as np

from verify.learning.arithmetic import FLOATS, norms
from verify.learning.errors import PrecisionError
from verify.learning.path.budget import TrialBudget
from verify.learning.path.corners import descend
from verify.learning.path.equations import Equations
from verify.learning.path.newton import correct

_BATCH_ENTRIES = 30_000
_FIRST_REACH = 8.0
_SHORTEST_REACH = 1.05
_LONGEST_REACH = 1e4


class _Anchor(NamedTuple):
    """The last point found, the derivative of the path there, and how that has been turning."""

    radius: Any
    point: np.ndarray
    tangent: np.ndarray
    turn: np.ndarray

    def predict(self, radii: np.ndarray) -> np.ndarray:
        """Far out, the path is a line plus a multiple of 1/radius."""
        ahead = (radii - self.radius)[:, None]
        return self.point + ahead * (self.tangent + ahead / radii[:, None] * self.turn)

    def moved_to(self, radius: Any, point: np.ndarray, tangent: np.ndarray) -> "_Anchor":
        if not (self.radius > 0 and 1.05 * self.radius < radius < 4 * self.radius):
            return _Anchor(radius, point, tangent, 0 * tangent)
        return _Anchor(radius, point, tangent, (tangent - self.tangent) / ((radius / self.radius) ** 2 - 1))


def track(equations: Equations, radii: np.ndarray, budget: TrialBudget | None = None) -> np.ndarray:
    """Approximate minimisers on the spheres of these positive, increasing radii.

    Each attempt predicts the radii within `reach` of the anchor, and keeps the leading ones that converge.
    The reach shrinks after a failure and grows after an easy success. At a corner of the path it would
    shrink without end, so with a `budget` a line search then leaps past it.
    """
    anchor, arithmetic = _origin(equations), equations.arithmetic
    batch = max(1, _BATCH_ENTRIES // equations.outer.rows.size) if arithmetic is FLOATS else 1
    unit = 1 / max(group.lengths.max() for group in (equations.outer, equations.inner) if group)
    found: list[np.ndarray] = []
    reach = _FIRST_REACH
    while len(found) < len(radii):
        limit = reach * anchor.radius if anchor.radius > 0 else unit * (reach - 1)
        wanted = radii[len(found) : len(found) + batch]
        wanted = wanted[wanted <= limit]
        targets = wanted if wanted.size else arithmetic.mid(np.array([limit]))
        points, tangent, effort = correct(equations, anchor.predict(targets), targets)
        if len(points) < len(targets):
            failed = float(targets[len(points)] / anchor.radius) if anchor.radius > 0 else reach
            reach = failed if len(points) else failed**0.4
            equations = equations.watched(anchor.point)
        else:
            growth = 2 if effort < 3 else 1.3 if effort < 5 else 1.1
            reach = min(max(reach**growth, _SHORTEST_REACH), _LONGEST_REACH)
        if len(points):
            anchor = anchor.moved_to(targets[len(points) - 1], points[-1], tangent)
            found.extend(points[: len(wanted)])
        elif reach < _SHORTEST_REACH:
            if budget is None:
                raise PrecisionError("the path has a corner, or ends at an attained infimum")
            anchor, reach = _leap(equations, anchor, radii[len(found)], unit, budget), _FIRST_REACH
            if anchor.radius == radii[len(found)]:
                found.append(anchor.point)
    return np.array(found)


def _leap(equations: Equations, anchor: _Anchor, wanted: Any, unit: Any, budget: TrialBudget) -> _Anchor:
    """An anchor beyond a corner, or at the wanted radius if that comes first."""
    farthest = _FIRST_REACH * (anchor.radius if anchor.radius > 0 else unit)
    radius = equations.arithmetic.mid(np.array([min(wanted, farthest)]))
    result = descend(equations, anchor.predict(radius), radius, budget)
    if result is None:
        raise PrecisionError(f"the path could not be followed beyond radius {float(anchor.radius):.6g}")
    return _Anchor(radius[0], result[0], result[1], 0 * result[1])


def _origin(equations: Equations) -> _Anchor:
    """At the origin every sample has the same slope, and the path leaves along the mean row."""
    direction = equations.outer.shares @ equations.outer.rows
    if equations.inner is not None:
        direction[: equations.rank] += equations.inner.shares @ equations.inner.rows
    direction = equations.arithmetic.mid(direction)
    if not norms(direction) > 0:
        raise PrecisionError("the gradient vanishes at the origin")
    return _Anchor(0, 0 * direction, direction / norms(direction), 0 * direction)
