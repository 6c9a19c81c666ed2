"""Let the model be `G`-Lipschitz, smooth and positively homogeneous of degree `r`.

Around a jointly feasible point `star`, the margin sets are linearly regular with `kappa = G*norm(star)/r`.
"""

from verify import Constants

from ._paper import result

lemma = result("Lemma C.18", uses=["lemma_c_3", "lemma_c_6", "lemma_c_14"])
lemma.let({"root((a, b, c))": "sqrt(a^2 + c^2/4)"}, x="((1 - s)*p1, 0, (1 - s/4)*p3)", p="(p1, 0, p3)")
lemma.let(q="(q1, q2, q3)", z="(z1, z2, z3)")
INSIDE_THE_ELLIPSE = ["p1^2 + p3^2/4 == 1", "0 <= s <= 1"]

sharp = lemma.statement(
    "The constant holds on some ball",
    "norm(x - p)^2 <= 2*norm(x - q)^2",
    given=[*INSIDE_THE_ELLIPSE, "norm(x - (1, 0, 0)) <= delta", "root(q) + q2 >= 1"],
    form=Constants(
        "delta, a, b, k",
        subject_to=[
            "0 < b <= 3/5 and delta == 4*b",
            "a > 0 and a^2 + b^2 == 1",
            "k == b*(4*a^2 + b^2)/(4 + 4*a^2 + b^2)",
        ],
        example="12/5, 4/5, 3/5, 219/865",
        counterexample={"p1": "a", "p3": "2*b", "s": "b", "q": "a*(1 - b + k), k, 2*b*(1 - b/4 + k/4)"},
    ),
    reading="Smoothness is needed near the solution only, as for the paper's squared ReLU. The two margins "
    "are root(Θ) ± Θ[2] and the solution is (1, 0, 0), so r = 1 and κ² = G² = 2. The point q is in the first "
    "set, and its mirror image, as near to x, in the second. The radius δ fixes a, b and k.",
    assuming="G² = 2, and p is the jointly feasible point nearest to x, as this lemma's evidence proves",
    erratum="The constant is a limit that curvature can exceed on every ball. Any larger constant works, "
    "and so does the printed one for a linear model.",
)
lemma.evidence(
    "In the counterexample, the gradient of a margin has squared length at most 2",
    "diff(root(z), z1)^2 + 1 + diff(root(z), z3)^2 <= 2",
    given="z1^2 + z3^2 > 0",
)
lemma.evidence(
    "In the counterexample, no jointly feasible point is nearer to x than p",
    "norm(x - z)^2 - norm(x - p)^2 == (1 - s)*(z1 - p1)^2 + z2^2 "
    "+ (1 - s/4)*(z3 - p3)^2 + s*(root(z)^2 - 1) >= 0",
    given=[*INSIDE_THE_ELLIPSE, "root(z) >= 1 + abs(z2)"],
)
lemma.statement(
    "For a linear model the constant holds everywhere",
    "dot(sample, theta + G*D*star) >= 1",
    given=["norm(sample) <= G", "dot(sample, star) >= 1", "dot(sample, fit) >= 1", "norm(theta - fit) <= D"],
    vectors="sample, theta, star, fit",
    hints=["dot(sample, fit - theta) <= G*D"],
    reading="D is the largest distance to a margin set. One point at distance G |star| D fits every sample.",
    special_case=True,
)
lemma.function("margin", lipschitz="G")
lemma.correction(
    "Any larger constant works: rescaling by c restores every margin, and c - 1 is about G D / r",
    ["c^r*margin(theta) >= 1", 'limit(((1 - G*t)^(-1/r) - 1)/t, t, 0, "+") == G/r'],
    given=["r > 0", "G > 0", "margin(fit) >= 1", "norm(theta - fit) <= D < 1/G"],
    let={"c": "(1 - G*D)^(-1/r)"},
    vectors="theta, fit",
    hints=["margin(theta) >= 1 - G*D", "c^r == 1/(1 - G*D)"],
    reading="D is the largest distance to a margin set. By homogeneity the margin at c θ is c^r times that "
    "at θ, so the joint set is within (c - 1) |θ|.",
    repairs=sharp,
)
