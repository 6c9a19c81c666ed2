"""Theorems, the steps that make them, and their stored form."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from typing import Any

from verify.claims import Claim, ClaimError, Expr
from verify.claims.printing.text import to_stored
from verify.claims.reading.plain import parse_stored
from verify.claims.sorts import FORMULA

from .errors import OutOfBudget, Rejected, within_bounds
from .premises import Premise, from_library
from .rules import RULES, Rule
from .rules.base import FINITE, conform

_SEAL = object()
_MAX_GOAL_SIZE = 2_000_000


@dataclass(frozen=True, eq=False)
class Theorem:
    """A claim with its proof. Only `Step.conclude` makes one."""

    claim: Claim
    rule: Rule
    args: tuple[Any, ...]
    premises: tuple[Theorem, ...] = field(repr=False)
    #: What the proof rests on outside the kernel.
    trusts: frozenset[str]
    #: The names of the theorems that it applies.
    cites: frozenset[str]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise Rejected("only the kernel makes theorems")

    def to_json(self) -> list[list[Any]]:
        """The proof as [rule, *arguments] for each step, each before the proofs of its subgoals."""
        steps, pending = [], [self]
        while pending:
            theorem = pending.pop()
            steps.append([theorem.rule.name, *_plain(theorem.args, theorem.claim)])
            pending += reversed(theorem.premises)
        return steps


def _plain(value: Any, goal: Claim) -> Any:
    if isinstance(value, tuple):
        return [_plain(entry, goal) for entry in value]
    if isinstance(value, Premise):
        return value.name
    return to_stored(value, goal.variables) if isinstance(value, Expr) else value


class Step:
    """A rule applied to a goal. Raises Rejected if it does not apply."""

    def __init__(self, goal: Claim, name: str, *args: Any, **budget: int) -> None:
        self._goal, self._rule = goal, _rule(name, args)
        self._args = tuple(map(conform, args, self._rule.parameters.values()))
        with within_bounds():
            try:
                self._subgoals = tuple(self._rule.function(goal, *self._args, **budget))
            except ClaimError as error:
                raise Rejected(str(error)) from None
            if any(part.size > _MAX_GOAL_SIZE for subgoal in self._subgoals for part in subgoal.formulas):
                raise OutOfBudget("the step's subgoals are too large")
            if any(part.sort != FORMULA for subgoal in self._subgoals for part in subgoal.formulas):
                raise Rejected("the step's subgoals mix sorts that do not fit")

    @property
    def subgoals(self) -> tuple[Claim, ...]:
        return self._subgoals

    def conclude(self, premises: Sequence[Theorem] = ()) -> Theorem:
        if tuple(premise.claim for premise in premises) != self.subgoals:
            raise Rejected("the theorems given are not the step's subgoals")
        if any(name.startswith(FINITE) for premise in premises for name in premise.trusts):
            raise Rejected("only the first step of a proof may assume that a mean is finite")
        own = ([name] if isinstance(name, str) else name(*self._args) for name in self._rule.trusts)
        trusts = frozenset[str]().union(*own, *(premise.trusts for premise in premises))
        named = frozenset(self._rule.cited(self._args))
        cites = named.union(*(premise.cites for premise in premises))
        return Theorem(self._goal, self._rule, self._args, tuple(premises), trusts, cites, _SEAL)


def _rule(name: object, args: Sequence[Any]) -> Rule:
    if not isinstance(name, str) or name not in RULES:
        raise Rejected(f"there is no rule called {reprlib.repr(name)}")
    most = len(RULES[name].parameters)
    if not most - len(RULES[name].function.__defaults__ or ()) <= len(args) <= most:
        raise Rejected(f"the rule {name} takes {most} arguments")
    return RULES[name]


@within_bounds()
def replay(claim: Claim, proof: Any, available: Mapping[str, Premise] | None = None) -> Theorem:
    """Check a stored proof against `claim`, with no search. Raises Rejected, or its subclass OutOfBudget.

    The proof may apply the library's facts and the `available` theorems.
    """
    if not isinstance(proof, list) or not all(isinstance(line, list) and line for line in proof):
        raise Rejected("the proof is not a list of steps")
    open_steps: list[tuple[Step, list[Theorem]]] = []
    goal = claim
    for number, (name, *args) in enumerate(proof, 1):
        try:
            open_steps.append((_read_step(goal, name, args, available or {}), []))
        except (Rejected, ClaimError) as error:
            kind = OutOfBudget if isinstance(error, OutOfBudget) else Rejected
            raise kind(f"step {number}: {error}") from None
        while len(open_steps[-1][1]) == len(open_steps[-1][0].subgoals):
            step, premises = open_steps.pop()
            if not open_steps:
                if number < len(proof):
                    raise Rejected(f"step {number + 1}: the proof is already complete")
                return step.conclude(premises)
            open_steps[-1][1].append(step.conclude(premises))
        goal = open_steps[-1][0].subgoals[len(open_steps[-1][1])]
    raise Rejected(f"the proof ends before it shows {goal.show!s:.200}")


def _read_step(goal: Claim, name: Any, args: list[Any], available: Mapping[str, Premise]) -> Step:
    def read(text: str, kind: type) -> Expr | Premise:
        if kind is Premise:
            return available.get(text) or from_library(text)
        return parse_stored(text, goal.variables)

    kinds = _rule(name, args).parameters.values()
    return Step(goal, name, *(conform(arg, kind, read) for arg, kind in zip(args, kinds, strict=False)))
