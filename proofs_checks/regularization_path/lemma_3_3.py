"""On `n` separable samples with maximum margin `gamma_hat`, the limit direction of the regularization path
has a margin of at least `gamma_hat^2/(2*n)`, which is positive.

In the steps, `v` is the direction of the path at radius `B` and `u_hat` the maximum-margin direction. A move
adds a sample `z` (times its label) with the weight `p`, which is minus the slope of the loss there, over `n`.
So the sum `G` of the `p*z` is minus the gradient.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare
from verify.learning import families, max_margin, power_loss, regularization_path

from ._data import STEP_SIZES, cite, lopsided

lemma = Lemma("Lemma 3.3", source=cite("Lemma 3.3"), uses="lemma_b_1", vectors="v, u_hat, z, z_1, G")
lemma.function("l", convex=True)
lemma.let({"pull(s)": "-subgrad(l, s)"})


@lemma.statement("The margin of the limit", reading="The direction at radius 10^9 stands for the limit.")
def margins(rng: np.random.Generator) -> Iterator[Any]:
    for data in [*families.separable(rng, 8), lopsided(10), lopsided(10**6)]:
        bound = max_margin(data.X, data.y).margin ** 2 / (2 * data.size)
        for loss in (*STEP_SIZES, power_loss("1/100")):
            far = regularization_path(data.X, data.y, loss, [10**9], weights=data.weights).points[0]
            yield compare(data.margin(far), ">=", bound, at={"data": data, "loss": loss})
        yield compare(bound, ">", 0)


SAMPLE = ["p > 0", "dot(u_hat, z) >= gamma_hat"]
lemma.step("Equation 24", "dot(G/norm(G), G) == norm(G)", given="norm(G) > 0")
lemma.step(
    "Equation 25",
    "dot(v, G) == total",
    form=Iterates(
        "G, total",
        start="0*v, 0",
        moves=AnyPoint("z, p", to="G + p*z, total + p*dot(v, z)"),
        invariant="dot(v, G) == total",
    ),
)
lemma.step(
    "Equation 26",
    "norm(G) >= dot(G, u_hat) >= total",
    given="norm(u_hat) == 1",
    form=Iterates(
        "G, total",
        start="0*u_hat, 0",
        moves=AnyPoint("z, p", SAMPLE, to="G + p*z, total + p*gamma_hat"),
        invariant="dot(G, u_hat) >= total",
    ),
)
lemma.step(
    "Equation 27",
    "dot(v, G) != norm(G) or above >= below >= p_1*excess",
    let={"excess": "gamma_hat - dot(v, z_1)", "lead": "dot(v, z) - gamma_hat"},
    given=["norm(u_hat) == 1", "p_1 > 0", "dot(v, z_1) <= gamma_hat <= dot(u_hat, z_1)"],
    form=Iterates(
        "G, above, below",
        start="p_1*z_1, 0, p_1*excess",
        moves=AnyPoint("z, p", SAMPLE, to="G + p*z, above + p*max(lead, 0), below + p*max(-lead, 0)"),
        invariant=["above - below >= dot(v, G) - dot(u_hat, G)", "below >= p_1*excess"],
    ),
    reading="above and below are the sums over H and over the other samples. The claim is under equation 24.",
)
sketch = lemma.step(
    "The sketch: equation 10 is at most the bound in equation 11",
    "(27/a^2*a/B + 64/b^2*b/B)/91 <= (27/a^2 + 64/b^2)/91 / sqrt(2)",
    given=["a >= 1", "b >= 1", "B == sqrt(a^2 + b^2)", "27/a^2*b == 64/b^2*a"],
    witness={"a": 3, "b": 4, "B": 5},
    erratum="'Upper bounded' in the sketch after equation 11 stands for 'lower bounded'.",
    kind="typo",
    assuming="the maximum margin of the two axes is 1/sqrt(2)",
    reading="The samples are (1, 0), 27 times, and (0, 1), 64 times. "
    "The loss is 1/z from 1 on. By Lemma B.1, (a, b) is the path at radius B.",
)
lemma.correction(
    "Equation 10 is at least the bound in equation 11",
    "dot(G/norm(G), G) >= total",
    given=["norm(u_hat) == 1", "dot(G, u_hat) >= total > 0"],
    repairs=sketch,
    reading="total is the right side of equation 11, as in equation 26.",
)

EPS = {"eps": "gamma_hat^2/(2*n)", "lambda": "2*n/gamma_hat"}
strict = lemma.step(
    "eps is below half the maximum margin",
    "eps < gamma_hat/2",
    let=EPS,
    integers="n",
    given=["n >= 1", "0 < gamma_hat == norm(z) <= 1"],
    witness={"n": 1, "gamma_hat": 1, "z": [1]},
    erratum="The two are equal for one sample of norm 1. The proof needs only <=.",
    reading="The data is n copies of z, so the maximum margin is the norm of z.",
)
RANGE = ["n >= 1", "0 < gamma_hat <= 1"]
lemma.correction(
    "eps is at most half the maximum margin", "eps <= gamma_hat/2", let=EPS, given=RANGE, repairs=strict
)
lemma.step(
    "Before equation 28: a term of H",
    "pull(B*m)*(m - gamma_hat) <= pull(B*gamma_hat)",
    given=["B > 0", "0 < gamma_hat < m <= 1", "pull(B*m) > 0"],
    reading="pull is minus the slope of the loss, and m the margin of v on the sample.",
)
lemma.step(
    "Before equation 28: the worst sample",
    "pull(B*m)*(gamma_hat - m) >= pull(B*eps)*(gamma_hat - eps) >= pull(B*eps)*gamma_hat/2",
    given=[
        "B > 0",
        "m <= eps",
        "0 < eps <= gamma_hat/2",
        "pull(B*eps) > 0",
        "m < eps or pull(B*m) == pull(B*eps)",
    ],
    reading="The last hypothesis holds because a differentiable loss has one slope at each point.",
)
lemma.step(
    "Equation 28",
    "pull(B*eps)/pull(B*gamma_hat) <= 2*n/gamma_hat",
    given=[*RANGE, "pull(B*gamma_hat) > 0", "n*pull(B*gamma_hat) >= pull(B*eps)*gamma_hat/2"],
)
lemma.step(
    "The integrands after equation 28",
    ["lambda*y == B*gamma_hat", "lambda*far >= near"],
    let={**EPS, "y": "B*eps"},
    given=[*RANGE, "far > 0", "near/far <= 2*n/gamma_hat"],
    reading="near and far are minus the slopes of the loss at B eps and at B gamma_hat.",
)
lemma.step(
    "The integral diverges",
    "total >= k*first",
    given="first > 0",
    form=Iterates(
        "total, piece",
        start="0, first",
        moves=AnyPoint("later", "later >= piece", to="total + piece, later"),
        invariant=["total >= k*first", "piece >= first"],
        time="k",
    ),
    reading="piece is the integral from alpha lambda^k to alpha lambda^(k+1). total sums the earlier ones.",
)
