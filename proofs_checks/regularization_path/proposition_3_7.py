"""On separable data, let minus the slope of the loss, over `a*s^(-b)`, tend to 1. Then the direction of the
regularization path converges. A loss that falls to 0 has `b > 1`; this `b` is one more than that of
Proposition 3.8.

The proof here compares the path at two large radii `B` and `C`, and ends with Cauchy's criterion.
"""

from verify import At, Case, Fix, Have, Let, Obtain, Take, Use

from ._setting import PATH, PATH_LIMIT, RISK, RISK_READING, SEPARABLE, result
from .lemma_3_3 import close, margin
from .lemma_b_1 import against, balance
from .section_3 import falls, large_margins, no_minimum, regular

lemma = result("Proposition 3.7", uses=["section_3", "lemma_b_1", "lemma_3_3"], given=["a > 0", "b > 0"])
lemma.let(
    {
        "on_the_tail(P, s)": "abs(P/(a*s^(-b)) - 1) <= delta",
        "at(B, i)": "dot(v(B), z[i])",
        "share(B, i)": "dot(v(B)/B, z[i])",
        "apart": "norm(v(B)/B - v(C)/C)",
        "toward(B, C)": "v(B)/B - v(C)/C - h*u_hat",
        "pulls(B, d)": "sum(p(at(B, i))*dot(d, z[i]), i, 1, n)",
    }
)
lemma.typo("The first line of Proof B.7 uses z both as the end of an integral and as its variable.")
GIVEN = [*RISK, *SEPARABLE, *PATH, "polynomial_tail(a, b)"]

