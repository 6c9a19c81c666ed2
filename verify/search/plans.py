"""What a tactic proposes: a tree of rule calls whose open leaves the search must still prove."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from verify.claims import Expr
from verify.claims.expr import ONE, add, compare
from verify.kernel import Theorem

if TYPE_CHECKING:
    from .goal import Goal


@dataclass(frozen=True)
class Open:
    """A subgoal left to the search, at this `cost` in depth, with these tactics or else with all."""

    cost: int = 0
    tactics: tuple[Tactic, ...] = ()


class By:
    """A kernel rule with its arguments, and a plan for each of its subgoals or one for them all.

    With `commit`, the step loses nothing, so once it applies no other plan is tried.
    With `decisive`, a rejection shows that the goal is false. The plan is tried from `level` on.
    """

    def __init__(
        self,
        rule: str,
        *args: Any,
        then: Plan | Sequence[Plan] = Open(),
        commit: bool = False,
        decisive: bool = False,
        level: int = 0,
    ) -> None:
        self.rule, self.args, self.then = rule, args, then
        self.commit, self.decisive, self.level = commit, decisive, level


Plan = By | Open
Tactic = Callable[["Goal"], Iterator[By | Theorem]]

EVIDENT = By("evident")
BY_Z3 = By("polynomial")


def having(formulas: Sequence[Expr], then: Plan, each: Plan = Open()) -> Plan:
    """Prove each formula by `each`, and go on with all of them as hypotheses."""
    for formula in reversed(formulas):
        then = By("cut", formula, then=(each, then))
    return then


def reducing(rest: Expr, strict: bool, slacks: Sequence[Expr], then: Plan) -> By:
    """The goal's gap is `rest` plus `slacks`, which are evidently not negative: prove `rest` by `then`."""
    total = By("rewrite", ONE, Expr("add", (rest, add(slacks))), then=EVIDENT)
    return By("cut", compare(rest, ">" if strict else ">="), then=(then, total))
