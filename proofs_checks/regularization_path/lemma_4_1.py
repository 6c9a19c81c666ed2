"""Put a sample in D_c if some direction has a positive margin on it and a nonnegative one on all, and in D_s
otherwise. Let S be the span of D_s, and `R_s` the share of D_s in the risk.

1. If the loss has a continuous, positive second derivative, then on S the function `R_s` has compact sublevel
sets, is strongly convex on compact sets, and has exactly one minimiser.

2. Some unit vector orthogonal to S has a positive margin on D_c.

The paper cites Ji and Telgarsky (2019) for this. Only strong convexity and uniqueness need the second
derivative.
"""

from verify import At, Case, Constants, Fix, Have, Induction, Let, Obtain, Take, Use

from ._setting import LOSS, RISK, SPLIT, SPLIT_READING, result
from .lemma_3_3 import close
from .section_3 import falls, gradient, tangent

lemma = result("Lemma 4.1", uses=["section_3", "lemma_3_3"])
lemma.let(
    {
        "wrong(x)": "sum(max(-dot(x, z[i]), 0), i, k + 1, n)",
        "phi(x)": "wrong(x) + norm(perp(x)) + 1 - norm(x)",
        "losses(x)": "sum(l(dot(x, z[i])), i, k + 1, n)",
        "count": "sum(1, i, k + 1, n)",
        "apart": "along(x) - along(y)",
    }
)
DATA = ["n >= 1", "short_samples", *SPLIT]
COUNT = Use("number of terms", a="k + 1", b="n")

empty = lemma.statement(
    "A unit vector orthogonal to S separates D_c",
    ["abs(c) == 1", "c*x_1 == 0", "c*x_2 == 0", "gamma > 0"],
    given=["abs(x_1) <= 1", "abs(x_2) <= 1", "abs(y_1) == 1", "abs(y_2) == 1", "y_1*x_1 == -y_2*x_2"],
    form=Constants("c, gamma", example="1, 1", counterexample={"x_1": 1, "y_1": 1, "x_2": 1, "y_2": -1}),
    erratum="If D_s spans the whole space, no unit vector is orthogonal to S. Then D_c is empty, so the "
    "claim can fairly be called vacuous, and the paper never uses this case.",
    severity="harmless",
    reading="The existence of the unit vector c is taken literally, for any data. Here two samples on a line "
    "are opposite, so both are in D_s.",
)
SO_FAR = "forall(exists(margin_at_least(y, 1, m), y, margin_at_least(y, 0, n)), m, 0, k)"
separator = lemma.step(
    "The samples' own directions add up to one for all of D_c",
    "exists(margin_at_least(y, 1, k) and orthogonal_to_S(y), y, margin_at_least(y, 0, n))",
    given=SPLIT[:3],
    let={"more": "x + d/dot(d, z[m + 1])"},
    proof=[
        Have("exists(margin_at_least(y, 1, 0), y, margin_at_least(y, 0, n))", Take("0*z[1]")),
        Have(
            SO_FAR,
            [Induction("m"), Obtain("x"), At("in_D_c", "m + 1"), Obtain("d")],
            Have("margin_at_least(more, 0, n)", Fix("j"), At("margin_at_least(x, 0, n)", "j"), At("d", "j")),
            [Take("more"), Fix("j"), At("d", "j"), At("margin_at_least(x, 0, n)", "j")],
            [Case("j == m + 1", "z[j] == z[m + 1]"), At("margin_at_least(x, 1, m)", "j")],
        ),
        [At(SO_FAR, "k"), Obtain("y"), At("in_D_s", "y"), Take("y")],
    ],
)
separated = lemma.correction(
    "If D_c is nonempty, a unit vector orthogonal to S separates it",
    "exists(exists(margin_at_least(u, gamma, k), gamma, gamma > 0), u, norm(u) == 1 and orthogonal_to_S(u))",
    given=["k >= 1", *SPLIT[:3]],
    proof=[
        [Use(separator), Obtain("y")],
        Have("norm(y) > 0", At("margin_at_least(y, 1, k)", "1"), Use("Cauchy-Schwarz", u="y", v="z[1]")),
        Have("orthogonal_to_S(y/norm(y))", Fix("j"), At("orthogonal_to_S(y)", "j")),
        [Take("y/norm(y)", "1/norm(y)"), Fix("j"), At("margin_at_least(y, 1, k)", "j")],
    ],
    repairs=empty,
    reading=SPLIT_READING,
)

