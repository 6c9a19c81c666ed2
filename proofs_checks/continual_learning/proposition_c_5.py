"""Let the system `F(x) in D` be metrically regular at a feasible point, with modulus `mu`.

Near that point, the distance to the feasible set is at most `mu` times the distance from `F(x)` to `D`.
"""

from verify import Constants, Exists

from ._paper import result

lemma = result("Proposition C.5")
lemma.let({"F(t)": "t^2"}, distance="max(0, 1 - abs(x))", violation="max(0, 1 - F(x))")
lemma.typo("The denominator of μ lacks its norm.")

sharp = lemma.statement(
    "The bound holds with the modulus itself on some ball",
    "distance <= mu*violation",
    given=[
        "F(base) == 1",
        "diff(F(base), base) > 0",
        "mu == 1/diff(F(base), base)",
        "abs(x - base) <= delta",
    ],
    form=Constants(
        "delta",
        subject_to="delta > 0",
        example="1",
        counterexample={"base": "1", "mu": "1/2", "x": "1 - min(delta, 1)"},
    ),
    reading="F(x) = x^2 and D is the half-line from 1. A positive slope gives both regularity conditions.",
    erratum="The constant must be larger than the modulus, since curvature can break the bound on every "
    "ball.",
    severity="repairable",
)
lemma.correction(
    "In that example any larger constant works",
    "distance <= mu*violation",
    given="mu > 1/2",
    form=Exists("delta", "min(1, 2 - 1/mu)", every="x", where="abs(x - 1) <= delta"),
    special_case=True,
    repairs=sharp,
)
