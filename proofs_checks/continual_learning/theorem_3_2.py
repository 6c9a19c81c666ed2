"""Fix `0 < eps < 0.01`, and give the squared linear model two tasks of one positive sample each,
`(1/9 + eps, 1 - eps)` and `(1/9 - eps, -1 - eps)`. They are jointly separable. Yet for every `t >= 0` the
iterate of Algorithm 2 is at least 2 from the joint feasible set, and has a hinge loss of at least 1.5 on some
task.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np

from verify import (
    At,
    Case,
    Exists,
    Fix,
    Have,
    Induction,
    Let,
    Minimiser,
    Use,
    compare,
    converges,
    from_solver,
    plot,
    series,
)
from verify.learning import baselines, cyclic_order, sequential_projections
from verify.records import Figure

from ._construction import (
    COEFFICIENTS,
    EPSILON,
    EXAMPLE,
    MISFIT,
    OPPOSITE,
    OUTPUTS,
    RUN,
    SIGN_OF_Y,
    define_run,
    far,
    misfit,
    state_confinement,
    tasks,
)
from ._drawing import hyperbolic_set
from ._paper import result
from ._references import closed_forms, searched_distance

lemma = result(
    "Theorem 3.2",
    uses=["definition_3_1", "proposition_b_1", "proposition_b_3", "proposition_b_5", "proposition_b_7"],
    unaffected_by=SIGN_OF_Y,
    integers="s, t",
)
define_run(lemma, ">=")
lemma.let(COEFFICIENTS | {"F(x, point)": "max(0, 1 - f(x, point))"}, planar="u1 == 0 and v1 == 0")
lemma.typo("The text after the theorem has u[1] >= 2 for |u[1]| >= 2.")
lemma.typo("In showing v[1] = 0, Proof B.9 mixes up the iterate, its second entry and its margin.")


def plane() -> Figure:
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


lemma.statement(
    "The tasks are jointly separable", "joint", given=EPSILON, form=Exists("star", "(4, 0, 0, 0)")
)
cheaper = lemma.step(
    "A coordinate's share of the output is cheaper in a coordinate of larger weight",
    "x == 0",
    given=["0 < a < B", "nearest"],
    let={"nearest": "forall(x^2 + (z - u)^2 <= (y - u)^2, y, B*y^2 == B*z^2 + a*x^2)"},
    proof=[
        ["B > 0", Let("r", "sqrt(z^2 + a/B*x^2)"), "r >= 0", "B*r^2 == B*z^2 + a*x^2"],
        ["z^2 <= r^2", "abs(z) <= r", "-r <= z <= r"],
        Have(
            "x^2 + z^2 <= r^2",
            Case("u >= 0", "u*z <= u*r", At("nearest", "r")),
            "-u*z >= u*r",
            At("nearest", "-r"),
        ),
        ["B*r^2 == B*z^2 + a*x^2", "(B - a)*x^2 <= 0", "x^2 <= 0"],
    ],
)


def emptied(first: str, second: str, weight: str) -> list[object]:
    """If the first coordinate is 0 it stays so: compare with moving its share to the second."""
    moved = ({first: "0", second: "y"}.get(name, f"{name}[t + 1]") for name in ("u1", "u2", "v1", "v2"))
    x, z, u = f"{first}[t + 1]", f"{second}[t + 1]", f"{second}[t]"
    nearest = f"forall({x}^2 + ({z} - {u})^2 <= (y - {u})^2, y, {weight}*y^2 == {weight}*{z}^2 + a[t]*{x}^2)"
    return [
        Have(nearest, Fix("y"), At("level", "t", *moved), f"{first}[t] == 0"),
        Use(cheaper, x=x, z=z, u=u, a="a[t]", B=weight),
    ]


trap = lemma.statement(
    "No projection moves u1 or v1 away from 0",
    "trapped",
    given=["dominated", "level"],
    proof=[
        [Induction("t"), At("dominated", "t")],
        *(
            Have(
                f"{first}[t] != 0 or {first}[t + 1] == 0",
                Case(f"{first}[t] != 0"),
                Case("w[t] > 0", emptied(first, same, "w[t]")),
                emptied(first, other, "(-w[t])"),
            )
            for first, same, other in (("u1", "u2", "v2"), ("v1", "v2", "u2"))
        ),
    ],
    reading="Step t has the sample (a[t], w[t]). No point with the same output is nearer than a projection.",
)
confined = state_confinement(lemma, trap)
lemma.statement(
    "Every iterate is far from the joint feasible set",
    "norm(at(t) - star)^2 >= 4",
    given=[EPSILON, *RUN, "joint"],
    proof=[far(confined), Have("P >= 4", EPSILON)],
    figure=plane,
)
at_zero = lemma.statement(
    "Some task is forgotten at t = 0",
    "max(F(x1, theta), F(x2, theta)) >= 1.5",
    given=[EPSILON, "theta == 0"],
    witness={"eps": EXAMPLE, "theta": (0, 0, 0, 0)},
    erratum="The model vanishes at the origin, so both hinge losses are 1 at t = 0. "
    "The bound holds from t = 1, and the paper defines forgetting only for tasks already seen.",
    severity="harmless",
    reading="The maximum is over both tasks, whether or not they have been seen.",
)
cost = lemma.step(
    "The hinge loss of an output of the wrong sign",
    "max(max(0, 1 - y1), max(0, 1 - y2)) >= 2/(1 + eps) > 1.5",
    given=[EPSILON, OPPOSITE],
    proof=[
        Case("y1 <= -b/c", "1 - y1 >= 2/(1 + eps)"),
        "y2 <= -c/b",
        "c/b >= 1",
        "y2 <= -1",
        "1 - y2 >= 2/(1 + eps)",
    ],
)
lemma.correction(
    "Some task is forgotten at every t >= 1",
    "max(F(x1, at(t + 1)), F(x2, at(t + 1))) >= 2/(1 + eps) > 1.5",
    given=[EPSILON, *RUN],
    proof=[Have(MISFIT, misfit(confined)), Use(cost, **OUTPUTS)],
    repairs=at_zero,
)

lemma.step(
    "Proof B.9: setting v1 to 0 keeps the margins and comes closer",
    [
        "f(x1, (p1, p2, 0, q2)) >= f(x1, p) and f(x2, (p1, p2, 0, q2)) >= f(x2, p)",
        "norm((p1, p2, 0, q2) - theta) < norm(p - theta)",
    ],
    given=[EPSILON, "v1 == 0", "q1 != 0"],
)
lemma.step(
    "Proof B.9: the first iterate",
    ["x == 0", "abs(y) == 1/sqrt(b)", "z == 0"],
    given=EPSILON,
    form=Minimiser(
        "x, y, z", "x^2 + y^2 + z^2", subject_to="f(x1, (x, y, 0, z)) >= 1", competitors="(0, 1/sqrt(b), 0)"
    ),
)
lemma.step(
    "Proof B.9: add the two constraints",
    "c*f(x1, star) + b*f(x2, star) >= c + b",
    given=[EPSILON, "joint"],
    proof=["b > 0 and c > 0"],
)
lemma.step(
    "Proof B.9: the second feature cancels",
    "(2/9 + 2*eps^2)*s1^2 == (c*a1 + b*a2)*s1^2 >= (c*a1 + b*a2)*(s1^2 - t1^2) >= b + c == 2",
    given=[EPSILON, "joint"],
    proof=["b > 0 and c > 0"],
)
lemma.step(
    "Proof B.9: the squared distance",
    "norm(theta - star)^2 >= s1^2 >= 2/(2/9 + 2*eps^2) == 1/(1/9 + eps^2)",
    given=[EPSILON, "joint", "u1 == 0"],
    proof=["b > 0 and c > 0", "(2/9 + 2*eps^2)*(s1^2 - t1^2) >= 2"],
)
lemma.step("Proof B.9: the constant", "sqrt(1/(1/9 + eps^2)) >= 2.99 > 2", given=EPSILON)
lemma.step(
    "Proof B.9: forgetting after task 1",
    ["v2^2 == -1/(1 - eps) + u2^2", "f(x2, theta) == -(1 + eps)/(1 - eps) <= -1", "F(x2, theta) >= 2"],
    given=[EPSILON, "planar", "f(x1, theta) == 1"],
)
lemma.step(
    "Proof B.9: forgetting after task 2",
    ["u2^2 == -1/(1 + eps) + v2^2", "f(x1, theta) == -(1 - eps)/(1 + eps) <= -0.9", "F(x1, theta) >= 1.9"],
    given=[EPSILON, "planar", "f(x2, theta) == 1"],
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
