"""Let a regression model be `G`-Lipschitz, smooth and positively homogeneous of degree `r`, with `M` jointly
realizable tasks and no label smaller in size than `y_min > 0`. Put `kappa = G*norm(star)/(r*y_min)`.

For some joint solution `star` and any start near it, `k` projections in cyclic or random order multiply the
squared distance to the joint set by at most `exp(-k/(2*M^2*kappa^2))`. Forgetting is at most `G` times that
squared distance.
"""

from collections.abc import Iterator

import numpy as np

from verify import Constants, Lemma, compare, plot, series
from verify.learning import cyclic_order, sequential_projections
from verify.learning.regularity import full_rank_constant

from . import _parallel
from ._citation import cite
from ._instances import smooth_instances

lemma = Lemma("Theorem 4.3", source=cite("Theorem 4.3"), uses=["lemma_d_4", "lemma_d_6", "proposition_3_9"])
lemma.let(_parallel.NOTATION)
lemma.let({"rate(k)": "exp(-k/2^2/(2*G^2*norm(star)^2))", "error(w)": "norm(w - star)^2"})
lemma.typo("The equation for ε omits the least label, and the random rate has M² where Theorem 3.3 has M.")
ANY_SOLUTION_AND_RADIUS = Constants(
    "star, delta",
    subject_to=[*_parallel.SOLVES_BOTH, "delta > 0"],
    example="1, 0, 1",
    counterexample={"theta": "1 + delta/20, delta/2"},
)


def slow_descent() -> object:
    tasks, steps = [([[1, "1/10"]], [1]), ([[1, "-1/10"]], [1])], np.arange(0, 41, 2)
    points = sequential_projections(
        "linear", tasks, cyclic_order(2, 40), start=[1.1, 1], regression=True
    ).points
    errors = ((points[steps] - [1, 0]) ** 2).sum(axis=1)
    return plot(
        "Two nearly parallel samples, in cyclic order",
        series("projections", steps, errors / errors[0], "path"),
        series("printed bound", steps, np.exp(-steps / (8 * 1.01)), "dashed"),
        x_label="steps",
        y_label="squared distance, as a share of the start's",
        log_y=True,
    )


cyclic = lemma.statement(
    "Cyclic order: the rate after one cycle",
    "error(project(project(theta, x1, 1), x2, 1)) <= rate(2)*error(theta)",
    given="norm(theta - star) <= delta",
    form=ANY_SOLUTION_AND_RADIUS,
    hints=["s1 == 1", "s2 == 0"],
    reading=_parallel.READING,
    erratum="The rate ignores the angle between samples. One cycle leaves 0.923 of the squared distance, "
    "where at most 0.781 is claimed.",
    figure=slow_descent,
)
lemma.statement(
    "Random order: the rate after one step",
    "(error(project(theta, x1, 1)) + error(project(theta, x2, 1)))/2 <= rate(1)*error(theta)",
    given="norm(theta - star) <= delta",
    form=ANY_SOLUTION_AND_RADIUS,
    hints=["s1 == 1", "s2 == 0"],
    reading=_parallel.READING,
    erratum="The same data: a step leaves 0.980 of the squared distance on average, where at most 0.884 is "
    "claimed.",
)


@lemma.correction(
    "Both rates hold with kappa above G sqrt(N) / sigma_min, for a Jacobian of full row rank",
    reading="Tested with 1.01 times that threshold, close to the solution. N is the number of samples.",
    repairs=cyclic,
)
def full_rank(rng: np.random.Generator) -> Iterator[object]:
    for M in (2, 3):
        for instance in smooth_instances(rng, tasks=M, regression=True):
            kappa = 1.01 * full_rank_constant(instance)
            start = instance.near(rng, 1e-2 / kappa**2)
            rate, before = np.exp(-1 / (2 * M**2 * kappa**2)), instance.distance(start) ** 2
            cycled = instance.distance(instance.projected(range(M), start)[-1]) ** 2
            yield compare(cycled, "<=", rate**M * before)
            stepped = np.mean([instance.distance(end) ** 2 for end in instance.outcomes(1, start)])
            yield compare(stepped, "<=", rate * before)


factor = lemma.statement(
    "Forgetting is at most G times the squared distance",
    "max((dot(x1, last) - 5)^2, (dot(x2, last) - 7)^2)/G <= error(last)",
    given="norm(theta - star) <= delta",
    let={"x1": "(5, 0)", "x2": "(3, 4)", "last": "project(project(theta, x1, 5), x2, 7)"},
    form=Constants(
        "star, delta",
        subject_to=["dot(x1, star) == 5", "dot(x2, star) == 7", "delta > 0"],
        example="1, 1, 1",
        counterexample={"theta": "1, 1 + delta"},
    ),
    reading="A linear model after one cycle of the samples x1 and x2, with labels 5 and 7.",
    erratum="The factor must be 1/G², which is what Proof D.8 derives. This looks like a slip of the pen.",
)
lemma.function("f", lipschitz="L")
lemma.correction(
    "Proof D.8: forgetting is at most the squared constant times the squared distance",
    "(f(w) - label)^2 <= L^2*norm(w - nearest)^2",
    given="f(nearest) == label",
    vectors="w, nearest",
    repairs=factor,
)
