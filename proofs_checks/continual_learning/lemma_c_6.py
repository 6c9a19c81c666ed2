"""Let each of several sets be cut out by smooth `G`-Lipschitz inequalities that are metrically regular at a
common point. Then the sets are linearly regular there, with `kappa = G*norm(v)/gamma`.
"""

from verify import Constants

from ._paper import result

lemma = result("Lemma C.6", uses=["proposition_c_5"])
lemma.let({"h1((a, b))": "b - a^2/(1 + a^2)", "h2((a, b))": "-b"}, x="(x1, x2)", p="(p1, p2)", q="(q1, q2)")

printed = lemma.statement(
    "Sets that are each regular are linearly regular for some constant, on some ball",
    "norm(x) <= kappa*max(norm(x - p), norm(x - q))",
    given=["diff(h1(x), x2) != 0", "diff(h2(x), x2) != 0", "norm(x) <= delta", "h1(p) >= 0", "h2(q) >= 0"],
    form=Constants(
        "kappa, delta",
        subject_to=["kappa >= 1", "0 < delta <= 1/(2*kappa)"],
        example="1, 1/2",
        counterexample={"x": "(delta, 0)", "p": "(delta, delta^2)", "q": "(delta, 0)"},
    ),
    reading="The lemma never introduces v and γ, so every κ is allowed; a larger κ or a smaller ball only "
    "weakens the claim. Regularity is assumed of each set by itself, as printed, and not along one v for "
    "all. The distances to p and q bound those to the two sets.",
    assuming="both constraints are Lipschitz and the sets meet only at 0, as the evidence proves",
    erratum="The statement lacks the one direction v for all sets that its proof uses. Without it two sets "
    "can merely touch, and no constant works. Lemma C.14 supplies it, so classification is not affected.",
    severity="repairable",
)
lemma.evidence(
    "The two constraints have bounded slopes, and hold together only at the origin",
    ["abs(diff(h1(x), x1)) <= 1", "h1(x) < 0 or h2(x) < 0 or x == 0"],
)
lemma.correction(
    "With one unit direction v for all constraints, any constant above G / gamma works",
    "after >= 0",
    given=[
        "kappa > 0 and D >= 0 and before >= -G*D and t == kappa*D",
        "beta >= 0 and norm(g - g0) <= beta*delta and after >= before + t*dot(g, v) - beta*t^2/2",
        "norm(v) == 1 and dot(g0, v) >= gamma >= G/kappa + beta*(delta + t/2)",
    ],
    vectors="v, g, g0",
    reading="D is the largest distance to a set. Before and after are any active constraint's values around "
    "a step t v, and g and g0 its gradients at the start and at the base point, within δ. The bounds with β "
    "are smoothness. If κ > G/γ, the last hypothesis holds for small δ: one step of length κ D mends all.",
    repairs=printed,
)

lemma.step(
    "Proof C.7: a unit multiplier gives a long combination of two gradients",
    "norm(w) >= abs(dot(v, w))/norm(v) >= gamma*(abs(m1) + abs(m2))/norm(v) >= gamma/norm(v)",
    given=[
        "m1 <= 0",
        "m2 <= 0",
        "m1^2 + m2^2 == 1",
        "gamma > 0",
        "dot(g1, v) >= gamma",
        "dot(g2, v) >= gamma",
    ],
    let={"w": "m1*g1 + m2*g2"},
    vectors="v, g1, g2",
    special_case=True,
)
orthant = lemma.step(
    "Equation 14: the distance to the orthant is the largest violation",
    "norm((min(a, 0), min(b, 0))) == max(0, -a, -b)",
    witness={"a": -1, "b": -1},
    erratum="That is the distance in the maximum norm; Proposition C.5 has the Euclidean one.",
    severity="harmless",
)
lemma.correction(
    "The largest violation pairs with the sum of the multipliers, which the proof has bounded",
    "m1*a + m2*b <= (abs(m1) + abs(m2))*max(0, -a, -b)",
    given=["m1 <= 0", "m2 <= 0"],
    special_case=True,
    repairs=orthant,
)
lemma.function("h", lipschitz="G")
lemma.step(
    "Proof C.7: a violation is at most G times the distance to the set",
    "max(0, -h(theta)) <= G*norm(nearest - theta)",
    given="h(nearest) >= 0",
    vectors="theta, nearest",
)
lemma.step(
    "Proof C.7: the two bounds combine",
    "d <= G*norm(v)/gamma*max(d1, d2)",
    given=["gamma > 0", "G >= 0", "d <= norm(v)/gamma*max(a1, a2)", "a1 <= G*d1", "a2 <= G*d2"],
    vectors="v",
    special_case=True,
)
