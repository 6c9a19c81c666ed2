"""The paper's standing notation and hypotheses, in the claim language."""

from typing import Any

from verify import Lemma

PAPER = "Gradient descent follows the regularization path for general losses"

NOTATION = {
    # A function f, its regularization path v, and gradient descent w.
    "convex_and_differentiable": "convex(f) and differentiable(f)",
    "unattained": "forall(exists(f(y) < f(x), y), x)",
    "nonnegative": "forall(f(x) >= 0, x)",
    "in_ball": "forall(norm(v(B)) <= B, B, B > 0)",
    "least_in_ball": "forall(forall(f(v(B)) <= f(x), x, norm(x) <= B), B, B > 0)",
    "descent": "forall(w[t + 1] == w[t] - eta*grad(f, w[t]), t, 0, oo)",
    "equation_5": "forall(f(w[t + 1]) - f(w[t]) <= -eta/2*norm(grad(f, w[t]))^2, t, 0, oo)",
    # Limits, by their definition. Both are written without a division, since an iterate may be 0.
    "descent_tends_to(u)": "forall(exists(forall(norm(w[t] - norm(w[t])*u) < eps*norm(w[t]), t, T, oo),"
    " T, 0, oo), eps, eps > 0)",
    "path_tends_to(u)": "forall(exists(forall(norm(v(B) - B*u) <= eps*B, B, B >= B_0), B_0, B_0 > 0),"
    " eps, eps > 0)",
    # The risk f of a loss l with the slope -p. z[i] is sample i times its label.
    "risk": "forall(f(x) == sum(l(dot(x, z[i])), i, 1, n)/n, x)",
    "exponential_risk": "forall(f(x) == sum(exp(-dot(x, z[i])), i, 1, n)/n, x)",
    "short_samples": "forall(norm(z[i]) <= 1, i, 1, n)",
    "slope": "forall(grad(l, s) == -p(s), s)",
    "strictly_decreasing": "forall(l(s) > l(r), (s, r), s < r)",
    "positive": "forall(l(s) > 0, s)",
    "vanishing": "forall(exists(l(s) < eps, s), eps, eps > 0)",
    "polynomial_tail(a, b)": "forall(exists(forall(abs(p(s)/(a*s^(-b)) - 1) <= eps, s, s >= r), r, r > 0),"
    " eps, eps > 0)",
    "margin_at_least(u, c, m)": "forall(dot(u, z[i]) >= c, i, 1, m)",
    # P(n), the data of Proposition 3.8, with e_1 and e_2 for the axes of the plane.
    "axes": "norm(e_1) == 1 and norm(e_2) == 1 and dot(e_1, e_2) == 0",
    "repeated": "forall(z[i] == 0.1*e_1 + 0.1*e_2, i, 1, n - 1)",
    # Samples 1 to k form D_c, and the others span S.
    "orthogonal_to_S(u)": "forall(dot(u, z[i]) == 0, i, k + 1, n)",
    "in_D_c": "forall(exists(dot(y, z[i]) > 0, y, margin_at_least(y, 0, n)), i, 1, k)",
    "in_D_s": "forall(orthogonal_to_S(y), y, margin_at_least(y, 0, n))",
    "R_s(x)": "sum(l(dot(x, z[i])), i, k + 1, n)/n",
    # perp(x) is the part of x that is orthogonal to S, and along(x) the part in S.
    "along(x)": "x - perp(x)",
    "off_S": "forall(orthogonal_to_S(perp(x)), x)",
    "on_S": "forall(forall(dot(along(x), y) == 0, y, orthogonal_to_S(y)), x)",
    # The loss has the second derivative bend.
    "curved": "forall(grad(p, s) == -bend(s), s) and continuous(bend) and forall(bend(s) > 0, s)",
}
PATH = ["in_ball", "least_in_ball"]
DESCENT = ["eta > 0", "descent", "equation_5"]
LOSS = ["convex(l)", "slope", "strictly_decreasing", "positive", "vanishing"]
RISK = ["n >= 1", "risk", "short_samples", *LOSS]
SEPARABLE = ["norm(u_hat) == 1", "gamma > 0", "margin_at_least(u_hat, gamma, n)"]
SEPARABLE_OFF_S = [
    "1 <= k <= n",
    "norm(u_hat) == 1",
    "orthogonal_to_S(u_hat)",
    "gamma > 0",
    "margin_at_least(u_hat, gamma, k)",
]
SPLIT = ["0 <= k <= n", "in_D_c", "in_D_s", "off_S", "on_S"]
LOPSIDED = ["n >= 2", "axes", "repeated", "z[n] == 0.6*e_1 - 0.8*e_2"]
PATH_LIMIT = ["norm(u) == 1", "path_tends_to(u)"]

LETTERS = (
    "f is the risk, z[i] is sample i times its label, p is minus the loss's slope, and v(B) is the path."
)
RISK_READING = f"{LETTERS} u_hat is a unit vector with a margin of at least gamma, such as the best one."
SPLIT_READING = f"{LETTERS} The samples are so ordered that the first k form D_c, and perp projects off S."
UNAFFECTED = {"lemma_4_1": "Its part 2 is used only for a nonempty D_c, where it is proved."}


def result(title: str, *, source: str = "", **options: Any) -> Lemma:
    """A result of this paper, with its notation."""
    return Lemma(
        title,
        source=f"{PAPER}, {source or title}",
        paper=PAPER,
        let=NOTATION,
        functions="bend, f, l, p, perp, v",
        vectors="d, e_1, e_2, perp, u, u_hat, v, v_bar, w, x, y, z",
        integers="i, j, k, m, n, t, T, N",
        **options,
    )
