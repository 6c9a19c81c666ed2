"""Let a regression model be `G`-Lipschitz, smooth and positively homogeneous of degree `r`, with no label
smaller in size than `y_min > 0`.

On a ball around a joint solution `star`, the tasks' sets are linearly regular with
`kappa = G*norm(star)/(r*y_min)`.
"""

from verify import At, Constants, Fix, Have, Use

from . import _convex, _parallel
from ._paper import result

lemma = result("Lemma D.4", uses=["proposition_c_5"])
lemma.function("h", lipschitz="L")
lemma.typo("Proof D.5 needs the size of each label where it bounds the label itself below.")

printed = lemma.statement(
    "The printed constant holds on some ball, for two nearly parallel samples",
    "norm(theta - star) <= G*norm(star)*max(gap(x1), gap(x2))",
    given=[*_parallel.SOLVES_BOTH, "norm(theta - star) <= delta"],
    let=_parallel.NOTATION | {"gap(x)": "abs(dot(x, theta) - 1)/G"},
    form=Constants(
        "delta", subject_to="delta > 0", example="1", counterexample={"star": "1, 0", "theta": "1, delta"}
    ),
    reading=_parallel.READING,
    erratum="The constant ignores the angle between samples, so it fails even for a linear model, and for "
    "the squared model no constant need exist. Here the left side is 10 times the right.",
    severity="grave",
)
lemma.statement(
    "Some constant holds on some ball, for the squared model",
    "norm(w - z)^2 <= kappa^2*max(norm(w - p)^2, norm(w - q)^2)",
    given=["f(1, p) == 1", "f(2, q) == 1"],
    let={
        "f(k, (u1, u2, v1, v2))": "u1^2 - v1^2 + k*(u2^2 - v2^2)",
        "w": "(1, delta, 0, 0)",
        **{name: f"({name}1, {name}2, {name}3, {name}4)" for name in "zpq"},
    },
    form=Constants(
        "kappa, delta, z",
        subject_to=["kappa >= 1", "0 < delta <= 1/(4*kappa)", "f(1, z) == 1", "f(2, z) == 1"],
        example="1, 1/4, 1, 0, 0, 0",
        counterexample={"p": "1 - delta^2/2, delta, delta^2/2, 0", "q": "1 - delta^2, delta, delta^2, 0"},
    ),
    hints=["z2^2 == z4^2", "(delta - z2)^2 + z4^2 >= delta^2/2", "2*kappa^2*delta^4 < delta^2/2"],
    reading="The tasks are the samples (1, 1) and (1, 2) with label 1, and the solution is (1, 0, 0, 0). "
    "G is needed only near it, as for any degree above 1. Regularity would put some joint solution z this "
    "near to w. A larger κ or smaller δ only weakens that.",
    erratum="Where the gradients are dependent there need be no finite constant at all.",
    severity="grave",
    same_as=printed,
)
linear = lemma.correction(
    "For a linear model in any dimension, the constant needs the least nonzero singular value",
    "regular",
    given=_convex.REGRESSION,
    let=_convex.NOTATION | _convex.REGRESSION_SETS | {"e": "X*w - y"},
    proof=_convex.by_the_farthest_set(
        "w - B*e",
        Have("fits_all(w - B*e)", "X*star == y", "X*B*X == X", "X*B*X*(w - star) == X*(w - star)"),
        Have(
            "sum(entry(e, i)^2, i, 1, N) <= (G*D)^2*sum(1, i, 1, N)",
            [Fix("i"), At("task_sets", "i"), _convex.nearest("task[i]")],
            At("forall(entry(X*w - y, i) == 0, w, w in K[task[i]])", "project(K[task[i]], w)"),
            [At("short", "i", "w - project(K[task[i]], w)"), "abs(entry(e, i)) <= G*D"],
            "abs(entry(e, i))^2 <= (G*D)^2",
        ),
        [Use("number of terms", a="1", b="N"), "norm(e)^2 == sum(entry(e, i)^2, i, 1, N)"],
        ["norm(e)^2 <= N*(G*D)^2", "norm(e) <= sqrt(N)*G*D"],
        [
            Use("the operator norm is not negative", A="B"),
            Use("norm of an image", A="B", B="e"),
            "norm(B*e) <= kappa*D",
        ],
    ),
    reading=_convex.ROWS,
    repairs=printed,
    **_convex.REGRESSION_NAMES,
)

lemma.step(
    "Proof D.5: a residual is at most G times the distance to the set",
    "abs(h(w)) <= L*norm(w - nearest)",
    given="h(nearest) == 0",
    vectors="w, nearest",
)
signs = lemma.step(
    "Proof D.5: multipliers times labels add up to at least the least label times their sizes",
    "abs(m1*r*y1 + m2*r*y2) >= r*y_min*(abs(m1) + abs(m2))",
    given=["r > 0", "y_min > 0", "y1 >= y_min", "y2 >= y_min"],
    witness={"r": 1, "y_min": 1, "y1": 1, "y2": 1, "m1": 1, "m2": -1},
    erratum="The multipliers of equations can have either sign, and then the terms cancel.",
    severity="grave",
    same_as=printed,
)
lemma.correction(
    "The bound holds for multipliers of one sign, as in classification",
    "abs(m1*r*y1 + m2*r*y2) >= r*y_min*(abs(m1) + abs(m2))",
    given=["r > 0", "y_min > 0", "y1 >= y_min", "y2 >= y_min", "m1*m2 >= 0"],
    repairs=signs,
)
