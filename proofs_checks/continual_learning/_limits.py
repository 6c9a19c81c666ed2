"""The limit of weak regularisation: its notation, and the induction that Theorems 2.1 and 4.1 share."""

from typing import Any

from verify import At, Case, Fix, Have, Induction, Lemma, Obtain, Take, Use

from ._paper import result

NAMES = {"integers": "i, j, k, m, n, t", "vectors": "a, bar, p, start, theta, u, unit, v, w, w0, x, z"}
NOTATION = {
    # Along the indices j at which nu[j] falls to 0.
    "nu_vanishes": "forall(exists(nu[j] < d, j), d, d > 0)",
    "lambda_below_nu": "forall(0 < lam[j] < 1 and lam[j] <= nu[j], j)",
    # A cost is the squared distance to an anchor and a penalty. That tends to 0 on the set where gap <= 0,
    # and to infinity near every other point.
    "minimal": "forall(cost(j, point(j)) <= cost(j, z), (j, z))",
    "anchored": "forall(exists(nu[j] < d and norm(anchor(j) - p) < d, j), d, d > 0)",
    "nonnegative": "forall(cost(j, z) >= norm(z - anchor(j))^2, (j, z))",
    "diverges": "forall(exists(forall(cost(j, z) > K, (j, z), nu[j] < d and norm(z - w) < d), d, d > 0),"
    " (w, K), gap(w) > 0)",
    "vanishes": "forall(exists(forall(cost(j, w) < norm(w - anchor(j))^2 + eps, j, nu[j] < d), d, d > 0),"
    " (w, eps), gap(w) <= 0 and eps > 0)",
    "limit_point": "forall(exists(nu[j] < d and norm(point(j) - w) < d, j), d, d > 0)",
    "projects(p, w)": "gap(w) <= 0 and forall(norm(w - p)^2 <= norm(v - p)^2, v, gap(v) <= 0)",
    "continuous_task": "forall(continuous(f[i]), i, 1, n)",
    "risk(z)": "total(z)/n",
    "least": "forall(risk(x[j]) + lam[j]*norm(x[j] - a[j])^2 <= risk(z) + lam[j]*norm(z - a[j])^2, (j, z))",
    # The tasks in the order in which they are seen.
    "projects_at(t, p, w)": "gap_at(t, w) <= 0"
    " and forall(norm(w - p)^2 <= norm(v - p)^2, v, gap_at(t, v) <= 0)",
    "feasible": "forall(n[t] >= 1 and exists(gap_at(t, w) <= 0, w), t, 1, k)",
    "continuous_model": "forall(forall(continuous(f[t, i]), i, 1, n[t]), t, 1, k)",
    "algorithm_1": "forall(forall(objective_at(t, j, theta[t, j]) <= objective_at(t, j, z), (j, z)),"
    " t, 1, k)",
    "objective_at(t, j, z)": "risk_at(t, z) + lam[j]*norm(z - theta[t - 1, j])^2",
    "algorithm_2": "forall(forall(off[t](w) == 0, (p, w), off[t - 1](p) == 0 and projects_at(t, p, w)),"
    " t, 1, k)",
    "followed(t)": "exists(off[t](w) == 0 and approached(t, w), w)",
    "approached(t, w)": "forall(exists(nu[j] < d and near(t, j, w, d), j), d, d > 0)",
}
ONE_ITERATION = ["n >= 1", "continuous_task", "gap(w0) <= 0", "lambda_below_nu", "least", "anchored"]
RUN = ["nu_vanishes", "lambda_below_nu", "feasible", "continuous_model", "algorithm_1", "algorithm_2"]
FINITE_LIMIT = {"lemma_2_3": "The limit is finite on the task's feasible set, which is not empty."}
SUBSEQUENCE = (
    "The model is continuous. Any nu[j] ≥ lam[j] with infimum 0 selects the subsequence; nu = lam is the "
    "printed case. Where projections tie, the previous one is the limit along the same subsequence."
)
ITERATES = (
    "f[t, i] belongs to sample i of the task seen at iteration t. off[t] is any function that vanishes at "
    "every t-th iterate that Algorithm 2 can reach, so the limit is one of those."
)


