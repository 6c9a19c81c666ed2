"""A fully connected network of `L` layers, with no biases and an activation that is positively homogeneous
of degree 1, is positively homogeneous of degree `L` in its weights.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from verify import AnyPoint, Iterates, compare, derive
from verify.learning import network

from ._paper import result

lemma = result("Equation 6", given="c > 0")
lemma.let({"sigma(z)": "p*max(z, 0) + q*min(z, 0)"})
lemma.typo("The right side has a dot for the input x.")
ACTIVATION = "Every activation of degree 1 is some sigma: ReLU has p = 1 and q = 0."


@lemma.statement("Networks of depth 1 to 6 scale exactly, in rational arithmetic")
def rational_networks(rng: np.random.Generator) -> Iterator[object]:
    for depth in range(1, 7):
        for activation in ("relu", "leaky_relu"):
            model = network(rng.integers(1, 5, size=depth - 1).tolist(), activation)
            X = rng.integers(-9, 10, size=(4, 3)).astype(object) * Fraction(1, 7)
            theta = rng.integers(-9, 10, size=model.size(3)).astype(object) * Fraction(1, 5)
            for c in (Fraction(1, 1000), Fraction(7, 3)):
                yield compare(model(X, c * theta), "==", c**depth * model(X, theta))


lemma.statement(
    "Every depth, with one unit a layer",
    "scaled == c^(t + 1)*f",
    form=Iterates(
        "f, scaled",
        start="w0*x, c*w0*x",
        moves=AnyPoint("w", to="w*sigma(f), c*w*sigma(scaled)"),
        invariant="scaled == c^(t + 1)*f",
        time="t",
    ),
    special_case=True,
    reading=f"Each move adds a layer. f is the output, and scaled that at c times the weights. {ACTIVATION}",
)
lemma.step(
    "A layer of any width raises the degree by 1",
    "scaled == c*k*z",
    given="k > 0",
    form=Iterates(
        "z, scaled",
        start="0, 0",
        moves=AnyPoint("w, h", to="z + w*sigma(h), scaled + c*w*sigma(k*h)"),
        invariant="scaled == c*k*z",
    ),
    reading="Each move adds a unit of the layer before, whose input h the scaling has multiplied by k.",
)
lemma.evidence(
    "The derived degree and Euler's identity for three layers",
    derivation=derive.homogeneity(
        "w*max(v1*max(dot(u1, x), 0) + v2*max(dot(u2, x), 0), 0)", "u1, u2, v1, v2, w", vectors="u1, u2, x"
    ),
)
