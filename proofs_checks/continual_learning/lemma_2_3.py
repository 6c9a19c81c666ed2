"""Let equicoercive functionals `G_n` have a Gamma-limit `G`, which may take the value infinity.

Then their least values tend to that of `G`, and every sequence of their minimisers has a subsequence that
converges to a minimiser of `G`.
"""

from verify import Constants, Lemma, Minimiser

from ._citation import cite

lemma = Lemma("Lemma 2.3", source=cite("Lemma 2.3"), integers="n")
lemma.let({"escaping(x)": "n + (x - n)^2", "wells(x)": "n*(x^2 - 1)^2 + (x - a)^2"})
lemma.typo("Part 1 writes G with the subscript λ, where n is meant.")

subsequence = lemma.statement(
    "Part 2: the minimisers have a convergent subsequence",
    "abs(x) <= B",
    given="diff(escaping(x), x) == 0",
    form=Constants("B, n", subject_to=["n >= 1", "n > B"], example="0, 1", counterexample={"x": "n"}),
    reading="If a subsequence converges, some B bounds the minimiser x for some n > B. Each G_n is convex.",
    assuming="these functionals are equicoercive with Γ-limit infinity, as the evidence proves",
    erratum="The statement allows a limit that is infinite everywhere, and then the minimisers can escape. "
    "This does no harm: wherever the paper uses the lemma, the limit is finite somewhere.",
)
lemma.evidence(
    "The escaping functionals have bounded level sets and tend to infinity uniformly",
    ["abs(x) <= C + sqrt(C)", "escaping(y) >= n"],
    given=["n >= 1", "escaping(x) <= C"],
)
lemma.correction(
    "With a limit that is finite somewhere, minimisers and least values converge",
    ["n*(x - 1)^2 <= (1 - a)^2", "(1 - a)^2*n/(n + 1) <= wells(x) <= (1 - a)^2"],
    given=["n >= 1", "1/2 <= a <= 1"],
    form=Minimiser("x", "wells(x)", competitors="1"),
    hints=["x >= 0", "wells(x) >= n*(x - 1)^2 + (x - a)^2"],
    reading="One nonconvex family. Its Γ-limit is (x - a)^2 at x = 1 and x = -1, and infinite elsewhere.",
    special_case=True,
    repairs=subsequence,
)
