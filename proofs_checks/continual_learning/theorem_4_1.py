"""Let each regression task be realizable.

As `lambda` falls to 0, every iterate of regularised continual learning with the squared loss has limit
points, and each is a projection of the previous limit on the set that fits the task.
"""

from verify import At, Fix, Have, Obtain, Take, Use

from ._limits import FINITE_LIMIT, ITERATES, NAMES, NOTATION, ONE_ITERATION, RUN, SUBSEQUENCE, by_induction
from ._paper import result
from .lemma_2_3 import penalised

lemma = result(
    "Theorem 4.1", uses=["lemma_2_3"], unaffected_by=FINITE_LIMIT, let=NOTATION, functions="f, off", **NAMES
)
lemma.typo("Proof D.1 restricts the penalised minimisation to the feasible set; it is over all parameters.")
lemma.let(
    {
        "total(z)": "sum((f[i](z) - y[i])^2, i, 1, n)",
        "gap(w)": "max_over(abs(f[i](w) - y[i]), i, 1, n)",
        "cost(j, z)": "risk(z)/lam[j] + norm(z - a[j])^2",
        "anchor(j)": "a[j]",
        "point(j)": "x[j]",
        "risk_at(t, z)": "sum((f[t, i](z) - y[t, i])^2, i, 1, n[t])/n[t]",
        "gap_at(t, w)": "max_over(abs(f[t, i](w) - y[t, i]), i, 1, n[t])",
        "scaled(t, j)": "theta[t, j]",
        "near(t, j, w, d)": "norm(theta[t, j] - w) < d",
        "started": "forall(theta[0, j] == start, j)",
        "residuals": "forall(abs(f[k](w) - y[k]) <= gap(w), k, 1, n)",
    }
)

one_iteration = lemma.statement(
    "If the previous iterate tends to p, the next has a limit point that is a projection of p",
    "exists(projects(p, w) and limit_point, w)",
    given=ONE_ITERATION,
    proof=[
        Have("nonnegative", Fix("j", "z"), At("lambda_below_nu", "j"), Have("total(z) >= 0", Fix("i"))),
        Have("minimal", Fix("j", "z"), At("lambda_below_nu", "j"), At("least", "j", "z")),
        Have(
            "diverges",
            Fix("w", "K"),
            [Use("maximum is attained", x="fun(abs(f[i](w) - y[i]), i)", a="1", b="n"), Obtain("m")],
            [At("continuous_task", "m")],
            [Use("a radius of continuity", f="f[m]", x="w", c="gap(w)/2"), Obtain("d")],
            [Take("min(d, gap(w)^2/(4*n*(abs(K) + 1)))"), Fix("j", "z"), At("d", "z")],
            ["abs(f[m](z) - y[m]) >= gap(w)/2", "(f[m](z) - y[m])^2 >= gap(w)^2/4"],
            Use("one term of a sum", x="fun((f[i](z) - y[i])^2, i)", a="1", b="n", c="m"),
            "risk(z) >= gap(w)^2/(4*n)",
            [
                At("lambda_below_nu", "j"),
                "lam[j] < gap(w)^2/(4*n*(abs(K) + 1))",
                "gap(w)^2/(4*n) > lam[j]*(abs(K) + 1)",
                "risk(z)/lam[j] > K",
            ],
        ),
        Have(
            "vanishes",
            [Fix("w", "eps"), Use("maximum bounds", x="fun(abs(f[i](w) - y[i]), i)", a="1", b="n")],
            Have("total(w) <= 0", Fix("i"), At("residuals", "i")),
            [Take("1"), Fix("j"), At("lambda_below_nu", "j")],
        ),
        Use(penalised, G="fun(fun(cost(j, z), z), j)", gap="gap"),
    ],
    reading=SUBSEQUENCE,
)
lemma.statement(
    "So every iterate of Algorithm 1 has a limit point that Algorithm 2 reaches",
    "forall(followed(t), t, 0, k)",
    given=[*RUN, "started", "off[0](start) == 0"],
    proof=by_induction(one_iteration, y="fun(y[t + 1, i], i)"),
    reading=f"{ITERATES} Proof D.1 holds the previous iterate fixed, so it needs the induction of Proof A.1.",
)
lemma.evidence(
    "Continuity is needed: with a jump at 1, the minimisers tend to an infeasible point",
    ["cost(1/(1 + lambda)) <= cost(s)", "g(1) != 1", "g(2) == 1"],
    given="0 < lambda < 1",
    let={"g(s)": "piecewise((s, s < 1), s - 1)", "cost(s)": "(g(s) - 1)^2 + lambda*s^2"},
)
