"""On separable data, let the loss over `a*exp(-b*s)` tend to 1, for some positive `a` and `b`. Then the
direction of the regularization path tends to the maximum-margin direction `u_hat`, which is unique.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import At, Fix, Have, Let, Obtain, Take, Use, compare, converges, from_solver
from verify.learning import baselines, families, max_margin, regularization_path

from ._data import lopsided
from ._setting import PATH, RISK, SEPARABLE, result
from .section_3 import large_margins

lemma = result("Proposition 3.6", uses="section_3")
lemma.let(
    greatest="forall(exists(dot(y, z[i]) <= gamma, i, 1, n), y, norm(y) == 1)",
    exponential_tail="forall(exists(forall(abs(l(s)/(a*exp(-b*s)) - 1) <= eps, s, s >= r), r), eps, eps > 0)",
)
lemma.typo("Proof B.6 says that u_3 has norm at most 1. It needs, and has, a norm below 1.")
BEST = ["n >= 1", *SEPARABLE, "greatest"]

near = lemma.step(
    "A point with almost the maximum margin is near its direction",
    "gamma*norm(x - B*u_hat)^2 <= 4*delta*B^2",
    given=[*BEST, "B > 0", "norm(x) <= B", "0 <= delta < gamma", "margin_at_least(x, B*(gamma - delta), n)"],
    let={"both": "x + B*u_hat"},
    proof=[
        Have(
            "margin_at_least(both, B*(2*gamma - delta), n)",
            [Fix("j"), At("margin_at_least(x, B*(gamma - delta), n)", "j")],
            At("margin_at_least(u_hat, gamma, n)", "j"),
        ),
        Let("length", "norm(both)"),
        Have(
            "length > 0",
            At("margin_at_least(both, B*(2*gamma - delta), n)", "1"),
            Use("Cauchy-Schwarz", u="both", v="z[1]"),
        ),
        [
            At("greatest", "both/length"),
            Obtain("j"),
            At("margin_at_least(both, B*(2*gamma - delta), n)", "j"),
        ],
        "B*(2*gamma - delta) <= gamma*length",
        "4*B^2*(gamma - delta) <= gamma*length^2",
        "norm(x - B*u_hat)^2 <= 4*B^2 - length^2",
    ],
)
lemma.statement(
    "The maximum-margin direction is unique",
    "u == u_hat",
    given=[*BEST, "norm(u) == 1", "margin_at_least(u, gamma, n)"],
    proof=[
        Have("margin_at_least(u, 1*(gamma - 0), n)", Fix("j"), At("margin_at_least(u, gamma, n)", "j")),
        Use(near, x="u", B="1", delta="0"),
    ],
)
steep = lemma.step(
    "Far out, a smaller margin costs more than n times as much",
    "exists(forall(l(B*(gamma - delta)) > n*l(B*gamma), B, B >= B_0), B_0, B_0 > 0)",
    given=["exponential_tail", "a > 0", "b > 0", "n >= 1", "0 < delta < gamma"],
    proof=[
        [At("exponential_tail", "1/2"), Obtain("r")],
        [Take("abs(r)/(gamma - delta) + 3*n/(b*delta)"), Fix("B")],
        "B > 0 and B*(gamma - delta) >= abs(r) and b*B*delta >= 3*n",
        Have("l(B*gamma) <= 3/2*a*exp(-b*B*gamma)", At("r", "B*gamma")),
        Have("l(B*(gamma - delta)) >= a*exp(-b*B*gamma)*exp(b*B*delta)/2", At("r", "B*(gamma - delta)")),
        Have("exp(b*B*delta) > 3*n", Use("exp above its tangent at 0", u="b*B*delta")),
    ],
)
lemma.statement(
    "The path tends to the maximum-margin direction",
    "path_tends_to(u_hat)",
    given=[*RISK, *BEST, *PATH, "a > 0", "b > 0", "exponential_tail"],
    proof=[
        [Fix("eps"), Let("delta", "gamma*min(eps^2, 1)/4"), "0 < delta < gamma and 4*delta <= gamma*eps^2"],
        [Use(steep), Obtain("B_0"), Take("B_0"), Fix("B"), At("B_0", "B")],
        Use(large_margins, c="B*(gamma - delta)"),
        [At("in_ball", "B"), Use(near, x="v(B)"), "norm(v(B) - B*u_hat)^2 <= eps^2*B^2"],
    ],
    reading="gamma is the maximum margin, and u_hat attains it. f is the risk, z[i] is sample i times its "
    "label, p is minus the slope of the loss, and v(B) is the path.",
)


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
