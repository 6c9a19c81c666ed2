"""For every `b > 0` and a loss that equals `z^(-b)` from 1 on, there is data with a constant maximum margin
on which the limit direction of the path has a margin of order `n^(-1/(b + 1))`.

The data P(n) has `n - 1` copies of (0.1, 0.1) and one (0.6, -0.8). The limit `(u_1, u_2)` has the margins
`m_1` and `m_2` on these. Beyond the paper: the margin is asymptotic to `7/50*(50/n)^(1/(b + 1))`.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from verify import Lemma, compare, converges, plot, series
from verify.learning import families, limit_direction, power_loss, regularization_path

from ._data import cite, lopsided

lemma = Lemma("Proposition 3.8", source=cite("Proposition 3.8"), uses="proposition_3_7")
lemma.let(m_1="(u_1 + u_2)/10", m_2="(6*u_1 - 8*u_2)/10", K="(8*u_1 + 6*u_2)/(u_1 - u_2)")
lemma.let(gamma_hat="7/(5*sqrt(106))", pull_1="0.1*(n - 1)*p + 0.6*q", pull_2="0.1*(n - 1)*p - 0.8*q")
UNIT = "u_1^2 + u_2^2 == 1"
SEPARATES = [UNIT, "m_1 > 0", "m_2 > 0"]
POWERS = (Fraction(1, 2), Fraction(1), Fraction(2))


def margins(sizes: Any, b: Fraction) -> np.ndarray:
    return np.array([limit_direction(P.X, P.y, b, weights=P.weights).margin for P in map(lopsided, sizes)])


def asymptote(sizes: Any, b: Fraction) -> np.ndarray:
    return 7 / 50 * (50 / np.array(sizes)) ** float(1 / (b + 1))


def margin_against_n() -> Any:
    sizes = [2, 5, 10, 27, *(10**k for k in range(2, 9))]
    drawn = [series("maximum margin", [2, 1e8], [7 / (5 * 106**0.5)] * 2, "dashed")]
    for b in POWERS:
        label = f"b = {b}, slope {-1 / (b + 1)}"
        drawn += [
            series(label, sizes, margins(sizes, b), "points"),
            series(label, sizes[3:], asymptote(sizes[3:], b)),
        ]
    caption = "Points: the margin of the limit direction on P(n). Lines: (7/50) (50/n)^(1/(b+1))."
    return plot(
        "The margin against n", *drawn, x_label="n", y_label="margin", log_x=True, log_y=True, caption=caption
    )


lemma.statement(
    "The maximum margin is a constant",
    ["min(m_1, m_2) <= gamma_hat", "min(m_1, m_2) == gamma_hat or u_1 != 9/sqrt(106) or u_2 != 5/sqrt(106)"],
    given=UNIT,
)
BOUNDS = ["m_1 <= 7/50", "r > 1 or m_1 >= 1/8", "1/n <= r^(b + 1) <= 50/(n - 1)"]
lemma.statement(
    "The ratio r of the limit's two margins is bounded, for every b",
    BOUNDS,
    let={"u_1": "m*(40 + 5*r)/7", "u_2": "m*(30 - 5*r)/7"},
    given=["b > 0", "n >= 2", UNIT, "m > 0", "r > 0"],
    assuming={"the limit exists and meets the condition of Proof B.7": "r^(b + 1) == K/(n - 1)"},
    reading="The limit is written by its margins, m_1 = m and m_2 = r m, which are positive.",
)
lemma.statement(
    "With those bounds, the margin has the stated order",
    "n^(-1/(b + 1))/8 <= min(m_1, r*m_1) <= 7/50*(50/(n - 1))^(1/(b + 1))",
    let={"m_1": "m"},
    given=["b > 0", "n >= 51", "m > 0", "r > 0", *BOUNDS],
    hints=["n^(-1/(b + 1)) <= r <= (50/(n - 1))^(1/(b + 1)) <= 1"],
    figure=margin_against_n,
)


@lemma.statement("The path reaches a direction that meets the condition of Proof B.7")
def reached() -> Iterator[Any]:
    for n, b in product((2, 27, 1000, 10**6), (Fraction(1, 10), *POWERS, Fraction(9))):
        P = lopsided(n)
        path = regularization_path(P.X, P.y, power_loss(b), [1e7, 1e10, 1e50], weights=P.weights).points
        (u_1, u_2), (m_1, m_2) = families.direction(path).T, P.rows @ families.direction(path).T
        K = (8 * u_1 + 6 * u_2) / (u_1 - u_2)
        yield compare(m_2 / m_1, "==", (K / (n - 1)) ** float(1 / (b + 1)), at={"n": n, "b": b})


WEIGHTS = ["n >= 2", "p > 0", "q > 0"]
ALONG = [*WEIGHTS, "c > 0", "u_1 == c*pull_1", "u_2 == c*pull_2"]
lemma.step("The signs of u_1 and u_2", ["u_1 > 0", "u_2 > 0 or (n - 1)*p <= 8*q"], given=ALONG)
lemma.step(
    "The ratio of u_1 to u_2",
    "u_1/u_2 == pull_1/pull_2 == ((n - 1)*p/q + 6)/((n - 1)*p/q - 8)",
    given=[*ALONG, "u_2 > 0"],
)
lemma.step("The ratio of p to q, from collinearity", "p/q == 1/(n - 1) * K", given=ALONG)
lemma.step("u_1 exceeds u_2 by more than 0.2", "u_1 - u_2 > 0.2", given=[UNIT, "u_1 > 0", "m_2 > 0"])
lemma.step("So p/q has order 1/n", "1/n < K/(n - 1) < 100/n", given=["n >= 2", *SEPARATES])
lemma.step(
    "The ratio of p to q, from their definitions",
    "p/q == m_2^(b + 1)/m_1^(b + 1) == (m_2/m_1)^(b + 1)",
    let={"p": "1/m_1^(b + 1)", "q": "1/m_2^(b + 1)"},
    given=["b > 0", "m_1 > 0", "m_2 > 0"],
)
lemma.evidence(
    "A small margin pins the two factors of the constant",
    ["7/50 - m_2/10 <= m_1 <= 7/50", "50 - 350*m_2 <= K <= 50"],
    given=[*SEPARATES, "m_2 <= 1/8"],
    reading="The margin is m_2 = m_1 (K/(n - 1))^(1/(b+1)). It tends to 0, so m_1 tends to 7/50 and K to 50.",
)


@lemma.evidence("The margin over (7/50) (50/n)^(1/(b+1)) tends to 1")
def constant() -> Iterator[Any]:
    sizes = [10**k for k in range(3, 9)]
    for b in POWERS:
        predicted = asymptote(sizes, b)
        yield converges(
            margins(sizes, b) / predicted, 1, predicted, rate="the predicted margin", label=f"b = {b}"
        )
