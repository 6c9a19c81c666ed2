"""Let the model be `G`-Lipschitz, smooth and positively homogeneous of degree `r`, with `M` jointly separable
tasks. Put `kappa = G*norm(star)/r` for a joint solution `star`.

From a start within `delta` of it, `k` projections multiply the distance to the joint set by at most
`exp(-k/(4*M*kappa^2))` on average in random order, and by `exp(-k/(4*M^2*kappa^2))` in cyclic order.
Forgetting is at most `G` times that distance.
"""

from collections.abc import Iterator

import numpy as np

from verify import AnyPoint, Iterates, Use, compare
from verify.learning import cyclic_order

from . import _convex
from ._instances import LOCAL_SEARCH
from ._local_runs import local_runs, one_unfit, ring, trap
from ._paper import result
from .lemma_c_18 import linear
from .proposition_3_9 import convex_cyclic, convex_random

lemma = result(
    "Theorem 3.3", uses=["proposition_3_9", "lemma_c_12", "lemma_c_16", "lemma_c_18"], integers="M, k"
)
lemma.let(rho="(1 - 1/(2*(M - 1)*kappa^2))^(1/(2*(M - 1)))")
lemma.typo("One line of Proof C.20 has k - 1 in the exponent of ρ, where M - 1 is meant.")
READING = (
    "For every joint solution, M ≥ 2, and G and β on a ball around it that holds the iterates. "
    "For the network, G and β are estimated from sampled Hessians."
)
RANGE = ["M >= 2", "kappa >= 1"]
#: Of M, in each rate.
POWERS = {"random": 1, "cyclic": 2}


@lemma.statement("Random order, with the exact mean over all orders", reading=READING, assuming=LOCAL_SEARCH)
def random(rng: np.random.Generator) -> Iterator[object]:
    for instance, start, G, kappa, near in (*local_runs(rng), trap(), one_unfit(12)):
        M, before = len(instance.tasks), instance.distance(start)
        for k in (1, 2) if M == 2 else (1,):
            ends = instance.outcomes(k, start)
            mean = np.mean([instance.distance(end) for end in ends])
            yield compare(np.mean([instance.forgetting(end) for end in ends]) / G, "<=", mean, given=mean > 0)
            yield compare(
                mean,
                "<=",
                np.exp(-k / (4 * M ** POWERS["random"] * kappa**2)) * before,
                given=near and before > 0,
            )


@lemma.statement("Cyclic order", reading=READING, assuming=LOCAL_SEARCH)
def cyclic(rng: np.random.Generator) -> Iterator[object]:
    for instance, start, G, kappa, near in (*local_runs(rng), trap(), ring(1500)):
        M, before = len(instance.tasks), instance.distance(start)
        for k in (M, 2 * M) if M < 1500 else (M,):
            end = instance.projected(cyclic_order(M, k), start)[-1]
            after = instance.distance(end)
            yield compare(instance.forgetting(end) / G, "<=", after, given=after > 0)
            yield compare(
                after,
                "<=",
                np.exp(-k / (4 * M ** POWERS["cyclic"] * kappa**2)) * before,
                given=near and before > 0,
            )


