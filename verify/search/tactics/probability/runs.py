"""Carry a relation between the means of one step through all steps, with the means as plain sequences."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import call, compare, conjuncts
from verify.kernel import Rejected, Theorem

from ...script import Script
from ..logic.structure import hypotheses
from .finiteness import root_of
from .ranges import ORDERS, ranges
from .setting import Setting, times_of
from .steps import is_about_means, leaves, means_in, proved, set_aside

_ABOUT_OUTCOMES = frozenset({"surely", "known", "independent", "independent_over", "iid"})
_ABOUT_FUNCTIONS = frozenset({"smooth", "convex", "strongly_convex", "lipschitz", "differentiable", "in"})


def _steps(script: Script) -> list[Expr]:
    """The hypotheses that relate means at different indices."""
    found = []
    for family in (h for h in hypotheses(script.goal) if h.op == "forall_in" and is_about_means(h)):
        for part in (part for part in conjuncts(family.args[0]) if part.op in (*ORDERS, "==")):
            names = {leaf for mean in means_in([part]) for leaf in leaves(mean.args[0]) if leaf.op == "index"}
            if len(names) > len({leaf.args[0] for leaf in names}):
                found.append(family.with_args((part, *family.args[1:])))
    return found


def along_the_steps(script: Script, depth: int) -> Theorem | None:
    """What holds at single outcomes is used only for the start."""
    goal, search = script.goal, script.search
    steps = _steps(script) if times_of(goal.show) == [()] and not set_aside(search) else []
    indices = {i for mean in means_in([goal.show]) for leaf in leaves(mean.args[0]) for i in leaf.args[1:]}
    is_summed = any(node.is_binder and is_about_means(node) for node in goal.show.subterms)
    if not steps or not (is_summed or len([i for i in indices if i.variables]) == 1):
        return None
    script.have(call("defined", goal.show))
    script.know(*_at_the_start(script, steps))
    for family in (h for h in hypotheses(script.goal) if h.op == "forall_in" and h.ops & _ABOUT_OUTCOMES):
        for part in (p for p in conjuncts(family.args[0]) if not p.ops & _ABOUT_OUTCOMES):
            script.attempt("cut", family.with_args((part, *family.args[1:])))
    kept = (h for h in hypotheses(script.goal) if not h.ops & _ABOUT_OUTCOMES and not h.is_random)
    script.step("restate", tuple(h for h in kept if h.op not in _ABOUT_FUNCTIONS))
    set_aside(search).append(goal)
    try:
        theorem = is_summed and search.prove(script.goal, 0)
        return script.finish(lambda rest: theorem or search.prove(rest, depth))
    finally:
        set_aside(search).pop()


def _at_the_start(script: Script, steps: list[Expr]) -> Iterator[Theorem]:
    setting = Setting(script, ())
    ground = {leaf for h in setting.pointwise for leaf in leaves(h)}
    first = (tidied(step.args[0].substitute({step.args[1]: step.args[2]})) for step in steps)
    for mean in (m for m in means_in(first) if m.op == "expect" and {*leaves(m.args[0])} <= ground):
        term, root = mean.args[0], root_of(mean.args[0])
        with suppress(Rejected):
            if not (value := setting.removed(term)).is_random:
                yield proved(script, compare(mean, "==", value), 0)
            elif high := ranges(script, term)[1] if term.is_scalar else None:
                yield proved(script, compare(mean, "<=", high), 0)
            elif root and (high := ranges(script, call("abs" if root.is_scalar else "norm", root))[1]):
                yield proved(script, compare(mean, "<=", high**2), 0)
