"""Fix `0 < eps < 0.01`, and ask the squared linear model for the output 1 on `(1/9 + eps, 1 - eps)` and on
`(1/9 - eps, -1 - eps)`, as two tasks. Some parameters fit both. Yet for every `t >= 0` the iterate of
Algorithm 2 is at least 2 from all of these, and has a squared error of at least 3 on some task.
"""

from collections.abc import Iterator

import numpy as np

from verify import Case, Have, Use, compare
from verify.learning import random_order, sequential_projections

from ._construction import (
    COEFFICIENTS,
    EPSILON,
    MISFIT,
    OPPOSITE,
    OUTPUTS,
    SIGN_OF_Y,
    define_run,
    far,
    misfit,
    state_confinement,
    tasks,
)
from ._paper import result
from ._regression import state_forgetting
from .theorem_3_2 import trap

lemma = result(
    "Lemma D.2",
    uses=["theorem_3_2", "proposition_b_1", "proposition_b_3", "proposition_b_5", "proposition_b_7"],
    unaffected_by=SIGN_OF_Y,
    given=EPSILON,
    integers="s, t",
)
lemma.typo(
    "Proof D.3 has u = 0 for u[1] = 0, calls tied minimisers unique, and does not cite Proposition B.7."
)
lemma.typo("Proof D.3 leaves out that some point fits both tasks; that of Theorem 3.2 does not.")
define_run(lemma, "==")
lemma.let(COEFFICIENTS)

confined = state_confinement(lemma, trap)
cost = lemma.step(
    "The squared error of an output of the wrong sign",
    "max((y1 - 1)^2, (y2 - 1)^2) >= 4/(1 + eps)^2 > 3",
    given=OPPOSITE,
    proof=[
        ["4/(1 + eps)^2 > 3", "2/(1 + eps) > 0"],
        Case("y1 <= -b/c", "1 - y1 >= 2/(1 + eps)", "(y1 - 1)^2 >= 4/(1 + eps)^2"),
        ["y2 <= -c/b", "c/b >= 1", "y2 <= -1", "1 - y2 >= 2/(1 + eps)", "(y2 - 1)^2 >= 4/(1 + eps)^2"],
    ],
)
distance, forgetting = state_forgetting(
    lemma,
    [far(confined), Have("P >= 4", EPSILON)],
    [Have(MISFIT, misfit(confined)), Use(cost, **OUTPUTS)],
)

lemma.step(
    "Proof D.3: the second feature cancels",
    "(2/9 + 2*eps^2)*(s1^2 - t1^2) == (c*a1 + b*a2)*s1^2 - (c*a1 + b*a2)*t1^2 == 2",
    given="joint",
    proof=["(c*a1 + b*a2)*(s1^2 - t1^2) == c*f(x1, star) + b*f(x2, star)"],
)
lemma.step(
    "Proof D.3: the error after task 1",
    ["f(x2, theta) == -(1 + eps)/(1 - eps) <= -1", "F(x2, theta) >= 4"],
    given=["u1 == 0", "v1 == 0", "f(x1, theta) == 1"],
)
lemma.step(
    "Proof D.3: the error after task 2",
    ["f(x1, theta) == -(1 - eps)/(1 + eps) <= -0.9", "F(x1, theta) >= 3"],
    given=["u1 == 0", "v1 == 0", "f(x2, theta) == 1"],
)


@lemma.step("Proof D.3: regression and classification have the same iterates")
def same_iterates(rng: np.random.Generator) -> Iterator[object]:
    for seed in rng.integers(1000, size=3):
        order = random_order(2, 20, seed=int(seed))
        fitted = sequential_projections("squared", tasks(), order, regression=True)
        yield compare(fitted.points, "==", sequential_projections("squared", tasks(), order).points)
