"""Guess from small examples what holds of a recursive sequence at every step, and prove it by induction."""

from __future__ import annotations

from collections.abc import Iterator, Set
from contextlib import suppress
from functools import partial
from itertools import islice

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import call, compare
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.base import is_stated

from ...script import Script
from ..logic.induction import inductively
from ..logic.steps import Place, clauses, indices, moved, nonlinear_parts, offsets, recursive, stepped

_MAX_GUESSED = 8
_BINDERS = ("sum", "prod", "expect")


def where_they_matter(script: Script, depth: int) -> Theorem | None:
    """At the start, for sequences that the conclusion divides by, or takes roots or logs of; or the sign
    of one that it sums.
    """
    goal = script.goal
    parts = (
        part for part in nonlinear_parts(goal.show) if part.op == "index" or part.ops.isdisjoint(_BINDERS)
    )
    plain = {n.args[0] for n in goal.show.walk() if n.op == "abs" or (n.op == "pow" and n.args[1].is_integer)}
    places = {place for part in parts if part not in plain for place, _ in indices(part)}
    if places & stepped(goal):
        return _with_invariants(script, depth, places & stepped(goal))
    summed = (n.args[0] for n in goal.show.subterms if n.op == "sum" and n.args[0].op == "index")
    return _with_invariants(script, depth, {place for n in summed for place, _ in indices(n)}, 1)


def at_last(script: Script, depth: int) -> Theorem | None:
    search = script.search
    if search.plans <= 2 or search.nesting > 4 or search.remember(at_last, set) & {*script.goal.given}:
        return None
    return _with_invariants(script, depth, stepped(script.goal))


def _with_invariants(
    script: Script, depth: int, places: Set[Place], most: int = _MAX_GUESSED
) -> Theorem | None:
    before, search = script.goal, script.search
    proved: dict[Expr, Theorem] = search.remember(_with_invariants, dict)
    for guesses in islice(dict.fromkeys(_guesses(before, places)), most):
        known = [
            proved[g] for g in guesses if g in proved and {*proved[g].claim.given} <= {*script.goal.given}
        ]
        for theorem in known or search.remember(
            (script.goal.given, guesses), partial(_first, script, guesses)
        ):
            script.know(theorem)
            proved.setdefault(theorem.claim.show, theorem)
            search.remember(at_last, set[Expr]).add(theorem.claim.show)
    return script.finish(search.at(depth)) if script.goal != before else None


def _first(script: Script, guesses: tuple[Expr, ...]) -> list[Theorem]:
    """The first that holds, unless it is routine anyway."""
    if any(is_stated(script.goal, guess) for guess in guesses):
        return []
    for goal in map(script.goal.showing, guesses):
        if not script.search.is_false(goal):
            with suppress(Rejected):
                return [] if script.search.glance(goal) else [inductively(script, goal.show, -1)]
    return []


def _guesses(claim: Claim, wanted: Set[Place]) -> Iterator[tuple[Expr, ...]]:
    """Groups of formulas, of which the first that holds is wanted."""
    for hypothesis in claim.hypotheses:
        places = recursive(hypothesis) & wanted
        for around, clause in (pair for pair in clauses(hypothesis) if pair[0] and places):
            k = around[0].args[1]
            if len(steps := offsets(clause, k, places)) > 1:
                entries = (n for n in clause.subterms if n.op == "index" and n.is_scalar)
                for node in [n for n in entries if offsets(n, k, places) == {max(steps)}][:1]:
                    yield from _about(moved(node, k, -max(steps)), around, min(steps), max(steps))


def _about(node: Expr, around: tuple[Expr, ...], low: int, high: int) -> Iterator[tuple[Expr, ...]]:
    """Its sign, its trend, and that it stays on one side of where it starts, or below 1."""
    k, first, last = around[0].args[1:]

    def throughout(formula: Expr, less: int = 0) -> Expr:
        for inner in around[:0:-1]:
            formula = inner.with_args((formula, *inner.args[1:]))
        return tidied(
            call("forall_in", formula, k, first + low, last if last.op == "oo" else last + high - less)
        )

    start = node.substitute({k: first + low})
    yield tuple(throughout(compare(node, op, 0)) for op in (">", ">="))
    yield tuple(throughout(compare(moved(node, k, 1), op, node), 1) for op in ("<=", ">="))
    yield tuple(
        throughout(compare(node, op, bound)) for op, bound in ((">=", start), ("<=", start), ("<=", 1))
    )
