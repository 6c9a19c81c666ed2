"""On separable data, the weakly regularised logistic fit of a linear model points ever closer to the
direction of largest margin, which is that of the hard-margin support vector machine.
"""

from verify import Have, Induction, Use

from ._limits import LINEAR_RUN, MARGIN, classification
from .equation_3 import largest
from .equation_4 import directions

lemma = classification("Equation 2", uses=["equation_3", "equation_4"])
lemma.typo("The last equality holds up to scale: for x = 2 and y = 1 its sides are 1 and 1/2.")

lemma.statement(
    "The direction tends to that of the support vector machine",
    "settled",
    given=[*LINEAR_RUN, "start == 0", "projects_at(1, bar[0], bar[1])", "bar[0] == 0"],
    let={"error(j)": "norm(unit(theta[1, j]) - unit(bar[1]))", "k": "1"},
    proof=[
        Have("forall(projects_at(t, bar[t - 1], bar[t]), t, 1, 1)", Induction("t")),
        Use(directions, k="1"),
    ],
    reading="u[1, i] is sample i times its label, and bar[1] the shortest vector with margin 1.",
)
lemma.statement(
    "No unit vector has a larger margin than that direction",
    "forall(f[i](unit(w)) >= gamma, i, 1, n)",
    given=[*MARGIN, "projects(p, w)"],
    proof=[Use(largest)],
    reading="This holds for every degree, and a linear model has r = 1.",
)
