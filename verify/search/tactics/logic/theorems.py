"""Choose instances of cited checks and of the library's facts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, islice

from verify import library
from verify.claims import Claim, ClaimError, Expr
from verify.claims.expr import conjuncts
from verify.kernel import Premise, Rejected, Theorem
from verify.kernel.premises import from_library
from verify.kernel.rules.base import is_stated
from verify.kernel.rules.theorems import instance_of

from ...script import Script
from .closing import by_the_scalar_prover
from .instances import of_hypotheses
from .matching import Values, matches
from .patterns import assignments, terms_at_hand, triggers

_MAX_PER_THEOREM, _MAX_TRIED = 6, 40


def of_premises(script: Script, depth: int) -> Theorem | None:
    """Each instance on its own, which keeps the proof's citations few; then all of them together."""
    goal, search = script.goal, script.search
    facts = [] if goal.is_elementary else [(from_library(name), when) for name, when in _triggered(goal.ops)]
    theorems = [*((premise, None) for premise in search.premises), *facts]
    found = [(t, values) for t, when in theorems for values in _useful_instances(script, t, when, depth)]
    for chosen in (*([one] for one in found), *([found] if len(found) > 1 else ())):
        trial = script.fork()
        with suppress(Rejected):
            for theorem, values in chosen:
                trial.use(theorem, values, side=search.at(depth - 1))
            close = by_the_scalar_prover if trial.goal.is_elementary else of_hypotheses
            return trial.finish(lambda rest, close=close: close(Script(search, rest), depth))  # type: ignore[misc]
    return None


def _triggered(ops: frozenset[str]) -> Iterator[tuple[str, Sequence[Expr]]]:
    return ((name, when) for name, when in facts_with_triggers() if any(t.op in ops for t in when))


@cache
def facts_with_triggers() -> list[tuple[str, Sequence[Expr]]]:
    facts = (fact for fact in library.facts().values() if "when" in fact.entry and fact.trusts is not None)
    return [(fact.id, [fact.statement.term(text, "when") for text in fact.entry["when"]]) for fact in facts]


def _useful_instances(
    script: Script, theorem: Premise, when: Sequence[Expr] | None, depth: int
) -> list[dict[str, Expr]]:
    """Values at which the theorem's hypotheses are proved, and its conclusion is new."""
    goal, prove, found = script.goal, script.search.at(depth - 1), {}
    for values in islice(proposals(goal, theorem.claim, when, {}), _MAX_TRIED):
        named = {v.value: value for v, value in values.items()}
        with suppress(Rejected, ClaimError):
            needed, conclusion = instance_of(theorem.claim, tuple(named.items()))
            if conclusion in found or is_stated(goal, conclusion):
                continue
            if all(prove(goal.showing(condition)) for condition in needed):
                found[conclusion] = named
        if len(found) == _MAX_PER_THEOREM:
            break
    return list(found.values())


def proposals(goal: Claim, theorem: Claim, when: Sequence[Expr] | None, start: Values) -> Iterator[Values]:
    """By the whole conclusion, by its parts, and by names. What is left is matched in the hypotheses."""
    unknown, terms = theorem.variables, terms_at_hand(goal, goal.formulas[::-1])
    shown = [v for v in unknown if v in theorem.show.variables]
    if when is not None:
        firsts = assignments(when, [v for v in unknown if any(v in t.variables for t in when)], terms, start)
    else:
        whole = (v for part in conjuncts(theorem.show) for v in matches(part, goal.show, unknown, start))
        same = {v: v for v in unknown if v in goal.variables} | start
        firsts = chain(whole, [same], assignments(triggers(theorem.show, shown), shown, terms, start))
    for values in firsts:
        yield from islice(_completed(values, list(theorem.hypotheses), unknown, goal), 3)


def _completed(values: Values, wanted: list[Expr], unknown: Sequence[Expr], goal: Claim) -> Iterator[Values]:
    if all(v in values for v in unknown):
        yield values
    elif not wanted:
        own = {v.value: v for v in goal.variables}
        if all(v in values or v.value in own for v in unknown):
            yield {v: values.get(v) or own[v.value] for v in unknown}
    else:
        if any(v not in values for v in wanted[0].variables):
            for found in (v for h in goal.hypotheses for v in matches(wanted[0], h, unknown, values)):
                yield from _completed(found, wanted[1:], unknown, goal)
        yield from _completed(values, wanted[1:], unknown, goal)
