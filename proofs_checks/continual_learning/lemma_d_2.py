"""Fix `0 < eps < 0.01`, and ask the squared linear model for the output 1 on `(1/9 + eps, 1 - eps)` and on
`(1/9 - eps, -1 - eps)`, as two tasks. Some parameters fit both. Yet for every `t >= 0` the iterate of
Algorithm 2 is at least 2 from all of these, and has a squared error of at least 3 on some task.
"""

from collections.abc import Iterator

import numpy as np

from verify import compare
from verify.learning import random_order, sequential_projections

from ._construction import EPSILON, tasks
from ._paper import result
from ._regression import state_forgetting

lemma = result(
    "Lemma D.2",
    uses=["theorem_3_2", "proposition_b_1", "proposition_b_3", "proposition_b_5", "proposition_b_7"],
    given=EPSILON,
)
lemma.typo(
    "Proof D.3 has u = 0 for u[1] = 0, calls tied minimisers unique, and does not cite Proposition B.7."
)
lemma.typo("Proof D.3 leaves out that some point fits both tasks; that of Theorem 3.2 does not.")
state_forgetting(lemma)

lemma.step("Proof D.3: add the two constraints", "c*f(x1, star) + b*f(x2, star) == c + b == 2", given="joint")
lemma.step(
    "Proof D.3: the second feature cancels",
    "(2/9 + 2*eps^2)*(s1^2 - t1^2) == (c*a1 + b*a2)*s1^2 - (c*a1 + b*a2)*t1^2 == 2",
    given="joint",
)
lemma.step(
    "Proof D.3: the distance",
    ["norm(theta - star)^2 >= s1^2 >= s1^2 - t1^2 == P", "sqrt(P) > 2"],
    given=["joint", "u1 == 0"],
    hints="s1^2 - t1^2 == P",
)
lemma.step(
    "Proof D.3: the error after task 1",
    ["f(x2, theta) == -(1 + eps)/(1 - eps) <= -1", "F(x2) >= 4"],
    given=["u1 == 0", "v1 == 0", "f(x1, theta) == 1"],
)
lemma.step(
    "Proof D.3: the error after task 2",
    ["f(x1, theta) == -(1 - eps)/(1 + eps) <= -0.9", "F(x1) >= 3"],
    given=["u1 == 0", "v1 == 0", "f(x2, theta) == 1"],
)


@lemma.step("Proof D.3: regression and classification have the same iterates")
def same_iterates(rng: np.random.Generator) -> Iterator[object]:
    for seed in rng.integers(1000, size=3):
        order = random_order(2, 20, seed=int(seed))
        fitted = sequential_projections("squared", tasks(), order, regression=True)
        yield compare(fitted.points, "==", sequential_projections("squared", tasks(), order).points)
