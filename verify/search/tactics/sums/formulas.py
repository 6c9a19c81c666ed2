"""Put in the formulas of sequences, where that leaves a claim about numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.claims import Claim, Expr
from verify.claims.expr import compare
from verify.kernel import Theorem

from ...script import Script
from ...terms import is_elementary
from ..logic.closing import without_the_theories
from ..logic.patterns import open_binders
from ..logic.steps import clauses, indices
from .inside import Inside

if TYPE_CHECKING:
    from ...engine import Method


def that_has_formulas(claim: Claim) -> Method | None:
    """If formulas are all that is known of its sequences, which occur only in sums that are not nested."""
    sums = [node for node in claim.show.subterms if node.op == "sum"]
    if not sums or any(n.op == "index" for n in claim.show.subterms) or claim.show.op == "==":
        return None
    given = [c for h in claim.hypotheses if not is_elementary(h) for _, c in clauses(h)]
    known = {place for clause in given for place, _ in indices(clause)}
    is_plain = all(map(_is_a_formula, given)) and not any("sum" in node.args[0].ops for node in sums)
    shown = {place for place, _ in indices(claim.show)}
    return _with_formulas if is_plain and shown and shown <= known and len(known) == len(given) else None


def _is_a_formula(clause: Expr) -> bool:
    return clause.op == "==" and clause.args[0].op == "index" and is_elementary(clause.args[1])


def _with_formulas(script: Script, depth: int) -> Theorem | None:
    for node in (node for node in open_binders(script, [script.goal.show]) if "index" in node.ops):
        inside = Inside(script, [node])
        for equation in filter(_is_a_formula, inside.facts()):
            inside.rewrite(*equation.args)
        body = inside.rewritten(inside.bodies[0]).substitute({inside.k: node.args[1]})
        script.put(inside.summed(compare(node, "==", node.with_args((body, *node.args[1:])))))
    return without_the_theories(script, depth)
