"""On any data, let the loss have a continuous, positive second derivative, and let the step size be as in
Theorem 3.1. With D_c, D_s and S as in Lemma 4.1:

1. On S, gradient descent and the regularization path both tend to the minimiser of the risk of D_s.

2. If D_c is nonempty, both norms tend to infinity. Either direction converges if and only if the other does,
and then the two limits are equal and orthogonal to S.

Part 2 of Lemma 4.1 is used only for a nonempty D_c, where it holds.

In the steps, `u` is the path's limit. An iterate has the parts `w_S` on S and `p` off S, its gradient `g` has
the parts `g_S` and `g_perp`, and `p_next` belongs to the next iterate.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare, converges
from verify.learning import families, gradient_descent, inseparable_minimiser, regularization_path
from verify.learning.parts import parts

from ._data import RECIPROCAL, STEP_SIZES, TAIL_POWERS, cite
from ._limits import AGAINST_THE_TAIL, CONTINUED, both_converge, late_descent, limit
from ._mixed import CURVED, instances

lemma = Lemma(
    "Theorem 4.2",
    source=cite("Theorem 4.2"),
    uses=["lemma_2_1", "theorem_2_3", "lemma_4_1", "lemma_4_4"],
    vectors="u, w, w_0, w_S, p, p_0, g_S, g_perp, x, x_perp",
)
lemma.function("R", convex=True)
lemma.let(g="g_S + g_perp", p_next="p - eta*g_perp", far="(1 + alpha)*norm(p)")
lemma.typo("Equation 7, which the theorem assumes, lacks its gradient (see Remark 3.2).")
lemma.typo("The text and Proof C.3 swap 'if' and 'only if': Theorem 2.3 gives the 'only if' half.")
TIMES = 2 ** np.arange(7, 14)


@lemma.statement(
    "On S, both tend to the minimiser",
    reading="Every step is taken. A last coordinate 1 is appended, so that a minimiser at 0 has a scale.",
)
def on_span(rng: np.random.Generator) -> Iterator[Any]:
    whole = families.dataset("no separable sample", [[1, 0], [0, 1], ["-3/5", "-4/5"]], [3, 1, 1])
    for data, loss in reversed([*instances(rng, 0), *((whole, loss) for loss in CURVED[:2])]):
        problem, split = (data.X, data.y, loss), parts(data)
        v = inseparable_minimiser(*problem, weights=data.weights).point
        run = gradient_descent(*problem, STEP_SIZES[loss], TIMES, weights=data.weights).points
        path = regularization_path(*problem, TIMES, weights=data.weights).points
        for name, points in {"descent": run, "path": path}.items():
            values = np.c_[split.on_span(points), np.ones(len(TIMES))]
            yield converges(
                values,
                [*v, 1],
                TIMES**-0.5,
                rate="1/sqrt(t) or 1/sqrt(B)",
                label=f"{name}, {loss.name}, {data}",
            )


@lemma.statement("Both tend to one direction, orthogonal to S", assuming=CONTINUED, reading=AGAINST_THE_TAIL)
def off_span(rng: np.random.Generator) -> Iterator[Any]:
    for data, loss in instances(rng, 3):
        yield from both_converge(data, loss)
        yield compare(parts(data).off_span(u := limit(data, loss)), "==", u, at={"data": data})


@lemma.statement("Both norms tend to infinity", assuming=CONTINUED)
def unbounded(rng: np.random.Generator) -> Iterator[Any]:
    for data, loss in instances(rng, 0):
        fast = loss in TAIL_POWERS
        times = 10 ** np.geomspace(4, 16 if fast else 256, 7)
        late = late_descent(data, loss, times)
        path = regularization_path(data.X, data.y, loss, TIMES, weights=data.weights).points
        rates, rate = (times**-0.25, "t^(-1/4)") if fast else (1 / np.log(times), "1/log(t)")
        yield converges(
            1 / np.linalg.norm(late, axis=1), 0, rates, rate=rate, label=f"1/norm, {loss.name}, {data}"
        )
        yield compare(np.linalg.norm(path, axis=1) / TIMES, "==", 1, at={"data": data})


@lemma.evidence("Without a positive second derivative, the two can differ on S")
def flat() -> Iterator[Any]:
    problem = ([[1, 0], [-1, 0], [0, 1]], [1, 1, 1], RECIPROCAL)
    run = gradient_descent(*problem, STEP_SIZES[RECIPROCAL], TIMES, start=["1/2", 0]).points
    path = regularization_path(*problem, TIMES).points
    yield compare(run[:, 0] - path[:, 0], "==", 1 / 2)


ALPHA = {"alpha": "eps/(1 - eps)"}
outside = lemma.step(
    "alpha is in the range of Lemma 4.4",
    "0 < alpha < 1",
    let=ALPHA,
    given="0 < eps < 1",
    witness={"eps": "5/6"},
    erratum="Proof C.3 takes any eps below 1, but Lemma 4.4 needs alpha < 1. Only small eps matters.",
    reading="Lemma 4.4 is applied only in the range for which it is stated.",
)
lemma.correction(
    "For eps < 1/2 it is",
    ["0 < alpha < 1", "1/(1 + alpha) == 1 - eps"],
    let=ALPHA,
    given="0 < eps < 1/2",
    repairs=outside,
)
POSITIVE = ["eta > 0", "alpha > 0", "norm(p) >= 1"]
lemma.step(
    "Convexity and Lemma 4.4",
    "dot(g, p - far*u) == dot(g, w - w_S - far*u) >= R(w) - R(w_S + far*u) >= 0",
    let={"w": "w_S + p", "g": "subgrad(R, w)"},
    given="R(w_S + far*u) <= R(w)",
)
lemma.step(
    "The progress of one step along u",
    "dot(-eta*g, u) >= dot(-eta*g, p)/far == dot(p_next - p, p)/far"
    " == (norm(p_next)^2/2 - norm(p)^2/2 - norm(p_next - p)^2/2)/far",
    given=[*POSITIVE, "dot(g_S, p) == 0", "dot(g, p - far*u) >= 0"],
)
lemma.step(
    "The growth of the squared norm off S",
    "(norm(p_next)^2/2 - norm(p)^2/2)/norm(p) >= norm(p_next) - norm(p)",
    given="norm(p) >= 1",
)
lemma.step(
    "The squared length of a step off S",
    "norm(p_next - p)^2/(2*far) <= norm(p_next - p)^2/2 <= norm(-eta*g)^2/2"
    " == eta^2*norm(g)^2/2 <= eta*(F - F_next)",
    given=[*POSITIVE, "dot(g_S, g_perp) == 0", "F_next - F <= -eta/2 * norm(g)^2"],
    reading="F and F_next are the risks of this iterate and of the next.",
)
lemma.step(
    "The steps add up",
    "dot(w - w_0, u) >= (norm(p) - norm(p_0))/(1 + alpha) - eta*F_0",
    given=["eta > 0", "alpha > 0", "F_0 >= 0"],
    form=Iterates(
        "w, p, F",
        start="w_0, p_0, F_0",
        moves=AnyPoint(
            "x, x_perp, F_x",
            ["F_x >= 0", "dot(x - w, u) >= (norm(x_perp) - norm(p))/(1 + alpha) - eta*(F - F_x)"],
            to="x, x_perp, F_x",
        ),
        invariant=["F >= 0", "dot(w - w_0, u) >= (norm(p) - norm(p_0))/(1 + alpha) - eta*(F_0 - F)"],
    ),
    reading="Time is counted from t_0, and F is the risk. A move meets the three displays before.",
)
lemma.step(
    "Division by the norm",
    "dot(w/norm(w), u) >= (1 - eps)*norm(p)/norm(w) + (dot(w_0, u) - (1 - eps)*norm(p_0) - eta*F_0)/norm(w)",
    given=["norm(w) >= 1", "dot(w - w_0, u) >= (1 - eps)*(norm(p) - norm(p_0)) - eta*F_0"],
)
lemma.step(
    "The part off S makes up nearly all of the norm",
    "1 - M/norm(w) <= norm(p)/norm(w) <= 1",
    let={"w": "w_S + p"},
    given=["norm(p) >= 1", "norm(w_S) <= M", "dot(w_S, p) == 0"],
    reading="By part 1, some M bounds the part on S. This gives the lower limit 1 - eps.",
)
