"""Let the loss be convex, differentiable and strictly decreasing to 0. Then the risk is convex,
differentiable and nonnegative. On separable data it does not attain its infimum, so Theorem 2.3 applies to
it. The same holds if only the samples of D_c are separable, by a vector that is orthogonal to the others.
"""

from verify import At, Case, Fix, Have, Let, Take, Use

from ._setting import LETTERS, LOSS, RISK, SEPARABLE, SEPARABLE_OFF_S, result

lemma = result("Section 3: the risk", source="opening of Section 3, and the paragraph after Lemma 4.1")

tangent = lemma.statement(
    "The loss lies above its tangents",
    "l(r) >= l(s) - p(s)*(r - s)",
    given=["convex(l)", "slope"],
    proof=[At("slope", "s"), Use("gradient inequality (real)", f="l", x="s", y="r")],
)
falls = lemma.statement(
    "The loss falls, ever more slowly",
    ["l(r) <= l(s)", "0 < p(r) <= p(s)"],
    given=[*LOSS, "s <= r"],
    proof=[
        Have("p(r) > 0", At("strictly_decreasing", "r", "r + 1"), Use(tangent, s="r", r="r + 1")),
        [Case("s == r"), Let("h", "r - s"), "h > 0"],
        Have("l(r) >= l(s) - p(s)*h", Use(tangent)),
        Have("l(s) >= l(r) + p(r)*h", Use(tangent, s="r", r="s")),
    ],
)
gradient = lemma.statement(
    "The gradient of the risk of the samples from m on",
    "grad(f, x) == -pull/n",
    given=["1 <= m <= n", "forall(f(y) == sum(l(dot(y, z[i])), i, m, n)/n, y)", "slope"],
    let={
        "pull": "sum(p(dot(x, z[i]))*z[i], i, m, n)",
        "loss(i)": "fun(l(dot(y, z[i])), y)",
        "loss_slope(i)": "-p(dot(x, z[i]))*z[i]",
        "total(y)": "sum(l(dot(y, z[i])), i, m, n)",
        "slopes": "sum(loss_slope(i), i, m, n)",
    },
    proof=[
        Have("forall(grad(loss(i), x) == loss_slope(i), i, m, n)", Fix("j"), At("slope", "dot(x, z[j])")),
        Use("the gradient of a sum", f="fun(loss(i), i)", g="fun(loss_slope(i), i)", a="m", b="n"),
        Have(
            "forall(f(y) == 1/n*total(y) + 0*total(y), y)", Fix("y"), At("forall(f(y) == total(y)/n, y)", "y")
        ),
        Use("the gradient is linear", F="f", f="total", h="total", a="1/n", b="0", g="slopes", u="slopes"),
        Have("slopes == -pull", Fix("j")),
    ],
    reading=LETTERS,
)
regular = lemma.statement(
    "The risk is convex, differentiable and nonnegative",
    ["convex_and_differentiable", "nonnegative"],
    given=RISK,
    let={"total(x)": "sum(l(dot(x, z[i])), i, 1, n)", "between": "a*x + (1 - a)*y"},
    proof=[
        Have("forall(defined(grad(f, x)), x)", Fix("x"), Use(gradient, m="1")),
        Have(
            "forall(f(between) <= a*f(x) + (1 - a)*f(y), (x, y, a), 0 <= a <= 1)",
            Fix("x", "y", "a"),
            Have(
                "total(between) <= a*total(x) + (1 - a)*total(y)",
                Fix("j"),
                Use("convexity (real)", f="l", x="dot(x, z[j])", y="dot(y, z[j])"),
            ),
            [At("risk", point) for point in ("x", "y", "between")],
        ),
        "convex(f)",
        "differentiable(f)",
        Have(
            "nonnegative",
            Fix("x"),
            Have("total(x) >= 0", Fix("j"), At("positive", "dot(x, z[j])")),
            At("risk", "x"),
        ),
    ],
)
one_loss = lemma.statement(
    "No sample's loss is above n times the risk",
    "l(dot(x, z[j])) <= n*f(x)",
    given=["risk", "positive", "1 <= j <= n"],
    proof=[
        Have("forall(l(dot(x, z[i])) >= 0, i, 1, n)", Fix("m"), At("positive", "dot(x, z[m])")),
        Use("one term of a sum", x="fun(l(dot(x, z[i])), i)", a="1", b="n", c="j"),
        At("risk", "x"),
    ],
)
large_margins = lemma.statement(
    "On separable data, the path has large margins",
    "margin_at_least(v(B), c, n)",
    given=[*RISK, *SEPARABLE, "least_in_ball", "B > 0", "l(c) > n*l(B*gamma)"],
    proof=[
        Have(
            "sum(l(dot(B*u_hat, z[i])), i, 1, n) <= l(B*gamma)*sum(1, i, 1, n)",
            [Fix("j"), At("margin_at_least(u_hat, gamma, n)", "j")],
            Use(falls, s="B*gamma", r="dot(B*u_hat, z[j])"),
        ),
        [Use("number of terms", a="1", b="n"), "sum(l(dot(B*u_hat, z[i])), i, 1, n) <= n*l(B*gamma)"],
        [At("risk", "B*u_hat"), "f(B*u_hat) <= l(B*gamma)"],
        [At("least_in_ball", "B", "B*u_hat"), Fix("j"), Use(one_loss, x="v(B)"), "l(dot(v(B), z[j])) < l(c)"],
        Case("dot(v(B), z[j]) <= c", Use(falls, s="dot(v(B), z[j])", r="c")),
    ],
    reading="Proofs B.3, B.6 and B.7 each use this.",
)
no_minimum = lemma.statement(
    "The infimum is not attained",
    "unattained",
    given=[*RISK, *SEPARABLE_OFF_S],
    let={"gain(i)": "l(dot(x, z[i])) - l(dot(x + u_hat, z[i]))"},
    proof=[
        Fix("x"),
        Take("x + u_hat"),
        Have(
            "forall(gain(i) >= 0, i, 1, n)",
            Fix("j"),
            Case(
                "j > k",
                At("orthogonal_to_S(u_hat)", "j"),
                Use(falls, s="dot(x, z[j])", r="dot(x + u_hat, z[j])"),
            ),
            At("margin_at_least(u_hat, gamma, k)", "j"),
            Use(falls, s="dot(x, z[j])", r="dot(x + u_hat, z[j])"),
        ),
        Use("one term of a sum", x="fun(gain(i), i)", a="1", b="n", c="1"),
        At("margin_at_least(u_hat, gamma, k)", "1"),
        At("strictly_decreasing", "dot(x, z[1])", "dot(x + u_hat, z[1])"),
        "sum(gain(i), i, 1, n) > 0",
        Have(
            "sum(gain(i), i, 1, n) == sum(l(dot(x, z[i])), i, 1, n) - sum(l(dot(x + u_hat, z[i])), i, 1, n)",
            Fix("j"),
        ),
        At("risk", "x"),
        At("risk", "x + u_hat"),
    ],
    reading="Samples 1 to k form D_c. The data is separable if k = n.",
)
