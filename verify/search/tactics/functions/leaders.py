"""Induction for every comparator at once, where each iterate minimises a sum of the losses so far."""

from __future__ import annotations

from contextlib import suppress

from verify.claims import Claim
from verify.claims.expr import all_of, call, fresh
from verify.claims.sorts import Sort
from verify.kernel import Rejected, Theorem

from ...script import Script
from ..logic.indices import ends
from ..logic.induction import counters, empty_at, up_to
from ..logic.patterns import open_binders
from ..logic.steps import clauses
from ..sums.normal import normal_forms
from .optimality import objective
from .quantified import instantiate


def for_every_comparator(script: Script, depth: int) -> Theorem | None:
    """A comparator is a variable of the conclusion of which the hypotheses say at most where it lies."""
    goal = script.goal
    given = goal.hypotheses
    if not (sorts := _leaders(goal)):
        return None
    for equation in normal_forms(script, open_binders(script, [goal.show])):
        script.put(equation)
    goal = script.goal
    m = fresh("m", goal.formulas, "int")
    for u in (u for u in goal.show.variables if u.sort in sorts):
        about = [h for h in given if u in h.variables]
        for n in counters(goal)[:1] if all(h.op == "in" and h.args[0] == u for h in about) else ():
            y = fresh(u.value, goal.formulas, u.sort)
            general = call("forall", goal.show.substitute({u: y}), y, all_of(about).substitute({u: y}))
            for start in (ends(goal, n, 1) or empty_at(goal, n))[:1]:
                with suppress(Rejected):
                    trial = up_to(script.fork(), n, general.substitute({n: m}), m, start, depth - 1)
                    instantiate(trial, trial.goal.given[-1], (u,))
                    return trial.finish()
    return None


def _leaders(claim: Claim) -> set[Sort]:
    """The sorts of the points over which a sum is minimised at each step."""
    parts = (part for h in claim.hypotheses for around, part in clauses(h) if around and "sum" in part.ops)
    return {found[0].sort for part in parts if (found := objective(part))}
