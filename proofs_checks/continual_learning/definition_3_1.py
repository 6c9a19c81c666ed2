"""The squared linear model, whose output is the sum over the features of `(u^2 - v^2)*x`, is linear in the
data and positively homogeneous of degree 2 in its parameters.
"""

from verify import AnyPoint, Iterates, derive

from ._paper import result

lemma = result("Definition 3.1")
lemma.let({"term(x, u, v)": "(u^2 - v^2)*x"})

lemma.statement(
    "The degree is 2, for any number of features",
    "scaled == c^2*f",
    given="c > 0",
    form=Iterates(
        "f, scaled",
        start="0, 0",
        moves=AnyPoint("x, u, v", to="f + term(x, u, v), scaled + term(x, c*u, c*v)"),
        invariant="scaled == c^2*f",
    ),
    reading="Each move adds a feature. f is the output, and scaled the output at c times the parameters.",
)
lemma.step("Each term is linear in the data", "term(s*x + t*y, u, v) == s*term(x, u, v) + t*term(y, u, v)")
lemma.evidence(
    "The derived degree and Euler's identity for two features",
    derivation=derive.homogeneity("(u1^2 - v1^2)*x1 + (u2^2 - v2^2)*x2", "u1, u2, v1, v2"),
)
