"""The logical shape of a conclusion, and its domain conditions."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims.expr import RELATIONS, compare, conjuncts
from verify.kernel import Unproved
from verify.search.goal import Goal
from verify.search.plans import BY_Z3, EVIDENT, OPEN, By


def closed(goal: Goal) -> Iterator[By]:
    if not goal.show.variables:
        yield By("evaluate")


def conjunction(goal: Goal) -> Iterator[By]:
    if conjuncts(goal.show) != [goal.show]:
        yield By("split", commit=True)


def definedness(goal: Goal) -> Iterator[By]:
    try:
        goal.algebra.require_defined(goal.show)
    except Unproved as missing:
        if missing.condition != goal.show and goal.show.ops.isdisjoint({"limit", "diff"}):
            yield By("cut", missing.condition, commit=True)


def evident(goal: Goal) -> Iterator[By]:
    if goal.show.op in ("==", "<=", ">=") and goal.algebra.difference(goal.show).constant == 0:
        yield By("identity")
    elif goal.is_evident(goal.show):
        yield EVIDENT


def alternatives(goal: Goal) -> Iterator[By]:
    """An `or` by one of its parts or by cases, `!=` by one strict side, and `==` by both sides."""
    show = goal.show
    if show.op == "or":
        for option in filter(goal.plausible, show.args):
            yield By("cut", option, then=(OPEN, EVIDENT if option.op in RELATIONS else BY_Z3))
        rest = show.args[1] if len(show.args) == 2 else show.with_args(show.args[1:])
        yield By("cases", show.args[0], then=(BY_Z3, By("cut", rest, then=(OPEN, BY_Z3))))
    elif show.op == "!=" and not show.args[0].is_vector:
        for op in (">", "<"):
            yield By("cut", compare(show.args[0], op, show.args[1]), then=(OPEN, EVIDENT))
    elif show.op == "==" and not show.args[0].is_vector:
        yield By("split", commit=True)
