"""The two tasks of Theorem 3.2 and the iterates of Algorithm 2 on them, as formulas and as data."""

from fractions import Fraction
from typing import Any

from verify import Iterates, Lemma, Minimiser

EPSILON = "0 < eps < 0.01"
COEFFICIENTS = {"a1": "1/9 + eps", "b": "1 - eps", "a2": "1/9 - eps", "c": "1 + eps"}
#: The value of eps in counterexamples and figures.
EXAMPLE = Fraction(1, 200)
ANY_START = "The start is any point of its set, as the proposition allows, and need not be an iterate."
SIDE = {"side(s)": "piecewise((1, s >= 0), -1)"}


def define_tasks(lemma: Lemma) -> None:
    """The squared model f on the samples x1 and x2, an iterate theta, its successor p, and a point star."""
    lemma.let({"f((s, t), (u1, u2, v1, v2))": "(u1^2 - v1^2)*s + (u2^2 - v2^2)*t"} | SIDE)
    lemma.let(x1="(a1, b)", x2="(a2, -c)")
    lemma.let(theta="(u1, u2, v1, v2)", p="(p1, p2, q1, q2)", star="(s1, s2, t1, t2)")


def define_sets(lemma: Lemma) -> None:
    """The sets of Propositions B.5 and B.7, where g1 >= 0 and g2 >= 0, and the squared distance F."""
    lemma.let(COEFFICIENTS, w="(x, y, z)", start="(0, y0, z0)")
    lemma.let({"g1((x, y, z))": "a1*x^2 + b*y^2 - b*z^2 - 1", "g2((x, y, z))": "a2*x^2 - c*y^2 + c*z^2 - 1"})
    lemma.let({"F(point)": "norm(point - start)^2"} | SIDE)


def projection(task: int, relation: str = ">=") -> Minimiser:
    """Any nearest point p to theta with f(x, p) >= 1, or == 1, on the task's sample x.

    Each competitor keeps the output, but moves p1's or q1's share to the second feature, which is cheaper.
    """
    if task == 1:
        moved = [
            "(0, side(u2)*sqrt(p2^2 + a1/b*p1^2), q1, q2)",
            "(p1, p2, 0, side(v2)*sqrt(q2^2 + a1/b*q1^2))",
        ]
    else:
        moved = [
            "(0, p2, q1, side(v2)*sqrt(q2^2 + a2/c*p1^2))",
            "(p1, side(u2)*sqrt(p2^2 + a2/c*q1^2), 0, q2)",
        ]
    return Minimiser("p", "norm(p - theta)^2", subject_to=f"f(x{task}, p) {relation} 1", competitors=moved)


def iterates(relation: str = ">=", *, since: int) -> Iterates:
    """Algorithm 2 from the origin, in every order of the tasks and with every choice among ties."""
    moves = [projection(task, relation) for task in (1, 2)]
    return Iterates("theta", start="(0, 0, 0, 0)", moves=moves, invariant=["u1 == 0", "v1 == 0"], since=since)


def tasks(eps: Fraction = EXAMPLE, ratio: Fraction = Fraction(1, 9)) -> list[tuple[Any, Any]]:
    return [([[ratio + eps, 1 - eps]], [1]), ([[ratio - eps, -1 - eps]], [1])]
