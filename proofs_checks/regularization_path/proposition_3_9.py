"""Some loss is convex, strictly decreasing to 0 and 2-smooth, and yet its regularization path has no limit
direction on some data.

The proof's loss switches between `exp(-z)` and `1/z` for ever, on the data P(n) of Proposition 3.8. Its
radii form a tower of exponentials, so only its first round is run. A second loss, whose slope falls like
`z^(-2)` and `z^(-4)` in turn, swings every four decades.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import Lemma, compare, plot, series
from verify.learning import (
    EXPONENTIAL,
    families,
    limit_direction,
    periodic_loss,
    regularization_path,
    risk_gradient,
    switching_loss,
)

from ._data import RECIPROCAL, cite, lopsided

lemma = Lemma(
    "Proposition 3.9",
    source=cite("Proposition 3.9"),
    uses=["lemma_b_9", "proposition_3_6", "proposition_3_8"],
    vectors="u, u_hat, v, w, x",
)
lemma.let(
    {"l(z)": "piecewise((z^2 - z + 1, z < 0), exp(-z))", "slope(z)": "piecewise((2*z - 1, z < 0), -exp(-z))"}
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


@lemma.statement(
    "The proof's loss swings from one limit to the other and back",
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


@lemma.statement(
    "A periodic loss swings as far in every round", reading=f"{ROUNDS} rounds are run.", figure=swinging
)
def periodic() -> Iterator[Any]:
    loss, z = periodic_loss(ROUNDS), np.r_[-5, 0, np.geomspace(1, 100.0 ** (2 * ROUNDS), 2000)]
    ends = [limit_direction(P.X, P.y, b, weights=P.weights).direction for b in (1, 3)]
    found = directions(loss, 100.0 ** np.arange(1, 2 * ROUNDS + 1))
    yield compare(found, "==", np.array(ends * ROUNDS))
    yield compare(families.direction_gap(found[1:], found[:-1]), ">=", 0.03)
    yield compare(np.diff(loss.derivative(z)), ">=", 0)
    yield compare(np.diff(loss.derivative(z)), "<=", 2 * np.diff(z))
    yield compare(loss.derivative(z), "<", 0)
    yield compare(loss(z[2:]) * z[2:], "<=", 1)


lemma.step("The first two pieces join smoothly", "diff(l(z), z) == slope(z) < 0")
smooth = lemma.step(
    "The first two pieces are convex and 1-smooth",
    "0 <= slope(t) - slope(s) <= t - s",
    given=["s <= t <= B_0", "B_0 > 1"],
    witness={"s": -2, "t": -1, "B_0": B_0},
    erratum="z^2 - z + 1 has second derivative 2, so it is not 1-smooth. The proposition claims only 2.",
    reading="1-smooth means that the slope is 1-Lipschitz, as in Lemma B.9.",
)
lemma.correction(
    "They are convex and 2-smooth", "0 <= slope(t) - slope(s) <= 2*(t - s)", given="s <= t", repairs=smooth
)
ROUND = ["n >= 1", "0 < gamma <= 1", "norm(x) <= 1"]
lemma.step(
    "At radius d_k, every margin lies where the loss is 1/z",
    ["c <= n*c == d*gamma/2 <= dot(w, x) <= norm(w)*norm(x) <= d", "1/dot(w, x) <= 1/(n*c)"],
    let={"d": "2*n*c/gamma"},
    given=[*ROUND, "c > 1", "norm(w) == d", "dot(w/d, x) >= gamma/2"],
    reading="w is the path's point for the loss 1/z, x a sample times its label, and gamma "
    "the limit's margin.",
)
lemma.step(
    "A margin below c_k costs more",
    "(loss + others)/n > 1/(n*c)",
    given=["n >= 1", "z < c", "c > 1", "others >= 0", "loss >= 1/c - (z - c)/c^2"],
    reading="loss is the loss at the margin z. It is convex, so it lies above its tangent at c_k.",
)
lemma.step(
    "At radius b_k, every margin lies where the loss is exp(-z)",
    ["a <= a + log(n) <= dot(w, x) <= b", "exp(-dot(w, x)) <= exp(-a)/n"],
    let={"b": "2*(a + log(n))/gamma"},
    given=[*ROUND, "a > 1", "gamma <= gamma_hat", "norm(w) == b", "dot(w/b, x) >= gamma_hat/2"],
    reading="w is the path's point for the loss exp(-z).",
)
lemma.step(
    "The two directions stay apart",
    "norm(v - w) >= norm(u - u_hat)/3",
    given=["norm(v - u_hat) <= norm(u - u_hat)/3", "norm(w - u) <= norm(u - u_hat)/3"],
    reading="v and w are the directions of the two paths, at any two radii from B_0 on.",
)
