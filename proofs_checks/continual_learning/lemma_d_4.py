"""Let a regression model be `G`-Lipschitz, smooth and positively homogeneous of degree `r`, with no label
smaller in size than `y_min > 0`.

On a ball around a joint solution `star`, the tasks' sets are linearly regular with
`kappa = G*norm(star)/(r*y_min)`.
"""

from collections.abc import Iterator

import numpy as np

from verify import Constants, compare
from verify.learning import SQUARED
from verify.learning.regularity import full_rank_constant, regularity_ratio
from verify.learning.task_families import Instance

from . import _parallel
from ._instances import LOCAL_SEARCH
from ._local_runs import full_rank_runs
from ._paper import result

lemma = result("Lemma D.4", uses=["proposition_c_5"])
lemma.let(_parallel.NOTATION)
lemma.function("h", lipschitz="L")
lemma.typo("Proof D.5 needs the size of each label where it bounds the label itself below.")

printed = lemma.statement(
    "The printed constant holds on some ball, for two nearly parallel samples",
    "norm(theta - star) <= G*norm(star)*max(gap(x1), gap(x2))",
    given=[*_parallel.SOLVES_BOTH, "norm(theta - star) <= delta"],
    let={"gap(x)": "abs(dot(x, theta) - 1)/G"},
    form=Constants(
        "delta", subject_to="delta > 0", example="1", counterexample={"star": "1, 0", "theta": "1, delta"}
    ),
    reading=_parallel.READING,
    erratum="The constant ignores the angle between samples. Here the left side is 10 times the right.",
)
dependent = lemma.statement(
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
        counterexample={"p": "sqrt(1 - delta^2), delta, 0, 0", "q": "sqrt(1 - 2*delta^2), delta, 0, 0"},
    ),
    hints=["z2^2 == z4^2", "norm(w - z)^2 >= delta^2/2"],
    reading="The tasks are the samples (1, 1) and (1, 2) with label 1, and the solution is (1, 0, 0, 0). "
    "G is needed only near it, as for any degree above 1. Regularity would put some joint solution z this "
    "near to w. A larger κ or smaller δ only weakens that.",
    erratum="Where the gradients are dependent there need be no finite constant at all.",
)


@lemma.correction(
    "If the Jacobian of all N samples has full row rank, any constant above G sqrt(N) / sigma_min works",
    reading="Tested with 1.01 times that threshold, close to the solution.",
    assuming=LOCAL_SEARCH,
    repairs=printed,
)
def full_rank(rng: np.random.Generator) -> Iterator[object]:
    parallel = _parallel.INSTANCE
    yield compare(regularity_ratio(parallel, np.array([1.0, 1])), "<=", 1.01 * full_rank_constant(parallel))
    for instance, start, _, kappa in full_rank_runs(rng):
        yield compare(regularity_ratio(instance, start), "<=", kappa)


@lemma.correction(
    "The same two tasks have such a constant at a solution with independent gradients",
    reading="The solution is (1, 1, 0, 1), and the constant is 1.01 G √N / σ for the least singular value σ.",
    repairs=dependent,
)
def independent(rng: np.random.Generator) -> Iterator[object]:
    tasks = [(np.array([[1.0, k]]), np.ones(1)) for k in (1, 2)]
    instance = Instance(SQUARED, tasks, np.array([1.0, 1, 0, 1]), regression=True)
    for radius in np.geomspace(1e-5, 1e-3, 20):
        ratio = regularity_ratio(instance, instance.near(rng, radius))
        yield compare(ratio, "<=", 1.01 * full_rank_constant(instance))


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
)
lemma.correction(
    "The bound holds for multipliers of one sign, as in classification",
    "abs(m1*r*y1 + m2*r*y2) >= r*y_min*(abs(m1) + abs(m2))",
    given=["r > 0", "y_min > 0", "y1 >= y_min", "y2 >= y_min", "m1*m2 >= 0"],
    repairs=signs,
)
lemma.step(
    "Proof D.5: the two bounds combine",
    "d <= L*size/(r*y_min)*max(d1, d2)",
    given=[
        "r > 0 and y_min > 0 and size > 0 and L >= 0",
        "d <= size/(r*y_min)*max(abs(h1), abs(h2)) and abs(h1) <= L*d1 and abs(h2) <= L*d2",
    ],
    reading="Size is the norm of the solution, and L the Lipschitz constant.",
    special_case=True,
)
