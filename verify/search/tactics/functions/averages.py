"""An average of any number of points: Jensen's inequality, and that it stays in a convex set."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, call, compare, mul
from verify.kernel import Rejected, Theorem

from ...engine import Search
from ...script import Script
from ...terms import ORDERS, is_elementary
from ..logic.instances import enriched
from .calculus import split
from .properties import cite, properties_of


def by_jensen(script: Script, depth: int) -> Theorem | None:
    """Prove the goal with the average of the values in place of each value at an average."""
    show, search = script.goal.show, script.search
    nodes = [n for n in show.subterms if n.op == "apply" and len(n.args) == 2 and "sum" in n.args[1].ops]
    if show.op not in ORDERS or not nodes:
        return None
    known, theorems = enriched(script).goal, []
    for f, point in (node.args for node in nodes if "convex" in properties_of(known, node.args[0])):
        with suppress(Rejected):
            fact = cite("Jensen", f=f, **(values := as_an_average(point)))
            if (w := values["w"]).args[0] != ONE:
                total = values["c"] * call("sum", *w.args, values["a"], values["b"])
                script.have(compare(total, "==", 1), partial(_side, search))
            theorems.append(fact.add_to(script.showing(fact.conclusion), partial(_side, search)).finish())
            show = show.replace(*fact.conclusion.args)
    if not theorems:
        return None
    with suppress(Rejected):
        return script.fork().know(*theorems).finish(search.glance)
    return script.have(show, search.at(depth)).know(*theorems).finish()


def of_members(script: Script, depth: int) -> Theorem | None:
    """An average of members of a set is one."""
    if script.goal.show.op != "in":
        return None
    point, K = script.goal.show.args
    fact = cite("a mean is a member", K=K, **as_an_average(point))
    return fact.add_to(script, partial(_side, script.search)).finish()


def _side(search: Search, goal: Claim) -> Theorem | None:
    """The total of the weights may be a matter of numbers alone."""
    if not is_elementary(goal.show):
        return search.prove(goal, 0)
    plain = tuple(h for h in goal.hypotheses if is_elementary(h))
    thoroughly = partial(search.scalar.attempt, level=search.level)
    return search.routine(goal) or Script(search, goal).step("restate", plain).finish(thoroughly)


def as_an_average(point: Expr) -> dict[str, Expr]:
    """The values at which `p == c*sum(w[k]*x[k], k, a, b)`. Raises Rejected."""
    [(c, total), *others] = split(
        point, lambda part: any(n.op == "sum" and _has_points(n, point) for n in part.subterms)
    )
    if others or total.op != "sum":
        raise Rejected("the point is no multiple of a sum")
    body, k, first, last = total.args
    w, x = (call("fun", part, k) for part in _weighted(body))
    return {"p": point, "c": c, "w": w, "x": x, "a": tidied(first), "b": tidied(last)}


def _has_points(total: Expr, point: Expr) -> bool:
    """Whether it is the sum of the points, and not that of their weights."""
    below = (node.args[1] for node in point.subterms if node.op == "div")
    return total.is_vector or (point.is_scalar and not any(total in part.subterms for part in below))


def _weighted(body: Expr) -> tuple[Expr, Expr]:
    """A term as its weight and its point. The last factor of a product of numbers is the point."""
    if body.op == "div":
        w, x = _weighted(body.args[0])
        return w / body.args[1], x
    if body.op != "mul":
        return ONE, body
    place = next((n for n, arg in enumerate(body.args) if arg.is_vector), len(body.args) - 1)
    w, x = _weighted(body.args[place])
    return mul([*body.args[:place], *body.args[place + 1 :], w]), x
