"""If `f` is `beta`-smooth and `eta <= 1/beta`, then a step of gradient descent lowers `f` by at least
`eta/2` times the squared norm of the gradient, which is equation 5. Convexity is not needed.
"""

from verify import Use

from ._setting import result

lemma = result("Remark 2.2")
lemma.let(g="grad(f, x)")

small_step = lemma.statement(
    "Smoothness gives equation 5",
    "f(x - eta*g) - f(x) <= -eta/2*norm(g)^2",
    given=["smooth(f, beta)", "0 < eta <= 1/beta"],
    proof=[Use("smooth is differentiable", L="beta"), Use("descent lemma", L="beta", y="x - eta*g")],
)
lemma.evidence(
    "On a quadratic, every longer step breaks equation 5",
    "q(s - eta*beta*s) - q(s) > -eta/2*(beta*s)^2",
    let={"q(r)": "beta/2*r^2"},
    given=["eta > 1/beta > 0", "s != 0"],
)
