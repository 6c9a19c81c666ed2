"""Properties of a function of one number or one vector, and closed convex sets.

In a meaning, `y` and `z` have the sort of the function's argument.
"""

from __future__ import annotations

from ..expr import Expr, call, compare
from ..table import Operator
from .base import entry, everywhere


def _property(usage: str, sorts: str, meaning: str) -> Operator:
    return entry(usage, f"{sorts} -> p", "s", everywhere, meaning=meaning)


def _proximal(f: Expr, x: Expr, step: Expr) -> list[Expr]:
    return [call("convex", f), compare(step, ">")]


ENTRIES = [
    entry("grad(f, x)", "Y>r Y -> Y", "s", None, "the function is not differentiable there"),
    entry("prox(f, x, step)", "Y>r Y r -> Y", "s", _proximal, "it needs a convex function and a step > 0"),
    entry("project(K, x)", "sa va -> va", "s", everywhere),
    entry("in", "va sa -> p", "s", everywhere),
    _property("differentiable(f)", "Y>r", "forall(defined(grad(f, y)), y)"),
    _property(
        "continuous(f)",
        "Y>r",
        "forall(exists(forall(abs(f(z) - f(y)) < c, z, norm(z - y) < r), r, r > 0), (y, c), c > 0)",
    ),
    _property(
        "convex(f)", "Y>r", "forall(f(a*y + (1 - a)*z) <= a*f(y) + (1 - a)*f(z), (y, z, a), 0 <= a <= 1)"
    ),
    _property("strongly_convex(f, mu)", "Y>r r", "mu >= 0 and convex(fun(f(y) - mu*norm(y)**2/2, y))"),
    _property(
        "smooth(f, L)",
        "Y>r r",
        "L > 0 and differentiable(f) and implies(differentiable(f), "
        "forall(norm(grad(f, y) - grad(f, z)) <= L*norm(y - z), (y, z)))",
    ),
    _property(
        "lipschitz(f, G)",
        "Y>r r -> p | Y>va r",
        "G >= 0 and forall(norm(f(y) - f(z)) <= G*norm(y - z), (y, z))",
    ),
    _property("increasing(f)", "r>r", "forall(f(y) <= f(z), (y, z), y <= z)"),
    _property("decreasing(f)", "r>r", "forall(f(y) >= f(z), (y, z), y <= z)"),
    _property("subgradient(g, f, x)", "Y Y>r Y", "forall(f(y) >= f(x) + dot(g, y - x), y)"),
]
