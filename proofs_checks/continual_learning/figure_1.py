"""Among three homogeneous models with two parameters, only the linear one has a convex feasible set and
unique projections. The panels are re-created from the caption and the text, for one sample with label 1.
"""

from collections.abc import Callable

from verify import Exists, plot, series
from verify.records import Figure, Series

from ._drawing import hyperbolic_set
from ._paper import result

lemma = result("Figure 1", uses=["definition_3_1"])
lemma.let(p="(p1, p2)", q="(q1, q2)", w="(w1, w2)")
lemma.let({"product((u, v))": "u*v", "squared((u, v))": "u^2 - v^2"})
SIZE = 3


def panel(title: str, regions: list[Series], *nearest: tuple[float, float]) -> Callable[[], Figure]:
    paths = [series("projections of the origin", (0, u), (0, v), "path") for u, v in nearest]
    return lambda: plot(title, *regions, *paths, x_label="u", y_label="v", equal_axes=True)


def tied(model: str) -> list[str]:
    """p and q are feasible and nearest to the origin, and their midpoint is not feasible."""
    return [
        f"{model}(p) >= 1",
        f"{model}(q) >= 1",
        f"{model}((p + q)/2) < 1",
        "norm(p) == norm(q) <= norm(w)",
    ]


HALF_PLANE = series("feasible set", (-2, SIZE, SIZE), (SIZE, SIZE, -2), "region")
lemma.statement(
    "Panel a: a linear model's set is convex",
    "y*dot(x, t*u + (1 - t)*v) >= 1",
    given=["y*dot(x, u) >= 1", "y*dot(x, v) >= 1", "0 <= t <= 1"],
    vectors="x, u, v",
    figure=panel("(a) The linear model: u + v ≥ 1", [HALF_PLANE], (0.5, 0.5)),
)
lemma.statement(
    "Panel b: a network's set is not convex, and has tied projections",
    tied("product"),
    form=Exists("p, q", "(1, 1), (-1, -1)", every="w", where="product(w) >= 1"),
    figure=panel(
        "(b) Two linear layers: uv ≥ 1", hyperbolic_set("feasible set", 1 + 1j, SIZE), (1, 1), (-1, -1)
    ),
    reading="The text does not name this panel's model. The check takes two linear layers of one unit.",
)
lemma.statement(
    "Panel c: the same holds for the squared model",
    tied("squared"),
    form=Exists("p, q", "(1, 0), (-1, 0)", every="w", where="squared(w) >= 1"),
    figure=panel(
        "(c) The squared model: u² - v² ≥ 1", hyperbolic_set("feasible set", 1, SIZE), (1, 0), (-1, 0)
    ),
)
