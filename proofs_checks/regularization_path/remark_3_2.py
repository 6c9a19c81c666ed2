"""A `beta`-smooth loss gives a `beta`-smooth risk, so equation 7 holds for `eta <= 1/beta`. The exponential
loss is not smooth, but by equation 8 it meets equation 7 at every step if `eta` is at most one over the
first risk. Equation 7 is read with the gradient of the risk on its right side, which makes it equation 5.
"""

from verify import At, Fix, Have, Induction, Use

from ._setting import LETTERS, result
from .appendix_b import smooth_risk
from .equation_8 import decrease
from .remark_2_2 import small_step

lemma = result("Remark 3.2", uses=["appendix_b", "remark_2_2", "equation_8"], given="eta > 0")
lemma.let(
    {
        "loss(s)": "piecewise((1 - s + s^2, s < 0), 1/(1 + s))",
        "loss_slope(s)": "piecewise((2*s - 1, s < 0), -1/(1 + s)^2)",
        "g": "grad(f, x)",
    }
)
SMOOTH = ["n >= 1", "risk", "short_samples", "slope", "smooth(l, beta)"]

lemma.statement(
    "A smooth loss gives a smooth risk",
    "smooth(f, beta)",
    given=SMOOTH,
    proof=[Use(smooth_risk)],
    reading=LETTERS,
)
lemma.statement(
    "A smooth loss meets equation 7 at every step",
    "equation_5",
    given=[*SMOOTH, "eta <= 1/beta", "descent"],
    proof=[Use(smooth_risk), Fix("t"), At("descent", "t"), Use(small_step, x="w[t]")],
)
ONE_STEP = [At("descent", "t"), Use(decrease, x="w[t]")]
lemma.statement(
    "The exponential loss meets equation 7 at every step",
    "equation_5",
    given=["n >= 1", "exponential_risk", "short_samples", "eta <= 1/f(w[0])", "descent"],
    proof=[
        "eta*f(w[0]) <= 1",
        Have("forall(eta*f(w[t]) <= 1, t, 0, oo)", Induction("t"), ONE_STEP, "f(w[t + 1]) <= f(w[t])"),
        [Fix("t"), At("forall(eta*f(w[t]) <= 1, t, 0, oo)", "t"), ONE_STEP],
    ],
)

literal = lemma.step(
    "Equation 7 as printed, with no gradient",
    "loss(c - eta*loss_slope(c)) - loss(c) <= -eta/2*loss(c)^2",
    given="eta <= 1/2",
    witness={"c": 1, "eta": "1/2"},
    erratum="Equation 7 has the norm of the risk for that of its gradient. Theorem 4.2 assumes it too. "
    "Read literally, it fails for a 2-smooth loss and a step of 1/2.",
    kind="typo",
    severity="harmless",
    reading="The data is the one sample 1 with label +1, so the risk of the predictor c is loss(c).",
)
lemma.evidence(
    "That loss has that slope, and is convex, decreasing and 2-smooth",
    ["diff(loss(a), a) == loss_slope(a) < 0", "0 <= loss_slope(b) - loss_slope(a) <= 2*(b - a)"],
    given="a <= b",
)
lemma.correction(
    "Equation 7 with the gradient",
    small_step.show,
    given=[*SMOOTH, "eta <= 1/beta"],
    proof=[Use(smooth_risk), Use(small_step)],
    repairs=literal,
)
