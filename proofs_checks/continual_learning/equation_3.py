"""On separable data, the normalised margin of a weakly regularised homogeneous model tends to its largest
value on the unit ball.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from verify import compare, from_solver
from verify.learning import LINEAR, SQUARED, baselines
from verify.learning.families import direction
from verify.learning.task_families import Instance, planted

from ._instances import MULTISTART, TWO_DEEP_TASKS
from ._rates import LAMBDAS, log_limit
from ._paper import result

lemma = result("Equation 3")
READING = "By homogeneity, the largest margin is that of the shortest parameters with margin 1, normalised."


def margin(instance: Instance, point: np.ndarray) -> float:
    return float(min(instance.y * instance.model(instance.X, direction(point))))


def margins_converge(instance: Instance, count: int = len(LAMBDAS)) -> object:
    values = [margin(instance, instance.regularized([0], lam)[1]) for lam in LAMBDAS[:count]]
    return log_limit(values, margin(instance, instance.projected([0])[1]), instance.model.name)


@lemma.statement("The normalised margin tends to the largest one", reading=READING)
def margins(rng: np.random.Generator) -> Iterator[object]:
    for model in (LINEAR, SQUARED):
        for samples in (2, 3, 4):
            yield margins_converge(planted(model, rng, tasks=1, samples=samples, features=5))


@lemma.statement("A leaky ReLU network of three layers", reading=READING, assuming=MULTISTART)
def deep_network() -> Iterator[object]:
    samples = np.array([[1.0, 0.0], [0.0, 0.5]])
    yield margins_converge(replace(TWO_DEEP_TASKS, tasks=[(samples, np.ones(2))]), 5)


@lemma.evidence("The squared model's largest margin agrees with cvxpy's linear program")
def against_cvxpy(rng: np.random.Generator) -> Iterator[object]:
    instance = planted(SQUARED, rng, tasks=1, samples=3, features=5)
    theirs = margin(instance, baselines.projection(SQUARED, instance.X, instance.y))
    yield compare(margin(instance, instance.projected([0])[1]), "==", from_solver(theirs))
