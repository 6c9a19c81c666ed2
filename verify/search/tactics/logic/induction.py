"""Induction on a new variable that runs up or down to one of the goal's, so no hypothesis changes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ZERO, call, compare, fresh
from verify.kernel import Rejected, Theorem

from ...script import Script
from .indices import distance, ends, follows, slope
from .instances import quantified

_MAX_VARIABLES = 2
_EXTREMES = ("min_over", "max_over")


def inductively(
    script: Script, formula: Expr, depth: int, *, down: bool = False, strong: bool = False
) -> Theorem:
    """Prove a `forall_in` from the script's hypotheses, with its base and step at `depth`. Raises Rejected.

    With `strong`, the step may assume it at all the earlier indices.
    """
    body, k, first, last = formula.args
    m, prove = fresh("m", (*script.goal.variables, formula), "int"), script.search.at(depth)
    if script.search.is_false(script.goal.showing(formula)):
        raise Rejected(f"{formula!s:.200} is false")
    if not (down or strong):
        return script.showing(formula).step("introduce", m.value).close("induction", m, first, each=prove)
    index = tidied(last - m if down else first + m)
    instance = (
        call("forall_in", body, k, *((index, last) if down else (first, index)))
        if strong
        else body.substitute({k: index})
    )
    length = last if last.op == "oo" else last - first
    lemma = inductively(script, tidied(call("forall_in", instance, m, ZERO, length)), depth)
    proof, j = script.showing(formula).know(lemma), fresh(k.value, (*script.goal.variables, m), "int")
    proof.step("introduce", j.value)
    return proof.step(
        "instantiate", ((lemma.claim.show, (tidied(last - j if down else j - first),)),)
    ).finish()


def up_to(script: Script, n: Expr, invariant: Expr, m: Expr, end: Expr, depth: int, **how: bool) -> Script:
    """Go on with the invariant at `n`, proved for each `m` from `end` to `n`. Raises Rejected."""
    if not how.get("down") and not follows(script.goal, compare(n, ">=", end)):
        script.step("cases", compare(n, "<", end), side=script.search.at(depth))
    formula = tidied(call("forall_in", invariant, m, *((n, end) if how.get("down") else (end, n))))
    return script.know(inductively(script, formula, depth, **how)).step("instantiate", ((formula, (n,)),))


def counters(claim: Claim) -> list[Expr]:
    """The conclusion's integer variables that count steps, the likeliest first."""
    ranks: dict[Expr, int] = {}
    stepped = {head for hypothesis in quantified(claim) for head in recursive(hypothesis)}
    for node in claim.show.walk():
        if node.op in ("index", "apply"):
            places = [(i, 6) for n, i in enumerate(node.args) if (node.args[0], n) in stepped]
        elif node.op in ("sum", "prod", *_EXTREMES):
            places = [(node.args[3], 2 if node in claim.show.subterms else 1), (node.args[2], 1)]
        else:
            places = [(node.args[1], 1)] if node.op in ("pow", "matpow") else []
            places += [(node.args[0], 1)] if node.op in ("factorial", "binomial") else []
        for v, rank in ((v, rank) for place, rank in places for v in place.variables if v.op == "int"):
            ranks[v] = rank + ranks.get(v, 0)
    return sorted((v for v in claim.show.variables if v in ranks), key=lambda v: -ranks[v])


def recursive(hypothesis: Expr) -> set[tuple[Expr, int]]:
    """The sequences, each with the place of an index, that a quantified hypothesis has at several steps."""
    steps: dict[tuple[Expr, int], set[Expr]] = {}
    bound = {node.args[1] for node in hypothesis.walk() if node.is_binder}
    for node in (node for node in hypothesis.walk() if node.op in ("index", "apply")):
        for n, index in enumerate(node.args):
            if n and index.is_integer and not bound.isdisjoint(index.variables):
                steps.setdefault((node.args[0], n), set()).add(index)
    return {place for place, indices in steps.items() if len(indices) > 1}


def running(show: Expr, n: Expr, m: Expr) -> Expr:
    """With `m` for `n`, except in an extreme over the steps so far, which stays as a bound on them all."""
    if show.op in _EXTREMES and n in show.args[3].variables:
        return show
    return (
        show.substitute({n: m})
        if show.is_binder or show == n
        else show.with_args(running(a, n, m) for a in show.args)
    )


def along_a_recursion(script: Script, depth: int) -> Theorem | None:
    """Induction comes early if a hypothesis is a recursion, or the conclusion has a product."""
    show = script.goal.show
    stepped = {place for hypothesis in quantified(script.goal) for place in recursive(hypothesis)}
    at_hand = [n for n in show.walk() if n.op == "index" and {*n.variables[1:]} & {*show.variables}]
    steps = [
        (n.args[0], i, n.args[i]) for n in at_hand for i in range(len(n.args)) if (n.args[0], i) in stepped
    ]
    is_one_step = any(a[:2] == b[:2] and distance(a[2], b[2]) for a, b in combinations(steps, 2))
    is_likely = ("prod" in show.ops or stepped) and not is_one_step
    return by_induction(script, depth) if is_likely else None


def by_induction(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    m = fresh("m", goal.formulas, "int")
    for n, end, how in _ways(goal, script.search.plans > 2):
        for invariant in dict.fromkeys((goal.show.substitute({n: m}), running(goal.show, n, m))):
            with suppress(Rejected):
                return up_to(script.fork(), n, invariant, m, end, depth - 1, **how).finish()
    return None


def _ways(goal: Claim, is_thorough: bool) -> Iterator[tuple[Expr, Expr, dict[str, bool]]]:
    variables = counters(goal)[:_MAX_VARIABLES]
    for side, n in ((side, n) for side in ((1, -1) if is_thorough else (1,)) for n in variables):
        for end in islice(ends(goal, n, side) or (empty_at(goal, n) if side > 0 else ()), 2):
            yield n, end, {"down": side < 0}
    if is_thorough and _looks_far_back(goal):
        yield from ((n, end, {"strong": True}) for n in variables[:1] for end in ends(goal, n, 1)[:1])


def empty_at(goal: Claim, n: Expr) -> list[Expr]:
    """The values of `n` at which a range of the conclusion that grows with it has no terms yet."""
    ranges = (node.args[2:] for node in goal.show.subterms if node.op in ("sum", "prod"))
    return list(dict.fromkeys(tidied(n - b + a - 1) for a, b in ranges if slope(b - a, n) == 1))


def _looks_far_back(goal: Claim) -> bool:
    """Whether a recursion has a sequence at more than two steps, or under a binder, or at a delay."""
    for hypothesis in quantified(goal):
        for head, n in recursive(hypothesis):
            indices = {
                node.args[n] for node in hypothesis.walk() if node.args[:1] == (head,) and node.op == "index"
            }
            if len(indices) > 2 or any(slope(index, hypothesis.args[1]) != 1 for index in indices):
                return True
    return False


def as_a_whole(script: Script, depth: int) -> Theorem | None:
    """For a conclusion whose parts, or whose instances at one step, need each other."""
    show = script.goal.show
    is_compound = show.op == "forall_in" and show.args[0].op in ("and", "forall", "forall_in")
    for down in (False, True) if is_compound and show.args[2].is_integer else ():
        with suppress(Rejected):
            if not down or show.args[3].is_integer:
                return inductively(script, show, depth - 1, down=down)
    return by_induction(script, depth) if show.op in ("and", "forall", "forall_in") else None
