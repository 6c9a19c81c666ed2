"""Norms as lengths: only the triangle inequality and that of Cauchy and Schwarz, with no squares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, add, all_of, call, compare, fresh
from verify.kernel.ratio import Ratio
from verify.search.goal import Goal
from verify.search.plans import EVIDENT, By, having

from .facts import Fact

_MOST_NORMS, _LONGEST_PATH = 9, 4
Row = dict[Expr, Ratio]


def triangles(goal: Goal) -> Iterator[By]:
    nodes = [node for formula in goal.claim.formulas for node in formula.subterms]
    by_length = {goal.algebra.normal(node): node.args[0] for node in nodes if node.op == "norm"}
    roots = any(atom.op == "root" for atom in goal.atoms(goal.differences.values()).values())
    if not roots or not 1 < len(by_length) <= _MOST_NORMS:
        return
    vectors = list(by_length.values())
    known = [fact for _, parts in _relations(goal, vectors) for fact in _path(parts)]
    if any(node.op == "dot" for node in nodes):
        known += [("Cauchy-Schwarz", pair) for pair in combinations(vectors, 2)]
    if known:
        yield By("polynomial", tuple(dict.fromkeys(known)), True, 0)


def as_numbers(goal: Goal) -> Iterator[By]:
    """Inside exp or log, z3 cannot use the Gram matrix."""
    if not goal.is_algebraic:
        yield from linked(goal)


def linked(goal: Goal) -> Iterator[By]:
    """Treat norms and inner products as numbers, with the bounds that link them."""
    nodes = [node for node in goal.nodes if node.op in ("norm", "dot")]
    if "vec" not in goal.show.ops or len(nodes) > 6:
        return
    names = {node: fresh(f"z{i}", goal.claim.formulas) for i, node in enumerate(nodes, 1)}
    norms, dots = ([node for node in nodes if node.op == op] for op in ("norm", "dot"))
    sizes = [*norms, *(a * b for a, b in combinations(norms, 2))]
    links = [compare(norm, ">=") for norm in norms]
    for product in (*dots, *(a - b for a, b in combinations(dots, 2))):
        bounds = (all_of([compare(-size, "<=", product), compare(product, "<=", size)]) for size in sizes)
        links += filter(goal.plausible, bounds)
    links += _between_lengths(goal, norms, dots)
    numeric = [
        reduce(lambda f, node: f.replace(node, names[node]), reversed(nodes), f)
        for f in (*goal.given, *links)
    ]
    plan = By("restate", tuple(f for f in numeric if "vec" not in f.ops))
    for node, name in names.items():
        plan = By("define", name, node, then=By("replace", node, name, then=(EVIDENT, plan)))
    yield having(links, plan)


def _between_lengths(goal: Goal, norms: list[Expr], dots: list[Expr]) -> Iterator[Expr]:
    """The law of cosines, where the goal holds all its terms, and otherwise the triangle inequality."""
    for target, parts in _relations(goal, [norm.args[0] for norm in norms]):
        lengths = [goal.written(goal.algebra.normal(call("abs", c))) * call("norm", v) for c, v in parts]
        between = [dot for dot in dots if {*dot.args} == {v for _, v in parts}]
        if len(parts) == 2 and between:
            cross = 2 * parts[0][0] * parts[1][0] * between[0]
            yield compare(call("norm", target) ** 2, "==", lengths[0] ** 2 + lengths[1] ** 2 + cross)
        else:
            yield compare(call("norm", target), "<=", add(lengths))


def _path(parts: list[tuple[Expr, Expr]]) -> Iterator[Fact]:
    """Bound the length of a linear combination one term at a time."""
    (a, u), *rest = parts
    for b, v in rest or [(ZERO, u)]:
        yield "triangle inequality", (a, b, u, v)
        a, u = ONE, a * u + b * v


def _relations(goal: Goal, vectors: list[Expr]) -> Iterator[tuple[Expr, list[tuple[Expr, Expr]]]]:
    """Each way to write one of the vectors as a combination of a few others."""
    rows = {vector: _row(goal, vector) for vector in vectors}
    circuits: list[set[Expr]] = []
    for size in range(2, _LONGEST_PATH + 2):
        for subset in combinations(vectors, size):
            if any(circuit <= {*subset} for circuit in circuits):
                continue
            if weights := _dependence(goal, [rows[vector] for vector in subset]):
                circuits.append({*subset})
                for i, target in enumerate(subset):
                    parts = [
                        (goal.written(-w / weights[i]), v)
                        for w, v in zip(weights, subset, strict=True)
                        if v != target
                    ]
                    if all(goal.is_evident(compare(c, "==", c)) for c, _ in parts):
                        yield target, parts


def _row(goal: Goal, vector: Expr) -> Row:
    row: Row = {}
    for variable, coefficient in goal.algebra.combination(vector):
        row[variable] = coefficient + row.get(variable, 0)
    return row


def _dependence(goal: Goal, rows: Sequence[Row]) -> list[Ratio] | None:
    """Weights, none of them 0, with which the rows add up to 0."""
    nothing, columns = goal.algebra.number(0), list(dict.fromkeys(v for row in rows for v in row))
    matrix = [
        [
            *(row.get(v, nothing) for v in columns),
            *(goal.algebra.number(int(i == j)) for j in range(len(rows))),
        ]
        for i, row in enumerate(rows)
    ]
    for i, line in enumerate(matrix):
        pivot = next((j for j in range(len(columns)) if line[j].constant != 0), None)
        if pivot is None:
            weights = line[len(columns) :]
            return weights if all(weight.constant != 0 for weight in weights) else None
        for later in matrix[i + 1 :]:
            multiple = later[pivot] / line[pivot]
            later[:] = [entry - multiple * mine for entry, mine in zip(later, line, strict=True)]
    return None
