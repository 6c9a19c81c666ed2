"""Theorem 2.1 extends to a start other than the origin, if that start grows as `lambda` falls."""

from verify import Use

from ._limits import ITERATES, SCALED_RUN, classification
from .theorem_2_1 import whole_run

lemma = classification("Remark 3.5", uses=["theorem_2_1"])
lemma.typo("The start that scales with λ is that of Algorithm 1; the remark names Algorithm 2.")

lemma.statement(
    "From any scaled start, the limit directions are those of Algorithm 2",
    "forall(followed(t), t, 0, k)",
    given=SCALED_RUN,
    proof=[Use(whole_run)],
    reading="The remark gives no scale. Algorithm 1 starts at log(1/λ)^(1/r) times the start of Algorithm 2. "
    + ITERATES,
)
