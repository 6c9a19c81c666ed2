"""A `beta`-smooth loss gives a `beta`-smooth risk, so equation 7 holds for `eta <= 1/beta`. The exponential
loss is not smooth, but by equation 8 it meets equation 7 at every step if `eta` is at most one over the
first risk. Equation 7 is read with the gradient of the risk on its right side.
"""

from verify import AnyPoint, Iterates, Lemma

from ._data import cite
from .appendix_b import SMOOTH_RISK

lemma = Lemma(
    "Remark 3.2",
    source=cite("Remark 3.2"),
    uses=["appendix_b", "remark_2_2", "equation_8"],
    given="eta > 0",
    vectors="v, w, z, g, D",
)
lemma.function("R", smooth="beta")
lemma.let({"l(s)": "piecewise((1 - s + s^2, s < 0), 1/(1 + s))"})
lemma.let({"slope(s)": "piecewise((2*s - 1, s < 0), -1/(1 + s)^2)"})

lemma.statement(
    "A smooth loss gives a smooth risk",
    "norm(D/n) <= beta*norm(w - v)",
    given="beta > 0",
    form=SMOOTH_RISK,
    reading="D/n is the difference of the gradients at w and v, as in Appendix B.",
)
EQUATION_7 = "R(w - eta*grad(R, w)) - R(w) <= -eta/2*norm(grad(R, w))^2"
lemma.statement("A smooth risk meets equation 7", EQUATION_7, given="eta <= 1/beta")
lemma.statement(
    "The exponential loss meets equation 7 at every step",
    "change <= bound",
    given="eta <= 1/F_0",
    form=Iterates(
        "F, change, bound",
        start="F_0, 0, 0",
        moves=AnyPoint(
            "F_1, g",
            "eta*F > 1 or F_1 - F <= -eta*(1 - eta*F/2)*norm(g)^2",
            to="F_1, F_1 - F, -eta/2*norm(g)^2",
        ),
        invariant=["F <= F_0", "change <= bound"],
    ),
    reading="F is the risk and g its gradient. A move is any step that meets equation 8.",
)

literal = lemma.step(
    "Equation 7 as printed, with no gradient",
    "l(x - eta*slope(x)) - l(x) <= -eta/2*l(x)^2",
    given=["eta <= 1/2", "slope(x) == diff(l(x), x)"],
    witness={"x": 1, "eta": "1/2"},
    erratum="Equation 7 has the norm of the risk for that of its gradient. Read literally, it fails for "
    "a 2-smooth loss and a step of 1/2.",
    kind="typo",
    assuming="l is convex, decreasing and 2-smooth, which the next check proves",
    reading="The data is the one sample 1 with label +1, so the risk of the predictor x is l(x).",
)
lemma.evidence(
    "That loss is convex, decreasing and 2-smooth",
    ["diff(l(a), a) == slope(a) < 0", "0 <= slope(b) - slope(a) <= 2*(b - a)"],
    given="a <= b",
)
lemma.correction("Equation 7 with the gradient", EQUATION_7, given="eta <= 1/beta", repairs=literal)
