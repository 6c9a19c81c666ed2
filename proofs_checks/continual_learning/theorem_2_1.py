"""Let the model be positively homogeneous of degree `r`, and each task separable.

As `lambda` falls to 0, every iterate of regularised continual learning with the logistic loss has limit
directions, and each is the direction of a projection of the previous limit on the task's margin set.
"""

from verify import At, Case, Fix, Have, Let, Obtain, Take, Use

from ._limits import (
    FINITE_LIMIT,
    ITERATES,
    NONZERO,
    ONE_ITERATION,
    SCALE,
    SCALED_RUN,
    SUBSEQUENCE,
    by_induction,
    classification,
)
from .lemma_2_3 import penalised

lemma = classification("Theorem 2.1", uses=["lemma_2_3"], unaffected_by=FINITE_LIMIT)
lemma.typo("One display of Proof A.1 has a in the subscript of c, where r is meant.")
lemma.let(
    {"cost(j, z)": "risk(c[j]*z)/(lam[j]*c[j]^2) + norm(z - a[j]/c[j])^2", "loss(s)": "log(1 + exp(-s))"}
)
lemma.let(
    positive="forall(c[j] > 0 and lam[j] > 0, j)",
    both_limits="forall(exists(nu[j] < d and norm(x[j]/c[j] - w) < d and norm(unit(x[j]) - unit(w)) < d, j),"
    " d, d > 0)",
)


def beyond(level: str) -> object:
    """c[j]^r is above this level, as lam[j] is below exp(-level)."""
    return Have(
        f"c[j]^r > {level}",
        Case(f"c[j]^r <= {level}", Use("exp keeps the order", a=f"-{level}", b="-c[j]^r")),
    )


