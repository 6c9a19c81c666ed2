"""On any data, let the loss have a continuous, positive second derivative, and let the step size be as in
Theorem 3.1. With D_c, D_s and S as in Lemma 4.1:

1. On S, gradient descent and the regularization path both tend to the minimiser `v_bar` of the risk of D_s.

2. If D_c is nonempty, both norms tend to infinity. Either direction converges if and only if the other does,
and then the two limits are equal and orthogonal to S.

Only part 1 needs the second derivative.
"""

from collections.abc import Iterator
from typing import Any

from verify import At, Case, Fix, Have, Induction, Let, Obtain, Take, Use, compare
from verify.learning import gradient_descent, regularization_path

from ._data import RECIPROCAL, STEP_SIZES
from ._setting import DESCENT, PATH, PATH_LIMIT, RISK, SPLIT, SPLIT_READING, UNAFFECTED, result
from .lemma_2_1 import falling, infimum, unbounded
from .lemma_3_3 import close
from .lemma_4_1 import approached, below, bounded, separated, shorter, square, strongly
from .lemma_4_4 import far_out, sublevel
from .lemma_b_1 import against
from .section_3 import no_minimum, regular
from .theorem_2_3 import path_follows
from .theorem_3_1 import aligned, growth

lemma = result(
    "Theorem 4.2",
    uses="section_3 lemma_2_1 theorem_2_3 theorem_3_1 lemma_b_1 lemma_3_3 lemma_4_1 lemma_4_4",
    unaffected_by=UNAFFECTED,
)
lemma.let(
    {
        "least_on_S": "forall(R_s(v_bar) <= R_s(x), x)",
        "lead(t)": "(1 + alpha)*dot(w[t], u) - norm(perp(w[t])) - eta*f(w[t])",
    }
)
ON_S = [*RISK, *SPLIT, "curved", "perp(v_bar) == 0", "least_on_S", "eps > 0"]
OFF_S = [*RISK, *SPLIT, "k >= 1", *PATH, *DESCENT, "eta <= 1/(2*f(w[0]))"]
UNATTAINED = [Use(regular), Use(separated), Obtain("u_hat", "gamma"), Use(no_minimum)]
READING = f"Equation 7 is read with its gradient, as in Theorem 3.1. {SPLIT_READING}"

