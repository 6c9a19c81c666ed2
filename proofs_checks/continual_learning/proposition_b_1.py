"""For `b > a1 > 0`, the points nearest to the origin with `a1*x^2 + b*y^2 >= 1` have `x == 0` and
`abs(y) == 1/sqrt(b)`, so their squared distance is `1/b`.
"""

from verify import Minimiser

from ._paper import result

lemma = result("Proposition B.1", given="b > a1 > 0")
lemma.let(r="a1*x^2 + b*y^2", alpha="1/sqrt(r)")

lemma.statement(
    "Every minimiser lies on the y axis",
    ["x == 0", "abs(y) == 1/sqrt(b)", "x^2 + y^2 == 1/b"],
    form=Minimiser("x, y", "x^2 + y^2", subject_to="r >= 1", competitors="(0, 1/sqrt(b))"),
)
lemma.step(
    "Proof B.2: scaling reaches the boundary",
    ["0 < alpha < 1", "a1*(alpha*x)^2 + b*(alpha*y)^2 == alpha^2*r == 1"],
    given="r > 1",
)
lemma.step(
    "Proof B.2: scaling lowers the objective",
    "(alpha*x)^2 + (alpha*y)^2 == alpha^2*(x^2 + y^2) < x^2 + y^2",
    given="r > 1",
)
lemma.step("Proof B.2: the boundary", ["y^2 == (1 - a1*x^2)/b", "0 <= x^2 <= 1/a1"], given="r == 1")
lemma.step(
    "Proof B.2: the objective on the boundary",
    ["x^2 + y^2 == x^2 + (1 - a1*x^2)/b == 1/b + x^2*(1 - a1/b)", "1 - a1/b > 0"],
    given="r == 1",
)
