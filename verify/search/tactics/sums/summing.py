"""Prove a goal from the normal forms of its sums, the hypotheses summed, and the classical inequalities."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.kernel import Rejected, Theorem

from ...goal import ORDERS
from ...script import Script
from ..logic.equations import is_opaque
from ..logic.indices import distance
from ..logic.instances import enriched, of_hypotheses
from ..logic.patterns import open_binders
from ..logic.steps import clauses, has_running_totals, offsets, stepped
from ..logic.structure import hypotheses
from .classical import cauchy_schwarz, holder, of_inner_sums, of_one_binder
from .exchange import exchanged, windows
from .inside import at
from .known import found
from .normal import Summands, normal_forms
from .ranges import NAMES, peeled, relatives
from .weights import summed_hypotheses

BINDERS = (*NAMES, "max_over", "min_over")


def by_summing_steps(script: Script, depth: int) -> Theorem | None:
    """Before any induction, if a hypothesis bounds a step by a difference, as a potential argument does."""
    goal = script.goal
    if "prod" in goal.show.ops or has_running_totals(goal.show):
        return None
    for node in (node for node in open_binders(script, [goal.show]) if node.is_scalar):
        for around, clause in (pair for h in hypotheses(goal) for pair in clauses(h) if len(pair[0]) == 1):
            _, k, _, last = around[0].args
            is_a_step = clause.op in ORDERS and len(offsets(clause, k, stepped(goal))) > 1
            if is_a_step and distance(last, node.args[3]) is not None:
                terms = (n for step in (-1, 0, 1) for n in at(node, k + step).subterms if k in n.variables)
                if {canonical(n) for n in terms if n.args and is_opaque(n)} & {
                    *map(canonical, clause.subterms)
                }:
                    return by_normal_forms(script, depth, 2)
    return None


def by_normal_forms(script: Script, depth: int, count: int | None = None) -> Theorem | None:
    """Each stage adds more, and ends with an attempt to close the goal."""
    if not open_binders(script, [script.goal.show, *hypotheses(script.goal)], BINDERS):
        return None
    search, tried = script.search, {script.goal}
    for stages in _STAGES[:count]:
        stage = script
        for add in stages:
            start = Script(search, before := stage.goal)
            stage = stage.then(search.remember((add, before), partial(_after, add, start)))
        if stage.goal not in tried and (stage.goal != before or len(stages) == 1):
            tried.add(stage.goal)
            if theorem := of_hypotheses(stage.fork(), depth):
                return theorem
    return None


def _after(add: Callable[[Script], None], script: Script) -> Script:
    with suppress(Rejected):
        add(script)
    return script


def _at_hand(script: Script, ops: tuple[str, ...] = tuple(NAMES)) -> list[Expr]:
    """Those that no equation has rewritten yet, the conclusion's first."""
    stated = hypotheses(script.goal)
    rewritten = {
        h.args[0] for h in stated if h.op == "==" and h.args[0] != h.args[1] and h.args[1].ops & {*NAMES}
    }
    return [node for node in open_binders(script, [script.goal.show, *stated], ops) if node not in rewritten]


def _plain(script: Script) -> None:
    script.become(enriched(script))
    normal_forms(script, open_binders(script, [script.goal.show, *hypotheses(script.goal)], [*NAMES]))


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
    nodes = open_binders(script, [script.goal.show, *hypotheses(script.goal)], [*NAMES])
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