lemma.statement(
    "For a linear model, both rates hold from any start, with room to spare",
    ["cyclic_rate", "random_rate"],
    given=[*_convex.MARGINS, "cycles", "means", "mean_steps"],
    proof=[Use(linear), Use(convex_cyclic), Use(convex_random)],
    reading=f"The sets are those of Lemma C.18. {_convex.CYCLES} {_convex.MEANS}",
    let=_convex.NOTATION | _convex.MARGIN_SETS,
    special_case=True,
    **_convex.NAMES,
)
lemma.step(
    "Proof C.20: the choice of epsilon gives rho",
    "0 < 1/(1 - eps)^(M - 1) - 1/((M - 1)*kappa^2) == 1 - 1/(2*(M - 1)*kappa^2)",
    given=[*RANGE, "0 < eps < 1", "1/(1 - eps)^(M - 1) == 1 + 1/(2*(M - 1)*kappa^2)"],
)
below = lemma.step(
    "Proof C.20: rho is below an exponential",
    "rho <= exp(-1/(2*M*kappa^2))^(1/(2*M)) == exp(-1/(4*M^2*kappa^2))",
    given=RANGE,
)
exponent = lemma.step(
    "Proof C.20: applying rho once a cycle gives the exponent k/M",
    "rho^(k/M) <= exp(-k/(4*M*kappa^2))",
    given=[*RANGE, "k == M"],
    witness={"M": 3, "k": 3, "kappa": 1},
    reading="ρ is the factor for one whole cycle, as Proposition 3.9 and the proof state it.",
    erratum="The proof ends with the exponent k/M and the theorem has k/M², which follows only if ρ is a "
    "rate per step. Applying ρ once a cycle gives k/M³.",
    severity="repairable",
)
lemma.correction(
    "Applying rho once a step gives the theorem's exponent",
    "rho^k <= exp(-k/(4*M^2*kappa^2))",
    given=[*RANGE, "k >= 0"],
    proof=[Use(below), Use("a power keeps the order", a="rho", b="exp(-1/(4*M^2*kappa^2))", c="k")],
    repairs=exponent,
)

SMALL_ENOUGH = "(1 + 1/(2*(M - 1)*kappa^2))^(1/(M - 1)) <= 1 + 1/(2*M*kappa^2)"
epsilon = lemma.step(
    "Proof C.20: the theorem's epsilon serves for random order too",
    SMALL_ENOUGH,
    given=RANGE,
    witness={"M": 2, "kappa": 1},
    reading="The sides are 1/(1 - ε) for the theorem's ε, which fixes δ, and for the ε that the proof takes.",
    erratum="For two tasks the theorem's ε is too large for random order. It makes the factor of "
    "Proposition 3.9 exactly 1, so take the smaller of the two.",
    severity="repairable",
)
lemma.correction(
    "It serves from three tasks on", SMALL_ENOUGH, given=["M >= 3", "kappa >= 1"], repairs=epsilon
)
lemma.step(
    "Proof C.20: the choice of epsilon for random order gives its factor",
    "0 < 1/(1 - eps) - 1/(M*kappa^2) == 1 - 1/(2*M*kappa^2) < 1",
    given=[*RANGE, "1/(1 - eps) == 1 + 1/(2*M*kappa^2)"],
)
lemma.step(
    "Proof C.20: the random factor, k times over",
    "(1 - 1/(2*M*kappa^2))^k <= exp(-k/(2*M*kappa^2))",
    given=[*RANGE, "k >= 0"],
)

ball = lemma.step(
    "Proof C.20: a projection stays in the ball around the solution",
    "norm(theta/norm(theta) - star) <= norm(theta - star)",
    given=["0 < norm(theta) < 1", "norm(star) >= 1"],
    vectors="theta, star",
    witness={"theta": ["16/25", "12/25"], "star": [1, 0]},
    reading="The proof applies Proposition 3.9 at every step, which takes this for granted. The model is "
    "|Θ|², whose margin set is the outside of the unit ball.",
    erratum="The proof never shows that the iterates stay in the ball, and a projection can move outwards. "
    "This is a gap, and no counterexample to the theorem.",
    severity="repairable",
)
lemma.correction(
    "If each step shrinks the distance by q, a start within (1 - q) delta / 4 stays in the half ball",
    "radius <= delta/2",
    given=["0 <= q < 1", "0 <= d0 <= radius0 <= (1 - q)*delta/4"],
    form=Iterates(
        "radius, gap",
        start="radius0, d0",
        moves=AnyPoint("radius1, gap1", ["radius1 <= radius + gap", "0 <= gap1 <= q*gap"]),
        invariant=["gap >= 0", "radius + gap/(1 - q) <= delta/2"],
    ),
    reading="Radius is the distance to the solution. Gap, that to the joint set, bounds the next move.",
    repairs=ball,
)
