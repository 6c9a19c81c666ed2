"""Prove a whole claim from instances of the checks that it may apply, and keep only those that it needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from verify.claims import Claim, ClaimError, Expr
from verify.claims.expr import TRUE, all_of, call, conjuncts, fresh
from verify.claims.reading.nodes import quantified
from verify.kernel import Premise, Rejected, Theorem
from verify.kernel.clock import OutOfTime
from verify.kernel.rules.base import is_stated
from verify.kernel.rules.theorems import instance_of

from ...script import Script
from ...terms import is_elementary, small_and_large
from .matching import matches
from .theorems import proposals

if TYPE_CHECKING:
    from ...engine import Search

_MAX_PER_THEOREM, _MAX_TRIED, _MAX_INSTANCES = 4, 24, 24


class Instance(NamedTuple):
    """A theorem at `values`, and for all values of `general`: its variables that the claim does not have."""

    theorem: Premise
    values: dict[str, Expr]
    general: tuple[Expr, ...] = ()

    def add(self, script: Script, depth: int) -> None:
        """Raises Rejected, and leaves the script as it was, unless its hypotheses are proved."""
        side = script.search.at(depth)
        if not self.general:
            script.use(self.theorem, self.values, side=side)
            return
        needed, conclusion = instance_of(self.theorem.claim, tuple(self.values.items()))
        parts = [part for condition in needed for part in conjuncts(condition)]
        guards = [part for part in parts if not {*self.general}.isdisjoint(part.variables)]

        def for_any(goal: Claim) -> Theorem:
            inner = Script(script.search, goal)
            for x in self.general:
                inner.step("introduce", x.value)
            return inner.use(self.theorem, self.values, side=side).finish()

        script.have(_for_all(conclusion, self.general, guards), for_any)


def _for_all(body: Expr, bound: Sequence[Expr], guards: list[Expr]) -> Expr:
    """Over a range, where that is what the guards say."""
    k, *others = bound
    ends = [small_and_large(g) for g in guards if g.op in ("<=", ">=")]
    lower, upper = (
        [pair[1 - n] for pair in ends if pair[n] == k not in pair[1 - n].variables] for n in (1, 0)
    )
    if others or k.op != "int" or len(lower) != 1 or len(upper) > 1 or len(guards) != 1 + len(upper):
        return quantified("forall", body, bound, all_of(guards))
    return call("forall_in", body, k, *lower, *(upper or [Expr("oo")]))


def from_other_checks(alone: Search, premises: Sequence[Premise], claim: Claim, depth: int) -> Theorem | None:
    """`alone` is a search that applies none of them."""
    for instance in (found for theorem in premises for found in _concluding(theorem, claim)):
        with suppress(Rejected):
            script = Script(alone, claim)
            instance.add(script, depth)
            return script.finish(alone.at(0))
    if not claim.is_elementary:
        return _from_related(alone, premises, claim, depth)
    # More hypotheses make each step of the scalar prover dearer, so this search stays one stage behind.
    level, plans = alone.level, alone.plans
    alone.level, alone.plans = max(level - 1, 0), plans if level else min(plans // 2, 2)
    try:
        plain = [theorem for theorem in premises if is_elementary(theorem.claim.show)]
        return _from_related(alone, plain, claim, depth)
    finally:
        alone.level, alone.plans = level, plans


def _from_related(alone: Search, premises: Sequence[Premise], claim: Claim, depth: int) -> Theorem | None:
    script, chosen = Script(alone, claim), list[Instance]()
    for theorem in premises:  # in order, since each may need what an earlier one gives
        added = (
            found
            for found in _related(theorem, script, claim)
            if _is_added(found, script, min(alone.level - 1, 0))
        )
        chosen += islice(added, max(0, min(_MAX_PER_THEOREM, _MAX_INSTANCES - len(chosen))))
    best = _with(alone, claim, depth, chosen) if chosen else None
    with suppress(OutOfTime):
        for spare in _groups(chosen) if best else ():
            rest = [instance for instance in chosen if not any(instance is other for other in spare)]
            if 0 < len(rest) < len(chosen) and (shorter := _with(alone, claim, depth, rest)):
                best, chosen = shorter, rest
    return best


def _groups(instances: list[Instance]) -> list[list[Instance]]:
    """What to try to do without: halves, and then each one."""
    half = len(instances) // 2
    halves = [instances[half:], instances[:half]] if half > 1 else []
    return [*halves, *([instance] for instance in reversed(instances))]


def _with(alone: Search, claim: Claim, depth: int, instances: Sequence[Instance]) -> Theorem | None:
    script = Script(alone, claim)
    for instance in instances:
        with suppress(Rejected):
            instance.add(script, min(alone.level - 1, 0))
    with suppress(Rejected):
        return script.finish(alone.at(depth)) if script.goal != claim else None
    return None


def _is_added(instance: Instance, script: Script, depth: int) -> bool:
    before = script.goal
    with suppress(Rejected, ClaimError):
        conclusion = instance_of(instance.theorem.claim, tuple(instance.values.items()))[1]
        if conclusion != TRUE and not is_stated(before, conclusion):
            instance.add(script, depth)
    return script.goal != before


def _concluding(theorem: Premise, claim: Claim) -> Iterator[Instance]:
    """Instances of which the claim's conclusion is a part."""
    unknown = theorem.claim.variables
    for part in conjuncts(theorem.claim.show):
        for start in islice(matches(part, claim.show, unknown, {}), 2):
            for values in islice(proposals(claim, theorem.claim, (), start), 2):
                yield Instance(theorem, {v.value: value for v, value in values.items()})


def _related(theorem: Premise, script: Script, claim: Claim) -> Iterator[Instance]:
    """By the claim's own names, and by matching its terms."""
    variables, shown = theorem.claim.variables, theorem.claim.show.variables
    missing = [v for v in variables if v not in claim.variables]
    is_about_it = any(v.sort.kind == "map" and v in claim.variables for v in shown)
    if missing and is_about_it and all(v.sort.is_linear and not v.is_random and v in shown for v in missing):
        renamed = {v: fresh(v.value, script.goal.variables, v.sort) for v in missing}
        yield Instance(theorem, {v.value: renamed.get(v, v) for v in variables}, tuple(renamed.values()))
    for values in islice(proposals(claim, theorem.claim, None, {}), _MAX_TRIED):
        yield Instance(theorem, {v.value: value for v, value in values.items()})
