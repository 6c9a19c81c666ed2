"""Add what bears on the terms at hand: instances of quantified hypotheses, and each theory's facts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, islice

from verify.claims import Claim, ClaimError, Expr
from verify.claims.domain import explicit_conditions
from verify.claims.expr import compare, conjuncts, negate, variables_of
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.base import is_stated
from verify.kernel.rules.quantifiers import instance

from ...script import Script
from ...terms import UNIVERSAL
from .closing import at_once, by_assumption, with_what_it_has
from .indices import follows, is_about_indices
from .patterns import held, open_binders, terms_at_hand, values_for
from .steps import clauses

_MAX_INSTANCES, _MAX_HYPOTHESES, _MAX_NESTED, _MAX_SPLITS = 40, 200, 4, 2
#: A fact's side conditions may need facts, and theirs too.
_MAX_HOOKS_OPEN = 3
_instance = lru_cache(maxsize=20_000)(instance)


def of_hypotheses(script: Script, depth: int) -> Theorem | None:
    """Try to close the goal after each round of instances."""
    if depth < 0 and not script.goal.ops.isdisjoint(("sum", "prod")) and (theorem := _plainly(script.fork())):
        return theorem
    for stage in rounds(script, 2 if depth < 0 or script.search.plans <= 2 else 3, wide=depth >= 0):
        if theorem := with_what_it_has(stage, depth):
            return theorem
    return None


def _plainly(script: Script) -> Theorem | None:
    """Most side conditions are evident from an instance, and the facts about sums would only slow them."""
    goal = script.goal
    if goal.show.ops.isdisjoint(("sum", "prod")):
        add_instances(script, terms := terms_at_hand(goal, [goal.show]), stated=True)
        add_facts(script, [term for term in terms if term.op == "indicator"])
    return None if script.goal == goal else by_assumption(script, 0) or at_once(script, 0)


def rounds(script: Script, count: int, *, wide: bool = True) -> Iterator[Script]:
    """Forks of the script with ever more instances and facts. A round that adds nothing is left out.

    The first is for the conclusion's terms. The others are for what was added and, if `wide`, for all terms.
    """
    start, search = script.goal, script.search
    stage, seen = Script(search, start), frozenset[Expr]()
    for number in range(count):
        before = stage.goal
        old = set() if wide and number else set(start.given)
        focus = [start.show, *(formula for formula in before.given if formula not in old)]
        terms = tuple(terms_at_hand(before, [part for formula in focus for part in conjuncts(formula)]))
        key = _round, start, before, terms
        stage, seen = search.remember(key, lambda: _round(stage.fork(), terms, seen))  # noqa: B023
        if not number or stage.goal != before:
            yield script.then(stage)


def enriched(script: Script) -> Script:
    """A fork with the instances and facts for the conclusion's terms."""
    return next(rounds(script, 1))


def _round(script: Script, terms: Sequence[Expr], seen: frozenset[Expr]) -> tuple[Script, frozenset[Expr]]:
    known, is_first = set(script.goal.given), not seen

    def at_hand() -> list[Expr]:
        added = (part for formula in script.goal.given if formula not in known for part in conjuncts(formula))
        return list(dict.fromkeys((*terms, *terms_at_hand(script.goal, list(added)))))

    add_facts(script, [term for term in terms if term not in seen])
    seen |= {*terms}
    add_instances(script, at_hand(), lean=is_first)
    later = [term for term in at_hand() if term not in seen]
    add_facts(script, later)
    return script, seen | {*later}


def add_facts(script: Script, terms: Sequence[Expr]) -> None:
    """Let each theory add what it knows of these terms."""
    from ...methods import hooks_for

    running: list[None] = script.search.remember(add_facts, list)
    running.append(None)
    ops = {term.op for term in terms}
    if "random" in ops and not any(formula.is_random for formula in script.goal.formulas):
        terms = [term for term in terms if not term.is_random]  # no outcome is fixed
    try:
        for hook in hooks_for(ops) if len(running) <= _MAX_HOOKS_OPEN else ():
            with suppress(Rejected):
                hook(script, terms)
    finally:
        running.pop()


def quantified(claim: Claim) -> list[Expr]:
    """The hypotheses that have instances, and the conditions of that kind for any to be defined."""
    return list(dict.fromkeys(part for formula in claim.given for part in _quantified(formula)))


@lru_cache(maxsize=20_000)
def _quantified(formula: Expr) -> tuple[Expr, ...]:
    parts = conjuncts(formula)
    known = [*parts, *(part.args[0] for part in parts if part.op == "defined")]
    nodes = (node for expr in known for node in expr.subterms if not node.is_formula)
    needed = (condition for node in nodes for condition in explicit_conditions(node) or ())
    return tuple(part for part in (*parts, *needed) if part.op in (*UNIVERSAL, "implies"))


