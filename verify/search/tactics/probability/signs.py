"""What every method may know of a mean at hand: the bounds that its integrand plainly has."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.domain import is_total
from verify.claims.expr import CONNECTIVES, RELATIONS, ZERO, call, compare
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.rules.base import is_stated

from ...script import Script
from ...terms import is_elementary
from ..functions.optimality import lower_bounds
from .steps import fact, is_about_means, stated


def of_means(script: Script, terms: Sequence[Expr]) -> None:
    """Each is proved once, from next to no hypotheses."""
    goal, found = script.goal, []
    if goal.show.op not in (*RELATIONS, *CONNECTIVES) or goal.show.is_random > is_about_means(goal.show):
        return
    for node in (term for term in terms if term.op in ("expect", "prob", "variance")):
        low, is_defined = lower_bound(goal, node), compare(node, "==", node)
        if low is None or is_stated(goal, compare(node, ">=", low)):
            continue
        if Algebra.of(goal.given, [goal.show]).is_defined(node):
            more = [h for h in stated(goal, "forall") if not is_about_means(h) and "apply" in node.ops]
            if node.op == "prob" and not is_total(node.args[0]):
                more += (h for h in goal.hypotheses if is_elementary(h))
            own = Script(script.search, Claim((is_defined, *more), is_defined))
            found.append(script.search.remember((of_means, own.goal), partial(_bound, own, node, low)))
    script.know(*filter(None, found))


def lower_bound(goal: Claim, node: Expr) -> Expr | None:
    inner = node.args[0]
    if node.op != "expect" or not node.is_scalar:
        return ZERO if node.is_scalar else None
    for low in lower_bounds(goal, inner.args[0]) if inner.op == "apply" else ():
        if not low.is_random:
            return low
    with suppress(Rejected):
        return None if -1 in Algebra.of((), [inner]).sign_of(inner) else ZERO
    return None


def _bound(script: Script, node: Expr, low: Expr) -> Theorem | None:
    with suppress(Rejected):
        return at_least(script, node, low)
    return None


def at_least(script: Script, node: Expr, low: Expr) -> Theorem:
    inner = node.args[0]
    if node.op == "prob":
        return fact(script, "a probability", X=call("indicator", inner))
    if node.op == "variance":
        return fact(script, "a variance", X=inner)
    own = script.showing(compare(node, ">=", low)).step("integrand", inner)
    return own.use("a mean above a bound", {"X": inner, "c": low}).finish()
