"""The statement that Lemma 4.2 gives in short and Lemma D.2 in full."""

from typing import Any

from verify import Exists, Lemma

from ._construction import EXAMPLE, RUN


def state_forgetting(lemma: Lemma, far: Any, forgotten: Any) -> tuple[Any, Any]:
    """Add the statement's checks, with these proofs of its two bounds, and return the checks of those."""
    lemma.let({"F(x, point)": "(f(x, point) - 1)^2"})
    lemma.statement(
        "Some point fits both tasks", "joint", form=Exists("star", "(sqrt(P), 0, 0, sqrt(eps*P))")
    )
    distance = lemma.statement(
        "Every iterate is far from the joint feasible set",
        "norm(at(t) - star)^2 >= 4",
        given=[*RUN, "joint"],
        proof=far,
    )
    at_zero = lemma.statement(
        "Some task is forgotten at t = 0",
        "max(F(x1, theta), F(x2, theta)) >= 3",
        given="theta == 0",
        witness={"eps": EXAMPLE, "theta": (0, 0, 0, 0)},
        erratum="The model vanishes at the origin, so both squared errors are 1 at t = 0.",
        severity="harmless",
        same_as="theorem_3_2",
        reading="The maximum is over both tasks, whether or not they have been seen.",
    )
    return distance, lemma.correction(
        "Some task is forgotten at every t >= 1",
        "max(F(x1, at(t + 1)), F(x2, at(t + 1))) >= 4/(1 + eps)^2 > 3",
        given=RUN,
        proof=forgotten,
        repairs=at_zero,
    )
