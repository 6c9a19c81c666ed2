"""If `f` is nonnegative, the step size meets equation 5, and `eta <= 1/(2*f(w[0]))`, then no step of
gradient descent is longer than 1.
"""

from verify import At, Use

from ._setting import DESCENT, result
from .lemma_2_1 import falling

lemma = result("Equation 15", source="equation 15", uses="lemma_2_1")
lemma.typo("The display after equation 15 has the norm of w_{t_2} - 1 for that of w_{t_2 - 1}.")

short_step = lemma.statement(
    "Every step has length at most 1",
    "norm(w[j + 1] - w[j]) <= 1",
    given=[*DESCENT, "nonnegative", "eta <= 1/(2*f(w[0]))", "j >= 0"],
    proof=[
        At("nonnegative", "w[0]"),
        "2*eta*f(w[0]) <= 1",
        Use(falling, m="0"),
        At("nonnegative", "w[j + 1]"),
        At("equation_5", "j"),
        "eta^2*norm(grad(f, w[j]))^2 <= 1",
        At("descent", "j"),
    ],
)