square = lemma.statement(
    "The two parts are orthogonal",
    "dot(along(x), perp(y)) == 0",
    given=["off_S", "on_S"],
    proof=[At("off_S", "y"), At("on_S", "x", "perp(y)")],
)
shorter = lemma.statement(
    "The projection brings no two points apart",
    "norm(perp(x) - perp(y)) <= norm(x - y)",
    given=["off_S", "on_S"],
    proof=[
        Have(
            "norm(perp(x) - perp(y))^2 == dot(x - y, perp(x) - perp(y))",
            [Use(square, x=first, y=second) for first in "xy" for second in "xy"],
        ),
        Use("Cauchy-Schwarz", u="x - y", v="perp(x) - perp(y)"),
    ],
)
slow = lemma.step(
    "A Lipschitz function that measures how far a unit vector of S is from separating D_s",
    "phi(x) - phi(y) <= (n + 2)*norm(x - y)",
    given=DATA,
    proof=[
        Have("wrong(x) - wrong(y) <= norm(x - y)*count", Fix("j"), Use(close, u="y", B="1", c="norm(x - y)")),
        [COUNT, "wrong(x) - wrong(y) <= n*norm(x - y)"],
        Have(
            "norm(perp(x)) - norm(perp(y)) <= norm(x - y)",
            [Use(shorter), Use("the triangle inequality for norms", u="perp(x) - perp(y)", v="perp(y)")],
        ),
        Have("norm(y) - norm(x) <= norm(x - y)", Use("the triangle inequality for norms", u="y - x", v="x")),
    ],
)
positive = lemma.step(
    "That function is positive on the unit ball",
    "phi(x) > 0",
    given=[*DATA, "norm(x) <= 1"],
    proof=[
        [Have("wrong(x) >= 0", Fix("j")), Case("wrong(x) > 0"), Use(separator), Obtain("y")],
        Have(
            "forall(dot(x, z[i]) >= 0, i, k + 1, n)",
            [Fix("j"), Use("one term of a sum", x="fun(max(-dot(x, z[i]), 0), i)", a="k + 1", b="n", c="j")],
        ),
        Have(
            "margin_at_least(x + y, 0, n)",
            [Fix("j"), Case("j <= k", At("margin_at_least(y, 1, k)", "j"), Use(close, u="x", B="0", c="1"))],
            [At("orthogonal_to_S(y)", "j"), At("forall(dot(x, z[i]) >= 0, i, k + 1, n)", "j")],
        ),
        At("in_D_s", "x + y"),
        Have(
            "orthogonal_to_S(x)", Fix("j"), At("orthogonal_to_S(x + y)", "j"), At("orthogonal_to_S(y)", "j")
        ),
        Have("norm(x) <= norm(perp(x))", At("on_S", "x", "x"), Use("Cauchy-Schwarz", u="x", v="perp(x)")),
    ],
)
spread = lemma.step(
    "Every direction in S is wrong on D_s by a fixed amount",
    "exists(forall(c*norm(apart) <= wrong(x - y), (x, y)), c, c > 0)",
    given=DATA,
    let={"unit": "apart/norm(apart)"},
    proof=[
        Have(
            "forall(abs(phi(x) - phi(y)) <= (n + 2)*norm(x - y), (x, y))",
            [Fix("x", "y"), Use(slow), Use(slow, x="y", y="x")],
        ),
        ["n + 2 >= 0", Use("Lipschitz is continuous", f="phi", G="n + 2")],
        [Use("extreme value theorem", f="phi", r="1"), Obtain("d"), Use(positive, x="d")],
        [Take("phi(d)"), Fix("x", "y"), Case("norm(apart) <= 0", Have("wrong(x - y) >= 0", Fix("j")))],
        Have(
            "wrong(x - y) == norm(apart)*wrong(unit)",
            [Fix("j"), At("off_S", "x", "j"), At("off_S", "y", "j"), Let("size", "norm(apart)")],
            ["dot(x - y, z[j]) == size*dot(unit, z[j])", "size > 0"],
        ),
        Have("norm(perp(unit))^2 == 0", [Use(square, x=point, y="unit") for point in ("x", "y", "unit")]),
        ["norm(unit) == 1", At("d", "unit"), "phi(d) <= wrong(unit)"],
    ],
)
bounded = lemma.statement(
    "On S, the sublevel sets are bounded",
    "exists(forall(norm(along(x)) <= C*R_s(x), x), C, C > 0)",
    given=[*DATA, *LOSS],
    proof=[
        [Use(spread), Obtain("c"), Use(falls, s="0", r="0"), At("positive", "0")],
        [Take("n/(c*p(0))"), Fix("x")],
        Have(
            "p(0)*wrong(x - 0*x) <= losses(x)",
            Fix("j"),
            At("positive", "dot(x, z[j])"),
            Use(tangent, s="0", r="dot(x, z[j])"),
        ),
        [Have("perp(0*x) == 0", Use(square, x="0*x", y="0*x")), At("c", "x", "0*x")],
        "c*norm(along(x)) <= wrong(x - 0*x)",
    ],
    reading=f"They are closed, since R_s is continuous. {SPLIT_READING}",
)
same = lemma.statement(
    "R_s depends only on the part in S",
    "R_s(along(x)) == R_s(x)",
    given=["n >= 1", "off_S"],
    proof=[
        Have(
            "losses(along(x)) == losses(x)",
            Fix("j"),
            At("off_S", "x", "j"),
            "dot(along(x), z[j]) == dot(x, z[j])",
        )
    ],
)
attained = lemma.statement(
    "R_s has a minimiser in S",
    "exists(forall(R_s(v_bar) <= R_s(x), x), v_bar, perp(v_bar) == 0)",
    given=[*DATA, *LOSS],
    proof=[
        Have(
            "forall(defined(grad(R_s, x)), x)",
            [Fix("x"), Case("k < n", Use(gradient, f="R_s", m="k + 1"))],
            Have(
                "forall(R_s(y) == R_s(x) + dot(0*x, y - x) + 0*norm(y - x)^2, y)",
                Fix("y"),
                [
                    Use("empty sum (real)", x=f"fun(l(dot({point}, z[i])), i)", a="k + 1", b="n")
                    for point in "xy"
                ],
            ),
            Use("the gradient of a quadratic", F="R_s", g="0*x", M="0"),
        ),
        [Use("differentiable is continuous", f="R_s"), Use(bounded), Obtain("C")],
        [Let("r", "C*R_s(0*z[1])"), At("C", "0*z[1]"), Use("extreme value theorem", f="R_s"), Obtain("y")],
        Have(
            "norm(perp(along(y)))^2 == 0",
            Use(square, x="y", y="along(y)"),
            Use(square, x="along(y)", y="along(y)"),
        ),
        [Take("along(y)"), Fix("x"), Use(same, x="y")],
        Case("norm(along(x)) <= r", Use(same), At("y", "along(x)")),
        [At("C", "x"), "R_s(0*z[1]) <= R_s(x)", At("y", "0*z[1]")],
    ],
)
bent = lemma.step(
    "On an interval, the loss is strongly convex",
    "exists(forall(l(a) + l(b) - 2*l((a + b)/2) >= mu*(b - a)^2, (a, b), -r <= a <= b <= r), mu, mu > 0)",
    given=[*LOSS, "curved", "r >= 0"],
    let={
        "low": "(3*a + b)/4",
        "high": "(a + 3*b)/4",
        "middle": "(a + b)/2",
        "between": "low + theta*(high - low)",
    },
    proof=[
        Have("forall(defined(grad(p, s)), s)", Fix("s"), At("curved", "s")),
        [Use("extreme value theorem (real)", f="bend"), Obtain("c"), At("curved", "c")],
        [Take("bend(c)/8"), Fix("a", "b"), Use("mean value theorem (real)", f="p", x="low", y="high", c="0")],
        [
            Obtain("theta"),
            At("c", "between"),
            At("curved", "between"),
            "p(low) - p(high) >= bend(c)*(b - a)/2",
        ],
        Have(
            "l(a) + l(b) - 2*l(middle) >= (p(low) - p(high))*(b - a)/4",
            [
                Use(tangent, s=s, r=r)
                for s, r in [("low", "a"), ("high", "b"), ("middle", "low"), ("middle", "high")]
            ],
        ),
        "p(low) - p(high) >= bend(c)*(b - a)/2",
    ],
)
strongly = lemma.statement(
    "On each ball in S, R_s is strongly convex",
    "exists(forall(R_s(x) + R_s(y) - 2*R_s((x + y)/2) >= mu*norm(apart)^2, (x, y),"
    " norm(along(x)) <= r and norm(along(y)) <= r), mu, mu > 0)",
    given=[*DATA, *LOSS, "curved", "r >= 0"],
    let={"a": "dot(x, z[j])", "b": "dot(y, z[j])", "gap": "losses(x) + losses(y) - 2*losses((x + y)/2)"},
    proof=[
        [Use(spread), Obtain("c"), Use(bent), Obtain("mu"), Take("mu*c^2/n^2"), Fix("x", "y")],
        [Let("theta", "c*norm(apart)/n"), "theta >= 0"],
        Have(
            "gap >= 2*mu*theta*wrong(x - y) - mu*theta^2*count",
            Fix("j"),
            [
                Have(
                    f"abs(dot({x}, z[j])) <= r",
                    At("off_S", x, "j"),
                    Use(close, x=f"along({x})", u=x, B="0", c="r"),
                )
                for x in "xy"
            ],
            Have(
                "l(a) + l(b) - 2*l(dot((x + y)/2, z[j])) >= mu*(b - a)^2",
                [Case("a <= b", At("mu", "a", "b")), At("mu", "b", "a")],
            ),
            "(b - a)^2 >= 2*theta*max(-dot(x - y, z[j]), 0) - theta^2",
        ),
        Have("wrong(x - y) >= n*theta", At("c", "x", "y"), "theta == c*norm(apart)/n"),
        [COUNT, "gap >= mu*n*theta^2", "theta == c*norm(apart)/n"],
    ],
    reading="The inequality at midpoints is strong convexity, since R_s is continuous.",
)
lemma.statement(
    "The minimiser in S is unique",
    "x == y",
    given=[
        *DATA,
        *LOSS,
        "curved",
        "perp(x) == 0",
        "perp(y) == 0",
        *(f"forall(R_s({x}) <= R_s(d), d)" for x in "xy"),
    ],
    proof=[
        [Use(strongly, r="norm(x) + norm(y)"), Obtain("mu"), At("mu", "x", "y")],
        [[At(f"forall(R_s({x}) <= R_s(d), d)", "(x + y)/2") for x in "xy"], "norm(apart)^2 <= 0"],
    ],
)

