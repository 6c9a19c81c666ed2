"""Where a smooth system `F(x) in D` with convex `D` is metrically regular, the proximal normals of its
feasible set are the combinations of the gradients whose multipliers are normal to `D`.
"""

from collections.abc import Iterator

import numpy as np

from verify import Exists, compare, from_solver
from verify.learning.regularity import normal_part

from ._instances import LOCAL_SEARCH, smooth_instances
from ._paper import result

lemma = result("Proposition C.8")
lemma.function("phi", smooth="beta")
SMOOTH = "Smooth means that the gradient is Lipschitz, as it is for the paper's models."

lemma.statement(
    "Every such combination is a proximal normal",
    "norm(z - x)^2 <= norm(z - y)^2",
    given="phi(y) <= phi(x)",
    let={"z": "x + grad(phi, x)/beta"},
    vectors="x, y",
    reading=f"{SMOOTH} For a multiplier normal to D, φ = ⟨multiplier, F⟩ is no larger at any feasible y than "
    "at x. So x is a projection of z.",
)


@lemma.statement("Every proximal normal is such a combination", reading=SMOOTH, assuming=LOCAL_SEARCH)
def projections_move_along_gradients(rng: np.random.Generator) -> Iterator[object]:
    for regression in (False, True):
        for samples in (1, 2, 3):
            for instance in smooth_instances(rng, tasks=1, samples=samples, regression=regression):
                point = 0.95 * instance.near(rng, 0.02)
                nearest = instance.projected([0], point)[1]
                combination = normal_part(instance, nearest, point - nearest)
                yield compare(point - nearest, "==", from_solver(combination))


lemma.evidence(
    "A continuous gradient is not enough: no point below the origin projects on it",
    ["b + abs(a)^(3/2) >= 0", "a^2 + (b + sigma)^2 < sigma^2"],
    given="sigma > 0",
    let={"t": "min(sigma, 1)/2"},
    form=Exists("a, b", "t^2, -t^3"),
    reading="F(a, b) = b + |a|^(3/2) has gradient (0, 1) at the origin, and D is the half-line from 0.",
)
