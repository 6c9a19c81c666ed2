"""Add up a hypothesis about one step whose potential telescopes as it is written.

The normal form would first put in the recursions, after which no two terms cancel.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import add, call, compare
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra

from ...script import Script
from ...terms import small_and_large
from ..functions.calculus import split
from ..logic.patterns import open_binders
from ..logic.steps import clauses, moved
from ..sums.inside import Inside, fact_about, from_fact
from ..sums.monomials import Monomials
from .terms import has_matrices, once

_MAX_TRIED = 2


def by_adding_steps(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    shown = [node for node in open_binders(script, [goal.show]) if node.is_scalar]
    if not shown or not has_matrices(goal):
        return None
    ends = shown[0].args[2:]
    sums = [n for n in open_binders(script, [goal.show, *goal.hypotheses]) if n.args[2:] == ends]
    with once(script, by_adding_steps) as is_first:
        for potential, rest, relation in islice(_steps(goal, shown[0]), _MAX_TRIED * is_first):
            with suppress(Rejected):
                summed = _summed(script, [n for n in sums if n.is_scalar], potential, rest, relation)
                trial = script.fork().know(summed)
                trial.step("generalise", tuple((node,) for node in sums))
                kept = (h for h in trial.goal.hypotheses if not _is_a_recursion(h))
                return trial.step("restate", tuple(kept)).finish(script.search.at(0))
    return None


def _is_a_recursion(formula: Expr) -> bool:
    return formula.op == "forall_in" and any(c.op == "==" for _, c in clauses(formula))


def _steps(claim: Claim, total: Expr) -> Iterator[tuple[Expr, Expr, str]]:
    """Sums of P and of R over the range of `total`, where P(k + 1) - P(k) is at most R(k), or equals it."""
    for around, clause in (pair for h in claim.hypotheses[::-1] for pair in clauses(h)):
        if len(around) != 1 or around[0].args[2:] != total.args[2:]:
            continue
        if clause.op not in ("<=", ">=", "==") or not clause.args[0].is_scalar:
            continue
        k, (small, large) = around[0].args[1], small_and_large(clause)
        parts = list(split(large - small, lambda part, k=k: k in part.variables))  # type: ignore[misc]
        later = {canonical(part): (c, part) for c, part in parts if k in part.variables}
        potential = []
        for c, part in list(later.values()):
            if (pair := later.get(canonical(moved(part, k, 1)))) and {(c, part), pair} <= {*parts}:
                with suppress(Rejected):
                    if Algebra.of((), [c + pair[0]]).normal(c + pair[0]).constant == 0:
                        potential.append(c * part)
                        parts = [other for other in parts if other not in ((c, part), pair)]
        if potential:
            bodies = add(potential), add(c * part for c, part in parts)
            before, rest = (call("sum", tidied(body), k, *total.args[2:]) for body in bodies)
            yield before, rest, clause.op.replace(">", "<")


def _summed(script: Script, sums: Sequence[Expr], potential: Expr, rest: Expr, relation: str) -> Theorem:
    """The change in the potential, against a combination of `sums` and the length of their range."""
    telescoped = fact_about(script, "telescoping sum", potential)
    steps, change = telescoped.claim.show.args
    inside = Inside(script, [rest, steps, *sums])
    monomials = Monomials(algebra := inside.algebra(), lambda expr: inside.k in expr.variables)
    left, parts = inside.bodies[0], []
    for node, body in zip(sums, inside.bodies[2:], strict=True):
        wanted, own = monomials.of(left), monomials.of(body)
        for key in islice((key for key in own if key in wanted and 0 not in algebra.sign(own[key])), 1):
            scale = algebra.expr(algebra.reduce(wanted[key] / own[key]))
            left = left - scale * body
            parts.append(call("mul", scale, node))
    constant = algebra.expr(algebra.normal(left))
    if not parts or inside.k in constant.variables:
        raise Rejected("the step has terms that no sum at hand has")
    count = from_fact(script, "number of terms", a=inside.first, b=inside.last)
    ones, length = count.claim.show.args
    bound = inside.summed(compare(steps, relation, add([*parts, call("mul", constant, ones)])))
    whole = script.showing(compare(change, relation, add([*parts, constant * length])))
    whole.know(telescoped, count, bound)
    whole.step("generalise", tuple((node,) for node in (steps, ones, *sums)))
    return whole.close("polynomial")
