"""Let the model be smooth and positively homogeneous of degree `r`, and `star` jointly feasible.

For every `eps > 0` there is a `delta > 0` such that every task's margin set is `(eps, delta)`-regular at
`star`.
"""

from verify import At, Fix, Have, Let, Take, Use

from ._homogeneous import about_margins, rescaled

lemma = about_margins(
    "Lemma C.16",
    uses=["definition_3_7", "lemma_c_3", "lemma_c_9", "lemma_c_14"],
    unaffected_by={"lemma_c_9": "It needs some radius, and not the printed one."},
)
lemma.let(
    nearest="forall(norm(w - x)^2 <= norm(w - z)^2, z, feasible(z))",
    pair="feasible(x) and feasible(y) and nearest",
    near="norm(x - star) <= delta and norm(y - star) <= delta",
)
MODEL = ["r > 0", "beta > 0", "homogeneous", "smooth_model"]

chord = lemma.step(
    "Between two feasible points, a margin falls little below 1",
    "f[i](x + b*(y - x)) >= 1 - b*beta*norm(y - x)^2/2",
    given=["beta > 0", "smooth(f[i], beta)", "f[i](x) >= 1", "f[i](y) >= 1", "0 <= b <= 1"],
    let={"p": "x + b*(y - x)"},
    proof=[
        [Let("g", "dot(grad(f[i], p), y - x)"), Let("e", "beta*norm(y - x)^2/2"), "e >= 0"],
        [Use("descent lemma", f="f[i]", L="beta", x="p", y="x"), "1 <= f[i](p) - b*g + b^2*e"],
        [Use("descent lemma", f="f[i]", L="beta", x="p", y="y"), "1 <= f[i](p) + (1 - b)*g + (1 - b)^2*e"],
        Have("f[i](p) >= 1 - b*e", "1 <= f[i](p) - b*g + b^2*e", "1 <= f[i](p) + (1 - b)*g + (1 - b)^2*e"),
    ],
)
tangent = lemma.step(
    "So the chord, bent outwards, leads into the set, and makes an obtuse angle with the normal",
    "dot(w - x, y - x + k*x) <= 0",
    given=[*MODEL, "pair", "k*r == beta*norm(y - x)^2", "k*(r + 1) <= 1"],
    let={"u": "y - x + k*x", "b": "a/(1 + a*k)", "p": "x + b*(y - x)"},
    proof=[
        "k >= 0",
        Have(
            "forall(-2*dot(w - x, u) + a*norm(u)^2 >= 0, a, 0 < a <= 1)",
            [Fix("a"), "1 + a*k >= 1", "0 <= b <= a"],
            Have(
                "feasible(x + a*u)",
                [Fix("i"), At("smooth_model", "i"), At("feasible(x)", "i"), At("feasible(y)", "i")],
                [Use(chord, b="b"), "f[i](p) >= 1 - b*k*r/2", "f[i](p) >= 1 - a*k*r/2 > 0"],
                [
                    Have("(1 + r*a*k/(1 + a*k))*(1 - a*k*r/2) >= 1", "a*k*(r + 1) <= 1"),
                    rescaled("1 + a*k", "p"),
                ],
                Have(
                    "(1 + a*k)^r*f[i](p) >= 1",
                    "(1 + a*k)^r >= 1 + r*a*k/(1 + a*k)",
                    "f[i](p) >= 1 - a*k*r/2 > 0",
                    "(1 + r*a*k/(1 + a*k))*(1 - a*k*r/2) >= 1",
                ),
                "f[i](x + a*u) == (1 + a*k)^r*f[i](p)",
            ),
            At("nearest", "x + a*u"),
        ),
        Use("small steps", A="-2*dot(w - x, u)", B="norm(u)^2"),
    ],
)
lemma.statement(
    "Every margin set is regular",
    "exists(forall(dot(w - x, y - x) <= eps*norm(w - x)*norm(y - x), (w, x, y), pair and near), delta, delta "
    "> 0)",
    given=[*MODEL, "eps > 0"],
    proof=[
        [Let("d", "min(1, min(r/(4*beta*(r + 1)), eps*r/(2*beta*(norm(star) + 1))))"), "d > 0", "d <= 1"],
        [
            "4*beta*(r + 1)*d <= r",
            Have("2*beta*(norm(star) + 1)*d <= eps*r", "d <= eps*r/(2*beta*(norm(star) + 1))"),
            Take("d"),
            Fix("w", "x", "y"),
        ],
        ["norm(y - x) <= norm(y - star) + norm(x - star)", "norm(y - x) <= 2*d"],
        ["norm(x) <= norm(star) + norm(x - star)", "norm(x) <= norm(star) + 1"],
        [Let("L", "norm(y - x)"), "0 <= L <= 2*d", Let("k", "beta*L^2/r"), "k >= 0", "k*(r + 1) <= 1"],
        [
            "k*(norm(star) + 1) <= eps*L",
            "k*norm(x) <= eps*L",
            Use(tangent),
            Use("Cauchy-Schwarz", u="w - x", v="x"),
        ],
        ["dot(w - x, y - x) <= k*norm(x)*norm(w - x)", "k*norm(x) <= eps*norm(y - x)"],
    ],
    reading="f[i] is the margin of sample i, and x a projection of w. Definition 3.7 has y - x. "
    "The proof needs neither Proposition C.8 nor a Lipschitz constant.",
)
