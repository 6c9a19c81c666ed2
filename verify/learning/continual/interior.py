"""A step of the squared model on any number of samples, by a primal-dual interior-point method.

In the squares s = θ² the step is a convex problem. With D = 1 - Q'μ its optimality conditions are
D θ = a and Q s = target(μ) + slack, where s = θ² + r, and r >= 0 is mass on coordinates with D = 0.
"""

from typing import Any, NamedTuple

import numpy as np

from verify.learning.arithmetic import FLOATS, Arithmetic
from verify.learning.continual.responses import Response
from verify.learning.errors import PrecisionError

_PATIENCE = 40


class Iterate(NamedTuple):
    """The unknowns. All stay positive, except the multipliers of two-sided samples, whose slack is 0."""

    theta: np.ndarray
    mass: np.ndarray
    denominators: np.ndarray
    mu: np.ndarray
    slack: np.ndarray


class InteriorPoint:
    """The problem for the output matrix Q, a response, and a nonnegative anchor a."""

    def __init__(
        self, matrix: np.ndarray, response: Response, anchor: np.ndarray, arithmetic: Arithmetic
    ) -> None:
        self.matrix, self.response, self.anchor, self.arithmetic = matrix, response, anchor, arithmetic
        self._sizes = np.abs(arithmetic.mid(matrix))
        self._moving = anchor != 0
        reach = self._sizes.max(axis=1)
        self._reach = np.where(reach > 0, reach, reach.max())
        self._first = self._start()
        self._unit = self._first.mass[0]

    def solve(self) -> tuple[np.ndarray, np.ndarray]:
        """The magnitudes of a minimiser, and its multipliers."""
        epsilon = self.arithmetic.epsilon
        now, pace = self._first, 0.2
        best, lowest, waited, size = now, np.inf, 0, 0
        while waited < _PATIENCE:
            step, error = self._newton(now, pace)
            if error <= epsilon:
                return self._magnitudes(now), now.mu
            size, last_size = (
                np.abs(now.mu).max(),
                size,
            )  # on a task that cannot be fitted, μ has to grow to 1/λ
            waited = (
                0
                if error < lowest * 0.9 or size > 2 * last_size
                else waited + (1 if error > 1000 * epsilon else _PATIENCE // 4)
            )
            if error < lowest:
                best, lowest = now, error
            length = self._length(now, step, min(0.01, pace))
            now = Iterate(
                *(self.arithmetic.mid(old + length * new) for old, new in zip(now, step, strict=True))
            )
            now = self._absorb(now)
            pace = min(0.5, max((1 - length) ** 2, min(0.1, error**0.5), epsilon**0.25))
        if lowest <= 1000 * epsilon:
            return self._magnitudes(best), best.mu
        raise PrecisionError("the interior-point method did not converge")

    def _start(self) -> Iterate:
        mid, mu = self.arithmetic.mid, self.arithmetic.array(self.response.initial())
        mu = mid(mu / max(1, 2 * mid(mu @ self._sizes).max()))
        targets, softness = self.response.target(mu)
        size = mid((np.abs(targets) + softness * mu) / self._reach).max() + self.anchor @ self.anchor
        slack = 0 * mu + (2 * size * self._reach if self.response.one_sided else 0)
        return Iterate(self.anchor, mid(0 * self.anchor + size), mid(1 - mu @ self.matrix), mu, mid(slack))

    def _absorb(self, now: Iterate) -> Iterate:
        """Let each large slack take up its sample's misfit, which a curved target renews at every step."""
        if not self.response.one_sided:
            return now
        surplus = self.matrix @ (now.theta * now.theta + now.mass) - self.response.target(now.mu)[0]
        surplus = self.arithmetic.mid(surplus)
        return now._replace(slack=np.where(np.abs(surplus - now.slack) < now.slack / 2, surplus, now.slack))

    def _newton(self, now: Iterate, pace: Any) -> tuple[Iterate, Any]:
        """The Newton step towards complementarity `pace` times smaller, and the relative error at `now`."""
        theta, mass, denominators, mu, slack = now
        mid, matrix, one_sided = self.arithmetic.mid, self.matrix, self.response.one_sided
        squares = theta * theta + mass
        targets, softness = self.response.target(mu)
        misfit = targets + slack - matrix @ squares
        drift = self.anchor / denominators - theta
        lag = mid(1 - mu @ matrix - denominators)
        lag = np.where(
            np.abs(lag) > mid(4 * self.arithmetic.epsilon * (1 + np.abs(mu) @ self._sizes)), lag, 0
        )
        gap = (mass @ denominators + mu @ slack) / (len(mass) + one_sided * len(mu))
        scale = squares.sum()
        infeasibility = max(
            mid(
                np.abs(misfit)
                / (
                    self._sizes @ squares
                    + np.abs(targets)
                    + softness * np.abs(mu)
                    + self._reach * scale / 10_000
                )
            ).max(),
            mid(np.abs(drift) / np.where(self._moving, np.sqrt(squares), 1)).max(),
            np.abs(lag).max(),
        )
        error = max(infeasibility, mid((gap / scale) ** (0.5 if self.arithmetic is FLOATS else 1)))
        barrier = gap * pace
        free = 2 * theta * drift + barrier / denominators - mass
        right = misfit + (barrier / mu - slack if one_sided else 0) - matrix @ free
        compliance = (2 * theta * theta + mass) / denominators
        step_mu, step_squares = self._solve(
            compliance, softness + (slack / mu if one_sided else 0), right, lag
        )
        shrink = step_squares / (2 * theta * theta + mass)  # the relative fall of each denominator
        step_slack = barrier / mu - slack - slack * step_mu / mu if one_sided else slack
        step_mass = barrier / denominators - mass + mass * shrink
        return Iterate(drift + theta * shrink, step_mass, -denominators * shrink, step_mu, step_slack), error

    def _solve(
        self, compliance: np.ndarray, softness: np.ndarray, right: np.ndarray, lag: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """Δμ and Δs with Q Δs + softness Δμ = right and Δs = compliance (Q'Δμ - lag).

        Both diagonals spread over many orders of magnitude, so the system is solved whole, with pivoting,
        after eliminating only those samples that are clearly slack.
        """
        arithmetic, matrix, size = self.arithmetic, self.matrix, len(compliance)
        weak = np.argsort(arithmetic.mid(softness))[2 * size :]
        weak = weak[softness[weak] > 0]
        firm = np.setdiff1d(np.arange(len(right)), weak) if weak.size else np.arange(len(right))
        damping = arithmetic.epsilon * 16
        scaled = matrix[weak].T / softness[weak]
        unit = self._sizes.max() ** 2 * self._unit
        system = np.block(
            [
                [np.diag(-1 / compliance - damping / self._unit) - scaled @ matrix[weak], matrix[firm].T],
                [matrix[firm], np.diag(softness[firm] + damping * unit)],
            ]
        )
        solution = arithmetic.solve(system, np.append(lag - scaled @ right[weak], right[firm])[:, None])[:, 0]
        step_mu = 0 * right
        step_mu[firm] = solution[size:]
        step_mu[weak] = (right[weak] - matrix[weak] @ solution[:size]) / softness[weak]
        return step_mu, solution[:size]

    def _length(self, now: Iterate, step: Iterate, keep: Any) -> Any:
        """The longest step, up to 1, that leaves each positive unknown the fraction `keep` of itself."""
        falls = [-step.mass / now.mass, -step.denominators / now.denominators]
        falls.append(-step.theta[self._moving] / now.theta[self._moving])
        if self.response.one_sided:
            falls += [-step.mu / now.mu, -step.slack / now.slack]
        if (room := self.response.room(now.mu)) is not None:
            falls.append(step.mu / room)
        fastest = self.arithmetic.mid(np.concatenate(falls)).max()
        return self.arithmetic.mid((1 - keep) / fastest) if fastest > 1 - keep else 1

    def _magnitudes(self, now: Iterate) -> np.ndarray:
        """Mass counts only on coordinates whose denominator has vanished; elsewhere it is the barrier's."""
        squares = now.theta * now.theta + now.mass
        floor = 1e-13 if self.arithmetic is FLOATS else 0
        saturated = now.mass > np.maximum(now.denominators, floor) * squares.sum()
        return self.arithmetic.mid(np.where(saturated, np.sqrt(squares), self.anchor / now.denominators))
