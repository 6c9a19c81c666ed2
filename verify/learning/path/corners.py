"""Past a corner of the path, where plain Newton steps fail: Newton's method with a line search."""

import numpy as np

from verify.learning.arithmetic import norms
from verify.learning.path.budget import TrialBudget
from verify.learning.path.equations import Equations, State
from verify.learning.path.newton import correct, newton_steps, on_sphere

_SEARCHES = 100  # and one for each bit, since a tiny coordinate may only double in each
_FAILED_CORRECTION = 20  # trials that it takes about as long as
_LONGEST_STEP = 0.25  # of the radius: where the loss is linear, Newton's step can be far longer


def descend(
    equations: Equations, guess: np.ndarray, radius: np.ndarray, budget: TrialBudget
) -> np.ndarray | None:
    """The minimiser and its tangent from a poor guess, as two rows. It is slow, but gets past kinks."""
    point = on_sphere(equations, guess, radius)
    for _ in range(_SEARCHES + equations.arithmetic.bits):
        state = equations.at(point)
        step = newton_steps(equations, state, radius)[0]
        step = equations.arithmetic.mid(step / max(1, norms(step[0]) / (_LONGEST_STEP * radius[0])))
        point, whole = _line_search(equations, state, step, radius, budget)
        if whole:
            points, tangent, _ = correct(equations, point, radius)
            if len(points):
                return np.array([points[0], tangent])
            budget.spend(equations.arithmetic, _FAILED_CORRECTION)
    return None


def _line_search(
    equations: Equations, state: State, step: np.ndarray, radius: np.ndarray, budget: TrialBudget
) -> tuple[np.ndarray, bool]:
    """Bisect along the step until the risk is nearly level, and say whether the whole step was taken."""

    def descent(at: State) -> float:
        budget.spend(equations.arithmetic)
        along = step - at.points * (step * at.points).sum() / (radius * radius)
        return equations.arithmetic.mid((equations.on_one_scale(at) * along).sum())

    initial, low, high = descent(state), 0 * step, step
    trial = step
    for _ in range(equations.arithmetic.bits):
        point = on_sphere(equations, state.points + trial, radius)
        slope = descent(equations.at(point, state))
        if slope >= -initial / 10 and (trial is step or slope <= initial / 10):
            break
        low, high = (trial, high) if slope > 0 else (low, trial)
        trial = (low + high) / 2
    return point, trial is step
