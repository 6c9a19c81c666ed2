"""For a loss with the tail `a*z^(-b)`, the regularization path has a limit direction. On `n` separable
samples with maximum margin `gamma_hat`, its margin is at least `gamma_hat^((b + 2)/(b + 1))*n^(-1/(b + 1))`,
as stated after Proof B.3. On some data the order in `n` is attained.

Equation 28, which the paper cites, gives this with `2*n` for `n`. The bound is true all the same, and so is
the stronger `gamma_hat*n^(-1/(b + 1))`.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare, converges
from verify.learning import families, limit_direction, max_margin, polynomial_loss, regularization_path

from ._data import cite, lopsided
from ._limits import tends_to

lemma = Lemma(
    "Remark 3.4",
    source=cite("Remark 3.4 and the paragraph after Proof B.3"),
    uses=["lemma_3_3", "proposition_3_7", "proposition_3_8"],
    given="b > 0",
)
lemma.let({"bound(size)": "gamma_hat^((b + 2)/(b + 1))*size^(-1/(b + 1))", "term(s)": "(s - 1)/s^(b + 1)"})
POWERS = (Fraction(1, 4), Fraction(1), Fraction(3))


@lemma.statement(
    "The limit exists, and its margin meets the bound",
    reading="The loss is (1 + z)^-b, for b = 1/4, 1 and 3.",
)
def margins(rng: np.random.Generator) -> Iterator[Any]:
    for data, b in product([*families.separable(rng, 6), lopsided(1000)], POWERS):
        best, found = (
            max_margin(data.X, data.y).margin,
            limit_direction(data.X, data.y, b, weights=data.weights),
        )
        path = regularization_path(
            data.X, data.y, polynomial_loss(b), np.geomspace(1e2, 1e6, 5), weights=data.weights
        )
        yield tends_to(path.points, found.direction, f"b = {b}, {data}")
        bound = best ** ((b + 2) / (b + 1)) * data.size ** (-1 / (b + 1))
        yield compare(found.margin, ">=", bound, at={"data": data, "b": b})


@lemma.statement("The order in n is attained", reading="The margin times n^(1/(b+1)) has a positive limit.")
def tight() -> Iterator[Any]:
    sizes = [10**k for k in range(3, 9)]
    for b in (1, 2):
        rates = np.power(sizes, -1 / (b + 1))
        found = [
            limit_direction(data.X, data.y, b, weights=data.weights).margin for data in map(lopsided, sizes)
        ]
        yield converges(
            found / rates, 7 / 50 * 50 ** (1 / (b + 1)), rates, rate="n^(-1/(b+1))", label=f"b = {b}"
        )


EQUATION_28 = [
    "n >= 1",
    "0 < gamma_hat <= 1",
    "0 < eps <= gamma_hat/2",
    "(gamma_hat/eps)^(b + 1) <= 2*n/gamma_hat",
]
cited = lemma.step(
    "Equation 28 gives the bound",
    "eps >= bound(n)",
    integers="n",
    given=EQUATION_28,
    witness={"b": 1, "n": 100, "gamma_hat": "1/4", "eps": "1/100"},
    erratum="Equation 28 by itself gives the bound only with 2n in place of n. The bound is true.",
    reading="The constant is taken literally. eps is a margin that equation 28 allows for the tail z^-b.",
)
lemma.correction("Equation 28 gives the bound with 2n", "eps >= bound(2*n)", given=EQUATION_28, repairs=cited)
lemma.correction(
    "Equations 24 to 26 give the stronger bound",
    "total < 0 or (k + 1)*r^(b + 1) >= 1",
    given="r > 0",
    form=Iterates(
        "total",
        start="term(r)",
        moves=AnyPoint("m", "m > 0", to="total + term(m)"),
        invariant="total <= term(r) + k/(b + 1)",
        time="k",
    ),
    repairs=cited,
    reading="r and each m are the limit's margins on the n = k + 1 samples, over gamma_hat. "
    "For the tail z^-b, equations 24 to 26 say that total >= 0. "
    "So every margin is at least gamma_hat n^(-1/(b+1)).",
)
lemma.evidence(
    "The stronger bound implies the printed one",
    "gamma_hat*n^(-1/(b + 1)) >= bound(n)",
    given=["n >= 1", "0 < gamma_hat <= 1"],
)


@lemma.evidence("The stronger bound on instances")
def stronger(rng: np.random.Generator) -> Iterator[Any]:
    for data, b in product([*families.separable(rng, 10), lopsided(10**6)], POWERS):
        bound = max_margin(data.X, data.y).margin * data.size ** (-1 / (b + 1))
        found = limit_direction(data.X, data.y, b, weights=data.weights)
        yield compare(found.margin, ">=", bound, at={"data": data, "b": b})
