"""Sums of a power of the index, such as those of step sizes: closed forms, and comparison with integrals."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, call, compare, fresh
from verify.kernel import Rejected, Theorem
from verify.kernel.calculus import derivative

from ...script import Script
from .inside import Inside, from_fact

_BY_EXPONENT: dict[object, str] = {1: "sum of integers", 2: "sum of squares", -1: "harmonic sum"}


def of_powers_of_the_index(script: Script, node: Expr) -> Iterator[Theorem]:
    """For terms `s*(k + c)**p`, however they are written."""
    body, k = node.args[:2]
    if k in body.variables and body.ops <= {"num", "var", "int", "add", "neg", "mul", "div", "pow", "sqrt"}:
        with suppress(Rejected, ZeroDivisionError):
            yield from _facts(script, node)


def _facts(script: Script, node: Expr) -> Iterator[Theorem]:
    inside = Inside(script, [node])
    k, [body], x = inside.k, inside.bodies, fresh("x", [node, *script.goal.variables])
    ratio = body / derivative(body.substitute({k: x}), x).substitute({x: k})  # (k + c)/p
    algebra = inside.algebra(ratio)
    line = algebra.expr(algebra.normal(ratio))
    start, step = (algebra.normal(line.substitute({k: n})) for n in (ZERO, ONE))
    if algebra.normal(line) != start + (step - start) * algebra.normal(k) or step == start:
        return
    p, c = algebra.expr(algebra.one / (step - start)), algebra.expr(start / (step - start))
    names = (
        [_BY_EXPONENT[p.rational]]
        if p.rational in _BY_EXPONENT
        else ["sum of falling powers", "sum of rising powers"]
    )
    for name in names:
        with suppress(Rejected):
            theorem = from_fact(
                script, name, a=inside.first, b=inside.last, c=c, **{"p": p} if len(names) > 1 else {}
            )
            total = next(n for n in theorem.claim.show.subterms if n.op == "sum")
            term = total.args[0].substitute({total.args[1]: k})
            wider = inside.algebra(term)
            scale = wider.expr(wider.reduce(wider.normal(body) / wider.normal(term)))
            if k not in scale.variables:
                yield inside.summed(compare(node, "==", call("mul", scale, total)))
                yield theorem
                return
