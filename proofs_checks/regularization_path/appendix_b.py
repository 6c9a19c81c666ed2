"""If the loss is `beta`-smooth and every sample has norm at most 1, then the risk is `beta`-smooth."""

from verify import At, Fix, Have, Use

from ._setting import LETTERS, result
from .section_3 import gradient

lemma = result("Appendix B: the risk is smooth", source="opening of Appendix B", uses="section_3")
lemma.let({"pull(x, i)": "p(dot(x, z[i]))*z[i]", "change(i)": "pull(x, i) - pull(y, i)"})

smooth_risk = lemma.statement(
    "The gradient of the risk is beta-Lipschitz",
    "smooth(f, beta)",
    given=["n >= 1", "risk", "short_samples", "slope", "smooth(l, beta)"],
    proof=[
        Use("smooth is differentiable (real)", f="l", L="beta"),
        [Have("forall(defined(grad(f, x)), x)", Fix("x"), Use(gradient, m="1")), "differentiable(f)"],
        Have(
            "forall(norm(grad(f, x) - grad(f, y)) <= beta*norm(x - y), (x, y))",
            Fix("x", "y"),
            Have(
                "sum(norm(change(i)), i, 1, n) <= beta*norm(x - y)*sum(1, i, 1, n)",
                [Fix("j"), At("short_samples", "j"), Use("Cauchy-Schwarz", u="x - y", v="z[j]")],
                "abs(dot(x, z[j]) - dot(y, z[j])) <= norm(x - y)",
                [At("slope", "dot(x, z[j])"), At("slope", "dot(y, z[j])")],
                Use("Lipschitz gradient (real)", f="l", L="beta", x="dot(x, z[j])", y="dot(y, z[j])"),
                "abs(p(dot(x, z[j])) - p(dot(y, z[j]))) <= beta*norm(x - y)",
                "norm(change(j)) <= abs(p(dot(x, z[j])) - p(dot(y, z[j])))",
            ),
            [Use("norm of a sum", x="fun(change(i), i)", a="1", b="n"), Use("number of terms", a="1", b="n")],
            "norm(sum(change(i), i, 1, n)) <= n*beta*norm(x - y)",
            Have("sum(change(i), i, 1, n) == sum(pull(x, i), i, 1, n) - sum(pull(y, i), i, 1, n)", Fix("j")),
            [Use(gradient, m="1"), Use(gradient, m="1", x="y")],
        ),
    ],
    reading=LETTERS,
)
