"""Read hypotheses as recursions: which sequences they relate at several steps."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import conjuncts

from .indices import distance

#: A sequence or a function, and the position of one of its arguments.
Place = tuple[Expr, int]


def indices(expr: Expr) -> Iterator[tuple[Place, Expr]]:
    """Each integer argument in it, under binders too."""
    for node in (node for node in expr.walk() if node.op in ("index", "apply")):
        yield from (((node.args[0], n), i) for n, i in enumerate(node.args) if n and i.is_integer)


def clauses(formula: Expr, around: tuple[Expr, ...] = ()) -> Iterator[tuple[tuple[Expr, ...], Expr]]:
    """Its conjuncts, each with the quantifiers over ranges that stand around it."""
    for part in conjuncts(formula):
        yield from clauses(part.args[0], (*around, part)) if part.op == "forall_in" else [(around, part)]


@lru_cache(maxsize=4096)
def recursive(hypothesis: Expr) -> frozenset[Place]:
    """Where one clause has a sequence at two steps: a few apart, at a delay, or in a sum up to the step."""
    found = set()
    for around, clause in (pair for pair in clauses(hypothesis) if pair[0]):
        bound = {quantifier.args[1] for quantifier in around}
        inner = (node for node in clause.walk() if node.is_binder and len(node.args) == 4)
        earlier = {node.args[1] for node in inner if any(bound & {*end.variables} for end in node.args[2:])}
        for (place, i), (same, j) in combinations(dict.fromkeys(indices(clause)), 2):
            if place == same and (bound & {*i.variables} & {*j.variables} or earlier & {i, j}):
                found.add(place)
    return frozenset(found)


def stepped(claim: Claim) -> frozenset[Place]:
    return frozenset[Place]().union(*map(recursive, claim.hypotheses))


def is_a_plain_step(claim: Claim) -> bool:
    """Whether the conclusion is known one step earlier, and its binders differ from those in their ends."""
    show = claim.show
    inside = {v for node in show.walk() if node.is_binder for v in node.args[0].variables}
    counters = (v for v in show.variables if v.op == "int" and v not in inside)
    return show.ops.isdisjoint(("expect", "apply")) and any(
        moved(show, m, -1) in claim.given for m in counters
    )


def nonlinear_parts(expr: Expr) -> Iterator[Expr]:
    """Its denominators, and the arguments of its functions, under binders too."""
    for node in expr.walk():
        if node.op in ("div", "pow", "sqrt", "log", "exp", "abs", "min", "max"):
            yield from node.args[node.op == "div" :]


def has_running_totals(expr: Expr) -> bool:
    """Whether a sum's terms are a nonlinear function of a binder that runs up to their own index."""
    return any(
        inner.op in ("sum", "prod", "max_over", "min_over") and node.args[1] in inner.args[3].variables
        for node in expr.subterms
        if node.op == "sum"
        for part in nonlinear_parts(node.args[0])
        for inner in part.subterms
    )


def offsets(expr: Expr, k: Expr, places: frozenset[Place]) -> set[int]:
    """By how much its indices at these places lie beyond `k`."""
    return {n for place, i in indices(expr) if place in places and (n := distance(i, k)) is not None}


def moved(expr: Expr, k: Expr, steps: int) -> Expr:
    return tidied(expr.substitute({k: k + steps}))
