"""The two closing remarks of Section 3.2. The failure in Theorem 3.2 persists for a set of data of positive
measure, in any order of the tasks. And a similar failure can arise from random starts in a ball, once the
ratio of the two features puts the joint feasible set far beyond its radius.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from verify import At, Case, Constants, Exists, Fix, Have, Induction, Let, Use, compare
from verify.learning import cyclic_order, forgetting, random_order, sequential_projections

from ._construction import MISFIT, RUN, SIGN_OF_Y, define_run, far, misfit, tasks
from ._paper import result
from .theorem_3_2 import confined

lemma = result(
    "Section 3.2",
    uses=["theorem_3_2"],
    unaffected_by={"theorem_3_2": "It needs forgetting from t = 1 only.", **SIGN_OF_Y},
    integers="s, t",
)
define_run(lemma, ">=")
OPEN_SET = ["0 < a1 < b", "0 < a2 < c"]

lemma.statement(
    "An open set of data is jointly separable",
    "joint",
    given=OPEN_SET,
    form=Exists("star", "(sqrt(1/a1 + 1/a2), 0, 0, 0)"),
)
lemma.statement(
    "On all of it and in any order, every iterate stays far",
    "norm(at(t) - star)^2 >= P",
    given=[*OPEN_SET, *RUN, "joint"],
    proof=far(confined),
    reading="The paper names no set and no constants. The bound here is positive and does not depend on t.",
)
lemma.statement(
    "And every iterate after the start misclassifies a sample",
    MISFIT,
    given=[*OPEN_SET, *RUN],
    proof=misfit(confined),
)
lemma.statement(
    "The ratio can put the joint feasible set K radii from any start in the ball",
    "norm(theta - star) >= K*R",
    given=["K > 0", "R > 0"],
    let={"a1": "a", "a2": "a", "b": 1, "c": 1},
    form=Exists("a", "1/((K + 1)*R)^2", every="theta, star", where=["norm(theta) <= R", "joint"]),
    hints=["s1^2 >= ((K + 1)*R)^2", "u1^2 <= R^2", "(u1 - s1)^2 >= (K*R)^2"],
)

subset = lemma.statement(
    "For some ratio, projections from a start in the ball leave the first feature alone",
    "p1 == u1",
    given=[
        "u1 != 0",
        "norm(theta) <= R",
        "f(x1, p) == 1",
        "0 <= l <= 1",
        "theta == p - l*(a*p1, p2, -a*q1, -q2)",
    ],
    let={"a1": "a", "b": 1},
    form=Constants(
        "a, R, x, y",
        subject_to=["0 < a < 1", "0 < x <= R", "y > 0", "a*x^2 + y^2 == 1"],
        example="3/4, 1, 1, 1/2",
        counterexample={"l": "1", "p": "x, y, 0, 0", "theta": "(1 - a)*x, 0, 0, 0"},
    ),
    reading="a is the ratio of the two features, and R the radius. The last three hypotheses make p a "
    "projection of theta, by the evidence below.",
    erratum="Random starts are not trapped: whatever the ratio, they move in every coordinate, and "
    "forgetting falls below any bound. The remark holds for starts with u1 = 0, and over a horizon that is "
    "fixed before the ratio.",
    severity="repairable",
)
lemma.evidence(
    "In the counterexample, no feasible point is nearer to the start",
    "norm(p - theta)^2 <= norm(star - theta)^2",
    given=["0 < a < 1", "a*x^2 + y^2 == 1", "f(x1, star) >= 1"],
    let={"a1": "a", "b": 1, "p": "(x, y, 0, 0)", "theta": "((1 - a)*x, 0, 0, 0)"},
    proof=[
        "norm(star - theta)^2 - norm(p - theta)^2 == (1 - a)*(s1 - x)^2 + (1 + a)*t1^2 + 2*t2^2"
        " + f(x1, star) - 1",
        "(1 - a)*(s1 - x)^2 + (1 + a)*t1^2 >= 0",
    ],
)
lemma.correction(
    "Every start with u1 = 0 stays far",
    "norm(at(t) - star)^2 >= P",
    given=[*OPEN_SET, "order", "algorithm_2", "u1[0] == 0", "t >= 0", "joint"],
    proof=far(confined),
    repairs=subset,
)


@lemma.correction("Random starts stay trapped over a horizon that is fixed before the ratio", repairs=subset)
def fixed_horizon(rng: np.random.Generator) -> Iterator[object]:
    for horizon in (4, 20, 100):
        ratio = Fraction(1, 10 * horizon)
        data, start = tasks(ratio / 20, ratio), rng.uniform(-1 / 2, 1 / 2, size=4)
        for order in (cyclic_order(2, horizon), random_order(2, horizon, seed=int(rng.integers(1000)))):
            end = sequential_projections("squared", data, order, start=start).points[-1]
            yield compare(forgetting("squared", data, end).max(), ">=", 1.5)


MOVE = ["l >= 0", "u == z - l*w*z"]
longer = lemma.step(
    "A step with multiplier l lengthens the iterate little",
    "z^2 <= u^2 + 2*l*w*z^2",
    given=MOVE,
    reading="One coordinate with weight w moves from u to z.",
)
mends = lemma.step(
    "A short step mends a margin by little",
    "w*(z^2 - u^2) <= 12*l*z^2",
    given=[*MOVE, "-2 <= w <= 2", "l <= 1/2"],
    proof=["w^2 <= 4", "-1 <= l*w <= 1", "w^2*(2 - l*w) <= 12", "w*(z^2 - u^2) == l*z^2*w^2*(2 - l*w)"],
)
grows = lemma.step(
    "A coordinate of positive weight grows",
    "z^2 >= (1 + l*a0)*u^2",
    given=[*MOVE, "u*z >= 0", "0 < a0 <= w"],
    proof=[
        "w > 0",
        "z^2 == u*z + l*w*z^2",
        "u*z == u^2 + l*w*u*z",
        "l*w*u*z >= 0",
        "z^2 >= u^2",
        "w*z^2 >= a0*u^2",
    ],
)


def moved(step: object, *names: str) -> list[object]:
    weights = {"u1": "a[t]", "u2": "w[t]", "v1": "-a[t]", "v2": "-w[t]"}
    return [Use(step, z=f"{x}[t + 1]", u=f"{x}[t]", w=weights[x], l="l[t]") for x in names or weights]


lemma.correction(
    "From every other start, in cyclic order, forgetting falls below any bound",
    "recovers",
    given=["alternating", "kkt", "u1[0] != 0", "eta > 0"],
    let={
        "recovers": "exists(1 - output(t, at(t)) < eta, t, 0, oo)",
        "alternating": "forall(0 < a0 <= a[t] <= 2 and -2 <= w[t] <= 2 and w[t]*w[t + 1] < 0, t)",
        "normal(t)": "(a[t]*u1[t + 1], w[t]*u2[t + 1], -a[t]*v1[t + 1], -w[t]*v2[t + 1])",
        "reached(t)": "output(t, at(t + 1))",
        "kkt": "forall(at(t) == at(t + 1) - l[t]*normal(t) and l[t] >= 0 and u1[t]*u1[t + 1] >= 0"
        " and reached(t) >= 1 and (l[t] == 0 or reached(t) == 1), t, 0, oo)",
        "short": "forall(reached(t) == 1 and u1[t + 1]^2 - v1[t + 1]^2 <= 1/a0, t, 0, oo)",
        "size(t)": "norm(at(t))^2",
        "growing": "forall(u1[t]^2 >= u1[0]^2 + t*k*m and v1[t]^2 <= v1[0]^2"
        " and k*size(t) <= k*size(0) + 2*u1[t]^2, t, 0, oo)",
    },
    proof=[
        [Case("recovers"), At("alternating", "0"), Let("k", "a0*u1[0]^2"), "k > 0"],
        [Let("R", "1/a0 + v1[0]^2"), "R > 0", Let("S", "size(0) + 2*R/k"), "S > 0"],
        [Let("m", "min(1/2, eta/(12*S))"), "0 < m <= 1/2", "12*S*m <= eta"],
        Have(
            "short",
            [Fix("t"), At("not recovers", "t"), At("kkt", "t")],
            Have("reached(t) == 1", Case("l[t] == 0", "output(t, at(t)) == reached(t)")),
            [At("alternating", "t"), At("alternating", "t + 1"), At("not recovers", "t + 1")],
            [Let("X", "u1[t + 1]^2 - v1[t + 1]^2"), Let("Y", "u2[t + 1]^2 - v2[t + 1]^2")],
            ["a[t]*X + w[t]*Y == 1", "a[t + 1]*X + w[t + 1]*Y < 1", "w[t]*w[t + 1] < 0", "X <= 1/a0"],
        ),
        Have(
            "growing",
            [
                Induction("t"),
                At("alternating", "t"),
                At("kkt", "t"),
                At("short", "t"),
                At("not recovers", "t"),
            ],
            ["a[t] > 0", Let("Z", "size(t + 1)"), Let("U", "u1[t]^2"), Let("W", "u1[t + 1]^2")],
            Have(
                "Z <= size(t) + 2*l[t]", moved(longer), "Z <= size(t) + 2*l[t]*reached(t)", "reached(t) == 1"
            ),
            ["t*k*m >= 0", "U >= u1[0]^2", "a0*U >= k", moved(grows, "u1"), "W >= (1 + l[t]*a0)*U"],
            ["W >= U + k*l[t]", "k*size(t) <= k*size(0) + 2*U", "k*Z <= k*size(0) + 2*W"],
            [moved(longer, "v1"), "v1[t + 1]^2 <= v1[0]^2", "W <= R", "k*Z <= k*size(0) + 2*R", "Z <= S"],
            Have(
                "l[t] >= m",
                [Case("l[t] >= 1/2"), moved(mends), "reached(t) - output(t, at(t)) <= 12*l[t]*Z"],
                ["Z <= S", "eta <= 12*l[t]*S", "12*S*m <= eta"],
            ),
            ["W >= U + k*m", "W >= u1[0]^2 + (t + 1)*k*m"],
        ),
        [Use("bounds by floor", a="R/(k*m)"), "R/(k*m) > 0", "(floor(R/(k*m)) + 1)*k*m > R"],
        [At("growing", "floor(R/(k*m)) + 1"), At("short", "floor(R/(k*m))"), "1 < 0"],
    ],
    reading="Step t has the sample (a[t], w[t]), and keeps the sign of u1, since the other sign is feasible "
    "too. Every ratio below 1 is covered, and almost every random start.",
    assuming="a projection meets the Karush-Kuhn-Tucker conditions, as in Proof B.6",
    repairs=subset,
)
