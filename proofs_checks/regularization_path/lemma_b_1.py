"""Suppose that the risk `f` does not attain its infimum, and `B > 0`. A point minimises `f` over the ball of
radius `B` if and only if it has norm `B` and points against the gradient there.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import At, Fix, Have, Obtain, Use, compare, from_solver
from verify.learning import EXPONENTIAL, LOGISTIC, baselines, families, regularization_path, risk_gradient

from ._data import NONSEPARABLE, lopsided
from ._setting import PATH, RISK, RISK_READING, SEPARABLE_OFF_S, result
from .section_3 import gradient, no_minimum, regular

lemma = result("Lemma B.1", uses="section_3", given="B > 0")
lemma.let(g="grad(f, v(B))")
lemma.typo("B > 0 is left unsaid: the lemma divides by B.")

first_order = lemma.step(
    "Equation 23",
    "dot(g, y - v(B)) >= 0",
    given=["differentiable(f)", *PATH, "norm(y) <= B"],
    let={"between": "v(B) + a*(y - v(B))"},
    proof=[
        At("in_ball", "B"),
        Have(
            "forall(1*(f(between) - f(v(B))) + a*0 + a^2*0 >= 0, a, 0 < a <= 1)",
            Fix("a"),
            Use("triangle inequality", u="v(B)", v="y", a="1 - a", b="a"),
            At("least_in_ball", "B", "between"),
        ),
        Use("the slope along a line", x="v(B)", g="g", v="y - v(B)", s="1", A="0", B="0"),
    ],
)
against = lemma.statement(
    "The minimiser points against the gradient",
    ["v(B)/B == -g/norm(g)", "norm(v(B)) == B"],
    given=["convex_and_differentiable", "unattained", *PATH],
    proof=[
        Have(
            "norm(g) > 0",
            At("unattained", "v(B)"),
            Obtain("y"),
            Use("gradient inequality", x="v(B)"),
            "dot(g, y - v(B)) < 0",
        ),
        Use(first_order, y="-B*g/norm(g)"),
        At("in_ball", "B"),
        ["dot(g, v(B)) <= -B*norm(g)", "norm(v(B))^2 <= B^2"],
        "norm(v(B)/B + g/norm(g))^2 <= 0",
        "v(B)/B == -g/norm(g)",
    ],
    reading="f is any convex, differentiable function. Section 3 shows that the risk is one.",
)
lemma.statement(
    "A point against the gradient is the only minimiser",
    "f(y) > f(x)",
    given=["convex(f)", "norm(x) == B", "x/B == -grad(f, x)/norm(grad(f, x))", "norm(y) <= B", "y != x"],
    proof=["dot(x, y - x) < 0", "dot(grad(f, x), y - x) > 0", Use("gradient inequality")],
)
balance = lemma.statement(
    "For the risk, the pulls of the samples add up along the path",
    "sum(p(dot(v(B), z[i]))*dot(d, z[i]), i, 1, n) >= 0",
    given=[*RISK, *SEPARABLE_OFF_S, *PATH, "dot(v(B), d) >= 0"],
    let={"pull": "sum(p(dot(v(B), z[i]))*z[i], i, 1, n)"},
    proof=[
        [Use(regular), Use(no_minimum), Use(against)],
        "dot(d, v(B)/B) == dot(d, -g/norm(g))",
        "dot(d, g) <= 0",
        Use(gradient, m="1", x="v(B)"),
        "dot(d, pull) >= 0",
        Have("sum(p(dot(v(B), z[i]))*dot(d, z[i]), i, 1, n) == dot(d, pull)", Fix("j")),
    ],
    reading=f"This is the lemma as equations 24 to 26 use it. {RISK_READING}",
)


@lemma.evidence(
    "The minimisers that cvxpy finds point against the gradient",
    reading="cvxpy does not use this lemma. Its risks also match those of our path, which does.",
)
def against_cvxpy() -> Iterator[Any]:
    radii = [1, 3]
    for data in (lopsided(10), NONSEPARABLE):
        for loss in (EXPONENTIAL, LOGISTIC):
            problem = (data.X, data.y, loss)
            theirs = baselines.path(*problem, radii, weights=data.weights)
            ours = regularization_path(*problem, radii, weights=data.weights).points
            gradients = np.array([risk_gradient(*problem, w, weights=data.weights) for w in theirs])
            cosines = np.vecdot(theirs, families.direction(gradients)) / radii
            yield compare(from_solver(cosines), "==", -1)
            yield compare(from_solver(data.log_risk(loss, theirs)), "==", data.log_risk(loss, ours))
