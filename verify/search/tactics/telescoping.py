"""Bound a sum by a closed form that induction can carry: its exact value, or an integral.

sympy proposes the closed forms. The kernel proves each one before it is used.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import ClaimError, Expr
from verify.claims.expr import compare, variable

from ..goal import Goal
from ..plans import OPEN, By

_LARGEST_BODY = 40


def closed_forms(goal: Goal) -> Iterator[By]:
    for node in goal.show.subterms:
        if node.op != "sum" or any(node in f.subterms and f.args[0] != f.args[-1] for f in goal.given):
            continue
        body, k, first, last = node.args
        if body.size > _LARGEST_BODY or not {*last.variables}.isdisjoint(body.variables):
            continue
        for formula in _candidates(node, body, k, first, last):
            if formula != goal.show:
                yield By("cut", formula, then=(OPEN, OPEN))
        return


def _candidates(node: Expr, body: Expr, k: Expr, first: Expr, last: Expr) -> Iterator[Expr]:
    import sympy
    from sympy.concrete.gosper import gosper_term

    from verify.claims.symbolic import from_sympy, to_sympy

    def read(result: sympy.Expr) -> Expr:
        sorts = {variable(v.value): v for v in body.variables}
        return from_sympy(result.subs({s: sympy.Symbol(s.name) for s in result.free_symbols})).substitute(
            sorts
        )

    summand, index = to_sympy(body), to_sympy(k)
    with suppress(ClaimError, sympy.PolynomialError, NotImplementedError):
        if (ratio := gosper_term(summand, index)) is not None:
            partial = read(sympy.factor(ratio * summand))
            yield compare(node, "==", partial.substitute({k: last + 1}) - partial.substitute({k: first}))
            return
    with suppress(ClaimError, sympy.PolynomialError, NotImplementedError):
        integral = read(sympy.integrate(summand, index, conds="none", meijerg=False, heurisch=False))
        start, head = integral.substitute({k: first}), body.substitute({k: first})
        for bound in (
            head + integral.substitute({k: last}) - start,
            integral.substitute({k: last + 1}) - start,
        ):
            yield from (compare(node, op, bound) for op in ("<=", ">="))
