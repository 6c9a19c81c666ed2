"""If inequality constraints satisfy the Mangasarian-Fromovitz condition with a margin `gamma > 0` along some
direction `d`, they are metrically regular: no nonzero normal multiplier combines their gradients to 0.
"""

from verify import At, Fix, Have, Use

from ._paper import result

lemma = result("Lemma C.3", vectors="d, g", integers="j, k, n")
lemma.typo("Definition C.2 puts the normal cone in the space of x; it lies in that of the constraint values.")
lemma.let(
    normal="forall(h[j] >= 0 and m[j] <= 0 and m[j]*h[j] == 0, j, 1, n)",
    margin="forall(h[j] > 0 or dot(g[j], d) >= gamma, j, 1, n)",
)

lemma.statement(
    "A combination of the gradients vanishes only if all multipliers do",
    "m[k] == 0",
    given=["gamma > 0", "normal", "margin", "sum(m[j]*g[j], j, 1, n) == 0", "1 <= k <= n"],
    proof=[
        Have(
            "gamma*sum(-m[j], j, 1, n) <= -sum(m[j]*dot(g[j], d), j, 1, n)",
            Fix("j"),
            At("normal", "j"),
            At("margin", "j"),
        ),
        [
            "sum(m[j]*dot(g[j], d), j, 1, n) == dot(sum(m[j]*g[j], j, 1, n), d)",
            "sum(m[j]*dot(g[j], d), j, 1, n) == 0",
        ],
        [
            "sum(-m[j], j, 1, n) <= 0",
            Use("one term of a sum", x="fun(-m[j], j)", a="1", b="n", c="k"),
            At("normal", "k"),
        ],
    ],
    reading="Constraint j has the value h[j], the gradient g[j] and the multiplier m[j]. The condition "
    "covers only active constraints. The others have multiplier 0, which Proof C.4 leaves unsaid.",
)
