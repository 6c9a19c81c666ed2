"""Jensen's inequality, for a convex function at an average of any number of points."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, call, mul
from verify.kernel import Rejected, Theorem

from ...script import Script
from ..logic.instances import enriched
from ..logic.structure import hypotheses
from .calculus import split
from .forms import ORDERS
from .properties import Citation, cite, properties_of


def by_jensen(script: Script, depth: int) -> Theorem | None:
    """Prove the goal with the average of the values in place of each value at an average."""
    show, search = script.goal.show, script.search
    nodes = [n for n in show.subterms if n.op == "apply" and len(n.args) == 2 and "sum" in n.args[1].ops]
    if show.op not in ORDERS or not nodes:
        return None

    thoroughly = partial(search.scalar.attempt, level=search.level)

    def side(goal: Claim) -> Theorem | None:
        """The total of the weights may be a matter of numbers alone."""
        if not Claim((), goal.show).is_elementary:
            return search.prove(goal, 0)
        plain = tuple(h for h in hypotheses(goal) if Claim((), h).is_elementary)
        return search.routine(goal) or Script(search, goal).step("restate", plain).finish(thoroughly)

    known, theorems = enriched(script).goal, []
    for citation in (citation for node in nodes for citation in _at_an_average(known, node)):
        with suppress(Rejected):
            value, bound = citation.conclusion.args
            theorems.append(citation.add_to(script.showing(citation.conclusion), side).finish())
            show = show.replace(value, bound)
    if not theorems:
        return None
    with suppress(Rejected):
        return script.fork().know(*theorems).finish(search.glance)
    return script.have(show, search.at(depth)).know(*theorems).finish()


def _at_an_average(claim: Claim, node: Expr) -> Iterator[Citation]:
    f, point = node.args
    [(c, total), *others] = split(
        point, lambda part: any(n.op == "sum" and _has_points(n, point) for n in part.subterms)
    )
    if others or total.op != "sum" or "convex" not in properties_of(claim, f):
        return
    body, k, first, last = total.args
    w, x = _weighted(body)
    ends = {"a": tidied(first), "b": tidied(last)}
    yield cite("Jensen", f=f, p=point, c=c, w=call("fun", w, k), x=call("fun", x, k), **ends)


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
