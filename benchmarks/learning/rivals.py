"""The same problems in general solvers, each set up as well as we know how: gradients, warm starts, logs."""

import contextlib
from collections.abc import Callable

import cvxpy as cp
import mpmath
import numpy as np
from scipy import optimize, sparse
from scipy.special import expit


def _log_risk(rows: np.ndarray, point: np.ndarray, loss: str) -> tuple[float, np.ndarray]:
    """The logarithm of the summed loss and its gradient, with no underflow."""
    margins = rows @ point
    if loss == "exp":
        logs, rates = -margins, 1.0
    else:
        near = np.minimum(margins, 36.0)
        values = np.logaddexp(0, -near)
        logs, rates = np.log(values) + near - margins, expit(-near) / values
    top = logs.max()
    weights = np.exp(logs - top)
    total = weights.sum()
    return top + np.log(total), -((weights * rates) @ rows) / total


def slsqp_path(rows: np.ndarray, loss: str, radii: np.ndarray) -> np.ndarray:
    """SLSQP on the log risk over directions, each radius started from the last."""
    ball = {"type": "ineq", "fun": lambda u: 1 - u @ u, "jac": lambda u: -2 * u}
    direction, points = np.zeros(rows.shape[1]), []
    for radius in radii:

        def objective(u: np.ndarray, radius: float = radius) -> tuple[float, np.ndarray]:
            value, gradient = _log_risk(rows, radius * u, loss)
            return value / radius, gradient

        options = {"ftol": 1e-15, "maxiter": 1000}
        direction = optimize.minimize(
            objective, direction, jac=True, method="SLSQP", constraints=ball, options=options
        ).x
        points.append(radius * direction)
    return np.array(points)


