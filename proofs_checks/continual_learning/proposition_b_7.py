"""With the coefficients of Theorem 3.2, every projection of a point `(0, y0, z0)` of the first task's set on
the second task's set, `a2*x^2 - c*y^2 + c*z^2 >= 1`, has `x == 0`.
"""

from verify import Minimiser

from ._construction import ANY_START, EPSILON, EXAMPLE, define_sets
from ._paper import result

lemma = result("Proposition B.7", given=[EPSILON, "g1(start) >= 0"])
define_sets(lemma)
lemma.let(L="F(w) - lambda*g2(w)", z1="sqrt(y0^2 + 1/c)", r="sqrt(z^2 + a2/c*x^2)")
lemma.let(kkt="x*(1 - lambda*a2) == 0 and y*(1 + lambda*c) == y0 and z*(1 - lambda*c) == z0 and g2(w) == 0")
lemma.typo(
    "The point is printed as one of the second set, its own projection. The proof takes it in the first."
)
FAR = {"eps": EXAMPLE, "y0": 10, "z0": 0}

lemma.statement(
    "Every minimiser has x = 0",
    "x == 0",
    form=Minimiser(
        "w", "F(w)", subject_to="g2(w) >= 0", competitors={"z0 >= 0": "(0, y, r)", "z0 < 0": "(0, y, -r)"}
    ),
    reading="The point lies in the first set, and eps ranges over (0, 0.01), as in Theorem 3.2.",
)
lemma.step("Proof B.8: the point lies outside the second set", ["y0^2 > z0^2", "g2(start) < 0"])
lemma.step(
    "Proof B.8: stationarity",
    [
        "diff(L, x) == 2*x*(1 - lambda*a2)",
        "diff(L, y) == 2*(y*(1 + lambda*c) - y0)",
        "diff(L, z) == 2*(z*(1 - lambda*c) - z0)",
    ],
)
BRANCH_I = ["y == y0/(1 + lambda*c)", "z == z0/(1 - lambda*c)", "c*(z^2 - y^2) == 1"]
quotient = lemma.step(
    "Proof B.8: Branch I",
    BRANCH_I,
    given=["kkt", "lambda >= 0", "x == 0"],
    witness=FAR | {"w": (0, 5, "sqrt(5225/201)"), "lambda": "200/201"},
    reading=ANY_START,
    erratum="If z0 = 0 then lambda = 1/c, and the formula for z divides by 0. The proof does not use it.",
    severity="harmless",
    same_as="proposition_b_5",
)
lemma.correction(
    "Branch I if z0 is not 0", BRANCH_I, given=["kkt", "lambda >= 0", "x == 0", "z0 != 0"], repairs=quotient
)
lemma.step(
    "Proof B.8: Branch II",
    ["y == y0/(1 + c/a2)", "z == z0/(1 - c/a2)", "x^2 == (1 - c*(z^2 - y^2))/a2"],
    given=["kkt", "lambda == 1/a2"],
)
lemma.step("Proof B.8: Branch II is far", "F(w) >= 1/a2 > 9", given=["kkt", "lambda == 1/a2"])
lemma.step(
    "Proof B.8: a point on the boundary, and its distance",
    ["g2((0, y0, side(z0)*z1)) == 0", "F((0, y0, side(z0)*z1)) == (z1 - abs(z0))^2"],
    reading="The sign of 0 is 1.",
)
NEAR = ["z1 - abs(z0) <= sqrt(1/b + 1/c)", "(z1 - abs(z0))^2 <= 2.02"]
near = lemma.step(
    "Proof B.8: that point is near",
    NEAR,
    witness=FAR,
    reading=ANY_START,
    erratum="Membership of the first set bounds y0^2 from below, so the distance is unbounded. "
    "The iterates lie on the set's boundary.",
    severity="harmless",
    same_as="proposition_b_5::proof-b-6-the-first-inequality-of-the",
)
lemma.correction(
    "It is near from the boundary",
    NEAR,
    given="g1(start) == 0",
    proof=[
        ["b > 0 and c > 0", "1/b + 1/c <= 2.02", "z1^2 == z0^2 + 1/b + 1/c"],
        ["z1 >= abs(z0)", "z1 <= abs(z0) + sqrt(1/b + 1/c)", "(z1 - abs(z0))^2 <= 1/b + 1/c"],
    ],
    repairs=near,
)
lemma.step("Proof B.8: the constant", "sqrt(1/b + 1/c) <= sqrt(2.02)")
