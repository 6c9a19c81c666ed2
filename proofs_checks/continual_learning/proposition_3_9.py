"""Let `M` closed sets be `(eps, delta)`-regular at a common point, and `kappa`-linearly regular within
`delta/2` of it. Start within `delta/2`.

A projection on a random set multiplies the mean squared distance to the intersection by at most
`1/(1 - eps) - 1/(M*kappa^2)`. A cycle of projections multiplies the distance by at most
`rho = (1/(1 - eps)^(M - 1) - 1/((M - 1)*kappa^2))^(1/(2*(M - 1)))`, if that is below 1.
"""

import numpy as np

from verify import At, Case, Fix, Have, Induction, Let, Obtain, Use, plot, series

from ._convex import CONVEX, CYCLES, MEANS, NAMES, NOTATION
from ._paper import result

lemma = result("Proposition 3.9", let=NOTATION, vectors="p, q, star, v, w, x, y, z", **NAMES)
lemma.function("gap")
lemma.typo("The cyclic part has two names for ρ, and writes C for the intersection C*.")
lemma.let(
    {
        "projects(m, w, p)": "gap(m, p) <= 0 and forall(norm(w - p) <= norm(w - v), v, gap(m, v) <= 0)",
        "common(w)": "forall(gap(m, w) <= 0, m, 1, M)",
        "nearest(w, p)": "common(p) and forall(norm(w - p) <= norm(w - v), v, common(v))",
        "regular_sets": "forall(forall(dot(w - p, y - p) <= eps*norm(w - p)*norm(y - p), (w, p, y),"
        " projects(m, w, p) and gap(m, y) <= 0 and max(norm(p - star), norm(y - star)) <= delta), m, 1, M)",
        "fejer(w, p)": "norm(p - z)^2 + norm(w - p)^2 <= norm(w - z)^2/(1 - eps)",
        "saved(m)": "norm(x[0] - z)^2/(1 - eps)^m - norm(x[m] - z)^2",
        "moved(m)": "saved(m) >= 0 and forall(norm(x[l] - x[0])^2 <= m*saved(m), l, 0, m)",
    }
)
SETS = ["0 <= eps < 1", "kappa > 0", "regular_sets", "common(star)"]
READING = "Set m is where gap(m, ·) ≤ 0, and z is nearest to the start in the intersection."

