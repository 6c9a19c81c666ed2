"""For the exponential loss on samples of norm at most 1, a step with `eta*f(x) <= 1` lowers the risk `f` by
at least `eta*(1 - eta*f(x)/2)*norm(g)^2`, where `g` is the gradient.

The paper cites Ji and Telgarsky (2019) for this. In the proof here, each sample's factor
`exp(eta*dot(g, z[i]))` lies below one line, and the line sums in closed form.
"""

from verify import At, Fix, Have, Let, Use

from ._setting import result
from .section_3 import gradient

lemma = result("Equation 8", source="equation 8", uses="section_3")
lemma.let({"g": "grad(f, x)", "share(x, i)": "exp(-dot(x, z[i]))", "total(x)": "sum(share(x, i), i, 1, n)"})

line = lemma.step(
    "The exponential lies below a line",
    "exp(s) <= 1 + q/2 + q^2/12 + s*(1 + q/6)",
    given="s^2 <= q <= 1",
    hints="exp(s) <= 1 + s + s^2/2 + s^3/6 + s^4/12",
)
decrease = lemma.statement(
    "The decrease of the exponential risk",
    "f(x - eta*g) - f(x) <= -eta*(1 - eta*f(x)/2)*norm(g)^2",
    given=["n >= 1", "exponential_risk", "short_samples", "eta > 0", "eta*f(x) <= 1"],
    let={"pull": "sum(share(x, i)*z[i], i, 1, n)", "loss": "fun(exp(-s), s)"},
    proof=[
        Have("forall(grad(loss, s) == -exp(-s), s)", Fix("s")),
        [Use(gradient, l="loss", p="loss", m="1"), At("exponential_risk", "x")],
        Have("sum(norm(share(x, i)*z[i]), i, 1, n) <= total(x)", Fix("j"), At("short_samples", "j")),
        [Use("norm of a sum", x="fun(share(x, i)*z[i], i)", a="1", b="n"), "norm(g) <= f(x)"],
        [Let("q", "eta^2*norm(g)^2"), "0 <= q <= 1"],
        Have(
            "total(x - eta*g) <= (1 + q/2 + q^2/12)*total(x) + eta*(1 + q/6)*dot(g, pull)",
            [Fix("j"), At("short_samples", "j"), Use("Cauchy-Schwarz squared", u="g", v="z[j]")],
            Use(line, s="eta*dot(g, z[j])"),
        ),
        [At("exponential_risk", "x - eta*g"), "dot(g, pull) == -n*norm(g)^2"],
        "f(x - eta*g) <= (1 + q/2 + q^2/12)*f(x) - eta*(1 + q/6)*norm(g)^2",
        Have("q^2/12*f(x) <= eta*q/6*norm(g)^2", "q == eta^2*norm(g)^2", "eta*f(x) <= 1"),
    ],
    reading="f is the risk, and z[i] is sample i times its label.",
)
