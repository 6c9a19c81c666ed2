"""On separable data, the normalised margin of a weakly regularised homogeneous model tends to its largest
value on the unit ball.
"""

from verify import At, Fix, Have, Let, Obtain, Take, Use

from ._limits import MARGIN, NONZERO, OTHERWISE, classification
from .theorem_2_1 import one_iteration

lemma = classification("Equation 3", uses=["theorem_2_1"])
lemma.let({"error(j)": "max_over(gamma - f[i](unit(x[j])), i, 1, n)"})
FEASIBLE = [
    [Let("s", "gamma^(-1/r)"), "s > 0", Have("s^r*gamma == 1", "s == gamma^(-1/r)")],
    Have(
        "gap(s*u) <= 0",
        [Use("maximum is attained", x="fun(1 - f[i](s*u), i)", a="1", b="n"), Obtain("m")],
        [At("homogeneous", "m", "s", "u"), At("forall(f[i](u) >= gamma, i, 1, n)", "m")],
    ),
]

largest = lemma.statement(
    "The shortest point with margin 1 has the direction of largest margin",
    "forall(f[i](unit(w)) >= gamma, i, 1, n)",
    given=[*MARGIN, "projects(p, w)"],
    proof=[
        [FEASIBLE, At("projects(p, w)", "s*u"), "norm(w)^2 <= s^2*norm(u)^2", "norm(w) <= s"],
        [Use("maximum bounds", x="fun(1 - f[i](w), i)", a="1", b="n"), NONZERO],
        [Use("a power keeps the order", a="norm(w)", b="s", c="r"), "norm(w)^r*gamma <= 1"],
        [Fix("i"), At("directions", "w"), At("homogeneous", "i", "norm(w)", "unit(w)")],
        ["f[i](w) == norm(w)^r*f[i](unit(w))", At("margins", "i")],
    ],
    reading="u is any point of the unit ball with a margin of at least gamma.",
)
lemma.statement(
    "The normalised margin tends to the largest one",
    "settled",
    given=[*MARGIN, "continuous_task", "scale", "weak", "least", "forall(a[j] == 0, j)", "eps > 0"],
    proof=[
        [FEASIBLE, OTHERWISE],
        Have(
            "forall(exists(late(j) < d and norm(a[j]/c[j] - p) < d, j), d, d > 0)",
            [
                Fix("d"),
                At("not settled", "d"),
                Obtain("j"),
                At("scale", "j"),
                At("forall(a[j] == 0, j)", "j"),
            ],
            "norm(a[j]/c[j] - p) == norm(p)",
            Take("j"),
        ),
        [Use(one_iteration, nu="fun(late(j), j)", w0="s*u"), Obtain("w"), Use(largest)],
        Use("one radius for many continuous functions", x="unit(w)", a="1", b="n", c="eps/2"),
        [Obtain("d"), At("w", "min(d, eps/2)"), Obtain("j")],
        [Use("maximum is attained", x="fun(gamma - f[i](unit(x[j])), i)", a="1", b="n"), Obtain("m")],
        [At("d", "m", "unit(x[j])"), At("forall(f[i](unit(w)) >= gamma, i, 1, n)", "m"), "error(j) < eps/2"],
        "1 < 0",
    ],
    reading="The model is continuous. Gamma is any margin in the unit ball, and x[j] the minimiser.",
)
