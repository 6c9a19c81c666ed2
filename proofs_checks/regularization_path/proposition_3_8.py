"""For every `b > 0` and a loss that equals `s^(-b)` from 1 on, there is data with a constant maximum margin
on which the limit direction `u` of the path has a margin of order `n^(-1/(b + 1))`.

The data P(n) has `n - 1` copies of (0.1, 0.1) and one (0.6, -0.8). Beyond the paper: the margin seems to be
asymptotic to `7/50*(50/n)^(1/(b + 1))`.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from verify import At, Case, Fix, Have, Obtain, Take, Use, converges, plot, series
from verify.learning import limit_direction

from ._data import lopsided
from ._setting import LOPSIDED, LOSS, PATH, result
from .proposition_3_7 import has_limit
from .remark_3_4 import attained, stronger

lemma = result("Proposition 3.8", uses=["proposition_3_7", "remark_3_4"])
lemma.let(power_tail="forall(l(s) == s^(-b), s, s >= 1)", separator="(15*e_1 + 8*e_2)/17")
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
    ["margin(s, r) <= best", "margin(9/sqrt(106), 5/sqrt(106)) == best"],
    given="s^2 + r^2 == 1",
    let={"margin(s, r)": "min(0.1*s + 0.1*r, 0.6*s - 0.8*r)", "best": "7/(5*sqrt(106))"},
)
separable = lemma.step(
    "P(n) is separable, with samples of norm at most 1",
    ["short_samples", "norm(separator) == 1", "margin_at_least(separator, 1/8, n)"],
    given=LOPSIDED,
    proof=[
        ["norm(e_1)^2 == 1 and norm(e_2)^2 == 1", "norm(separator)^2 == 1", "norm(separator) == 1"],
        *(
            Have(each, Fix("j"), Case("j == n", "z[j] == z[n]"), At("repeated", "j"))
            for each in ("short_samples", "margin_at_least(separator, 1/8, n)")
        ),
    ],
)
tail = lemma.step(
    "The slope has a polynomial tail",
    "polynomial_tail(1*b, b + 1)",
    given=["b > 0", "slope", "power_tail"],
    let={"power": "fun(max(r, 1)^(-b), r)"},
    proof=[
        [Fix("eps"), Take("2"), Fix("s")],
        Have("forall(l(r) == max(r, 1)^(-b), r, abs(r - s) <= 1)", Fix("r"), At("power_tail", "r")),
        "grad(power, s) == -b*s^(-(b + 1))",
        Use("the gradient is local (real)", F="l", f="power", x="s", g="-b*s^(-(b + 1))", d="1"),
        At("slope", "s"),
    ],
)
ON_THE_DATA = {"u_hat": "separator", "gamma": "1/8"}
lemma.statement(
    "The path has a limit, whose margin has the stated order",
    "exists(path_tends_to(u) and margin_at_least(u, n^(-1/(b + 1))/8, n)"
    " and dot(u, z[n]) <= (100/n)^(1/(b + 1))/7, u, norm(u) == 1)",
    given=["b > 0", *LOPSIDED, "risk", *LOSS, "power_tail", *PATH],
    proof=[
        [Use(separable), Use(tail), Use(has_limit, a="1*b", b="b + 1", **ON_THE_DATA)],
        [Obtain("u"), Use(attained, a="1", **ON_THE_DATA)],
        Have("margin_at_least(u, n^(-1/(b + 1))/8, n)", Fix("j"), Use(stronger, a="1", **ON_THE_DATA)),
        Take("u"),
    ],
    reading="f is the risk, z[i] is sample i, p is minus the slope of the loss, and v(B) is the path.",
    figure=margin_against_n,
)


@lemma.evidence("The margin over (7/50) (50/n)^(1/(b+1)) tends to 1")
def constant() -> Iterator[Any]:
    sizes = [10**k for k in range(3, 9)]
    for b in POWERS:
        predicted = asymptote(sizes, b)
        yield converges(
            margins(sizes, b) / predicted, 1, predicted, rate="the predicted margin", label=f"b = {b}"
        )
