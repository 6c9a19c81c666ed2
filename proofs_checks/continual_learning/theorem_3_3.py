"""Let the model be `G`-Lipschitz, smooth and positively homogeneous of degree `r`, with `M` jointly separable
tasks. Put `kappa = G*norm(star)/r` for a joint solution `star`.

From a start within `delta` of it, `k` projections multiply the distance to the joint set by at most
`exp(-k/(4*M*kappa^2))` on average in random order, and by `exp(-k/(4*M^2*kappa^2))` in cyclic order.
Forgetting is at most `G` times that distance.
"""

from collections.abc import Iterator

import numpy as np

from verify import AnyPoint, Iterates, compare, from_solver
from verify.learning import LINEAR, SQUARED, baselines, cyclic_order
from verify.learning.task_families import planted

from ._instances import LOCAL_SEARCH
from ._local_runs import local_runs, ring
from ._paper import result

lemma = result(
    "Theorem 3.3",
    uses=["proposition_3_9", "lemma_c_12", "lemma_c_16", "lemma_c_18"],
    integers="M, k",
)
lemma.let(rho="(1 - 1/(2*(M - 1)*kappa^2))^(1/(2*(M - 1)))")
lemma.typo("One line of Proof C.20 has k - 1 in the exponent of ρ, where M - 1 is meant.")
READING = (
    "For every joint solution, M ≥ 2, and G and β on a ball around it that holds the iterates. "
    "For the network, G and β are estimated from sampled Hessians."
)
RANGE = ["M >= 2", "kappa >= 1"]


@lemma.statement("Random order, with the exact mean over all orders", reading=READING, assuming=LOCAL_SEARCH)
def random(rng: np.random.Generator) -> Iterator[object]:
    for instance, start, G, kappa in local_runs(rng):
        before = instance.distance(start)
        for k in (1, 2):
            ends, rate = instance.outcomes(k, start), np.exp(-k / (4 * len(instance.tasks) * kappa**2))
            mean = np.mean([instance.distance(end) for end in ends])
            forgotten = np.mean([instance.forgetting(end) for end in ends])
            yield compare(forgotten / G, "<=", mean, given=mean > 0)
            yield compare(mean, "<=", rate * before, given=before > 0)


@lemma.statement("Cyclic order", reading=READING, assuming=LOCAL_SEARCH)
def cyclic(rng: np.random.Generator) -> Iterator[object]:
    for instance, start, G, kappa in (*local_runs(rng), ring(40)):
        M, before = len(instance.tasks), instance.distance(start)
        for k in (M, 2 * M):
            end = instance.projected(cyclic_order(M, k), start)[-1]
            distance = instance.distance(end)
            yield compare(instance.forgetting(end) / G, "<=", distance, given=distance > 0)
            yield compare(distance, "<=", np.exp(-k / (4 * M**2 * kappa**2)) * before, given=before > 0)


@lemma.evidence("The distances agree with cvxpy's, for the linear and the squared model")
def against_cvxpy(rng: np.random.Generator) -> Iterator[object]:
    for model in (LINEAR, SQUARED):
        instance = planted(model, rng, samples=2, features=4)
        point = instance.near(rng, 0.5) / 4
        theirs = np.linalg.norm(baselines.projection(model, instance.X, instance.y, point) - point)
        yield compare(instance.distance(point), "==", from_solver(theirs))


lemma.step(
    "Proof C.20: the choice of epsilon gives rho",
    "(1/(1 - eps)^(M - 1) - 1/((M - 1)*kappa^2))^(1/(2*(M - 1))) == rho",
    given=[*RANGE, "0 < eps < 1", "1/(1 - eps)^(M - 1) == 1 + 1/(2*(M - 1)*kappa^2)"],
)
lemma.step(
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
    erratum="The last cyclic display has k/M, the theorem k/M², and ρ once a cycle gives only k/M³. The "
    "theorem's exponent follows if ρ is a rate per step.",
)
lemma.correction(
    "Applying rho once a step gives the theorem's exponent",
    "rho^k <= exp(-k/(4*M^2*kappa^2))",
    given=[*RANGE, "k >= 0"],
    hints=["log(rho) <= -1/(4*M^2*kappa^2)"],
    repairs=exponent,
)


@lemma.evidence("With 1,500 linear tasks, one cycle is slower than that display and within the theorem")
def many_tasks() -> Iterator[object]:
    instance, start, _, kappa = ring(1500)
    shrinkage = instance.distance(instance.projected(range(1500), start)[-1]) / instance.distance(start)
    yield compare(shrinkage, ">", np.exp(-1 / (4 * kappa**2)))
    yield compare(shrinkage, "<=", np.exp(-1 / (4 * 1500 * kappa**2)))


SMALL_ENOUGH = "(1 + 1/(2*(M - 1)*kappa^2))^(1/(M - 1)) <= 1 + 1/(2*M*kappa^2)"
epsilon = lemma.step(
    "Proof C.20: the theorem's epsilon serves for random order too",
    SMALL_ENOUGH,
    given=RANGE,
    witness={"M": 2, "kappa": 1},
    reading="The sides are 1/(1 - ε) for the theorem's ε, which fixes δ, and for the ε that the proof takes.",
    erratum="For two tasks the theorem's ε is too large: it makes the factor of Proposition 3.9 exactly 1. "
    "Take the smaller of the two.",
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
lemma.random(["p", "1 - p"], d=["d1", "d2"])
lemma.step(
    "Proof C.20: Jensen's inequality halves the exponent",
    "expect(d) <= sqrt(expect(d^2)) <= exp(-k/(4*M*kappa^2))*d0",
    given=[*RANGE, "d0 >= 0", "expect(d^2) <= exp(-k/(2*M*kappa^2))*d0^2"],
    special_case=True,
)

ball = lemma.step(
    "Proof C.20: a projection stays in the ball around the solution",
    "norm(theta/norm(theta) - star) <= norm(theta - star)",
    given=["0 < norm(theta) < 1", "norm(star) >= 1"],
    vectors="theta, star",
    witness={"theta": ["16/25", "12/25"], "star": [1, 0]},
    reading="The proof applies Proposition 3.9 at every step, which takes this for granted. The model is "
    "|Θ|², whose margin set is the outside of the unit ball.",
    erratum="A projection on a nonconvex set can move away from the solution. This is a gap in the proof, "
    "and no counterexample to the theorem.",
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
