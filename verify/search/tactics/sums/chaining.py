"""Trade a goal for one that gives it: put a bound in place of a term, or take the worst index."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, permutations

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import call, fresh
from verify.claims.regions import bounds
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra

from ...goal import coefficient
from ...script import Script, weakened
from ...terms import ORDERS, small_and_large
from ...writing import written
from ..logic.equations import is_opaque
from ..logic.indices import ends, follows
from ..logic.instances import add_instances, of_hypotheses, quantified
from ..logic.patterns import indices_for, open_binders, terms_at_hand
from ..logic.steps import indices, stepped
from .inside import at
from .known import found, single_terms

_MAX_TRIED = 3


def by_a_bound(script: Script, depth: int) -> Theorem | None:
    """For a term of the conclusion that a hypothesis bounds by sums or products, or that is one."""
    stage = script.fork()
    add_instances(stage, terms_at_hand(stage.goal, [stage.goal.show]))
    return _by_way_of(script, _with_a_bound(stage.goal), depth)


def by_one_term(script: Script, depth: int) -> Theorem | None:
    """Keep of a sum only its term at an index that the conclusion has elsewhere."""
    goal = script.goal
    pairs = ((n, i) for n in open_binders(script, [goal.show]) for i in goal.show.variables if i.op == "int")
    shows = (
        goal.show.replace(node, node.args[0].substitute({node.args[1]: i}))
        for node, i in pairs
        if node.is_scalar and goal.show.op in ORDERS and i not in node.variables
        if all(follows(goal, bound) for bound in bounds(i, *node.args[2:]))
    )
    return _by_way_of(script, shows, depth)


def at_every_index(script: Script, depth: int) -> Theorem | None:
    """A bound on the extreme of a recursive sequence, from that bound at each step."""
    goal = script.goal
    if goal.show.op not in ORDERS:
        return None
    small, large = small_and_large(goal.show)
    for node in (n for n, op in ((small, "max_over"), (large, "min_over")) if n.op == op):
        k = fresh(node.args[1].value, goal.variables, "int")
        if any(place in stepped(goal) and k in i.variables for place, i in indices(at(node, k))):
            everywhere = call("forall_in", goal.show.replace(node, at(node, k)), k, *node.args[2:])
            return script.have(everywhere, script.search.at(depth)).finish(script.search.at(0))
    return None


def _by_way_of(script: Script, shows: Iterator[Expr], depth: int) -> Theorem | None:
    """Prove the first of these conclusions that is true and gives the goal's."""
    goal, search = script.goal, script.search
    for show in islice(dict.fromkeys(shows), _MAX_TRIED):
        if not search.is_false(goal.showing(show)) and (rest := _routinely(script, show)):
            with suppress(Rejected):
                trial = script.fork().have(show, search.at(depth if search.nesting < 4 else depth - 1))
                return trial.finish(partial(weakened, rest))
    return None


def _routinely(script: Script, assumed: Expr) -> Theorem | None:
    trial = Script(script.search, script.goal.assuming(assumed))
    with suppress(Rejected):
        for node in open_binders(trial, [trial.goal.show]):
            trial.note(
                *found(single_terms(trial, node, indices_for(node, terms_at_hand(trial.goal, [assumed]))))
            )
    return of_hypotheses(trial, 0)


def _with_a_bound(goal: Claim) -> Iterator[Expr]:
    if goal.show.op not in ORDERS:
        return
    algebra, shown = Algebra.of(goal.given, [goal.show]), {*map(canonical, goal.show.subterms)}
    for hypothesis in (h for h in goal.hypotheses if h.op in (*ORDERS, "==") and h.args[0].is_scalar):
        binders = {canonical(n) for n in hypothesis.subterms if n.op in ("sum", "prod")}
        for node in (n for n in goal.show.subterms if binders and is_opaque(n) and n.is_scalar):
            with suppress(Rejected):
                gap = algebra.difference(hypothesis)
                index, *others = algebra.normal(node).generators or [-1]
                is_an_atom = not others and index in gap.generators and node.op != "int"
                rate = coefficient(gap, index) if is_an_atom else None
                if (
                    rate
                    and 0 not in algebra.sign(rate)
                    and (canonical(node) in binders or not binders <= shown)
                ):
                    value = algebra.gen(index) - gap / rate
                    sides = [
                        b
                        for a, b in (hypothesis.args, hypothesis.args[::-1])
                        if canonical(a) == canonical(node)
                    ]
                    if (
                        value.constant is None
                        and node not in (new := sides[0] if sides else written(algebra, value)).walk()
                    ):
                        yield goal.show.replace(node, new)


def by_the_worst_index(script: Script, depth: int) -> Theorem | None:
    """To bound `e[i]` by what is free of `i`, bound its largest value, which then bounds all the others."""
    goal = script.goal
    if goal.show.op not in ORDERS or not any("sum" in h.ops for h in quantified(goal)):
        return None
    for side, i in ((n, v) for n in (0, 1) for v in goal.show.args[n].variables if v.op == "int"):
        own, firsts, lasts = goal.show.args[side], ends(goal, i, 1), ends(goal, i, -1)
        if (
            firsts
            and lasts
            and i not in goal.show.args[1 - side].variables
            and own.ops.isdisjoint(("sum", "max_over", "min_over"))
        ):
            k, op = (
                fresh("j", goal.formulas, "int"),
                "max_over" if (goal.show.op[0] == "<") != side else "min_over",
            )
            worst = goal.show.replace(own, call(op, own.substitute({i: k}), k, firsts[0], lasts[0]))
            return script.have(worst, script.search.at(depth - 1)).finish(script.search.at(0))
    return None


def by_increments(script: Script, depth: int) -> Theorem | None:
    """Write `x[b + 1] - x[a]` as the sum of its increments, if a sum from a to b holds those."""
    show = script.goal.show
    parts = {canonical(part): part for part in show.subterms if part.op == "add"}
    for body, k, first, last in (node.args for node in open_binders(script, [show])):
        entries = [n for n in body.subterms if n.op == "index" and k in n.variables]
        for behind, ahead in permutations(entries, 2):
            if canonical(behind.substitute({k: k + 1})) != canonical(ahead):
                continue
            end, start = ahead.substitute({k: last}), behind.substitute({k: first})
            for whole, step in ((end - start, ahead - behind), (start - end, behind - ahead)):
                if canonical(whole) in parts and {ahead - behind, behind - ahead} & {*body.subterms}:
                    total = call("sum", step, k, first, last)
                    script.step("replace", parts[canonical(whole)], total, False, side=script.search.at(0))
                    return script.finish(script.search.at(depth))
    return None
