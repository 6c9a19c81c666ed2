"""For a loss with the tail `a*s^(-b)`, the regularization path has a limit direction `u`. On `n` separable
samples with maximum margin `gamma`, its margin is at least `gamma^((b + 2)/(b + 1))*n^(-1/(b + 1))`, as
stated after Proof B.3. On the data P(n) of Proposition 3.8, the order in `n` is attained.

Equation 28, which the paper cites, gives this with `2*n` for `n`. The bound is true all the same, and so is
the stronger `gamma*n^(-1/(b + 1))`.
"""

from verify import At, Fix, Have, Use

from ._setting import LOPSIDED, PATH, PATH_LIMIT, RISK, SEPARABLE, result
from .lemma_3_3 import close, margin
from .proposition_3_7 import has_limit, stationary

lemma = result(
    "Remark 3.4",
    source="Remark 3.4 and the paragraph after Proof B.3",
    uses=["lemma_3_3", "proposition_3_7"],
    given="b > 0",
)
lemma.let(
    {
        "bound(size)": "gamma^((b + 2)/(b + 1))*size^(-1/(b + 1))",
        "pull(i, d)": "(a*b)*dot(u, z[i])^(-(b + 1))*dot(d, z[i])",
    }
)
GIVEN = [*RISK, *SEPARABLE, *PATH, "a > 0", "polynomial_tail(a*b, b + 1)"]
TAIL = "A polynomial tail is read as in equation 13, which the remark cites: it is that of the slope."

lemma.statement(
    "The limit exists",
    "exists(path_tends_to(u), u, norm(u) == 1)",
    given=GIVEN,
    proof=[Use(has_limit, a="a*b", b="b + 1")],
    reading=TAIL,
)
cited = lemma.step(
    "Equation 28 gives the bound",
    "eps >= bound(n)",
    given=(
        EQUATION_28 := ["n >= 1", "0 < gamma <= 1", "0 < eps <= gamma/2", "(gamma/eps)^(b + 1) <= 2*n/gamma"]
    ),
    witness={"b": 1, "n": 100, "gamma": "1/4", "eps": "1/100"},
    erratum="Equation 28 by itself gives the bound only with 2n in place of n. The bound is true.",
    severity="harmless",
    reading="The constant is taken literally. eps is a margin that equation 28 allows for the tail s^-b.",
)
lemma.correction("Equation 28 gives the bound with 2n", "eps >= bound(2*n)", given=EQUATION_28, repairs=cited)

