"""If inequality constraints satisfy the Mangasarian-Fromovitz condition with a margin `gamma > 0` along some
direction `d`, they are metrically regular: no nonzero normal multiplier combines their gradients to 0.
"""

from verify import AnyPoint, Iterates

from ._paper import result

lemma = result("Lemma C.3", given="gamma > 0", vectors="d, g")
lemma.typo("Definition C.2 puts the normal cone in the space of x; it lies in that of the constraint values.")

lemma.statement(
    "A combination of the gradients vanishes only if all multipliers do",
    "along != 0 or size == 0",
    form=Iterates(
        "along, size",
        start="0, 0",
        moves=AnyPoint(
            "h, m, slope",
            ["h >= 0", "m <= 0", "m*h == 0", "h > 0 or slope >= gamma"],
            to="along + m*slope, size + abs(m)",
        ),
        invariant=["size >= 0", "along <= -gamma*size"],
    ),
    reading="Each move adds a constraint with its value h, its multiplier m and its slope along d, so any "
    "number is covered. Along is the inner product of d with the combination, and size the sum of |m|.",
)
lemma.step(
    "Proof C.4: each term is at most gamma times its multiplier",
    "m*dot(g, d) <= gamma*m <= 0",
    given=["h >= 0", "m <= 0", "m*h == 0", "h > 0 or dot(g, d) >= gamma"],
    reading="The condition covers only active constraints. The others have multiplier 0, which goes unsaid.",
)
