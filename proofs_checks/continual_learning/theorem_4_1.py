"""Let each regression task be realizable.

As `lambda` falls to 0, every iterate of regularised continual learning with the squared loss has limit
points, and each is a projection of the previous limit on the set that fits the task.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from verify import Lemma, compare, converges, from_solver
from verify.learning import LINEAR, SQUARED, baselines, random_order
from verify.learning.task_families import planted

from ._citation import cite
from ._instances import MULTISTART, TWO_DEEP_TASKS
from ._limits import SMALL_LAMBDAS

lemma = Lemma("Theorem 4.1", source=cite("Theorem 4.1"), uses=["lemma_2_3"])
lemma.typo("Proof D.1 restricts the penalised minimisation to the feasible set; it is over all parameters.")
READING = (
    "The model is continuous, as Proof D.1 says. Where projections tie, the one meant is the limit along the "
    "same subsequence. Proof D.1 holds the previous iterate fixed, so it needs the induction of Proof A.1."
)


@lemma.statement("The iterates tend to the sequential projections", reading=READING)
def iterates(rng: np.random.Generator) -> Iterator[object]:
    for model in (LINEAR, SQUARED):
        for samples in (1, 2, 3):
            instance = planted(model, rng, tasks=3, samples=samples, features=6, regression=True)
            order = random_order(3, 5, seed=rng)
            values = [instance.regularized(order, lam) for lam in SMALL_LAMBDAS]
            yield converges(values, instance.projected(order), SMALL_LAMBDAS, rate="λ", label=model.name)


@lemma.statement(
    "A leaky ReLU network of three layers",
    reading=f"{READING} Its symmetries make projections tie, so iterates are compared by outputs and norm.",
    assuming=MULTISTART,
)
def deep_network() -> Iterator[object]:
    instance = replace(TWO_DEEP_TASKS, regression=True, starts=4)

    def measured(points: np.ndarray) -> list[list[float]]:
        return [[*instance.model(instance.X, point), float(np.linalg.norm(point))] for point in points]

    values = [measured(instance.regularized([0, 1], lam)) for lam in SMALL_LAMBDAS[:5]]
    yield converges(
        values, measured(instance.projected([0, 1])), SMALL_LAMBDAS[:5], rate="λ", label="network"
    )


lemma.step(
    "Lower limit: near an infeasible point the objective diverges",
    ["risk/lambda + norm(theta - previous)^2 >= delta/(2*lambda)", 'limit(delta/(2*t), t, 0, "+") == oo'],
    given=["lambda > 0", "delta > 0", "risk > delta/2"],
    vectors="theta, previous",
)
lemma.step(
    "Level sets lie in a ball around the previous iterate",
    "norm(theta - previous) <= sqrt(C)",
    given=["lambda > 0", "risk >= 0", "risk/lambda + norm(theta - previous)^2 <= C"],
    vectors="theta, previous",
)
lemma.evidence(
    "Continuity is needed: with a jump at 1, the minimisers tend to an infeasible point",
    ["cost(1/(1 + lambda)) <= cost(theta)", 'limit(1/(1 + t), t, 0, "+") == 1', "f(1) != 1", "f(2) == 1"],
    given="0 < lambda < 1",
    let={"f(w)": "piecewise((w, w < 1), w - 1)", "cost(w)": "(f(w) - 1)^2 + lambda*w^2"},
)


@lemma.evidence("A regularised step agrees with cvxpy")
def against_cvxpy(rng: np.random.Generator) -> Iterator[object]:
    instance = planted(LINEAR, rng, tasks=1, samples=3, features=5, regression=True)
    start = instance.near(rng, 1)
    theirs = baselines.regularized_step(LINEAR, instance.X, instance.y, 0.01, start, regression=True)
    yield compare(instance.regularized([0], 0.01, start)[1], "==", from_solver(theirs))
