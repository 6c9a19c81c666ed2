"""Let `f` be convex, differentiable and nonnegative, with an infimum that is not attained. Let the step size
meet equation 5 and `eta <= 1/(2*f(w_0))`. If the direction of gradient descent tends to `u`, so does that
of the minimiser of `f` over the ball of radius `B`, as `B` grows.

In the steps, `v` is that minimiser, `w` is the first iterate with `norm(w) > B - 1`, and `x` is the first
with `norm(x) > B_3 - 1`, where `B_3 = dot(v, u)`.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare
from verify.learning import families, gradient_descent, regularization_path

from ._data import STEP_SIZES, cite, lopsided
from ._limits import AGAINST_THE_TAIL, CONTINUED, STRICTLY_CONVEX, both_converge, tends_to, with_losses

lemma = Lemma(
    "Theorem 2.3",
    source=cite("Theorem 2.3"),
    uses=["lemma_2_1", "equation_15", "equation_19"],
    vectors="u, v, w, x, w_0",
)
lemma.let(K="norm(w_0) + C + 1")


@lemma.statement(
    "On a function that is not a risk",
    reading="f(a, b) = sqrt(1 + a^2) - a + (b - 1/2)^2/2 is 1-smooth and 9/8 at the start, so the step size "
    "is 4/9. Every step is taken, and the path is in closed form. Both directions tend to (1, 0).",
)
def not_a_risk() -> Iterator[Any]:
    def pull(a: Any) -> Any:
        return 1 / (np.hypot(1, a) * (np.hypot(1, a) + a))

    iterates = [(0.0, 0.0)]
    for _ in range(4**8):
        a, b = iterates[-1]
        iterates.append((a + 4 / 9 * pull(a), b - 4 / 9 * (b - 1 / 2)))
    first, u = np.geomspace(1, 1e6, 7), np.array([1, 0])
    yield tends_to(np.array(iterates)[4 ** np.arange(9)], u, "descent")
    yield tends_to(np.c_[first, 1 / 2 / (1 + pull(first) / first)], u, "path")


@lemma.statement("On risks", assuming=CONTINUED, reading=AGAINST_THE_TAIL)
def risks(rng: np.random.Generator) -> Iterator[Any]:
    for data, loss in with_losses([*families.mixed(rng, 2), *map(lopsided, (2, 27, 1000))], STRICTLY_CONVEX):
        yield from both_converge(data, loss)


@lemma.evidence("Inside a ball, descent never moves away from the ball's minimiser")
def approaches(rng: np.random.Generator) -> Iterator[Any]:
    for data, loss in with_losses([*families.separable(rng, 5), *families.mixed(rng, 1)]):
        run = gradient_descent(
            data.X, data.y, loss, STEP_SIZES[loss], range(300), weights=data.weights
        ).points
        radius = np.linalg.norm(run, axis=1).max()
        best = regularization_path(data.X, data.y, loss, [radius], weights=data.weights).points[0]
        distances = np.linalg.norm(run - best, axis=1)
        yield compare(distances[1:], "<=", distances[:-1], at={"data": data, "loss": loss})


SPHERES = ["norm(u) == 1", "norm(v) == B"]
LAST = "0 < B - 1 < norm(w) <= B"
lemma.step(
    "The first iterate past B - 1 is in the ball",
    "norm(w) <= norm(x) + norm(w - x) <= B",
    given=["norm(x) <= B - 1", "norm(w - x) <= 1"],
    reading="Here x is the iterate before w.",
)
lemma.step(
    "Equation 16",
    "norm(x - v) <= norm(w_0 - v)",
    given="eta > 0",
    form=Iterates(
        "x",
        start="w_0",
        moves=AnyPoint("w, F", ["F_v <= F", "norm(w - v)^2 <= norm(x - v)^2 + 2*eta*(F_v - F)"], to="w"),
        invariant="norm(x - v)^2 <= norm(w_0 - v)^2",
    ),
    reading="A move meets equation 6 and ends in the ball, where the value F is at least the least one, F_v.",
)
lemma.step("Equation 17", "norm(w_0 - v) <= norm(w_0) + norm(v) == norm(w_0) + B", given="norm(v) == B")
lemma.step(
    "The expansion after equation 17",
    "norm(w - v)^2 == norm(w)^2 + B^2 - 2*norm(w)*dot(w/norm(w), v)"
    " > (B - 1)^2 + B^2 - 2*norm(w)*dot(w/norm(w), v)",
    given=["norm(v) == B", LAST],
)
lemma.step(
    "The inner product before equation 18",
    "dot(w/norm(w), v) < dot(u, v) + B/4 < C + B/4",
    given=[*SPHERES, "B > 0", "norm(w/norm(w) - u) < 1/4", "dot(v, u) < C"],
)
lemma.step(
    "Equation 18",
    "norm(w - v)^2 > (B - 1)^2 + B^2 - 2*norm(w)*C - norm(w)*B/2"
    " >= (B - 1)^2 + B^2 - 2*C*B - B^2/2 > 3/2*B^2 - 2*C*B - 2*B",
    given=["norm(v) == B", LAST, "C > 0", "dot(w/norm(w), v) < C + B/4"],
)
lemma.step(
    "Equations 16 to 18 bound B",
    ["3/2*B^2 - 2*C*B - 2*B < norm(w_0)^2 + 2*norm(w_0)*B + B^2", "B < 4*K + 2*norm(w_0)^2/B"],
    given=["B > 0", "norm(w - v) <= norm(w_0) + B", "norm(w - v)^2 > 3/2*B^2 - 2*C*B - 2*B"],
)
strict = lemma.step(
    "The bound on B is below 5 K",
    "4*K + 2*norm(w_0)^2/B < 4*K + norm(w_0) < 5*K",
    given=["C > 0", "B > 5*K"],
    witness={"w_0": [0], "C": 1, "B": 11},
    erratum="The middle inequality of the second display after equation 18 is an equality for a start at 0. "
    "The contradiction stands.",
)
lemma.correction(
    "The same chain with <= in the middle",
    "4*K + 2*norm(w_0)^2/B <= 4*K + norm(w_0) < 5*K",
    given=["C > 0", "B > 5*K"],
    repairs=strict,
)
lemma.step(
    "Equation 20",
    "norm(x - B_3*u) <= norm(x - norm(x)*u) + norm(norm(x)*u - B_3*u) <= norm(x)*delta^3/32 + 1"
    " <= B_3*delta^3/32 + 1 <= B*delta^3/32 + 1",
    given=["norm(u) == 1", "0 < B_3 - 1 < norm(x) <= B_3 <= B", "norm(x/norm(x) - u) < delta^3/32"],
)
lemma.step(
    "Equation 21",
    "norm(w - B*u) <= B*delta^3/32 + 1",
    given=["norm(u) == 1", LAST, "norm(w/norm(w) - u) < delta^3/32"],
)
GAP = ["delta > 0", "B > 32/delta^3", "norm(v - B*u) - norm(v - B_3*u) > B*delta^3/8"]
lemma.step(
    "Equation 22",
    "norm(v - w) - norm(v - x) >= norm(v - B*u) - norm(B*u - w) - norm(v - B_3*u) - norm(B_3*u - x)"
    " >= B*delta^3/8 - B*delta^3/32 - 1 - B*delta^3/32 - 1 == B*delta^3/16 - 2 > 0",
    given=[*GAP, "norm(x - B_3*u) <= B*delta^3/32 + 1", "norm(w - B*u) <= B*delta^3/32 + 1"],
)
lemma.step(
    "The two radii are more than 4 apart",
    "B - B_3 == norm(B*u - B_3*u) >= norm(v - B*u) - norm(v - B_3*u) > B*delta^3/8 > 4",
    given=[*SPHERES, "B_3 == dot(v, u)", *GAP],
)
