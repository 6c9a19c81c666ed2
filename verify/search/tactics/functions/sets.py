"""Show that a point is in a convex set."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import add, call
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.rules.base import is_stated

from ...script import Script
from ..logic.induction import inductively
from ..logic.instances import rounds
from ..logic.structure import hypotheses
from .equations import Definitions
from .properties import cite
from .runs import Run

_MAX_MEMBERS = 8


def is_a_member(script: Script, depth: int) -> Theorem | None:
    """It is a projection, or lies between two or three members."""
    if script.goal.show.op != "in":
        return None
    x, K = script.goal.show.args
    if x.op == "project":
        return cite("a projection is a member", K=K, x=x.args[1]).add_to(script).close("evident")
    for stage in rounds(script, 2, wide=False):
        stated = (h.args[0] for h in hypotheses(stage.goal) if h.op == "in" and h.args[1] == K)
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


def keep_inside(script: Script, run: Run, depth: int) -> None:
    """Add that each sequence which starts in a set stays there, if induction shows it."""
    starts = (h.args for h in hypotheses(script.goal) if h.op == "in" and h.args[0].op == "index")
    for point, K in [
        pair for pair in starts if pair[0].args[0] in run.iterates and not pair[0].args[1].variables
    ]:
        k, _, last = run.iterates[point.args[0]].args[1:]
        member = call("in", call("index", point.args[0], k), K)
        formula = tidied(call("forall_in", member, k, point.args[1], last + 1))
        if last.is_integer and not is_stated(script.goal, formula):
            with suppress(Rejected):
                script.know(inductively(script, formula, depth - 1))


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
