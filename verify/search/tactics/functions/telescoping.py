"""Add up a hypothesis about one step of an algorithm, in which a potential falls by what is to be bounded."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import ONE, add, call, compare
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra

from ...script import Script
from ...terms import small_and_large
from ..logic.instances import add_facts
from ..logic.patterns import open_binders
from ..logic.steps import clauses, moved
from ..sums.inside import from_fact
from ..sums.normal import normal_forms
from .calculus import split
from .inequalities import by_instances
from .runs import Run

_MAX_TRIED = 2


def by_telescoping(script: Script, run: Run) -> Theorem | None:
    goal, search = script.goal, script.search
    extremes = [node for node in goal.show.subterms if node.op == "min_over"]
    if not extremes and "sum" not in goal.show.ops:
        return None

    def side(claim: Claim) -> Theorem | None:
        return search.routine(claim) or search.prove(claim, 0)

    for quantifier, potential, rest in islice(_steps(goal, run), _MAX_TRIED):
        if _leaves_a_series(run, rest, quantifier.args[1], goal.show):
            continue
        with suppress(Rejected):
            trial, (k, first, last) = script.fork(), quantifier.args[1:]
            for extreme in extremes:
                rest = _at_the_least(run, rest, extreme, k)
                if any(node.op == "pow" and extreme in node.subterms for node in rest.subterms):
                    with suppress(Rejected):
                        trial.have(compare(extreme, ">="))
            add_facts(trial, extremes)
            values = {"x": call("fun", potential, k), "y": call("fun", rest, k), "a": first, "b": last}
            trial.know(from_fact(trial, "the steps add up", side, **values))
            trial.attempt("tidy")
            normal_forms(trial, open_binders(trial, [trial.goal.show, trial.goal.given[-1]]))
            if theorem := by_instances(trial, 0):
                return theorem
    return None


def _steps(claim: Claim, run: Run) -> Iterator[tuple[Expr, Expr, Expr]]:
    """A quantifier, a term, and what that term may rise by in one step. The last hypothesis comes first."""
    for around, clause in (pair for h in claim.hypotheses[::-1] for pair in clauses(h)):
        if len(around) != 1 or clause.op not in ("<=", ">=") or not around[0].args[3].is_integer:
            continue
        k, first, last = around[0].args[1:]
        small, large = small_and_large(clause)
        weights: dict[Expr, list[Expr]] = {}
        spelling: dict[Expr, Expr] = {}
        for c, part in split(large - small, run.moves):
            weights.setdefault(spelling.setdefault(canonical(part), part), []).append(c)
        earlier = {p: spelling.get(canonical(moved(p, k, -1))) for p in weights if run.moves(p)}
        pairs = {p: before for p, before in earlier.items() if before and before != p}
        now = add(add(weights[before]) * before for before in pairs.values())
        drift = moved(now, k, 1) + add(add(weights[p]) * p for p in pairs)
        inside = claim.assuming(compare(first, "<=", k), compare(k, "<=", last), clause)
        with suppress(Rejected):
            if (
                pairs
                and k not in claim.variables
                and Algebra.of(inside.given, [drift]).normal(drift).constant == 0
            ):
                others = (add(cs) * p for p, cs in weights.items() if p not in (*pairs, *pairs.values()))
                yield around[0], tidied(now), tidied(add(others))


def _leaves_a_series(run: Run, rest: Expr, k: Expr, show: Expr) -> bool:
    """Whether a sum such as that of `1/t` would be left to bound, which induction does better."""
    fixed = (c * part for c, part in split(rest, run.moves) if not run.moves(part))
    has_its_own = any(node.op == "sum" and not run.moves(node) for node in show.subterms)
    return not has_its_own and any(k in part.variables for part in fixed)


def _at_the_least(run: Run, rest: Expr, extreme: Expr, k: Expr) -> Expr:
    """With the least of the values in place of that at step `k`."""
    parts = list(split(extreme.args[0].substitute({extreme.args[1]: k}), run.moves))
    for c, value in [pair for pair in parts if k in pair[1].variables][:1]:
        least = extreme - add(weight * part for weight, part in parts if part != value)
        return rest.replace(value, least if c == ONE else least / c)
    return rest