ordered = lemma.step(
    "On the tail, a smaller share of the radius has almost the larger weight",
    "(1 + delta)*P*B^b >= (1 - delta)*Q*C^b",
    given=[
        "0 < delta < 1",
        "B > 0",
        "C > 0",
        "s > 0",
        "r > 0",
        "s/B <= r/C",
        "on_the_tail(P, s)",
        "on_the_tail(Q, r)",
    ],
    proof=[
        [Use("a power keeps the order", a="s/B", b="r/C", c="b"), "(s/B)^b <= (r/C)^b"],
        [f"{P}*{B}^b*({s}/{B})^b == a*({P}/(a*{s}^(-b)))" for P, B, s in ("PBs", "QCr")],
        [Let("X", "P*B^b"), Let("Y", "Q*C^b"), "on_the_tail(P, s)", "X*(s/B)^b >= (1 - delta)*a", "X > 0"],
        ["X*(r/C)^b >= (1 - delta)*a", "on_the_tail(Q, r)", "Y*(r/C)^b <= (1 + delta)*a"],
        ["X*(r/C)^b >= (1 - delta)*a", "(1 + delta)*X*(r/C)^b >= (1 - delta)*Y*(r/C)^b"],
        "(1 + delta)*X >= (1 - delta)*Y",
    ],
    reading="P and Q are minus the slopes of the loss at s and at r.",
)
crossed = lemma.step(
    "So weights and shares move almost against each other",
    "(X - Y)*(s - r) <= 2*delta*(X + Y)",
    given=["X > 0", "Y > 0", "delta > 0", "-1 <= s <= r <= 1", "(1 + delta)*X >= (1 - delta)*Y"],
)
one_side = lemma.step(
    "The pulls at one radius do not point toward the path at another",
    "pulls(B, toward(B, C)) >= 0",
    given=[*RISK, *SEPARABLE, *PATH, "B > 0", "C > 0", "h == apart^2/2"],
    proof=[
        [Use(regular), Use(no_minimum, k="n"), Use(against), Use(against, B="C")],
        Have("dot(v(B), u_hat) <= B", Use("Cauchy-Schwarz", u="v(B)", v="u_hat")),
        Have("dot(v(B), v(B)/B - v(C)/C) == h*B", "norm(v(B)) == B", "norm(v(C)) == C", "h == apart^2/2"),
        "h >= 0",
        Use(balance, d="toward(B, C)", k="n"),
    ],
)
settles = lemma.step(
    "The directions at two large radii are close",
    "exists(forall(apart <= eps, (B, C), B >= B_0 and C >= B_0), B_0, B_0 > 0)",
    given=[*GIVEN, "eps > 0"],
    let={"q(B)": "p(at(B, j))*B^b"},
    proof=[
        [Let("delta", "min(gamma*eps^2/4, 1/2)"), "0 < delta < 1 and 4*delta <= gamma*eps^2"],
        [At("polynomial_tail(a, b)", "delta"), Obtain("r"), At("positive", "r")],
        [At("vanishing", "l(r)/n"), Obtain("s"), Take("(abs(s) + 1)/gamma"), Fix("B", "C")],
        "B > 0 and C > 0 and s <= B*gamma and s <= C*gamma",
        [[Use(falls, r=f"{R}*gamma"), Use(large_margins, B=R, c="r")] for R in "BC"],
        [Case("apart <= eps"), Let("h", "apart^2/2"), "h > eps^2/2", "h*gamma > 2*delta"],
        [Use(one_side), Use(one_side, B="C", C="B")],
        Have(
            "B^b*pulls(B, toward(B, C)) + C^b*pulls(C, toward(C, B)) < 0",
            Fix("j"),
            [
                [
                    [At(f"margin_at_least(v({R}), r, n)", "j"), At("r", f"at({R}, j)")],
                    [Use(falls, s=f"at({R}, j)", r=f"at({R}, j)"), f"q({R}) > 0"],
                    [
                        At("in_ball", R),
                        Use(close, x=f"v({R})", u="u_hat", B="0", c=R),
                        f"-1 <= share({R}, j) <= 1",
                    ],
                ]
                for R in "BC"
            ],
            Have(
                "(q(B) - q(C))*(share(B, j) - share(C, j)) <= 2*delta*(q(B) + q(C))",
                [
                    Case(
                        f"share({R}, j) <= share({S}, j)",
                        Use(
                            ordered,
                            B=R,
                            C=S,
                            s=f"at({R}, j)",
                            r=f"at({S}, j)",
                            P=f"p(at({R}, j))",
                            Q=f"p(at({S}, j))",
                        ),
                        Use(crossed, X=f"q({R})", Y=f"q({S})", s=f"share({R}, j)", r=f"share({S}, j)"),
                    )
                    for R, S in ("BC", "CB")
                ],
            ),
            Have(
                "h*dot(u_hat, z[j]) > 2*delta",
                At("margin_at_least(u_hat, gamma, n)", "j"),
                "h*gamma > 2*delta",
            ),
            "(q(B) + q(C))*(h*dot(u_hat, z[j]) - 2*delta) > 0",
        ),
    ],
)
has_limit = lemma.statement(
    "The direction of the path has a limit",
    "exists(path_tends_to(u), u, norm(u) == 1)",
    given=GIVEN,
    proof=[
        Have(
            "forall(exists(forall(apart <= eps, (B, C), B >= r and C >= r), r, r > 0), eps, eps > 0)",
            [Fix("eps"), Use(settles)],
        ),
        [Use("Cauchy criterion", F="fun(v(B)/B, B)"), Obtain("u")],
        Have(
            "norm(u) == 1",
            [Case("norm(u) == 1"), At("u", "abs(norm(u) - 1)/2"), Obtain("B"), At("B", "B")],
            [Use(regular), Use(no_minimum, k="n"), Use(against), "norm(v(B)/B) == 1"],
            Use("the reverse triangle inequality", u="v(B)/B", v="u"),
        ),
        [Take("u"), Fix("eps"), At("u", "eps"), Obtain("r"), Take("r"), Fix("B"), At("r", "B")],
    ],
    reading=RISK_READING,
)

