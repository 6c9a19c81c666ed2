"""Let `f` be convex and differentiable, and let every step of gradient descent lower it by at least `eta/2`
times the squared norm of the gradient (equation 5). Then one step raises the squared distance to any point
`x` by at most `2*eta` times the amount by which `f(x)` exceeds the new value (equation 6). So the values tend
to the infimum, and the iterates leave every ball if the infimum is not attained.
"""

from verify import At, Case, Fix, Have, Induction, Let, Obtain, Take, Use

from ._setting import DESCENT, result

lemma = result("Lemma 2.1")
lemma.typo("Proof A.1 opens with 'for any' w-bar, and then writes w.")
GIVEN = ["convex_and_differentiable", *DESCENT]

rising = lemma.step(
    "Proof A.1: the values are nondecreasing",
    "exp(-(s + eta*exp(-s))) >= exp(-s)",
    given=["eta > 0", "exp(-(s + eta*exp(-s))) - exp(-s) <= -eta/2*exp(-s)^2"],
    witness={"s": 0, "eta": "1/2"},
    erratum="'Nondecreasing' in Proof A.1 stands for 'nonincreasing'.",
    kind="typo",
    severity="harmless",
    reading="One step from s on the function exp(-s).",
)
falling = lemma.correction(
    "The values are nonincreasing",
    "f(w[j]) <= f(w[m])",
    given=["eta > 0", "equation_5", "0 <= m <= j"],
    proof=[
        Have("forall(f(w[t]) <= f(w[m]), t, m, oo)", Induction("t"), At("equation_5", "t")),
        At("forall(f(w[t]) <= f(w[m]), t, m, oo)", "j"),
    ],
    repairs=rising,
)
equation_6 = lemma.statement(
    "Equation 6",
    "norm(w[j + 1] - x)^2 <= norm(w[j] - x)^2 + 2*eta*(f(x) - f(w[j + 1]))",
    given=[*GIVEN, "j >= 0"],
    proof=[At("descent", "j"), At("equation_5", "j"), Use("gradient inequality", x="w[j]", y="x")],
)
no_farther = lemma.statement(
    "No step moves away from a better point",
    "norm(w[j + 1] - x) <= norm(w[j] - x)",
    given=[*GIVEN, "j >= 0", "f(x) <= f(w[j + 1])"],
    proof=[Use(equation_6), "norm(w[j + 1] - x)^2 <= norm(w[j] - x)^2"],
)
RATE = "forall(norm(w[t] - x)^2 + 2*eta*t*(f(w[t]) - f(x)) <= norm(w[0] - x)^2, t, 0, oo)"
infimum = lemma.statement(
    "The values tend to the infimum",
    "exists(forall(f(w[t]) < c, t, T, oo), T, 0, oo)",
    given=[*GIVEN, "f(x) < c"],
    proof=[
        Have(RATE, Induction("t"), Use(equation_6, j="t"), Use(falling, m="t", j="t + 1")),
        [Let("room", "c - f(x)"), "room > 0", Let("wait", "norm(w[0] - x)^2/(2*eta*room)"), "wait >= 0"],
        [Use("bounds by floor", a="wait"), Take("floor(wait) + 1"), Fix("t"), "t > wait"],
        ["norm(w[0] - x)^2 < 2*eta*t*room", At(RATE, "t"), "t > 0", "f(w[t]) - f(x) < room"],
    ],
    reading="c is any number above the infimum, and so above some value f(x).",
)
unbounded = lemma.statement(
    "The iterates leave every ball",
    "exists(forall(norm(w[t]) > r, t, T, oo), T, 0, oo)",
    given=[*GIVEN, "unattained", "r >= 0"],
    proof=[
        Use("differentiable is continuous"),
        Use("extreme value theorem"),
        Obtain("x"),
        At("unattained", "x"),
        Obtain("y"),
        Use(infimum, x="y", c="f(x)"),
        Obtain("T"),
        Take("T"),
        Fix("t"),
        At("T", "t"),
        Case("norm(w[t]) <= r", At("x", "w[t]")),
    ],
)
