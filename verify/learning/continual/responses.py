"""How each sample of a task holds the squared model's output f: as a constraint or as a loss.

A step minimises |θ - a|² + Σ H_i(f_i), with H_i convex. The multiplier of sample i is μ_i = -H_i'(f_i), and
`target` inverts that. The *excess* of an output is how far H_i lies above its tangent of slope -μ_i.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from flint import arb

from verify.learning.arithmetic import BALLS, widen
from verify.learning.exact import floats
from verify.learning.losses import LOGISTIC

_UNKNOWN = arb(0, "inf")


@dataclass(frozen=True)
class AtLeastOne:
    """The constraints f >= 1."""

    count: int
    one_sided: ClassVar[bool] = True

    def initial(self) -> np.ndarray:
        return np.ones(self.count)

    def at_origin(self) -> np.ndarray:
        """The multipliers for the outputs 0."""
        return np.full(self.count, np.inf)

    def target(self, mu: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The outputs that go with the multipliers, and how fast they fall as the multipliers grow."""
        return 0 * mu + 1, 0 * mu

    def room(self, mu: np.ndarray) -> np.ndarray | None:
        """How much each multiplier may still grow, if that is limited."""
        return None

    def cost(self, outputs: np.ndarray) -> arb:
        return arb(0)

    def excess(self, mu: np.ndarray, outputs: np.ndarray) -> arb:
        return mu @ (outputs - 1)

    def outputs_within(self, mu: np.ndarray, budget: arb) -> np.ndarray:
        """Balls around all outputs whose excess is within the budget."""
        return np.array([arb(1).union(1 + budget / value) if value > 0 else _UNKNOWN for value in mu])

    def multipliers(self, outputs: np.ndarray) -> np.ndarray:
        """Balls around the multipliers, where the outputs determine them well."""
        return np.array([arb(0) if output > 1 else _UNKNOWN for output in outputs])


@dataclass(frozen=True)
class Quadratic:
    """The losses (f - y)² / 2κ; with κ = 0, the constraints f = y.

    `fitted` promises that `cost` and `excess` are asked only about outputs that equal the labels exactly.
    """

    labels: np.ndarray
    softness: np.ndarray
    fitted: bool
    one_sided: ClassVar[bool] = False

    def initial(self) -> np.ndarray:
        return np.zeros(len(self.labels))

    def target(self, mu: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.labels - self.softness * mu, self.softness

    def room(self, mu: np.ndarray) -> np.ndarray | None:
        return None

    def cost(self, outputs: np.ndarray) -> arb:
        return arb(0) if self.fitted else self._distance(outputs - self.labels)

    def excess(self, mu: np.ndarray, outputs: np.ndarray) -> arb:
        return (self.softness * mu) @ mu / 2 if self.fitted else self._distance(outputs - self.target(mu)[0])

    def _distance(self, misfits: np.ndarray) -> arb:
        return (misfits * misfits / (2 * self.softness)).sum()

    def outputs_within(self, mu: np.ndarray, budget: arb) -> np.ndarray:
        radii = np.sqrt(2 * self.softness * budget)
        return np.array([widen(*pair) for pair in zip(self.target(mu)[0], radii, strict=True)])

    def multipliers(self, outputs: np.ndarray) -> np.ndarray:
        balls = (self.labels - outputs) / self.softness
        return np.array([ball if ball.rad() < 2**-20 else _UNKNOWN for ball in balls])

    def at_origin(self) -> np.ndarray:
        return self.labels / self.softness


@dataclass(frozen=True)
class Logistic:
    """The losses exp(level) log(1 + exp(-f)), whose multipliers lie between 0 and exp(level)."""

    levels: np.ndarray
    one_sided: ClassVar[bool] = True

    def initial(self) -> np.ndarray:
        return np.exp(np.minimum(floats(self.levels), 0)) / 2

    def at_origin(self) -> np.ndarray:
        return np.exp(self.levels) / 2

    def target(self, mu: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logs = np.log(mu) - self.levels
        free = -np.expm1(logs)
        return np.log(free) - logs, 1 / (mu * free)

    def room(self, mu: np.ndarray) -> np.ndarray | None:
        return np.exp(self.levels) - mu

    def cost(self, outputs: np.ndarray) -> arb:
        return np.exp(self.levels) @ LOGISTIC(outputs)

    def excess(self, mu: np.ndarray, outputs: np.ndarray) -> arb:
        """A bound, by convexity: the change of slope times the change of output."""
        return (mu - self.multipliers(outputs)) @ (outputs - self.target(mu)[0])

    def outputs_within(self, mu: np.ndarray, budget: arb) -> np.ndarray:
        """Within 1 of the target, the curvature is at least a third of its value there."""
        targets, softness = self.target(mu)
        radii = np.sqrt(6 * softness * budget)
        return np.array([widen(t, r) if r < 1 else _UNKNOWN for t, r in zip(targets, radii, strict=True)])

    def multipliers(self, outputs: np.ndarray) -> np.ndarray:
        return np.exp(self.levels + LOGISTIC.log_slope(BALLS.array(outputs)))


Response = AtLeastOne | Quadratic | Logistic
