"""On separable data, let the regularization path tend to the direction `u`. For every `alpha > 0` there is a
radius beyond which `(1 + alpha)*norm(x)*u` has no more risk than `x`.
"""

from verify import At, Fix, Have, Obtain, Take, Use

from ._setting import PATH, PATH_LIMIT, RISK, RISK_READING, SEPARABLE, result
from .lemma_3_3 import close, margin
from .section_3 import falls

lemma = result("Lemma 3.5", uses=["section_3", "lemma_3_3"])

stretched = lemma.statement(
    "Far out, the stretched limit has no more risk",
    "exists(forall(f((1 + alpha)*norm(x)*u) <= f(x), x, norm(x) > rho), rho, rho > 0)",
    given=[*RISK, *SEPARABLE, *PATH, *PATH_LIMIT, "alpha > 0"],
    let={"far": "(1 + alpha)*norm(x)*u", "best": "v(norm(x))", "least": "gamma^2/(2*n)"},
    proof=[
        [At("path_tends_to(u)", "alpha*least"), Obtain("rho"), Take("rho"), Fix("x")],
        At("rho", "norm(x)"),
        Have(
            "sum(l(dot(far, z[i])), i, 1, n) <= sum(l(dot(best, z[i])), i, 1, n)",
            Fix("j"),
            Use(margin),
            Use(close, x="best", B="norm(x)", c="alpha*least*norm(x)"),
            Use(falls, s="dot(best, z[j])", r="dot(far, z[j])"),
        ),
        [At("risk", "far"), At("risk", "best"), At("least_in_ball", "norm(x)", "x")],
    ],
    reading=RISK_READING,
)
