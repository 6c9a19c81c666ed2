"""Hand the goal to z3 together with standard facts about its exp, log and trigonometric terms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, permutations, product

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO
from verify.search.goal import Goal
from verify.search.plans import By

Fact = tuple[str, tuple[Expr, ...]]
_MAX_PAIRED = 6
_FIRST = {
    "sin": ("sin series 1", "cos series 2", "sin sign", "sin on a half turn", "cos sign"),
    "atan": ("atan series 1", "atan secant", "atan range"),
    "asin": ("asin series 1", "asin range"),
}
_SERIES = {
    "exp": ("exp series 2", "exp series 3"),
    "sin": ("sin series 3", "cos series 4"),
}


def basic(goal: Goal) -> Iterator[By]:
    for expand, arguments in _readings(goal)[:1]:
        known = _basic(arguments)
        yield By("polynomial", known, expand).at(_level(goal, known))


def high_powers(goal: Goal) -> Iterator[By]:
    """Compare high or symbolic powers with each other, their bases and 1, instead of multiplying them out."""
    if not any(node.op == "pow" and (node.args[1].rational or 0) > 2 for node in goal.show.subterms):
        return
    plain = goal.unexpanded
    atoms = plain.atoms(plain.differences.values()).values()
    powers = [atom.expr.args for atom in atoms if atom.op == "pow" and atom.expr.variables][:_MAX_PAIRED]
    if not powers or (
        max(int(ratio.top.total_degree()) for ratio in goal.differences.values()) <= 8 and goal.is_algebraic
    ):
        return
    pairs = [
        *permutations(powers, 2),
        *(p for a in powers for b in ((ONE, ONE), (a[0], ONE)) for p in ((a, b), (b, a))),
    ]
    known = [("powers increase", (a, b, m, n)) for (a, m), (b, n) in pairs]
    odd = [(a, b, m) for (a, m), (b, n) in combinations(powers, 2) if m == n and (m.rational or 0) % 2 == 1]
    yield By("polynomial", (*known, *(("odd powers increase", terms) for terms in odd)), False)


def further(goal: Goal) -> Iterator[By]:
    for rank, (expand, arguments) in enumerate(_readings(goal)):
        first = _basic(arguments)
        if rank:
            yield By("polynomial", first, expand).at(_level(goal, first))
        if tangents := _tangents(arguments):
            yield By("polynomial", first + tangents, expand).at(rank + _level(goal, first + tangents))
        if series := _series(arguments):
            yield By("polynomial", first + series, expand).at(1 + rank + _level(goal, first + series))


def _level(goal: Goal, known: tuple[Fact, ...]) -> int:
    """z3 rarely gains from many facts, and is slow to say so. With a high root it can overrun any budget."""
    high_root = any(atom.degree > 6 for atom in goal.atoms(goal.differences.values()).values())
    return 3 if high_root else min(2, len(known) // 17)


def _readings(goal: Goal) -> list[tuple[bool, dict[str, list[Expr]]]]:
    """The functions' arguments with and without expanding sums and products, the fewest first."""
    if goal.is_algebraic:
        return []
    plain = goal.unexpanded
    whole, parts = _arguments(plain), _arguments(goal)
    if whole == parts:
        return [(True, parts)] if parts else []
    both = {op: list(dict.fromkeys([*parts.get(op, ()), *whole.get(op, ())])) for op in {**parts, **whole}}
    readings = [(True, both), (False, whole)]
    return readings if sum(map(len, parts.values())) <= sum(map(len, whole.values())) else readings[::-1]


def _arguments(goal: Goal) -> dict[str, list[Expr]]:
    found = defaultdict(list)
    for atom in goal.atoms(goal.differences.values()).values():
        if atom.op in ("exp", "log", "sin", "cos", "atan", "asin"):
            found["sin" if atom.op == "cos" else atom.op].append(atom.expr.args[0])
    written = [n.args[0] for f in goal.claim.formulas for n in f.subterms if n.op == "exp" and n.variables]
    normal = {goal.algebra.normal(u) for u in found["exp"]}
    for u in written:
        if (ratio := goal.algebra.normal(u)) not in normal and -ratio not in normal:
            normal.add(ratio)
            found["exp"].append(u)
    return {op: list(dict.fromkeys(terms)) for op, terms in found.items() if terms}


def _moving(arguments: dict[str, list[Expr]], op: str) -> list[Expr]:
    return [u for u in arguments.get(op, ()) if u.variables]


def _pairs(pairs: Iterator[tuple[Expr, ...]], name: str) -> list[Fact]:
    return [(name, pair) for pair in pairs if pair[0].variables or pair[1].variables]


def _few(arguments: dict[str, list[Expr]], op: str) -> list[Expr]:
    return arguments.get(op, [])[:_MAX_PAIRED]


def _basic(arguments: dict[str, list[Expr]]) -> tuple[Fact, ...]:
    """Tangents at the simplest point, and monotonicity."""
    found: list[Fact] = []
    for op, origin in (("exp", ZERO), ("log", ONE)):
        found += [
            (f"{op} tangent", pair) for u in _moving(arguments, op) for pair in ((u, origin), (origin, u))
        ]
    for op in ("exp", "log", "atan", "asin"):
        found += _pairs(combinations(_few(arguments, op), 2), f"{op} increases")
    found += _pairs(product(_few(arguments, "exp"), _few(arguments, "log")), "exp and log are inverse")
    found += [(name, (u,)) for op, names in _FIRST.items() for u in _moving(arguments, op) for name in names]
    return tuple(found)


def _tangents(arguments: dict[str, list[Expr]]) -> tuple[Fact, ...]:
    """Each point's tangent, at every other."""
    found = [
        fact
        for op in ("exp", "log")
        for fact in _pairs(permutations(_few(arguments, op), 2), f"{op} tangent")
    ]
    for name in ("exp tangent at a log", "log tangent at an exp"):
        found += _pairs(product(_few(arguments, "exp"), _few(arguments, "log")), name)
    return (*found, *_pairs(combinations(_few(arguments, "sin"), 2), "chord and arc"))


def _series(arguments: dict[str, list[Expr]]) -> tuple[Fact, ...]:
    found: list[Fact] = [
        (name, (u,)) for op, names in _SERIES.items() for u in _moving(arguments, op) for name in names
    ]
    found += [("exp series 2", (-u,)) for u in _moving(arguments, "exp")]
    return (
        *found,
        *((name, (u, ONE)) for u in _moving(arguments, "log") for name in ("log mean", "log trapezoid")),
    )
