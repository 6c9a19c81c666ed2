"""The models and families of tasks on which the paper's general results are tested."""

import math
from collections.abc import Iterator

import numpy as np

from verify.learning import LINEAR, SQUARED, network
from verify.learning.task_families import Instance, planted

SMOOTH_NETWORK = network([2, 1], "squared_relu")
LEAKY_NETWORK = network([2, 1], "leaky_relu", slope="1/2")
MULTISTART = "the best of several local searches is a global minimiser"
LOCAL_SEARCH = "for the network, a local search near the solution finds the global minimiser"

TWO_HALF_PLANES = Instance(
    LINEAR,
    [(np.array([[1.0, 0.0]]), np.ones(1)), (np.array([[-0.6, 0.8]]), np.ones(1))],
    np.array([1.0, 2.0]),
)
TWO_QUADRICS = Instance(
    SQUARED,
    [(np.array([[0.5, 1.0]]), np.ones(1)), (np.array([[0.25, -1.0]]), np.ones(1))],
    np.array([2.0, 0.0, 0.0, 0.0]),
)
TWO_DEEP_TASKS = Instance(
    LEAKY_NETWORK,
    [(np.array([[1.0, 0.0]]), np.ones(1)), (np.array([[0.3, 0.4]]), np.ones(1))],
    np.array([1.0, 1.75, 0.0, 0.0, 1.0, 0.0, 1.0]),
)


def smooth_instances(
    rng: np.random.Generator, *, tasks: int = 2, samples: int = 1, regression: bool = False
) -> Iterator[Instance]:
    """A linear model, a squared one and a smooth network, each with no more samples than features."""
    for model in (LINEAR, SQUARED, SMOOTH_NETWORK):
        features = max(2, tasks * samples)
        yield planted(
            model, rng, tasks=tasks, samples=samples, features=features, regression=regression, starts=1
        )


def regular_radius(instance: Instance, epsilon: float, smoothness: float) -> float:
    """The paper's delta = epsilon r / (beta |solution|), which is infinite for a linear model."""
    scale = smoothness * float(np.linalg.norm(instance.solution))
    return epsilon * instance.model.degree / scale if scale else math.inf
