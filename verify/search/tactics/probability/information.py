"""Show that a term is known by some time, or that terms are independent."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import call, compare, fresh
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.dependence import index_in

from ...script import Prove, Script
from ..logic.indices import follows
from .polynomials import IsConstant, is_deterministic
from .steps import Time, by_fact, holds, leaves, looking_at, pointwise, stated

FAMILIES = ("independent_over", "iid")
OPERATORS = ("known", "independent", "independent_over")
_MAX_EQUATIONS = 3


def is_known(script: Script, depth: int) -> Theorem | None:
    """From its parts, from an earlier time, or from what it equals."""
    if script.goal.show.op != "known":
        return None
    term, time = script.goal.show.args
    script = looking_at(script, term)
    earlier = stated(script.goal, "known")
    for other, then in (h.args for h in earlier if canonical(h.args[0]) == canonical(term)):
        if follows(script.goal, compare(then, "<=", time)):
            return by_fact(script, "known later", X=other, Y=term, s=then, t=time)
    side = script.search.at(min(depth, 0))
    if leaves(term) != [term] or term.op == "expect_at":
        parts = {*term.walk()} - {term}
        sources = tuple(dict.fromkeys(h.args[0] for h in earlier if h.args[0] in parts))
        with suppress(Rejected):
            return script.fork().close("determined", sources, each=partial(_part, script, side))
    chain: list[Expr] = script.search.remember(is_known, list)
    if len(chain) >= _MAX_EQUATIONS:
        return None
    chain.append(term)
    try:
        for left, right in (h.args for h in pointwise(script) if h.op == "=="):
            for value in (b for a, b in ((left, right), (right, left)) if a == term and b not in chain):
                if side(script.goal.showing(call("known", value, time))):
                    return by_fact(script, "known later", X=value, Y=term, s=time, t=time)
    finally:
        chain.pop()
    return None


def _part(script: Script, side: Prove, goal: Claim) -> Theorem | None:
    return (
        side(goal) if "known" in goal.show.ops and goal.show.op != "defined" else script.search.routine(goal)
    )


def constants_at(script: Script, time: Time) -> IsConstant:
    """Tells what can be taken out of a mean at this time."""
    if not time:
        return is_deterministic
    answers: dict[Expr, bool] = {}

    def is_constant(term: Expr) -> bool:
        if term.op == "random" and term.value.startswith("#"):
            return False  # a name for noise
        if term.is_random and term not in answers:
            is_plain = leaves(term) == [term] or term.is_binder or term in whole
            is_asked = is_plain and term.sort.is_linear
            answers[term] = (
                holds(script, call("known", term, *time), -2)
                if is_asked
                else bool(term.args) and all(map(is_constant, term.args))
            )
        return answers.get(term, True)

    whole = {h.args[0] for h in stated(script.goal, "known")}
    return is_constant


def is_independent(script: Script, depth: int) -> Theorem | None:
    show = script.goal.show
    if show.op not in ("independent", "independent_over"):
        return None
    script = looking_at(script, *show.args[:2])
    for pair in stated(script.goal, "independent") if show.op == "independent" else ():
        with suppress(Rejected):
            return script.fork().close("independence", pair)
    for family in stated(script.goal, *FAMILIES):
        for owner in _owners(script, family):
            with suppress(Rejected):
                return script.fork().close("independence", family, (owner,))
    return None


def _owners(script: Script, family: Expr) -> Iterator[Expr]:
    """One side of a pair usually has a single index, or ends where the other starts."""
    show, k = script.goal.show, fresh("k", script.goal.formulas, "int")

    def indices(term: Expr) -> list[Expr]:
        return list(dict.fromkeys(i for node in term.walk() if (i := index_in(family, node)) is not None))

    if show.op == "independent_over":
        for index in indices(show.args[0])[:1]:
            yield call("fun", k - index + show.args[1] if index != show.args[1] else k, k).substitute(
                {show.args[1]: k * 0}
            )
        return
    first, second = ([i for i in indices(side) if {*i.variables} <= {*side.variables}] for side in show.args)
    if not all(map(indices, show.args)):
        return
    ends = [node.args[3] for node in show.args[0].walk() if node.op in ("sum", "prod")]
    yield from (call("fun", (k - i) ** 2, k) for i in first[:1])
    yield from (call("fun", 1 - (k - i) ** 2, k) for i in second[:1])
    yield from (call("fun", k - end, k) for end in (*ends, *first[1:]))


def has_independence(script: Script) -> bool:
    return not script.goal.ops.isdisjoint(("independent", *FAMILIES))
