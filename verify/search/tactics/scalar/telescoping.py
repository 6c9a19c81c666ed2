"""Bound a sum by a closed form that induction can carry: its exact value, or an integral.

sympy proposes the closed forms. The kernel proves each one before it is used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from verify.claims import Expr
from verify.claims.expr import compare
from verify.claims.symbolic import from_sympy, to_sympy
from verify.search.asking import BRIEF, within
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
    body, k, first, last = node.args
    if partial := _proposed(_antidifference, body, k):
        yield compare(node, "==", partial.substitute({k: last + 1}) - partial.substitute({k: first}))
        return
    weight = goal.is_inequality and coefficient(goal.ratio, goal.algebra.normal(node).generators[0])
    if weight and (area := _proposed(_primitive, body, k)):
        op = ">=" if goal.sampled_side(goal.algebra.expr(weight)) > 0 else "<="
        start = area.substitute({k: first})
        yield compare(node, op, body.substitute({k: first}) + area.substitute({k: last}) - start)
        yield compare(node, op, area.substitute({k: last + 1}) - start)


@lru_cache(maxsize=512)
def _proposed(question: Callable[[Any, Any], Expr | None], body: Expr, k: Expr) -> Expr | None:
    return within(BRIEF, lambda: question(to_sympy(body), to_sympy(k)))


def _antidifference(summand: Any, index: Any) -> Expr | None:
    import sympy
    from sympy.concrete.gosper import gosper_term

    ratio = gosper_term(summand, index)
    return None if ratio is None else from_sympy(sympy.factor(ratio * summand))


def _primitive(summand: Any, index: Any) -> Expr:
    import sympy

    return from_sympy(sympy.integrate(summand, index, conds="none", meijerg=False, heurisch=False))
