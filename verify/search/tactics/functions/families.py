"""A sum of functions whose gradients add up to 0 at some point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import call, conjuncts
from verify.kernel import Rejected, Theorem

from ...script import Script
from ..sums.summing import by_normal_forms
from ..sums.termwise import by_terms
from .calculus import split


def about_a_stationary_point(script: Script, depth: int) -> Theorem | None:
    """Take each function's tangent there from its values. That changes no total, but it does each term."""
    goal = with_stationary_points(script).goal
    for total in _balanced(goal):
        if (show := _tilted(goal.show, total)) != goal.show:
            with suppress(Rejected):
                trial = script.fork().have(
                    show, lambda rest: by_terms(Script(script.search, rest), depth - 1)
                )
                return by_normal_forms(trial, 0)
    return None


def with_stationary_points(script: Script) -> Script:
    """Go on knowing that the gradients add up to 0 where a sum of smooth functions is least."""
    families = [h for h in script.goal.hypotheses if h.op == "forall_in" and "smooth" in h.ops]
    for hypothesis in (h for h in script.goal.hypotheses if families and h.op == "forall"):
        body, y, _ = hypothesis.args
        totals = (
            n for n in body.subterms if n.op == "sum" and n.args[0].op == "apply" and y not in n.variables
        )
        for total, family in product(totals, families):
            (value, i, a, b), laws = total.args, (p for p in conjuncts(family.args[0]) if p.op == "smooth")
            for law in laws if value.args[1].sort == y.sort else ():
                values = {
                    "f": call("fun", value.args[0], i),
                    "x": value.args[1],
                    "L": law.args[1],
                    "a": a,
                    "b": b,
                }
                with suppress(Rejected):
                    script.use("a minimiser of a sum", values, script.search.at(0))
    return script


def _balanced(claim: Claim) -> Iterator[Expr]:
    """The sums of gradients at one point that a hypothesis makes 0."""
    for equation in (h for h in claim.hypotheses if h.op == "==" and h.args[1].op == "zero"):
        for _, part in split(equation.args[0], lambda term: "grad" in term.ops):
            if (
                part.op == "sum"
                and part.args[0].op == "grad"
                and part.args[1] not in part.args[0].args[1].variables
            ):
                yield part


def _tilted(expr: Expr, total: Expr, k: Expr | None = None) -> Expr:
    if expr.op == "sum" and expr.args[2:] == total.args[2:]:
        return expr.with_args((_tilted(expr.args[0], total, expr.args[1]), *expr.args[1:]))
    if k and expr.op == "apply" and len(expr.args) == 2 and k not in expr.args[1].variables:
        slope = total.args[0].substitute({total.args[1]: k})
        if canonical(slope.args[0]) == canonical(expr.args[0]) and expr.args[1] != slope.args[1]:
            return expr - call("dot", slope, expr.args[1] - slope.args[1])
    return expr.with_args(_tilted(arg, total, k) for arg in expr.args)