EACH = {"loss(x)": "fun(l(dot(x, z[i])), i)", "R_c(x)": "sum(l(dot(x, z[i])), i, 1, k)/n"}
below = lemma.statement(
    "R_s is at most the risk",
    "R_s(x) <= f(x)",
    given=["n >= 1", "0 <= k <= n", "risk", "positive"],
    let=EACH,
    proof=[
        Have("R_c(x) >= 0", Fix("j"), At("positive", "dot(x, z[j])")),
        [At("risk", "x"), Use("split sum (real)", x="loss(x)", a="1", b="n", c="k")],
    ],
)
approached = lemma.statement(
    "The risk comes arbitrarily close to each value of R_s",
    "exists(f(y) < R_s(x) + eps, y)",
    given=[*RISK, *SPLIT, "eps > 0"],
    let={**EACH, "far": "x + (abs(s) + norm(x))*d"},
    proof=[
        [Use(separator), Obtain("d"), At("vanishing", "eps"), Obtain("s"), At("positive", "s"), Take("far")],
        Have(
            "R_c(far) <= l(s)*sum(1, i, 1, k)/n",
            [Fix("j"), At("margin_at_least(d, 1, k)", "j"), Use(close, u="x", B="0", c="norm(x)")],
            Use(falls, r="dot(far, z[j])"),
        ),
        [Use("number of terms", a="1", b="k"), "R_c(far) <= l(s)"],
        Have(
            "losses(far) == losses(x)",
            Fix("j"),
            At("orthogonal_to_S(d)", "j"),
            "dot(far, z[j]) == dot(x, z[j])",
        ),
        [At("risk", "far"), Use("split sum (real)", x="loss(far)", a="1", b="n", c="k")],
    ],
    reading="This and the last check are the paragraph after the lemma: the two infima are equal.",
)
