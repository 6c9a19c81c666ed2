"""The limit of weak regularisation: its notation, and the induction that Theorems 2.1 and 4.1 share."""

from typing import Any

from verify import At, Fix, Have, Induction, Obtain, Take, Use

NAMES = {"integers": "i, j, k, m, n, t", "vectors": "a, p, start, theta, u, unit, v, w, w0, x, z"}
NOTATION = {
    # Along the indices j at which nu[j] falls to 0.
    "nu_vanishes": "forall(exists(nu[j] < d, j), d, d > 0)",
    "lambda_below_nu": "forall(0 < lam[j] < 1 and lam[j] <= nu[j], j)",
    # A penalty that tends to 0 on the set where gap <= 0, and to infinity near every other point.
    "nonnegative": "forall(penalty(j, z) >= 0, (j, z))",
    "diverges": "forall(exists(forall(penalty(j, z) > K, (j, z), nu[j] < d and norm(z - w) < d), d, d > 0),"
    " (w, K), gap(w) > 0)",
    "vanishes": "forall(exists(forall(penalty(j, w) < eps, j, nu[j] < d), d, d > 0), (w, eps),"
    " gap(w) <= 0 and eps > 0)",
    "penalised(j, z, a)": "penalty(j, z) + norm(z - a)^2",
    "projects(p, w)": "gap(w) <= 0 and forall(norm(w - p)^2 <= norm(v - p)^2, v, gap(v) <= 0)",
    "least": "forall(risk(x[j]) + lam[j]*norm(x[j] - a[j])^2 <= risk(z) + lam[j]*norm(z - a[j])^2, (j, z))",
    # The tasks in the order in which they are seen.
    "projects_at(t, p, w)": "gap_at(t, w) <= 0"
    " and forall(norm(w - p)^2 <= norm(v - p)^2, v, gap_at(t, v) <= 0)",
    "feasible": "forall(n[t] >= 1 and exists(gap_at(t, w) <= 0, w), t, 1, k)",
    "continuous_model": "forall(forall(continuous(f[t, i]), i, 1, n[t]), t, 1, k)",
    "algorithm_1": "forall(forall(objective_at(t, j, theta[t, j]) <= objective_at(t, j, z), (j, z)), t, 1, k)",
    "objective_at(t, j, z)": "risk_at(t, z) + lam[j]*norm(z - theta[t - 1, j])^2",
    "algorithm_2": "forall(forall(off[t](w) == 0, (p, w), off[t - 1](p) == 0 and projects_at(t, p, w)), t, 1, k)",
    "followed(t)": "exists(off[t](w) == 0 and forall(exists(nu[j] < d and near(t, j, w, d), j), d, d > 0), w)",
}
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


def by_induction(one_iteration: Any, *steps: Any, **values: str) -> list[Any]:
    """The proof of `followed` at every t. `steps` bring the further hypotheses of one iteration."""
    task = {"f": "fun(f[t + 1, i], i)", "n": "n[t + 1]", "a": "fun(theta[t, j], j)", "x": "fun(theta[t + 1, j], j)"}
    return [
        Have(
            "followed(0)",
            Have(
                "forall(exists(nu[j] < d and near(0, j, start, d), j), d, d > 0)",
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
            "forall(exists(nu[j] < d and near(t + 1, j, w, d), j), d, d > 0)",
            [Fix("d"), At("w", "d"), Obtain("j"), Take("j")],
        ),
        Take("w"),
    ]
