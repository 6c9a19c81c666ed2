"""If `f` is nonnegative, the step size meets equation 5, and `eta <= 1/(2*f(w_0))`, then no step of
gradient descent is longer than 1.
"""

from verify import AnyPoint, Iterates, Lemma

from ._data import cite

lemma = Lemma("Equation 15", source=cite("equation 15"), given="eta > 0", vectors="w, w_0, g")
lemma.function("f")
lemma.typo("The display after equation 15 has the norm of w_{t_2} - 1 for that of w_{t_2 - 1}.")

lemma.statement(
    "A step from a point no worse than the start has length at most 1",
    "norm(w_next - w) == eta*norm(g) == sqrt(eta^2*norm(g)^2)"
    " <= sqrt(2*eta*(f(w) - f(w_next))) <= sqrt(2*eta*f(w_0)) <= 1",
    let={"w_next": "w - eta*g"},
    given=[
        "f(w_next) - f(w) <= -eta/2*norm(g)^2",
        "0 <= f(w_next)",
        "f(w) <= f(w_0)",
        "eta <= 1/(2*f(w_0))",
    ],
    reading="g is the gradient at the iterate w.",
)
lemma.statement(
    "Every step of a run has length at most 1",
    "length <= 1",
    given="eta <= 1/(2*F_0)",
    form=Iterates(
        "F, length",
        start="F_0, 0",
        moves=AnyPoint("F_1, g", ["F_1 - F <= -eta/2*norm(g)^2", "F_1 >= 0"], to="F_1, eta*norm(g)"),
        invariant=["F <= F_0", "length <= 1"],
    ),
    reading="F is the value of f at the iterate, and g the gradient there.",
)
