"""The models and families of tasks on which the paper's general results are tested."""

from collections.abc import Iterator

import numpy as np

from verify.learning import LINEAR, SQUARED, network
from verify.learning.task_families import Instance, planted

SMOOTH_NETWORK = network([2, 1], "squared_relu")
LOCAL_SEARCH = "for the network, a local search near the solution finds the global minimiser"


def smooth_instances(
    rng: np.random.Generator, *, tasks: int = 2, samples: int = 1, regression: bool = False
) -> Iterator[Instance]:
    """A linear model, a squared one and a smooth network, each with no more samples than features."""
    for model in (LINEAR, SQUARED, SMOOTH_NETWORK):
        features = max(2, tasks * samples)
        yield planted(
            model, rng, tasks=tasks, samples=samples, features=features, regression=regression, starts=1
        )
