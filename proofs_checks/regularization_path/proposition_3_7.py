"""On separable data, let minus the slope of the loss, over `a*z^(-b)`, tend to 1. Then the direction of the
regularization path converges. A loss that falls to 0 has `b > 1`; this `b` is one more than that of
Proposition 3.8.

In the steps, `model` is the proof's loss with an exact power tail, and `u` the direction of its path.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare
from verify.learning import Loss, families, limit_direction, polynomial_loss, power_loss, regularization_path

from ._data import cite, lopsided
from ._limits import tends_to

lemma = Lemma(
    "Proposition 3.7", source=cite("Proposition 3.7"), uses="lemma_b_1", vectors="u, u_hat, v, w, x, G, H"
)
lemma.function("R", convex=True)
lemma.let(
    {
        "model(z)": "piecewise((a/(b - 1)*z^(1 - b), z >= 1), -a*z + a*b/(b - 1))",
        "pull(z)": "piecewise((a*z^(-b), z >= 1), a)",
    }
)
lemma.typo("The first line of Proof B.7 uses z both as the end of an integral and as its variable.")
TAIL = ["a > 0", "b > 1"]


@lemma.statement("The path tends to a direction that depends on the tail alone")
def tends(rng: np.random.Generator) -> Iterator[Any]:
    hyperbola = Loss(
        "sqrt(1+z^2) - z", lambda z: np.sqrt(1 + z**2) - z, 1, lambda z: 1 / (np.sqrt(1 + z**2) + z)
    )
    tails = [(polynomial_loss(power), power) for power in (Fraction(1, 10), 1, 2, 7)] + [(hyperbola, 1)]
    family = [*families.separable(rng, 10), *map(lopsided, (2, 10, 27, 1000, 10**6))]
    for data, (loss, power) in zip(family, tails * 4, strict=True):
        path = regularization_path(data.X, data.y, loss, np.geomspace(1e3, 1e8, 6), weights=data.weights)
        u = limit_direction(data.X, data.y, power, weights=data.weights).direction
        yield tends_to(path.points, u, f"{loss.name}, {data}")


lemma.step(
    "A loss that falls to 0 has b > 1",
    ["diff(area, z) == a*z^(-b)", "diff(a*log(z), z) == a/z", "area >= a*log(z)"],
    let={"area": "a*(z^(1 - b) - 1)/(1 - b)"},
    given=["a > 0", "0 < b < 1", "z >= 1"],
    reading="For b <= 1, the integral of the tail from 1 to z is at least a log(z), which is unbounded.",
)
lemma.step("The model loss is differentiable", "diff(model(z), z) == -pull(z)", given=TAIL)
lemma.step(
    "The model loss is convex and strictly decreasing", "pull(s) >= pull(t) > 0", given=[*TAIL, "s <= t"]
)
lemma.step("The model loss tends to 0", "limit(a/(b - 1)*z^(1 - b), z, oo) == 0", given=TAIL)
lemma.step(
    "One sample off the tail makes the risk too large",
    "model(z)/n >= model(1)/n == a/(n*(b - 1))",
    given=[*TAIL, "n >= 1", "z <= 1"],
    reading="z is the margin of one sample, whose share of the risk is model(z)/n.",
)
lemma.step(
    "On the tail, the radius only scales the gradient",
    "norm(G - (B/B_0)^(-b)*H) == 0",
    given=[*TAIL, "B > B_0 > 0"],
    form=Iterates(
        "G, H",
        start="0*u, 0*u",
        moves=AnyPoint("x, m", "B_0*m > 1", to="G + a*(B*m)^(-b)*x, H + a*(B_0*m)^(-b)*x"),
        invariant="norm(G - (B/B_0)^(-b)*H) == 0",
    ),
    reading="A move adds a sample x, times its label, on which u has the margin m. G and H are the "
    "gradients at B u and at B_0 u, times -n.",
)
lemma.step(
    "The two sets of weights come close",
    "abs(p/total - p_model/total_model) <= 4*delta",
    given=[
        "0 < p_model <= total_model",
        "abs(p/p_model - 1) <= delta <= 1/2",
        "abs(total/total_model - 1) <= delta",
    ],
    reading="p is minus the loss's slope on one sample and total the sum over all. "
    "By equation 13, delta tends to 0.",
)
lemma.step(
    "A mean of the samples is no shorter than the maximum margin",
    "norm(G) >= dot(G, u_hat) >= total*gamma_hat",
    given="norm(u_hat) == 1",
    form=Iterates(
        "G, total",
        start="0*u_hat, 0",
        moves=AnyPoint("x, q", ["q >= 0", "dot(x, u_hat) >= gamma_hat"], to="G + q*x, total + q"),
        invariant="dot(G, u_hat) >= total*gamma_hat",
    ),
    reading="total is the sum of the weights q, which is 1 in the proof.",
)
lemma.step(
    "So the two gradients' directions come close",
    ["abs(norm(G) - norm(H)) <= norm(G - H)", "norm(G/norm(G) - H/norm(H)) <= norm(G - H)/gamma_hat"],
    given=["norm(G) >= gamma_hat > 0", "norm(H) >= gamma_hat"],
)
lemma.step(
    "Near collinearity makes the inner product positive",
    "dot(-size*x, B*u - B*v) > 0",
    given=["size > 0", "B > 0", "norm(u) == 1", "norm(v) == 1", "norm(v - u) > eps", "norm(x - v) <= eps/2"],
    reading="B v is the path's point, and -size x the model's gradient there.",
)
lemma.step("Convexity gives the contradiction", "R(B*u) > R(w)", given="dot(subgrad(R, w), B*u - w) > 0")


@lemma.evidence("For an exact power tail, the direction is constant far out")
def constant(rng: np.random.Generator) -> Iterator[Any]:
    for data in [*families.separable(rng, 3), lopsided(1000)]:
        path = regularization_path(data.X, data.y, power_loss(2), [1e3, 1e30], weights=data.weights).points
        yield compare(families.direction(path[0]), "==", families.direction(path[1]), at={"data": data})
