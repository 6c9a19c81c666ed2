"""Settle the conditions of earlier results once, so that the search finds their conclusions stated."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import inf

from verify.claims import Claim
from verify.claims.reading.finishing import almost_surely
from verify.kernel import Rejected, Step, Theorem
from verify.kernel.clock import at_most
from verify.search.engine import ROUTINE, Search
from verify.search.script import Script, weakened
from verify.search.tactics.logic.instances import of_hypotheses
from verify.search.tactics.logic.structure import new_name

#: The most seconds for the conditions of one result.
_CONDITIONS = 0.5


def unguarded(claim: Claim) -> tuple[Claim, list[Theorem]]:
    """The claim with B for each `implies(A, B)` where bounds on numbers give A, and the proofs of B."""
    search, found = Search(inf), {}
    numbers = [h for h in claim.hypotheses if Claim((), h).is_elementary and h.op != "implies"]
    for hypothesis in (h for h in claim.given if h.op == "implies" or h.ops >= {"implies", "surely"}):
        inner = hypothesis.args[0] if hypothesis.op == "surely" else hypothesis
        if inner.op == "implies" and (needed := Claim(tuple(numbers), inner.args[0])).is_elementary:
            with at_most(_CONDITIONS), suppress(Rejected):
                if met := search.routine(needed) or search.prove(needed, 0):
                    body = almost_surely(inner.args[1])
                    script = Script(search, Claim((*numbers, hypothesis), body)).know(met)
                    while (show := script.goal.show).op in ("forall", "forall_in", "surely"):
                        script.step(
                            "introduce", new_name(script.goal, show.args[1]) if show.is_binder else ""
                        )
                    found[hypothesis] = of_hypotheses(script.fork(), ROUTINE) or script.finish()
    given = (found[h].claim.show if h in found else h for h in claim.given)
    return Claim(tuple(dict.fromkeys(given)), claim.show), list(found.values())


def pieces(theorem: Theorem) -> Sequence[Theorem]:
    """What stands after the step that assumes means to be finite, which can only be the first."""
    return theorem.premises if theorem.rule.name == "assume_finite" else [theorem]


def moved(
    theorem: Theorem, claim: Claim, lemmas: Sequence[Theorem], parts: Sequence[Theorem] = ()
) -> Theorem:
    """For a claim whose hypotheses, with the lemmas, give those of its pieces or of these `parts`.

    Raises Rejected.
    """
    step = Step(claim, "assume_finite", *theorem.args) if theorem.rule.name == "assume_finite" else None
    goals, parts = step.subgoals if step else [claim], parts or pieces(theorem)
    if [goal.show for goal in goals] != [part.claim.show for part in parts]:
        raise Rejected("the claim has another conclusion")
    found = [
        Script(Search(inf), goal).know(*lemmas).finish(partial(weakened, part))
        for goal, part in zip(goals, parts, strict=True)
    ]
    return step.conclude(found) if step else found[0]
