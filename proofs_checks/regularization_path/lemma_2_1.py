"""Let `f` be convex and differentiable, and let every step of gradient descent lower it by at least
`eta/2*norm(g)^2`, where `g` is the gradient (equation 5). Then one step raises the squared distance to any
point `w` by at most `2*eta` times the amount by which `f(w)` exceeds the new value (equation 6). So the
values tend to the infimum, and the iterates leave every ball if the infimum is not attained.
"""

from verify import AnyPoint, Iterates, Lemma

from ._data import cite

lemma = Lemma("Lemma 2.1", source=cite("Lemma 2.1"), given="eta > 0", vectors="w, w_t, w_0, x, d, d_0, d_1")
lemma.function("f", convex=True)
lemma.let(g="subgrad(f, w_t)", w_next="w_t - eta*g", equation_5="f(w_next) - f(w_t) <= -eta/2*norm(g)^2")
lemma.typo("Proof A.1 opens with 'for any' w-bar, and then writes w.")

lemma.statement(
    "Equation 6", "norm(w_next - w)^2 <= norm(w_t - w)^2 + 2*eta*(f(w) - f(w_next))", given="equation_5"
)
lemma.statement(
    "No step moves away from a better point",
    "norm(w_next - w) <= norm(w_t - w)",
    given=["equation_5", "f(w) <= f(w_next)"],
)

RUN = "x is the iterate, F and d are the value and the gradient of f there, and F_w is f(w)."
descent = Iterates(
    "x, F, d",
    start="w_0, F_0, d_0",
    moves=AnyPoint(
        "F_1, d_1",
        ["F_1 - F <= -eta/2*norm(d)^2", "F_w >= F_1 + dot(d_1, w - (x - eta*d))"],
        to="x - eta*d, F_1, d_1",
    ),
    invariant=["F_w >= F + dot(d, w - x)", "norm(x - w)^2 + 2*eta*t*(F - F_w) <= norm(w_0 - w)^2"],
    time="t",
)
lemma.statement(
    "The values tend to the infimum",
    "2*eta*t*eps <= norm(w_0 - w)^2 or F < F_w + eps",
    given=["eps > 0", "F_w >= F_0 + dot(d_0, w - w_0)"],
    form=descent,
    reading=f"For every w and eps, the value stays below f(w) + eps from some step on. {RUN}",
)
lemma.statement(
    "The iterates leave every ball",
    "2*eta*t*(m - F_w) <= norm(w_0 - w)^2 or F < m",
    given=["F_w < m", "F_w >= F_0 + dot(d_0, w - w_0)"],
    form=descent,
    assuming="a continuous function has a least value m on a closed ball",
    reading="The infimum is not attained, so some f(w) is below m. An iterate with a value below m is "
    f"outside the ball. {RUN}",
)

lemma.step(
    "Equation 14, lines 1 and 2",
    "norm(w_t - eta*d - w)^2 == norm(w_t - w)^2 - 2*eta*dot(d, w_t - w) + eta^2*norm(d)^2"
    " == norm(w_t - w)^2 + 2*eta*dot(d, w - w_t) + 2*eta*eta/2*norm(d)^2",
)
lemma.step(
    "Equation 14, lines 3 and 4",
    "2*eta*dot(g, w - w_t) + 2*eta*eta/2*norm(g)^2 <= 2*eta*(f(w) - f(w_t)) + 2*eta*(f(w_t) - f(w_next))"
    " == 2*eta*(f(w) - f(w_next))",
    given="equation_5",
)
rising = lemma.step(
    "Proof A.1: the values are nondecreasing",
    "exp(-(s + eta*exp(-s))) >= exp(-s)",
    given="exp(-(s + eta*exp(-s))) - exp(-s) <= -eta/2*exp(-s)^2",
    witness={"s": 0, "eta": "1/2"},
    erratum="'Nondecreasing' stands for 'nonincreasing'.",
    kind="typo",
    reading="One step from s on the function exp(-s).",
)
lemma.correction("The values are nonincreasing", "f(w_next) <= f(w_t)", given="equation_5", repairs=rising)
lemma.step(
    "Proof A.1: a gap in value shrinks the distance at a fixed rate",
    "norm(w_next - w)^2 <= norm(w_t - w)^2 - 2*eta*eps",
    given=["equation_5", "eps > 0", "f(w) < f(w_next) - eps"],
)
