"""Suppose that the risk does not attain its infimum, and `B > 0`. A point minimises the risk over the ball
of radius `B` if and only if it has norm `B` and points against the gradient there.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import Lemma, compare, from_solver
from verify.learning import EXPONENTIAL, LOGISTIC, baselines, families, regularization_path, risk_gradient

from ._data import NONSEPARABLE, cite, lopsided

lemma = Lemma("Lemma B.1", source=cite("Lemma B.1"), given="B > 0", vectors="w, v, better, d")
lemma.function("R", convex=True)
lemma.let(g="subgrad(R, w)")
lemma.typo("B > 0 is left unsaid: the lemma divides by B.")

lemma.statement(
    "The minimiser points against the gradient",
    "w/B == -d/norm(d)",
    given=["norm(w) <= B", "F_w > F_better >= F_w + dot(d, better - w)"],
    assuming={
        "the first-order condition for a minimiser (equation 23)": "dot(d, -B*d - norm(d)*w) >= 0",
    },
    reading="d is the gradient at the minimiser w. The infimum is not attained, so some point is better, and "
    "the risk is convex. Equation 23 is used at the point of the sphere that lies against the gradient.",
)
lemma.statement(
    "A point against the gradient is the only minimiser",
    "F_v > F_w",
    given=["norm(w) == B", "w/B == -d/norm(d)", "norm(v) <= B", "v != w", "F_v >= F_w + dot(d, v - w)"],
    reading="F_v and F_w are the risks at v and w, and d is the gradient at w. The risk is convex.",
)

lemma.step("Equation 23 makes a minimiser", "R(v) >= R(w)", given="dot(g, v - w) >= 0")
lemma.step(
    "A minimiser meets equation 23, up to any eps",
    ["norm(w + t*(v - w)) <= B", "dot(d, v - w) >= -eps"],
    given=["norm(w) <= B", "norm(v) <= B", "0 < t <= 1", "eps > 0", "0 <= rise <= t*(dot(d, v - w) + eps)"],
    reading="rise is the change of the risk from w to w + t (v - w), and d is the gradient at w. "
    "By differentiability, each eps has a t that meets the upper bound.",
)
lemma.step("The gradient is never 0", "norm(g) > 0", given="R(better) < R(w)")
lemma.step(
    "A point against the gradient meets equation 23",
    "dot(d, v + B*d/norm(d)) >= 0",
    given=["norm(d) > 0", "norm(v) <= B"],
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
