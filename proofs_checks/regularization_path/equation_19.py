"""Let `u` be a unit vector, and `x` a point of norm `B` whose direction is more than `delta` away from `u`.
Then `B*u` is farther from `x` than the projection of `x` on `u` is, by more than `B*delta^3/8`.
The constant 1/8 cannot be raised.
"""

from math import cos, pi, sin
from typing import Any

from verify import plot, series

from ._setting import result

lemma = result("Equation 19", source="equation 19")
lemma.let(gap="norm(x - B*u) - norm(x - dot(x, u)*u)")
lemma.let({"shape(s)": "s - s*sqrt(1 - s^2/4)"})
ON_SPHERES = ["norm(u) == 1", "norm(x) == B", "B > 0"]


def triangle() -> Any:
    angles = [step * pi / 60 for step in range(31)]
    return plot(
        "The two distances of equation 19",
        series("the sphere of radius B = 1", map(cos, angles), map(sin, angles), "dashed"),
        series("from x to B u", [0.6, 1], [0.8, 0], "path"),
        series("from x to its projection on u", [0.6, 0.6], [0.8, 0], "path"),
        labels={"x": (0.6, 0.8), "B u": (1, 0)},
        equal_axes=True,
        caption="Descent along u passes the projection first and B u later, so it would move away from x.",
    )


lemma.statement(
    "The gap exceeds B delta^3 / 8",
    "gap > B*delta^3/8",
    given=[*ON_SPHERES, "norm(x/B - u) > delta > 0"],
    figure=triangle,
)
lemma.evidence("The gap in closed form", "gap == B*shape(norm(x/B - u))", given=ON_SPHERES)
lemma.evidence("The constant 1/8 is sharp", 'limit(shape(s)/s^3, s, 0, "+") == 1/8')