one_pull = lemma.step(
    "The pull of one sample away from the maximum-margin direction",
    "c*M^(-(b + 1))*(M - s) <= c/((b + 1)*gamma^b)*(1 - (gamma/M)^(b + 1)) <= c/((b + 1)*gamma^b)",
    given=["c > 0", "M > 0", "s >= gamma > 0"],
    proof=[Use("a power above its tangent", a="gamma", b="M - gamma", y="b + 1")],
)
root = lemma.step(
    "From powers to roots",
    "s <= r*c^(1/(b + 1))",
    given=["s > 0", "r > 0", "(s/r)^(b + 1) <= c"],
    proof=[
        "c > 0",
        Use("a power keeps the order", a="(s/r)^(b + 1)", b="c", c="1/(b + 1)"),
        "s/r <= c^(1/(b + 1))",
    ],
)
stronger = lemma.correction(
    "Equations 24 to 26 give a stronger bound",
    "dot(u, z[j]) >= gamma*n^(-1/(b + 1))",
    given=[*GIVEN, *PATH_LIMIT, "1 <= j <= n"],
    let={"most": "a*b/((b + 1)*gamma^b)", "M(i)": "dot(u, z[i])"},
    proof=[
        [Use("Cauchy-Schwarz", v="u_hat"), Use(stationary, a="a*b", b="b + 1", d="u - u_hat")],
        Have(
            "forall(pull(i, u - u_hat) <= most, i, 1, n)",
            [Fix("m"), Use(margin, j="m"), At("margin_at_least(u_hat, gamma, n)", "m")],
            Use(one_pull, M="M(m)", s="dot(u_hat, z[m])", c="a*b"),
        ),
        [Use(margin), "M(j) > 0", At("margin_at_least(u_hat, gamma, n)", "j")],
        Use(
            "one term and a bound on the others",
            x="fun(pull(i, u - u_hat), i)",
            a="1",
            b="n",
            c="j",
            M="most",
        ),
        "pull(j, u - u_hat) + (n - 1)*most >= 0",
        Use(one_pull, M="M(j)", s="dot(u_hat, z[j])", c="a*b"),
        Use(root, s="gamma", r="M(j)", c="n"),
    ],
    repairs=cited,
)
lemma.statement(
    "The margin of the limit meets the bound",
    "dot(u, z[j]) >= bound(n)",
    given=[*GIVEN, *PATH_LIMIT, "1 <= j <= n"],
    proof=[
        Have("gamma <= 1", At("margin_at_least(u_hat, gamma, n)", "j"), Use(close, x="u_hat", B="0", c="1")),
        "gamma^((b + 2)/(b + 1)) <= gamma",
        Use(stronger),
    ],
    reading=TAIL,
)
outweighed = lemma.step(
    "One sample holds its own against n - 1 others only with a small margin",
    "(L/M)^(b + 1) <= 100/n",
    given=[
        "n >= 2",
        "c > 0",
        "L > 0",
        "M > 0",
        "s <= -1/50",
        "r <= 1",
        "(n - 1)*c*M^(-(b + 1))*s + c*L^(-(b + 1))*r >= 0",
    ],
    proof=["(n - 1)*(L/M)^(b + 1)*s + r >= 0"],
)
attained = lemma.statement(
    "On P(n), the order in n is attained",
    "dot(u, z[n]) <= (100/n)^(1/(b + 1))/7",
    given=[*GIVEN, *PATH_LIMIT, *LOPSIDED],
    let={"d": "z[n] - m_2*u", "m_1": "dot(u, z[1])", "m_2": "dot(u, z[n])"},
    proof=[
        [Use(margin, j="1"), Use(margin, j="n"), At("repeated", "1")],
        "m_1 > 0 and m_2 > 0",
        ["norm(u)^2 == 1", "norm(e_1)^2 == 1 and norm(e_2)^2 == 1", "dot(z[1], z[n]) == -1/50"],
        ["norm(z[n])^2 == 1", "norm(z[1])^2 == 1/50"],
        Have("m_1 <= 1/7", "norm(z[1])^2 == 1/50", Use("Cauchy-Schwarz squared", v="z[1]"), "m_1^2 <= 1/50"),
        Use(stationary, a="a*b", b="b + 1", d="d"),
        Have(
            "sum(pull(i, d), i, 1, n - 1) == pull(1, d)*sum(1, i, 1, n - 1)",
            [Fix("j"), At("repeated", "j"), "z[j] == z[1]"],
        ),
        Use("last term of a sum (real)", x="fun(pull(i, d), i)", a="1", b="n"),
        Use("number of terms", a="1", b="n - 1"),
        "(n - 1)*pull(1, d) + pull(n, d) >= 0",
        Have("dot(d, z[1]) <= -1/50", "dot(z[1], z[n]) == -1/50", "m_1 > 0 and m_2 > 0"),
        Have("dot(d, z[n]) <= 1", "norm(z[n])^2 == 1"),
        Use(outweighed, c="a*b", M="m_1", L="m_2", s="dot(d, z[1])", r="dot(d, z[n])"),
        Use(root, s="m_2", r="m_1", c="100/n"),
        Have("m_2 <= (100/n)^(1/(b + 1))/7", "m_2 <= m_1*(100/n)^(1/(b + 1))", "m_1 <= 1/7"),
    ],
    reading="Proposition 3.8 shows that P(n) meets the other hypotheses, with gamma = 1/8.",
)
