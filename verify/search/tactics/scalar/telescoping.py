"""Bound a sum by a closed form that induction can carry: its exact value, or an integral.

sympy proposes the closed forms. The kernel proves each one before it is used.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import ClaimError, Expr
from verify.claims.expr import compare
from verify.claims.symbolic import from_sympy, to_sympy
from verify.search.goal import Goal, coefficient
from verify.search.plans import OPEN, By, Open

from . import sums

_LARGEST_BODY = 40


def closed_forms(goal: Goal) -> Iterator[By]:
    for node in (node for node in goal.show.subterms if node.op == "sum" and not sums.is_known(goal, node)):
        body, _, _, last = node.args
        if (
            body.size <= _LARGEST_BODY
            and "sum" not in body.ops
            and {*last.variables}.isdisjoint(body.variables)
        ):
            for formula in _candidates(goal, node):
                yield By("cut", formula, then=(Open(0, (sums.unfold,)), OPEN))
            return


def _candidates(goal: Goal, node: Expr) -> Iterator[Expr]:
    import sympy
    from sympy.concrete.gosper import gosper_term

    body, k, first, last = node.args
    summand, index = to_sympy(body), to_sympy(k)
    with suppress(ClaimError, sympy.PolynomialError, NotImplementedError):
        if (ratio := gosper_term(summand, index)) is not None:
            partial = from_sympy(sympy.factor(ratio * summand))
            yield compare(node, "==", partial.substitute({k: last + 1}) - partial.substitute({k: first}))
            return
    weight = goal.is_inequality and coefficient(goal.ratio, goal.algebra.normal(node).generators[0])
    if not weight:
        return
    op = ">=" if goal.sampled_side(goal.algebra.expr(weight)) > 0 else "<="
    with suppress(ClaimError, sympy.PolynomialError, NotImplementedError):
        area = from_sympy(sympy.integrate(summand, index, conds="none", meijerg=False, heurisch=False))
        start = area.substitute({k: first})
        yield compare(node, op, body.substitute({k: first}) + area.substitute({k: last}) - start)
        yield compare(node, op, area.substitute({k: last + 1}) - start)
