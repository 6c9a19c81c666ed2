"""Under the conditions of Theorem 4.2, let the path tend to the direction `u`. For every `alpha` between 0
and 1, any `w` whose risk is close enough to the infimum has at least the risk of
`w_S + (1 + alpha)*norm(w_perp)*u`. Here `w_S` and `w_perp` are the parts of `w` on S and off S.

Part 2 of Lemma 4.1 is used only for a nonempty D_c, where it holds.

In the steps, `v` minimises the risk of D_s on S, `gamma` is the margin of `u` on D_c, and `z` is a sample
times its label. `moved` is the proof's w with a tilde, and `x` the path's point of the same norm.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare
from verify.learning import inseparable_minimiser, regularization_path
from verify.learning.parts import parts

from ._data import NONSEPARABLE, SHIFTED_RECIPROCAL, cite
from ._limits import gap_beyond, limit
from ._mixed import instances

lemma = Lemma(
    "Lemma 4.4", source=cite("Lemma 4.4"), uses=["lemma_4_1", "lemma_4_3"], vectors="u, v, w_S, w_perp, x, z"
)
lemma.let(w="w_S + w_perp", shift="norm(v - w_S)/gamma", moved="w + (v - w_S) + shift*u")
lemma.let(stretched="w_S + (1 + alpha)*norm(w_perp)*u")
RADII = np.geomspace(1e1, 1e8, 15)


@lemma.statement(
    "Wherever the proof's three conditions hold",
    reading="A risk close to the infimum implies them. The risk of D_s is the same at both points, so the "
    "logarithms of the risks of D_c are compared.",
)
def near_path(rng: np.random.Generator) -> Iterator[Any]:
    for data, loss in instances(rng, 8):
        split, u = parts(data), limit(data, loss)
        v = inseparable_minimiser(data.X, data.y, loss, weights=data.weights).point
        path = regularization_path(data.X, data.y, loss, RADII, weights=data.weights).points
        errors = np.r_[np.inf, gap_beyond(path, u)]
        w = np.vstack([path + size * rng.standard_normal(path.shape) for size in (0, 0.01, 0.3, 1)])
        w_S, length = split.on_span(w), np.linalg.norm(split.off_span(w), axis=1)
        gamma = split.separable.margin(u)
        for alpha in (0.999, 0.1, 0.001):
            close = np.linalg.norm(v - w_S, axis=1) <= 1
            close &= np.linalg.norm(v) + 1 / gamma <= alpha * gamma * length / 4
            close &= errors[np.searchsorted(RADII, length - 1 / gamma)] <= alpha * gamma / 4
            after, before = (
                split.separable.log_risk(loss, p) for p in (w_S + (1 + alpha) * np.outer(length, u), w)
            )
            yield compare(after, "<=", before, given=close, at={"data": data, "loss": loss, "alpha": alpha})


@lemma.statement("With xi = alpha/100, on one data set with the loss 1/(1 + z)")
def explicit(rng: np.random.Generator) -> Iterator[Any]:
    data, loss = NONSEPARABLE, SHIFTED_RECIPROCAL
    split, u = parts(data), limit(data, loss)
    least = inseparable_minimiser(data.X, data.y, loss, weights=data.weights).risk
    path = regularization_path(data.X, data.y, loss, np.geomspace(1, 1e6, 25), weights=data.weights).points
    w = np.vstack([path + size * rng.standard_normal(path.shape) for size in np.geomspace(1e-4, 1, 40)])
    before, length = np.exp(data.log_risk(loss, w)), np.linalg.norm(split.off_span(w), axis=1)
    for alpha in (0.999, 0.1, 0.001):
        after = np.exp(data.log_risk(loss, split.on_span(w) + (1 + alpha) * np.outer(length, u)))
        yield compare(after, "<=", before, given=before - least <= alpha / 100, at={"alpha": alpha})


RANGE = ["0 < alpha < 1", "0 < gamma <= 1", "norm(u) == 1"]
IN_D_C = ["norm(z) <= 1", "dot(u, z) >= gamma"]
NEAR, LONG = "norm(v - w_S) <= 1", "norm(v) + 1/gamma <= alpha*gamma*norm(w_perp)/4"
lemma.step(
    "On D_s, neither new point depends on its part off S",
    ["dot(stretched, z) == dot(w, z)", "dot(moved, z) == dot(v, z)"],
    given=["gamma > 0", "dot(u, z) == 0", "dot(w_perp, z) == 0"],
)
lemma.step(
    "On D_c, the moved point has no smaller margin",
    "dot(moved, z) == dot(w, z) + dot(v - w_S, z) + shift*dot(u, z)"
    " >= dot(w, z) - norm(v - w_S) + norm(v - w_S) == dot(w, z)",
    given=["gamma > 0", *IN_D_C],
)
lemma.step(
    "Equation 40",
    "c_x <= c_moved <= c_w",
    given=["s_x + c_x <= s_moved + c_moved", "s_x >= s_moved", "c_moved <= c_w"],
    reading="s and c are the risks of D_s and of D_c at each point.",
)
lemma.step(
    "The moved point is long",
    "norm(v + w_perp + shift*u) >= norm(w_perp + shift*u) >= norm(w_perp) - shift >= norm(w_perp) - 1/gamma",
    given=[*RANGE[1:], NEAR, "dot(v, w_perp) == 0", "dot(v, u) == 0"],
)
lemma.step(
    "Equation 41",
    "(1 + alpha/4)*dot(B*u, z) >= dot(x, z)",
    given=["alpha > 0", "B > 0", "norm(x/B - u) <= alpha*gamma/4", *IN_D_C],
    reading="B is the norm of the moved point.",
)
lemma.step(
    "The moved point is not much longer",
    "norm(moved) == norm(v + w_perp + shift*u) <= norm(v) + norm(w_perp) + shift"
    " <= norm(v) + norm(w_perp) + 1/gamma <= (1 + alpha*gamma/4)*norm(w_perp) <= (1 + alpha/4)*norm(w_perp)",
    given=[*RANGE, NEAR, LONG],
)
lemma.step(
    "Equation 42",
    "(1 + alpha/4)*dot(B*u, z) <= (1 + alpha/4)^2*dot(norm(w_perp)*u, z)"
    " <= (1 + 3*alpha/4)*dot(norm(w_perp)*u, z)",
    given=["0 < alpha < 1", "dot(u, z) > 0", "B <= (1 + alpha/4)*norm(w_perp)"],
)
lemma.step(
    "Equation 43",
    "dot(w_S, z) >= -norm(w_S) >= -norm(v) - 1 >= -norm(v) - 1/gamma >= -alpha*gamma*norm(w_perp)/4"
    " >= -alpha/4*dot(norm(w_perp)*u, z)",
    given=[*RANGE, *IN_D_C, NEAR, LONG],
)
COMBINED = [
    "dot(x, z) <= (1 + 3*alpha/4)*dot(norm(w_perp)*u, z)",
    "dot(w_S, z) >= -alpha/4*dot(norm(w_perp)*u, z)",
]
lemma.step(
    "Equations 41 to 43 combined",
    "dot(x, z) <= (1 + 3*alpha/4)*dot(norm(w_perp)*u, z) <= dot(stretched, z)",
    given=COMBINED,
)
lemma.step(
    "Equation 44",
    "c_stretched <= c_x",
    form=Iterates(
        "c_stretched, c_x",
        start="0, 0",
        moves=AnyPoint(
            "z, l_stretched, l_x",
            [*COMBINED, "dot(stretched, z) < dot(x, z) or l_stretched <= l_x"],
            to="c_stretched + l_stretched, c_x + l_x",
        ),
        invariant="c_stretched <= c_x",
    ),
    reading="Each move adds a sample of D_c, with its shares of the two risks. The loss is decreasing.",
)
