"""Let `M` closed sets be `(eps, delta)`-regular at a common point, and `kappa`-linearly regular within
`delta/2` of it. Start within `delta/2`.

A projection on a random set multiplies the mean squared distance to the intersection by at most
`1/(1 - eps) - 1/(M*kappa^2)`. A cycle of projections multiplies the distance by at most
`rho = (1/(1 - eps)^(M - 1) - 1/((M - 1)*kappa^2))^(1/(2*(M - 1)))`, if that is below 1.
"""

from collections.abc import Iterator

import numpy as np

from verify import AnyPoint, Iterates, compare, plot, series
from verify.learning import LINEAR
from verify.learning.regularity import full_rank_constant
from verify.learning.task_families import planted

from ._paper import result

lemma = result("Proposition 3.9", uses=["definition_3_7"], given="0 <= eps < 1")
lemma.typo("The cyclic part has two names for ρ, and writes C for the intersection C*.")
REGULAR = "dot(x - {p}, z - {p}) <= eps*norm(x - {p})*norm(z - {p})"
FEJER = "norm({p} - z)^2 + norm(x - {p})^2 <= norm(x - z)^2/(1 - eps)"

lemma.statement(
    "Random order: the mean squared distance shrinks",
    "norm(x - z)^2 > kappa^2*farthest or total/M <= (1/(1 - eps) - 1/(M*kappa^2))*norm(x - z)^2",
    given="kappa > 0",
    form=Iterates(
        "total, farthest, p",
        start="0, 0, x",
        moves=AnyPoint(
            "total1, farthest1, p1",
            [
                REGULAR.format(p="p1"),
                "total1 <= total + norm(p1 - z)^2",
                "farthest1 == max(farthest, norm(x - p1)^2)",
            ],
        ),
        invariant=["farthest >= 0", "total + farthest <= M*norm(x - z)^2/(1 - eps)"],
        time="M",
        since=1,
    ),
    vectors="x, z, p, p1",
    reading="The start is x, and z is nearest to it in the intersection. Each move adds a set, with the "
    "projection p of x on it, so every M is covered. Total sums the squared distances to the intersection "
    "afterwards, and farthest is the largest squared distance from x to a set. Regularity applies to p and z "
    "by the first step of Proof C.11.",
)


def escape() -> object:
    arc = np.linspace(-0.01, 0.11, 40)
    return plot(
        "One cycle that doubles the distance",
        series("first set", 800.5 * np.sin(arc), 800.5 * (1 - np.cos(arc))),
        series("second set", [0, 79.996], [0, 1.9999], "points"),
        series("iterates", [40 * 1599 / 1601, 40, 79.996], [40 * 80 / 1601, 1, 1.9999], "path"),
        labels={"intersection": (0, 0), "start": (39.95, 2), "q": (80, 2)},
        caption="The vertical axis is stretched.",
    )


cyclic = lemma.statement(
    "Cyclic order: one cycle shrinks the distance by rho",
    "norm(q) <= rho*norm(start)",
    given=[
        "kappa == 1 and rho < 1 and norm(start) <= delta/2",
        "delta <= eps*norm(centre) and delta < norm(q) and norm(q - centre) != norm(centre)",
        "norm(middle - q) < norm(middle)",
    ],
    let={
        "rho": "sqrt(1/(1 - eps) - 1/kappa^2)",
        "middle": "centre + norm(centre)/norm(start - centre)*(start - centre)",
    },
    vectors="centre, q, start",
    witness={
        "eps": "1/10",
        "delta": 80,
        "kappa": 1,
        "centre": [0, "1601/2"],
        "q": ["79.996", "1.9999"],
        "start": ["40*1599/1601", "40*80/1601"],
    },
    reading="M = 2. The first set is the circle through 0 around the centre, and the second holds just 0 and "
    "q, so they meet only at 0. The start projects to the middle point, and that to q.",
    assuming="the hypotheses on δ give both kinds of regularity, as the evidence and the sphere of "
    "Definition 3.7 prove",
    erratum="The first projection can leave the half ball, and the second then doubles the distance. The "
    "example uses the very edge of that ball.",
    figure=escape,
)
lemma.evidence(
    "In the half ball, the second set is as far as the intersection, so kappa is 1",
    "norm(x) <= min(norm(x), norm(x - q))",
    given=["norm(x) <= delta/2", "delta < norm(q)"],
    vectors="x, q",
)
lemma.correction(
    "For two sets, a step from a point of the other set shrinks the distance by rho",
    "norm(p - z) <= sqrt(1/(1 - eps) - 1/kappa^2)*norm(x - z)",
    given=["kappa >= 1", "norm(x - z) <= kappa*norm(x - p)", REGULAR.format(p="p")],
    vectors="x, z, p",
    hints=[FEJER.format(p="p"), "norm(p - z)^2 <= (1/(1 - eps) - 1/kappa^2)*norm(x - z)^2"],
    reading="The point x is in the half ball, p is its projection, and z its nearest common point.",
    special_case=True,
    repairs=cyclic,
)


@lemma.correction("From the set just visited, rho is a rate per step over the next M - 1", repairs=cyclic)
def affine_sets(rng: np.random.Generator) -> Iterator[object]:
    for M in (2, 3, 5) * 5:
        instance = planted(LINEAR, rng, tasks=M, features=M + 1, regression=True)
        rho = (1 - 1 / ((M - 1) * full_rank_constant(instance) ** 2)) ** (1 / (2 * (M - 1)))
        points = instance.projected(range(M), instance.near(rng, 1))
        yield compare(instance.distance(points[M]), "<=", rho ** (M - 1) * instance.distance(points[1]))


lemma.step(
    "Proof C.11: a point no farther from x than the centre lies in the whole ball",
    "norm(z - star) <= norm(x - z) + norm(x - star) <= delta",
    given="norm(x - z) <= norm(x - star) <= delta/2",
    vectors="x, z, star",
)
lemma.step(
    "Proof C.11: regularity gives the quasi-firm Fejér inequality",
    FEJER.format(p="p"),
    given=REGULAR.format(p="p"),
    vectors="x, z, p",
)
lemma.step(
    "Proof C.11: the same inequality for the distances",
    "after^2 <= norm(x - z)^2/(1 - eps) - norm(x - p)^2",
    given=[FEJER.format(p="p"), "0 <= after <= norm(p - z)"],
    vectors="x, z, p",
)
lemma.step(
    "Proof C.11: the mean squared distance to three sets, by linear regularity",
    "(d1^2 + d2^2 + d3^2)/3 >= d^2/(3*kappa^2)",
    given=["kappa > 0", "0 <= d <= kappa*max(d1, d2, d3)"],
    special_case=True,
)