def add_instances(
    script: Script, terms: Sequence[Expr], *, lean: bool = False, at_points: bool = True, stated: bool = False
) -> None:
    """Add each instance for these terms whose conditions are routine, and so on for those it brings.

    With `stated`, only of hypotheses with a clause that has no sum or product.
    """
    done: set[Expr] = set()
    for _ in range(_MAX_NESTED):
        goal, chosen = script.goal, {}
        new = [hypothesis for hypothesis in quantified(goal) if hypothesis not in done]
        new = [h for h in new if at_points or h.op != "forall" or h.args[1].op == "int"]
        new = [h for h in new if not stated or any(c.ops.isdisjoint(("sum", "prod")) for _, c in clauses(h))]
        done.update(h for h in new if h.op != "implies")
        for hypothesis, values, needed, formula in _candidates(goal, new, terms, lean):
            in_range = all(follows(goal, c) for c in needed if is_about_indices(c) and not _is_apart(goal, c))
            if in_range and all(_is_met(script, condition) for condition in needed):
                chosen[formula] = hypothesis, values
        if not chosen or len(goal.given) > _MAX_HYPOTHESES:
            return
        script.step("instantiate", tuple(chosen.values()))


def _is_apart(claim: Claim, condition: Expr) -> bool:
    """Whether a hypothesis says that the two indices differ, which no linear relation can."""
    return condition.op == "!=" and any(h.op == "!=" and {*h.args} == {*condition.args} for h in claim.given)


def _candidates(
    claim: Claim, hypotheses: Sequence[Expr], terms: Sequence[Expr], lean: bool = False
) -> Iterator[tuple[Expr, tuple[Expr, ...], list[Expr], Expr]]:
    for hypothesis in hypotheses:
        for values in islice(values_for(hypothesis, terms, lean), _MAX_INSTANCES):
            with suppress(Rejected, ClaimError):
                needed, formula = _instance(hypothesis, values)
                if not is_stated(claim, formula):
                    yield hypothesis, values, needed, formula


def _is_met(script: Script, condition: Expr) -> bool:
    """A condition is not itself given the instances that wait for it."""
    goal, search = script.goal, script.search
    if is_about_indices(condition):
        return bool(search.routine(goal.showing(condition)))
    waiting: set[Expr] = search.remember(_is_met, set)
    if condition in waiting or len(waiting) > 1:
        return is_stated(goal, condition)
    waiting.add(condition)
    try:
        return bool(search.routine(goal.showing(condition)))
    finally:
        waiting.discard(condition)


def by_a_boundary(script: Script, depth: int) -> Theorem | None:
    """Set aside the one index at which a hypothesis does not apply, an empty range, or equal indices."""
    for condition in islice(dict.fromkeys(_boundaries(script, depth)), _MAX_SPLITS):
        with suppress(Rejected):
            return script.fork().close(
                "cases", condition, each=script.search.at(min(depth, max(depth - 1, 0)))
            )
    return None


def _boundaries(script: Script, depth: int) -> Iterator[Expr]:
    """Conditions on indices that are still open. Where one holds, the goal is usually the simpler case."""
    goal = script.goal

    newest = [v for v in variables_of(goal.given) if v.op == "int"][-1:] if held(script) else []

    def is_open(condition: Expr) -> bool:
        if not {*newest} <= {*condition.variables}:  # in a term of a sum, only its own index
            return False
        return is_about_indices(condition) and not any(
            follows(goal, c) for c in (condition, negate(condition))
        )

    terms = terms_at_hand(goal, [goal.show])
    for hypothesis in quantified(goal):
        options = (needed for _, _, needed, _ in _candidates(Claim((), goal.show), [hypothesis], terms))
        missed = [[condition for condition in needed if not follows(goal, condition)] for needed in options]
        for condition in (m[0] for m in missed if len(m) == 1 and is_open(m[0])):
            looks_ahead = [] in missed and condition.args[1] == hypothesis.args[-1]
            if follows(goal, condition, slack=1) and not looks_ahead:
                yield negate(condition)
    if depth < 0:
        return
    ranges = (node.args[2:] for node in open_binders(script, [goal.show], ("sum", "prod")))
    yield from filter(is_open, (compare(last, "<", first) for first, last in ranges))
    tests = (n for f in goal.formulas for n in f.walk() if n.op in ("==", "!=") and n.args[0].op == "int")
    for a, b in combinations([node for node in terms if node.op == "index"] if any(tests) else (), 2):
        differing = [compare(i, "==", j) for i, j in zip(a.args[1:], b.args[1:], strict=False) if i != j]
        if a.args[0] == b.args[0] and len(differing) == 1:
            yield from filter(is_open, differing)
