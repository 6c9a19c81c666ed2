"""The mean of a function of one normal or uniform variable, as an integral; and what is normal."""

from __future__ import annotations

from verify.claims import Expr
from verify.claims.expr import call, compare, fresh
from verify.kernel import Theorem

from ...script import Script
from .polynomials import affine, free_of, simplified
from .ranges import gap
from .steps import by_fact, concluded, fact, means_in, stated, swapped


def by_a_density(script: Script, depth: int) -> Theorem | None:
    """For a conclusion that gives the value of one mean."""
    show = script.goal.show
    means = [m for m in means_in([show]) if m.op == "expect" and m.is_scalar]
    if show.op != "==" or len(means) != 1 or not (line := affine(gap(show), means[0], free_of(means[0]))):
        return None
    u = fresh("u", script.goal.formulas)
    for law in stated(script.goal, "normal", "uniform"):
        if not (curve := swapped(means[0].args[0], law.args[0], u)).is_random:
            values = {**_parameters(law), "h": call("fun", curve, u), "c": simplified(-line[1] / line[0])}
            found = fact(script, f"{law.op} density", script.search.at(depth), **values)
            return concluded(script.know(found), depth)
    return None


def _parameters(law: Expr) -> dict[str, Expr]:
    return dict(zip("Xms" if law.op == "normal" else "Xab", law.args, strict=True))


def is_normal(script: Script, depth: int) -> Theorem | None:
    """A normal variable, shifted and scaled."""
    show = script.goal.show
    for law in stated(script.goal, "normal") if show.op == "normal" else ():
        if line := affine(show.args[0], law.args[0]):
            script.know(fact(script, "normal law", **_parameters(law), u=law.args[1]))
            script.have(compare(line[0], "!="), script.search.at(depth))
            values = dict(zip("Ykrab", (*show.args, *line), strict=True))
            name = "a normal variable, rescaled"
            return by_fact(script, name, script.search.at(depth), **_parameters(law), **values)
    return None
