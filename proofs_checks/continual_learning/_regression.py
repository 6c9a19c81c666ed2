"""The statement that Lemma 4.2 gives in short and Lemma D.2 in full."""

from verify import Exists, Lemma

from ._construction import COEFFICIENTS, EXAMPLE, define_tasks, iterates


def state_forgetting(lemma: Lemma) -> None:
    """Define the two regression tasks, `joint` and the squared loss F, and add the statement's checks."""
    define_tasks(lemma)
    lemma.let(COEFFICIENTS, joint="f(x1, star) == 1 and f(x2, star) == 1", P="1/(1/9 + eps^2)")
    lemma.let({"F(x)": "(f(x, theta) - 1)^2"})

    lemma.statement(
        "Some point fits both tasks", "joint", form=Exists("star", "(sqrt(P), 0, 0, sqrt(eps*P))")
    )
    lemma.statement(
        "Every iterate is far from the joint feasible set",
        "not joint or norm(theta - star)^2 >= 4",
        form=iterates("==", since=0),
        hints="not joint or s1^2 - t1^2 >= 4",
    )
    at_zero = lemma.statement(
        "Some task is forgotten at t = 0",
        "max(F(x1), F(x2)) >= 3",
        given="theta == 0",
        witness={"eps": EXAMPLE, "theta": (0, 0, 0, 0)},
        erratum="The model vanishes at the origin, so both squared errors are 1 at t = 0. "
        "The bound holds from t = 1.",
        reading="The maximum is over both tasks, whether or not they have been seen.",
    )
    lemma.correction(
        "Some task is forgotten at every t >= 1",
        "max(F(x1), F(x2)) >= 4/(1 + eps)^2 > 3",
        form=iterates("==", since=1),
        repairs=at_zero,
    )
