"""The convex problems of this package in cvxpy, as independent cross-checks.

They are good to about 1e-5 on well-scaled input, and can be silently wrong elsewhere: see `path`.
"""

from typing import Any

import numpy as np

from verify.learning.arithmetic import to_float
from verify.learning.errors import ConvergenceError, DataError
from verify.learning.exact import floats
from verify.learning.inputs import read_nonnegative, read_point, read_positive
from verify.learning.losses import EXPONENTIAL, LOGISTIC, read_loss
from verify.learning.margin import Margin
from verify.learning.models import LINEAR, SQUARED, Model, read_model
from verify.learning.samples import Samples, read_samples


def svm(X: Any, y: Any) -> Margin:
    """The hard-margin support vector machine with no bias."""
    theta = projection(LINEAR, X, y)
    length = np.linalg.norm(theta)
    return Margin(theta / length, 1 / length, None)


def path(X: Any, y: Any, loss: Any, radii: Any, *, weights: Any = None) -> np.ndarray:
    """The regularization path of the "exp" or "logistic" loss, one point a row.

    For the logistic loss, or on mixed data, it is wrong once radius times margin passes about 10.
    """
    import cvxpy as cp

    samples, loss = read_samples(X, y, weights), read_loss(loss)
    if loss not in (EXPONENTIAL, LOGISTIC):
        raise DataError(f"cvxpy has no baseline for the loss {loss.name!r}")
    direction, radius = cp.Variable(samples.X.shape[1]), cp.Parameter(nonneg=True)
    margins, shares = radius * (floats(samples.rows) @ direction), samples.float_shares
    objective = (
        cp.log_sum_exp(np.log(shares) - margins) if loss is EXPONENTIAL else shares @ cp.logistic(-margins)
    )
    problem = cp.Problem(cp.Minimize(objective), [cp.norm(direction) <= 1])
    points = []
    for radius.value in floats(read_nonnegative(radii, "radii")):
        _solve(problem)
        points.append(radius.value * direction.value)
    return np.array(points)


def projection(model: Any, X: Any, y: Any, point: Any = None, *, regression: bool = False) -> np.ndarray:
    """One step of Algorithm 2 for the linear model, or for the squared model in its convex form."""
    return _step(read_model(model), read_samples(X, y, regression=regression), point, None)


def regularized_step(
    model: Any, X: Any, y: Any, lam: Any, point: Any = None, *, regression: bool = False
) -> np.ndarray:
    """One step of Algorithm 1, likewise. It is accurate for `lam` down to about 1e-4."""
    lam = to_float(read_positive(lam, "lam"))
    return _step(read_model(model), read_samples(X, y, regression=regression), point, lam)


def _step(model: Model, samples: Samples, point: Any, lam: float | None) -> np.ndarray:
    """For the squared model the variable is s = θ², in which |θ - a|² is Σ s - 2|a|√s plus a constant."""
    import cvxpy as cp

    if model not in (LINEAR, SQUARED):
        raise DataError(f"a step of the {model.name} is not a convex problem")
    rows, targets = floats(samples.rows), floats(samples.targets)
    anchor = floats(read_point(point, "point", model.size(rows.shape[1])))
    variable = cp.Variable(len(anchor), nonneg=model is SQUARED)
    if model is LINEAR:
        outputs, objective = rows @ variable, cp.sum_squares(variable - anchor)
    else:
        outputs = np.hstack([rows, -rows]) @ variable
        objective = cp.sum(variable) - 2 * np.abs(anchor) @ cp.sqrt(variable)
    if lam is None:
        constraints = [outputs == targets if samples.regression else outputs >= targets]
    else:
        losses = cp.square(outputs - targets) if samples.regression else cp.logistic(-outputs)
        objective, constraints = objective + samples.float_shares @ losses / lam, []
    _solve(cp.Problem(cp.Minimize(objective), constraints))
    return (
        variable.value if model is LINEAR else np.where(anchor < 0, -1, 1) * np.sqrt(np.abs(variable.value))
    )


def _solve(problem: Any) -> None:
    import cvxpy as cp

    try:
        problem.solve(solver=cp.CLARABEL)
    except cp.SolverError as error:
        raise ConvergenceError(f"cvxpy failed: {error}") from None
    if problem.status != cp.OPTIMAL:
        raise ConvergenceError(f"cvxpy reports the status {problem.status!r}")
