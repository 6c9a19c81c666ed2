"""Arrange the hypotheses so that they hold by construction wherever that is possible.

An equation that is linear in an unknown defines it. The other unknowns are put in an order in which each
is bounded, by the hypotheses that it is the last unknown of, in terms of earlier ones.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from .floats import Program
from .tape import Tape, bits

_PROBES, _MAX_KINKS = 4, 8


class Limit(NamedTuple):
    """The polynomial with these coefficients is 0 (`==`), positive (`<`) or nonnegative (`<=`)."""

    relation: str
    coefficients: list[int]
    #: One for a line, and two for a parabola.
    roots: list[int]


class Order(NamedTuple):
    #: Each unknown that is not defined, first to last.
    limits: dict[int, list[Limit]]
    #: The hypotheses that no definition has used up.
    tests: list[int]


def _parts(tape: Tape, n: int, rng: Random) -> Iterator[int]:
    """Formulas that together imply it. Of alternatives that are equations, one is chosen."""
    op, *args = tape.nodes[n]
    if op == "and":
        yield from (part for arg in args for part in _parts(tape, arg, rng))
    elif op in ("or", "implies") and _has_equation(tape, args[op == "implies" :]):
        options = [[a] for a in args] if op == "or" else [args, [tape.node("not", args[0])]]
        yield from (part for arg in rng.choice(options) for part in _parts(tape, arg, rng))
    elif op in ("<", "<=", "==") and (simpler := _simpler(tape, op, *args)):
        yield from (part for formula in simpler for part in _parts(tape, formula, rng))
    elif n != tape.true:
        yield n


def _has_equation(tape: Tape, formulas: Sequence[int]) -> bool:
    nodes = (tape.nodes[n] for n in formulas)
    return any(op == "==" or (op in ("and", "or") and _has_equation(tape, args)) for op, *args in nodes)


def _simpler(tape: Tape, op: str, small: int, large: int) -> list[int]:
    """The same comparison without an outermost root, absolute value or extreme."""
    (left, *below), (right, *above) = tape.nodes[small], tape.nodes[large]
    if op == "==" and large == tape.zero and left in ("abs", "sqrt"):
        squares = [below[0]]
        while left == "sqrt" and any(tape.nodes[n][0] == "add" for n in squares):
            squares = [m for n in squares for m in (tape.nodes[n][1:] if tape.nodes[n][0] == "add" else [n])]
        nodes = (tape.nodes[n] for n in squares)
        bases = [node[1] for node in nodes if node[0] == "mul" and node[1] == node[2]]
        return [
            tape.node(op, n, large)
            for n in (bases if left == "sqrt" and len(bases) == len(squares) else below)
        ]
    if left == "sqrt" or (left == "abs" and op == "=="):
        squared = (tape.node("pow", side, tape.number(2)) for side in (small, large))
        return [tape.node("<=", tape.zero, large), tape.node(op, *squared)]
    if op != "==" and left in ("abs", "max"):
        return [
            tape.node(op, n, large) for n in (below if left == "max" else [*below, tape.node("neg", *below)])
        ]
    return [tape.node(op, small, n) for n in above] if op != "==" and right == "min" else []


def ordered(tape: Tape, given: Sequence[int], rng: Random, bias: Callable[[int], float]) -> Order:
    """`bias` says how unwilling to be to solve for an unknown, from 0 to 1, or infinity for never."""
    pending = list(dict.fromkeys(part for n in given for part in _parts(tape, n, rng)))
    equations = [n for n in pending if tape.nodes[n][0] == "=="]
    equations.sort(key=lambda n: all(tape.nodes[side][0] != "var" for side in tape.nodes[n][1:]))
    used = {n for n in equations if _define(tape, tape.resolved(n), bias)}
    for n in (n for n in equations if n not in used):
        pending += _on_one_branch(tape, tape.resolved(n), rng, bias)
    tests = [part for n in pending if n not in used for part in _parts(tape, tape.resolved(n), rng)]
    tests = list(dict.fromkeys(tests))
    return Order(_peeled(tape, [n for n in tests if tape.nodes[n][0] in ("<", "<=", "==")], bias), tests)


def _on_one_branch(tape: Tape, equation: int, rng: Random, bias: Callable[[int], float]) -> list[int]:
    """Solve an equation whose every unknown is under a kink, by choosing sides. Returns those choices."""
    chosen: list[int] = []
    while tape.degrees[equation].any == tape.degrees[equation].beyond_quadratic and len(chosen) < _MAX_KINKS:
        kinks = [n for n in tape.below([equation]) if tape.nodes[n][0] in ("max", "min", "abs")]
        if not kinks or tape.nodes[equation][0] != "==":
            break
        op, *sides = tape.nodes[kinks[-1]]
        taken, other = rng.sample(sides if op != "abs" else [*sides, tape.node("neg", *sides)], 2)
        chosen.append(tape.node("<=", *((taken, other) if op == "min" else (other, taken))))
        equation = tape.replaced(equation, kinks[-1], taken)
        if _define(tape, equation, bias):
            return chosen
    return []


def _define(tape: Tape, equation: int, bias: Callable[[int], float]) -> bool:
    if equation == tape.true:
        return True
    _, left, right = tape.nodes[equation]
    for alone, other in ((left, right), (right, left)):
        if (
            tape.nodes[alone][0] == "var"
            and not tape.degrees[other].any >> alone & 1
            and _is_real(tape, alone)
            and bias(alone) < np.inf
        ):
            tape.define(alone, other)
            return True
    degrees = tape.degrees[equation]
    if _vanishes(tape, equation):
        return True
    linear = [k for k in bits(degrees.any & ~degrees.beyond_linear) if _is_real(tape, k) and bias(k) < np.inf]
    for k in sorted(linear, key=lambda k: (degrees.scaled >> k & 1) / 4 + bias(k)):
        constant, slope = (*tape.coefficients(tape.minus(left, right), k), tape.zero)[:2]
        if not _vanishes(tape, tape.node("==", slope, tape.zero)):
            tape.define(k, tape.node("div", tape.node("neg", constant), slope))
            return True
    return False


def _is_real(tape: Tape, k: int) -> bool:
    return tape.unknowns[k].op != "int"


def _vanishes(tape: Tape, equation: int) -> bool:
    """Whether the equation seems to be an identity."""
    if tape.constant(tape.nodes[equation][1]) and tape.nodes[equation][2] == tape.zero:
        return False
    points = np.random.default_rng(0).random((len(tape.unknowns), _PROBES)) * [0.2, 0.3, 3, -2]
    slack = Program(tape, [equation]).at(points)[0] + np.zeros(_PROBES)
    return bool((slack >= 0).any() and not (slack < 0).any())


def _peeled(tape: Tape, tests: list[int], bias: Callable[[int], float]) -> dict[int, list[Limit]]:
    """From the end: the last unknown is one that its hypotheses can all be solved for, if there is one."""
    own: dict[int, set[int]] = {k: set() for k in bits((1 << len(tape.unknowns)) - 1 & ~tape.defined)}
    members = {n: bits(tape.degrees[n].any) for n in tests}
    for n, unknowns in members.items():
        for k in unknowns:
            own[k].add(n)

    def cost(k: int) -> float:
        total, equations = bias(k) / 10, 0
        for n in own[k]:
            is_equation, (_, scaled, curved, wild) = tape.nodes[n][0] == "==", tape.degrees[n]
            equations += is_equation
            total += (1 + 9 * is_equation) * (wild >> k & 1) + (scaled >> k & 1) / 50
            total += (curved >> k & 1) * (bias(k) < 0.5) / 10
        return total + (10 * (equations - 1) + len(own[k]) / 2 if equations else 0)

    costs, found = {k: cost(k) for k in own}, {}
    while costs:
        k = min(costs, key=costs.__getitem__)
        del costs[k]
        taken = sorted(own[k])
        found[k] = [_limit(tape, n, k) for n in taken if not tape.degrees[n].beyond_quadratic >> k & 1]
        for n in taken:
            for other in members[n]:
                own[other].discard(n)
        costs |= {other: cost(other) for other in {m for n in taken for m in members[n]} if other in costs}
    return {k: sorted(limits, key=lambda limit: len(limit.roots)) for k, limits in reversed(found.items())}


def _limit(tape: Tape, test: int, k: int) -> Limit:
    relation, small, large = tape.nodes[test]
    node, coefficients = (
        tape.node,
        [*tape.coefficients(tape.minus(large, small), k), tape.zero, tape.zero][:3],
    )
    c, b, a = coefficients
    if a == tape.zero:
        return Limit(relation, coefficients, [node("div", node("neg", c), b)])
    middle = tape.zero if b == tape.zero else node("div", b, node("mul", tape.number(-2), a))
    width = node("sqrt", tape.minus(node("mul", middle, middle), node("div", c, a)))
    return Limit(relation, coefficients, [tape.minus(middle, width), node("add", middle, width)])
