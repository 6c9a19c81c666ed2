"""Find a potential: what to add to a bound on an algorithm's iterates so that induction can carry it.

Each guess is tried on one step by a semidefinite program, and only one that passes goes to the kernel.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

import numpy as np

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.domain import conditions, defined
from verify.claims.expr import RELATIONS, ZERO, add, call, compare, fresh, term, variables_of
from verify.kernel import Rejected, Theorem

from ...script import Script
from ..logic.indices import ends, follows
from ..logic.induction import counters, empty_at, running, up_to
from ..sums.recursions import by_unrolling
from .bounds import Bound
from .fitting import SETTINGS, fitted
from .inequalities import at_this_step
from .problem import Problem
from .rates import by_a_power, by_its_square
from .runs import Run
from .telescoping import by_telescoping

_MAX_GUESSES, _MAX_UNSURE = 16, 2


def _is_about_matrices(claim: Claim) -> bool:
    has_arrays = "entry" in claim.ops or any(v.sort.value.kind == "matrix" for v in claim.variables)
    return has_arrays and "apply" not in claim.ops


def for_a_whole_run(script: Script, depth: int) -> Theorem | None:
    """A bound on the end of a recursion comes from a potential, so nothing else need be tried first."""
    if _is_about_matrices(script.goal):
        return None
    run, variables = Run(script.goal), counters(script.goal)[:1]
    if {*variables}.isdisjoint(variables_of(h.args[3] for h in run.iterates.values())):
        return None
    with suppress(Rejected):
        return by_its_square(script.fork(), depth)
    if run.has_a_potential and (theorem := script.search.venture(by_unrolling, script.fork(), depth)):
        return theorem
    with suppress(Rejected):
        return by_a_power(script.fork(), variables[0], depth)
    return by_telescoping(script, run) or by_a_potential(script, depth)


def by_a_potential(script: Script, depth: int) -> Theorem | None:
    goal, search = script.goal, script.search
    variables = counters(goal) if goal.show.op in ("<=", ">=") else []
    if not variables or _is_about_matrices(goal):
        return None
    if not (run := Run(goal)).iterates or not run.moves(goal.show):
        return None
    n, m = variables[0], fresh("m", goal.formulas, "int")
    guesses = search.remember((_guesses, script.goal), lambda: _Tested(script, run, n, m))
    for invariant, start in guesses.passing(unsure=_MAX_UNSURE * (search.plans > 2)):
        with suppress(Rejected):
            return up_to(script.fork(), n, invariant, m, start, depth - 1).finish(search.at(depth - 1))
    return None


class _Tested:
    """Guesses at an invariant, each with the index from which it is to hold. Each is tested once."""

    def __init__(self, script: Script, run: Run, n: Expr, m: Expr) -> None:
        self._script, self._run, self._n, self._m = script.fork(), run, n, m
        self._pending = islice(self._verdicts(), _MAX_GUESSES)
        self._done: list[tuple[Expr, Expr, bool | None]] = []

    def passing(self, unsure: int) -> Iterator[tuple[Expr, Expr]]:
        for found in chain(list(self._done), self._pending):
            self._done += [found] * (found not in self._done)
            yield from [found[:2]] * bool(found[2])
        yield from [found[:2] for found in self._done if found[2] is None][:unsure]

    def _verdicts(self) -> Iterator[tuple[Expr, Expr, bool | None]]:
        goal, n, m = self._script.goal, self._n, self._m
        seen = set()
        for formula, starts in _guesses(self._script, self._run, n, m):
            invariant = tidied(formula if m in formula.variables else running(formula, n, m))
            for start in self._best_start(invariant, starts) if invariant not in seen else ():
                verdict = self._seems_true(stepping(goal, n, m, start, invariant))
                if (
                    verdict is not False
                    and self._seems_true(goal.assuming(invariant.substitute({m: n}))) is not False
                ):
                    yield invariant, start, verdict
            seen.add(invariant)

    def _best_start(self, invariant: Expr, starts: list[Expr]) -> list[Expr]:
        """The first at which it seems to hold, or else the first at which it may."""
        unsure = []
        for start in starts:
            base = tidied(invariant.substitute({self._m: start}))
            verdict = self._is_defined(base) and self._seems_true(self._script.goal.showing(base))
            if verdict:
                return [start]
            unsure += [start] * (verdict is None)
        return unsure[:1]

    def _is_defined(self, base: Expr) -> bool:
        """Not with `log(0)`, or with `1/eta[0]` for steps that start at 1."""
        signs = (c for c in conditions(base) if c.op != "==" and "sum" not in c.ops and c.op in RELATIONS)
        return all(self._script.search.glance(self._script.goal.showing(sign)) for sign in signs)

    def _seems_true(self, claim: Claim) -> bool | None:
        with np.errstate(all="ignore"), suppress(Rejected):
            return Problem(_instantiated(self._script, claim)).seems_true()
        return False


def stepping(goal: Claim, n: Expr, m: Expr, start: Expr, invariant: Expr) -> Claim:
    """The invariant at `m + 1`, from that at `m`."""
    given = goal.assuming(compare(start, "<=", m), compare(m + 1, "<=", n), invariant)
    return given.showing(tidied(invariant.substitute({m: m + 1})))


def _instantiated(script: Script, claim: Claim) -> Claim:
    """With the instances that a proof would have. As a mere stand-in, it is taken to be defined."""
    return at_this_step(Script(script.search, claim.assuming(*defined(claim.show)))).goal


def _guesses(script: Script, run: Run, n: Expr, m: Expr) -> Iterator[tuple[Expr, list[Expr]]]:
    """Formulas in `n`, or in `m` if their weights may hold `n`, each with its possible first indices."""
    goal = script.goal
    bound = Bound(goal, run, n)
    lowest = [*ends(goal, n, 1), *empty_at(goal, n)][:1]
    empty = [end for end in empty_at(goal, n) if not end.variables]
    shifts = [run.first - int(end.rational or 0) for end in empty][:1] or [0, 1]
    early = [
        term(run.first - shift)
        for shift in shifts[:1]
        if lowest and follows(goal, compare(n, ">=", run.first - shift))
    ]
    starts = list(dict.fromkeys([*early, *lowest]))
    if not empty and not bound.denominators:
        yield goal.show, lowest
    for shift in shifts:
        yield from ((formula, starts) for formula in bound.with_leftovers(tidied(n + shift)))
    yield compare(bound.gap, ">="), starts
    for shift in shifts:
        yield from ((formula, starts) for formula in _with_a_square(script, run, bound, m, shift, starts))


def _with_a_square(
    script: Script, run: Run, bound: Bound, m: Expr, shift: int, starts: list[Expr]
) -> Iterator[Expr]:
    """For each distance, the multiple that best pays for the growth of the bounded terms in one step."""
    goal, n = script.goal, bound.n
    now = tidied(running(bound.bounded, n, m))
    for distance in run.distances(tidied(m + shift)) if starts else ():
        before, after = distance, tidied(distance.substitute({m: m + 1}))
        growth = compare(tidied(now.substitute({m: m + 1})) + after, "<=", now + before)
        step = goal.assuming(compare(starts[-1], "<=", m), compare(m + 1, "<=", n), *defined(now))
        with np.errstate(all="ignore"), suppress(Rejected):
            problem = Problem(_instantiated(script, step.showing(growth)), (m * distance,), SETTINGS)
            fit = fitted(problem, growth.args[0] - after - now, before, after)
            weights = [
                w for w in (fit.after and fit.after.substitute({m: m - 1}), fit.before) if w and w != ZERO
            ]
            for weight in dict.fromkeys(map(tidied, weights)):
                potential = weight * distance
                yield compare(bound.gap, ">=", tidied(potential.substitute({m: n})))
                if fit.cost is not None and m not in weight.variables:
                    first = starts[0]
                    spent = (
                        (m - first) * fit.cost
                        if m not in fit.cost.variables
                        else call("sum", fit.cost, m, first, m - 1)
                    )
                    at_first = _without_empty_sums(tidied((now + potential).substitute({m: first})))
                    allowed = add([at_first, *[spent] * (fit.cost != ZERO)])
                    yield tidied(compare(now + potential, "<=", allowed))


def _without_empty_sums(expr: Expr) -> Expr:
    for node in (node for node in expr.subterms if node.op == "sum" and node.is_scalar):
        if tidied(node.args[3] + 1) == node.args[2]:
            expr = expr.replace(node, ZERO)
    return expr
