"""If the loss is `beta`-smooth and every sample has norm at most 1, then the risk is `beta`-smooth.
Here `z` is a sample times its label.
"""

from verify import AnyPoint, Iterates, Lemma

from ._data import cite

lemma = Lemma(
    "Appendix B: the risk is smooth",
    source=cite("opening of Appendix B"),
    given="beta > 0",
    vectors="v, w, z, D",
)
lemma.function("l", smooth="beta")
lemma.let(change="grad(l, dot(w, z)) - grad(l, dot(v, z))")

SMOOTH_RISK = Iterates(
    "D",
    start="0*w",
    moves=AnyPoint("z, c", ["norm(z) <= 1", "abs(c) <= beta*abs(dot(w, z) - dot(v, z))"], to="D + c*z"),
    invariant="norm(D) <= n*beta*norm(w - v)",
    time="n",
    since=1,
)
lemma.statement(
    "The gradient of the risk is beta-Lipschitz",
    "norm(D/n) <= beta*norm(w - v)",
    form=SMOOTH_RISK,
    reading="Each move adds a sample z, on which the slope of the loss differs by c between w and v. "
    "So D/n is the difference of the two gradients.",
)
lemma.step(
    "Line 2: the triangle inequality",
    "norm(D/n) <= total/n",
    form=Iterates(
        "D, total",
        start="0*w, 0",
        moves=AnyPoint("z, c", to="D + c*z, total + abs(c)*norm(z)"),
        invariant="norm(D) <= total",
        time="n",
        since=1,
    ),
)
lemma.step(
    "Line 3, for each sample", "abs(change)*norm(z) <= beta*abs(dot(w, z) - dot(v, z))", given="norm(z) <= 1"
)
lemma.step(
    "Line 4, for each sample",
    "beta*abs(dot(w, z) - dot(v, z)) <= beta*norm(w - v)*norm(z) <= beta*norm(w - v)",
    given="norm(z) <= 1",
)