lemma.let(
    {
        "limit_pull(i, c)": "a*dot(u, z[i])^(-b)*c",
        "limit_pulls(d)": "sum(limit_pull(i, dot(d, z[i])), i, 1, n)",
    }
)
near_weight = lemma.step(
    "Near shares have near weights",
    "abs(P*B^b - a*M^(-b)) <= 5*delta*a*M^(-b)",
    given=[
        "0 < delta <= 1/5",
        "B > 0",
        "M > 0",
        "c > 0",
        "c^b == 1/(1 + delta)",
        "abs(s - B*M) <= (1 - c)*M*B",
        "on_the_tail(P, s)",
    ],
    proof=[
        "s > 0 and c*B*M <= s and c*s <= B*M",
        Use(ordered, Q="a*M^(-b)", r="M", C="c"),
        Use(ordered, P="a*M^(-b)", s="M", B="1", Q="P", r="s", C="c*B"),
        [Let("X", "P*B^b"), Let("Y", "a*M^(-b)")],
        "(1 + delta)*X >= (1 - delta)*Y*c^b and (1 + delta)*Y >= (1 - delta)*X*c^b and Y > 0",
        "(1 + delta)^2*X >= (1 - delta)*Y and (1 + delta)^2*Y >= (1 - delta)*X",
        "abs(X - Y) <= 5*delta*Y",
    ],
)
perturbed = lemma.step(
    "Near weights give near pulls",
    "X*(s + eps*M) <= Y*s + eps*Y*(D + 2)",
    given=["0 < eps <= 1", "abs(X - Y) <= eps*Y", "abs(s) <= D", "0 < M <= 1"],
    proof=["(X - Y)*s <= eps*Y*D", "X*M <= 2*Y"],
)
stationary = lemma.statement(
    "The limit points along the samples, each weighted by its margin to the power -b",
    "limit_pulls(d) >= 0",
    given=[*GIVEN, *PATH_LIMIT, "dot(u, d) >= 0"],
    let={"total": "sum(limit_pull(i, norm(d) + 2), i, 1, n)", "least": "gamma^2/(2*n)", "M": "dot(u, z[j])"},
    proof=[
        Have("forall(dot(u, z[i]) > 0, i, 1, n)", Fix("j"), Use(margin)),
        "defined(limit_pulls(d))",
        "defined(total)",
        Have(
            "forall(limit_pulls(d) + eps*total >= 0, eps, 0 < eps <= 1)",
            [Fix("eps"), Let("c", "(1 + eps/5)^(-1/b)"), "c > 0", "c^b == 1/(1 + eps/5)"],
            Have(
                "c < 1",
                Case("c < 1"),
                Use("a power keeps the order", a="1", b="c", c="b"),
                "c^b >= 1",
                "c^b < 1",
            ),
            Let("theta", "min(eps/(norm(d) + 1), (1 - c)*least)"),
            "theta > 0 and theta*(norm(d) + 1) <= eps and theta <= (1 - c)*least",
            [
                At("polynomial_tail(a, b)", "eps/5"),
                Obtain("r"),
                At("path_tends_to(u)", "theta"),
                Obtain("B_0"),
            ],
            [Let("B", "B_0 + r/(c*least)"), "B >= B_0 and B > 0 and c*least*B >= r", At("B_0", "B")],
            Have(
                "dot(v(B), d + eps*u) >= 0",
                Have(
                    "norm(d + eps*u) <= norm(d) + 1", Use("triangle inequality", u="d", v="u", a="1", b="eps")
                ),
                Have(
                    "norm(v(B) - B*u)*norm(d + eps*u) <= eps*B",
                    "norm(v(B) - B*u) <= theta*B",
                    "norm(d + eps*u) <= norm(d) + 1",
                    "theta*(norm(d) + 1) <= eps",
                ),
                Use("Cauchy-Schwarz", u="v(B) - B*u", v="d + eps*u"),
            ),
            Use(balance, d="d + eps*u", k="n"),
            Have(
                "B^b*pulls(B, d + eps*u) <= limit_pulls(d) + eps*total",
                [Fix("j"), Use(margin), "theta*B <= (1 - c)*M*B"],
                [
                    Use(close, x="v(B)", c="(1 - c)*M*B"),
                    "at(B, j) >= c*M*B",
                    "c*M*B >= r",
                    At("r", "at(B, j)"),
                ],
                Use(near_weight, P="p(at(B, j))", s="at(B, j)", M="M", delta="eps/5"),
                [Use(close, x="d", B="0", c="norm(d)"), Use(close, x="u", B="0", c="1")],
                Use(perturbed, X="p(at(B, j))*B^b", Y="a*M^(-b)", s="dot(d, z[j])", D="norm(d)", M="M"),
            ),
        ),
        Use("small steps", A="limit_pulls(d)", B="total"),
    ],
    reading="Proof B.7 finds this, and Proof B.8 uses it. A vector whose product with every such d is "
    "nonnegative is a nonnegative multiple of u.",
)
