"""Let the model be `G`-Lipschitz, smooth and positively homogeneous of degree `r`.

Around a jointly feasible point `star`, the margin sets are linearly regular with `kappa = G*norm(star)/r`.
"""

from verify import At, Case, Fix, Have, Let, Obtain, Take, Use

from . import _convex
from ._homogeneous import about_margins, rescaled

lemma = about_margins(
    "Lemma C.18",
    uses=["lemma_c_3", "lemma_c_6", "lemma_c_14"],
    unaffected_by={
        "lemma_c_6": "Lemma C.14 gives one direction for all sets.",
        "proposition_c_5": "G has room to spare unless the model is linear, and then there is no curvature.",
    },
)
lemma.let(
    {
        "lipschitz_near(L, d)": "forall(forall(f[i](y) - f[i](x) <= L*norm(y - x), (x, y),"
        " norm(x - star) <= d and norm(y - star) <= d), i, 1, n)",
        "within(D)": "forall(exists(norm(y - w) <= D and f[i](y) >= 1, y), i, 1, n)",
    }
)
MODEL = ["r > 0", "r != 1", "G > 0", "rho > 0", "homogeneous", "lipschitz_near(G, rho)", "norm(star) > 0"]

room = lemma.step(
    "If the degree is not 1, a smaller ball has a smaller Lipschitz constant",
    "exists(lipschitz_near(q*G, rho/4), q, 0 < q < 1)",
    given=MODEL,
    proof=[
        [Let("e", "min(1/2, rho/(2*norm(star)))"), "0 < e <= 1/2", "e*norm(star) <= rho/2"],
        Have("exists(s^r > s, s, 1 - e <= s <= 1 + e)", Case("r > 1", Take("1 + e")), Take("1 - e")),
        [
            Obtain("s"),
            "0 < s <= 3/2",
            "abs(s) <= 3/2",
            "abs(s - 1) <= e",
            "abs(s - 1)*norm(star) <= rho/2",
            Take("s/s^r"),
            Fix("i", "x", "y"),
        ],
        *(
            [
                Use("triangle inequality", a="s", b="s - 1", u=f"{z} - star", v="star"),
                f"abs(s)*norm({z} - star) <= rho/2",
                "abs(s - 1)*norm(star) <= rho/2",
                f"norm(s*{z} - star) <= rho",
            ]
            for z in "xy"
        ),
        ["norm(s*y - s*x) == s*norm(y - x)", At("lipschitz_near(G, rho)", "i", "s*x", "s*y")],
        [At("homogeneous", "i", "s", "x"), At("homogeneous", "i", "s", "y")],
        "s^r*(f[i](y) - f[i](x)) <= G*s*norm(y - x)",
    ],
)
lemma.statement(
    "The constant holds on some ball, if the degree is not 1",
    "exists(forall(exists(feasible(z) and norm(z - w) <= G*norm(star)/r*D, z), (w, D),"
    " norm(w - star) <= delta and 0 <= D <= delta and within(D)), delta, delta > 0)",
    given=MODEL,
    proof=[
        [Use(room), Obtain("q"), Let("d", "min(rho/8, min((1 - q)*norm(star)/2, (1 - q)*r/(2*G*(r + 1))))")],
        [
            "0 < d <= rho/8",
            "2*d <= (1 - q)*norm(star)",
            "2*G*(r + 1)*d <= (1 - q)*r",
            Take("d"),
            Fix("w", "D"),
        ],
        [Let("e", "G*D"), "e >= 0", "2*(r + 1)*e <= (1 - q)*r", Let("c", "1 + (1 + q)*e/(2*r)"), "c >= 1"],
        ["q*e < 1", "(1 + r*(c - 1)/c)*(1 - q*e) >= 1"],
        Have(
            "feasible(c*w)",
            [Fix("i"), At("within(D)", "i"), Obtain("y")],
            ["norm(y - star) <= norm(y - w) + norm(w - star)", "norm(y - star) <= rho/4"],
            [At("q", "i", "w", "y"), "f[i](w) >= 1 - q*G*D", "f[i](w) >= 1 - q*e", rescaled("c", "w")],
            Have(
                "c^r*f[i](w) >= 1",
                "c^r >= 1 + r*(c - 1)/c",
                "f[i](w) >= 1 - q*e",
                "q*e < 1",
                "(1 + r*(c - 1)/c)*(1 - q*e) >= 1",
            ),
        ),
        ["norm(w) <= norm(star) + norm(w - star)", "norm(w) <= norm(star) + d"],
        [
            "(1 + q)*norm(w) <= 2*norm(star)",
            "norm(c*w - w) == (c - 1)*norm(w)",
            "(c - 1)*norm(w) <= e*norm(star)/r",
        ],
        ["e == G*D", "norm(c*w - w) <= G*norm(star)/r*D", Take("c*w")],
    ],
    reading="f[i] is the margin of sample i of all tasks, G holds on a ball around star, and star is not 0 "
    "as it is feasible. D is the largest distance from w to a task's set, so it is at most that to star.",
)
lemma.statement(
    "If the degree is 1, a smooth model is linear",
    "f[i](z) == dot(grad(f[i], 0*z), z)",
    given=["r == 1", "homogeneous", "smooth_model", "1 <= i <= n"],
    let={"g": "grad(f[i], 0*z)"},
    proof=[
        [At("smooth_model", "i"), At("homogeneous", "i", "2", "0*z"), "f[i](0*z) == 0"],
        *(
            [
                Have(
                    f"forall({s}*(f[i](0*z + a*z) - f[i](0*z)) + a*(-{s}*f[i](z)) + a^2*0 >= 0, a, 0 < a <= "
                    "1)",
                    [Fix("a"), At("homogeneous", "i", "a", "z"), "f[i](a*z) == a*f[i](z)", "f[i](0*z) == 0"],
                ),
                Use("the slope along a line", f="f[i]", x="0*z", v="z", g="g", s=s, A=f"-{s}*f[i](z)", B="0"),
            ]
            for s in ("1", "(-1)")
        ),
    ],
)
linear = lemma.statement(
    "For a linear model the constant holds everywhere",
    "regular",
    given=_convex.MARGINS,
    let=_convex.NOTATION | _convex.MARGIN_SETS,
    proof=_convex.by_the_farthest_set(
        "w + G*D*star",
        Have(
            "fits_all(w + G*D*star)",
            [Fix("m", "i"), At("short", "m", "i"), _convex.nearest("m")],
            [
                Use("Cauchy-Schwarz", u="u[m, i]", v="w - project(K[m], w)"),
                "dot(u[m, i], w - project(K[m], w)) >= -G*D",
            ],
            [At("task_sets", "m", "project(K[m], w)", "i"), At("fits_all(star)", "m", "i")],
        ),
    ),
    reading="u[m, i] is sample i of task m times its label. K[m] is that task's set, and J the joint one.",
    **_convex.NAMES,
)