in_ball = lemma.step(
    "Proof C.11: a point no farther from w than the centre lies in the whole ball",
    "norm(p - star) <= delta",
    given="norm(w - p) <= norm(w - star) <= delta/2",
    proof=[Use("triangle inequality", a="-1", b="1", u="w - p", v="w - star")],
)
fejer = lemma.step(
    "Proof C.11: regularity gives the quasi-firm Fejér inequality",
    "fejer(w, p)",
    given=[
        *(*SETS, "1 <= m <= M", "projects(m, w, p)", "norm(w - star) <= delta/2"),
        *("common(z)", "norm(z - star) <= delta"),
    ],
    proof=[
        [At("common(star)", "m"), At("projects(m, w, p)", "star"), Use(in_ball), At("common(z)", "m")],
        [
            At("regular_sets", "m", "w", "p", "z"),
            "2*norm(w - p)*norm(z - p) <= norm(w - p)^2 + norm(z - p)^2",
        ],
        "2*dot(w - p, z - p) <= eps*(norm(w - p)^2 + norm(z - p)^2)",
    ],
)
lemma.statement(
    "Random order: the mean squared distance shrinks",
    "sum(norm(p[m] - q[m])^2, m, 1, M)/M <= (1/(1 - eps) - 1/(M*kappa^2))*norm(x - z)^2",
    given=[
        *(*SETS, "norm(x - star) <= delta/2", "nearest(x, z)", "steps"),
        "1 <= k <= M and norm(x - z) <= kappa*norm(x - p[k])",
    ],
    let={"steps": "forall(projects(m, x, p[m]) and nearest(p[m], q[m]), m, 1, M)"},
    proof=[
        [At("nearest(x, z)", "star"), Use(in_ball, w="x", p="z")],
        Have(
            "sum(norm(p[m] - q[m])^2, m, 1, M) + sum(norm(x - p[m])^2, m, 1, M)"
            " <= norm(x - z)^2/(1 - eps)*sum(1, m, 1, M)",
            [Fix("m"), At("steps", "m"), Use(fejer, w="x", p="p[m]"), At("nearest(p[m], q[m])", "z")],
            "norm(p[m] - q[m])^2 <= norm(p[m] - z)^2",
        ),
        ["M >= 1", "norm(x - z)^2/kappa^2 <= norm(x - p[k])^2", Use("number of terms", a="1", b="M")],
        Use("one term of a sum", x="fun(norm(x - p[m])^2, m)", a="1", b="M", c="k"),
        "sum(norm(p[m] - q[m])^2, m, 1, M) <= (M/(1 - eps) - 1/kappa^2)*norm(x - z)^2",
    ],
    reading=f"{READING} Linear regularity gives the set k. Definition 3.7 has y - x.",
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
        "0 <= eps < 1 and kappa == 1 and rho < 1 and norm(start) <= delta/2",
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
    "q, so they meet only at 0. The start projects to the middle point, and that to q. The bounds on δ give "
    "both kinds of regularity, as the evidence here and in Definition 3.7 proves.",
    erratum="From the very rim of the half ball a cycle can leave it, so the start must be closer. In the "
    "example the second projection then doubles the distance.",
    severity="repairable",
    figure=escape,
)
lemma.evidence(
    "In the half ball, the second set is as far as the intersection, so kappa is 1",
    "norm(x) <= norm(x - q)",
    given=["norm(x) <= delta/2", "delta < norm(q)"],
)
longer = lemma.step(
    "One more step adds little to the way from the start",
    "norm(v + w)^2 <= (m + 1)*(b + norm(w)^2)",
    given=["m >= 0", "b >= 0", "norm(v)^2 <= m*b"],
    proof=[Case("m == 0", "v == 0"), "norm(v - m*w)^2 >= 0"],
)
sweep = lemma.step(
    "Steps that meet the Fejér inequality, and go far enough, shrink the distance",
    "norm(x[n] - z)^2 <= (1/(1 - eps)^n - 1/(n*kappa^2))*norm(x[0] - z)^2",
    given=[
        *("0 <= eps < 1", "kappa > 0", "n >= 1", "forall(fejer(x[m - 1], x[m]), m, 1, n)"),
        "0 <= k <= n and norm(x[0] - z) <= kappa*norm(x[k] - x[0])",
    ],
    proof=[
        Have(
            "forall(moved(m), m, 0, n)",
            Have("forall(norm(x[l] - x[0])^2 <= 0*saved(0), l, 0, 0)", Fix("l"), "x[l] == x[0]"),
            [Induction("m"), At("forall(fejer(x[m - 1], x[m]), m, 1, n)", "m + 1")],
            ["saved(m)/(1 - eps) - saved(m + 1) == norm(x[m + 1] - z)^2 - norm(x[m] - z)^2/(1 - eps)"],
            Have("saved(m)/(1 - eps) >= saved(m)", Let("b", "saved(m)"), "b >= 0", "b/(1 - eps) >= b"),
            ["saved(m + 1) >= saved(m) + norm(x[m] - x[m + 1])^2", "saved(m + 1) >= 0"],
            Have(
                "forall(norm(x[l] - x[0])^2 <= (m + 1)*saved(m + 1), l, 0, m + 1)",
                [Fix("l"), Case("l <= m", At("moved(m)", "l"), "saved(m + 1) >= saved(m)")],
                [At("moved(m)", "m"), Use(longer, v="x[m] - x[0]", w="x[m + 1] - x[m]", b="saved(m)")],
                ["norm(x[m + 1] - x[0])^2 <= (m + 1)*saved(m + 1)", "l == m + 1"],
            ),
        ),
        [At("forall(moved(m), m, 0, n)", "n"), At("moved(n)", "k")],
        ["norm(x[0] - z)^2 <= kappa^2*norm(x[k] - x[0])^2", "norm(x[0] - z)^2/(n*kappa^2) <= saved(n)"],
    ],
)
lemma.correction(
    "From the set just visited, rho is a rate per step while the iterates stay in the half ball",
    "norm(x[M - 1] - z)^2 <= (1/(1 - eps)^(M - 1) - 1/((M - 1)*kappa^2))*norm(x[0] - z)^2",
    given=[
        *(*SETS, "M >= 2", "nearest(x[0], z)", "steps"),
        "0 <= k <= M - 1 and norm(x[0] - z) <= kappa*norm(x[k] - x[0])",
    ],
    let={"steps": "forall(projects(m, x[m - 1], x[m]) and norm(x[m - 1] - star) <= delta/2, m, 1, M - 1)"},
    proof=[
        [At("steps", "1"), At("nearest(x[0], z)", "star"), Use(in_ball, w="x[0]", p="z")],
        Have(
            "forall(fejer(x[m - 1], x[m]), m, 1, M - 1)",
            [Fix("m"), At("steps", "m"), Use(fejer, w="x[m - 1]", p="x[m]")],
        ),
        Use(sweep, n="M - 1"),
    ],
    reading=f"{READING} x[0] lies in set M, so linear regularity gives the index k.",
    repairs=cyclic,
)

