"""Some loss is convex, strictly decreasing to 0 and 2-smooth, and yet its regularization path has no limit
direction on some data.

The proof's loss switches between `exp(-z)` and `1/z` for ever, on the data P(n) of Proposition 3.8. Its
radii form a tower of exponentials, so only its first round is run. A second loss, whose slope falls like
`z^(-2)` and `z^(-4)` in turn, swings every four decades.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import Use, compare, plot, series
from verify.learning import (
    EXPONENTIAL,
    families,
    limit_direction,
    periodic_loss,
    regularization_path,
    risk_gradient,
    switching_loss,
)

from ._data import RECIPROCAL, lopsided
from ._setting import result

lemma = result("Proposition 3.9", uses=["lemma_b_9", "proposition_3_6", "proposition_3_8"])
lemma.let(
    {
        "loss(s)": "piecewise((s^2 - s + 1, s < 0), exp(-s))",
        "loss_slope(s)": "piecewise((2*s - 1, s < 0), -exp(-s))",
    }
)
lemma.typo("The last display of Proof B.11 compares the paths at one radius. It is needed at d_k and b_k.")
lemma.typo("In step 1 of Proof B.11, the product of the norms is at most d_k, and not equal to it.")
P, B_0, ROUNDS = lopsided(1000), 96, 6


def directions(loss: Any, radii: Any) -> np.ndarray:
    return families.direction(regularization_path(P.X, P.y, loss, radii, weights=P.weights).points)


def swinging() -> Any:
    radii = np.geomspace(1e2, 1e18, 129)
    drawn = [series("the path", radii, np.degrees(np.arcsin(directions(periodic_loss(ROUNDS), radii)[:, 1])))]
    for b in (1, 3):
        angle = np.degrees(np.arcsin(limit_direction(P.X, P.y, b, weights=P.weights).direction[1]))
        drawn.append(series(f"the limit for the loss z^-{b}", radii[[0, -1]], [angle] * 2, "dashed"))
    caption = "The path on P(1000), for the loss whose slope falls like z^-2 and z^-4 in turn."
    return plot(
        "A direction that never settles",
        *drawn,
        x_label="radius B",
        y_label="angle in degrees",
        log_x=True,
        caption=caption,
    )


@lemma.evidence(
    "In its first round, the proof's loss swings from one limit to the other and back",
    reading="n = 1000 and B_0 = 96. At B_0, d_1 and b_1, the path of the pure loss points against the "
    "switching loss's gradient. By Lemma B.1 it is then the path of that loss too.",
)
def tower() -> Iterator[Any]:
    reciprocal = limit_direction(P.X, P.y, 1, weights=P.weights)
    c = 5 * np.exp(B_0)
    d = 2 * P.size * c / reciprocal.margin
    a = 3 * d
    b = 2 * (a + np.log(P.size)) / reciprocal.margin
    loss, found = switching_loss([(B_0, c), (d, a)]), []
    for pure, radius in [(EXPONENTIAL, B_0), (RECIPROCAL, d), (EXPONENTIAL, b)]:
        w = regularization_path(P.X, P.y, pure, [radius], weights=P.weights, digits=20).points[0]
        gradient = risk_gradient(P.X, P.y, loss, w, weights=P.weights, digits=20)
        found.append(families.direction(w))
        yield compare(families.direction(-gradient / abs(gradient).max()), "==", found[-1])
    apart = families.direction_gap(reciprocal.direction, [9, 5]) / 3
    yield compare(families.direction_gap(found[1:], found[:-1]), ">=", apart)


def keeps_swinging(loss: Any) -> Iterator[Any]:
    """The radii do not depend on the loss, so one that settles before the last of them fails."""
    radii, s = (
        100.0 ** np.arange(1, 2 * ROUNDS + 1),
        np.r_[-5, 0, np.geomspace(1, 100.0 ** (2 * ROUNDS), 2000)],
    )
    found = directions(loss, radii)
    yield compare(families.direction_gap(found[1:], found[:-1]), ">=", 0.03)
    yield compare(found[2:], "==", found[:-2])
    yield compare(np.diff(loss.derivative(s)), ">=", 0)
    yield compare(np.diff(loss.derivative(s)), "<=", 2 * np.diff(s))
    yield compare(loss.derivative(s), "<", 0)
    yield compare(loss(s[2:]) * s[2:], "<=", 1)


@lemma.statement(
    "With a periodic loss, the direction repeats itself and never settles",
    reading=f"The radii go up to 1e{4 * ROUNDS}. The loss that is run agrees with the endless one that far.",
    figure=swinging,
)
def periodic() -> Iterator[Any]:
    yield from keeps_swinging(periodic_loss(ROUNDS))


lemma.step("The first two pieces join smoothly", "diff(loss(s), s) == loss_slope(s) < 0")
smooth = lemma.step(
    "The first two pieces are convex and 1-smooth",
    "0 <= loss_slope(r) - loss_slope(s) <= r - s",
    given=["s <= r <= B_0", "B_0 > 1"],
    witness={"s": -2, "r": -1, "B_0": B_0},
    erratum="Proof B.11 calls z^2 - z + 1 1-smooth, but its second derivative is 2. Only 2 is needed.",
    severity="harmless",
    reading="1-smooth means that the slope is 1-Lipschitz, as in Lemma B.9.",
)
lemma.correction(
    "They are convex and 2-smooth",
    "0 <= loss_slope(r) - loss_slope(s) <= 2*(r - s)",
    given="s <= r",
    repairs=smooth,
)
ROUND = ["n >= 1", "0 < gamma <= 1", "norm(y) <= 1", "norm(x) == B"]
lemma.step(
    "At radius d_k, every margin lies where the loss is 1/z",
    ["c <= n*c <= dot(x, y) <= B", "1/dot(x, y) <= 1/(n*c)"],
    given=[*ROUND, "c > 1", "B == 2*n*c/gamma", "dot(x/B, y) >= gamma/2"],
    proof=["n*c <= dot(x, y)", Use("Cauchy-Schwarz", u="x", v="y")],
    reading="x is on the path of the loss 1/z, y is a sample times its label, and gamma the limit's margin.",
)
lemma.step(
    "At radius b_k, every margin lies where the loss is exp(-z)",
    ["a <= dot(x, y) <= B", "exp(-dot(x, y)) <= exp(-a)/n"],
    given=[*ROUND, "a > 1", "B == 2*(a + log(n))/gamma", "dot(x/B, y) >= gamma/2"],
    proof=[
        ["log(n) >= 0", "a + log(n) <= dot(x, y)", Use("Cauchy-Schwarz", u="x", v="y")],
        "exp(-dot(x, y)) <= exp(-a - log(n))",
    ],
    reading="x is the path's point for the loss exp(-z).",
)
