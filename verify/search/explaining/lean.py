"""Rebuild a proof from its leaves up, so that each step has only the hypotheses that it needs."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from verify.claims import Claim, Expr
from verify.claims.expr import conjuncts
from verify.kernel import Premise, Rejected, Step, Theorem, Unproved
from verify.kernel.clock import OutOfTime
from verify.kernel.errors import within_bounds
from verify.kernel.rules.quantifiers import instance

from ..engine import Search
from .adding import LEAN, by_adding
from .certifying import Certifier
from .cores import core
from .origins import named_terms, origins

#: For one proof: the steps that it may try in vain, and the work for each certificate and for them all.
_TRIALS, _WORK_OF_A_LEAF, _WORK, _WORK_BESIDE_Z3 = 120, 90_000, 400_000, 15_000
_MAX_SPLITS, _SMALL, _NEAR = 6, 12, 12
_BUDGETS = {"polynomial": {"budget": 120_000}, "enclose": {"budget": 2_000}, "subdivide": {"budget": 60_000}}
#: Too costly to try again and again.
_SLOW = ("tabulate",)
Hypotheses = frozenset[Expr]


class _Lacks(Rejected):
    """The subgoal's proof needs these too."""

    def __init__(self, hypotheses: Iterable[Expr]) -> None:
        self.hypotheses = frozenset(hypotheses)


class Trimmer:
    """Steps that nothing uses are dropped, and z3's word is replaced by a certificate where one is found."""

    def __init__(self, deadline: float) -> None:
        self._deadline, self._trials, self._work = deadline, _TRIALS, _WORK
        self._done: dict[Theorem | Claim, Theorem] = {}
        self._is_certifying = False
        self._needs_z3 = False

    def trimmed(self, theorem: Theorem) -> Theorem:
        """Of the same claim. Its first step is `keep` if some hypotheses are not needed."""
        if _cites_z3(theorem):
            self.give_way()
        with suppress(Rejected), within_bounds():
            return _fitted(self._lean(theorem), theorem.claim)
        return theorem

    def _lean(self, theorem: Theorem) -> Theorem:
        """Of the same conclusion, from some of its hypotheses or their conjuncts."""
        while theorem.rule.name == "keep":
            theorem = theorem.premises[0]
        if theorem in LEAN:
            return theorem
        if theorem not in self._done:
            found = None
            with suppress(OutOfTime):
                found = (
                    self._without_z3(theorem)
                    if theorem.rule.name == "polynomial"
                    else self._shortened(theorem)
                )
            self._done[theorem] = found or self._as_it_is(theorem)
        return self._done[theorem]

    def _as_it_is(self, theorem: Theorem) -> Theorem:
        if theorem.premises and time.monotonic() < self._deadline:
            with suppress(Rejected):
                premises = [_fitted(self._lean(premise), premise.claim) for premise in theorem.premises]
                theorem = Step(theorem.claim, theorem.rule.name, *theorem.args).conclude(premises)
        return theorem

    def _without_z3(self, theorem: Theorem) -> Theorem | None:
        claim, known = theorem.claim, theorem.args[0] if theorem.args else ()
        if claim not in self._done:
            found = None if known else self._certified(claim, (), -1) or self._added(claim)
            needed, known = (frozenset(claim.hypotheses), known) if found else core(theorem)
            narrow = Claim(tuple(h for h in claim.hypotheses if h in needed or h.size <= _SMALL), claim.show)
            if not (found := found or self._certified(narrow, known, 0 if self._needs_z3 else _MAX_SPLITS)):
                self.give_way()
            args = (known, *theorem.args[1:]) if theorem.args else ()
            if not (found := found or self._least(theorem, args, needed)):
                return None
            self._done[claim] = found
        return self._done[claim]

    def give_way(self) -> None:
        """Once the proof trusts z3 anyway, only certificates that are quickly found are worth their time."""
        self._needs_z3, self._work = True, min(self._work, _WORK_BESIDE_Z3)

    def _added(self, claim: Claim) -> Theorem | None:
        found = by_adding(Search(self._deadline), claim, claim.hypotheses[-_NEAR:])
        return found and self._lean(found)

    def _certified(self, claim: Claim, known: Any, splits: int) -> Theorem | None:
        """The sums of squares leave side conditions to z3, and those get no more than one try."""
        if self._work <= 0 or (self._is_certifying and splits > 0):
            return None
        allowed = min(_WORK_OF_A_LEAF, self._work)
        certifier = Certifier(self._deadline, allowed, known)
        found = certifier.prove(claim, splits if splits > 0 or not self._is_certifying else 0)
        self._work -= allowed - certifier.work
        before, self._is_certifying = self._is_certifying, True
        try:
            return found and self._lean(found)
        finally:
            self._is_certifying = before

    def _shortened(self, theorem: Theorem) -> Theorem | None:
        claim, rule, args = theorem.claim, theorem.rule.name, theorem.args
        if time.monotonic() > self._deadline or rule in _SLOW:
            return None
        stated = frozenset(claim.hypotheses)
        for premise in (premise for premise in theorem.premises[::-1] if premise.claim.show == claim.show):
            if {*stated, *claim.given}.issuperset(self._lean(premise).claim.given):
                return self._lean(premise)
        if rule in ("restate", "instantiate", "generalise"):
            args = (_entries_for(theorem, self._lean(theorem.premises[-1]).claim),)
        named = frozenset(part for formula in _formulas(args) for part in conjuncts(formula))
        return self._least(theorem, args, named & stated)

    def _least(self, theorem: Theorem, args: Sequence[Any], kept: Hypotheses) -> Theorem | None:
        """The step from `kept` and as few more as it takes. Ranges are preferred, and then short formulas."""
        claim, rule = theorem.claim, theorem.rule.name
        steps: dict[Hypotheses, Step | Rejected] = {}

        def step(some: Hypotheses) -> Step:
            if some not in steps:
                self._trials -= 1
                goal = Claim(tuple(h for h in claim.hypotheses if h in some), claim.show)
                try:
                    steps[some] = Step(goal, rule, *args, **_BUDGETS.get(rule, {}))
                except Rejected as error:
                    steps[some] = error
            if isinstance(found := steps[some], Rejected):
                raise found
            return found

        def is_taken(some: Hypotheses) -> bool:
            with suppress(Rejected):
                return bool(step(some))
            return False

        kept |= self._asked_by(theorem, theorem.premises[-1:])
        for _ in range(len(theorem.premises) + len(claim.hypotheses) + 1):
            try:
                taken = step(kept)
                self._trials += 1
                return taken.conclude([self._covering(theorem, subgoal) for subgoal in taken.subgoals])
            except _Lacks as lacks:
                more = lacks.hypotheses - kept
            except Rejected as error:
                about = [error.condition] if isinstance(error, Unproved) else [claim.show, *kept]
                more = self._fewest(
                    kept, _tiers([h for h in claim.hypotheses if h not in kept], about), is_taken
                )
            if not more:
                break
            kept |= more
        return None

    def _asked_by(self, theorem: Theorem, premises: Sequence[Theorem]) -> Hypotheses:
        """The hypotheses of `theorem` that the proofs of these premises rest on."""
        found, stated = set[Expr](), frozenset(theorem.claim.hypotheses)
        for premise in premises:
            sources = origins(theorem.claim, theorem.rule.name, theorem.args, premise.claim)
            found.update(
                h for used in self._lean(premise).claim.hypotheses for h in sources.get(used, (used,))
            )
        return stated & found

    def _covering(self, theorem: Theorem, subgoal: Claim) -> Theorem:
        """Its proof, from that of the old subgoal with the same conclusion. Raises _Lacks."""
        same = [premise for premise in theorem.premises if premise.claim.show == subgoal.show]
        for premise in sorted(same, key=lambda p: len({*subgoal.hypotheses} - {*p.claim.hypotheses})):
            if {*self._lean(premise).claim.hypotheses} <= {*subgoal.hypotheses}:
                return _fitted(self._lean(premise), subgoal)
        if not same and (found := self._certified(subgoal, (), 0)):  # it was made from the hypotheses
            return _fitted(found, subgoal)
        raise _Lacks(self._asked_by(theorem, same or theorem.premises))

    def _fewest(
        self, kept: Hypotheses, tiers: Iterable[Sequence[Expr]], suffice: Callable[[Hypotheses], bool]
    ) -> Hypotheses:
        """Of the first tier that suffices, by halving: none can be left out, while the trials last."""

        def among(base: Hypotheses, candidates: Sequence[Expr], has_grown: bool) -> Hypotheses:
            if self._trials <= 0 or time.monotonic() > self._deadline:
                return frozenset(candidates)
            if has_grown and suffice(base):
                return frozenset()
            if len(candidates) == 1:
                return frozenset(candidates)
            first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
            late = among(base | {*first}, second, True)
            return late | among(base | late, first, bool(late))

        tier = next((tier for tier in tiers if tier and suffice(kept | {*tier})), None)
        return among(kept, tier, False) if tier else frozenset()


