"""The two tasks of Theorem 3.2 and the iterates of Algorithm 2 on them, as formulas and as data."""

from fractions import Fraction
from typing import Any

from verify import At, Case, Fix, Have, Lemma, Use

EPSILON = "0 < eps < 0.01"
COEFFICIENTS = {"a1": "1/9 + eps", "b": "1 - eps", "a2": "1/9 - eps", "c": "1 + eps"}
#: The value of eps in counterexamples and figures.
EXAMPLE = Fraction(1, 200)
ANY_START = "The start is any point of its set, as the proposition allows, and need not be an iterate."
SIGN_OF_Y = {"proposition_b_3": "It needs only that every minimiser lies in B."}


def define_tasks(lemma: Lemma) -> None:
    """The squared model f on the samples x1 and x2, an iterate theta, its successor p, and a point star."""
    lemma.let({"f((s, t), (u1, u2, v1, v2))": "(u1^2 - v1^2)*s + (u2^2 - v2^2)*t"})
    lemma.let(x1="(a1, b)", x2="(a2, -c)")
    lemma.let(theta="(u1, u2, v1, v2)", p="(p1, p2, q1, q2)", star="(s1, s2, t1, t2)")


def define_sets(lemma: Lemma) -> None:
    """The sets of Propositions B.5 and B.7, where g1 >= 0 and g2 >= 0, and the squared distance F."""
    lemma.let(COEFFICIENTS, w="(x, y, z)", start="(0, y0, z0)")
    lemma.let({"g1((x, y, z))": "a1*x^2 + b*y^2 - b*z^2 - 1", "g2((x, y, z))": "a2*x^2 - c*y^2 + c*z^2 - 1"})
    lemma.let({"F(point)": "norm(point - start)^2", "side(s)": "piecewise((1, s >= 0), -1)"})


def define_run(lemma: Lemma, relation: str) -> None:
    """Algorithm 2, in every order of the tasks and with every choice among ties, for f >= 1 or f == 1."""
    define_tasks(lemma)
    lemma.let(
        {
            "fits(s)": f"s {relation} 1",
            "joint": "fits(f(x1, star)) and fits(f(x2, star))",
            "P": "(b + c)/(c*a1 + b*a2)",
            "at(t)": "(u1[t], u2[t], v1[t], v2[t])",
            "output(t, point)": "f((a[t], w[t]), point)",
            "nearer(t)": "norm(at(t + 1) - at(t))^2 <= norm(p - at(t))^2",
            "order": "forall((a[t] == a1 and w[t] == b) or (a[t] == a2 and w[t] == -c), t)",
            "algorithm_2": "forall(fits(output(t, at(t + 1)))"
            " and forall(nearer(t), (p1, p2, q1, q2), fits(output(t, p))), t, 0, oo)",
            "dominated": "forall(0 < a[t] < abs(w[t]), t)",
            "level": "forall(forall(nearer(t), (p1, p2, q1, q2), output(t, p) == output(t, at(t + 1))), t, "
            "0, oo)",
            "trapped": "forall((u1[0] != 0 or u1[t] == 0) and (v1[0] != 0 or v1[t] == 0), t, 0, oo)",
        }
    )


RUN = ["order", "algorithm_2", "at(0) == 0", "t >= 0"]
MISFIT = "f(x1, at(t + 1)) <= -b/c or f(x2, at(t + 1)) <= -c/b"
OUTPUTS = {"y1": "f(x1, at(t + 1))", "y2": "f(x2, at(t + 1))"}
OPPOSITE = "y1 <= -b/c or y2 <= -c/b"
_POSITIVE = "b > 0 and c > 0"
_DOMINATED = Have("dominated", Fix("s"), At("order", "s"))


def state_confinement(lemma: Lemma, trap: Any) -> Any:
    """Apply `trap`, the check that shows `trapped`, to Algorithm 2."""
    return lemma.statement(
        "Algorithm 2 keeps u1 and v1 at 0",
        "(u1[0] != 0 or u1[t] == 0) and (v1[0] != 0 or v1[t] == 0)",
        given=["dominated", "algorithm_2", "t >= 0"],
        proof=[
            Have(
                "level",
                [Fix("s", "p1", "p2", "q1", "q2"), At("algorithm_2", "s")],
                At("forall(nearer(s), (p1, p2, q1, q2), fits(output(s, p)))", "p1", "p2", "q1", "q2"),
            ),
            [Use(trap), At("trapped", "t")],
        ],
    )


def far(confined: Any) -> list[Any]:
    """Iterate t is at least sqrt(P) from star."""
    return [
        Have("u1[t] == 0", _DOMINATED, Use(confined)),
        Have("s1^2 >= P", _POSITIVE, "(c*a1 + b*a2)*(s1^2 - t1^2) >= b + c", "c*a1 + b*a2 > 0"),
        Have("norm(at(t) - star)^2 >= s1^2", "u1[t] == 0"),
    ]


def misfit(confined: Any) -> list[Any]:
    """Iterate t + 1 fits one task, and has an output of the opposite sign on the other."""
    y1, y2 = OUTPUTS.values()
    return [
        [_POSITIVE, Have("u1[t + 1] == 0 and v1[t + 1] == 0", _DOMINATED, Use(confined, t="t + 1"))],
        [f"c*{y1} == -b*{y2}", At("algorithm_2", "t"), At("order", "t")],
        Case("w[t] > 0", "a[t] == a1 and w[t] == b", f"{y1} >= 1", f"b*{y2} <= -c", f"{y2} <= -c/b"),
        ["a[t] == a2 and w[t] == -c", f"{y2} >= 1", f"c*{y1} <= -b", f"{y1} <= -b/c"],
    ]


def tasks(eps: Fraction = EXAMPLE, ratio: Fraction = Fraction(1, 9)) -> list[tuple[Any, Any]]:
    return [([[ratio + eps, 1 - eps]], [1]), ([[ratio - eps, -1 - eps]], [1])]
