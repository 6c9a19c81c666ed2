"""Let equicoercive functionals `G[j]` have a Gamma-limit `H`, which may take the value infinity.

Then their least values tend to that of `H`, and every sequence of their minimisers has a subsequence that
converges to a minimiser of `H`.
"""

from verify import At, Case, Constants, Fix, Have, Obtain, Take, Use

from ._limits import NAMES, NOTATION
from ._paper import result

lemma = result("Lemma 2.3", let=NOTATION, functions="G, H, gap", **NAMES)
lemma.let({"cost(j, z)": "G[j](z)", "limit_cost(w)": "H(w)", "late(j)": "nu[j]"})
lemma.let({"anchor(j)": "a[j]", "point(j)": "x[j]"})
lemma.let(
    converging="forall(exists(late(j) < d, j), d, d > 0)",
    lower="forall(exists(forall(cost(j, z) > K, (j, z), late(j) < d and norm(z - w) < d), d, d > 0), (w, K),"
    " gap(w) > 0 or K < limit_cost(w))",
    upper="forall(exists(forall(exists(norm(z - w) < eps and cost(j, z) < limit_cost(w) + eps, z), j,"
    " late(j) < d), d, d > 0), (w, eps), gap(w) <= 0 and eps > 0)",
    coercive="forall(exists(forall(norm(z) <= B, (j, z), late(j) < 1 and cost(j, z) <= K), B), K)",
    below="forall(exists(forall(G[j](x[j]) < H(v) + eps, j, nu[j] < d), d, d > 0), (v, eps),"
    " gap(v) <= 0 and eps > 0)",
    almost="forall(gap(w) <= 0 and H(w) <= H(v) + eps, (v, eps), gap(v) <= 0 and eps > 0)",
    above="exists(forall(G[j](x[j]) > H(w0) - eps, j, nu[j] < d), d, d > 0)",
)
lemma.typo("Part 1 writes G with the subscript λ, where n is meant.")

printed = lemma.statement(
    "Part 2: the minimisers have a convergent subsequence",
    "abs(s) <= B",
    given="diff(n + (s - n)^2, s) == 0",
    form=Constants("B, n", subject_to=["n >= 1", "n > B"], example="0, 1", counterexample={"s": "n"}),
    reading="The functionals `n + (s - n)^2` are convex and equicoercive, and tend to infinity uniformly. "
    "If a subsequence converges, some B bounds the minimiser s for some n > B.",
    erratum="The limit may be infinite everywhere, and then the minimisers can escape. "
    "Wherever the paper uses the lemma, the limit is finite somewhere.",
    severity="harmless",
)
lemma.evidence(
    "The escaping functionals have bounded level sets",
    "abs(s) <= K + sqrt(K)",
    given=["n >= 1", "n + (s - n)^2 <= K"],
    proof=["K >= n", "K > 0", "abs(s - n) <= sqrt(K)"],
)

GIVEN = ["converging", "lower", "upper", "coercive", "minimal", "gap(w0) <= 0"]
READING = (
    "The G[j] are finite and have minimisers x[j]. The limit is H where gap ≤ 0, and infinite elsewhere. "
    "Γ-convergence is written with neighbourhoods, and j → ∞ as nu[j] → 0."
)
BELOW = Have(
    "below",
    [Fix("v", "eta"), At("upper", "v", "eta"), Obtain("d"), Take("d")],
    [Fix("j"), At("d", "j"), Obtain("z"), At("minimal", "j", "z")],
)
minimisers = lemma.correction(
    "Part 2 holds if the limit is finite somewhere",
    "exists(gap(w) <= 0 and forall(H(w) <= H(v), v, gap(v) <= 0) and limit_point, w)",
    given=GIVEN,
    proof=[
        [BELOW, At("below", "w0", "1"), Obtain("d0"), At("coercive", "H(w0) + 1"), Obtain("B")],
        Have(
            "forall(exists(nu[j] < d and norm(x[j]) <= B, j), d, d > 0)",
            [Fix("d"), At("converging", "min(d, min(d0, 1))"), Obtain("j")],
            [At("d0", "j"), At("B", "j", "x[j]"), Take("j")],
        ),
        [Use("Bolzano-Weierstrass", s="fun(nu[j], j)"), Obtain("w")],
        Have(
            "almost",
            Fix("v", "eps"),
            Case(
                "gap(w) > 0 or H(v) + eps < H(w)",
                [At("lower", "w", "H(v) + eps"), Obtain("d1"), At("below", "v", "eps"), Obtain("d2")],
                [At("w", "min(d1, d2)"), Obtain("j"), At("d1", "j", "x[j]"), At("d2", "j")],
            ),
        ),
        Have(
            "forall(H(w) <= H(v), v, gap(v) <= 0)",
            [Fix("v"), Case("H(v) < H(w)", At("almost", "v", "(H(w) - H(v))/2"))],
        ),
        [At("almost", "w0", "1"), Take("w")],
    ],
    reading=READING,
    repairs=printed,
)
lemma.statement(
    "Part 1: the least values tend to that of the limit",
    "exists(forall(abs(G[j](x[j]) - H(w0)) < eps, j, nu[j] < d), d, d > 0)",
    given=[*GIVEN, "forall(H(w0) <= H(v), v, gap(v) <= 0)", "eps > 0"],
    let={"low(j)": "max(nu[j], G[j](x[j]) - H(w0) + eps)"},
    proof=[
        [BELOW, At("below", "w0", "eps"), Obtain("d0"), At("coercive", "H(w0)"), Obtain("B")],
        Case("above", Obtain("d1"), Take("min(d0, d1)"), Fix("j"), At("d0", "j"), At("d1", "j")),
        Have(
            "forall(exists(low(j) < d and norm(x[j]) <= B, j), d, d > 0)",
            [Fix("d"), At("not above", "min(d, 1)"), Obtain("j"), At("B", "j", "x[j]"), Take("j")],
        ),
        [Use("Bolzano-Weierstrass", s="fun(low(j), j)"), Obtain("w")],
        Have(
            "gap(w) > 0 or H(w0) <= H(w)",
            Case("gap(w) <= 0", At("forall(H(w0) <= H(v), v, gap(v) <= 0)", "w")),
        ),
        [At("lower", "w", "H(w0) - eps/2"), Obtain("d2")],
        [At("w", "min(d2, eps/2)"), Obtain("j"), At("d2", "j", "x[j]"), "1 < 0"],
    ],
    reading=f"{READING} The limit is finite at its minimiser w0.",
    special_case=True,
)

