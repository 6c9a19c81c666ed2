"""On separable data, let the step size meet equation 7 and be at most one over twice the first risk. Then
the direction of gradient descent converges if and only if that of the regularization path does, and the two
limits are equal.
"""

from verify import At, Fix, Have, Induction, Let, Obtain, Take, Use

from ._setting import DESCENT, PATH, PATH_LIMIT, RISK, RISK_READING, SEPARABLE, result
from .lemma_2_1 import unbounded
from .lemma_3_5 import stretched
from .section_3 import no_minimum, regular
from .theorem_2_3 import path_follows

lemma = result("Theorem 3.1", uses=["section_3", "lemma_2_1", "theorem_2_3", "lemma_3_5"])
lemma.let({"lead(t)": "(1 + alpha)*dot(w[t], u) - norm(w[t]) - eta*f(w[t])"})
lemma.typo("The t_0 of equation 7 is not defined. It is read as 0, as in equation 5.")
lemma.typo("The text and Proof B.5 swap 'if' and 'only if': Theorem 2.3 gives the 'only if' half.")
GIVEN = [*RISK, *SEPARABLE, *PATH, *DESCENT, "eta <= 1/(2*f(w[0]))"]
READING = f"Equation 7 is read with its gradient, which makes it equation 5; see Remark 3.2. {RISK_READING}"

lemma.statement(
    "If descent has a limit direction, so has the path",
    "path_tends_to(u)",
    given=[*GIVEN, "norm(u) == 1", "descent_tends_to(u)"],
    proof=[Use(regular), Use(no_minimum, k="n"), Use(path_follows)],
    reading=READING,
)
growth = lemma.statement(
    "Proof B.5: the growth of the norm in one step",
    "norm(x + d) - norm(x) <= c + norm(d)^2/2",
    given=["norm(x) >= 1", "dot(d, x) <= c*norm(x)"],
    proof=[
        "2*norm(x)*(norm(x + d) - norm(x)) <= 2*dot(d, x) + norm(d)^2",
        "norm(d)^2 <= norm(x)*norm(d)^2",
    ],
)
aligned = lemma.statement(
    "Proof B.5: an inner product near the norm gives a direction near u",
    "norm(x - norm(x)*u) < eps*norm(x)",
    given=["norm(u) == 1", "eps > 0", "alpha == eps^2/4", "(1 + alpha)*dot(x, u) > (1 - alpha)*norm(x)"],
    proof=[
        ["alpha > 0", "dot(x, u) <= norm(x)", "norm(x) - dot(x, u) < 2*alpha*norm(x)", "norm(x) > 0"],
        ["norm(u)^2 == 1", "norm(x - norm(x)*u)^2 == 2*norm(x)*(norm(x) - dot(x, u))"],
        ["norm(x) - dot(x, u) < eps^2/2*norm(x)", "2*norm(x)*(norm(x) - dot(x, u)) < eps^2*norm(x)^2"],
        "norm(x - norm(x)*u)^2 < eps^2*norm(x)^2",
    ],
)
GAINING = "forall(lead(t) >= lead(N), t, N, oo)"
lemma.statement(
    "If the path has a limit direction, so has descent",
    "descent_tends_to(u)",
    given=[*GIVEN, *PATH_LIMIT],
    let={"g": "grad(f, w[t])", "far": "(1 + alpha)*norm(w[t])*u"},
    proof=[
        [Use(regular), Use(no_minimum, k="n")],
        Fix("eps"),
        [Let("alpha", "eps^2/4"), "alpha > 0", Use(stretched), Obtain("rho")],
        [Use(unbounded, r="rho + 1"), Obtain("N")],
        Have(
            GAINING,
            Induction("t"),
            [At("N", "t"), At("rho", "w[t]"), Use("gradient inequality", x="w[t]", y="far")],
            Use(growth, x="w[t]", d="-eta*g", c="-eta*(1 + alpha)*dot(g, u)"),
            Have("lead(t + 1) >= lead(t)", At("equation_5", "t"), At("descent", "t")),
        ),
        [Use(unbounded, r="abs(lead(N))/alpha"), Obtain("T")],
        [Take("T + N"), Fix("t")],
        Have(
            "(1 + alpha)*dot(w[t], u) > (1 - alpha)*norm(w[t])",
            [At(GAINING, "t"), At("T", "t"), At("nonnegative", "w[t]")],
        ),
        Use(aligned, x="w[t]"),
    ],
    reading=READING,
)
