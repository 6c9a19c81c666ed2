"""Seeded continual-learning instances with a known joint solution, for testing statements about them."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from verify.claims.lazy import lazy
from verify.learning.continual import DEFAULT_STARTS, regularized_continual, sequential_projections
from verify.learning.errors import DataError
from verify.learning.families import direction
from verify.learning.metrics import forgetting
from verify.learning.models import Model, read_model

_LEAST_OUTPUT = 0.2
_DRAWS = 1000


@dataclass(frozen=True, eq=False)
class Instance:
    """Tasks that `solution` solves together. Everything is float64.

    `starts` is for models whose steps are local searches; one start is enough near `solution`.
    """

    model: Model
    tasks: list[tuple[np.ndarray, np.ndarray]]
    solution: np.ndarray
    regression: bool = False
    starts: int = DEFAULT_STARTS

    @lazy
    def X(self) -> np.ndarray:
        """The samples of all tasks."""
        return np.vstack([X for X, _ in self.tasks])

    @lazy
    def y(self) -> np.ndarray:
        """The labels of all tasks."""
        return np.concatenate([y for _, y in self.tasks])

    def projected(self, order: Any, start: Any = None) -> np.ndarray:
        """The start and the iterates of sequential projections."""
        options: dict[str, Any] = {"start": start, "regression": self.regression, "starts": self.starts}
        return sequential_projections(self.model, self.tasks, order, **options).points

    def regularized(self, order: Any, lam: Any, start: Any = None) -> np.ndarray:
        """The start and the iterates of regularised continual learning."""
        options: dict[str, Any] = {"start": start, "regression": self.regression, "starts": self.starts}
        return regularized_continual(self.model, self.tasks, order, lam, **options).points

    def outcomes(self, steps: int, start: Any) -> list[np.ndarray]:
        """The last projection of every order of this length. Their mean is exact for a random order."""
        return [self.projected(order, start)[-1] for order in product(range(len(self.tasks)), repeat=steps)]

    def distance(self, point: np.ndarray, task: int | None = None) -> float:
        """The distance to the joint feasible set, or to that of one task."""
        alone = replace(self, tasks=[(self.X, self.y) if task is None else self.tasks[task]])
        return float(np.linalg.norm(alone.projected([0], point)[1] - point))

    def forgetting(self, point: np.ndarray) -> float:
        """The largest hinge loss, or squared error, of any sample."""
        return float(forgetting(self.model, self.tasks, point, regression=self.regression).max())

    def near(self, rng: np.random.Generator, radius: float) -> np.ndarray:
        """A point at this distance from `solution`, on the side where the outputs are too small."""
        step = direction(rng.standard_normal(len(self.solution)))
        return self.solution + radius * direction(step - direction(self.solution))


def planted(
    model: Any,
    rng: np.random.Generator,
    *,
    tasks: int = 2,
    samples: int = 1,
    features: int = 2,
    regression: bool = False,
    starts: int = DEFAULT_STARTS,
) -> Instance:
    """Random tasks of `samples` samples each, on which a random solution has every output +1 or -1.

    So every constraint is active there, which is the tight case of local bounds. The model must be positively
    homogeneous in its input too, as the bundled ones are: samples are rescaled to get these outputs.
    """
    model, count = read_model(model), tasks * samples
    for _ in range(_DRAWS):
        solution = rng.choice([-1, 1], model.size(features)) * rng.uniform(0.5, 1.5, model.size(features))
        X = direction(rng.standard_normal((8 * count, features)))
        X = X[np.abs(model(X, solution)) > _LEAST_OUTPUT][:count]
        if len(X) == count:
            outputs = model(X, solution)
            degrees = np.log2(model(2 * X, solution) / outputs)
            X = X / (np.abs(outputs) ** (1 / degrees))[:, None]
            pairs = zip(np.split(X, tasks), np.split(np.sign(outputs), tasks), strict=True)
            return Instance(model, list(pairs), solution, regression, starts)
    raise DataError(f"the outputs of the {model.name} are too near 0 to plant a solution")
