"""Projections on convex sets `K[m]` whose intersection is `J`, and the sets of a linear model."""

from typing import Any

from verify import At, Fix, Have, Obtain, Take, Use

NAMES: dict[str, Any] = {"sets": "J, K", "functions": "mean", "integers": "c, i, k, l, m, n, M"}
NOTATION = {
    "distance(w)": "norm(w - project(J, w))",
    "distance_to(m, w)": "norm(w - project(K[m], w))",
    "D": "max_over(distance_to(m, w), m, 1, M)",
    "inside": "forall(forall(w in K[m], w, w in J), m, 1, M)",
    "regular": "forall(exists(distance(w) <= kappa*distance_to(m, w), m, 1, M), w)",
    "cycle(c)": "forall(x[c, m] == project(K[m], x[c, m - 1]), m, 1, M)",
    "cycles": "forall(cycle(c) and x[c + 1, 0] == x[c, M], c)",
    "cyclic_rate": "forall(distance(x[c, 0])^2 <= exp(-c/(M*kappa^2))*distance(x[0, 0])^2, c, 0, oo)",
    "means": "forall(mean[0](w) == distance(w)^2, w)",
    "mean_steps": "forall(forall(mean[k + 1](w) == sum(mean[k](project(K[m], w)), m, 1, M)/M, w), k, 0, oo)",
    "random_rate": "forall(forall(mean[k](w) <= exp(-k/(M*kappa^2))*distance(w)^2, w), k, 0, oo)",
}
CONVEX = ["M >= 1", "kappa > 0", "inside"]
CYCLES = "x[c, 0] is the iterate after c cycles."
MEANS = "mean[k](w) is the mean squared distance after k random steps from w."

MARGIN_SETS = {
    "fits(m, w)": "forall(dot(u[m, i], w) >= 1, i, 1, n[m])",
    "fits_all(w)": "forall(fits(m, w), m, 1, M)",
    "short": "forall(forall(norm(u[m, i]) <= G, i, 1, n[m]), m, 1, M)",
    "task_sets": "forall(forall(fits(m, w), w, w in K[m]), m, 1, M)",
    "joint_set": "forall(w in J, w, fits_all(w))",
}
MARGINS = [*CONVEX, "G > 0", "short", "task_sets", "joint_set", "fits_all(star)", "kappa == G*norm(star)"]

REGRESSION_SETS = {
    "fits_all(w)": "X*w == y",
    "short": "forall(forall(abs(entry(X*v, i)) <= G*norm(v), v), i, 1, N)",
    "task_sets": "forall(1 <= task[i] <= M and forall(entry(X*w - y, i) == 0, w, w in K[task[i]]), i, 1, N)",
    "joint_set": "forall(w in J, w, fits_all(w))",
}
REGRESSION_NAMES: dict[str, Any] = NAMES | {
    "integers": "c, i, k, l, m, task, M",
    "dimension": "d",
    "shapes": {"X": "N, d", "B": "d, N", "y": "N"},
}
REGRESSION = [
    *(*CONVEX, "G > 0", "short", "task_sets", "joint_set", "fits_all(star)"),
    *("X*B*X == X", "kappa >= G*sqrt(N)*opnorm(B)"),
]
ROWS = (
    "The rows of X are the N samples of all tasks, K[m] is the set of task m, and J the joint one. The "
    "pseudo-inverse of X serves as B, and its norm is 1 over the least nonzero singular value."
)


def by_the_farthest_set(fit: str, *steps: Any) -> list[Any]:
    """The proof of `regular`, from steps that show that `fit` fits all tasks and is within kappa*D of w."""
    distances = {"x": "fun(distance_to(m, w), m)", "a": "1", "b": "M"}
    return [
        [Fix("w"), Use("maximum bounds", **distances), Use("maximum is attained", **distances), Obtain("l")],
        ["D >= 0", *steps, f"norm({fit} - w)^2 <= (kappa*D)^2", At("joint_set", fit)],
        Have(
            "distance(w) <= kappa*D",
            f"norm({fit} - w)^2 <= (kappa*D)^2",
            Use("a projection is nearest", K="J", x="w", y=fit),
            "distance(w)^2 <= (kappa*D)^2",
            "D >= 0",
        ),
        Take("l"),
    ]


def nearest(m: str) -> list[Any]:
    """The projection of w on set m lies in it, within D."""
    return [
        Use("a projection is a member", K=f"K[{m}]", x="w"),
        At("forall(distance_to(k, w) <= D, k, 1, M)", m),
    ]
