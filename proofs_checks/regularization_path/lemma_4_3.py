"""Under the conditions of Theorem 4.2, let D_c have `k >= 1` samples, and let the path tend to a direction
`u` that is orthogonal to S. Its margin on D_c is at least `gamma^2/(8*k)`, which is positive. As in Proof
C.1, `gamma` is the best margin on D_c of a unit vector `u_hat` orthogonal to S.

The proof of Lemma 3.3 gives this with 2 in place of 8, and needs no second derivative.
"""

from verify import Use

from ._setting import PATH, PATH_LIMIT, RISK, SEPARABLE_OFF_S, SPLIT, SPLIT_READING, UNAFFECTED, result
from .lemma_3_3 import beside
from .lemma_4_1 import separated

lemma = result("Lemma 4.3", uses=["lemma_3_3", "lemma_4_1"], unaffected_by=UNAFFECTED)
lemma.typo("The last integral of Proof C.1 has the loss in place of its derivative.")

margin = lemma.statement(
    "The margin of the limit on D_c",
    "dot(u, z[j]) >= gamma^2/(8*k) > 0",
    given=[*RISK, *SEPARABLE_OFF_S, *PATH, *PATH_LIMIT, "orthogonal_to_S(u)", "1 <= j <= k"],
    proof=[Use(beside)],
    reading=f"{SPLIT_READING} u_hat is any unit vector orthogonal to S with the margin gamma > 0 on D_c. "
    "The correction below shows that there is one.",
)
early = lemma.step(
    "The bound is positive with the maximum margin of Section 3",
    "gamma^2/8 > 0",
    given=["a^2 + b^2 == 1", "gamma == min(a, -a, b)", "gamma >= 0"],
    witness={"a": 0, "b": 1, "gamma": 0},
    erratum="The maximum margin is redefined only inside Proof C.1. With the definition that stands where "
    "the lemma is stated, the bound can be 0.",
    kind="typo",
    severity="harmless",
    reading="The samples are (1, 0), (-1, 0) and (0, 1); the last forms D_c. No direction has a positive "
    "margin on both of the first two, so a direction (a, b) with a nonnegative margin attains the maximum.",
)
lemma.correction(
    "The maximum margin of Proof C.1 is positive",
    separated.show,
    given=["k >= 1", *SPLIT[:3]],
    proof=[Use(separated)],
    repairs=early,
)
