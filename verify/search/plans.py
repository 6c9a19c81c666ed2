"""What a tactic proposes: a tree of rule calls whose open leaves the search must still prove."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, add, compare
from verify.kernel import Theorem

from .goal import Goal


@dataclass(frozen=True)
class Open:
    """A subgoal left to the search, at this `cost` in depth, with these tactics or else with all."""

    cost: int = 0
    tactics: tuple[Tactic, ...] = ()
    #: It is seldom in doubt, so only a quick look is spent on whether it is true.
    routine: bool = False


OPEN = Open()


class By:
    """A kernel rule with its arguments, and a plan for each of its subgoals or one for them all.

    With `commit`, the step loses nothing, so once it applies no other plan is tried.
    With `decisive`, a rejection shows that the goal is false.
    """

    def __init__(
        self,
        rule: str,
        *args: Any,
        then: Plan | Sequence[Plan] = OPEN,
        commit: bool = False,
        decisive: bool = False,
    ) -> None:
        self.rule, self.args, self.then = rule, args, then
        self.commit, self.decisive, self.level = commit, decisive, 0
        #: How many times the usual budget the step may spend.
        self.patience = 1

    def at(self, level: int) -> By:
        """The same plan, to be tried only from this level of the search on."""
        later = copy(self)
        later.level = level
        return later

    @property
    def cost(self) -> int:
        plans = [self.then] if isinstance(self.then, By | Open) else self.then
        return max(plan.cost for plan in plans)


Plan = By | Open
#: A tactic that searches for itself may return the kernel's finished theorem.
Tactic = Callable[[Goal], Iterator[By | Theorem]]

EVIDENT = By("evident")
BY_Z3 = By("polynomial")


def having(formulas: Sequence[Expr], then: By, each: Plan = OPEN) -> By:
    """Prove each formula by `each`, and go on with all of them as hypotheses."""
    for formula in reversed(formulas):
        then = By("cut", formula, then=(each, then))
    return then


def reducing(rest: Expr, strict: bool, slacks: Sequence[Expr], then: Plan) -> By:
    """The goal's gap is `rest` plus `slacks`, which are evidently not negative: prove `rest` by `then`."""
    if rest == ZERO and not strict:
        return By("rewrite", ONE, add(slacks), then=EVIDENT)
    total = By("rewrite", ONE, Expr("add", (rest, add(slacks))), then=EVIDENT)
    return having([compare(rest, ">" if strict else ">=")], total, then)
