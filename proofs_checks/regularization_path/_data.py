"""The data sets and losses that several of its checks share."""

from fractions import Fraction

from verify.learning import EXPONENTIAL, Loss, polynomial_loss, power_loss
from verify.learning.families import Dataset, dataset


def lopsided(n: int) -> Dataset:
    """P(n), the data of Proposition 3.8: n - 1 copies of (0.1, 0.1) and one (0.6, -0.8)."""
    return dataset(f"P({n})", [["1/10", "1/10"], ["3/5", "-4/5"]], [n - 1, 1])


NONSEPARABLE = Dataset(
    "five samples in space",
    [["3/5", "4/5", 0], ["3/10", "2/5", 0], ["-1/10", "7/10", 0], ["1/20", "-7/20", "1/2"]],
    [1, -1, 1, 1],
    [2, 1, 1, 1],
)
"""Rows 0 and 1 form D_s and span a line S. Rows 2 and 3 form D_c, and neither is orthogonal to S."""

SHIFTED_RECIPROCAL, SHIFTED_SQUARE, RECIPROCAL = polynomial_loss(1), polynomial_loss(2), power_loss(1)

STEP_SIZES: dict[Loss, Fraction] = {
    EXPONENTIAL: Fraction(1, 2),
    SHIFTED_RECIPROCAL: Fraction(1, 2),
    SHIFTED_SQUARE: Fraction(1, 6),
    RECIPROCAL: Fraction(1, 4),
}
"""For each loss, a step size that meets equation 7 and is at most 1 / (2 R(0)), on rows of norm at most 1."""
