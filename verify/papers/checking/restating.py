"""A bound that was meant to restate the line before it, and was copied or rearranged wrongly.

Nearly any failing bound has some mend. Here the mend must make it equivalent to that line.
"""

from __future__ import annotations

from verify.claims.tex.reading import unknowns_of

from .attempts import Attempt, Attempts
from .slips import Mend, Slips
from .tasks import Offer, Task


def misstated(task: Task, attempts: Attempts, until: float) -> tuple[Mend, Attempt] | None:
    """The mend, and the attempt in which the link fails beside that line."""
    if not task.restated or unknowns_of(task.reading.term) or task.reading.guesses or task.reading.doubts:
        return None
    *bounds, line = task.restated
    slips, failure = Slips(task, attempts), attempts.run(task.reading.term, task.restated, 0.07)
    if failure.is_refuted and (signs := slips.signs(failure)):
        bounds += [excuse.offer for excuse in signs]
        failure = slips.sufficient(failure, signs)[0]
    if not failure.is_refuted or line not in failure.offers:
        return None
    kinds = ("exponent", "quotient", *["factor"] * task.is_conclusion)
    for edit, term, _ in slips.candidates(kinds, (), failure):
        if attempts.left < until * attempts.seconds:
            return None
        ways = ((term, failure.offers), (line.term, (*bounds, Offer(-1, term, "excuse"))))
        if any(attempts.seems_to_fail(*way) for way in ways):
            continue
        proof = attempts.run(*ways[0], 0.15, mode="full")
        if proof.is_proved and attempts.seems_to_fail(term, bounds):
            for excuse in slips.sizes(failure, False):  # one with which the line gives the link as it stands
                if not attempts.seems_to_fail(failure.show, (*failure.offers, excuse.offer)) and (
                    attempts.seems_to_fail(failure.show, (*bounds, excuse.offer))
                ):
                    return None
            return Mend(edit, proof, *slips.source.before_and_after(edit)), failure
    return None