def cvxpy_path(rows: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """The log risk of the exponential loss, compiled once. A failed solve counts with whatever it left."""
    direction, radius = cp.Variable(rows.shape[1], value=np.zeros(rows.shape[1])), cp.Parameter(nonneg=True)
    problem = cp.Problem(cp.Minimize(cp.log_sum_exp(-radius * (rows @ direction))), [cp.norm(direction) <= 1])
    points = []
    for radius.value in radii:
        with contextlib.suppress(cp.SolverError):
            problem.solve(solver=cp.CLARABEL)
        points.append(radius.value * direction.value)
    return np.array(points)


def findroot_path(rows: np.ndarray, starts: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """`mpmath.findroot` at 50 digits for the exponential loss, with the Jacobian, from float64 answers."""
    with mpmath.workdps(50):
        exact = [[mpmath.mpf(entry) for entry in row] for row in rows]
        return np.array([_findroot_point(exact, *pair) for pair in zip(starts, radii, strict=True)])


def _findroot_point(rows: list[list], start: np.ndarray, radius: float) -> list:
    columns, size = list(zip(*rows, strict=True)), len(start)
    shift = min(mpmath.fdot(row, start) for row in rows)

    def weights(point: tuple) -> list:
        return [mpmath.exp(shift - mpmath.fdot(row, point)) for row in rows]

    def equations(*unknowns: mpmath.mpf) -> list:
        point, mu, pulls = unknowns[:-1], unknowns[-1], weights(unknowns[:-1])
        balance = [
            mu * entry - mpmath.fdot(pulls, column) for entry, column in zip(point, columns, strict=True)
        ]
        return [*balance, (mpmath.fdot(point, point) / radius - radius) / 2]

    def jacobian(*unknowns: mpmath.mpf) -> mpmath.matrix:
        pulls, matrix = weights(unknowns[:-1]), mpmath.eye(size + 1) * unknowns[-1]
        matrix[size, size] = 0
        for j, column in enumerate(columns):
            weighted = [pull * entry for pull, entry in zip(pulls, column, strict=True)]
            for k in range(j + 1):
                matrix[j, k] = matrix[k, j] = matrix[j, k] + mpmath.fdot(weighted, columns[k])
            matrix[j, size], matrix[size, j] = unknowns[j], unknowns[j] / radius
        return matrix

    pulls = weights(tuple(start))
    mu = mpmath.norm([mpmath.fdot(pulls, column) for column in columns]) / radius
    return list(mpmath.findroot(equations, [*start, mu], J=jacobian, tol=1e-50, verify=False))[:-1]


def cone_projector(x: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """The squared model's projection as a cone program in θ², compiled once."""
    squares, anchor = cp.Variable(2 * len(x), nonneg=True), cp.Parameter(2 * len(x), nonneg=True)
    problem = cp.Problem(
        cp.Minimize(cp.sum(squares) - 2 * anchor @ cp.sqrt(squares)), [np.append(x, -x) @ squares >= 1]
    )

    def project(point: np.ndarray) -> np.ndarray:
        anchor.value = np.abs(point)
        problem.solve(solver=cp.CLARABEL)
        return np.sign(point) * np.sqrt(np.abs(squares.value))

    project(np.ones(2 * len(x)))
    return project


def multistart_projection(x: np.ndarray, point: np.ndarray) -> np.ndarray:
    """The same by SLSQP from ten starts."""
    weights, rng = np.append(x, -x), np.random.default_rng(0)
    quadric = {"type": "ineq", "fun": lambda t: weights @ t**2 - 1, "jac": lambda t: 2 * weights * t}
    results = [
        optimize.minimize(
            lambda t: ((t - point) @ (t - point), 2 * (t - point)),
            point + rng.standard_normal(len(point)),
            jac=True,
            method="SLSQP",
            constraints=quadric,
            options={"ftol": 1e-13},
        )
        for _ in range(10)
    ]
    return min(results, key=lambda result: (weights @ result.x**2 < 1 - 1e-8, result.fun)).x


def cvxpy_projections(tasks: list[np.ndarray], order: list[int]) -> np.ndarray:
    """Polyhedral projections, with one parametrised problem a task."""
    point, anchor = cp.Variable(tasks[0].shape[1]), cp.Parameter(tasks[0].shape[1])
    problems = [
        cp.Problem(cp.Minimize(cp.sum_squares(point - anchor)), [rows @ point >= 1]) for rows in tasks
    ]
    points = [np.zeros(tasks[0].shape[1])]
    for index in order:
        anchor.value = points[-1]
        problems[index].solve(solver=cp.CLARABEL)
        points.append(point.value)
    return np.array(points)


def nnls_projections(tasks: list[np.ndarray], order: list[int]) -> np.ndarray:
    """The same in least-distance form. Feasible points are skipped."""
    points = [np.zeros(tasks[0].shape[1])]
    target = np.append(points[0], 1)
    for index in order:
        point, shortfalls = points[-1], 1 - tasks[index] @ points[-1]
        if shortfalls.max() > 1e-14:
            system = np.vstack([tasks[index].T, shortfalls])
            residual = system @ optimize.nnls(system, target)[0] - target
            point = point - residual[:-1] / residual[-1]
        points.append(point)
    return np.array(points)


def lbfgs_continual(tasks: list[np.ndarray], order: list[int], log_lambda: float) -> np.ndarray:
    """Algorithm 1 by L-BFGS on the logarithm of its objective."""
    points = [np.zeros(tasks[0].shape[1])]
    for index in order:

        def objective(point: np.ndarray, rows: np.ndarray = tasks[index]) -> tuple[float, np.ndarray]:
            value, gradient = _log_risk(rows, point, "logistic")
            value -= np.log(len(rows)) + log_lambda
            move = point - points[-1]
            total = np.logaddexp(value, np.log(move @ move + 1e-300))
            return total, np.exp(value - total) * gradient + 2 * move * np.exp(-total)

        options = {"ftol": 1e-16, "gtol": 1e-12, "maxiter": 10_000}
        points.append(
            optimize.minimize(objective, points[-1], jac=True, method="L-BFGS-B", options=options).x
        )
    return np.array(points)


def lp_split(rows: np.ndarray) -> np.ndarray:
    """Which rows are inseparable, by one HiGHS program: the widest support of a vanishing combination."""
    n, columns = len(rows), sparse.csc_array(rows.T.astype(float))
    result = optimize.linprog(
        np.append(-np.ones(n), np.zeros(n)),
        A_eq=sparse.hstack([columns, columns]),
        b_eq=np.zeros(rows.shape[1]),
        bounds=[(0, 1)] * n + [(0, None)] * n,
    )
    return result.x[:n] > 0.5
