"""Under the conditions of Theorem 4.2, let the path tend to a direction, and let D_c have `k >= 1` samples.
That direction's margin on D_c is at least `gamma_hat^2/(8*k)`, which is positive. As in Proof C.1,
`gamma_hat` is the best margin on D_c of a unit vector `u_hat` orthogonal to S.

Part 2 of Lemma 4.1 is used only for a nonempty D_c, where it holds.

In the steps, `w` is the path's point at radius `B`, and `v` the direction of its part `w_perp` off S. A
sample times its label is `z`, with the part `z_perp` off S. `G` is minus the gradient's part off S, and
`pull` is minus the slope of the loss.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare
from verify.learning import EXPONENTIAL, complement_margin, families, polynomial_loss, regularization_path
from verify.learning.parts import parts

from ._data import cite
from ._mixed import instances

lemma = Lemma(
    "Lemma 4.3",
    source=cite("Lemma 4.3"),
    uses=["lemma_b_1", "lemma_3_3", "lemma_4_1"],
    vectors="u_hat, v, w, w_S, w_perp, z, z_1, z_perp, G",
)
lemma.function("l", convex=True)
lemma.let({"pull(s)": "-subgrad(l, s)"})
lemma.typo("The last integral of Proof C.1 has the loss in place of its derivative.")


@lemma.statement(
    "The margin of the limit on D_c", reading="The direction at radius 10^9 stands for the limit."
)
def margins(rng: np.random.Generator) -> Iterator[Any]:
    rows = [[0, 0, 1], [0, 0, -1], ["1/10", "1/10", "1/2"], ["3/5", "-4/5", 0]]
    lopsided = families.dataset("P(10^6) beside an opposite pair", rows, [1, 1, 10**6 - 1, 1])
    for data, loss in [*instances(rng, 15), (lopsided, EXPONENTIAL), (lopsided, polynomial_loss("1/10"))]:
        outer = parts(data).separable
        bound = complement_margin(data.X, data.y).margin ** 2 / (8 * outer.size)
        far = regularization_path(data.X, data.y, loss, [10**9], weights=data.weights).points[0]
        yield compare(outer.margin(far), ">=", bound, at={"data": data, "loss": loss})
        yield compare(bound, ">", 0)


early = lemma.step(
    "The bound is positive with the maximum margin of Section 3",
    "gamma_hat^2/8 > 0",
    given=["a^2 + b^2 == 1", "gamma_hat == min(a, -a, b)", "gamma_hat >= 0"],
    witness={"a": 0, "b": 1, "gamma_hat": 0},
    erratum="The maximum margin is redefined only inside Proof C.1. With the definition that stands where "
    "the lemma is stated, the bound can be 0.",
    kind="typo",
    reading="The samples are (1, 0), (-1, 0) and (0, 1); the last forms D_c. No direction has a positive "
    "margin on both of the first two, so a direction (a, b) with a nonnegative margin attains the maximum.",
)


@lemma.correction("The bound is positive with the maximum margin of Proof C.1", repairs=early)
def positive(rng: np.random.Generator) -> Iterator[Any]:
    for data in families.mixed(rng, 20):
        yield compare(complement_margin(data.X, data.y).margin, ">", 0, at={"data": data})


lemma.step(
    "Equation 35",
    "dot(w_perp/norm(w_perp), G) == norm(G)",
    let={"G": "c*w_perp"},
    given=["c > 0", "norm(w_perp) > 0"],
    reading="By Lemma B.1, minus the gradient is c w, so its part off S is c w_perp.",
)
SAMPLE = ["p > 0", "dot(v, z - z_perp) == 0", "dot(u_hat, z - z_perp) == 0"]
ADDS = "A move adds a sample of D_c with the weight p = pull/n. Those of D_s have no part off S."
lemma.step(
    "Equation 36",
    "dot(v, G) == total",
    form=Iterates(
        "G, total",
        start="0*v, 0",
        moves=AnyPoint("z, z_perp, p", SAMPLE[:2], to="G + p*z_perp, total + p*dot(v, z)"),
        invariant="dot(v, G) == total",
    ),
    reading=ADDS,
)
SAMPLE_IN_D_C = [*SAMPLE, "dot(u_hat, z) >= gamma_hat"]
lemma.step(
    "Equation 37",
    "norm(G) >= dot(G, u_hat) >= total",
    given="norm(u_hat) == 1",
    form=Iterates(
        "G, total",
        start="0*u_hat, 0",
        moves=AnyPoint("z, z_perp, p", SAMPLE_IN_D_C, to="G + p*z_perp, total + p*gamma_hat"),
        invariant="dot(G, u_hat) >= total",
    ),
    reading=ADDS,
)
lemma.step(
    "A bounded part on S does not change the limit direction",
    "norm((w_S + w_perp)/B - w_perp/norm(w_perp)) <= 2*M/B",
    given=["norm(w_S + w_perp) == B", "norm(w_S) <= M < B", "dot(w_S, w_perp) == 0"],
)
lemma.step(
    "Equations 38 and 39",
    "left < right or above >= below >= p_1*(gamma_hat - m_1)",
    given=["p_1 > 0", "m_1 <= gamma_hat"],
    form=Iterates(
        "left, right, above, below",
        start="p_1*m_1, p_1*gamma_hat, 0, p_1*(gamma_hat - m_1)",
        moves=AnyPoint(
            "m, p",
            "p > 0",
            to="left + p*m, right + p*gamma_hat, above + p*max(m - gamma_hat, 0),"
            " below + p*max(gamma_hat - m, 0)",
        ),
        invariant=["above - below == left - right", "below >= p_1*(gamma_hat - m_1)"],
    ),
    reading="m is the margin of v on a sample. left and right are the sums in equations 36 and 37, so "
    "left >= right by equation 35. above is the sum over H, and below the sum over the rest of D_c.",
)
lemma.step(
    "The two margins differ by at most eps",
    "abs(dot(w/B, z) - dot(v, z)) <= eps",
    given=["norm(w/B - v) <= eps", "norm(z) <= 1"],
)
lemma.step(
    "The upper bound on equation 38",
    [
        "pull(B*s)*(m - gamma_hat) <= pull(B*(gamma_hat - eps))*(1 - gamma_hat)",
        "pull(B*(gamma_hat - eps))*(1 - gamma_hat)*h <= pull(B*gamma_hat/2)*k",
    ],
    given=[
        "B > 0",
        "0 < eps < gamma_hat/2",
        "gamma_hat < m <= 1",
        "abs(s - m) <= eps",
        "pull(B*s) > 0",
        "0 <= h <= k",
    ],
    hints=["pull(B*s) <= pull(B*(gamma_hat - eps))", "pull(B*(gamma_hat - eps)) <= pull(B*gamma_hat/2)"],
    reading="The first part bounds each of the h terms of H. On its sample, w/B has the margin s.",
)
lemma.step(
    "The lower bound on equation 39",
    "pull(B*s)*(gamma_hat - m) >= pull(2*B*eps)*(gamma_hat - eps) >= pull(2*B*eps)*gamma_hat/2",
    given=["B > 0", "0 < eps < gamma_hat/2", "m <= eps", "abs(s - m) <= eps", "pull(2*B*eps) > 0"],
    assuming={"the loss has one slope at each point": "s != 2*eps or pull(B*s) == pull(2*B*eps)"},
    hints="pull(B*s) >= pull(2*B*eps)",
)
lemma.step(
    "The slope falls too slowly",
    [
        "0 < eps < gamma_hat/2",
        "gamma_hat*t/(4*eps) == B*gamma_hat/2 > t",
        "far >= near*gamma_hat/(2*k) == near*4*eps/gamma_hat",
    ],
    let={"eps": "gamma_hat^2/(8*k)", "t": "2*B*eps"},
    given=["B > 0", "k >= 1", "0 < gamma_hat <= 1", "far*k >= near*gamma_hat/2"],
    reading="near and far are pull(t) and pull(B gamma_hat/2). The integral diverges as for Lemma 3.3.",
)
