"""What to tell an author about a claim that is undecided."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.expr import conjuncts
from verify.kernel.clock import OutOfTime
from verify.kernel.errors import OutOfBudget

from .counterexamples import evidence
from .engine import Search
from .hints import Pieces
from .terms import linked_variables

#: Past the time limit, to tell the easy parts of a conclusion from the one that stalled.
_GRACE = 0.1
#: The first kind of operator that the goal has says which hint is likely to help.
_ADVICE = (
    ({"prob"}, "the bound for a single event, or on the mean that controls it"),
    ({"expect", "expect_at"}, "the bound for one step, in expectation"),
    ({"limit", "seq_limit", "series"}, "a bound that holds before the limit is taken"),
    ({"integral"}, "a bound on the integrand"),
    ({"sum", "prod"}, "the bound for one term, as forall(..., t, first, last)"),
    ({"index"}, "an invariant that each step keeps, as forall(..., t, first, last)"),
)


def what_is_left(
    claim: Claim, pieces: Pieces, timed_out: bool, seed: int, text: Callable[[Expr], str]
) -> str:
    """`text` prints a formula in the author's definitions."""
    goal = _smallest(claim, pieces.search.scalar.stuck if not pieces.statuses() else None)
    given = ", ".join(dict.fromkeys(map(text, _bearing_on(goal))))
    left = pieces.obstacle(text) or f"Left to show: {text(goal.show)}{given and ', given '}{given}."
    hint = next((advice for ops, advice in _ADVICE if ops & goal.show.ops), "an intermediate claim")
    cause, longer = ("time limit passed", "a longer timeout, or ") if timed_out else ("search ended", "")
    return (
        f"The {cause} with no proof and no counterexample. {left} {evidence(claim, seed)} "
        f"Try {longer}as a hint {hint}."
    )


def _smallest(claim: Claim, stuck: Claim | None) -> Claim:
    """The prover's last goal, if the author would know it. Otherwise the first part with no quick proof."""
    if (
        stuck
        and claim.is_elementary
        and {*stuck.variables} <= {*claim.variables}
        and stuck.show.variables
        and stuck.show.size < claim.show.size
        and "==" not in claim.show.ops
    ):
        return stuck
    *parts, last = map(claim.showing, conjuncts(claim.show))
    search = Search(time.monotonic() + _GRACE)
    for part in parts:
        with suppress(OutOfTime, OutOfBudget):
            if search.attempt(part, 0, 2):
                continue
        return part
    return last


def _bearing_on(goal: Claim) -> list[Expr]:
    """The hypotheses that say something, and that shared variables link to the conclusion."""
    telling = [h for h in goal.given if h.variables and not (h.op == "==" and h.args[0] == h.args[1])]
    names = linked_variables(goal.show, telling)
    return [h for h in telling if not names.isdisjoint(h.variables)]
