"""The search for a proof of any claim. Each theory reduces it, until the scalar prover can take over."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from math import inf
from typing import Any, TypeVar

from verify.claims import Claim, Expr
from verify.kernel import Premise, Rejected, Theorem
from verify.kernel.clock import OutOfTime

from .prover import PLANS_PER_LEVEL
from .scalar import ScalarSearch
from .script import Prove, Script, weakened

T = TypeVar("T")
#: From a script at its first goal, and the depth that is left, to a theorem. It may raise Rejected.
Method = Callable[[Script, int], Theorem | None]
#: The depths of a side condition, and of a guess that is worth no more than one call of z3.
ROUTINE, GLANCE = -1, -2
_MAX_NESTING, _MAX_DEPTH = 60, 3

#: The work that one speculative method may take in the first stage.
_VENTURE, _REFUTING = 1600, 40


class _OutOfWork(Exception):
    """A speculative method has taken all the work that it may."""


class Search:
    """`premises` are the theorems beside the library's that a proof may apply. It often calls `pause`."""

    def __init__(
        self, deadline: float, premises: Sequence[Premise] = (), pause: Callable[[], None] | None = None
    ) -> None:
        self.deadline, self.premises, self.pause = deadline, tuple(premises), pause
        self.scalar = ScalarSearch(deadline, lambda: self.pause() if self.pause else None)
        self.level, self.plans = 0, PLANS_PER_LEVEL
        self._work, self._allowed = 0.0, inf
        self._proved: dict[Expr, list[Theorem]] = defaultdict(list)
        self._failed: dict[Claim, tuple[int, int, int]] = {}
        self._open: list[Claim] = []
        self._remembered: dict[Hashable, Any] = {}
        #: Lists of hypotheses in which the last follows from the others.
        self.derived: set[tuple[Expr, ...]] = set()
        #: What `Script.note` has added to any goal.
        self.noted: set[Expr] = set()

    @property
    def nesting(self) -> int:
        """How many goals are open."""
        return len(self._open)

    def is_asked(self, formula: Expr) -> bool:
        """Whether it is a part of the first conclusion, and so no guess."""
        return any(formula in claim.show.walk() for claim in self._open[:1])

    def attempt(self, claim: Claim, level: int, plans: int = PLANS_PER_LEVEL) -> Theorem | None:
        """A proof within the budgets of one level. Raises OutOfTime."""
        self.level, self.plans = level, plans
        depth = min(level + 1, _MAX_DEPTH)
        if not self.premises:
            return self.prove(claim, depth)
        from .tactics.logic.citing import from_other_checks

        alone = self._alone
        theorem = alone.attempt(claim, level, plans) or from_other_checks(alone, self.premises, claim, depth)
        return theorem or (self.prove(claim, depth) if level and not claim.is_elementary else None)

    @cached_property
    def _alone(self) -> Search:
        """The same search with no premises. It goes first, so that a proof applies only what it needs."""
        twin = Search(self.deadline, pause=self.pause)
        twin.scalar = self.scalar
        return twin

    def venture(self, method: Method, script: Script, depth: int, shares: int = 1) -> Theorem | None:
        """Try what may be a wrong turn, but leave work for the methods after it."""
        before = self._allowed
        share = _VENTURE * 3 ** (self.level + (self.plans >= PLANS_PER_LEVEL)) / (1 if before == inf else 2)
        self._allowed = min(before, self._work + shares * share)
        try:
            return method(script, depth)
        except _OutOfWork:
            if self._work > before:
                raise
            return None
        finally:
            self._allowed = before

    def tick(self, work: float = 0.5) -> None:
        """Count work, in units of about half a millisecond. Raises OutOfTime."""
        self._work += work
        if self._work > self._allowed:
            raise _OutOfWork
        if time.monotonic() > self.deadline:
            raise OutOfTime
        if self.pause:
            self.pause()

    def prove(self, claim: Claim, depth: int) -> Theorem | None:
        """With at most `depth` speculative steps on any branch, or with ROUTINE or GLANCE effort."""
        from .methods import methods_for

        if theorem := self._earlier(claim):
            return theorem
        effort = (self.level, self.plans, depth) if depth >= 0 else (0, 0, depth)
        failed = self._failed.get(claim)
        if failed and all(then >= now for then, now in zip(failed, effort, strict=True)):
            return None
        if claim in self._open or len(self._open) > _MAX_NESTING:
            return None
        if depth < 0 and not self.noted.isdisjoint(claim.given):
            with suppress(Rejected):
                if (script := Script(self, claim).forget_notes([claim.show])).goal != claim:
                    theorem = self.prove(script.goal, depth)
                    return theorem and script.above(theorem)
        self._open.append(claim)
        try:
            for method in methods_for(self, claim, depth):
                with suppress(Rejected):
                    if theorem := method(Script(self, claim), depth):
                        self._proved[claim.show].append(theorem)
                        return theorem
        finally:
            self._open.pop()
        self._failed[claim] = effort
        return None

    def _earlier(self, claim: Claim) -> Theorem | None:
        """From a theorem with the same conclusion and no other hypotheses."""
        found = self._proved.get(claim.show, ())
        given = set(claim.given) if found else set()
        return next((weakened(t, claim) for t in found if given.issuperset(t.claim.given)), None)

    def is_false(self, claim: Claim) -> bool:
        """Whether a small example refutes a subgoal, which saves the search for its proof."""
        from .models import counterexample
        from .tactics.probability.naming import at_fixed_values

        given = tuple(h for n, h in enumerate(claim.given) if claim.given[: n + 1] not in self.derived)
        plain = Claim(given, claim.show)

        def look() -> bool:
            self.tick(_REFUTING)
            tested = at_fixed_values(plain) if any(f.is_random for f in plain.formulas) else plain
            return bool(tested and counterexample(tested, 0, 0, prove=False))

        return self.remember((counterexample, plain), look)

    def routine(self, claim: Claim) -> Theorem | None:
        """A quick proof of a range, a sign or a domain condition."""
        return self.prove(claim, ROUTINE)

    def glance(self, claim: Claim) -> Theorem | None:
        return self.prove(claim, GLANCE)

    def at(self, depth: int) -> Prove:
        return partial(self.prove, depth=depth)

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        """Work that does not depend on the level is done once. Fork a script that comes from here."""
        if key not in self._remembered:
            self._remembered[key] = work()
        result: T = self._remembered[key]
        return result
