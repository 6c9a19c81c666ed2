"""Restate a rate in the form that induction carries. Each raises Rejected if it does not apply."""

from __future__ import annotations

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, TWO
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra

from ...script import Script
from ...writing import written
from ..sums.inside import from_fact


def by_its_square(script: Script, depth: int) -> Theorem:
    """For a bound on a length whose rate is a square root."""
    show = script.goal.show
    roots = (n for n in show.subterms if n.op == "sqrt" or (n.op == "pow" and n.args[1].op == "div"))
    is_slow = any(v.op == "int" for root in roots for v in root.variables)
    if not is_slow or show.op != "<=" or show.args[0].op != "norm" or show.args[1].op == "add":
        raise Rejected("the rate is no root")
    squared = show.with_args(map(_square, show.args))
    return script.have(squared, script.search.at(depth)).step("raise_sides", 2).finish()


def _square(size: Expr) -> Expr:
    if size.op in ("mul", "div"):
        return size.with_args(map(_square, size.args))
    if size.op == "pow" and size.args[1].op == "div" and size.args[1].args[1] == TWO:
        return size.args[0] ** size.args[1].args[0]
    return size.args[0] if size.op == "sqrt" else size**2


def by_a_power(script: Script, n: Expr, depth: int) -> Theorem:
    """For the rate `exp(-c*n)`, which is above `(1 - c)**n`."""
    show, search = script.goal.show, script.search
    for node in (node for node in show.args[-1].subterms if node.op == "exp" and n in node.variables):
        algebra = Algebra.of(script.goal.given, [show])
        rate = algebra.normal(tidied(node.args[0].substitute({n: ONE})))
        if show.op == "<=" and rate * algebra.normal(n) == algebra.normal(node.args[0]):
            q = 1 + written(algebra, rate)
            below = from_fact(script, "power below an exponential", q=q, a=n)
            return script.have(show.replace(node, q**n), search.at(depth)).know(below).finish(search.at(0))
    raise Rejected("the rate is no exponential")
