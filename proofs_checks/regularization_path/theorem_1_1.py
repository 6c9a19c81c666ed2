"""Let the loss be convex and strictly decreasing to 0, let the risk not attain its infimum, and let the step
size be small enough. If gradient descent or the regularization path converges to a direction, then both
converge to the same one.

On inseparable data this says more than Theorem 4.2, which needs a positive second derivative. The tests
include a loss with a linear piece, on which the directions still agree.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import Lemma
from verify.learning import EXPONENTIAL, families

from ._data import NONSEPARABLE, RECIPROCAL, SHIFTED_RECIPROCAL, cite
from ._limits import AGAINST_THE_TAIL, CONTINUED, STRICTLY_CONVEX, both_converge, with_losses

lemma = Lemma("Theorem 1.1", source=cite("Theorem 1.1"), uses=["theorem_2_3", "theorem_3_1", "theorem_4_2"])
lemma.let({"l(z)": "piecewise((2 - z, z < 1), 1/z)"})


@lemma.statement(
    "Both tend to one direction, on separable and on mixed data", assuming=CONTINUED, reading=AGAINST_THE_TAIL
)
def one_direction(rng: np.random.Generator) -> Iterator[Any]:
    flat = families.dataset("an opposite pair and one more", [[1, 0], [-1, 0], ["3/5", "4/5"]])
    drawn = with_losses([*families.separable(rng, 2), *families.mixed(rng, 4)], STRICTLY_CONVEX)
    for data, loss in [
        *drawn,
        (flat, RECIPROCAL),
        (NONSEPARABLE, EXPONENTIAL),
        (NONSEPARABLE, SHIFTED_RECIPROCAL),
    ]:
        yield from both_converge(data, loss)


lemma.evidence(
    "Theorem 4.2 does not cover every such loss",
    "l(v) + l(-v) == 4 <= l(x) + l(-x)",
    given="-1 <= v <= 1",
    reading="On an opposite pair of samples, this loss has a whole interval of minimisers. "
    "The proof of Theorem 4.2 starts from a unique one.",
)
