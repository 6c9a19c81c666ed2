"""Carry out the tactics' plans, deepening level by level and remembering what was tried."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import tee
from typing import Any

from verify.claims import Claim, Expr
from verify.claims.expr import TRUE, compare, conjuncts
from verify.kernel import OutOfBudget, Rejected, Step, Theorem, Unproved
from verify.kernel.clock import OutOfTime

from .counterexamples.sampling import Sample
from .goal import Goal
from .plans import OPEN, By, Open, Plan, Tactic
from .schedule import AT_ONCE, LEVELS, tactics_at

_MAX_NESTING = 60
_AT_ONCE = -1  # a level below the first, with its budgets
PLANS_PER_LEVEL = 12


class _OutOfWork(Exception):
    """A plan, or the whole level, has taken all the steps that it may."""


@dataclass
class _Node:
    """A step whose subgoals are proved, are further steps, or are open."""

    step: Step
    parts: list[_Tree]


_Tree = _Node | Theorem | tuple[Claim, Open]


class Prover:
    """Proves claims. All limits count work, so only `deadline` depends on the machine."""

    def __init__(self, deadline: float, pause: Callable[[], None] | None = None) -> None:
        self._deadline, self.pause = deadline, pause
        self._level = self.work = self._allowed = 0
        self._proved: dict[Claim, Theorem] = {}
        self._failed: dict[tuple[Claim, Any], tuple[int, int]] = {}
        self._open: list[Claim] = []
        self._goals: dict[Claim, Goal] = {}
        self._samples: dict[Any, Sample] = {}
        self._plans: dict[tuple[Claim, Tactic], Iterator[By | Theorem]] = {}
        self._steps: dict[Any, tuple[Step | Rejected, int]] = {}
        #: The innermost subgoal that any proof found so far would have needed.
        self.stuck: Claim | None = None

    def attempt(self, claim: Claim, level: int, plans: int = PLANS_PER_LEVEL) -> Theorem | None:
        """A proof within the budgets of one of `LEVELS`, for so many `plans`. Raises OutOfTime."""
        return self._search(claim, level, LEVELS[level].depth, plans * LEVELS[level].steps)

    def at_once(self, claim: Claim) -> Theorem | None:
        """A proof with no choice in it: from signs, or by a short call to z3."""
        return self._search(claim, _AT_ONCE, 0, LEVELS[0].steps)

    def _search(self, claim: Claim, level: int, depth: int, steps: int) -> Theorem | None:
        self._level, self._allowed, self.work, self.stuck = level, steps, 0, None
        try:
            return self._prove(claim, depth, OPEN, needed=True)
        except _OutOfWork:
            return None

    def support(self, claim: Claim) -> int | None:
        """At how many sampled points it holds. None if it fails at one."""
        return self._sample(claim).count if self._plausible(claim) else None

    def _tactics(self) -> tuple[Tactic, ...]:
        return AT_ONCE if self._level == _AT_ONCE else tactics_at(self._level)

    def _effort_at(self, depth: int) -> tuple[int, int]:
        return self._level, depth

    def _goal(self, claim: Claim) -> Goal:
        if claim not in self._goals:
            self._goals[claim] = Goal(claim, self._sample)
        return self._goals[claim]

    def _sample(self, claim: Claim) -> Sample:
        key = frozenset(claim.given), frozenset(claim.variables)
        if key not in self._samples:
            self._samples[key] = Sample(claim.given, claim.variables)
        return self._samples[key]

    def _prove(self, claim: Claim, depth: int, leaf: Open, needed: bool = False) -> Theorem | None:
        key, effort = (claim, leaf.tactics), self._effort_at(depth)
        if claim in self._proved or self._failed.get(key, (-2, 0)) >= effort:
            return self._proved.get(claim)
        if (claim in self._open and not leaf.tactics) or len(self._open) > _MAX_NESTING:
            return None
        self._open.append(claim)
        theorem = None
        try:
            theorem = self._try_tactics(claim, depth, leaf.tactics or self._tactics(), needed)
        finally:
            self._open.pop()
            if needed and not theorem:
                self.stuck = self.stuck or claim
        if theorem:
            self._proved[claim] = theorem
        else:
            self._failed[key] = effort
        return theorem

    def _try_tactics(
        self, claim: Claim, depth: int, tactics: tuple[Tactic, ...], needed: bool
    ) -> Theorem | None:
        for plan in (plan for tactic in tactics for plan in self._proposals(claim, tactic)):
            if isinstance(plan, Theorem):
                return plan
            if plan.level > max(self._level, 0) or plan.cost > depth:
                continue
            try:
                tree = self._expand(claim, plan, depth)
            except Rejected as error:
                if plan.decisive and not isinstance(error, OutOfBudget):
                    return None
                continue
            plausible = all(self._plausible(subgoal) for subgoal, _ in leaves(tree))
            close = self._close if plan.commit else self._venture
            theorem = close(tree, depth, needed and plan.commit) if plausible else None
            if theorem or plan.commit:
                return theorem
        return None

    def _proposals(self, claim: Claim, tactic: Tactic) -> Iterator[By | Theorem]:
        if (claim, tactic) not in self._plans:
            self._plans[claim, tactic] = tee(_guarded(tactic, self._goal(claim)), 1)[0]
        return copy(self._plans[claim, tactic])

    def _plausible(self, claim: Claim) -> bool:
        return is_immediate(claim) or claim in self._proved or self._goal(claim).plausible(claim.show)

    def _expand(self, claim: Claim, plan: Plan, depth: int) -> _Tree:
        if is_immediate(claim):
            return Step(claim, "evaluate" if claim.show == TRUE else "assumption").conclude()
        if isinstance(plan, Open):
            return claim, plan
        try:
            step = self._step(claim, plan, depth)
        except Unproved as missing:
            if missing.condition == claim.show or missing.condition in claim.given:
                raise
            return self._supply(claim, missing.condition, plan, depth)
        plans = [plan.then] * len(step.subgoals) if isinstance(plan.then, Plan) else plan.then
        return _Node(step, [self._expand(*pair, depth) for pair in zip(step.subgoals, plans, strict=True)])

    def _supply(self, claim: Claim, condition: Expr, plan: By, depth: int) -> _Tree:
        """Prove a condition that a rule asked for, or set aside the boundary case in which it fails."""
        needs = claim.showing(condition)
        if self._plausible(needs) and self._prove(needs, depth, OPEN):
            return self._expand(claim, By("cut", condition, then=(OPEN, plan)), depth)
        if condition.op in (">", "!=") and plan.rule in ("rewrite", "take_limit"):
            left, right = condition.args
            nonzero = compare(left, "!=", right)
            if not self._goal(claim).is_evident(nonzero):
                return self._expand(claim, By("cases", nonzero, then=(plan, OPEN)), depth)
            if plan.rule == "take_limit" and not self._goal(claim).is_evident(compare(left, "<=", right)):
                return self._expand(claim, By("cases", condition, then=plan), depth)
        raise Rejected(f"{condition} was not proved")

    def _step(self, claim: Claim, plan: By, depth: int) -> Step:
        budget = LEVELS[max(self._level, 0)].budget(plan, depth)
        key = claim, plan.rule, plan.args
        outcome, spent = self._steps.get(key, (OutOfBudget(), -1))
        if isinstance(outcome, OutOfBudget) and spent < budget:
            self._tick()
            try:
                outcome = Step(claim, plan.rule, *plan.args, **({"budget": budget} if budget else {}))
            except Rejected as error:
                outcome = error.with_traceback(None)
            self._steps[key] = outcome, budget
        if isinstance(outcome, Rejected):
            raise outcome
        return outcome

    def _tick(self) -> None:
        self.work += 1
        if self.pause:
            self.pause()
        if time.monotonic() > self._deadline:
            raise OutOfTime
        if self.work > self._allowed:
            raise _OutOfWork

    def _venture(self, tree: _Tree, depth: int, needed: bool) -> Theorem | None:
        """Follow a plan that may be a wrong turn, but leave work for the plans after it."""
        before = self._allowed
        self._allowed = min(before, self.work + LEVELS[max(self._level, 0)].steps)
        try:
            return self._close(tree, depth, needed)
        except _OutOfWork:
            if self.work > before:
                raise
            return None
        finally:
            self._allowed = before

    def _close(self, tree: _Tree, depth: int, needed: bool) -> Theorem | None:
        if isinstance(tree, Theorem):
            return tree
        if isinstance(tree, tuple):
            return self._prove(tree[0], depth - tree[1].cost, tree[1], needed)
        premises = []
        for part in tree.parts:
            if (premise := self._close(part, depth, needed)) is None:
                return None
            premises.append(premise)
        return tree.step.conclude(premises)


def is_immediate(claim: Claim) -> bool:
    return claim.show == TRUE or any(claim.show in conjuncts(formula) for formula in claim.given)


def _guarded(tactic: Tactic, goal: Goal) -> Iterator[By | Theorem]:
    """A tactic's plans, ending where it meets a term with no normal form or a number beyond floats."""
    try:
        yield from tactic(goal)
    except (Rejected, ArithmeticError):
        return


def leaves(tree: _Tree) -> Iterator[tuple[Claim, Open]]:
    if isinstance(tree, tuple):
        yield tree
    elif isinstance(tree, _Node):
        for part in reversed(tree.parts):
            yield from leaves(part)