CLASSIFICATION = {
    "total(z)": "sum(log(1 + exp(-f[i](z))), i, 1, n)",
    "gap(w)": "max_over(1 - f[i](w), i, 1, n)",
    "margins": "forall(1 - f[k](w) <= gap(w), k, 1, n)",
    "homogeneous": "forall(forall(f[i](s*z) == s^r*f[i](z), (s, z), s > 0), i, 1, n)",
    "risk_at(t, z)": "sum(log(1 + exp(-f[t, i](z))), i, 1, n[t])/n[t]",
    "gap_at(t, w)": "max_over(1 - f[t, i](w), i, 1, n[t])",
    "homogeneous_model": "forall(forall(forall(f[t, i](s*z) == s^r*f[t, i](z), (s, z), s > 0), i, 1, n[t]),"
    " t, 1, k)",
    "linear": "forall(f[t, i](z) == dot(u[t, i], z), (t, i, z))",
    # So c[j] is log(1/lam[j])^(1/r), and unit(v) is v/|v| wherever that is defined.
    "scale": "forall(c[j] > 0 and lam[j] == exp(-c[j]^r), j)",
    "directions": "forall(norm(v)*unit(v) == v, v)",
    "started": "forall(c[j] > 0 and theta[0, j] == c[j]*start, j)",
    "anchor(j)": "a[j]/c[j]",
    "point(j)": "x[j]/c[j]",
    "scaled(t, j)": "theta[t, j]/c[j]",
    "near(t, j, w, d)": "norm(scaled(t, j) - w) < d and (t == 0 or norm(unit(theta[t, j]) - unit(w)) < d)",
}
SCALE = ["r > 0", "scale", "directions"]
SCALED_RUN = [*RUN, *SCALE, "homogeneous_model", "started", "off[0](start) == 0"]
LINEAR_RUN = ["linear", "feasible", "weak", "algorithm_1", "started", "r == 1", *SCALE, "eps > 0"]
MARGIN = [
    *("n >= 1", "r > 0", "homogeneous", "directions", "p == 0"),
    *("norm(u) <= 1", "gamma > 0", "forall(f[i](u) >= gamma, i, 1, n)"),
]
NONZERO = Have(
    "norm(w) > 0",
    [Case("norm(w) > 0"), "w == 0", "f[1](2*w) == f[1](w)", At("margins", "1"), "f[1](w) >= 1"],
    [
        Use("a lower bound on a power", c="2"),
        "2^r > 1",
        "2^r*f[1](w) > f[1](w)",
        At("homogeneous", "1", "2", "w"),
    ],
)

# A whole sequence converges: if it is not `settled`, a theorem is applied at the indices at which it is far.
SETTLED = {
    "settled": "exists(forall(error(j) <= eps, j, lam[j] < d), d, d > 0)",
    "weak": "forall(0 < lam[j] < 1, j)",
    "late(j)": "max(lam[j], eps - error(j))",
}
OTHERWISE = [
    Case("settled"),
    Have(
        "forall(exists(late(j) < d, j), d, d > 0)", Fix("d"), At("not settled", "d"), Obtain("j"), Take("j")
    ),
    Have("forall(0 < lam[j] < 1 and lam[j] <= late(j), j)", Fix("j"), At("weak", "j")),
]


def classification(title: str, **options: Any) -> Lemma:
    """A result about the logistic loss, in which f is a sample's output times its label."""
    return result(
        title, let=NOTATION | CLASSIFICATION | SETTLED, functions="f, off, unit", **NAMES, **options
    )


def by_induction(one_iteration: Any, *steps: Any, **values: str) -> list[Any]:
    """The proof of `followed` at every t. `steps` bring the further hypotheses of one iteration."""
    task = {
        "f": "fun(f[t + 1, i], i)",
        "n": "n[t + 1]",
        "a": "fun(theta[t, j], j)",
        "x": "fun(theta[t + 1, j], j)",
    }
    return [
        Have(
            "followed(0)",
            Have(
                "approached(0, start)",
                [Fix("d"), At("nu_vanishes", "d"), Obtain("j"), At("started", "j"), Take("j")],
            ),
            Take("start"),
        ),
        [Induction("t"), Obtain("p")],
        Have(
            "forall(exists(nu[j] < d and norm(scaled(t, j) - p) < d, j), d, d > 0)",
            [Fix("d"), At("p", "d"), Obtain("j"), Take("j")],
        ),
        [At("feasible", "t + 1"), Obtain("w0"), At("continuous_model", "t + 1"), At("algorithm_1", "t + 1")],
        [*steps, Use(one_iteration, **task, **values), Obtain("w"), At("algorithm_2", "t + 1", "p", "w")],
        Have(
            "approached(t + 1, w)",
            [Fix("d"), At("w", "d"), Obtain("j"), Take("j")],
        ),
        Take("w"),
    ]
