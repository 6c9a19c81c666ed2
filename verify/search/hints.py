"""An author's hints as the outline of a proof: each piece is proved once, at the effort that it needs."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Literal, NamedTuple

from verify.claims import Claim, Expr
from verify.kernel import Theorem

from .counterexamples import find_counterexample
from .engine import Search
from .script import Script, weakened
from .tactics.probability.assumptions import assuming_finite_means
from .tactics.probability.families import with_whole_families
from .terms import UNIVERSAL, is_elementary


class HintStatus(NamedTuple):
    """A hint that is not proved or refuted is undecided, and `message` says how far it got."""

    hint: Expr
    verdict: Literal["proved", "refuted", "undecided"]
    seconds: float
    message: str


#: Small examples seldom show that a claim with these has lost a hypothesis that it needs.
_UNTESTABLE = frozenset({"surely", "expect", "prob", "oo"})


def _objects(formula: Expr) -> set[Expr]:
    """Its sequences, functions and sets."""
    return {v for v in formula.variables if v.sort.kind in ("map", "set")}


class Pieces:
    """Each hint from the hypotheses and the hints before it, and then the conclusion from them all."""

    def __init__(
        self, search: Search, claim: Claim, hints: Sequence[Expr], *, may_assume: bool = False
    ) -> None:
        """If it `may_assume`, the means in the conclusion and the hints need not be proved finite."""
        self._may_assume = may_assume
        self.search, self._claim, self._hints = search, claim, tuple(hints)
        self._shows = (*hints, claim.show)
        #: For each piece, its proofs, by the hints that they assume.
        self._proofs: list[dict[tuple[int, ...], Theorem]] = [{} for _ in self._shows]
        self._false: dict[int, str] = {}
        self._seconds = [0.0 for _ in self._shows]

    def attempt(self, level: int, plans: int, *, may_skip: bool) -> Theorem | None:
        """With `may_skip`, a piece is also tried without the hints that have stalled. Raises OutOfTime."""
        for n in range(len(self._shows)):
            if n not in self._false and not self._proofs[n]:
                self._try(n, [i for i in range(n) if i not in self._false], level, plans)
        for n in range(len(self._shows)) if may_skip else ():
            if n not in self._false and n not in (settled := self._settled()):
                self._try(n, [i for i in settled if i < n], level, plans)
        settled = self._settled()
        if (last := settled.pop(len(self._hints), None)) is None:
            return None
        return (
            Script(self.search, self._claim)
            .then(self._start)
            .know(*settled.values())
            .finish(lambda g: weakened(last, g))
        )

    @cached_property
    def _start(self) -> Script:
        script = Script(self.search, self._claim)
        if "random" not in self._claim.ops:
            return assuming_finite_means(script, self._hints) if self._may_assume else script
        whole = with_whole_families(script.fork())
        if not self._may_assume:
            return whole
        script = assuming_finite_means(script, self._hints, whole.goal)  # only the first step may assume
        return whole if script.goal == self._claim else with_whole_families(script)

    def _try(self, n: int, assumed: Sequence[int], level: int, plans: int) -> None:
        piece = self._start.goal.assuming(*(self._hints[i] for i in assumed)).showing(self._shows[n])
        with self._timed(n):
            narrow = self._narrowed(piece, [self._hints[i] for i in assumed]) if level == 0 else None
            if narrow and (theorem := self.search.attempt(narrow, level, plans)):
                self._proofs[n][tuple(assumed)] = weakened(theorem, piece)
            elif theorem := self.search.attempt(piece if self._hints else self._start.goal, level, plans):
                self._proofs[n][tuple(assumed)] = theorem

    def _narrowed(self, piece: Claim, hints: Sequence[Expr]) -> Claim | None:
        """With fewer quantified hypotheses, since each slows every step, unless it is then false."""
        if not self._hints or self.search.premises or "forall_in" not in piece.ops or piece.ops & _UNTESTABLE:
            return None
        if not _objects(piece.show):
            narrow = Claim(tuple(h for h in piece.given if is_elementary(h)), piece.show)
            return None if self.search.is_false(narrow) else narrow
        if not hints:
            return None
        if piece.show.op in UNIVERSAL:  # about one step, where few instances arise
            return None
        if not piece.ops.isdisjoint(("grad", "prox", "project", "subgradient")):  # these choose their own
            return None
        kept = [
            [h for h in piece.given if _objects(h) <= _objects(piece.show)],
            [h for h in piece.given if h in hints or h.ops.isdisjoint(UNIVERSAL)],
            [h for h in piece.given if _objects(h) <= _objects(piece.show) | _objects(hints[-1])],
        ]
        for given in kept:
            is_simpler = any(h not in given and not h.ops.isdisjoint(UNIVERSAL) for h in piece.given)
            if is_simpler and not self.search.is_false(narrow := Claim(tuple(given), piece.show)):
                return narrow
        return None

    def _settled(self) -> dict[int, Theorem]:
        """The pieces whose proofs rest on no hint that is open."""
        found: dict[int, Theorem] = {}
        for n, proofs in enumerate(self._proofs):
            for assumed in [assumed for assumed in proofs if found.keys() >= {*assumed}]:
                found[n] = proofs[assumed]
        return found

    def refute(self, effort: int, seed: int) -> None:
        """Look for a counterexample to each hint that has been tried and has stalled."""
        for n, hint in enumerate(self._hints):
            if self._seconds[n] and not self._proofs[n] and n not in self._false:
                with self._timed(n):
                    if found := find_counterexample(self._claim.showing(hint), effort, seed):
                        self._false[n] = found.reason()

    @contextmanager
    def _timed(self, n: int) -> Iterator[None]:
        start = time.monotonic()
        try:
            yield
        finally:
            self._seconds[n] += time.monotonic() - start

    def statuses(self) -> tuple[HintStatus, ...]:
        return tuple(map(self._status, range(len(self._hints))))

    def _status(self, n: int) -> HintStatus:
        hint, seconds, settled = self._hints[n], self._seconds[n], self._settled()
        if n in settled or n in self._false:
            return HintStatus(hint, "proved" if n in settled else "refuted", seconds, self._false.get(n, ""))
        for first in (i for assumed in self._proofs[n] for i in assumed if i not in settled):
            return HintStatus(hint, "undecided", seconds, f"It follows once hint {first + 1} is proved.")
        return HintStatus(
            hint, "undecided", seconds, "No proof was found." if seconds else "It was not tried."
        )

    def obstacle(self, text: Callable[[Expr], str]) -> str:
        """The first piece that stalled, in a sentence or two. Empty if there are no hints."""
        rest = " The conclusion follows from the hints." if self._proofs[-1] else ""
        for n, status in enumerate(self.statuses()):
            if status.verdict == "refuted":
                hint = text(status.hint)
                return f"The hint {hint} is false, so no proof can go through it. Correct or remove it."
            if status.verdict == "undecided":
                return f"The first to stall is hint {n + 1}, {text(status.hint)}.{rest}"
        return "Every hint is proved, but not the step from them to the conclusion." if self._hints else ""