positive = lemma.step("The loss is positive", "loss(s) > 0")
short = lemma.step(
    "Proof A.1: the cost of a margin short of 1",
    "loss(b) >= exp(-s*(1 - eta))/2",
    given=["s >= 0", "b <= s*(1 - eta)", "eta <= 1"],
    proof=[
        [Let("b1", "exp(-s*(1 - eta))"), "0 < b1 <= 1"],
        Use("exp keeps the order", a="-s*(1 - eta)", b="-b"),
        [
            Use("log below its tangent", u="1/(1 + b1)"),
            "log(1 + b1) >= b1/2",
            Use("log keeps the order", a="1 + b1", b="1 + exp(-b)"),
        ],
    ],
)
large = lemma.step(
    "Proof A.1: that cost diverges once rescaled",
    "exp(-s^r*(1 - eta)) > K*exp(-s^r)*s^2",
    given=["s > 0", "r > 0", "eta > 0", "s^r > 2/eta*(K - 2/r*log(eta*r/4))"],
    proof=[
        [Use("log below its tangent", u="eta*r/4*s^r"), "log(eta*r/4) + r*log(s) <= eta*r/4*s^r"],
        [
            "eta*s^r - 2*log(s) > K",
            Use("exp is above its tangent at 0", a="eta*s^r - 2*log(s)"),
            "exp(eta*s^r) > K*s^2",
        ],
    ],
)
turning = lemma.step(
    "Proof A.1: the direction is continuous away from the origin, whatever the scale",
    "norm(u - v)*norm(w) <= 2*norm(z/s - w)",
    given=["s > 0", "norm(z)*u == z", "norm(w)*v == w", "norm(z/s - w) < norm(w)"],
    proof=[
        ["norm(z/s) == norm(z)/s", "norm(z) > 0", "u == z/norm(z)", "norm(u) == 1"],
        [
            Let("b", "norm(w) - norm(z)/s"),
            "norm(z/s) == norm(z)/s",
            "abs(b) <= norm(z/s - w)",
            "norm(w)*(u - v) == b*u + (z/s - w)",
        ],
        [
            "norm(w)*norm(u - v) == norm(b*u + (z/s - w))",
            Use("triangle inequality", a="b", b="1", v="z/s - w"),
        ],
    ],
)
one_iteration = lemma.statement(
    "If the scaled previous iterate tends to p, the next has the limit direction of a projection of p",
    "exists(projects(p, w) and both_limits, w)",
    given=[*ONE_ITERATION, "homogeneous", *SCALE],
    proof=[
        Have("positive", Fix("j"), At("scale", "j")),
        Have(
            "nonnegative",
            Fix("j", "z"),
            At("positive", "j"),
            Have("total(c[j]*z) >= 0", Fix("i"), Use(positive, s="f[i](c[j]*z)")),
        ),
        Have(
            "minimal",
            [Fix("j", "z"), At("positive", "j"), At("least", "j", "c[j]*z")],
            Have("total(c[j]*point(j)) == total(x[j])", Fix("i")),
            "lam[j]*c[j]^2*cost(j, point(j)) <= lam[j]*c[j]^2*cost(j, z)",
        ),
        Have(
            "diverges",
            [Fix("w", "K"), Use("maximum is attained", x="fun(1 - f[i](w), i)", a="1", b="n"), Obtain("m")],
            [Let("eta", "min(1, gap(w)/2)"), "0 < eta <= 1", At("continuous_task", "m")],
            [Use("a radius of continuity", f="f[m]", x="w", c="eta"), Obtain("d")],
            [Let("T", "2/eta*(2*n*K - 2/r*log(eta*r/4))"), Take("min(d, exp(-T))"), Fix("j", "z")],
            [At("d", "z"), "f[m](z) <= 1 - eta", At("scale", "j"), At("lambda_below_nu", "j")],
            [beyond("T"), "c[j]^r > 2/eta*(2*n*K - 2/r*log(eta*r/4))", Use(large, s="c[j]", K="2*n*K")],
            [At("homogeneous", "m", "c[j]", "z"), Use(short, s="c[j]^r", b="f[m](c[j]*z)")],
            "loss(f[m](c[j]*z)) > n*K*lam[j]*c[j]^2",
            Have(
                "forall(loss(f[k](c[j]*z)) >= 0, k, 1, n)",
                Fix("k"),
                Use(positive, s="f[k](c[j]*z)"),
            ),
            Use("one term of a sum", x="fun(loss(f[i](c[j]*z)), i)", a="1", b="n", c="m"),
        ),
        Have(
            "vanishes",
            [Fix("w", "eps"), Use("maximum bounds", x="fun(1 - f[i](w), i)", a="1", b="n")],
            [
                Let("B", "1 + 1/eps"),
                "B > 1",
                Take("exp(-B^r)"),
                Fix("j"),
                At("scale", "j"),
                At("lambda_below_nu", "j"),
            ],
            [
                beyond("B^r"),
                Have("c[j] > B", Case("c[j] <= B", Use("a power keeps the order", a="c[j]", b="B", c="r"))),
            ],
            ["c[j] > 1/eps", "eps*c[j] > 1", "c[j] > 1", "eps*c[j]^2 > 1"],
            Have(
                "total(c[j]*w) <= lam[j]*sum(1, i, 1, n)",
                [Fix("i"), At("margins", "i"), At("homogeneous", "i", "c[j]", "w")],
                ["f[i](c[j]*w) >= c[j]^r", Use("exp keeps the order", a="-f[i](c[j]*w)", b="-c[j]^r")],
                Use("log below its tangent", u="1 + exp(-f[i](c[j]*w))"),
            ),
            [Use("number of terms", a="1", b="n"), "risk(c[j]*w) <= lam[j]"],
            ["eps*c[j]^2 > 1", "risk(c[j]*w)/(lam[j]*c[j]^2) < eps"],
        ),
        Use(
            penalised,
            G="fun(fun(cost(j, z), z), j)",
            gap="gap",
            a="fun(a[j]/c[j], j)",
            x="fun(x[j]/c[j], j)",
        ),
        [Obtain("w"), Use("maximum bounds", x="fun(1 - f[i](w), i)", a="1", b="n")],
        NONZERO,
        Have(
            "both_limits",
            [Fix("d"), At("w", "min(d, min(norm(w), d*norm(w)/2))"), Obtain("j"), At("positive", "j")],
            [At("directions", "x[j]"), At("directions", "w")],
            [
                Use(turning, s="c[j]", z="x[j]", u="unit(x[j])", v="unit(w)"),
                "norm(point(j) - w) < d*norm(w)/2",
            ],
            ["norm(unit(x[j]) - unit(w)) < d", Take("j")],
        ),
        Take("w"),
    ],
    reading=SUBSEQUENCE,
)
whole_run = lemma.statement(
    "So every iterate of Algorithm 1 has the limit direction of one that Algorithm 2 reaches",
    "forall(followed(t), t, 0, k)",
    given=SCALED_RUN,
    proof=[
        Have("positive", Fix("j"), At("scale", "j")),
        by_induction(one_iteration, At("homogeneous_model", "t + 1")),
    ],
    reading=f"{ITERATES} The paper has start = 0.",
)
