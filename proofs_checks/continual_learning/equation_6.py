"""A fully connected network of `L` layers, with no biases and an activation that is positively homogeneous
of degree 1, is positively homogeneous of degree `L` in its weights.
"""

from verify import At, Fix, Have, Induction

from ._paper import result

lemma = result("Equation 6", functions="sigma", integers="i, j, l, n, L")
lemma.typo("The right side has a dot for the input x.")
lemma.let(
    {
        "activation": "forall(sigma(s*z) == s*sigma(z), (s, z), s > 0)",
        "first": "forall(h[1, i] == sum(W[1, i, j]*x[j], j, 1, n[0])"
        " and g[1, i] == sum(c*W[1, i, j]*x[j], j, 1, n[0]), i)",
        "unit(l, i)": "sum(W[l + 1, i, j]*sigma(h[l, j]), j, 1, n[l])",
        "scaled_unit(l, i)": "sum(c*W[l + 1, i, j]*sigma(g[l, j]), j, 1, n[l])",
        "later": "forall(forall(h[l + 1, i] == unit(l, i) and g[l + 1, i] == scaled_unit(l, i), i),"
        " l, 1, L - 1)",
        "scales(l)": "forall(g[l, i] == c^l*h[l, i], i)",
    }
)

lemma.statement(
    "Every depth and every width",
    "forall(scales(l), l, 1, L)",
    given=["c > 0", "activation", "first", "later"],
    proof=[
        Have("scales(1)", Fix("i"), At("first", "i")),
        [Induction("l"), Fix("i"), At("later", "l", "i")],
        Have(
            "scaled_unit(l, i) == c*c^l*unit(l, i)",
            [Fix("j"), At("scales(l)", "j"), At("activation", "c^l", "h[l, j]")],
        ),
    ],
    reading="h[l, i] is the input of unit i in layer l, and g[l, i] the same with c times the weights. "
    "The output is layer L.",
)
