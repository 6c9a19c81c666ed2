"""The search for a proof of any claim. Each theory reduces it, until the scalar prover can take over."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from verify.claims import Claim
from verify.kernel import Premise, Rejected, Theorem

from .prover import PLANS_PER_LEVEL, OutOfTime, Prover
from .script import Prove, Script

#: From a script at its first goal, and the depth that is left, to a theorem. It may raise Rejected.
Method = Callable[[Script, int], Theorem | None]
_MAX_NESTING = 40


class Search:
    """`premises` are the theorems beside the library's that a proof may apply."""

    def __init__(self, deadline: float, premises: Sequence[Premise] = ()) -> None:
        self.deadline, self.premises = deadline, tuple(premises)
        self.scalar = Prover(deadline)
        self.level, self.plans = 0, PLANS_PER_LEVEL
        self._proved: dict[Claim, Theorem] = {}
        self._failed: dict[Claim, tuple[int, int, int]] = {}
        self._open: list[Claim] = []

    @property
    def stuck(self) -> Claim | None:
        return self.scalar.stuck

    def attempt(self, claim: Claim, level: int, plans: int = PLANS_PER_LEVEL) -> Theorem | None:
        """A proof within the budgets of one level. Raises OutOfTime."""
        self.level, self.plans = level, plans
        return self.prove(claim, level + 1)

    def tick(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def prove(self, claim: Claim, depth: int) -> Theorem | None:
        """With at most `depth` speculative steps on any branch. -1 is for routine side conditions."""
        from .methods import methods_for

        effort = (self.level, self.plans, depth) if depth >= 0 else (0, 0, -1)
        if claim in self._proved or self._failed.get(claim, (-1, 0, 0)) >= effort:
            return self._proved.get(claim)
        if claim in self._open or len(self._open) > _MAX_NESTING:
            return None
        self._open.append(claim)
        try:
            for method in methods_for(self, claim, depth):
                with suppress(Rejected):
                    if theorem := method(Script(self, claim), depth):
                        return self._proved.setdefault(claim, theorem)
        finally:
            self._open.pop()
        self._failed[claim] = effort
        return None

    def routine(self, claim: Claim) -> Theorem | None:
        """A quick proof of a range, a sign or a domain condition."""
        return self.prove(claim, -1)

    def at(self, depth: int) -> Prove:
        return partial(self.prove, depth=depth)
