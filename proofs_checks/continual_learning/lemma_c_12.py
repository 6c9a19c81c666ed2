"""Let the model be `G`-Lipschitz in its parameters on a ball that holds `theta` and is centred on the nearest
jointly feasible point. Then the hinge loss of every sample is at most `G` times the distance to that point.
"""

from collections.abc import Iterator

import numpy as np

from verify import compare
from verify.learning.regularity import local_constants

from ._instances import LOCAL_SEARCH, smooth_instances
from ._paper import result

lemma = result("Lemma C.12", vectors="theta, star")
FITS = ["y == 1 or y == -1", "y*f_star >= 1", "abs(f - f_star) <= G*norm(theta - star)"]

lemma.statement(
    "Forgetting is at most G times the distance",
    "max(0, 1 - y*f) <= G*norm(theta - star)",
    given=FITS,
    reading="f and f_star are any one sample's outputs at theta and at the nearest jointly feasible point, "
    "star. Both points lie in the ball, which gives the last hypothesis.",
)
lemma.step(
    "Proof C.13: compare with the margin at the nearest point",
    "1 - y*f <= y*f_star - y*f <= G*abs(y)*norm(star - theta)",
    given=FITS,
)


@lemma.evidence("The bound holds for linear, squared and deep models", assuming=LOCAL_SEARCH)
def on_models(rng: np.random.Generator) -> Iterator[object]:
    for instance in smooth_instances(rng, samples=2):
        G = local_constants(instance, 0.02).lipschitz
        for _ in range(5):
            point = instance.near(rng, 0.01)
            yield compare(instance.forgetting(point), "<=", G * instance.distance(point))
