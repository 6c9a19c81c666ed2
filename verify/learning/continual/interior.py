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
_LARGEST_SPREAD = 10**8
_NOISE = 1000  # errors of this many roundings are accepted once they stop falling


class Iterate(NamedTuple):
    """The unknowns. All stay positive, except the multipliers of two-sided samples, whose slack is 0."""

    theta: np.ndarray
    mass: np.ndarray
    denominators: np.ndarray
    mu: np.ndarray
    slack: np.ndarray

    @property
    def squares(self) -> np.ndarray:
        return self.theta * self.theta + self.mass


class Residuals(NamedTuple):
    """By how much the outputs, θ and D miss their equations, the mean gap, and the worst relative error."""

    misfit: np.ndarray
    drift: np.ndarray
    lag: np.ndarray
    gap: Any
    softness: np.ndarray
    error: Any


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
        # A sample whose multiplier has to stay small gets a weaker barrier.
        products = len(matrix) * self._first.mu * self._first.slack / self._unit
        self._strengths = np.minimum(arithmetic.mid(products), 1) if response.one_sided else 1

    def solve(self) -> tuple[np.ndarray, np.ndarray]:
        """The magnitudes of a minimiser, and its multipliers."""
        epsilon, mid = self.arithmetic.epsilon, self.arithmetic.mid
        now, pace = self._first, 0.2
        best, lowest, waited, growing = now, np.inf, 0, False
        while waited < _PATIENCE:
            residuals = self._residuals(now)
            error = residuals.error
            if error <= epsilon:
                return self._magnitudes(now), now.mu
            if error < lowest * 0.9 or growing:
                waited = 0
            else:
                waited += 1 if error > _NOISE * epsilon else _PATIENCE // 4
            if error < lowest:
                best, lowest = now, error
            step = self._newton(now, residuals, residuals.gap * pace)
            length = self._length(now, step, min(0.01, pace))
            moved = Iterate(*(mid(old + length * new) for old, new in zip(now, step, strict=True)))
            # On a task that cannot be separated, μ has to grow to 1/λ before the error can fall.
            growing = np.abs(moved.mu).max() > 2 * np.abs(now.mu).max()
            now = self._absorb(moved)
            pace = min(0.5, max((1 - length) ** 2, min(0.1, error**0.5), epsilon**0.25))
        if lowest <= _NOISE * epsilon:
            return self._magnitudes(best), best.mu
        raise PrecisionError("the interior-point method did not converge")

    def _start(self) -> Iterate:
        mid, mu = self.arithmetic.mid, self.arithmetic.array(self.response.initial())
        mu = mid(mu / max(1, 2 * mid(mu @ self._sizes).max()))
        targets, softness = self.response.target(mu)
        size = (
            mid((np.abs(targets) + softness * mu) / self._reach).max() * self._spread()
            + self.anchor @ self.anchor
        )
        slack = 0 * mu + (2 * size * self._reach if self.response.one_sided else 0)
        return Iterate(self.anchor, mid(0 * self.anchor + size), mid(1 - mu @ self.matrix), mu, mid(slack))

    def _spread(self) -> Any:
        """How much smaller features may be than the largest. A start below the solution would stall."""
        columns = np.sort(self._sizes.max(axis=0))
        columns = columns[columns > 0]
        return min(self.arithmetic.mid(columns[-1] / columns[len(columns) // 4]), _LARGEST_SPREAD)

    def _absorb(self, now: Iterate) -> Iterate:
        """Let each large slack take up its sample's misfit, which a curved target renews at every step."""
        if not self.response.one_sided:
            return now
        surplus = self.matrix @ now.squares - self.response.target(now.mu)[0]
        surplus = self.arithmetic.mid(surplus)
        return now._replace(slack=np.where(np.abs(surplus - now.slack) < now.slack / 2, surplus, now.slack))

    def _residuals(self, now: Iterate) -> Residuals:
        """Residuals that are mere rounding count as 0: correcting them would only inject noise."""
        mid, squares = self.arithmetic.mid, now.squares
        targets, softness = self.response.target(now.mu)
        sizes = self._sizes @ squares + np.abs(targets) + softness * np.abs(now.mu)
        misfit, misfit_error = self._judge(
            targets + now.slack - self.matrix @ squares, sizes + self._reach * squares.sum() / 10_000
        )
        lag, lag_error = self._judge(
            1 - now.mu @ self.matrix - now.denominators, 1 + np.abs(now.mu) @ self._sizes
        )
        drift = self.anchor / now.denominators - now.theta
        drift_error = np.abs(mid(drift / np.where(self._moving, np.sqrt(squares), 1))).max()
        pairs = len(now.mass) + self.response.one_sided * len(now.mu)
        gap = (now.mass @ now.denominators + now.mu @ (now.slack / self._strengths)) / pairs
        # A gap can hide an error of its square root. In Arb, the certificate accounts for that.
        gap_error = mid((gap / squares.sum()) ** (0.5 if self.arithmetic is FLOATS else 1))
        return Residuals(
            misfit, drift, lag, gap, softness, max(misfit_error, lag_error, drift_error, gap_error)
        )

    def _judge(self, residual: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, Any]:
        """The residual without its rounding noise, and its largest entry relative to the sizes."""
        errors = np.abs(self.arithmetic.mid(residual / sizes))
        noise = errors <= 2 * self.arithmetic.epsilon
        return np.where(noise, 0 * sizes, residual), np.where(noise, 0, errors).max()

    def _newton(self, now: Iterate, residuals: Residuals, barrier: Any) -> Iterate:
        """The Newton step towards the point where each complementary pair has the product `barrier`."""
        theta, mass, denominators, mu, slack = now
        one_sided, right, softness = self.response.one_sided, residuals.misfit, residuals.softness
        if one_sided:
            right, softness = right + barrier * self._strengths / mu - slack, softness + slack / mu
        weights = 2 * theta * theta + mass
        free = 2 * theta * residuals.drift + barrier / denominators - mass  # the change of s if D stays
        compliance = weights / denominators
        step_mu, step_squares = self._solve(compliance, softness, right, residuals.lag - free / compliance)
        shrink = (step_squares - free) / weights  # the relative fall of each denominator
        step_slack = (barrier * self._strengths - slack * step_mu) / mu - slack if one_sided else slack
        step_mass = barrier / denominators - mass + mass * shrink
        return Iterate(
            residuals.drift + theta * shrink, step_mass, -denominators * shrink, step_mu, step_slack
        )

    def _solve(
        self, compliance: np.ndarray, softness: np.ndarray, right: np.ndarray, lag: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """Δμ and Δs with Q Δs + softness Δμ = right and Δs = compliance (Q'Δμ - lag).

        Both diagonals spread over many orders of magnitude, so the system is solved whole, with pivoting,
        after eliminating all but the firmest samples. A little damping copes with dependent rows.
        """
        arithmetic, matrix, size = self.arithmetic, self.matrix, len(compliance)
        firm, weak = np.split(np.argsort(arithmetic.mid(softness)), [2 * size])
        damping, unit = arithmetic.epsilon * 16, self._sizes.max() ** 2 * self._unit
        give = np.where(softness[weak] > damping * unit, softness[weak], damping**0.5 * unit)
        scaled = matrix[weak].T / give
        system = np.block(
            [
                [np.diag(-1 / compliance - damping / self._unit) - scaled @ matrix[weak], matrix[firm].T],
                [matrix[firm], np.diag(softness[firm] + damping * unit)],
            ]
        )
        solution = arithmetic.solve(system, np.append(lag - scaled @ right[weak], right[firm])[:, None])[:, 0]
        step_mu = 0 * right
        step_mu[firm] = solution[size:]
        step_mu[weak] = (right[weak] - matrix[weak] @ solution[:size]) / give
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
        squares = now.squares
        floor = 1e-13 if self.arithmetic is FLOATS else 0
        saturated = now.mass > np.maximum(now.denominators, floor) * squares.sum()
        return self.arithmetic.mid(np.where(saturated, np.sqrt(squares), self.anchor / now.denominators))
