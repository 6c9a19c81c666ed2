"""On separable data, the weakly regularised logistic fit of a linear model points ever closer to the
direction of largest margin, which is that of the hard-margin support vector machine.
"""

from collections.abc import Iterator

import numpy as np

from verify import Minimiser, compare, from_solver
from verify.learning import LINEAR, baselines, max_margin
from verify.learning.families import direction
from verify.learning.task_families import planted

from ._rates import LAMBDAS, log_limit
from ._paper import result

lemma = result("Equation 2")
lemma.typo("The last equality holds up to scale: for x = 2 and y = 1 its sides are 1 and 1/2.")


@lemma.statement("The direction tends to that of the largest margin")
def directions(rng: np.random.Generator) -> Iterator[object]:
    for samples, features in ((2, 2), (3, 5), (8, 3), (20, 4)):
        instance = planted(LINEAR, rng, tasks=1, samples=samples, features=features)
        values = [direction(instance.regularized([0], lam)[1]) for lam in LAMBDAS]
        yield log_limit(values, max_margin(instance.X, instance.y).direction, f"{samples} samples")


lemma.step(
    "For two samples, no unit vector has a larger margin than the normalised machine",
    "m <= min(dot(w, x1), dot(w, x2))/norm(w)",
    given=["norm(u) <= 1", "m > 0", "dot(u, x1) >= m", "dot(u, x2) >= m"],
    form=Minimiser("w", "norm(w)^2", subject_to=["dot(w, x1) >= 1", "dot(w, x2) >= 1"], competitors="u/m"),
    vectors="u, w, x1, x2",
    hints=["m*norm(w) <= 1"],
    special_case=True,
)


@lemma.evidence("The limit agrees with cvxpy's support vector machine")
def against_cvxpy(rng: np.random.Generator) -> Iterator[object]:
    instance = planted(LINEAR, rng, tasks=1, samples=3, features=5)
    theirs = baselines.svm(instance.X, instance.y).direction
    yield compare(max_margin(instance.X, instance.y).direction, "==", from_solver(theirs))
