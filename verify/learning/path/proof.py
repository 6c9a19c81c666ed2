"""Refining approximate points of the path in Arb, and proving their error."""

import numpy as np
from flint import arb, ctx

from verify.learning.arithmetic import BALLS, FLOATS, norm_bound, norms, precision, widen
from verify.learning.digits import enclose_root
from verify.learning.errors import PrecisionError
from verify.learning.exact import floats
from verify.learning.path.equations import Equations, State
from verify.learning.path.newton import newton_steps

_BATCH_ENTRIES = 50_000
_MIN_GAIN = 100
_BITS_PER_PASS = 62  # a float64 Jacobian gains no more, so early passes need not run at full precision


def enclose_path(
    equations: Equations, coarse: Equations | None, guesses: np.ndarray, radii: np.ndarray, goal: arb
) -> np.ndarray:
    """Balls of radius at most `goal` (less, at radii below 1) around the minimisers on the spheres.

    `coarse` is the float64 twin of the equations. If given, its Jacobians serve for every refinement.
    """
    size = max(1, _BATCH_ENTRIES // (len(equations.outer.rows) + guesses.shape[1] ** 2))
    batches = [slice(start, start + size) for start in range(0, len(radii), size)]
    return np.vstack([_refine(equations, coarse, guesses[part], radii[part], goal) for part in batches])


def _refine(
    equations: Equations, coarse: Equations | None, guesses: np.ndarray, radii: np.ndarray, goal: arb
) -> np.ndarray:
    """Take Newton steps until each point is proved: with the float64 Jacobian for as long as that helps."""
    inverses = None if coarse is None else _float_inverses(coarse, guesses, floats(radii))
    goals = np.array([goal * radius.min(1) / guesses.shape[1] for radius in radii])
    points, result = BALLS.array(guesses), np.empty(guesses.shape, dtype=object)
    pending, previous, bits = np.arange(len(radii)), np.full(len(radii), np.inf), _BITS_PER_PASS
    while pending.size:
        bits += _BITS_PER_PASS
        with precision(ctx.prec if inverses is None else min(bits, ctx.prec)):
            state = equations.at(points * (radii[pending] / norms(points))[:, None])
        sizes = np.array([norm_bound(residual) for residual in state.residual])
        balls = _enclosures(equations, state, sizes, radii[pending], goals[pending])
        open_ = np.array([ball is None for ball in balls])
        for index, ball in zip(pending, balls, strict=True):
            result[index] = ball
        gain = 2 if inverses is None else _MIN_GAIN
        if not (sizes * gain < previous)[open_].all():
            if inverses is None:
                raise PrecisionError("Newton's method stalled on the path")
            inverses = None
        if inverses is None:
            steps = newton_steps(equations, state, radii[pending])[0][open_]
        else:
            scaled = floats(state.residual[open_] / sizes[open_, None])
            steps = np.einsum("kij,kj->ki", inverses[pending[open_]], scaled) * sizes[open_, None]
        points, pending, previous = BALLS.mid(state.points[open_] + steps), pending[open_], sizes[open_]
    return result


def _float_inverses(coarse: Equations, points: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """For each point, the matrix that takes a residual to its Newton step."""
    size = max(1, _BATCH_ENTRIES // coarse.outer.rows.size)
    parts = [slice(start, start + size) for start in range(0, len(radii), size)]
    matrices = np.vstack([coarse.jacobian(coarse.at(points[part]), radii[part])[0] for part in parts])
    return FLOATS.solve(matrices, np.eye(matrices.shape[1]))[:, :-1, :-1]


def _enclosures(
    equations: Equations, state: State, sizes: np.ndarray, radii: np.ndarray, goals: np.ndarray
) -> list[np.ndarray | None]:
    """For each point on its sphere, balls around the minimiser, or None while it is too far off.

    For convex R, |v| = B and μ > 0, the minimiser w over the ball has |v - w| <= 2|∇R(v) + μv|/μ: with
    D = v - w, monotonicity and optimality give <∇R(v), D> >= 0, and <v, D> >= |D|²/2. On mixed data μ is
    too small for that, and the interval Newton test finds a solution of the optimality conditions instead.
    """
    bounds = 2 * sizes / state.mu[:, 0]
    found: list[np.ndarray | None] = []
    for point, mu, bound, radius, goal in zip(state.points, state.mu, bounds, radii, goals, strict=True):
        if not (mu[0] > 0 and bound <= goal):
            found.append(None)
        elif equations.inner is None:
            found.append(widen(point, bound))
        else:
            found.append(_mixed_enclosure(equations, BALLS.mid(point), radius, goal))
    return found


def _mixed_enclosure(equations: Equations, point: np.ndarray, radius: arb, goal: arb) -> np.ndarray | None:
    rough = equations.at(point[None])
    mu = BALLS.mid(rough.mu)
    residual = np.append(
        -equations.at(point[None], rough, mu).residual, (point @ point / radius - radius) / 2
    )
    # The box shrinks as the precision grows, so that it comes to miss a nearby kink of the loss.
    width = goal.min(mu[0, 0] / 2).min(BALLS.epsilon.sqrt() * radius).lower()

    def jacobian(box: np.ndarray) -> np.ndarray:
        state = equations.at(box[None, :-1], rough, box[None, -1:])
        return equations.jacobian(state, np.array([radius]))[0][0]

    try:
        root = enclose_root(np.append(point, mu), residual, jacobian, width)
    except PrecisionError:
        return None
    return root[:-1] if root[-1] > 0 else None
