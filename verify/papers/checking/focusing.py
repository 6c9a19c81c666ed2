"""Prove a link from what changes across it, each change with only the hypotheses that speak of it."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.expr import compare
from verify.kernel import Rejected, Theorem
from verify.kernel.clock import OutOfTime
from verify.search.engine import Search
from verify.search.models.search import suspects
from verify.search.prover import PLANS_PER_LEVEL
from verify.search.script import Script, weakened
from verify.search.tactics.logic.instances import add_instances, of_hypotheses
from verify.search.tactics.logic.patterns import terms_at_hand
from verify.search.tactics.probability.assumptions import assuming_finite_means
from verify.search.tactics.sums.inside import fact_about
from verify.search.tactics.sums.summing import by_normal_forms
from verify.search.tactics.sums.termwise import by_terms

from .differences import differences

_STAGES = ((0, 2), (0, PLANS_PER_LEVEL), (1, PLANS_PER_LEVEL))
_WRAPPERS = ("forall", "forall_in", "surely")


def by_its_changes(claim: Claim, deadline: float) -> Theorem | None:
    """Raises OutOfTime."""
    search = Search(deadline)
    start = assuming_finite_means(Script(search, claim), ())
    plans = list(dict.fromkeys(tuple(differences(claim.show, pairs=pairs)) for pairs in (True, False)))
    if len(plans) > 1 and any(next(suspects(claim.showing(change), 0), None) for change in plans[0]):
        plans.reverse()
    for number, changes in enumerate(plans, 1):
        if not any(search.is_false(claim.showing(change)) for change in changes):
            with suppress(Rejected, OutOfTime):
                script, stop = start.fork(), _part(deadline, 1 if number == len(plans) else 0.6)
                for change in changes:
                    script.have(change, lambda goal: _change(search, goal, stop))  # noqa: B023
                return script.finish(lambda goal: _from_changes(search, goal, changes))  # noqa: B023
    return None


def _part(deadline: float, share: float) -> float:
    return deadline - (1 - share) * (deadline - time.monotonic())


def _from_changes(search: Search, goal: Claim, changes: Sequence[Expr]) -> Theorem | None:
    """Only signs are left to find. What a hypothesis says of them is near at hand."""
    for script in _narrowed(search, goal, changes):
        with suppress(Rejected):
            if theorem := of_hypotheses(script.fork(), 0):
                return theorem
            if "sum" in goal.show.ops and (theorem := by_normal_forms(script.fork(), 0, 1)):
                return theorem
    return None


def _change(search: Search, goal: Claim, deadline: float) -> Theorem | None:
    scripts = [script for script in _narrowed(search, goal) if not search.is_false(script.goal)]
    for number, script in enumerate(scripts, 1):
        with suppress(Rejected, OutOfTime):
            stop = _part(deadline, 1 if number == len(scripts) else 0.55)
            return script.finish(lambda rest: _proof(search, rest, stop))  # noqa: B023
    return None


def _proof(outer: Search, goal: Claim, deadline: float) -> Theorem | None:
    search, sides = Search(deadline), goal.show.args
    if goal.show.op in ("<=", ">=") and {side.op for side in sides} == {"prod"}:
        small, large = sides if goal.show.op == "<=" else sides[::-1]
        with suppress(Rejected):
            script, terms = Script(search, goal), Expr("fun", large.args[:2])
            return script.know(fact_about(script, "ordered products", small, search.at(1), y=terms)).finish()
    if "sum" in goal.ops and (theorem := term_by_term(search, goal) or search.prove(goal, 0)):
        return theorem
    return next(filter(None, (search.attempt(goal, *stage) for stage in _STAGES)), None)


def term_by_term(search: Search, goal: Claim) -> Theorem | None:
    """The commonest step between sums. The methods for a whole theorem would go first, and take its time."""
    script = Script(search, goal)
    with suppress(Rejected):
        if any(h.op == "forall" and h.args[0].op == "==" and "sum" in h.ops for h in goal.hypotheses):
            add_instances(script, terms_at_hand(goal, [goal.show]))
        written = script.fork()
        for name, total in (h.args for h in script.goal.hypotheses if h.op == "==" and _is_a_total(h)):
            if name in written.goal.show.subterms:
                written.attempt("replace", name, total, False)
        if theorem := search.venture(partial(by_terms, tangents=False), written, 1):
            return theorem
        if "sum" in goal.show.ops:
            return search.venture(partial(by_normal_forms, count=1), script, 0)
    return None


def _is_a_total(equation: Expr) -> bool:
    """Whether it gives a name, or the value or gradient of a function, as a sum."""
    name, total = equation.args
    head = name.args[0] if name.op in ("index", "apply", "grad") else name
    return "sum" in total.ops and head.is_variable and head not in total.variables


def _objects(formula: Expr) -> set[Expr]:
    """Its vectors, matrices, sequences, functions and sets."""
    return {v for v in formula.variables if not v.is_scalar}


def _narrowed(search: Search, goal: Claim, kept: Sequence[Expr] = ()) -> Iterator[Script]:
    """First with signs in place of the definitions that both sides share; then with all about its objects."""
    own, stated = _objects(goal.show), goal.hypotheses
    shared = set.intersection(*({*side.variables} for side in goal.show.args))
    defining = [h for h in stated if _head(h) in goal.show.variables and h not in kept]
    inside = [h for h in stated if _objects(h) <= own or h in kept]
    reached = own.union(*map(_objects, defining))
    near = [h for h in stated if _objects(h) <= reached or h in kept]
    hidden = [h for h in defining if _head(h) in shared]
    opened = own.union(*(_objects(h) for h in defining if h not in hidden))
    signs = [theorem for h in hidden if (theorem := _sign(search, goal, h))]
    least = [h for h in stated if (_objects(h) <= opened or h in kept) and h not in hidden]
    options = ([*least, *(theorem.claim.show for theorem in signs)], inside if kept else near, near)
    for given in dict.fromkeys(_connected(goal.show, option) for option in options):
        yield Script(search, goal).know(*signs).step("restate", given)


def _connected(show: Expr, hypotheses: Sequence[Expr]) -> tuple[Expr, ...]:
    reached = set(show.variables)
    for _ in hypotheses:
        reached.update([v for h in hypotheses if not reached.isdisjoint(h.variables) for v in h.variables])
    return tuple(dict.fromkeys(h for h in hypotheses if reached.issuperset(h.variables)))


def _head(hypothesis: Expr) -> Expr | None:
    """The name that it gives outright."""
    while hypothesis.op in _WRAPPERS:
        hypothesis = hypothesis.args[0]
    if hypothesis.op != "==":
        return None
    left, right = hypothesis.args
    name = left.args[0] if left.op in ("index", "apply") else left
    return name if name.is_variable and name not in right.variables else None


def _sign(search: Search, goal: Claim, definition: Expr) -> Theorem | None:
    """That the number which it defines is positive."""

    def positive(formula: Expr) -> Expr:
        if formula.op in _WRAPPERS:
            return formula.with_args((positive(formula.args[0]), *formula.args[1:]))
        if not formula.args[0].is_scalar or formula.args[0].is_random:
            raise Rejected("it is not a fixed number")
        return compare(formula.args[0], ">")

    def attempt() -> Theorem | None:
        with suppress(Rejected, OutOfTime):
            if not search.is_false(claim := Claim(given, positive(definition))):
                return Search(_part(search.deadline, 0.2)).attempt(claim, 0)
        return None

    given = _connected(definition, [h for h in goal.hypotheses if not _objects(h) or h == definition])
    found = search.remember((_sign, definition, given), attempt)
    return found and weakened(found, goal.showing(found.claim.show))