shifted = lemma.step(
    "The squared distance is continuous",
    "abs(norm(z - u)^2 - norm(w - p)^2) <= 4*d*(1 + norm(w - p))",
    given=["norm(z - w) <= d", "norm(u - p) <= d", "d <= 1"],
    proof=[
        "norm(z - u - (w - p)) <= norm(z - w) + norm(u - p)",
        ["norm(z - u - (w - p)) <= 2*d", "-2*d <= norm(z - u) - norm(w - p) <= 2*d", "d >= 0"],
        "norm(z - u)^2 - norm(w - p)^2 <= 2*d*(norm(z - u) + norm(w - p))",
        "norm(w - p)^2 - norm(z - u)^2 <= 2*d*(norm(z - u) + norm(w - p))",
        "2*d*(norm(z - u) + norm(w - p)) <= 4*d*(1 + norm(w - p))",
    ],
)
penalised = lemma.correction(
    "So penalised steps from points that tend to p have a limit point that is a projection of p",
    "exists(projects(p, w) and limit_point, w)",
    given=["anchored", "minimal", "nonnegative", "diverges", "vanishes", "gap(w0) <= 0"],
    let={
        "limit_cost(w)": "norm(w - p)^2",
        "late(j)": "max(nu[j], norm(a[j] - p))",
        "radius(eps)": "min(1, eps/(8*(1 + norm(w - p))))",
    },
    proof=[
        Have("converging", Fix("d"), At("anchored", "d"), Obtain("j"), Take("j")),
        Have(
            "lower",
            Fix("w", "K"),
            Case(
                "gap(w) > 0",
                [At("diverges", "w", "K"), Obtain("d"), Take("d"), Fix("j", "z"), At("d", "j", "z")],
            ),
            [Take("radius(limit_cost(w) - K)"), Fix("j", "z"), At("nonnegative", "j", "z")],
            Use(shifted, u="a[j]", d="radius(limit_cost(w) - K)"),
            ["4*radius(limit_cost(w) - K)*(1 + norm(w - p)) < limit_cost(w) - K", "norm(z - a[j])^2 > K"],
        ),
        Have(
            "upper",
            [Fix("w", "eps"), At("vanishes", "w", "eps/2"), Obtain("d"), Take("min(d, radius(eps))")],
            [Fix("j"), At("d", "j"), Use(shifted, z="w", u="a[j]", d="radius(eps)"), Take("w")],
        ),
        Have(
            "coercive",
            [Fix("K"), Take("norm(p) + 2 + abs(K)"), Fix("j", "z"), At("nonnegative", "j", "z")],
            ["(norm(z - a[j]) - 1)^2 >= 0", "norm(z - a[j]) <= 1 + abs(K)"],
            ["norm(a[j]) <= norm(a[j] - p) + norm(p)", "norm(z) <= norm(z - a[j]) + norm(a[j])"],
        ),
        Use(minimisers, H="limit_cost", nu="fun(late(j), j)"),
        [Obtain("w"), Have("limit_point", Fix("d"), At("w", "d"), Obtain("j"), Take("j")), Take("w")],
    ],
    reading="This is the case that Proofs A.1 and D.1 use.",
    repairs=printed,
)
