"""Let a smooth model be positively homogeneous of degree `r`. At any jointly feasible point, each task's set
and the joint one satisfy the Mangasarian-Fromovitz condition with margin `r`, along that point itself.
"""

from verify import At, Fix, Have, Use, derive

from ._homogeneous import about_margins, rescaled

lemma = about_margins("Lemma C.14")
lemma.typo("Definition C.1 makes the margin strict. It is read as at least the margin, since r is attained.")
lemma.typo("Proof C.15 repeats its definition of the active set.")

lemma.statement(
    "Every active constraint has a slope of at least r along the point",
    "dot(grad(f[i], star), star) >= r",
    given=["r > 0", "homogeneous", "smooth_model", "1 <= i <= n", "f[i](star) == 1"],
    proof=[
        At("smooth_model", "i"),
        Have(
            "forall(1*(f[i](star + a*star) - f[i](star)) + a*(-r) + a^2*r >= 0, a, 0 < a <= 1)",
            [Fix("a"), rescaled("1 + a", "star"), "f[i](star + a*star) >= 1 + r*a/(1 + a)"],
        ),
        Use(
            "the slope along a line", f="f[i]", x="star", v="star", g="grad(f[i], star)", s="1", A="-r", B="r"
        ),
    ],
    reading="f[i] is the margin of sample i, of one task or of all. The degree is positive.",
)
lemma.evidence(
    "Euler's identity in the partial derivatives of a smooth network",
    derivation=derive.homogeneity("v1*max(u1*x, 0)^2 + v2*max(u2*x, 0)^2", "u1, u2, v1, v2"),
)
