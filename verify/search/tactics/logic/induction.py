"""Induction on a new variable that runs up or down to one of the goal's, so no hypothesis changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ZERO, call, compare, fresh
from verify.kernel import Rejected, Theorem

from ...script import Script
from .indices import distance, ends, follows, slope
from .steps import clauses, has_running_totals, indices, offsets, recursive, stepped

_MAX_VARIABLES = 2
#: The rank of a variable that counts the steps of a recursion.
_STEPPED = 10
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
    length = last if last.op == "oo" else last - first
    if strong:
        so_far = call("forall_in", body, k, *((index, last) if down else (first, index)))
        every = tidied(call("forall_in", so_far, m, ZERO, length))
        steps = script.showing(every).step("introduce", m.value)
        lemma = steps.close("induction", m, ZERO, each=lambda g: _one_more(Script(script.search, g), depth))
    else:
        lemma = inductively(
            script, tidied(call("forall_in", body.substitute({k: index}), m, ZERO, length)), depth
        )
    proof, j = script.showing(formula).know(lemma), fresh(k.value, (*script.goal.variables, m), "int")
    proof.step("introduce", j.value)
    return proof.step(
        "instantiate", ((lemma.claim.show, (tidied(last - j if down else j - first),)),)
    ).finish()


def _one_more(script: Script, depth: int) -> Theorem | None:
    """For a `forall_in` that is known at all but its last index."""
    search = script.search
    if script.step("tidy").goal.show.op == "forall_in":
        body, k, _, last = script.goal.show.args
        script.have(tidied(body.substitute({k: last})), search.at(depth))
        j = fresh(k.value, script.goal.variables, "int")
        return script.step("introduce", j.value).close("cases", compare(j, "<", last), each=search.routine)
    return script.finish()


def up_to(script: Script, n: Expr, invariant: Expr, m: Expr, end: Expr, depth: int, **how: bool) -> Script:
    """Go on with the invariant at `n`, proved for each `m` from `end` to `n`. Raises Rejected."""
    if not how.get("down") and not follows(script.goal, compare(n, ">=", end)):
        script.step("cases", compare(n, "<", end), side=script.search.at(depth))
    formula = tidied(call("forall_in", invariant, m, *((n, end) if how.get("down") else (end, n))))
    return script.know(inductively(script, formula, depth, **how)).step("instantiate", ((formula, (n,)),))


def counters(claim: Claim) -> list[Expr]:
    """The conclusion's integer variables that count steps, the likeliest first."""
    return sorted(ranks := _ranks(claim), key=lambda v: -ranks[v])


def _ranks(claim: Claim) -> dict[Expr, int]:
    show, places, ranks = claim.show, stepped(claim), Counter[Expr]()
    found = [(index, _STEPPED) for place, index in indices(show) if place in places]
    for node in show.walk():
        if node.op in ("sum", "prod", *_EXTREMES):
            steps = any(place in places and node.args[1] in i.variables for place, i in indices(node.args[0]))
            is_running = node.op == "prod" or has_running_totals(node)
            rank = _STEPPED if steps or is_running else 2 if node in show.subterms else 1
            found += [(node.args[3], rank), (node.args[2], 1)]
        elif node.op in ("pow", "matpow", "factorial", "binomial"):
            found.append((node.args["pow" in node.op], 1))
    for expr, rank in found:
        ranks.update({v: rank for v in expr.variables if v.op == "int"})
    return {v: ranks[v] for v in show.variables if v in ranks}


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
    """Induction comes early on the steps of a recursion or a product, unless the goal is about one step."""
    goal = script.goal
    steps = {
        (p, i)
        for p, i in indices(goal.show)
        if p in stepped(goal) and {*i.variables} & {*goal.show.variables}
    }
    if any(a[0] == b[0] and distance(a[1], b[1]) for a, b in combinations(steps, 2)):
        return None
    return by_induction(script, depth, least=_STEPPED)


def by_induction(script: Script, depth: int, least: int = 0) -> Theorem | None:
    goal = script.goal
    m, ranks = fresh("m", goal.formulas, "int"), _ranks(goal)
    variables = [n for n in counters(goal)[:_MAX_VARIABLES] if ranks[n] >= least]
    for n, end, how in _ways(goal, variables, script.search.plans > 2 and not least):
        for invariant in dict.fromkeys((goal.show.substitute({n: m}), running(goal.show, n, m))):
            with suppress(Rejected):
                return up_to(script.fork(), n, invariant, m, end, depth - 1, **how).finish()
    return None


def _ways(
    goal: Claim, variables: list[Expr], is_thorough: bool
) -> Iterator[tuple[Expr, Expr, dict[str, bool]]]:
    gaps = {*_gaps(goal)} - {-1, 1}
    strong = [(n, end, {"strong": True}) for n in variables[:1] if gaps for end in _first_steps(goal, n)]
    yield from strong if None not in gaps else ()
    for n in variables:
        yield from ((n, end, {}) for end in (ends(goal, n, 1) or empty_at(goal, n))[:2])
    for n in variables[: 1 + is_thorough] if is_thorough or stepped(goal) else ():
        yield from ((n, end, {"down": True}) for end in ends(goal, n, -1)[:1])
    yield from strong if None in gaps else ()


def _first_steps(goal: Claim, n: Expr) -> list[Expr]:
    """The earliest step that a recursion looks back to, and the least value of `n`."""
    own = ends(goal, n, 1)[:1]
    found = [
        tidied(around[0].args[2] + min(steps))
        for hypothesis in goal.hypotheses
        for around, clause in clauses(hypothesis)
        if around and (steps := offsets(clause, around[0].args[1], recursive(hypothesis)))
    ]
    earlier = [step for step in found if own and (distance(own[0], step) or 0) > 0]
    return [*earlier[:1], *own]


def empty_at(goal: Claim, n: Expr) -> list[Expr]:
    """The values of `n` at which a range of the conclusion that grows with it has no terms yet."""
    ranges = (node.args[2:] for node in goal.show.subterms if node.op in ("sum", "prod"))
    return list(dict.fromkeys(tidied(n - b + a - 1) for a, b in ranges if slope(b - a, n) == 1))


def _gaps(goal: Claim) -> Iterator[int | None]:
    """How far apart the steps are at which a recursion has one sequence. None if that varies."""
    for hypothesis in goal.hypotheses:
        steps = {(p, i) for p, i in indices(hypothesis) if p in recursive(hypothesis) and i.variables}
        yield from (distance(a[1], b[1]) for a, b in combinations(steps, 2) if a[0] == b[0])


def as_a_whole(script: Script, depth: int) -> Theorem | None:
    """For a conclusion whose parts, or whose instances at one step, need each other."""
    show = script.goal.show
    is_compound = show.op == "forall_in" and show.args[0].op in ("and", "forall", "forall_in")
    for down in (False, True) if is_compound and show.args[2].is_integer else ():
        with suppress(Rejected):
            if not down or show.args[3].is_integer:
                return inductively(script, show, depth - 1, down=down)
    return by_induction(script, depth) if show.op in ("and", "forall", "forall_in") else None
