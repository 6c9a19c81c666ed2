"""Let the model be `G`-Lipschitz in its parameters on a ball that holds `theta` and is centred on the nearest
jointly feasible point. Then the hinge loss of every sample is at most `G` times the distance to that point.
"""

from verify import At, Fix

from ._homogeneous import about_margins

lemma = about_margins("Lemma C.12")
lemma.let(
    lipschitz_near="forall(forall(abs(f[i](x) - f[i](y)) <= G*norm(x - y), (x, y),"
    " norm(x - star) <= delta and norm(y - star) <= delta), i, 1, n)"
)

lemma.statement(
    "Forgetting is at most G times the distance",
    "forall(max(0, 1 - f[i](w)) <= G*norm(w - star), i, 1, n)",
    given=["feasible(star)", "norm(w - star) <= delta", "lipschitz_near"],
    proof=[Fix("i"), At("feasible(star)", "i"), At("lipschitz_near", "i", "w", "star")],
    reading="f[i] is the margin of sample i of all tasks, and star the jointly feasible point nearest to w.",
)
