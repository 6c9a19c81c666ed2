"""Prove a goal from the normal forms of its sums, the hypotheses summed, and the classical inequalities."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.expr import add, call
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import ORDERS
from ..logic.equations import is_opaque
from ..logic.indices import distance, is_about_indices
from ..logic.instances import enriched, of_hypotheses
from ..logic.patterns import open_binders
from ..logic.steps import clauses, has_running_totals, indices, offsets, stepped
from .classical import cauchy_schwarz, holder, of_inner_sums, of_one_binder
from .exchange import exchanged, windows
from .inside import Inside, at
from .known import found
from .normal import Summands, normal_forms
from .ranges import NAMES, peeled, relatives
from .weights import summed_hypotheses

BINDERS = (*NAMES, "max_over", "min_over")


def by_summing_as_written(script: Script, depth: int) -> Theorem | None:
    """Sum a bound for one step if each of its terms is a multiple of the terms of a sum at hand."""
    goal = script.goal
    shown = open_binders(script, [goal.show])
    nodes = open_binders(script, [goal.show, *goal.hypotheses])
    group = [n for n in nodes if shown and n.is_scalar and n.args[2:] == shown[0].args[2:]]
    if len(group) < 3 or all(node in shown for node in group):
        return None
    inside, theorems = Inside(script, group), list[Theorem]()
    for bound in (h for h in inside.facts() if h.op in ORDERS and not is_about_indices(h)):
        with suppress(Rejected):
            sides = [side.args if side.op == "add" else (side,) for side in bound.args]
            if sum(map(len, sides)) > 2:
                totals = (add(_as_a_multiple(inside, group, part) for part in parts) for parts in sides)
                theorems.append(inside.summed(bound.with_args(totals)))
    return of_hypotheses(script.know(*theorems), depth) if theorems else None


def _as_a_multiple(inside: Inside, nodes: Sequence[Expr], part: Expr) -> Expr:
    algebra, entries = inside.algebra(part), {n for n in part.subterms if n.op == "index"}
    for node, body in zip(nodes, inside.bodies, strict=True):
        if entries == {n for n in body.subterms if n.op == "index"} and algebra.normal(body).constant != 0:
            scale = algebra.expr(algebra.reduce(algebra.normal(part) / algebra.normal(body)))
            if inside.k not in scale.variables:
                return call("mul", scale, node)
    raise Rejected("no sum at hand has this term")


def by_summing_steps(script: Script, depth: int) -> Theorem | None:
    """Before any induction, if a hypothesis bounds a step by a difference, as a potential argument does."""
    goal = script.goal
    if "prod" in goal.show.ops or has_running_totals(goal.show):
        return None
    for node in (node for node in open_binders(script, [goal.show]) if node.is_scalar):
        for around, clause in (pair for h in goal.hypotheses for pair in clauses(h) if len(pair[0]) == 1):
            _, k, _, last = around[0].args
            is_averaged = clause.op == "==" and any(place in stepped(goal) for place, _ in indices(node))
            is_a_step = (clause.op in ORDERS or (is_averaged and node.args[0].op == "index")) and len(
                offsets(clause, k, stepped(goal))
            ) > 1
            if is_a_step and distance(last, node.args[3]) is not None:
                terms = (n for step in (-1, 0, 1) for n in at(node, k + step).subterms if k in n.variables)
                if {canonical(n) for n in terms if n.args and is_opaque(n)} & {
                    *map(canonical, clause.subterms)
                }:
                    return by_normal_forms(script, depth, 2)
    return None


def by_normal_forms(script: Script, depth: int, count: int | None = None) -> Theorem | None:
    """Each stage adds more, and ends with an attempt to close the goal."""
    if not open_binders(script, [script.goal.show, *script.goal.hypotheses], BINDERS):
        return None
    search, tried = script.search, {script.goal}
    for stages in _STAGES[:count]:
        stage = script
        for extend in stages:
            start = Script(search, before := stage.goal)
            stage = stage.then(search.remember((extend, before), partial(_after, extend, start)))
        if stage.goal not in tried and (stage.goal != before or len(stages) == 1):
            tried.add(stage.goal)
            if theorem := of_hypotheses(stage.fork(), depth):
                return theorem
    return None


def _after(extend: Callable[[Script], None], script: Script) -> Script:
    with suppress(Rejected):
        extend(script)
    return script


def _at_hand(script: Script, ops: tuple[str, ...] = tuple(NAMES)) -> list[Expr]:
    """Those that no equation has rewritten yet, the conclusion's first."""
    stated = script.goal.hypotheses
    rewritten = {
        h.args[0] for h in stated if h.op == "==" and h.args[0] != h.args[1] and h.args[1].ops & {*NAMES}
    }
    return [node for node in open_binders(script, [script.goal.show, *stated], ops) if node not in rewritten]


def _plain(script: Script) -> None:
    script.become(enriched(script))
    normal_forms(script, open_binders(script, [script.goal.show, *script.goal.hypotheses], [*NAMES]))


def _summed(script: Script, new: Sequence[Expr] = ()) -> None:
    """Over ranges that are first cut down to those of the hypotheses."""
    for node in new or _at_hand(script):
        script.note(*found(peeled(script, node, relatives(script.goal, node, ["forall_in"]))))
    done: set[Expr] = set()
    passes: dict[tuple[Expr, Expr], int] = {}

    def extra(inside: Summands) -> Iterator[Theorem]:
        count = passes[inside.first, inside.last] = passes.get((inside.first, inside.last), 0) + 1
        is_wanted = not new or not {*new}.isdisjoint(inside.nodes)
        if is_wanted and count <= 1 + any(node.op not in NAMES for node in inside.nodes):
            of_inner_sums(inside)
            yield from summed_hypotheses(inside, done)

    normal_forms(script, _at_hand(script, BINDERS), extra=extra)


def _classical(script: Script) -> None:
    nodes = open_binders(script, [script.goal.show, *script.goal.hypotheses], [*NAMES])
    theorems = [theorem for node in nodes for theorem in found(of_one_binder(script, node))]
    theorems += cauchy_schwarz(script, [node for node in nodes if node.op == "sum"])
    theorems += [theorem for node in nodes for theorem in found(windows(script, node, nodes))]
    theorems += holder(script, [node for node in nodes if node.op == "sum" and node.is_scalar])
    _add(script, theorems)


def _exchanged(script: Script) -> None:
    _add(script, [theorem for node in _at_hand(script) if (theorem := exchanged(script, node))][:3])


def _add(script: Script, theorems: list[Theorem]) -> None:
    old = set(_at_hand(script))
    script.note(*theorems)
    if not old.issuperset(nodes := _at_hand(script)):
        _summed(script, [node for node in nodes if node not in old])


#: Summed hypotheses are many, so the classical facts get a turn without them.
_STAGES = (
    (_plain,),
    (_plain, _summed),
    (_plain, _classical),
    (_plain, _summed, _classical),
    (_plain, _summed, _classical, _exchanged),
)
