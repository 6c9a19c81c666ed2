"""Let the loss be convex and strictly decreasing to 0, let the risk not attain its infimum, and let the step
size be small enough. If gradient descent or the regularization path converges to a direction, then both
converge to the same one.

On inseparable data this says more than Theorem 4.2 as printed, which assumes a positive second derivative. It
holds all the same, since the proofs here of Lemma 4.4 and of that theorem's part 2 do without one.
"""

from verify import At, Case, Have, Obtain, Use

from ._setting import DESCENT, PATH, RISK, SPLIT, SPLIT_READING, UNAFFECTED, result
from .lemma_4_1 import attained
from .theorem_4_2 import to_descent, to_the_path

lemma = result("Theorem 1.1", uses=["lemma_4_1", "theorem_4_2"], unaffected_by=UNAFFECTED)
GIVEN = [*RISK, *SPLIT, "unattained", *PATH, *DESCENT, "eta <= 1/(2*f(w[0]))", "norm(u) == 1"]
READING = (
    "The loss is differentiable, as descent needs, and the step size is small in the sense of Section 2. "
    f"{SPLIT_READING} Any data has such an order and such a projection."
)

nonempty = lemma.step(
    "If the infimum is not attained, D_c is nonempty",
    "k >= 1",
    given=[*RISK, *SPLIT, "unattained"],
    proof=[
        [Case("k >= 1"), "k == 0", Use(attained), Obtain("v_bar"), At("unattained", "v_bar"), Obtain("y")],
        [Have(f"f({x}) == R_s({x})", At("risk", x), "k == 0") for x in ("y", "v_bar")],
        At("v_bar", "y"),
    ],
)
lemma.statement(
    "If descent converges to a direction, the path converges to it",
    "path_tends_to(u)",
    given=[*GIVEN, "descent_tends_to(u)"],
    proof=[Use(nonempty), Use(to_the_path)],
    reading=READING,
)
lemma.statement(
    "If the path converges to a direction, descent converges to it",
    "descent_tends_to(u)",
    given=[*GIVEN, "path_tends_to(u)"],
    proof=[Use(nonempty), Use(to_descent)],
    reading=READING,
)
