"""Under the conditions of Theorem 4.2, let the path tend to a direction `u` that is orthogonal to S. For
every `alpha` between 0 and 1, any `x` whose risk is close enough to the infimum has at least the risk of
`along(x) + (1 + alpha)*norm(perp(x))*u`. Here `along(x)` and `perp(x)` are the parts of `x` in S and off S.

The proof here takes the path's own part in S where Proof C.2 takes the minimiser. So it needs no second
derivative, and holds for every positive `alpha`.
"""

from verify import At, Case, Fix, Have, Let, Obtain, Take, Use

from ._setting import PATH, PATH_LIMIT, RISK, SPLIT, SPLIT_READING, UNAFFECTED, result
from .lemma_3_3 import close
from .lemma_4_1 import below, bounded, separated
from .lemma_4_3 import margin
from .section_3 import falls, no_minimum

lemma = result(
    "Lemma 4.4", uses=["section_3", "lemma_3_3", "lemma_4_1", "lemma_4_3"], unaffected_by=UNAFFECTED
)
lemma.let(
    {
        "stretched": "along(x) + (1 + alpha)*norm(perp(x))*u",
        "total(x)": "sum(l(dot(x, z[i])), i, 1, n)",
        "within(c, M)": "forall(norm(along(x)) <= M, x, f(x) <= c)",
    }
)
GIVEN = [*RISK, *SPLIT, "k >= 1", *PATH, *PATH_LIMIT, "orthogonal_to_S(u)", "alpha > 0"]
TRIANGLE = "the triangle inequality for norms"

sublevel = lemma.statement(
    "A bound on the risk bounds the part in S",
    "exists(within(c, M), M, M > 0)",
    given=[*RISK, *SPLIT],
    proof=[Use(bounded), Obtain("C"), Take("C*abs(c) + 1"), Fix("x"), At("C", "x"), Use(below)],
    reading="Proofs C.1 and C.2 use this.",
)
exchange = lemma.step(
    "Equations 40 and 44",
    "f(stretched) + f(moved) <= f(x) + f(y)",
    given=[
        *[
            *RISK,
            "0 <= k <= n",
            "off_S",
            "orthogonal_to_S(u)",
            "margin_at_least(u, mu, k)",
            "mu > 0",
            "alpha > 0",
        ],
        *["norm(along(x)) <= M", "norm(along(y)) <= M", "norm(y - B*u) <= c"],
        *["B <= (1 + alpha)*norm(perp(x))", "c + M <= mu*((1 + alpha)*norm(perp(x)) - B)"],
    ],
    let={"moved": "along(y) + perp(x) + 2*M/mu*u", "on(x)": "dot(x, z[j])"},
    proof=[
        Have(
            "total(stretched) + total(moved) <= total(x) + total(y)",
            Fix("j"),
            Case(
                "j > k",
                [At("off_S", "x", "j"), At("off_S", "y", "j"), At("orthogonal_to_S(u)", "j")],
                ["on(stretched) == on(x)", "on(moved) == on(y)"],
            ),
            [At("margin_at_least(u, mu, k)", "j"), [Use(close, x=f"along({x})", B="0", c="M") for x in "xy"]],
            ["M >= 0", "2*M/mu*on(u) >= 2*M"],
            Have(
                "on(moved) >= on(x)",
                "2*M/mu*on(u) >= 2*M",
                [f"abs(on(along({x})) - 0*on(u)) <= M" for x in "xy"],
            ),
            [
                "((1 + alpha)*norm(perp(x)) - B)*on(u) >= c + M",
                Use(close, x="y"),
                "abs(on(along(x)) - 0*on(u)) <= M",
            ],
            "on(stretched) >= on(y)",
            [Use(falls, s="on(x)", r="on(moved)"), Use(falls, s="on(y)", r="on(stretched)")],
        ),
        [At("risk", point) for point in ("stretched", "moved", "x", "y")],
    ],
    reading="y is the point of the path at a radius B, and moved is the proof's w with a tilde.",
)
far_out = lemma.statement(
    "It is enough that the risk is bounded and the part off S is long",
    "exists(forall(f(stretched) <= f(x), x, f(x) <= c and norm(perp(x)) >= rho), rho, rho > 0)",
    given=GIVEN,
    let={"moved": "along(v(B)) + perp(x) + 2*M/mu*u", "room": "M + 2*M/mu", "length": "norm(perp(x))"},
    proof=[
        [Use(separated), Obtain("u_hat", "gamma"), Let("mu", "gamma^2/(8*k)"), "mu > 0"],
        Have("margin_at_least(u, mu, k)", Fix("j"), Use(margin)),
        [Use(sublevel), Obtain("M"), Let("theta", "alpha/(2 + alpha)"), "0 < theta < 1"],
        [At("path_tends_to(u)", "theta*mu"), Obtain("B_0")],
        [Take("B_0 + (2*room + M/mu)/theta"), Fix("x"), Let("B", "length + room")],
        "B >= B_0 and B > 0 and theta*length >= 2*room + M/mu",
        "theta*B + M/mu <= (1 + alpha)*length - B",
        [At("M", "x"), Use(TRIANGLE, u="along(x)", v="perp(x)"), At("least_in_ball", "B", "x")],
        [At("M", "v(B)"), At("B_0", "B"), Use(exchange, y="v(B)", c="theta*mu*B")],
        Have(
            "norm(moved) <= B",
            Have(
                "norm(perp(x) + 2*M/mu*u) <= length + 2*M/mu",
                Use("triangle inequality", u="perp(x)", v="u", a="1", b="2*M/mu"),
            ),
            Use(TRIANGLE, u="along(v(B))", v="perp(x) + 2*M/mu*u"),
            "B == length + room",
        ),
        At("least_in_ball", "B", "moved"),
    ],
    reading="This is what the proof of Theorem 4.2 needs.",
)
lemma.statement(
    "Near the infimum, the stretched point has no more risk",
    "exists(forall(f(stretched) <= f(x), x, near_the_infimum), xi, xi > 0)",
    given=GIVEN,
    let={"near_the_infimum": "forall(f(x) <= f(y) + xi, y)", "best": "v(rho + M)"},
    proof=[
        [Use(far_out, c="f(u) + 1"), Obtain("rho"), Use(sublevel, c="f(u) + 1"), Obtain("M")],
        [Use(separated), Obtain("u_hat", "gamma"), Use(no_minimum), At("unattained", "best"), Obtain("d")],
        [
            Let("xi", "min((f(best) - f(d))/2, 1)"),
            "0 < xi <= 1 and xi < f(best) - f(d)",
            Take("xi"),
            Fix("x"),
        ],
        [At("near_the_infimum", "u"), At("M", "x"), At("near_the_infimum", "d")],
        Case("norm(x) <= rho + M", At("least_in_ball", "rho + M", "x")),
        [Use(TRIANGLE, u="along(x)", v="perp(x)"), At("rho", "x")],
    ],
    reading=SPLIT_READING,
)
