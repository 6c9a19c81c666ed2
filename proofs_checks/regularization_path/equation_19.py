"""Let `u` be a unit vector, and `v` a point of norm `B` whose direction is more than `delta` away from `u`.
Then `B*u` is farther from `v` than the projection of `v` on `u` is, by more than `B*delta^3/8`.
The constant 1/8 cannot be raised.
"""

from math import cos, pi, sin

from verify import Lemma, plot, series
from verify.records import Figure

from ._data import cite

lemma = Lemma("Equation 19", source=cite("equation 19"), vectors="u, v")
lemma.let(gap="norm(v - B*u) - norm(v - dot(v, u)*u)")
lemma.let({"shape(s)": "s - s*sqrt(1 - s^2/4)"})
ON_SPHERES = ["norm(u) == 1", "norm(v) == B", "B > 0"]


def triangle() -> Figure:
    angles = [step * pi / 60 for step in range(31)]
    return plot(
        "The two distances of equation 19",
        series("the sphere of radius B = 1", map(cos, angles), map(sin, angles), "dashed"),
        series("from v to B u", [0.6, 1], [0.8, 0], "path"),
        series("from v to its projection on u", [0.6, 0.6], [0.8, 0], "path"),
        labels={"v": (0.6, 0.8), "B u": (1, 0)},
        equal_axes=True,
        caption="Descent along u passes the projection first and B u later, so it would move away from v.",
    )


lemma.statement(
    "The gap exceeds B delta^3 / 8",
    "gap > B*delta^3/8",
    given=[*ON_SPHERES, "norm(v/B - u) > delta > 0"],
    figure=triangle,
)
lemma.evidence("The gap in closed form", "gap == B*shape(norm(v/B - u))", given=ON_SPHERES)
lemma.evidence("The constant 1/8 is sharp", 'limit(shape(d)/d^3, d, 0, "+") == 1/8')
