"""A set is `(eps, delta)`-regular at a point if, for any two of its points `x` and `y` within `delta` of it,
each proximal normal `u` at `x` has a cosine of at most `eps` with `y - x`.

A half-space is then regular with `eps = 0`, and a sphere on a small enough ball.
"""

from verify import Constants

from ._paper import result

lemma = result("Definition 3.7")
READING = "With y - x, as in Proofs C.10 and D.7."

lemma.evidence(
    "A half-space is regular with epsilon 0 at any radius",
    "dot(u, y - x) <= 0",
    given=["dot(a, x) == b", "dot(a, y) >= b", "t >= 0"],
    let={"u": "-t*a"},
    vectors="a, x, y",
    reading=READING,
)
lemma.evidence(
    "A sphere of radius R is regular when delta is at most epsilon R",
    "dot(u, y - x) <= eps*norm(u)*norm(y - x)",
    given=["R > 0", "norm(x) == R", "norm(y) == R", "norm(x - w) <= delta", "norm(y - w) <= delta <= eps*R"],
    let={"u": "t*x"},
    vectors="w, x, y",
    hints=["2*dot(x, y - x) == -norm(y - x)^2", "norm(y - x) <= 2*eps*R", "norm(u) == abs(t)*R"],
    reading=READING,
)

ON_HALF_LINE = ["1 <= y <= 1 + delta", "x == max(z, 1)", "x <= 1 + delta"]
printed = lemma.step(
    "With the printed sign, the half-line from 1 is regular for some epsilon below 1",
    "(z - x)*(x - y) <= eps*abs(z - x)*abs(x - y)",
    given=ON_HALF_LINE,
    form=Constants(
        "eps, delta",
        subject_to=["0 <= eps < 1", "delta > 0"],
        example="1/2, 1",
        counterexample={"x": "1", "y": "1 + delta", "z": "0"},
    ),
    reading="Literally, with x - y. This is a linear model's margin set, which Lemma C.16 calls regular.",
    erratum="The inner product needs y - x, as in Proofs C.10 and D.7. With x - y no half-line is regular.",
    kind="typo",
    severity="harmless",
)
lemma.correction(
    "With y - x, the half-line is regular with epsilon 0",
    "(z - x)*(y - x) <= 0",
    given=ON_HALF_LINE,
    repairs=printed,
)
