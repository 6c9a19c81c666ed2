"""On separable data, let the step size meet equation 7 and be at most one over twice the first risk. Then
the direction of gradient descent converges if and only if that of the regularization path does, and the two
limits are equal. Equation 7 is read with the gradient of the risk on its right side, for every step.

In the steps, `u` is the path's limit, `w` an iterate, `g` the gradient there and `w_next` the next iterate.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare
from verify.learning import (
    EXPONENTIAL,
    families,
    gradient_descent,
    gradient_flow,
    periodic_loss,
    regularization_path,
)

from ._data import RECIPROCAL, SHIFTED_RECIPROCAL, SHIFTED_SQUARE, STEP_SIZES, cite, lopsided
from ._limits import AGAINST_THE_TAIL, CONTINUED, both_converge, limit, tends_to, with_losses

lemma = Lemma(
    "Theorem 3.1",
    source=cite("Theorem 3.1"),
    uses=["theorem_2_3", "lemma_2_1", "lemma_3_5"],
    vectors="u, w, w_0, g, x",
)
lemma.function("R", convex=True)
lemma.let(w_next="w - eta*g", far="(1 + alpha)*norm(w)")
lemma.typo("Equation 7 lacks its gradient (see Remark 3.2), and its t_0 is not defined.")
lemma.typo("The text and Proof B.5 swap 'if' and 'only if': Theorem 2.3 gives the 'only if' half.")


@lemma.statement(
    "Both tend to one direction, with every step taken",
    reading="Two polynomial tails, for 4^8 steps on 27 copies of (1, 0) and 64 of (0, 1).",
)
def every_step() -> Iterator[Any]:
    data = families.dataset("two axes, 27 and 64 times", [[1, 0], [0, 1]], [27, 64])
    for loss in (SHIFTED_RECIPROCAL, RECIPROCAL):
        problem, u = (data.X, data.y, loss), limit(data, loss)
        run = gradient_descent(*problem, STEP_SIZES[loss], 4 ** np.arange(9), weights=data.weights)
        path = regularization_path(*problem, 2 ** np.arange(9), weights=data.weights)
        yield tends_to(run.points, u, f"descent, {loss.name}")
        yield tends_to(path.points, u, f"path, {loss.name}")


@lemma.statement("Both tend to one direction, far out", assuming=CONTINUED, reading=AGAINST_THE_TAIL)
def far_out(rng: np.random.Generator) -> Iterator[Any]:
    lopsided_runs = [(lopsided(1000), loss) for loss in (EXPONENTIAL, SHIFTED_RECIPROCAL, SHIFTED_SQUARE)]
    for data, loss in [*with_losses(families.separable(rng, 10)), *lopsided_runs]:
        yield from both_converge(data, loss)


@lemma.evidence(
    "The inequality behind the limit, on runs of every loss",
    reading="The sum in Proof B.5, from step 1000 on, with the least alpha that Proof B.4 allows.",
)
def progress(rng: np.random.Generator) -> Iterator[Any]:
    for data, loss in with_losses(families.separable(rng, 5)):
        problem, eta, u = (data.X, data.y, loss), float(STEP_SIZES[loss]), limit(data, loss)
        run = gradient_descent(*problem, eta, range(1000, 5001, 500), weights=data.weights).points
        norms = np.linalg.norm(run, axis=1)
        path = regularization_path(*problem, norms, weights=data.weights).points
        alpha = families.direction_gap(path, u).max() / data.margin(u)
        bound = (norms[1:] - norms[0]) / (1 + alpha) - eta * np.exp(data.log_risk(loss, run[0]))
        yield compare((run[1:] - run[0]) @ u, ">=", bound, given=norms[0] > 1, at={"data": data})


@lemma.evidence(
    "Where the path keeps swinging, so does the gradient flow",
    reading="The loss has two polynomial tails in turn. Both directions swing by 0.02, early and late.",
)
def both_swing() -> Iterator[Any]:
    data, loss = lopsided(1000), periodic_loss(4)
    flow = gradient_flow(data.X, data.y, loss, np.geomspace(1e20, 1e56, 73), weights=data.weights).points
    path = regularization_path(
        data.X, data.y, loss, np.linalg.norm(flow, axis=1), weights=data.weights
    ).points
    for points in (flow, path):
        for period in np.array_split(families.direction(points)[:, 1], 2):
            yield compare(np.ptp(period), ">=", 0.02)


POSITIVE = ["eta > 0", "alpha > 0", "norm(w) > 1"]
lemma.step(
    "The choice of alpha",
    ["alpha > 0", "1/(1 + alpha) == 1 - eps"],
    let={"alpha": "eps/(1 - eps)"},
    given="0 < eps < 1",
)
lemma.step(
    "Convexity and Lemma 3.5",
    ["dot(g, w - far*u) >= R(w) - R(far*u) >= 0", "dot(g, w) >= far*dot(g, u)"],
    let={"g": "subgrad(R, w)"},
    given="R(far*u) <= R(w)",
)
lemma.step(
    "The progress of one step along u",
    "dot(w_next - w, u) == dot(-eta*g, u) >= dot(-eta*g, w)/far == dot(w_next - w, w)/far"
    " == (norm(w_next)^2/2 - norm(w)^2/2 - norm(w_next - w)^2/2)/far",
    given=[*POSITIVE, "dot(g, w) >= far*dot(g, u)"],
)
lemma.step(
    "The growth of the squared norm",
    "(norm(w_next)^2/2 - norm(w)^2/2)/norm(w) >= norm(w_next) - norm(w)",
    given="norm(w) > 1",
)
lemma.step(
    "The squared length of a step",
    "norm(w_next - w)^2/(2*far) <= norm(w_next - w)^2/2 == eta^2*norm(g)^2/2 <= eta*(F - F_next)",
    given=[*POSITIVE, "F_next - F <= -eta/2*norm(g)^2"],
    reading="F and F_next are the risks at w and at w_next.",
)
lemma.step(
    "The steps add up",
    "dot(w - w_0, u) >= (norm(w) - norm(w_0))/(1 + alpha) - eta*F_0",
    given=["eta > 0", "alpha > 0", "F_0 >= 0"],
    form=Iterates(
        "w, F",
        start="w_0, F_0",
        moves=AnyPoint(
            "x, F_x",
            ["F_x >= 0", "dot(x - w, u) >= (norm(x) - norm(w))/(1 + alpha) - eta*(F - F_x)"],
            to="x, F_x",
        ),
        invariant=["F >= 0", "dot(w - w_0, u) >= (norm(w) - norm(w_0))/(1 + alpha) - eta*(F_0 - F)"],
    ),
    reading="Time is counted from t_0, and F is the risk. A move meets the three displays before.",
)
lemma.step(
    "Division by the norm",
    "dot(w/norm(w), u) >= 1 - eps + (dot(w_0, u) - (1 - eps)*norm(w_0) - eta*F_0)/norm(w)",
    given=["norm(w) > 1", "dot(w - w_0, u) >= (1 - eps)*(norm(w) - norm(w_0)) - eta*F_0"],
)
lemma.step(
    "An inner product near 1 gives a direction near u",
    "norm(w/norm(w) - u)^2 <= 2*eps",
    given=["norm(u) == 1", "dot(w/norm(w), u) >= 1 - eps"],
)
