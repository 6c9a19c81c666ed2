"""A re-creation of Figure 1 on data of our own, since the paper does not list its data. There is one negative
cloud and two positive ones, and the maximum-margin direction points straight to the right.

For each of the losses `exp(-z)`, `1/(1 + z)` and `1/(1 + z)^2`, gradient descent and the regularization path
tend to one direction. Only the first reaches the maximum margin: the upper cloud pulls the others up.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from verify import compare, converges, plot, series
from verify.learning import (
    EXPONENTIAL,
    families,
    gradient_descent,
    gradient_flow,
    limit_direction,
    max_margin,
    regularization_path,
)

from ._data import SHIFTED_RECIPROCAL, SHIFTED_SQUARE, STEP_SIZES
from ._setting import result

lemma = result(
    "Figure 1 (a re-creation)",
    source="Figure 1",
    uses=["theorem_3_1", "proposition_3_6", "proposition_3_7"],
)
LOSSES = (EXPONENTIAL, SHIFTED_RECIPROCAL, SHIFTED_SQUARE)
CLOUD = np.array([(0, 0), (5, 0), (-5, 0), (2, 4), (-2, 4), (2, -4), (-2, -4)])
X = np.vstack([CLOUD + centre for centre in [(-30, 0), (30, 0), (35, 80)]]) * Fraction(1, 100)
DATA = families.Dataset("three clouds", X, np.repeat([-1, 1, 1], len(CLOUD)), [1] * len(X))


def drawing(title: str, steps: int, reach: float, *extra: Any) -> Any:
    """Both curves for each loss, inside the disc of radius `reach`."""
    drawn, times = [], np.unique(np.geomspace(1, steps + 1, 80).round().astype(int)) - 1
    for loss in LOSSES:
        run = gradient_descent(DATA.X, DATA.y, loss, STEP_SIZES[loss], times).points
        run = run[np.linalg.norm(run, axis=1) <= reach]
        path = regularization_path(
            DATA.X, DATA.y, loss, np.linspace(0, 1, 30) * np.linalg.norm(run[-1])
        ).points
        drawn += [series(loss.name, *run.T), series(loss.name, path[:, 0], path[:, 1], "dashed")]
    caption = "A re-creation. Solid: gradient descent from 0. Dashed: the regularization path."
    return plot(title, *drawn, *extra, x_label="w_1", y_label="w_2", equal_axes=True, caption=caption)


def zoomed_in() -> Any:
    clouds = [
        series(name, X[DATA.y == y, 0], X[DATA.y == y, 1], "points")
        for name, y in {"negative": -1, "positive": 1}.items()
    ]
    return drawing("Zoomed in", 200, 2.5, *clouds)


def both_tend_to(u: np.ndarray, loss: Any, run: np.ndarray) -> Iterator[Any]:
    """The run, and the path at the same norms. The logarithm is for ties among the support vectors."""
    norms = np.linalg.norm(run, axis=1)
    path = regularization_path(DATA.X, DATA.y, loss, norms).points
    for name, points in {"descent": run, "path": path}.items():
        rates, label = np.log(3 + norms) / norms, f"{name}, {loss.name}"
        yield converges(families.direction(points), u, rates, rate="log(norm) / norm", label=label)


@lemma.statement(
    "For each loss, descent and the path share a direction",
    assuming="gradient flow stands in for descent after the first 1000 steps",
    reading="The start is random. The error may fall as slowly as 1/log(t), so times go up to 1e300.",
    figure=[zoomed_in, lambda: drawing("Zoomed out", 30_000, 35)],
)
def shared(rng: np.random.Generator) -> Iterator[Any]:
    limits = [max_margin(DATA.X, DATA.y), *(limit_direction(DATA.X, DATA.y, b) for b in (1, 2))]
    for loss, limit, last in zip(LOSSES, limits, (300, 15, 20), strict=True):
        problem = (DATA.X, DATA.y, loss)
        start = gradient_descent(*problem, STEP_SIZES[loss] / 2, [1000], start=rng.uniform(-1, 1, 2) / 4)
        run = gradient_flow(*problem, 10 ** np.geomspace(3, last, 7), start=start.points[0]).points
        yield from both_tend_to(limit.direction, loss, run)


@lemma.statement(
    "Only for the exponential loss is it the maximum-margin direction",
    reading="The direction at radius 10^15 stands for the limit.",
)
def only_exponential() -> Iterator[Any]:
    best = max_margin(DATA.X, DATA.y)
    yield compare(best.direction, "==", [1, 0])
    far = [regularization_path(DATA.X, DATA.y, loss, [10**15]).points[0] for loss in LOSSES]
    yield compare(families.direction(far[0]), "==", best.direction)
    for point in far[1:]:
        yield compare(families.direction(point)[1], ">", 0)
        yield compare(DATA.margin(point), "<", best.margin)
