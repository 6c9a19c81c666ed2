"""Put a sample in D_c if some direction has a positive margin on it and a nonnegative one on all, and in D_s
otherwise. Let S be the span of D_s.

1. If the loss has a continuous, positive second derivative, then on S the risk of D_s has compact sublevel
sets, is strongly convex on compact sets, and has exactly one minimiser.

2. Some unit vector orthogonal to S has a positive margin on D_c.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import AnyPoint, Constants, Iterates, Lemma, compare, converges
from verify.learning import complement_margin, families, inseparable_minimiser, risk
from verify.learning.parts import parts

from ._data import cite
from ._mixed import instances

lemma = Lemma("Lemma 4.1", source=cite("Lemma 4.1"), vectors="U, v, z")


@lemma.statement(
    "On S, the risk of D_s grows in every direction, is strongly convex, and has one minimiser",
    reading="The sublevel sets are compact if every direction has a negative margin on some sample.",
)
def on_span(rng: np.random.Generator) -> Iterator[Any]:
    for data, loss in instances(rng, 15):
        _, inner, basis = parts(data)
        if len(basis):
            best, at = inseparable_minimiser(data.X, data.y, loss, weights=data.weights).point, {"data": data}
            moves = families.direction(rng.standard_normal((30, len(basis)))) @ basis
            points, rows = best + np.geomspace(1e-3, 10, 30)[:, None] * moves, inner.rows @ basis.T
            curvatures = inner.weights * loss.second_derivative(points @ inner.rows.T)
            hessians = rows.T * curvatures[:, None, :] @ rows
            yield compare((moves @ inner.rows.T).min(axis=1), "<", 0, at=at)
            yield compare(np.linalg.eigvalsh(hessians)[:, 0], ">", 0, at=at)
            yield compare(inner.log_risk(loss, points), ">", inner.log_risk(loss, best), at=at)


empty = lemma.statement(
    "A unit vector orthogonal to S separates D_c",
    ["abs(u) == 1", "u*x_1 == 0", "u*x_2 == 0", "gamma > 0"],
    given=["abs(x_1) <= 1", "abs(x_2) <= 1", "abs(y_1) == 1", "abs(y_2) == 1", "y_1*x_1 == -y_2*x_2"],
    form=Constants("u, gamma", example="1, 1", counterexample={"x_1": 1, "y_1": 1, "x_2": 1, "y_2": -1}),
    erratum="If D_s spans the whole space, no unit vector is orthogonal to S. Then D_c is empty, so the "
    "claim can fairly be called vacuous, and the paper never uses this case. Lemmas 4.3 and 4.4 and "
    "Theorem 4.2 use this part only for a nonempty D_c, where it holds.",
    reading="The existence of u is taken literally, for any data. Here two samples on a line are opposite, "
    "so both are in D_s.",
)
lemma.correction(
    "If D_c is nonempty, the sum of its samples' directions separates it and is orthogonal to D_s",
    "(best > 0 and dot(U, z) > 0 and norm(U) > 0) or (best == 0 and dot(U, z) == 0)",
    form=Iterates(
        "U, best",
        start="0*z, 0",
        moves=AnyPoint("v", ["norm(v) == 1", "dot(v, z) >= 0"], to="U + v, max(best, dot(v, z))"),
        invariant=["dot(U, z) >= best >= 0", "best > 0 or dot(U, z) == 0"],
    ),
    repairs=empty,
    reading="z is any sample times its label. Each move adds the direction v that puts one sample in D_c. "
    "By definition, best ends positive if z is in D_c, and 0 if it is in D_s.",
)


@lemma.correction("If D_c is nonempty, the claim holds on instances", repairs=empty)
def separated(rng: np.random.Generator) -> Iterator[Any]:
    for data, _ in instances(rng, 15):
        split, u = parts(data), complement_margin(data.X, data.y).direction
        yield compare(split.off_span(u), "==", families.direction(u), at={"data": data})
        yield compare(split.separable.margin(u), ">", 0, at={"data": data})


@lemma.evidence("Along that vector, the risk falls to the least risk of D_s")
def infimum(rng: np.random.Generator) -> Iterator[Any]:
    radii = np.geomspace(1e2, 1e6, 5)
    for data, loss in instances(rng, 3):
        best = inseparable_minimiser(data.X, data.y, loss, weights=data.weights)
        points = best.point + np.outer(radii, complement_margin(data.X, data.y).direction)
        risks = [risk(data.X, data.y, loss, point, weights=data.weights) for point in points]
        yield converges(risks, best.risk, 1 / radii, rate="1/r", label=f"{loss.name}, {data}")
