"""Theorem 2.1 extends to a start other than the origin, if that start grows as `lambda` falls."""

from collections.abc import Iterator

import numpy as np

from verify.learning.families import direction

from ._instances import LOCAL_SEARCH, TWO_HALF_PLANES, smooth_instances
from ._rates import LAMBDAS, LOGS, log_limit, log_log_limit
from ._paper import result

lemma = result("Remark 3.5", uses=["theorem_2_1"])
lemma.typo("The start that scales with λ is that of Algorithm 1; the remark names Algorithm 2.")


@lemma.statement(
    "From a scaled start, the directions follow the projections",
    reading="The remark gives no scale. Algorithm 1 starts at log(1/λ)^(1/r) times the start of Algorithm 2.",
    assuming=LOCAL_SEARCH,
)
def scaled_start(rng: np.random.Generator) -> Iterator[object]:
    for instance in smooth_instances(rng):
        start, scales = 0.9 * instance.near(rng, 0.05), LOGS ** (1 / instance.model.degree)
        runs = [
            instance.regularized([0, 1, 0], lam, c * start) for lam, c in zip(LAMBDAS, scales, strict=True)
        ]
        limit = direction(instance.projected([0, 1, 0], start))
        yield log_log_limit(direction(runs), limit, instance.model.name)


@lemma.evidence("The scaling is needed: from a fixed start, the directions follow the run from the origin")
def fixed_start() -> Iterator[object]:
    values = [direction(TWO_HALF_PLANES.regularized([0, 1, 0], lam, [-1, 1])[1:]) for lam in LAMBDAS]
    yield log_limit(values, direction(TWO_HALF_PLANES.projected([0, 1, 0])[1:]))
