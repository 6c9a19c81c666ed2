"""With the coefficients of Theorem 3.2, every projection of a point `(0, y0, z0)` of the second task's set on
the first task's set, `a1*x^2 + b*y^2 - b*z^2 >= 1`, has `x == 0`.
"""

from verify import Minimiser, derive

from ._construction import ANY_START, EPSILON, EXAMPLE, define_sets
from ._paper import result

lemma = result("Proposition B.5", given=[EPSILON, "g2(start) >= 0"])
define_sets(lemma)
lemma.let(L="F(w) - lambda*g1(w)", y1="sqrt(z0^2 + 1/b)", r="sqrt(y^2 + a1/b*x^2)")
lemma.let(kkt="x*(1 - lambda*a1) == 0 and y*(1 - lambda*b) == y0 and z*(1 + lambda*b) == z0 and g1(w) == 0")
lemma.typo("Proof B.6 calls the point that is projected u.")
FAR = {"eps": EXAMPLE, "y0": 0, "z0": 10}

lemma.statement(
    "Every minimiser has x = 0",
    "x == 0",
    form=Minimiser(
        "w", "F(w)", subject_to="g1(w) >= 0", competitors={"y0 >= 0": "(0, r, z)", "y0 < 0": "(0, -r, z)"}
    ),
    reading="eps ranges over (0, 0.01), as in Theorem 3.2.",
)
lemma.step("Proof B.6: the point lies outside the first set", "g1(start) < 0")
lemma.step(
    "Proof B.6: the KKT branches",
    ["0 < a1 < b", "z0^2 > y0^2"],
    derivation=derive.kkt(
        "x^2 + (y - y0)^2 + (z - z0)^2",
        "a1*x^2 + b*y^2 - b*z^2 >= 1",
        "x, y, z",
        given=["0 < a1 < b", "z0^2 > y0^2"],
    ),
    reading="The derivation needs only these two facts. Its first two branches make up the paper's Branch I.",
)
lemma.step(
    "Proof B.6: stationarity",
    [
        "diff(L, x) == 2*x*(1 - lambda*a1)",
        "diff(L, y) == 2*(y*(1 - lambda*b) - y0)",
        "diff(L, z) == 2*(z*(1 + lambda*b) - z0)",
    ],
)
BRANCH_I = ["y == y0/(1 - lambda*b)", "z == z0/(1 + lambda*b)", "b*(y^2 - z^2) == 1"]
quotient = lemma.step(
    "Proof B.6: Branch I",
    BRANCH_I,
    given=["kkt", "lambda >= 0", "x == 0"],
    witness=FAR | {"w": (0, "sqrt(5175/199)", 5), "lambda": "200/199"},
    reading=ANY_START,
    erratum="If y0 = 0 then lambda = 1/b, and the formula for y divides by 0. The proof does not use it.",
    severity="harmless",
)
lemma.correction(
    "Branch I if y0 is not 0", BRANCH_I, given=["kkt", "lambda >= 0", "x == 0", "y0 != 0"], repairs=quotient
)
lemma.step(
    "Proof B.6: Branch II",
    ["y == y0/(1 - b/a1)", "z == z0/(1 + b/a1)", "x^2 == (1 - b*(y^2 - z^2))/a1"],
    given=["kkt", "lambda == 1/a1"],
)
lemma.step("Proof B.6: Branch II is far", "F(w) >= 1/a1 > 7.6", given=["kkt", "lambda == 1/a1"])
lemma.step(
    "Proof B.6: a point on the boundary, and its distance",
    ["g1((0, side(y0)*y1, z0)) == 0", "F((0, side(y0)*y1, z0)) == (y1 - abs(y0))^2"],
    reading="The sign of 0 is 1.",
)

reciprocals = lemma.step(
    "Proof B.6: 1/b against 1/c",
    "1/b <= 1/c + 2*eps",
    witness=FAR,
    erratum="The difference is 2 eps/(1 - eps^2), which exceeds 2 eps for every eps.",
    severity="harmless",
)
lemma.correction("The exact difference", "1/b == 1/c + 2*eps/(1 - eps^2)", repairs=reciprocals)
FIRST = "y1 - abs(y0) <= sqrt(y0^2 + 1/c + 1/b) - abs(y0)"
direction = lemma.step(
    "Proof B.6: the first inequality of the chain",
    FIRST,
    witness=FAR,
    reading=ANY_START,
    erratum="It needs an upper bound on z0^2, and membership of the second set gives a lower one. "
    "The iterates lie on its boundary, where both hold.",
    severity="harmless",
)
lemma.correction("It holds on the second set's boundary", FIRST, given="g2(start) == 0", repairs=direction)
lemma.step("Proof B.6: the second inequality", "sqrt(y0^2 + 1/c + 1/b) - abs(y0) <= sqrt(2/b)")
constant = lemma.step(
    "Proof B.6: the third inequality",
    "sqrt(2/b) <= sqrt(2.02)",
    witness=FAR | {"eps": "199/20000"},
    erratum="It fails for eps above 1/101.",
    severity="harmless",
)
lemma.correction(
    "Go from the first to 2.02", "sqrt(y0^2 + 1/c + 1/b) - abs(y0) < sqrt(2.02)", repairs=constant
)
near = lemma.step(
    "Proof B.6: that point is near",
    "(y1 - abs(y0))^2 <= 2.02",
    witness=FAR,
    reading=ANY_START,
    erratum="Deep inside the second set the distance is unbounded. The iterates lie on its boundary.",
    severity="harmless",
    same_as=direction,
)
lemma.correction(
    "It is near from the boundary", "(y1 - abs(y0))^2 <= 2.02", given="g2(start) == 0", repairs=near
)