compounded = lemma.step(
    "One more factor keeps the exponential rate",
    "a <= exp(-(k + 1)/(M*kappa^2))*d",
    given=["M >= 1", "kappa > 0", "a <= (1 - 1/(M*kappa^2))*b", "0 <= b <= exp(-k/(M*kappa^2))*d"],
    proof=[
        [Use("exp above its tangent at 0", u="-1/(M*kappa^2)"), "a <= exp(-1/(M*kappa^2))*b"],
        "a <= exp(-1/(M*kappa^2))*exp(-k/(M*kappa^2))*d",
    ],
)
convex_cyclic = lemma.correction(
    "For convex sets, cycles shrink the distance from any start",
    "cyclic_rate",
    given=[*CONVEX, "regular", "cycles"],
    let={"z": "project(J, x[c, 0])"},
    proof=[
        [Induction("c"), At("cycles", "c"), Use("a projection is a member", K="J", x="x[c, 0]")],
        Have(
            "forall(norm(x[c, m] - z)^2 + norm(x[c, m - 1] - x[c, m])^2"
            " <= norm(x[c, m - 1] - z)^2/(1 - 0), m, 1, M)",
            [
                Fix("m"),
                At("inside", "m", "z"),
                At("cycle(c)", "m"),
            ],
            Use("projection inequality", K="K[m]", x="x[c, m - 1]", y="z"),
        ),
        [At("regular", "x[c, 0]"), Obtain("k"), At("cycle(c)", "k")],
        Use("a projection is a member", K="K[k]", x="x[c, k - 1]"),
        Use("a projection is nearest", K="K[k]", x="x[c, 0]", y="project(K[k], x[c, k - 1])"),
        [
            "distance_to(k, x[c, 0]) <= norm(x[c, k] - x[c, 0])",
            "distance(x[c, 0]) <= kappa*distance_to(k, x[c, 0])",
        ],
        Use(sweep, x="fun(x[c, m], m)", z="z", n="M", eps="0"),
        ["x[c + 1, 0] == x[c, M]", Use("a projection is nearest", K="J", x="x[c + 1, 0]", y="z")],
        Have("norm(x[c + 1, 0] - z)^2 == norm(x[c, M] - z)^2", "x[c + 1, 0] == x[c, M]"),
        Use(compounded, a="distance(x[c + 1, 0])^2", b="distance(x[c, 0])^2", d="distance(x[0, 0])^2", k="c"),
    ],
    reading=CYCLES,
    repairs=cyclic,
)
convex_random = lemma.statement(
    "For convex sets, random steps shrink the mean squared distance from any start",
    "random_rate",
    given=[*CONVEX, "regular", "means", "mean_steps"],
    let={"z": "project(J, w)", "q": "exp(-k/(M*kappa^2))", "p_m": "project(K[m], w)"},
    proof=[
        Have("forall(mean[0](w) <= exp(-0/(M*kappa^2))*distance(w)^2, w)", Fix("w"), At("means", "w")),
        [Induction("k"), Fix("w"), Use("a projection is a member", K="J", x="w")],
        Have(
            "sum(mean[k](project(K[m], w)), m, 1, M) + q*sum(distance_to(m, w)^2, m, 1, M)"
            " <= q*distance(w)^2*sum(1, m, 1, M)",
            [Fix("m"), At("inside", "m", "z"), Use("projection inequality", K="K[m]", x="w", y="z")],
            [
                Use("a projection is nearest", K="J", x="p_m", y="z"),
                "distance(p_m)^2 + distance_to(m, w)^2 <= distance(w)^2",
            ],
            At("forall(mean[k](w) <= q*distance(w)^2, w)", "p_m"),
        ),
        [At("regular", "w"), Obtain("l"), "distance(w)^2/kappa^2 <= distance_to(l, w)^2"],
        Use("one term of a sum", x="fun(distance_to(m, w)^2, m)", a="1", b="M", c="l"),
        "q*distance(w)^2/kappa^2 <= q*sum(distance_to(m, w)^2, m, 1, M)",
        [Use("number of terms", a="1", b="M"), At("mean_steps", "k", "w")],
        Use(compounded, a="mean[k + 1](w)", b="q*distance(w)^2", d="distance(w)^2"),
    ],
    reading=MEANS,
)