near = lemma.step(
    "A risk near the infimum puts the part in S near the minimiser",
    "exists(exists(forall(norm(along(x) - v_bar) <= eps, x, f(x) < c), c, f(y) < c), y)",
    given=ON_S,
    let={"reach": "C*(R_s(v_bar) + 1)"},
    proof=[
        [Use(bounded), Obtain("C"), At("C", "v_bar"), Use(strongly, r="reach"), Obtain("mu")],
        [Let("xi", "min(mu*eps^2, 1)"), "0 < xi <= 1 and xi <= mu*eps^2"],
        [Use(approached, x="v_bar", eps="xi"), Obtain("y"), Take("y", "R_s(v_bar) + xi"), Fix("x")],
        [Use(below), At("C", "x"), "norm(along(x)) <= reach", At("mu", "x", "v_bar")],
        [At("least_on_S", "(x + v_bar)/2"), "mu*norm(along(x) - along(v_bar))^2 <= xi"],
        "norm(along(x) - along(v_bar)) <= eps",
    ],
)
lemma.statement(
    "On S, descent tends to the minimiser",
    "exists(forall(norm(along(w[t]) - v_bar) <= eps, t, T, oo), T, 0, oo)",
    given=[*ON_S, *DESCENT],
    proof=[
        [Use(regular), Use(near), Obtain("y", "c"), Use(infimum, x="y"), Obtain("T")],
        [Take("T"), Fix("t"), At("T", "t"), At("c", "w[t]")],
    ],
    reading=READING,
)
lemma.statement(
    "On S, the path tends to the minimiser",
    "exists(forall(norm(along(v(B)) - v_bar) <= eps, B, B > B_0), B_0)",
    given=[*ON_S, *PATH],
    proof=[
        Use(near),
        Obtain("y", "c"),
        Take("norm(y)"),
        Fix("B"),
        At("least_in_ball", "B", "y"),
        At("c", "v(B)"),
    ],
)
lemma.statement(
    "Both norms tend to infinity",
    ["exists(forall(norm(w[t]) > B, t, T, oo), T, 0, oo)", "norm(v(B)) == B"],
    given=[*OFF_S, "B > 0"],
    proof=[UNATTAINED, Use(unbounded, r="B"), Use(against)],
)
to_the_path = lemma.statement(
    "A limit direction of descent is that of the path",
    "path_tends_to(u)",
    given=[*OFF_S, "norm(u) == 1", "descent_tends_to(u)"],
    proof=[UNATTAINED, Use(path_follows)],
)
orthogonal = lemma.statement(
    "A limit direction of the path is orthogonal to S",
    "orthogonal_to_S(u)",
    given=[*RISK, *SPLIT, *PATH, *PATH_LIMIT],
    proof=[
        [Fix("j"), Let("c", "abs(dot(u, z[j]))/2"), Case("c <= 0")],
        [Use(sublevel, c="f(u)"), Obtain("M"), At("path_tends_to(u)", "c"), Obtain("B_0")],
        [Let("B", "B_0 + 1 + M/c"), "B >= B_0 and B >= 1 and c*B > M"],
        [At("least_in_ball", "B", "u"), At("M", "v(B)"), At("B_0", "B")],
        Have(
            "abs(dot(v(B), z[j])) <= M", At("off_S", "v(B)", "j"), Use(close, x="along(v(B))", B="0", c="M")
        ),
        [Use(close, x="v(B)", c="c*B"), "-M - c*B <= B*dot(u, z[j]) <= M + c*B"],
        ["c*B > M", "-2*c < dot(u, z[j]) < 2*c", Have("1 < 0", "c == abs(dot(u, z[j]))/2")],
    ],
)
GAINING = "forall(lead(t) >= lead(N), t, N, oo)"
to_descent = lemma.statement(
    "A limit direction of the path is that of descent",
    "descent_tends_to(u)",
    given=[*OFF_S, *PATH_LIMIT],
    let={"g": "grad(f, w[t])", "now": "perp(w[t])", "move": "perp(w[t + 1]) - now"},
    proof=[
        [UNATTAINED, Use(orthogonal), Fix("eps"), Let("alpha", "eps^2/4"), "alpha > 0"],
        [Use(far_out, c="f(w[0])"), Obtain("rho"), Use(sublevel, c="f(w[0])"), Obtain("M")],
        Have(
            "forall(norm(w[t]) <= norm(now) + M, t, 0, oo)",
            [Fix("t"), Use(falling, m="0", j="t"), At("M", "w[t]")],
            Use("the triangle inequality for norms", u="along(w[t])", v="now"),
        ),
        [Use(unbounded, r="rho + M + 1"), Obtain("N")],
        Have(
            GAINING,
            [Induction("t"), At("N", "t"), At("forall(norm(w[t]) <= norm(now) + M, t, 0, oo)", "t")],
            ["norm(now) >= rho + 1", Use(falling, m="0", j="t"), At("rho", "w[t]")],
            Use("gradient inequality", x="w[t]", y="along(w[t]) + (1 + alpha)*norm(now)*u"),
            "dot(g, now) >= (1 + alpha)*norm(now)*dot(g, u)",
            Have(
                "dot(move, now) == -eta*dot(g, now)",
                At("descent", "t"),
                [Use(square, x=x, y="w[t]") for x in ("w[t]", "w[t + 1]")],
            ),
            Use(growth, x="now", d="move", c="-eta*(1 + alpha)*dot(g, u)"),
            Have("norm(move)^2 <= eta^2*norm(g)^2", At("descent", "t"), Use(shorter, x="w[t + 1]", y="w[t]")),
            Have("dot(w[t + 1], u) == dot(w[t], u) - eta*dot(g, u)", At("descent", "t")),
            [At("equation_5", "t"), "lead(t + 1) >= lead(t)"],
        ),
        [Use(unbounded, r="(abs(lead(N)) + M)/alpha"), Obtain("T"), Take("T + N"), Fix("t")],
        Have(
            "(1 + alpha)*dot(w[t], u) > (1 - alpha)*norm(w[t])",
            [At(GAINING, "t"), At("T", "t"), At("nonnegative", "w[t]")],
            At("forall(norm(w[t]) <= norm(now) + M, t, 0, oo)", "t"),
        ),
        Use(aligned, x="w[t]"),
    ],
    reading=READING,
)


@lemma.evidence("Without a positive second derivative, the two can differ on S")
def flat() -> Iterator[Any]:
    problem, times = ([[1, 0], [-1, 0], [0, 1]], [1, 1, 1], RECIPROCAL), [10, 100, 1000]
    run = gradient_descent(*problem, STEP_SIZES[RECIPROCAL], times, start=["1/2", 0]).points
    yield compare(run[:, 0] - regularization_path(*problem, times).points[:, 0], "==", 1 / 2)


outside = lemma.step(
    "alpha is in the range of Lemma 4.4",
    "0 < eps/(1 - eps) < 1",
    given="0 < eps < 1",
    witness={"eps": "5/6"},
    erratum="Proof C.3 takes any eps below 1, but Lemma 4.4 is stated for alpha < 1. Only small eps matters.",
    severity="harmless",
    reading="alpha is eps/(1 - eps).",
)
lemma.correction("For eps < 1/2 it is", "0 < eps/(1 - eps) < 1", given="0 < eps < 1/2", repairs=outside)