def _cites_z3(theorem: Theorem) -> bool:
    cited = (arg for arg in theorem.args if isinstance(arg, Premise))
    return "z3" in theorem.trusts and (
        any("z3" in premise.trusts for premise in cited) or any(map(_cites_z3, theorem.premises))
    )


def _tiers(candidates: Sequence[Expr], about: Sequence[Expr]) -> Iterator[list[Expr]]:
    variables = {v for formula in about for v in formula.variables}
    ordered = sorted(candidates, key=lambda h: h.size)
    near = [h for h in ordered if variables.issuperset(h.variables)]
    yield [h for h in near if h.size <= _SMALL]
    yield near
    yield [*near, *(h for h in ordered if h not in near)]


def _formulas(args: Any) -> Iterator[Expr]:
    if isinstance(args, tuple):
        yield from (formula for arg in args for formula in _formulas(arg))
    elif isinstance(args, Expr) and args.is_formula:
        yield args


def _entries_for(theorem: Theorem, needed: Claim) -> tuple[Any, ...]:
    """Those of the rule's instances, terms or new hypotheses that the rest of the proof uses."""
    entries, used = theorem.args[0], frozenset(needed.hypotheses)
    if theorem.rule.name == "restate":
        return needed.given
    if theorem.rule.name == "instantiate":
        return tuple(entry for entry in entries if not used.isdisjoint(conjuncts(instance(*entry)[1])))
    terms = named_terms(entries, needed).values()
    return tuple(group for group in entries if group[0] in terms)


def _fitted(theorem: Theorem, goal: Claim) -> Theorem:
    if theorem.claim == goal:
        return theorem
    places = {h: place for place, h in enumerate(goal.hypotheses)}
    if not all(h in places for h in theorem.claim.given):
        return Step(goal, "restate", theorem.claim.given).conclude([theorem])
    return Step(goal, "keep", tuple(places[h] for h in theorem.claim.given)).conclude([theorem])
