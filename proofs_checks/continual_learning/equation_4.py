"""For a linear model, the iterates of weakly regularised continual learning point ever closer to the
sequential projections on the tasks' margin sets.
"""

from collections.abc import Iterator

import numpy as np

from verify import compare, from_solver
from verify.learning import LINEAR, baselines, cyclic_order, random_order, risk
from verify.learning.task_families import planted

from ._rates import both_directions, log_log_limit
from ._paper import result

lemma = result("Equation 4")


@lemma.statement("The directions follow the projections, in cyclic and in random order")
def directions(rng: np.random.Generator) -> Iterator[object]:
    for samples, features in ((1, 2), (3, 3), (4, 20)):
        instance = planted(LINEAR, rng, tasks=3, samples=samples, features=features)
        for label, order in (("cyclic", cyclic_order(3, 6)), ("random", random_order(3, 6, seed=rng))):
            yield log_log_limit(*both_directions(instance, order), label)


@lemma.evidence("At every step, both algorithms reach the same objective value as cvxpy")
def against_cvxpy(rng: np.random.Generator) -> Iterator[object]:
    instance = planted(LINEAR, rng, tasks=3, samples=2, features=6)
    projected, regularized = instance.projected([0, 1, 2]), instance.regularized([0, 1, 2], 0.1)
    for t, (X, y) in enumerate(instance.tasks):
        points = projected[t + 1], baselines.projection(LINEAR, X, y, projected[t])
        ours, theirs = (np.sum((w - projected[t]) ** 2) for w in points)
        yield compare(ours, "==", from_solver(theirs), given=ours > 0)
        points = regularized[t + 1], baselines.regularized_step(LINEAR, X, y, 0.1, regularized[t])
        ours, theirs = (risk(X, y, "logistic", w) + 0.1 * np.sum((w - regularized[t]) ** 2) for w in points)
        yield compare(ours, "==", from_solver(theirs))
