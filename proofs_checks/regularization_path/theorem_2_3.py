"""Let `f` be convex, differentiable and nonnegative, with an infimum that is not attained. Let the step size
meet equation 5 and `eta <= 1/(2*f(w[0]))`. If the direction of gradient descent tends to `u`, so does that of
the minimiser `v(B)` of `f` over the ball of radius `B`, as `B` grows.

The proof here compares the last iterates inside the radii `(1 - delta)*B` and `B`. The later one is no
farther from `v(B)`, which is possible only if `v(B)` is near `B*u`.
"""

from verify import At, Case, Fix, Have, Induction, Let, Obtain, Take, Use

from ._setting import DESCENT, PATH, result
from .equation_15 import short_step
from .lemma_2_1 import no_farther, unbounded

lemma = result("Theorem 2.3", uses=["lemma_2_1", "equation_15", "equation_19"])
lemma.let({"inside(r, m)": "forall(norm(w[t]) <= r, t, 0, m)"}, K="norm(y) + C + 1")
GIVEN = ["convex_and_differentiable", "nonnegative", "unattained", *DESCENT, "eta <= 1/(2*f(w[0]))"]
TRIANGLE = "the triangle inequality for norms"

SLOW = "forall(norm(w[t]) <= norm(w[0]) + t, t, 0, oo)"
last_inside = lemma.step(
    "The last iterate inside a large ball is late, and near the sphere",
    "exists(inside(r, m) and norm(w[m]) > r - 1 and norm(w[m + 1]) > r, m, N, oo)",
    given=[*GIVEN, "N >= 0", "r >= norm(w[0]) + N"],
    proof=[
        Have(SLOW, Induction("t"), Use(short_step, j="t"), Use(TRIANGLE, u="w[t]", v="w[t + 1] - w[t]")),
        Use(unbounded),
        Obtain("T"),
        At("T", "T"),
        Use("the first index beyond a level", x="fun(norm(w[t]), t)", a="0", b="T"),
        Obtain("j"),
        Have("j > N", At(SLOW, "j")),
        Take("j - 1"),
        Have("norm(w[j - 1]) > r - 1", Use(short_step, j="j - 1"), "norm(w[j]) > r"),
    ],
)
near_the_ray = lemma.step(
    "Equations 20 and 21",
    "norm(x - r*u) <= 2*c*B",
    given=[
        "norm(u) == 1",
        "r - 1 < norm(x) <= r <= B",
        "norm(x - norm(x)*u) < c*norm(x)",
        "c > 0",
        "c*B >= 1",
    ],
    proof=[
        "norm((norm(x) - r)*u) <= 1",
        Use(TRIANGLE, u="x - norm(x)*u", v="(norm(x) - r)*u"),
    ],
)
pinned = lemma.step(
    "A point of the ball that is almost as near to B u as to (1 - delta) B u",
    "norm(x - B*u)^2 <= 2*delta*B^2",
    given=[
        "norm(u) == 1",
        "norm(x) <= B",
        "delta > 0",
        "norm(x - B*u) <= norm(x - (1 - delta)*B*u) + delta^2*B/4",
    ],
    let={"near": "norm(x - (1 - delta)*B*u)", "far": "norm(x - B*u)"},
    proof=[
        ["B >= 0", "norm(u)^2 == 1", "norm(x)^2 <= B^2", "norm(x + B*u)^2 >= 0", "far <= 2*B"],
        ["far^2 <= far*near + far*delta^2*B/4", "(far - near)^2 >= 0", "far^2 <= near^2 + delta^2*B^2"],
        ["norm(x)^2 <= B^2", "near^2 <= (1 - delta)*far^2 + delta^2*B^2"],
    ],
)
CLOSER = "forall(norm(w[t] - v(B)) <= norm(w[j] - v(B)), t, j, m)"
path_follows = lemma.statement(
    "The path has the limit direction of descent",
    "path_tends_to(u)",
    given=[*GIVEN, *PATH, "norm(u) == 1", "descent_tends_to(u)"],
    let={"r": "(1 - delta)*B", "c": "delta^2/16"},
    proof=[
        Fix("eps"),
        Let("delta", "min(eps^2, 1)/2"),
        "0 < delta <= 1/2 and 2*delta <= eps^2",
        At("descent_tends_to(u)", "c"),
        Obtain("N"),
        Take("2*(norm(w[0]) + N) + 1/c"),
        Fix("B"),
        ["B >= 1/c", "B > 0", "c*B >= 1", "r >= B/2", "norm(w[0]) + N <= r <= B"],
        [Use(last_inside, r="r"), Obtain("j"), At("inside(r, j)", "j"), At("N", "j")],
        Use(near_the_ray, x="w[j]", r="r", c="c"),
        [Use(last_inside, r="B"), Obtain("m"), At("inside(B, m)", "m"), At("N", "m")],
        Use(near_the_ray, x="w[m]", r="B", c="c"),
        Have("j <= m", Case("m + 1 <= j", At("inside(r, j)", "m + 1"), "r <= B")),
        Have(
            CLOSER,
            Induction("t"),
            At("inside(B, m)", "t + 1"),
            At("least_in_ball", "B", "w[t + 1]"),
            Use(no_farther, j="t", x="v(B)"),
        ),
        Have(
            "norm(v(B) - B*u) <= norm(v(B) - r*u) + delta^2*B/4",
            At(CLOSER, "m"),
            Use(TRIANGLE, u="w[m] - B*u", v="v(B) - w[m]"),
            Use(TRIANGLE, u="w[j] - r*u", v="r*u - v(B)"),
        ),
        At("in_ball", "B"),
        Use(pinned, x="v(B)"),
        Have("norm(v(B) - B*u) <= eps*B", "norm(v(B) - B*u)^2 <= 2*delta*B^2", "2*delta <= eps^2"),
    ],
)

strict = lemma.step(
    "The bound on B is below 5 K",
    "4*K + 2*norm(y)^2/B < 4*K + norm(y) < 5*K",
    given=["C > 0", "B > 5*K"],
    witness={"y": [0], "C": 1, "B": 11},
    erratum="The middle inequality of the second display after equation 18 is an equality for a start at 0. "
    "The contradiction stands.",
    severity="harmless",
    reading="y is the start.",
)
lemma.correction(
    "The same chain with <= in the middle",
    "4*K + 2*norm(y)^2/B <= 4*K + norm(y) < 5*K",
    given=["C > 0", "B > 5*K"],
    repairs=strict,
)
