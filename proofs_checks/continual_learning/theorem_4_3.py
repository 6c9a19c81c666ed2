"""Let a regression model be `G`-Lipschitz, smooth and positively homogeneous of degree `r`, with `M` jointly
realizable tasks and no label smaller in size than `y_min > 0`. Put `kappa = G*norm(star)/(r*y_min)`.

For some joint solution `star` and any start near it, `k` projections in cyclic or random order multiply the
squared distance to the joint set by at most `exp(-k/(2*M^2*kappa^2))`. Forgetting is at most `G` times that
squared distance.
"""

from typing import Any

import numpy as np

from verify import Constants, Use, plot, series
from verify.learning import cyclic_order

from . import _convex, _parallel
from ._paper import result
from .lemma_d_4 import linear
from .proposition_3_9 import convex_cyclic, convex_random

lemma = result("Theorem 4.3", uses=["lemma_d_4", "lemma_d_6", "proposition_3_9"])
lemma.let({"error(w)": "norm(w - star)^2"}, first="theta + m1*x1", second="first + m2*x2")
lemma.let({"rate(k)": "exp(-k/(2*2^2*G^2*norm(star)^2))"})
lemma.typo("The equation for ε omits the least label, and the random rate has M² where Theorem 3.3 has M.")
NEAR = "norm(theta - star) <= delta"


def any_solution_and_radius(second_multiplier: str) -> Constants:
    start = {"theta": "1 + delta/20, delta/2", "m1": "-10*delta/101", "m2": second_multiplier}
    allowed = [*_parallel.SOLVES_BOTH, "delta > 0"]
    return Constants("star, delta", subject_to=allowed, example="1, 0, 1", counterexample=start)


def slow_descent() -> object:
    points, steps = _parallel.INSTANCE.projected(cyclic_order(2, 40), [1.1, 1]), np.arange(0, 41, 2)
    errors = ((points[steps] - _parallel.INSTANCE.solution) ** 2).sum(axis=1)
    return plot(
        "Two nearly parallel samples, in cyclic order",
        series("projections", steps, errors / errors[0], "path"),
        series("printed bound", steps, np.exp(-steps / (8 * 1.01)), "dashed"),
        x_label="steps",
        y_label="relative squared distance",
        log_y=True,
    )


cyclic = lemma.statement(
    "Cyclic order: the rate after one cycle",
    "error(second) <= rate(2)*error(theta)",
    given=[NEAR, "dot(x1, first) == 1", "dot(x2, second) == 1"],
    let=_parallel.NOTATION,
    form=any_solution_and_radius("990*delta/10201"),
    hints=["s1 == 1", "s2 == 0"],
    reading=f"{_parallel.READING} A projection moves along its sample until it fits the label.",
    erratum="Both rates ignore the angle between samples, and fail for a linear model with two nearly "
    "parallel ones. One cycle leaves 0.923 of the squared distance, where at most 0.781 is claimed.",
    severity="grave",
    figure=slow_descent,
)
random = lemma.statement(
    "Random order: the rate after one step",
    "(error(first) + error(second))/2 <= rate(1)*error(theta)",
    given=[NEAR, "dot(x1, first) == 1", "dot(x2, second) == 1"],
    let=_parallel.NOTATION | {"second": "theta + m2*x2"},
    form=any_solution_and_radius("0"),
    hints=["s1 == 1", "s2 == 0"],
    reading=f"{_parallel.READING} First and second are the two projections of the start.",
    erratum="The rate ignores the angle between samples. A step leaves 0.980 of the squared distance on "
    "average, where at most 0.884 is claimed.",
    severity="grave",
    same_as=cyclic,
)
LINEAR: dict[str, Any] = {"let": _convex.NOTATION | _convex.REGRESSION_SETS, **_convex.REGRESSION_NAMES}
lemma.correction(
    "For a linear model in any dimension, the cyclic rate holds with a kappa that sees the angles",
    "cyclic_rate",
    given=[*_convex.REGRESSION, "cycles"],
    proof=[Use(linear), Use(convex_cyclic)],
    reading=f"{_convex.ROWS} {_convex.CYCLES} Any start will do.",
    repairs=cyclic,
    **LINEAR,
)
lemma.correction(
    "So does the random rate",
    "random_rate",
    given=[*_convex.REGRESSION, "means", "mean_steps"],
    proof=[Use(linear), Use(convex_random)],
    reading=f"{_convex.ROWS} {_convex.MEANS}",
    repairs=random,
    **LINEAR,
)

factor = lemma.statement(
    "Forgetting is at most G times the squared distance",
    "max((dot(x1, second) - 5)^2, (dot(x2, second) - 7)^2)/G <= error(second)",
    given=[NEAR, "dot(x1, first) == 5", "dot(x2, second) == 7"],
    let=_parallel.NOTATION | {"x1": "(5, 0)", "x2": "(3, 4)", "G": "5"},
    form=Constants(
        "star, delta",
        subject_to=["dot(x1, star) == 5", "dot(x2, star) == 7", "delta > 0"],
        example="1, 1, 1",
        counterexample={"theta": "1, 1 + delta", "m1": "0", "m2": "-4*delta/25"},
    ),
    reading="A linear model after one cycle of the samples x1 and x2, with labels 5 and 7.",
    erratum="Forgetting is at most G² times the squared distance, as Proof D.8 derives; the theorem has G.",
    severity="harmless",
)
lemma.function("f", lipschitz="L")
lemma.correction(
    "Proof D.8: forgetting is at most the squared constant times the squared distance",
    "(f(w) - label)^2 <= L^2*norm(w - nearest)^2",
    given="f(nearest) == label",
    vectors="w, nearest",
    repairs=factor,
)
