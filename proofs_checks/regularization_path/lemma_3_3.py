"""On `n` separable samples with maximum margin `gamma`, the limit direction `u` of the regularization path
has a margin of at least `gamma^2/(2*n)`, which is positive.

The argument is carried out once for this lemma and for Lemma 4.3: beside `k` separable samples there may be
others that are orthogonal to `u` and to `u_hat`.
"""

from verify import At, Case, Fix, Have, Let, Obtain, Take, Use

from ._setting import LOSS, PATH, PATH_LIMIT, RISK, RISK_READING, SEPARABLE, SEPARABLE_OFF_S, result
from .lemma_b_1 import balance
from .section_3 import falls

lemma = result("Lemma 3.3", uses=["section_3", "lemma_b_1"])
lemma.let({"drop(s)": "l(eps*s) - l(c*s)", "term(i)": "p(dot(v(B), z[i]))*dot(u - g*u_hat, z[i])"})

integrable = lemma.step(
    "After equation 28: a loss that falls to 0 cannot keep its slope",
    "exists(eps*p(eps*B) > c*p(c*B), B, B >= r)",
    given=[*LOSS, "0 < eps < c", "r > 0"],
    let={"B_1": "r + a*(far - r)"},
    proof=[
        Have(
            "forall(grad(drop, s) == c*p(c*s) - eps*p(eps*s), s)",
            Fix("s"),
            At("slope", "c*s"),
            At("slope", "eps*s"),
        ),
        Have(
            "forall(defined(grad(drop, s)), s)",
            Fix("s"),
            At("forall(grad(drop, s) == c*p(c*s) - eps*p(eps*s), s)", "s"),
        ),
        At("strictly_decreasing", "eps*r", "c*r"),
        At("vanishing", "drop(r)"),
        Obtain("s"),
        Let("far", "max(r, s/eps) + 1"),
        "far > r and s <= eps*far",
        Have("drop(far) < drop(r)", "l(s) < drop(r)", Use(falls, r="eps*far"), At("positive", "c*far")),
        Use("mean value theorem (real)", f="drop", x="r", y="far", c="0"),
        Obtain("a"),
        "grad(drop, B_1) < 0",
        At("forall(grad(drop, s) == c*p(c*s) - eps*p(eps*s), s)", "B_1"),
        Take("B_1"),
    ],
)
close = lemma.statement(
    "Near directions have near margins",
    "abs(dot(x, z[j]) - B*dot(u, z[j])) <= c",
    given=["short_samples", "1 <= j <= n", "norm(x - B*u) <= c"],
    proof=[At("short_samples", "j"), Use("Cauchy-Schwarz", u="x - B*u", v="z[j]")],
)
beside = lemma.statement(
    "The margin of the limit, beside samples that are orthogonal to it",
    "dot(u, z[j]) >= gamma^2/(2*k)",
    given=[*RISK, *SEPARABLE_OFF_S, *PATH, *PATH_LIMIT, "orthogonal_to_S(u)", "1 <= j <= k"],
    let={"g": "1 - delta", "c": "g*gamma - delta", "most": "p(c*B)*(1 - g*gamma)"},
    proof=[
        Case("dot(u, z[j]) >= gamma^2/(2*k)"),
        Have(
            "gamma <= 1",
            At("short_samples", "j"),
            At("margin_at_least(u_hat, gamma, k)", "j"),
            Use("Cauchy-Schwarz", u="u_hat", v="z[j]"),
        ),
        Let("eps", "gamma^2/(2*k)"),
        ["2*k*eps == gamma^2", "eps > 0", "gamma^2 <= gamma", "eps <= gamma/2", "dot(u, z[j]) < eps"],
        Let("delta", "min(gamma^2/8, eps - dot(u, z[j]))"),
        "0 < delta <= gamma^2/8 and dot(u, z[j]) <= eps - delta",
        "eps < c and g*gamma > eps and g*gamma <= 1 and g > 0",
        "c*(g*gamma - eps) >= gamma^2*(1 - g*gamma)/2",
        [At("path_tends_to(u)", "delta"), Obtain("r")],
        [Use(integrable, c="c"), Obtain("B"), "B > 0", At("r", "B"), At("in_ball", "B")],
        Have(
            "dot(v(B), u - g*u_hat) >= 0",
            Have("dot(v(B), u) >= g*B", "dot(v(B) - B*u, u) >= -norm(v(B) - B*u)", "norm(u)^2 == 1"),
            Have("dot(v(B), u_hat) <= B", Use("Cauchy-Schwarz", u="v(B)", v="u_hat")),
        ),
        Use(balance, d="u - g*u_hat"),
        Have(
            "sum(term(i), i, k + 1, n) == 0",
            Fix("m"),
            At("orthogonal_to_S(u)", "m"),
            At("orthogonal_to_S(u_hat)", "m"),
        ),
        Use("split sum (real)", x="fun(term(i), i)", a="1", b="n", c="k"),
        "sum(term(i), i, 1, k) >= 0",
        Use(falls, s="c*B", r="c*B"),
        "most >= 0",
        Have(
            "forall(term(i) <= most, i, 1, k)",
            Fix("m"),
            Use(falls, s="dot(v(B), z[m])", r="dot(v(B), z[m])"),
            Have(
                "dot(u - g*u_hat, z[m]) <= dot(u, z[m]) - g*gamma",
                At("margin_at_least(u_hat, gamma, k)", "m"),
            ),
            Case("dot(u, z[m]) <= g*gamma", "term(m) <= 0", "most >= 0"),
            Use(close, x="v(B)", j="m", c="delta*B"),
            Use(falls, s="c*B", r="dot(v(B), z[m])"),
            Have(
                "dot(u - g*u_hat, z[m]) <= 1 - g*gamma",
                At("short_samples", "m"),
                Use("Cauchy-Schwarz", v="z[m]"),
            ),
            Have("term(m) <= most", "dot(u - g*u_hat, z[m]) <= 1 - g*gamma", "p(dot(v(B), z[m])) <= p(c*B)"),
        ),
        Have(
            "term(j) <= -p(eps*B)*(g*gamma - eps)",
            Use(close, x="v(B)", c="delta*B"),
            Use(falls, s="dot(v(B), z[j])", r="eps*B"),
            Have("dot(u - g*u_hat, z[j]) <= eps - g*gamma", At("margin_at_least(u_hat, gamma, k)", "j")),
            ["g*gamma > eps", "term(j) <= -p(dot(v(B), z[j]))*(g*gamma - eps)"],
            Have(
                "p(eps*B)*(g*gamma - eps) <= p(dot(v(B), z[j]))*(g*gamma - eps)",
                "g*gamma > eps",
                "p(eps*B) <= p(dot(v(B), z[j]))",
            ),
        ),
        Use("one term and a bound on the others", x="fun(term(i), i)", a="1", b="k", c="j", M="most"),
        Have(
            "p(eps*B)*(g*gamma - eps) <= k*most",
            "sum(term(i), i, 1, k) >= 0",
            "term(j) + (k - 1)*most >= 0",
            "most >= 0",
            "term(j) <= -p(eps*B)*(g*gamma - eps)",
        ),
        ["2*k*eps == gamma^2", "eps*p(eps*B)*(g*gamma - eps) <= p(c*B)*gamma^2*(1 - g*gamma)/2"],
        Have(
            "p(c*B)*gamma^2*(1 - g*gamma)/2 <= c*p(c*B)*(g*gamma - eps)",
            "c*(g*gamma - eps) >= gamma^2*(1 - g*gamma)/2",
        ),
        Have(
            "c*p(c*B)*(g*gamma - eps) < eps*p(eps*B)*(g*gamma - eps)",
            "g*gamma > eps",
            "eps*p(eps*B) > c*p(c*B)",
        ),
    ],
    reading="Samples 1 to k form D_c.",
)
margin = lemma.statement(
    "The margin of the limit",
    "dot(u, z[j]) >= gamma^2/(2*n) > 0",
    given=[*RISK, *SEPARABLE, *PATH, *PATH_LIMIT, "1 <= j <= n"],
    proof=[Use(beside, k="n")],
    reading=RISK_READING,
)

