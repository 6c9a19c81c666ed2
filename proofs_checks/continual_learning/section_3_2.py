"""The two closing remarks of Section 3.2. The failure in Theorem 3.2 persists for a set of data of positive
measure, in any order of the tasks. And a similar failure can arise from random starts in a ball, once the
ratio of the two features puts the joint feasible set far beyond its radius.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from verify import Exists, compare, plot, series
from verify.learning import SQUARED, cyclic_order, distance, forgetting, random_order, sequential_projections

from ._construction import define_tasks, iterates, tasks
from ._paper import result

lemma = result("Section 3.2", uses=["theorem_3_2"])
define_tasks(lemma)
lemma.let(joint="f(x1, star) >= 1 and f(x2, star) >= 1", P="(b + c)/(c*a1 + b*a2)")
OPEN_SET = ["0 < a1 < b", "0 < a2 < c"]
HORIZON = 20

lemma.statement(
    "An open set of data is jointly separable",
    "joint",
    given=OPEN_SET,
    form=Exists("star", "(sqrt(1/a1 + 1/a2), 0, 0, 0)"),
)
lemma.statement(
    "On all of it and in any order, every iterate stays far",
    "not joint or norm(theta - star)^2 >= P",
    given=OPEN_SET,
    form=iterates(since=0),
    hints=["not joint or s1^2 - t1^2 >= P", "norm(theta - star)^2 >= s1^2 - t1^2"],
    reading="The paper names no set and no constants. The bound here is positive and does not depend on t.",
)
lemma.statement(
    "And every iterate after the start misclassifies a sample",
    "f(x1, theta) <= -b/c or f(x2, theta) <= -c/b",
    given=OPEN_SET,
    form=iterates(since=1),
)
lemma.statement(
    "The ratio can put the joint feasible set K radii from any start in the ball",
    "norm(theta - star) >= K*R",
    given=["K > 0", "R > 0"],
    let={"a1": "a", "a2": "a", "b": 1, "c": 1},
    form=Exists("a", "1/((K + 1)*R)^2", every="theta, star", where=["norm(theta) <= R", "joint"]),
    hints=["s1^2 >= ((K + 1)*R)^2", "u1^2 <= R^2", "(u1 - s1)^2 >= (K*R)^2"],
)


@lemma.statement(
    "Random starts in the unit ball stay trapped over a fixed horizon",
    reading="The horizon is fixed first, here 20 steps, and the ratio after it. Only u2 and v2 move much.",
)
def fixed_horizon(rng: np.random.Generator) -> Iterator[object]:
    for ratio in (Fraction(1, 10**exponent) for exponent in (2, 3, 4, 6)):
        data = tasks(ratio / 20, ratio)
        for order in (cyclic_order(2, HORIZON), random_order(2, HORIZON, seed=int(rng.integers(1000)))):
            direction = rng.normal(size=4)
            start = direction / np.linalg.norm(direction) * rng.uniform() ** (1 / 4)
            points = sequential_projections("squared", data, order, start=start).points[1:]
            yield compare(abs(points[:, ::2] / start[::2] - 1), "<=", 2 * HORIZON * float(ratio))
            yield compare([forgetting("squared", data, point).max() for point in points], ">=", 1.5)
            yield compare(distance("squared", data, points[-1]).value, ">=", ratio**-0.5 - 2)


lemma.evidence(
    "Once u1 is large, a point on either boundary is feasible for both tasks",
    "joint",
    given=[*OPEN_SET, "s1^2 - t1^2 >= P", "f(x1, star) == 1 or f(x2, star) == 1"],
)


@lemma.evidence("With the ratio fixed, a start near the origin escapes after thousands of steps")
def escape() -> Iterator[object]:
    start, times = np.array([1, 2, 3, 4]) / 1000, np.arange(0, 7001, 100)
    points = sequential_projections("squared", tasks(), cyclic_order(2, times[-1]), start=start).points[times]
    samples = np.array([X[0] for X, _ in tasks()], dtype=float)
    margins = np.array([SQUARED(samples, point).min() for point in points])
    yield compare(1 - margins[-1], "<=", 1e-6)
    yield compare(points[-1, 0], ">=", 2.99)
    yield plot(
        "From (1, 2, 3, 4)/1000 the iterates escape",
        series("u1", times, points[:, 0]),
        series("forgetting", times, np.maximum(0, 1 - margins).round(6)),
        x_label="t",
        caption="Each step that moves the iterate multiplies u1 by a factor above 1. Here eps = 1/200.",
    )
