"""Write a proof from the top down, one kernel step after another."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from verify import library
from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.kernel import Premise, Rejected, Step, Theorem, Unproved
from verify.kernel.premises import from_library
from verify.kernel.rules.base import is_stated

if TYPE_CHECKING:
    from .engine import Search

Prove = Callable[[Claim], Theorem | None]
_MAX_CONDITIONS = 60
_DERIVING = ("cut", "instantiate", "apply", "specialise")


class Stuck(Rejected):
    """A subgoal was not proved. The script is as it was before that step."""

    def __init__(self, goal: Claim) -> None:
        super().__init__(goal)
        self.goal = goal


class Script:
    """`goal` is what is left to show. A step goes on with its last subgoal, and proves the others."""

    def __init__(self, search: Search, goal: Claim) -> None:
        self.search, self.goal = search, goal
        self._steps: list[tuple[Step, list[Theorem], tuple[Any, ...]]] = []

    def fork(self) -> Script:
        twin = Script(self.search, self.goal)
        twin._steps = list(self._steps)
        return twin

    def then(self, other: Script) -> Script:
        """A fork that goes on with the steps of `other`, which began at this script's goal."""
        twin = Script(self.search, other.goal)
        twin._steps = [*self._steps, *other._steps]
        return twin

    def become(self, fork: Script) -> None:
        self.goal, self._steps = fork.goal, list(fork._steps)

    def again(self, goal: Claim) -> Script:
        """The same steps from a goal with another conclusion. They must not have looked at the old one."""
        twin = Script(self.search, goal)
        for _, sides, call in self._steps:
            step = Step(twin.goal, *call)
            twin._steps.append((step, sides, call))
            twin.goal = step.subgoals[-1]
        return twin

    def prepared(self, rule: str, *args: Any, **budget: int) -> Step:
        """The step at the present goal, once any condition that it asks for has been proved and added."""
        for _ in range(_MAX_CONDITIONS):
            self.search.tick()
            try:
                return Step(self.goal, rule, *args, **budget)
            except Unproved as missing:
                if missing.condition == self.goal.show or missing.condition in self.goal.given:
                    raise
                self.step("cut", missing.condition)
        raise Stuck(self.goal)

    def step(self, rule: str, *args: Any, side: Prove | None = None) -> Script:
        """Side goals are proved by `side`, or else as routine ones. Raises Rejected."""
        step = self.prepared(rule, *args)
        sides = [_proved(goal, side or self.search.routine) for goal in step.subgoals[:-1]]
        self._steps.append((step, sides, (rule, *args)))
        before, self.goal = self.goal.given, step.subgoals[-1]
        cited = {
            *(name for side in sides for name in side.cites),
            *(a.name for a in args if isinstance(a, Premise)),
        }
        if (
            rule in _DERIVING and cited <= library.facts().keys()
        ):  # another check may be assumed, and not hold
            self.search.derived.update(
                self.goal.given[: n + 1] for n in range(len(before), len(self.goal.given))
            )
        return self

    def attempt(self, rule: str, *args: Any, side: Prove | None = None) -> bool:
        """Whether the step could be taken."""
        try:
            self.step(rule, *args, side=side)
        except Rejected:
            return False
        return True

    def have(self, formula: Expr, by: Prove | None = None) -> Script:
        """Prove `formula`, and go on with it as a hypothesis."""
        return self if formula in self.goal.given else self.step("cut", formula, side=by)

    def know(self, *theorems: Theorem) -> Script:
        """Go on with the conclusions of theorems whose hypotheses are among the goal's."""
        for theorem in theorems:
            self.have(theorem.claim.show, partial(weakened, theorem))
        return self

    def note(self, *theorems: Theorem) -> Script:
        """`know`, for facts about binders that a side condition needs only if it has one of those binders."""
        self.search.noted.update(t.claim.show for t in theorems if t.claim.show not in self.goal.given)
        return self.know(*theorems)

    def forget_notes(self, about: Sequence[Expr]) -> Script:
        """Go on without the notes that share no binder with these."""
        own = {node for expr in about for node in _binders(expr)}
        noted = self.search.noted
        kept = tuple(h for h in self.goal.given if h not in noted or not own.isdisjoint(_binders(h)))
        return self if kept == self.goal.given else self.step("restate", kept)

    def put(self, equation: Theorem) -> Script:
        """Rewrite the conclusion, outside binders, from left to right by a theorem such as `know` takes."""
        return self.step("replace", *equation.claim.show.args, False, side=partial(weakened, equation))

    def showing(self, formula: Expr) -> Script:
        """A new script, for another conclusion from the same hypotheses."""
        return Script(self.search, self.goal.showing(formula))

    def use(
        self, theorem: str | Premise | Theorem, values: Mapping[str, Expr], side: Prove | None = None
    ) -> Script:
        """Add the conclusion of a library fact, a cited check or a theorem at hand."""
        if not isinstance(theorem, Theorem):
            cited = from_library(theorem) if isinstance(theorem, str) else theorem
            return self.step("apply", cited, _pairs(cited.claim, values), side=side)
        general, prove = theorem.claim, side or self.search.routine
        arguments = general.given, general.show, _pairs(general, values)
        return self.step(
            "specialise", *arguments, side=lambda goal: theorem if goal == general else prove(goal)
        )

    def close(self, rule: str, *args: Any, each: Prove | None = None, **budget: int) -> Theorem:
        """End with a step whose subgoals, if it has any, are all proved by `each`."""
        step = self.prepared(rule, *args, **budget)
        return self.above(step.conclude([_proved(g, each or self.search.routine) for g in step.subgoals]))

    def finish(self, prove: Prove | None = None) -> Theorem:
        """End by proving what is left. Raises Stuck."""
        if is_stated(self.goal, self.goal.show):
            return self.close("assumption")
        return self.above(_proved(self.goal, prove or self.search.routine))

    def above(self, theorem: Theorem) -> Theorem:
        """The theorem for the first goal, from one for the present goal."""
        for step, sides, _ in reversed(self._steps):
            theorem = step.conclude([*sides, theorem])
        return theorem


def _binders(expr: Expr) -> list[Expr]:
    return [canonical(node) for node in expr.subterms if node.is_binder and not node.is_formula]


def weakened(theorem: Theorem, goal: Claim) -> Theorem:
    """The theorem for a goal with the same conclusion and more hypotheses."""
    if theorem.claim == goal:
        return theorem
    return Step(goal, "restate", theorem.claim.given).conclude([theorem])


def _proved(goal: Claim, prove: Prove) -> Theorem:
    if (theorem := prove(goal)) is None:
        raise Stuck(goal)
    return theorem


def _pairs(theorem: Claim, values: Mapping[str, Expr]) -> tuple[tuple[str, Expr], ...]:
    """A variable that is given no value keeps its name."""
    return tuple((v.value, values.get(v.value, v)) for v in theorem.variables)
