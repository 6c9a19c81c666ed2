"""On separable data, let the loss over `a*exp(-b*z)` tend to 1, for some positive `a` and `b`. Then the
direction of the regularization path tends to the maximum-margin direction, which is unique.

`z` is a sample times its label, and `gamma_hat` is the maximum margin.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare, converges, from_solver
from verify.learning import EXPONENTIAL, LOGISTIC, Loss, baselines, families, max_margin, regularization_path

from ._data import cite, lopsided
from ._limits import tends_to, with_losses

lemma = Lemma("Proposition 3.6", source=cite("Proposition 3.6"), vectors="u_1, u_2, z, z_1")
lemma.let(u_3="(u_1 + u_2)/2")
lemma.typo("Proof B.6 says that u_3 has norm at most 1. It needs, and has, a norm below 1.")
RADII = np.geomspace(1e2, 1e8, 7)
UNITS = ["norm(u_1) == 1", "norm(u_2) == 1"]


@lemma.statement("The path tends to the maximum-margin direction")
def tends(rng: np.random.Generator) -> Iterator[Any]:
    steep = Loss("3 exp(-2z) + exp(-5z)", lambda z: 3 * np.exp(-2 * z) + np.exp(-5 * z))
    gentle = Loss("log(1 + exp(-z/4))", lambda z: np.log(1 + np.exp(-z / 4)))
    family = [*families.separable(rng, 11), *map(lopsided, (2, 10, 1000, 10**6))]
    for data, loss in with_losses(family, [EXPONENTIAL, LOGISTIC, steep, gentle]):
        path = regularization_path(data.X, data.y, loss, RADII, weights=data.weights).points
        yield tends_to(path, max_margin(data.X, data.y).direction, f"{loss.name}, {data}")


lemma.statement(
    "The maximum-margin direction is unique",
    "min(m_1, m_2) < gamma_hat or m_3 > gamma_hat*norm(u_3) or norm(u_1 - u_2) == 0",
    given=[*UNITS, "gamma_hat > 0"],
    form=Iterates(
        "m_1, m_2, m_3",
        start="dot(u_1, z_1), dot(u_2, z_1), dot(u_3, z_1)",
        moves=AnyPoint("z", to="min(m_1, dot(u_1, z)), min(m_2, dot(u_2, z)), min(m_3, dot(u_3, z))"),
        invariant="m_3 >= (m_1 + m_2)/2",
    ),
    reading="Each move adds a sample, and m_k is the least product of u_k with one. If u_1 and u_2 attain "
    "gamma_hat and the direction of u_3 does no better, then u_1 = u_2.",
)

lemma.step(
    "The midpoint keeps the margin",
    "dot(u_3, z) == dot(u_1, z)/2 + dot(u_2, z)/2 >= gamma_hat",
    given=["dot(u_1, z) >= gamma_hat", "dot(u_2, z) >= gamma_hat"],
)
lemma.step(
    "The midpoint's direction has a larger margin",
    ["norm(u_3) < 1", "dot(u_3/norm(u_3), z) > gamma_hat"],
    given=[*UNITS, "norm(u_1 - u_2) > 0", "dot(u_3, z) >= gamma_hat > 0"],
)
lemma.step(
    "The risk along the maximum-margin direction",
    "total/n <= worst <= 2*a*exp(-b*B*gamma_hat)",
    given=["a > 0", "abs(worst/(a*exp(-b*B*gamma_hat)) - 1) <= 1/2"],
    form=Iterates(
        "total",
        start="0",
        moves=AnyPoint("loss", "loss <= worst", to="total + loss"),
        invariant="total <= n*worst",
        time="n",
        since=1,
    ),
    reading="worst is the loss at B gamma_hat, which bounds each sample's. B is large, as in equation 12.",
)
lemma.step(
    "The risk of a point with a smaller margin",
    "loss/n >= a/(2*n)*exp(-b*B*(gamma_hat - eps)) == a*exp(-b*B*gamma_hat) * exp(b*B*eps)/(2*n)",
    given=["a > 0", "n >= 1", "abs(loss/(a*exp(-b*B*(gamma_hat - eps))) - 1) <= 1/2"],
    reading="loss is the loss at B (gamma_hat - eps), and eps is the proof's epsilon'.",
)
lemma.step(
    "For large B the two bounds conflict",
    "a*exp(-b*B*gamma_hat) * exp(b*B*eps)/(2*n) > 2*a*exp(-b*B*gamma_hat)",
    given=["a > 0", "b > 0", "eps > 0", "n >= 1", "B > log(4*n)/(b*eps)"],
)


@lemma.evidence("For exp(-z), the margin is within log(n)/B of the maximum at every radius")
def every_radius(rng: np.random.Generator) -> Iterator[Any]:
    for data in [*families.separable(rng, 5), lopsided(1000)]:
        path = regularization_path(data.X, data.y, "exp", RADII / 100, weights=data.weights).points
        bounds = max_margin(data.X, data.y).margin - np.log(data.size) / (RADII / 100)
        yield compare([data.margin(w) for w in path], ">=", bounds, at={"data": data})


@lemma.evidence("On P(n), the error times B tends to |log((n - 1)/25.5)| / sqrt(1.06)")
def exact_rate() -> Iterator[Any]:
    for data in map(lopsided, (10, 1000)):
        radii = np.geomspace(1e2, 1e5, 7)
        path = regularization_path(data.X, data.y, "exp", radii, weights=data.weights).points
        errors = families.direction_gap(path, [9, 5])
        constant = abs(np.log((data.size - 1) / 25.5)) / np.sqrt(1.06)
        yield converges(errors * radii, constant, 1 / radii, rate="1/B", label=str(data))


@lemma.evidence("The maximum-margin direction agrees with cvxpy's")
def against_cvxpy(rng: np.random.Generator) -> Iterator[Any]:
    for data in [*families.separable(rng, 0), lopsided(2)]:
        theirs = baselines.svm(data.X, data.y).direction
        yield compare(from_solver(theirs), "==", max_margin(data.X, data.y).direction, at={"data": data})
