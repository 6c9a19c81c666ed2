"""Show that a point is in a convex set."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, permutations

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import add, call, fresh, variables_of
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.rules.base import is_stated

from ...script import Script
from ..logic.instances import add_instances, rounds
from ..logic.patterns import terms_at_hand
from .equations import Definitions
from .properties import cite
from .quantified import opened
from .runs import Run

_MAX_MEMBERS = 8


def is_a_member(script: Script, depth: int) -> Theorem | None:
    """It is a projection, or lies between two or three members."""
    if script.goal.show.op != "in":
        return None
    x, K = script.goal.show.args
    if x.op == "project":
        return cite("a projection is a member", K=K, x=x.args[1]).add_to(script).close("evident")
    for stage in _stages(script):
        stated = (h.args[0] for h in stage.goal.hypotheses if h.op == "in" and h.args[1] == K)
        ground = (node for f in stage.goal.formulas for node in f.subterms)
        members = [*stated, *dict.fromkeys(p for p in ground if p.op == "project" and p.args[0] == K)]
        for first, steps in _mixtures(stage, x, members[-_MAX_MEMBERS:]):
            with suppress(Rejected):
                trial, y = stage.fork(), first
                for a, z in steps:
                    cite("a set is convex", K=K, x=z, y=y, a=a).add_to(trial)
                    y = trial.goal.given[-1].args[0]
                return cite("an equal point is a member", K=K, x=x, y=y).add_to(trial).finish()
    return None


def _stages(script: Script) -> Iterator[Script]:
    """With the instances at the point's own step, and then with all."""
    near = script.fork()
    for _ in range(2):
        added = [h for h in near.goal.hypotheses if h not in script.goal.given and h.op == "=="]
        add_instances(near, terms_at_hand(near.goal, [near.goal.show, *added]), at_points=False)
    yield near
    if any(h.op == "forall" and "in" in opened(h)[2].ops for h in near.goal.hypotheses):
        yield from rounds(script, 2, wide=False)


def with_the_run_inside(script: Script, depth: int) -> Theorem | None:
    """Go on with the fact that each sequence which starts in a set stays there, if induction shows it."""
    goal, search = script.goal, script.search
    for lemma in _invariants(goal):
        if theorem := search.remember((_stays, lemma), partial(_stays, Script(search, lemma))):
            script.know(theorem)
    return script.finish(search.at(depth)) if script.goal != goal else None


def _invariants(goal: Claim) -> Iterator[Claim]:
    """Each has only the hypotheses that it could need, so that all the pieces of a proof share it."""
    given, iterates = goal.hypotheses, Run(goal).iterates
    names = set(variables_of(iterates.values()))
    for start in (h for h in given if h.op == "in" and h.args[0].op == "index"):
        (x, first, *others), K = start.args[0].args, start.args[1]
        if x in iterates and not first.variables and not others and iterates[x].args[3].is_integer:
            k, _, last = iterates[x].args[1:]
            formula = tidied(call("forall_in", call("in", call("index", x, k), K), k, first, last + 1))
            bearing = (
                h
                for h in given
                if h in iterates.values()
                or (
                    {*h.variables} <= names | {K} and h.op != "forall" and h.ops.isdisjoint(("apply", "norm"))
                )
            )
            if not is_stated(goal, formula):
                yield Claim(tuple(bearing), formula)


def _stays(script: Script) -> Theorem | None:
    m = fresh("m", script.goal.formulas, "int")
    with suppress(Rejected):
        first = script.goal.show.args[2]
        return script.step("introduce", m.value).close("induction", m, first)
    return None


def _mixtures(script: Script, x: Expr, members: list[Expr]) -> Iterator[tuple[Expr, list[tuple[Expr, Expr]]]]:
    """Ways to reach `x` from a member, by going some share of the way to one member after another."""
    removed = Definitions(script.goal).removed
    algebra = Algebra.of(script.goal.given, map(removed, (x, *members)))

    def row(vector: Expr) -> dict[Expr, Ratio]:
        return {v: c for v, c in algebra.combination(removed(vector)) if c.constant != 0}

    def shares(start: Expr, ends: tuple[Expr, ...]) -> list[Ratio] | None:
        rows = [row(end - start) for end in ends]
        own = [next((v for v in r if sum(v in other for other in rows) == 1), None) for r in rows]
        if None in own:
            return None
        gap = row(x - start)
        found = [gap.get(v, algebra.number(0)) / r[v] for v, r in zip(own, rows, strict=True) if v]
        moves = (call("mul", algebra.expr(a), end - start) for a, end in zip(found, ends, strict=True))
        return None if row(add([start, *moves]) - x) else found

    yield from ((y, []) for y in members if not row(x - y))
    for y, z in permutations(members, 2):
        if found := shares(y, (z,)):
            yield y, [(algebra.expr(found[0]), z)]
    for y, z, w in combinations(members, 3):
        if found := shares(y, (z, w)):
            yield y, [(algebra.expr(found[0] / (-found[1] + 1)), z), (algebra.expr(found[1]), w)]
