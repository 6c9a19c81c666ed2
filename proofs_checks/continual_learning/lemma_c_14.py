"""Let a smooth model be positively homogeneous of degree `r`. At any jointly feasible point, each task's set
and the joint one satisfy the Mangasarian-Fromovitz condition with margin `r`, along that point itself.
"""

from collections.abc import Iterator

import numpy as np

from verify import compare, derive

from ._instances import smooth_instances
from ._paper import result

lemma = result("Lemma C.14", given=["r > 0", "c == 1"])
lemma.let({"ray(s)": "s^r*f"})
lemma.typo("Definition C.1 makes the margin strict. It is read as at least the margin, since r is attained.")
lemma.typo("Proof C.15 repeats its definition of the active set.")

lemma.statement(
    "Every active constraint has slope r along the point",
    "diff(y*ray(c) - 1, c) == r > 0",
    given="y*f == 1",
    assuming="the chain rule: the derivative of ray at 1 is the gradient's inner product with the point",
    reading="f is any sample's output at the point, and ray(c) its output at c times the point. "
    "The degree is positive.",
)
lemma.step("Proof C.15: Euler's identity", "diff(ray(c), c) == r*f")
lemma.evidence(
    "Euler's identity in the partial derivatives of a smooth network",
    derivation=derive.homogeneity("v1*max(u1*x, 0)^2 + v2*max(u2*x, 0)^2", "u1, u2, v1, v2"),
)


@lemma.evidence("The slope is r for linear, squared and deep models")
def on_models(rng: np.random.Generator) -> Iterator[object]:
    for instance in smooth_instances(rng, samples=2):
        model, point = instance.model, instance.solution
        for X, y in instance.tasks:
            active = np.isclose(y * model(X, point), 1)
            yield compare(y * (model.jacobian(X, point) @ point), "==", model.degree, given=active)
