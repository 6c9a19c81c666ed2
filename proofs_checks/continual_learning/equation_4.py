"""For a linear model, the iterates of weakly regularised continual learning point ever closer to the
sequential projections on the tasks' margin sets.
"""

from verify import At, Fix, Have, Obtain, Use

from ._limits import LINEAR_RUN, OTHERWISE, classification
from .theorem_2_1 import whole_run

lemma = classification("Equation 4", uses=["theorem_2_1"])
lemma.let({"error(j)": "norm(unit(theta[k, j]) - unit(bar[k]))", "middle": "(w + z)/2"})
lemma.let(projections="forall(projects_at(t, bar[t - 1], bar[t]), t, 1, k)")

unique = lemma.step(
    "A projection on a linear model's margin set is unique",
    "norm(w - z) == 0",
    given=["n[t] >= 1", "linear", "projects_at(t, p, w)", "projects_at(t, p, z)"],
    proof=[
        [Use("maximum is attained", x="fun(1 - f[t, i](middle), i)", a="1", b="n[t]"), Obtain("m")],
        *(
            [
                Use("maximum bounds", x=f"fun(1 - f[t, i]({end}), i)", a="1", b="n[t]"),
                At(f"forall(1 - f[t, k]({end}) <= gap_at(t, {end}), k, 1, n[t])", "m"),
                Have(f"dot(u[t, m], {end}) >= 1", At("linear", "t", "m", end), f"f[t, m]({end}) >= 1"),
            ]
            for end in "wz"
        ),
        [At("linear", "t", "m", "middle"), "f[t, m](middle) >= 1", "gap_at(t, middle) <= 0"],
        [At("projects_at(t, p, w)", "middle"), At("projects_at(t, p, z)", "middle"), "norm(w - z)^2 <= 0"],
    ],
)
directions = lemma.statement(
    "The direction of every iterate tends to that of the sequential projection",
    "settled",
    given=[*LINEAR_RUN, "k >= 1", "bar[0] == start", "projections"],
    proof=[
        Have(
            "continuous_model",
            Fix("t", "i"),
            Have(
                "forall(abs(f[t, i](w) - f[t, i](z)) <= norm(u[t, i])*norm(w - z), (w, z))",
                [Fix("w", "z"), At("linear", "t", "i", "w"), At("linear", "t", "i", "z")],
                Use("Cauchy-Schwarz", u="u[t, i]", v="w - z"),
            ),
            ["norm(u[t, i]) >= 0", Use("Lipschitz is continuous", f="f[t, i]", G="norm(u[t, i])")],
        ),
        Have(
            "homogeneous_model",
            [Fix("t", "i", "s", "z"), At("linear", "t", "i", "z"), At("linear", "t", "i", "s*z")],
        ),
        Have(
            "forall(forall(norm(w - bar[t]) == 0, (p, w), norm(p - bar[t - 1]) == 0"
            " and projects_at(t, p, w)), t, 1, k)",
            [Fix("t", "p", "w"), At("feasible", "t"), At("projections", "t"), "p == bar[t - 1]"],
            Have(
                "forall(norm(bar[t] - p)^2 <= norm(v - p)^2, v, gap_at(t, v) <= 0)",
                [Fix("v"), At("projects_at(t, bar[t - 1], bar[t])", "v"), "p == bar[t - 1]"],
            ),
            Use(unique, z="bar[t]"),
        ),
        OTHERWISE,
        Use(whole_run, nu="fun(late(j), j)", off="fun(fun(norm(w - bar[t]), w), t)"),
        At(
            "forall(exists(norm(w - bar[t]) == 0"
            " and forall(exists(late(j) < d and near(t, j, w, d), j), d, d > 0), w), t, 0, k)",
            "k",
        ),
        [Obtain("w"), "w == bar[k]", At("w", "eps/2"), Obtain("j"), "error(j) < eps/2", "1 < 0"],
    ],
    reading="u[t, i] is sample i of the task seen at iteration t, times its label. The paper has start = 0.",
)
