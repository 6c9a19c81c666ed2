"""Let the model be smooth and positively homogeneous of degree `r`, and `star` jointly feasible.

For every `eps > 0` there is a `delta > 0` such that every task's margin set is `(eps, delta)`-regular at
`star`.
"""

from collections.abc import Iterator

import numpy as np

from verify import compare
from verify.learning import SQUARED
from verify.learning.regularity import local_constants, normal_cosine
from verify.learning.task_families import Instance

from ._instances import LOCAL_SEARCH, regular_radius, smooth_instances
from ._paper import result

lemma = result(
    "Lemma C.16",
    uses=["definition_3_7", "lemma_c_3", "lemma_c_9", "lemma_c_14"],
    vectors="x, y, g, star",
)

lemma.statement(
    "Every margin set is regular, with an explicit radius",
    ["delta > 0", "dot(-g, y - x) <= eps*norm(g)*norm(y - x)"],
    given=[
        "eps > 0 and beta > 0 and r > 0 and norm(star) > 0",
        "delta == min(norm(star), eps*r/(2*beta*norm(star)))",
        "norm(x - star) <= delta and norm(y - star) <= delta",
        "1 <= margin <= 1 + dot(g, y - x) + beta/2*norm(y - x)^2 and dot(g, x) == r",
    ],
    assuming="every proximal normal is a multiple of such a -g (Proposition C.8)",
    hints=[
        "norm(x) <= 2*norm(star) and norm(y - x) <= 2*delta and r <= norm(g)*norm(x)",
        "beta*delta <= eps*norm(g)",
    ],
    reading="Definition 3.7 has y - x. A weighted mean of the margins that equal 1 at x has gradient g "
    "there, and the value margin at y. The last hypotheses are its smoothness and Euler's identity. "
    "A homogeneous model vanishes at 0, so star is not 0, and a smoothness constant can be taken positive.",
)


@lemma.evidence(
    "Projections on the margin sets of linear, squared and deep models respect that radius",
    assuming=LOCAL_SEARCH,
)
def on_models(rng: np.random.Generator) -> Iterator[object]:
    circle = Instance(SQUARED, [(np.ones((1, 2)), np.ones(1))], np.array([1.0, 0, 0, 0]))
    for instance in (circle, *smooth_instances(rng, tasks=1, samples=2)):
        delta = min(0.05, regular_radius(instance, 0.05, local_constants(instance, 0.05).smoothness) / 2)
        for _ in range(40 if instance is circle else 10):
            point, other = (instance.near(rng, delta / 2) for _ in range(2))
            yield compare(normal_cosine(instance, point, other), "<=", 0.05)
