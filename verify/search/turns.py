"""Give the counterexample search its turns, even while one attempt at a proof runs long."""

from __future__ import annotations

import time

from verify.claims import Claim
from verify.kernel import Counterexample
from verify.kernel.clock import OutOfTime, at_most

from .counterexamples import find_counterexample

#: For each effort, the most seconds that it waits, and the largest share of the time limit.
_WAITS = ((0.0, 0.0), (0.5, 0.1), (6.0, 0.6), (12.0, 1.0))
_THOROUGH = 2


class Refuted(Exception):
    """Ends the search for a proof, however deep it is."""

    def __init__(self, found: Counterexample) -> None:
        self.found = found


class Turns:
    """Each effort runs once, and in order. So the clock decides when a counterexample is found, not which."""

    def __init__(self, claim: Claim, seed: int, seconds: float, *, has_hints: bool = False) -> None:
        self._claim, self._seed, self._next = claim, seed, 0
        now = time.monotonic()
        self._deadline = now + seconds
        self._due = [now + min(most, share * seconds) for most, share in _WAITS]
        self._due[_THOROUGH] += (self._due[_THOROUGH] - now) * has_hints  # each hint needs its own proof

    def up_to(self, effort: int) -> None:
        """Raises Refuted, or OutOfTime."""
        while self._next <= effort:
            self._next += 1
            start = time.monotonic()
            if found := self._look(self._next - 1):
                raise Refuted(found)
            # A turn's own time is no waiting: the search for a proof is owed all of that.
            self._due = [due + time.monotonic() - start for due in self._due]

    def if_due(self) -> None:
        if self._next < len(_WAITS) and time.monotonic() > self._due[self._next]:
            self.up_to(self._next)

    def rest(self) -> None:
        self.up_to(len(_WAITS) - 1)

    def _look(self, effort: int) -> Counterexample | None:
        if effort == _THOROUGH and self._claim.is_elementary:
            with at_most(self._deadline - time.monotonic()):  # a long or nested sum makes its work dear
                return find_counterexample(self._claim, effort, self._seed)
            raise OutOfTime
        if effort < len(_WAITS) - 1:
            return find_counterexample(self._claim, effort, self._seed)
        if self._claim.is_elementary:
            return None
        from .models import counterexample

        return counterexample(self._claim, effort, self._seed, deadline=self._deadline - 1)
