"""Fix `0 < eps < 0.01`, and give the squared linear model two tasks of one positive sample each,
`(1/9 + eps, 1 - eps)` and `(1/9 - eps, -1 - eps)`. They are jointly separable. Yet for every `t >= 0` the
iterate of Algorithm 2 is at least 2 from the joint feasible set, and has a hinge loss of at least 1.5 on some
task.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np

from verify import Exists, Minimiser, compare, converges, from_solver, plot, series
from verify.learning import baselines, cyclic_order, sequential_projections
from verify.records import Figure

from ._construction import COEFFICIENTS, EPSILON, EXAMPLE, define_tasks, iterates, tasks
from ._drawing import hyperbolic_set
from ._paper import result
from ._references import closed_forms, searched_distance

lemma = result(
    "Theorem 3.2",
    uses=["definition_3_1", "proposition_b_1", "proposition_b_3", "proposition_b_5", "proposition_b_7"],
    given=EPSILON,
)
define_tasks(lemma)
lemma.let(COEFFICIENTS, joint="f(x1, star) >= 1 and f(x2, star) >= 1", trapped="u1 == 0 and v1 == 0")
lemma.let({"F(x)": "max(0, 1 - f(x, theta))"})
lemma.typo("The text after the theorem has u[1] >= 2 for |u[1]| >= 2.")
lemma.typo("In showing v[1] = 0, Proof B.9 mixes up the iterate, its second entry and its margin.")


def trap() -> Figure:
    points = sequential_projections("squared", tasks(), cyclic_order(2, 14)).points
    return plot(
        "The iterates never leave the plane u1 = v1 = 0",
        *hyperbolic_set("feasible for task 1", (1 - EXAMPLE) ** -0.5, 2.4),
        *hyperbolic_set("feasible for task 2", 1j * (1 + EXAMPLE) ** -0.5, 2.4),
        series("iterates 0 to 14", points[:, 1], points[:, 3], "path"),
        x_label="u2",
        y_label="v2",
        equal_axes=True,
        caption="The sets are disjoint in this plane, and meet only where |u1| > 2.99. Here eps = 1/200.",
    )


lemma.statement("The tasks are jointly separable", "joint", form=Exists("star", "(4, 0, 0, 0)"))
lemma.statement(
    "Every iterate is far from the joint feasible set",
    "not joint or norm(theta - star)^2 >= 4",
    form=iterates(since=0),
    hints="not joint or s1^2 - t1^2 >= 4",
    figure=trap,
)
at_zero = lemma.statement(
    "Some task is forgotten at t = 0",
    "max(F(x1), F(x2)) >= 1.5",
    given="theta == 0",
    witness={"eps": EXAMPLE, "theta": (0, 0, 0, 0)},
    erratum="The model vanishes at the origin, so both hinge losses are 1 at t = 0. "
    "The bound holds from t = 1.",
    reading="The maximum is over both tasks, whether or not they have been seen.",
)
lemma.correction(
    "Some task is forgotten at every t >= 1",
    "max(F(x1), F(x2)) >= 2/(1 + eps) > 1.5",
    form=iterates(since=1),
    repairs=at_zero,
)

lemma.step(
    "Proof B.9: setting v1 to 0 keeps the margins and comes closer",
    [
        "f(x1, (p1, p2, 0, q2)) >= f(x1, p) and f(x2, (p1, p2, 0, q2)) >= f(x2, p)",
        "norm((p1, p2, 0, q2) - theta) < norm(p - theta)",
    ],
    given=["v1 == 0", "q1 != 0"],
)
lemma.step(
    "Proof B.9: the first iterate",
    ["x == 0", "abs(y) == 1/sqrt(b)", "z == 0"],
    form=Minimiser(
        "x, y, z", "x^2 + y^2 + z^2", subject_to="f(x1, (x, y, 0, z)) >= 1", competitors="(0, 1/sqrt(b), 0)"
    ),
)
lemma.step("Proof B.9: add the two constraints", "c*f(x1, star) + b*f(x2, star) >= c + b", given="joint")
lemma.step(
    "Proof B.9: the second feature cancels",
    "(2/9 + 2*eps^2)*s1^2 == (c*a1 + b*a2)*s1^2 >= (c*a1 + b*a2)*(s1^2 - t1^2) >= b + c == 2",
    given="joint",
)
lemma.step(
    "Proof B.9: the squared distance",
    "norm(theta - star)^2 >= s1^2 >= 2/(2/9 + 2*eps^2) == 1/(1/9 + eps^2)",
    given=["joint", "u1 == 0"],
    hints="s1^2 - t1^2 >= 1/(1/9 + eps^2)",
)
lemma.step("Proof B.9: the constant", "sqrt(1/(1/9 + eps^2)) >= 2.99 > 2")
lemma.step(
    "Proof B.9: forgetting after task 1",
    ["v2^2 == -1/(1 - eps) + u2^2", "f(x2, theta) == -(1 + eps)/(1 - eps) <= -1", "F(x2) >= 2"],
    given=["trapped", "f(x1, theta) == 1"],
)
lemma.step(
    "Proof B.9: forgetting after task 2",
    ["u2^2 == -1/(1 + eps) + v2^2", "f(x1, theta) == -(1 - eps)/(1 + eps) <= -0.9", "F(x1) >= 1.9"],
    given=["trapped", "f(x2, theta) == 1"],
)


@lemma.evidence("The closed forms, in mpmath at 50 digits, are the certified iterates")
def in_mpmath() -> Iterator[object]:
    for eps in (Fraction(1, 10**12), EXAMPLE, Fraction(9999, 10**6)):
        run = sequential_projections("squared", tasks(eps), cyclic_order(2, 12), digits=50)
        yield compare(list(islice(closed_forms(eps), 12)), "==", run.points[1:])


@lemma.evidence("SciPy's search in all four coordinates finds the same distances")
def in_scipy(rng: np.random.Generator) -> Iterator[object]:
    points = np.array([[0, 0, 0, 0], *islice(closed_forms(EXAMPLE), 6)], dtype=float)
    for t, (before, after) in enumerate(pairwise(points)):
        found = searched_distance(tasks()[t % 2][0], before, 2 * rng.normal(size=(6, 4)))
        yield compare(from_solver(found), "==", np.sum((after - before) ** 2))


@lemma.evidence("cvxpy finds the same distances on the convex form of the projection")
def in_cvxpy() -> Iterator[object]:
    points = np.array([[0, 0, 0, 0], *islice(closed_forms(EXAMPLE), 6)], dtype=float)
    for t, (before, after) in enumerate(pairwise(points)):
        found = baselines.projection("squared", *tasks()[t % 2], before)
        yield compare(from_solver(np.sum((found - before) ** 2)), "==", np.sum((after - before) ** 2))


@lemma.evidence("The trapped iterates are unbounded: their squared norm grows like sqrt(2t)/(1 - eps^2)")
def growth() -> Iterator[object]:
    times = 4 ** np.arange(1, 7)
    points = sequential_projections("squared", tasks(), cyclic_order(2, times[-1])).points[times]
    ratios = np.sum(points**2, axis=1) * float(1 - EXAMPLE**2) / np.sqrt(2 * times)
    yield converges(ratios, 1, np.log(times) / times, rate="log(t)/t", label="relative error")
