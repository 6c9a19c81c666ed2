"""Let a `beta`-smooth system `F(x) in D` with convex `D` be metrically regular at a point `base`, and satisfy
the Mangasarian-Fromovitz condition there with margin `gamma`.

Then for every `eps > 0` its feasible set is `(eps, eps*r/(beta*norm(base)))`-regular at `base`.
"""

from verify import Constants

from ._paper import result

lemma = result("Lemma C.9", uses=["definition_3_7", "proposition_c_8"])
lemma.function("phi", smooth="beta")
lemma.let({"F1(t)": "t - 1", "F2(t)": "beta/2*(t - 2)*(t - 3)", "feasible(t)": "F1(t) >= 0 and F2(t) >= 0"})

radius = lemma.statement(
    "The set is regular with the printed radius",
    "(z - x)*(y - x) <= eps*abs(z - x)*abs(y - x)",
    given=[
        "beta > 0 and eps > 0",
        "F1(base) == 0 and F2(base) > 0 and diff(F1(base), base)*base > 0",
        "feasible(x) and feasible(y)",
        "max(abs(x - base), abs(y - base)) <= eps*r/(beta*abs(base))",
        "abs(z - x) == min(max(1 - z, 0, z - 2), max(3 - z, 0))",
    ],
    form=Constants(
        "r",
        subject_to="r > 0",
        example="1",
        counterexample={"base": "1", "beta": "r/4", "eps": "1/2", "x": "2", "y": "3", "z": "9/4"},
    ),
    reading="The lemma does not define r. Proof C.10 has γ in its place, and here every r > 0 is allowed. "
    "D is the orthant, so the set is [1, 2] with the half-line from 3, and the last hypothesis says that x "
    "is a projection of z.",
    erratum="The radius is too large, since other constraints can be active away from the base point. Some "
    "radius works, which is all that Lemma C.16 needs.",
    severity="repairable",
)
lemma.correction(
    "A smaller radius works, if no other constraint is active within it",
    "dot(-g, s) <= eps*norm(g)*norm(s)",
    given=[
        "eps > 0 and beta > 0 and beta*delta*(1 + eps) <= eps*gamma",
        "norm(d) == 1 and dot(g0, d) >= gamma",
        "norm(s) <= 2*delta and norm(g - g0) <= beta*delta and 0 <= dot(g, s) + beta/2*norm(s)^2",
    ],
    vectors="g, g0, d, s",
    proof=[
        ["dot(g, d) <= norm(g)", "dot(g - g0, d) >= -norm(g - g0)", "gamma <= norm(g) + beta*delta"],
        [
            "beta*delta <= eps*norm(g)",
            "beta*norm(s) <= 2*eps*norm(g)",
            "beta*norm(s)^2 <= 2*eps*norm(g)*norm(s)",
        ],
    ],
    reading="D is the orthant and s = y - x. A weighted mean of the constraints active at x has gradient g "
    "there and g0 at the base point. The bounds on g follow from smoothness, as x and y are feasible "
    "and within δ.",
    assuming="every proximal normal is a multiple of such a -g (Proposition C.8)",
    repairs=radius,
)

lemma.step(
    "Proof C.10: the linearisation errs by at most beta/2 times the squared distance",
    "abs(phi(y) - phi(x) - dot(grad(phi, x), y - x)) <= beta/2*norm(y - x)^2",
    vectors="x, y",
)
lemma.step(
    "Proof C.10: the normal's inner product is at most the multiplier times that error",
    "dot(m, linear) <= beta*norm(m)/2*s^2",
    given=["dot(m, change) <= 0", "norm(change - linear) <= beta/2*s^2"],
    vectors="m, change, linear",
    reading="Change is F(y) - F(x), linear is its linearisation, m the multiplier and s = |y - x|.",
)
lemma.step(
    "Proof C.10: the margin bounds the multiplier of a normal v, for two constraints",
    "norm((m1, m2)) <= norm(v)*norm(u)/gamma",
    given=["m1 <= 0", "m2 <= 0", "gamma > 0", "dot(g1, u) >= gamma", "dot(g2, u) >= gamma"],
    let={"v": "m1*g1 + m2*g2"},
    vectors="u, g1, g2",
    hints=["gamma*(-m1 - m2) <= -dot(v, u) <= norm(v)*norm(u)", "norm((m1, m2)) <= -m1 - m2"],
    special_case=True,
)
lemma.step(
    "Proof C.10: the two bounds combine",
    "dot(v, s) <= norm(v)*norm(u)/gamma*(beta/2*norm(s)^2)",
    given=["beta > 0", "gamma > 0", "dot(v, s) <= beta*size/2*norm(s)^2", "size <= norm(v)*norm(u)/gamma"],
    vectors="v, u, s",
    reading="Size is the multiplier's norm, and s = y - x.",
)
lemma.step(
    "Proof C.10: the choice of delta",
    "kappa*beta/2*norm(v)*norm(y - x)^2 <= eps*norm(v)*norm(y - x)",
    given=["kappa > 0", "beta > 0", "norm(x - base) <= delta", "norm(y - base) <= delta <= eps/(kappa*beta)"],
    vectors="v, x, y, base",
    hints=["norm(y - x) <= 2*delta"],
)
