"""Let the model be positively homogeneous of degree `r`, and each task separable.

As `lambda` falls to 0, every iterate of regularised continual learning with the logistic loss has limit
directions, and each is the direction of a projection of the previous limit on the task's margin set.
"""

from collections.abc import Iterator

import numpy as np

from verify.learning import LINEAR, SQUARED, random_order
from verify.learning.families import direction
from verify.learning.task_families import planted

from ._instances import MULTISTART, TWO_DEEP_TASKS, TWO_HALF_PLANES, TWO_QUADRICS
from ._rates import LAMBDAS, both_directions, log_limit, log_log_limit
from ._paper import result

lemma = result("Theorem 2.1", uses=["lemma_2_3"], integers="n")
lemma.let({"loss(u)": "log(1 + exp(-u))"}, c="log(1/lambda)^(1/r)")
lemma.typo("One display of Proof A.1 has a in the subscript of c, where r is meant.")
READING = (
    "The model is continuous and r > 0. Where projections tie, the one meant is the limit along the same "
    "subsequence, as in Proof A.1. The paper gives no rate; the one tested is what the iterates show."
)


@lemma.statement("The directions follow the sequential projections", reading=READING)
def directions() -> Iterator[object]:
    for instance in (TWO_HALF_PLANES, TWO_QUADRICS):
        yield log_limit(*both_directions(instance, [0, 1, 0]), f"{instance.model.name} model")


@lemma.statement("Random tasks in random order, repeats included", reading=READING)
def random_tasks(rng: np.random.Generator) -> Iterator[object]:
    for model in (LINEAR, SQUARED):
        for samples in (1, 2, 3):
            instance = planted(model, rng, tasks=3, samples=samples, features=3)
            order = random_order(3, 5, seed=rng)
            yield log_log_limit(*both_directions(instance, order), f"{model.name} model")


@lemma.statement(
    "A leaky ReLU network of three layers",
    reading=f"{READING} Its symmetries make projections tie, so directions are compared by their outputs.",
    assuming=MULTISTART,
)
def deep_network() -> Iterator[object]:
    def outputs(points: np.ndarray) -> list[np.ndarray]:
        return [TWO_DEEP_TASKS.model(TWO_DEEP_TASKS.X, point) for point in direction(points[1:])]

    values = [outputs(TWO_DEEP_TASKS.regularized([0, 1], lam)) for lam in LAMBDAS[:5]]
    yield log_limit(values, outputs(TWO_DEEP_TASKS.projected([0, 1])), "network")


WEAK = ["0 < lambda < 1", "r > 0"]
lemma.step(
    "Proof A.1: the change of variables only scales the objective",
    "risk + lambda*norm(c*theta - previous)^2 == lambda*c^2*(risk/(lambda*c^2) + norm(theta - previous/c)^2)",
    given=WEAK,
    vectors="theta, previous",
)
lemma.step("Proof A.1: a margin of 1 costs lambda", "exp(-c^r) == lambda", given=WEAK)
lemma.step("Lower limit: a misclassified sample costs log 2", "loss(u) >= log(2)", given="u <= 0")
lemma.step(
    "Lower limit: that cost diverges once rescaled",
    'limit(log(2)/n/(lambda*c^2), lambda, 0, "+") == oo',
    given=["r > 0", "n >= 1"],
)
lemma.step(
    "Lower limit: the cost of a margin short of 1",
    "loss(u)/n >= exp(-u)/(2*n) >= exp(-c^r*(1 - delta))/(2*n) >= lambda^(1 - delta)/(2*n)",
    given=[*WEAK, "n >= 1", "0 < delta < 1", "0 < u <= c^r*(1 - delta)"],
)
lemma.step(
    "Lower limit: that cost, rescaled",
    "risk/(lambda*c^2) >= lambda^(-delta)/(2*n*c^2)",
    given=[*WEAK, "n >= 1", "risk >= lambda^(1 - delta)/(2*n)"],
)
lemma.step(
    "Lower limit: a short margin's cost diverges too",
    'limit(lambda^(-delta)/(2*n*c^2), lambda, 0, "+") == oo',
    given=["r > 0", "n >= 1", "0 < delta < 1"],
)
lemma.step(
    "Upper limit: a sample with margin 1 or more costs at most lambda",
    "loss(c^r*margin) <= exp(-c^r*margin) <= lambda",
    given=[*WEAK, "margin >= 1"],
)
lemma.step(
    "Upper limit: that cost vanishes once rescaled",
    ["risk/(lambda*c^2) <= 1/c^2", 'limit(1/log(1/t)^(2/r), t, 0, "+") == 0'],
    given=[*WEAK, "risk <= lambda"],
)
lemma.step(
    "Level sets lie in a ball around the previous iterate",
    "norm(theta - previous) <= sqrt(C)",
    given=[*WEAK, "risk >= 0", "risk/(lambda*c^2) + norm(theta - previous)^2 <= C"],
    vectors="theta, previous",
)
lemma.step(
    "Homogeneity makes the output 0 at the origin, so no limit is the origin",
    "output == 0",
    given=["r > 0", "output == 2^r*output"],
)
lemma.step(
    "The direction is continuous away from the origin, whatever the scale",
    "norm(s*theta/norm(s*theta) - target/norm(target)) <= 2*norm(theta - target)/norm(target)",
    given=["s > 0", "norm(theta) > 0", "norm(target) > 0"],
    vectors="theta, target",
)
