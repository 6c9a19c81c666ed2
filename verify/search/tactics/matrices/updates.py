"""Sequences of matrices that grow by rank-one updates, as in linear bandits and second-order methods."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import call, compare, conjuncts, fresh
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import ORDERS, small_and_large
from ..logic.closing import with_what_it_has
from ..logic.instances import quantified
from .determinants import as_a_multiple
from .terms import add, once

_POTENTIALS = ("the log determinant as a potential", "the log determinant grows by leverages")


class Updates(NamedTuple):
    """V[k] == V[k - 1] + outer(x[k], x[k]) for each k from a to b."""

    V: Expr
    x: Expr
    a: Expr
    b: Expr


def _updates(claim: Claim) -> Iterator[Updates]:
    """From a recursion among the hypotheses, or from a matrix that is written as a partial sum."""
    for h in (h for h in quantified(claim) if h.op == "forall_in" and h.args[3].is_integer):
        body, k, a, b = h.args
        for new, value in (p.args for p in conjuncts(body) if p.op == "==" and p.args[1].op == "add"):
            squares = [t for t in value.args if t.op == "outer" and t.args[0] == t.args[1]]
            if (
                len(value.args) == 2
                and squares
                and tidied(new.substitute({k: k - 1})) in map(tidied, value.args)
            ):
                yield Updates(call("fun", new, k), call("fun", squares[0].args[0], k), a, b)
    totals = [t for t in claim.show.subterms if t.op == "sum" and t.is_scalar and "inv" in t.ops]
    for total, node in ((t, n) for t in totals for n in t.walk() if n.op == "inv"):
        k, whole = fresh("k", claim.formulas, "int"), node.args[0]
        for part in (
            t for t in whole.args if t.op == "sum" and t.args[0].op == "outer" and whole.op == "add"
        ):
            body, j, a, end = part.args
            if body.args[0] == body.args[1] and total.args[1] in end.variables:
                matrix = whole.replace(part, part.with_args((body, j, a, k)))
                yield Updates(call("fun", matrix, k), call("fun", body.args[0], j), *total.args[2:])


def stay_definite(script: Script, terms: Sequence[Expr]) -> None:
    """A hook: matrices that start definite stay so."""
    if any(t.sort.kind == "matrix" for t in terms):
        with once(script, stay_definite) as is_first:
            for found in dict.fromkeys(_updates(script.goal)) if is_first else ():
                add(script, "updates stay definite", **found._asdict())


def _squared_lengths(claim: Claim, found: Updates) -> Iterator[Expr]:
    """Bounds on them that the hypotheses seem to give."""
    for h in (h for h in quantified(claim) if h.op == "forall_in"):
        x = _at(found.x, h.args[1])
        for part in (p for p in conjuncts(h.args[0]) if p.op in (*ORDERS, "==")):
            small, large = small_and_large(part)
            if h.args[1] not in large.variables and small in (
                call("norm", x),
                call("norm", x) ** 2,
                call("dot", x, x),
            ):
                yield large**2 if small.op == "norm" else large


def by_a_potential(script: Script, depth: int) -> Theorem | None:
    """Sums of leverages against the log determinant, and that against the trace."""
    goal = script.goal
    if goal.show.ops.isdisjoint(("det", "log", "trace")) or not (found := list(_updates(goal))):
        return None
    with once(script, by_a_potential) as is_first:
        if not is_first:
            return None
        search = script.search
        stage = search.remember(
            (by_a_potential, goal), lambda: _with_potentials(Script(search, goal), found[0])
        )
        if stage.goal == goal:
            return None
        stage = script.then(stage)
        return with_what_it_has(stage.fork(), depth) or stage.finish(search.at(depth))


def _with_potentials(script: Script, found: Updates) -> Script:
    goal, values, prove = script.goal, found._asdict(), script.search.at(0)
    totals = [t for t in goal.show.subterms if t.op == "sum" and t.is_scalar and "inv" in t.ops]
    if not totals and _at(found.V, found.b) not in goal.show.subterms:
        return script
    for total in totals:
        inverses = {canonical(t) for t in total.args[0].subterms if t.op == "inv"}
        is_current, is_last = (
            canonical(call("inv", _at(found.V, total.args[1] - lag))) in inverses for lag in (0, 1)
        )
        if (is_current or is_last) and add(script, _POTENTIALS[not is_current], prove, **values):
            known = script.goal.given[-1].args[0]
            for factor in (1, 2) if canonical(known) != canonical(total) else ():
                with suppress(Rejected):
                    script.have(compare(total, "<=", factor * known), partial(_by_terms, script))
                    break
    for c in list(_squared_lengths(goal, found))[:1]:
        add(script, "the trace after updates", prove, c=c, **values)
        if "dim" in goal.show.ops:
            add(script, "the determinant after updates", prove, c=c, **values)
    if script.goal != goal:
        as_a_multiple(script, _at(found.V, found.a - 1))
    return script


def _by_terms(outer: Script, goal: Claim) -> Theorem:
    return Script(outer.search, goal).close("termwise", each=outer.search.at(0))


def _at(sequence: Expr, index: Expr) -> Expr:
    return tidied(sequence.args[0].substitute({sequence.args[1]: index}))
