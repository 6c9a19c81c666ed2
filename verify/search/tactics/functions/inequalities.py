"""Prove an inequality from the few facts about its functions and sets that it needs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from verify.claims import Claim, Expr
from verify.claims.expr import CONNECTIVES, RELATIONS, call, compare, conjuncts, variables_of
from verify.kernel import Rejected, Theorem

from ...engine import Search
from ...script import Script
from ...terms import ORDERS, small_and_large
from ..logic.closing import at_once, with_what_it_has
from ..logic.indices import distance
from ..logic.instances import add_facts, add_instances, rounds
from ..logic.patterns import open_binders, terms_at_hand
from .candidates import EXACT
from .certifying import by_a_certificate
from .lengths import beyond_a_known_bound, by_weighted_squares
from .parameters import is_about_points
from .problem import Problem
from .properties import cite

_MAX_UNSELECTED = 30


def about_points(script: Script, depth: int) -> Theorem | None:
    return by_instances(script, depth) if is_about_points(script.goal.show) else None


def about_parameters(script: Script, depth: int) -> Theorem | None:
    """Such as `mu <= L`. Few of these need the functions, so this comes late."""
    return None if is_about_points(script.goal.show) else by_instances(script, depth)


def by_instances(script: Script, depth: int) -> Theorem | None:
    search, show = script.search, script.goal.show
    if not show.variables or show.op not in (*RELATIONS, *CONNECTIVES):
        return None
    for stage in _stages(script):
        goal, is_hard = stage.goal, "norm" in show.ops or "dot" in show.ops
        with suppress(Rejected):
            if theorem := at_once(stage.fork(), depth) if is_hard else with_what_it_has(stage, -2):
                return theorem
        found = search.remember((by_instances, goal), lambda: _attempt(Script(search, goal)))  # noqa: B023
        if isinstance(found, Theorem):
            return stage.above(found)
        if is_hard and (theorem := with_what_it_has(stage, -2)):
            return theorem
        for trial in found:
            if theorem := with_what_it_has(trial, depth):
                return stage.above(theorem)
    return None


def _stages(script: Script) -> Iterator[Script]:
    search, goal = script.search, script.goal
    near = search.remember((at_this_step, goal), lambda: at_this_step(Script(search, goal)))
    yield script.then(near)
    *_, wide = rounds(script, 2)
    if not {*near.goal.given}.issuperset(wide.goal.given):
        yield wide


def at_this_step(script: Script) -> Script:
    """Add the instances for the indices that the conclusion is about, but none for a start such as `x[0]`."""
    show, seen = script.goal.show, set[Expr]()
    terms = terms_at_hand(script.goal, [show])
    indices = [i for t in terms if t.op in ("index", "sum") for i in t.args[1 if t.op == "index" else 3 :]]
    steps = {v for v in variables_of(indices) if v.op == "int"}
    for _ in range(2):
        before = set(script.goal.given)
        terms = [t for t in terms if not steps or t.is_binder or not steps.isdisjoint(t.variables)]
        add_facts(script, [t for t in terms if t not in seen and not _is_whole(script, t)])
        seen.update(terms)
        plain = [t for t in terms + _new_terms(script, before, steps) if "sum" not in t.ops]
        add_instances(script, plain, at_points=False)
        terms += _new_terms(script, before, steps)
    add_facts(script, [t for t in terms if t not in seen and not _is_whole(script, t)])
    return script


def _is_whole(script: Script, term: Expr) -> bool:
    """Whether it sums values and has no end term to take off. Its sign is seldom needed."""
    if term.op != "sum" or not is_about_points(term) or distance(term.args[3], term.args[2]) is not None:
        return False
    others = open_binders(script, [script.goal.show, *script.goal.hypotheses])
    return all(other.args[2:] == term.args[2:] for other in others)


def _new_terms(script: Script, before: set[Expr], steps: set[Expr]) -> list[Expr]:
    added = [part for formula in script.goal.given if formula not in before for part in conjuncts(formula)]
    return [t for t in terms_at_hand(script.goal, added) if not steps or not steps.isdisjoint(t.variables)]


def _attempt(script: Script) -> Theorem | list[Script]:
    """A proof by a certificate, or else scripts with facts that the other provers could use."""
    show = script.goal.show
    with suppress(Rejected):
        return _by_sides(script.fork())
    with suppress(Rejected):
        return by_weighted_squares(script.fork(), partial(_at_these_points, script.search))
    with np.errstate(all="ignore"):
        problem = Problem(script.goal)
        script.search.tick(problem.work)
        trials = []
        for chosen, unused in problem.selections() if show.op in ORDERS else ():
            trials.append(problem.with_facts(script, chosen, unused))
            with suppress(Rejected):
                return beyond_a_known_bound(trials[-1].fork(), partial(_at_these_points, script.search))
            if theorem := by_a_certificate(trials[-1].fork()):
                return theorem
    if not trials and problem.is_exact and show.op in (*ORDERS, "=="):
        return []
    plain = [candidate for candidate in problem.candidates if candidate.cost < EXACT]
    unselected = [problem.with_facts(script, plain)] if 0 < len(plain) <= _MAX_UNSELECTED else []
    return [*trials[:1], *unselected]


def _at_these_points(search: Search, goal: Claim) -> Theorem | None:
    """By a certificate, with no instance at another step."""
    found = _attempt(Script(search, goal))
    return found if isinstance(found, Theorem) else None


def _by_sides(script: Script) -> Theorem:
    """An equation, or a bound on an absolute value, from plain inequalities."""
    show, inequality = script.goal.show, partial(_at_these_points, script.search)
    small, large = small_and_large(show) if show.op in RELATIONS else (show, show)
    if show.op == "==" and small.is_scalar:
        return script.close("split", each=inequality)
    if show.op == "==" and small.is_vector:
        script.have(compare(call("norm", call("add", small, -large)) ** 2, "<="), inequality)
        return cite("points at distance 0 are equal", x=small, y=large).add_to(script).finish()
    if show.op not in ORDERS or small.op != "abs":
        raise Rejected("the conclusion has one side")
    for signed in (small.args[0], -small.args[0]):
        script.have(compare(signed, show.op.replace(">", "<"), large), inequality)
    return script.finish()
