"""For `b > 0` and `c > a2 > 0`, project `(0, 1/sqrt(b), 0)` on the set `a2*x^2 - c*y^2 + c*z^2 >= 1`. The
minimisers are said to be the four points B with `x == 0`, `abs(y) == 1/(2*sqrt(b))` and
`abs(z) == sqrt(1/(4*b) + 1/c)`. Each has `z^2 - y^2 == 1/c`.
"""

from verify import Have, Minimiser, derive

from ._paper import result

GIVEN = ["b > 0", "c > a2 > 0"]
lemma = result("Proposition B.3", given=GIVEN)
lemma.let({"F((x, y, z))": "x^2 + (y - 1/sqrt(b))^2 + z^2", "g((x, y, z))": "a2*x^2 - c*y^2 + c*z^2"})
lemma.let(w="(x, y, z)", other="(x1, y1, z1)", best="(0, 1/(2*sqrt(b)), sqrt(1/(4*b) + 1/c))")
lemma.let(in_B="x == 0 and abs(y) == 1/(2*sqrt(b)) and abs(z) == sqrt(1/(4*b) + 1/c)", alpha="1/sqrt(g(w))")
lemma.typo("Proof B.4 has alpha^2 times the point where it means alpha^2 times F.")
nearest = Minimiser("w", "F(w)", subject_to="g(w) >= 1", competitors="best")
SQUARE = ["c > 0", "F(w) == (1 - a2/c)*x^2 + 2*(y - 1/(2*sqrt(b)))^2 + (g(w) - 1)/c + 1/(2*b) + 1/c"]
as_good = lemma.step(
    "A feasible point that is as near as the best one lies in B, and has positive y",
    ["in_B", "y > 0"],
    given=["g(w) >= 1", "F(w) <= F(best)"],
    proof=[
        ["c > 0", "1 - a2/c > 0", "F(best) == 1/(2*b) + 1/c", "(g(w) - 1)/c >= 0", "(1 - a2/c)*x^2 >= 0"],
        "(1 - a2/c)*x^2 + 2*(y - 1/(2*sqrt(b)))^2 + (g(w) - 1)/c <= 0",
        ["(1 - a2/c)*x^2 <= 0", "(y - 1/(2*sqrt(b)))^2 <= 0", "g(w) == 1"],
        [
            Have("x == 0", "(1 - a2/c)*x^2 <= 0", "1 - a2/c > 0"),
            Have("y == 1/(2*sqrt(b))", "(y - 1/(2*sqrt(b)))^2 <= 0"),
            "y > 0",
            "abs(y) == 1/(2*sqrt(b))",
        ],
        ["y^2 == 1/(4*b)", "z^2 == 1/(4*b) + 1/c", "abs(z) == sqrt(1/(4*b) + 1/c)"],
    ],
).at(x="x")

lemma.statement("Every minimiser lies in B", "in_B", form=nearest, hints=as_good)
lemma.statement("Every point of B lies on the hyperbola", "z^2 - y^2 == 1/c", given="in_B")
both_signs = lemma.statement(
    "Every point of B is a minimiser",
    "F(w) <= F(other)",
    given=["in_B", "g(other) >= 1"],
    witness={"b": 1, "c": "4/3", "a2": 1, "w": (0, "-1/2", 1), "other": (0, "1/2", 1)},
    reading="The proposition calls B the set of minimisers, and not only a set that holds them.",
    erratum="The two points with negative y cost 2/b more than the others. Theorem 3.2 is not affected.",
    severity="harmless",
)
lemma.correction(
    "Every minimiser has positive y", ["in_B", "y > 0"], form=nearest, hints=as_good, repairs=both_signs
)
lemma.correction(
    "Both points of B with positive y are minimisers",
    ["g(best) == g(mirrored) == 1", "F(best) == F(mirrored) == 1/(2*b) + 1/c <= F(w)"],
    given="g(w) >= 1",
    let={"mirrored": "(0, 1/(2*sqrt(b)), -sqrt(1/(4*b) + 1/c))"},
    proof=[SQUARE, "1/(2*b) + 1/c <= F(w)"],
    derivation=derive.quadric([0, "1/sqrt(b)", 0], "a2*x^2 - c*y^2 + c*z^2 >= 1", "x, y, z", given=GIVEN),
    repairs=both_signs,
)

lemma.step("Proof B.4: scaling reaches the boundary", ["0 < alpha < 1", "g(alpha*w) == 1"], given="g(w) > 1")
scaling = lemma.step(
    "Proof B.4: scaling lowers F",
    "F(alpha*w) < F(w)",
    given="g(w) > 1",
    witness={"b": "1/100", "c": 1, "a2": "1/2", "w": (0, 3, 5)},
    erratum="F is not centred at the origin, so scaling can raise it. The proof can do without this step.",
    severity="harmless",
)
lemma.correction(
    "No point off the boundary is a minimiser",
    "F(w) > F(best)",
    given="g(w) > 1",
    proof=[SQUARE, "F(best) == 1/(2*b) + 1/c"],
    repairs=scaling,
)
lemma.step(
    "Proof B.4: eliminate z",
    "F(w) >= x^2 + (y - 1/sqrt(b))^2 + (1 + c*y^2 - a2*x^2)/c"
    " == (1 - a2/c)*x^2 + (y - 1/sqrt(b))^2 + y^2 + 1/c",
    given="g(w) >= 1",
)
lemma.step(
    "Proof B.4: minimise over y", "F(w) >= (1 - a2/c)*x^2 + 1/(2*b) + 1/c", given="g(w) >= 1", proof=SQUARE
)
lemma.step("Proof B.4: the bound is attained", ["g(best) == 1", "F(best) == 1/(2*b) + 1/c"])
