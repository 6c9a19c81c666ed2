"""For the exponential loss on samples of norm at most 1, a step with `eta*R <= 1` lowers the risk `R` by at
least `eta*(1 - eta*R/2)*norm(g)^2`, where `g` is the gradient.

The paper cites Ji and Telgarsky (2019) for this. The proof here is by induction on the samples: each one's
factor `exp(eta*dot(g, z))` lies below one line, and the line sums in closed form.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from verify import AnyPoint, Iterates, Lemma, compare
from verify.learning import families, risk, risk_gradient

from ._data import cite

lemma = Lemma("Equation 8", source=cite("equation 8"), given="eta > 0", vectors="g, G, z")
lemma.let(q="eta^2*norm(g)^2")

lemma.statement(
    "The decrease of the exponential risk",
    "G != g or eta*R > 1 or R_next - R <= -eta*(1 - eta*R/2)*norm(g)^2",
    form=Iterates(
        "R, G, R_next",
        start="0, 0*g, 0",
        moves=AnyPoint(
            "z, p, x", ["norm(z) <= 1", "p > 0", "x == eta*dot(g, z)"], to="R + p, G - p*z, R_next + p*exp(x)"
        ),
        invariant=["norm(G) <= R", "q > 1 or R_next <= R*(1 + q/2 + q^2/12) - eta*dot(g, G)*(1 + q/6)"],
    ),
    hints=[
        "x^2 > 1 or exp(x) <= 1 + x + x^2/2 + x^3/6 + x^4/12",
        "q > 1 or exp(x) <= 1 + q/2 + q^2/12 + x*(1 + q/6)",
    ],
    reading="Each move adds a sample z, whose share of the risk is p. R and G are the risk and its gradient, "
    "and R_next is the risk after a step against g. The claim is for g = G.",
)


@lemma.evidence("Steps of the largest allowed size")
def largest_steps(rng: np.random.Generator) -> Iterator[Any]:
    for data in [*families.separable(rng, 10), *families.mixed(rng, 10)]:
        problem, options = (data.X, data.y, "exp"), {"weights": data.weights, "digits": 40}
        w = rng.integers(-4, 5, data.rows.shape[1])
        R, g = risk(*problem, w, **options), risk_gradient(*problem, w, **options)
        yield compare(risk(*problem, w - g / R, **options) - R, "<=", -(g @ g) / (2 * R), at={"data": data})
