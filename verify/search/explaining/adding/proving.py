"""Take a goal apart, until sums of its hypotheses prove the parts."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from weakref import WeakSet

from verify.claims import Claim, Expr
from verify.claims.expr import FALSE, ZERO, call, compare, conjuncts, negate
from verify.kernel import Rejected, Step, Theorem, Unproved
from verify.kernel.rules.arithmetic import gap_of, is_plain
from verify.kernel.rules.base import is_stated

from ...engine import Search
from ...script import Prove, Script, Stuck, weakened
from .multiples import Multiples, Sum
from .sparse import SIZES, expanded

#: The splits into cases on one branch, and the sums that are looked for in all.
_SPLITS, _SUMS = 3, 24
#: The size of a hypothesis that is a sign or a range.
_SMALL = 7
#: The steps made here have only the hypotheses that they asked for, so they need no trimming.
LEAN = WeakSet[Theorem]()


def by_adding(search: Search, goal: Claim, near: Sequence[Expr]) -> Theorem | None:
    """Only the hypotheses that are `near` are multiplied by more than numbers, or split into cases."""
    with suppress(Rejected, OverflowError):
        return _Adding(search, goal, near).prove(goal, _SPLITS)
    return None


class _Adding:
    def __init__(self, search: Search, goal: Claim, near: Sequence[Expr]) -> None:
        self._search, self._far, self._sums = search, {*goal.hypotheses} - {*near}, _SUMS

    def _with(self, splits: int) -> Prove:
        return partial(self.prove, splits=splits)

    def prove(self, goal: Claim, splits: int) -> Theorem:
        """Raises Rejected."""
        script, show, again = Script(self._search, goal), goal.show, self._with(splits)
        if is_stated(goal, show):
            return script.close("assumption")
        if conjuncts(show) != [show]:
            return script.close("split", each=again)
        if show.op == "or":
            for option in show.args:
                if is_stated(goal, option):
                    return self._checked(goal, conjuncts(option), "evident")
            first, *others = [p for p in show.args if not is_stated(goal, negate(p))] or [FALSE]
            if first != FALSE:
                return (
                    script.close("cases", first, each=again)
                    if others
                    else script.have(first, again).finish(again)
                )
        if show.op == "!=" and is_plain(show):
            for side in (compare(show.args[0], op, show.args[1]) for op in "><"):
                with suppress(Rejected):
                    return self._by_way_of(side, script.fork(), 0)
        if show.op == "==" and show.args[0].is_vector:
            return self._by_way_of(compare(call("norm", show.args[0] - show.args[1]) ** 2, "<="), script, 0)
        if not is_plain(show) or show.op == "!=":
            return script.step("absurd").finish(self._with(0))
        if show.op == "==" and show != FALSE:
            return (
                script.close("split", each=again)
                if expanded(gap_of(show)[0])
                else self._checked(goal, (), "identity")
            )
        return self._inequality(script, splits)

    def _by_way_of(self, formula: Expr, script: Script, splits: int) -> Theorem:
        return script.have(formula, self._with(splits)).finish(
            lambda g: self._checked(g, [formula], "evident")
        )

    def _inequality(self, script: Script, splits: int) -> Theorem:
        goal, self._sums = script.goal, self._sums - 1
        if self._sums < 0:
            raise Stuck(goal)
        multiples = Multiples(goal, near := [h for h in goal.hypotheses if h not in self._far])
        if found := multiples.found():
            return self._added(script, found)
        for rule, argument in _splits(goal, near, multiples) if splits else ():
            return script.close(rule, argument, each=self._with(splits - 1))
        raise Stuck(goal)

    def _added(self, script: Script, found: Sum) -> Theorem:
        if found.certificate[0] == ZERO and script.goal.show != FALSE:
            script.step("absurd")
        before = len(script.goal.given)
        for sign in sorted(found.reasons - {*script.goal.hypotheses}, key=str):
            script.have(sign, self._with(0))
        for fact in found.facts:
            script.use(*fact)
        used = [*found.reasons, *(part for h in script.goal.given[before:] for part in conjuncts(h))]
        return script.above(self._checked(script.goal, used, "combine", *found.certificate))

    def _checked(self, goal: Claim, used: Collection[Expr], rule: str, *args: object) -> Theorem:
        """The step from these hypotheses, and from what its domain conditions need."""
        kept = set(used)
        while True:
            try:
                narrow = Claim(tuple(h for h in goal.hypotheses if h in kept), goal.show)
                LEAN.add(theorem := Step(narrow, rule, *args).conclude())
                return weakened(theorem, goal)
            except Unproved as error:
                condition = error.condition
            about = {*condition.variables}
            ranges = {h for h in goal.hypotheses if h.size <= _SMALL and {*h.variables} <= about} - kept
            holding = (h for h in goal.hypotheses if is_stated(Claim((h,), FALSE), condition))
            if more := ranges or set(sorted(holding, key=lambda h: h.size)[:1]) - kept:
                kept |= more
            elif condition == goal.show or is_stated(goal, condition):
                raise Stuck(goal)
            else:
                script = Script(self._search, goal).have(condition, self._with(0))
                return script.above(self._checked(script.goal, [*kept, *conjuncts(condition)], rule, *args))


def _splits(goal: Claim, near: Sequence[Expr], multiples: Multiples) -> Iterator[tuple[str, object]]:
    """Alternatives among the hypotheses, the square of a bound on a size, and kinks."""
    for h in near:
        if h.op == "or" and not any(is_stated(goal, option) for option in h.args):
            yield "either", h
    small = goal.show.args[goal.show.op[0] == ">"]
    if small.op in SIZES and small.op != "abs":
        yield "raise_sides", 2
    yield from (("cases", condition) for condition in multiples.conditions())
