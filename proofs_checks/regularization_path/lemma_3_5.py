"""On separable data, let the regularization path tend to the direction `u`. For every `alpha > 0` there is a
radius beyond which `(1 + alpha)*norm(w)*u` has no more risk than `w`.

In the steps, `v` is the point of the path at the radius `B = norm(w)`, `z` is a sample times its label, and
`gamma` is the margin of `u`.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare
from verify.learning import families, regularization_path

from ._data import cite, lopsided
from ._limits import gap_beyond, limit, with_losses

lemma = Lemma("Lemma 3.5", source=cite("Lemma 3.5"), uses="lemma_3_3", vectors="u, v, z")
RADII = np.geomspace(1, 1e8, 17)


@lemma.statement(
    "Beyond the proof's radius, the stretched limit beats the best point",
    reading="The worst w of each norm is the point of the path. Risks are compared by their logarithms.",
)
def beyond(rng: np.random.Generator) -> Iterator[Any]:
    for data, loss in with_losses([*families.separable(rng, 10), *[lopsided(1000)] * 5]):
        u = limit(data, loss)
        path = regularization_path(data.X, data.y, loss, RADII, weights=data.weights).points
        errors = gap_beyond(path, u)
        for alpha in (10, 1, 0.1, 0.001):
            stretched, at = (1 + alpha) * np.outer(RADII, u), {"data": data, "loss": loss, "alpha": alpha}
            close = errors <= alpha * data.margin(u)
            yield compare(close.sum(), ">=", 3, at=at)  # the radius exists, and some of RADII lie beyond it
            yield compare(data.log_risk(loss, stretched), "<=", data.log_risk(loss, path), given=close, at=at)


CLOSE = ["alpha > 0", "B > 0", "gamma > 0", "norm(v/B - u) <= alpha*gamma"]
SAMPLE = ["norm(z) <= 1", "dot(u, z) >= gamma"]
lemma.step(
    "Each sample's margin is no smaller",
    "dot(v, z) == dot(v - B*u, z) + dot(B*u, z) <= alpha*gamma*B + dot(B*u, z) <= dot((1 + alpha)*B*u, z)",
    given=[*CLOSE, *SAMPLE],
)
lemma.step(
    "So the risk is no larger",
    "R_u <= R_v",
    given=CLOSE,
    form=Iterates(
        "R_u, R_v",
        start="0, 0",
        moves=AnyPoint(
            "z, l_u, l_v",
            [*SAMPLE, "dot((1 + alpha)*B*u, z) < dot(v, z) or l_u <= l_v"],
            to="R_u + l_u, R_v + l_v",
        ),
        invariant="R_u <= R_v",
    ),
    reading="Each move adds a sample, with its shares l_u and l_v of the risks of (1 + alpha) B u and of v. "
    "The loss is decreasing.",
)
