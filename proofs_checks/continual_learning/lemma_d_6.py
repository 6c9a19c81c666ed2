"""Let a regression model be `beta`-smooth and positively homogeneous of degree `r`, with no label smaller in
size than `y_min > 0`.

For every `eps > 0`, each task's set is `(eps, delta)`-regular at a joint solution `star`, with
`delta = eps*r*y_min/(beta*norm(star))`.
"""

from verify import Constants, Have

from ._paper import result

lemma = result("Lemma D.6", uses=["definition_3_7", "proposition_c_8"])
lemma.let({"f(k, (u1, u2, v1, v2))": "u1^2 - v1^2 + k*(u2^2 - v2^2)", "fits(w)": "f(1, w) == 1 == f(2, w)"})
lemma.let({name: f"({name}1, {name}2, {name}3, {name}4)" for name in "xyz"})
lemma.typo("Equation 16 needs the size of the label. Proof D.7 takes the normal at Θ*, where x is meant.")

printed = lemma.statement(
    "A task with two samples is regular for some epsilon below 4/5, on some ball",
    "dot(z - x, y - x) <= eps*norm(z - x)*norm(y - x)",
    given=[
        "fits(x) and fits(y)",
        "norm(x - (1, 0, 0, 0)) <= delta and norm(y - (1, 0, 0, 0)) <= delta",
        "2*norm(z - x)^2 == (abs(z2) - abs(z4))^2",
    ],
    let={"s": "delta/6"},
    form=Constants(
        "eps, delta",
        subject_to=["0 < eps < 4/5", "delta > 0"],
        example="1/2, 1/4",
        counterexample={"x": "1, 3*s, 0, 3*s", "y": "1, 4*s, 0, -4*s", "z": "1, 4*s, 0, 2*s"},
    ),
    reading="The squared model, with the samples (1, 1) and (1, 2), labels 1 and the solution (1, 0, 0, 0). "
    "G is needed only near the solution, as for any degree above 1. Definition 3.7 has y - x; "
    "the opposite normal refutes the printed sign.",
    assuming="the last hypothesis makes x a projection of z, as the evidence proves",
    erratum="With two samples in a task, its set can be two sheets that cross at the solution, and then no "
    "radius works. The lemma holds for one sample a task, with a slightly smaller radius.",
    severity="grave",
)
lemma.evidence(
    "No point that fits both samples is nearer to z",
    "2*norm(z - y)^2 >= (abs(z2) - abs(z4))^2",
    given="fits(y)",
    proof=[
        "y2^2 == y4^2",
        Have("2*(z2 - y2)^2 + 2*(z4 - y4)^2 >= (abs(z2) - abs(z4))^2", "y2 == y4 or y2 == -y4"),
        "norm(z - y)^2 >= (z2 - y2)^2 + (z4 - y4)^2",
    ],
)
lemma.correction(
    "A task with one sample is regular if delta (|star| + delta) is at most epsilon r y_min / beta",
    "abs(dot(g, s)) <= eps*norm(g)*norm(s)",
    given=[
        "eps > 0 and beta > 0 and r > 0 and abs(label) >= y_min > 0",
        "beta*delta*(norm(star) + delta) <= eps*r*y_min",
        "norm(p) <= norm(star) + delta and norm(s) <= 2*delta",
        "abs(dot(g, s)) <= beta/2*norm(s)^2 and dot(g, p) == r*label",
    ],
    vectors="p, s, g, star",
    proof=[
        ["delta >= 0", "r*y_min <= norm(g)*norm(p)", "r*y_min <= norm(g)*(norm(star) + delta)"],
        ["beta*delta*r*y_min <= norm(g)*eps*r*y_min", "beta*delta <= eps*norm(g)"],
        ["beta*norm(s) <= 2*eps*norm(g)", "beta*norm(s)^2 <= 2*eps*norm(g)*norm(s)"],
    ],
    reading="The points p and p + s fit the sample and are within δ of the solution, and g is the gradient "
    "at p. The last two hypotheses are smoothness and Euler's identity.",
    assuming="every proximal normal is a multiple of the gradient (Proposition C.8)",
    repairs=printed,
)

TWO_GRADIENTS = ["r > 0", "y_min > 0", "dot(g1, star) >= r*y_min", "dot(g2, star) >= r*y_min"]
EQUATION_17 = "norm(m1*g1 + m2*g2)*norm(star) >= norm((m1, m2))*r*y_min"
dependent = lemma.step(
    "Equation 17: a combination of the gradients is long",
    EQUATION_17,
    given=TWO_GRADIENTS,
    vectors="g1, g2, star",
    witness={"r": 2, "y_min": 1, "m1": 1, "m2": -1, "g1": [2], "g2": [2], "star": [1]},
    erratum="The multipliers of equations can have either sign, and then the gradients can cancel.",
    severity="grave",
    same_as=printed,
)
lemma.correction(
    "Equation 17 holds for multipliers of one sign",
    EQUATION_17,
    given=[*TWO_GRADIENTS, "m1 >= 0", "m2 >= 0"],
    vectors="g1, g2, star",
    proof=["norm((m1, m2)) <= m1 + m2", "norm((m1, m2))*r*y_min <= dot(m1*g1 + m2*g2, star)"],
    repairs=dependent,
)
lemma.step(
    "Proof D.7: between two solutions, only the error of linearisation is left",
    "dot(m, linear) <= beta*norm(m)/2*s^2",
    given=["norm(change) == 0", "norm(change - linear) <= beta/2*s^2"],
    vectors="m, change, linear",
    reading="Change is h(y) - h(x), linear is its linearisation, m the multiplier and s = |y - x|. The last "
    "equals sign of the display is read as an inequality.",
)
