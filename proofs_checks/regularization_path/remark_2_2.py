"""If `f` is `beta`-smooth and `eta <= 1/beta`, then a step of gradient descent lowers `f` by at least
`eta/2` times the squared norm of the gradient, which is equation 5. Convexity is not needed.
"""

from verify import Lemma

from ._data import cite

lemma = Lemma("Remark 2.2", source=cite("Remark 2.2"), given=["eta > 0", "beta > 0"], vectors="w")
lemma.function("f", smooth="beta")
lemma.let(g="grad(f, w)")

lemma.statement(
    "Smoothness gives equation 5", "f(w - eta*g) - f(w) <= -eta/2*norm(g)^2", given="eta <= 1/beta"
)
lemma.evidence(
    "On a quadratic, every longer step breaks equation 5",
    "q(s - eta*beta*s) - q(s) > -eta/2*(beta*s)^2",
    let={"q(x)": "beta/2*x^2"},
    given=["eta > 1/beta", "s != 0"],
)