sketch = lemma.step(
    "The sketch: equation 10 is at most the bound in equation 11",
    "(27/a^2*a/B + 64/b^2*b/B)/91 <= (27/a^2 + 64/b^2)/91 / sqrt(2)",
    given=["a >= 1", "b >= 1", "B == sqrt(a^2 + b^2)", "27/a^2*b == 64/b^2*a"],
    witness={"a": 3, "b": 4, "B": 5},
    erratum="'Upper bounded' in the sketch after equation 11 stands for 'lower bounded'.",
    kind="typo",
    severity="harmless",
    reading="The samples are (1, 0), 27 times, and (0, 1), 64 times, with the maximum margin 1/sqrt(2). "
    "The loss is 1/z from 1 on. By Lemma B.1, (a, b) is the path at radius B.",
)
lemma.correction(
    "Equation 10 is at least the bound in equation 11",
    "pulls(v(B)/B)/n >= sum(q(i)*gamma, i, 1, n)/n",
    given=[*RISK, *SEPARABLE, *PATH, "B > 0", "norm(v(B)) == B"],
    let={"q(i)": "p(dot(v(B), z[i]))", "pulls(d)": "sum(q(i)*dot(d, z[i]), i, 1, n)"},
    proof=[
        Use("Cauchy-Schwarz", u="v(B)", v="u_hat"),
        Use(balance, d="v(B)/B - u_hat", k="n"),
        Have(
            "pulls(v(B)/B) - sum(q(i)*gamma, i, 1, n) >= pulls(v(B)/B - u_hat)",
            Fix("j"),
            Use(falls, s="dot(v(B), z[j])", r="dot(v(B), z[j])"),
            At("margin_at_least(u_hat, gamma, n)", "j"),
        ),
    ],
    repairs=sketch,
)
strict = lemma.step(
    "eps is below half the maximum margin",
    "gamma^2/(2*n) < gamma/2",
    given=["n >= 1", "0 < gamma == norm(x) <= 1"],
    witness={"n": 1, "gamma": 1, "x": [1]},
    erratum="Proof B.3 has eps < gamma/2, but the two are equal for one sample of norm 1. It needs only <=.",
    severity="harmless",
    reading="The data is n copies of x, so the maximum margin is the norm of x.",
)
lemma.correction(
    "eps is at most half the maximum margin",
    "gamma^2/(2*n) <= gamma/2",
    given=["n >= 1", "0 < gamma <= 1"],
    repairs=strict,
)
